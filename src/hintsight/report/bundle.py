"""The step that packs the write-up, with all that it includes, for Overleaf or arXiv."""

import io
import zipfile
from pathlib import Path

from hintsight.pipeline import files
from hintsight.pipeline.layout import Layout
from hintsight.report import text

TEXT_WIDTHS = {"neurips": "5.5in", "icml": "6.75in"}
# Left alone, latexmk takes every .tex at the root for a document, and Debian's runs LuaLaTeX.
LATEXMKRC = b"@default_files = ('main.tex');\n$pdf_mode = 1;\n"


def run(preset: str, texts: dict[str, str], parts: list[str], venue: str, changes: str) -> None:
    entries = {name: Path(path).read_bytes() for name, path in texts.items()}
    parts = [path for path in parts if path.endswith((".pdf", ".tex"))]
    entries |= {"/".join(Path(path).parts[-2:]): Path(path).read_bytes() for path in parts}
    settings = rf"\newcommand\venuewidth{{{TEXT_WIDTHS[venue]}}}\newcommand\preset{{{preset}}}"
    settings += rf"\def\changedsettings{{{text.latex(changes)}}}"
    entries["settings.tex"] = f"{settings}\n".encode()
    entries["latexmkrc"] = LATEXMKRC
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(entries.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980, so that the bytes repeat
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    files.write(Layout(preset).bundle, content.getvalue())
