"""What the report calls its sections and theorems, read from its sources so that it takes no TeX."""

import re
from collections import Counter
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from hintsight.pipeline.sources import sources

COMMENT = re.compile(r"(?<!\\)%.*")
LEVELS = ("section", "subsection", "subsubsection")
STEP = re.compile(r"\\(appendix)\b|\\((?:sub)*section)\s*[\[{]|\\begin\{(\w+)\}|\\label\{([^{}]*)\}")
THEOREM_KIND = re.compile(r"\\newtheorem\{(\w+)\}(?:\[(\w+)\])?\{([^{}]*)\}(\[section\])?")


class TheoremKind(NamedTuple):
    r"""The arguments of a `\newtheorem`. One that is left out is empty."""

    shared_counter: str
    title: str
    by_section: str


def names() -> dict[str, str]:
    """Maps the labels of sections and theorems to names such as "Appendix C.2" and "Theorem A"."""
    source = _expanded("main.tex", sources("paper"))
    kinds = {name: TheoremKind(*rest) for name, *rest in THEOREM_KIND.findall(source)}
    lettered = re.findall(r"\\Alph\{(\w+)\}", source)
    counters: Counter[str] = Counter()
    found, latest, section, in_appendix = {}, "", "", False
    for appendix, level, environment, label in STEP.findall(source):
        if appendix:
            in_appendix, counters["section"] = True, 0
        elif level:
            depth = LEVELS.index(level) + 1
            counters[level] += 1
            for below in LEVELS[depth:]:
                counters[below] = 0
            if level == "section":
                section = _number(counters[level], in_appendix)
            number = ".".join([section, *(str(counters[name]) for name in LEVELS[1:depth])])
            latest = f"{'Appendix' if in_appendix else 'Section'} {number}"
        elif environment in kinds:
            kind = kinds[environment]
            counter = kind.shared_counter or environment
            within = f"{section}." if counter in kinds and kinds[counter].by_section else ""
            counters[within + counter] += 1
            latest = f"{kind.title} {within}{_number(counters[within + counter], counter in lettered)}"
        elif label and latest:
            found[label], latest = latest, ""  # a later label is that of an equation or a figure
    return found


def _number(count: int, as_letter: bool) -> str:
    return ascii_uppercase[(count - 1) % len(ascii_uppercase)] if as_letter else str(count)


def _expanded(name: str, paths: dict[str, str]) -> str:
    """The file without its comments, and with the files that it inputs in their places."""
    if name not in paths:
        return ""
    others = {other: path for other, path in paths.items() if other != name}
    source = COMMENT.sub("", Path(paths[name]).read_text("utf-8", "replace"))
    return re.sub(
        r"\\(?:input|include)\{([^{}]*?)(?:\.tex)?\}",
        lambda call: _expanded(f"{call[1]}.tex", others),
        source,
    )
