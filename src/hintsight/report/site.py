"""The step that writes the site: the ledger, a page for each claim, the notebooks, and the code."""

import importlib.util
import re
import shutil
from pathlib import Path
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from hintsight.pipeline import files
from hintsight.pipeline.fingerprint import PACKAGE, locate
from hintsight.pipeline.layout import Layout
from hintsight.report import cards, text
from hintsight.study import Record

TEMPLATES = PACKAGE / "report" / "templates"


def _mathml(formula: str, options: dict[str, Any]) -> str:
    """Browsers draw MathML themselves, so the pages need neither scripts nor a network."""
    # The converter leaves out TeX's thin space after a function's name.
    formula = re.sub(r"(\\(?:ln|log|sin|cos|arccos|arcsin)) (?=[\w\\])", r"\1\\, ", formula)
    return convert(formula, display="block" if options["display_mode"] else "inline")


MARKDOWN = MarkdownIt("js-default").use(dollarmath_plugin, renderer=_mathml, allow_labels=False)


def run(preset: str, notebooks: list[str], figures: list[str], findings: list[str], changes: str) -> None:
    layout = Layout(preset)
    shutil.rmtree(layout.site, ignore_errors=True)
    claims = files.read_json(layout.audit)["claims"]
    drawings = [files.read_json(path) for path in figures if path.endswith(".json")]
    stories = {Path(path).stem: files.read_json(path)["cells"] for path in notebooks}
    titles = {name: _title(cells) for name, cells in stories.items()}
    tables = [table for path in findings for table in files.read_json(path)["tables"]]
    environment = _environment()

    def page(path: str, template: str, **content: Any) -> None:
        shared = {"root": "../" * path.count("/"), "preset": preset, "changes": changes, "notebooks": titles}
        files.write(layout.site / path, environment.get_template(template).render(shared | content))

    sources: set[Path] = set()
    for claim in claims:
        names = [
            *claim["code"],
            *(f"hintsight.studies.{claim['study']}.{part}" for part in ("experiments", "claims")),
        ]
        code = {name: place for name in names if (place := locate(name))}
        sources |= {file for file, _ in code.values()}
        page(
            f"claims/{claim['id']}.html",
            "claim.html",
            claim=claim,
            overview=cards.markdown(cards.overview(claim)),
            details=cards.markdown(cards.details(claim, preset)),
            drawings=[drawing for drawing in drawings if claim["id"] in drawing["claims"]],
            code={name: f"{_code_page(file)}#L{line}" for name, (file, line) in code.items()},
            data=[Path(path).relative_to(layout.results) for path in claim["data"]],
        )
    for file in sources:
        page(
            _code_page(file),
            "code.html",
            name=file.relative_to(PACKAGE.parent),
            source=file.read_text("utf-8"),
        )
    for name, cells in stories.items():
        page(f"notebooks/{name}.html", "notebook.html", name=name, cells=cells)
    for path in map(Path, figures):
        if path.suffix not in (".json", ".rst"):
            files.write(layout.site / "figures" / path.name, path.read_bytes())
    files.write(layout.site / "style.css", (TEMPLATES / "style.css").read_bytes())
    files.write(layout.site / "maths.ttf", _maths_font().read_bytes())
    page("index.html", "index.html", claims=claims, tables=tables, verdicts=cards.VERDICTS)


def _environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(TEMPLATES)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {
        "markdown": lambda source: Markup(MARKDOWN.render("".join(source))),
        "prose": lambda prose: Markup(MARKDOWN.renderInline(text.markdown_prose(prose))),
        "cell": text.cell,
        "attainment": cards.ATTAINMENT.get,
    }
    return environment


def _title(cells: list[Record]) -> Markup:
    heading = "".join(cells[0]["source"]).splitlines()[0]
    return Markup(MARKDOWN.renderInline(heading.lstrip("# ")))


def _code_page(file: Path) -> str:
    return f"code/{'.'.join(file.relative_to(PACKAGE).with_suffix('').parts)}.html"


def _maths_font() -> Path:
    """Roots and brackets stretch only in a font with a MATH table, which not every system has."""
    spec = importlib.util.find_spec("ziamath")
    return Path(str(spec and spec.origin)).parent / "fonts" / "STIXTwoMath-Regular.ttf"
