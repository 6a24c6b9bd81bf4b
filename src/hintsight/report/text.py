"""Text and numbers for LaTeX, Markdown and the terminal.

Our own prose is plain text with $maths$. Anything else, such as a user's name for a learner, is literal.
"""

import math
import re
from collections.abc import Callable
from functools import cache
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


def spreadsheet(literal: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{literal}" if literal.startswith(tuple("=+-@")) else literal


def terminal_prose(prose: str) -> str:
    return MATHS.sub(lambda match: _unicode_maths(match[0][1:-1]), prose)


@cache
def _unicode_maths(formula: str) -> str:
    from pylatexenc import latex2text

    def fraction(node: Any, l2tobj: Any) -> str:
        parts = (l2tobj.node_arg_to_text(node, index).strip() for index in (0, 1))
        return "/".join(part if re.fullmatch(r"\w|\d+", part) else f"({part})" for part in parts)

    # The defaults drop a norm's bars, and the brackets that hold a fraction's parts together.
    rules = {"|": "‖", "frac": fraction}
    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(*rule) for rule in rules.items()]
    context.add_context_category("ours", macros=macros, prepend=True)
    converter = latex2text.LatexNodes2Text(
        context, keep_braced_groups=True, strict_latex_spaces={"between-latex-constructs": True}
    )
    plain = converter.latex_to_text(re.sub(r"\\[dt]frac", r"\\frac", formula))
    return re.sub(r" ?([≤≥∈⊆≈→]) ?", r" \1 ", re.sub(r"([_^])\{([^{}]{2,})\}", r"\1(\2)", plain))


def cell(value: Any, digits: int = 4) -> str:
    """A table's entry as plain text. Missing values are a dash."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        whole = abs(value) < 1e7 and (abs(value) >= 10**digits or value == int(value))
        short = f"{value:.{digits}g}"
        # A measured 0.49998 keeps its zeros, so that it does not pass for an exact half.
        return (
            f"{round(value):,}" if whole else short if float(short) == value else _with_zeros(value, digits)
        )
    return str(value)


def _with_zeros(value: float, digits: int) -> str:
    return f"{value:#.{digits}g}".removesuffix(".")


def latex_cell(value: Any, digits: int = 4) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return latex(cell(value))
    number = re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", cell(value, digits).replace(",", "{,}"))
    number = re.sub(r"^1\\times", "", number)
    return rf"\ensuremath{{{number}}}"
