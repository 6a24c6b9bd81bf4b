"""Finds the files that a LaTeX document reads. It looks at the sources, since the bundle must not need TeX."""

import posixpath
import re
from collections.abc import Iterator

from hintsight.report.latex.outline import COMMENT

TEX_SOURCES = (".tex", ".sty", ".cls", ".tikz", ".pgf", ".def", ".cfg", ".clo", ".bbx", ".cbx")
SIDE_FILES = (".png", ".csv", ".json", ".rst", ".md", ".aux", ".log", ".out", ".fls", ".fdb_latexmk")
ARGUMENTS = r"\*?\s*(?:\[[^\]]*\]\s*)*((?:\{[^{}]*\}\s*)+)"
DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|def|NewDocumentCommand)\*?\s*\{?\\([A-Za-z@]+)"
)


def read_by(root: str, available: dict[str, bytes]) -> set[str]:
    """The files that `root` names, directly or not."""
    found: set[str] = set()
    named = {root} & set(available)
    while named != found:
        found = named
        sources = (
            available[name].decode(errors="replace") for name in sorted(found) if name.endswith(TEX_SOURCES)
        )
        source = COMMENT.sub("", "\n".join(sources))
        paths = {posixpath.normpath(path) for path in _paths(source)}
        named = found | {name for name in available if name in paths or _is_meant(name, paths, available)}
    return found


def _is_meant(name: str, paths: set[str], available: dict[str, bytes]) -> bool:
    """Whether a path without an extension means this file. Of a figure or a table it means only the PDF or LaTeX."""
    stem, extension = posixpath.splitext(name)
    printed = f"{stem}.pdf" in available or f"{stem}.tex" in available
    return stem in paths and not (printed and extension in SIDE_FILES)


def _paths(source: str) -> Iterator[str]:
    r"""Whatever may be a path: any command's argument, also as a macro's `#1` or below `\graphicspath`."""
    search_paths = re.findall(r"\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)", source)
    folders = ["", *re.findall(r"\{([^{}]*)\}", "".join(search_paths))]
    arguments = set(re.findall(r"\{([^{}]*)\}", source)) | set(re.findall(r"\\input\s+([\w./-]+)", source))
    for pattern in re.finditer(r"\{([^{}#]*)#(\d)([^{}#]*)\}", source):
        macros = DEFINITION.findall(source, 0, pattern.start())
        if not macros:
            continue
        for call in re.findall(rf"\\{macros[-1]}{ARGUMENTS}", source):
            arguments |= {pattern[1] + value + pattern[3] for value in re.findall(r"\{([^{}]*)\}", call)}
    names = {name.strip().strip('"') for argument in arguments for name in (argument, *argument.split(","))}
    for name in filter(None, names):
        yield from (folder + name for folder in folders)
