"""A table as booktabs LaTeX that fits its page.

Smaller type comes first, then wrapped text, and last the columns are parted into blocks. Lengths are in points.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hintsight.report import text
from hintsight.report.page import Page
from hintsight.study import Record

POINTS_PER_INCH = 72.27
# Computer Modern is as wide as any usual text font, and its small sizes are wider still.
EM = {12: 12.0, 9: 9.3, 8: 8.5, 7: 8.0}
LETTERS = {" il.,:;'!|jf": 0.32, "-()[]rstI": 0.4, "mwMW%–×": 0.88, "+−=<>≤≥≈→∈√": 0.95}
GAP = 6  # between columns
SHORT_LINE = 9  # in ems: text is not wrapped to less
TALLEST, ROWS_A_PIECE = 430, 3  # a taller table is set in pieces, between which a page may end
# So that a document needs no package for it.
FALLBACKS = {
    **dict.fromkeys((r"\toprule", r"\midrule", r"\bottomrule"), r"{\hline}"),
    r"\addlinespace": r"{\noalign{\smallskip}}",
    r"\resizebox": "[3]{#3}",
    r"\mathbb": r"{\mathbf}",
    r"\operatorname": r"{\mathrm}",
    r"\text": r"{\mbox}",
    **dict.fromkeys((r"\tfrac", r"\dfrac"), r"{\frac}"),
}
# The last resort, on a line that is shorter than the one that the table was made for.
FIT = r"\def\fit#1{\noindent\sbox0{#1}\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par}%"


@dataclass(frozen=True)
class Column:
    """`cells` are LaTeX, from the heading down. Widths are in ems."""

    cells: list[str]
    widths: list[float]
    longest_word: float
    is_text: bool

    @classmethod
    def of(cls, heading: str, values: list[Any]) -> "Column":
        is_text = any(isinstance(value, str) and not _is_printed_number(value) for value in values)
        plain = [heading, *map(text.cell, values)]
        cells = [text.latex_prose(heading), *map(_latex, values)]
        words = [_width(word) for prose in plain for word in _words(prose)]
        return cls(cells, [max(_width(prose), 1) for prose in plain], max([1, *words]), is_text)

    @property
    def natural(self) -> float:
        return max(self.widths)

    @property
    def least(self) -> float:
        return max(self.longest_word, min(max(self.widths[1:], default=0), SHORT_LINE))


def booktabs(rows: list[Record], page: Page = Page(), groups: Sequence[str] = ()) -> str:  # noqa: B008
    """`groups` has a heading for each row, which is printed where it changes."""
    columns = [Column.of(key, [row.get(key) for row in rows]) for key in (rows[0] if rows else [""])]
    room = page.inches() * POINTS_PER_INCH
    in_a_column = page.inches("half") * POINTS_PER_INCH
    if page.latex_float("table") != "table" and _total([c.least for c in columns], 7) <= in_a_column:
        room = in_a_column
    size = _type_size(columns, room)
    blocks = ("\n".join(_tabulars(block, size, room, groups)) for block in _blocks(columns, size, room))
    body = "\n\\smallskip\n".join(blocks)
    # Where even the largest type has room, the table keeps the document's.
    font = rf"\fontsize{{{size}}}{{{1.2 * size:g}}}\selectfont" if size < max(EM) else ""
    needed = [name for name in FALLBACKS if re.search(re.escape(name) + r"\b", FIT + body)]
    fallbacks = "".join(rf"\providecommand{name}{FALLBACKS[name]}" for name in needed)
    lengths = rf"\setlength\tabcolsep{{{GAP / 2:g}pt}}\setlength\parskip{{0pt}}"
    return "\n".join([rf"\begingroup{font}{lengths}%", f"{fallbacks}%", FIT, body, "\\endgroup\n"])


def _is_printed_number(value: str) -> bool:
    return bool(re.fullmatch(r"–|-?\d[\d,]*\.?\d*(e[-+]\d+)?", value))


def _latex(value: Any) -> str:
    printed = isinstance(value, str) and value != "–" and _is_printed_number(value)
    return text.latex_number(value) if printed else text.latex_cell(value)


def _words(prose: str) -> Iterator[str]:
    """What TeX will not break: a word, or a formula between its relations."""
    glued = text.MATHS.sub(lambda formula: formula[0].replace(" ", "\0"), prose)
    for word in re.split(r" |(?<=[a-z]-)(?=[a-z]+(?:-|\b)[^$]*$)", glued):
        yield from re.split("(?<=[=≤≥]) ", text.terminal_prose(word.replace("\0", " ")))


def _width(prose: str) -> float:
    plain = re.sub(r"(?<=\d)e([-+])0?(?=\d)", r"×10\1", text.terminal_prose(prose))
    plain = re.sub(r"^-(?=\d)", "−", re.sub("[^ -ÿ]", lambda sign: _as_set(sign[0]), plain))
    usual = (0.76 if letter.isupper() else 0.53 for letter in plain)
    return sum(
        next((width for letters, width in LETTERS.items() if letter in letters), otherwise)
        for letter, otherwise in zip(plain, usual, strict=True)
    )


def _as_set(sign: str) -> str:
    return "<U+0000>" if sign.isalpha() and sign > "Ͽ" and text.NOT_TYPESETTABLE.match(sign) else sign


def _total(ems: Sequence[float], size: int) -> float:
    return sum(ems) * EM[size] + GAP * (len(ems) - 1)


def _type_size(columns: list[Column], room: float) -> int:
    natural, least = [column.natural for column in columns], [column.least for column in columns]
    tries = [(natural, 12), (natural, 9), (least, 8)]
    return next((size for ems, size in tries if _total(ems, size) <= room), min(EM))


def _blocks(columns: list[Column], size: int, room: float) -> list[list[Column]]:
    """Each repeats the first column, which names the rows."""
    blocks = [columns[:2]]
    for column in columns[2:]:
        if _total([one.least for one in (*blocks[-1], column)], size) <= room:
            blocks[-1].append(column)
        else:
            blocks.append([columns[0], column])
    return blocks


def _shares(columns: list[Column], size: int, room: float) -> list[float]:
    """Each column's width. What room is left over goes where it saves the most lines."""
    spare = max(room - _total([column.least for column in columns], size), 0) / EM[size]
    ems = [column.least for column in columns]
    for _ in range(int(4 * spare)):
        wants = [
            sum(max(width - em, 0) for width in c.widths) / em for c, em in zip(columns, ems, strict=True)
        ]
        if max(wants) > 0:
            ems[wants.index(max(wants))] += 0.25
    return [em * EM[size] for em in ems]


