"""Text and numbers for LaTeX, Markdown and the terminal.

Our own prose is plain text with $maths$. Anything else, such as a user's name for a learner, is literal.
"""

import math
import re
from collections.abc import Callable
from typing import Any

MATHS = re.compile(r"(\$[^$]+\$)")
# Latin, Greek, punctuation and common mathematical signs, which pdfLaTeX's standard fonts can set.
NOT_TYPESETTABLE = re.compile("[^ -~À-ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žΑ-Ωα-ω±·²³–—‘’“”…‖→−√∞∈∑≈≠≤≥]")


def _around_maths(prose: str, escape: Callable[[str], str]) -> str:
    return "".join(part if index % 2 else escape(part) for index, part in enumerate(MATHS.split(prose)))


def latex(literal: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    settable = NOT_TYPESETTABLE.sub(lambda match: f"<U+{ord(match[0]):04X}>", literal)
    # Brackets and stars would be read as options of a row break, and pairs of signs as ligatures.
    return re.sub(r"([\[\]*]|-(?=-)|,(?=,)|`)", r"{\1}{}", unicode_to_latex(settable))


def latex_prose(prose: str) -> str:
    return _around_maths(prose, latex)


def markdown(literal: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&#~])", r"\\\1", literal)


def markdown_prose(prose: str) -> str:
    return _around_maths(prose, markdown)


def terminal_prose(prose: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    convert = LatexNodes2Text(keep_braced_groups=True, strict_latex_spaces=False).latex_to_text
    return MATHS.sub(lambda match: re.sub(r"([_^])\{([^{}]{2,})\}", r"\1(\2)", convert(match[0])), prose)


def cell(value: Any, digits: int = 4) -> str:
    """A table's entry as plain text. Missing values are a dash."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        whole = abs(value) < 1e7 and (abs(value) >= 10**digits or value == int(value))
        return f"{round(value):,}" if whole else f"{value:.{digits}g}"
    return str(value)


def latex_cell(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return latex(cell(value))
    number = re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", cell(value).replace(",", "{,}"))
    number = re.sub(r"^1\\times", "", number)
    return rf"\ensuremath{{{number}}}"