def _tabulars(columns: list[Column], size: int, room: float, groups: Sequence[str]) -> Iterator[str]:
    widths = _shares(columns, size, room)
    heights = [
        [math.ceil(ems * EM[size] / width) for ems in column.widths]
        for column, width in zip(columns, widths, strict=True)
    ]
    tall = 1.2 * size * (sum(map(max, zip(*heights, strict=True))) + 1.5 * len(set(groups))) > TALLEST
    if tall or _total([column.natural for column in columns], size) > room:
        formats = [f"p{{{width:.1f}pt}}" for width in widths]
        starts = [r"\raggedright " if column.is_text else r"\raggedleft " for column in columns]
        end, across = r" \tabularnewline", f"p{{{sum(widths) + GAP * (len(widths) - 1):.1f}pt}}"
    else:
        formats, starts = ["l" if column.is_text else "r" for column in columns], [""] * len(columns)
        end, across = r" \\", "l"
    heading, *lines = (
        " & ".join(map(str.__add__, starts, cells)) + end
        for cells in zip(*(column.cells for column in columns), strict=True)
    )
    for index, name in enumerate(groups):
        if index == 0 or name != groups[index - 1]:
            title = (
                rf"\multicolumn{{{len(columns)}}}{{@{{}}{across}@{{}}}}{{\emph{{{text.latex_prose(name)}}}}}"
            )
            lines[index] = f"\\addlinespace{title} \\\\\n{lines[index]}"
    step = ROWS_A_PIECE if tall else max(len(lines), 1)
    pieces = [lines[start : start + step] for start in range(0, max(len(lines), 1), step)]
    pieces[0][:0] = [r"\toprule", heading, r"\midrule"]
    pieces[-1].append(r"\bottomrule")
    for index, piece in enumerate(pieces):
        opening = (
            r"\nointerlineskip" * (index > 0) + rf"\fit{{\begin{{tabular}}{{@{{}}{''.join(formats)}@{{}}}}"
        )
        yield "\n".join([opening, *piece, r"\end{tabular}}%"])
