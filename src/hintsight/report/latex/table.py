"""A table as booktabs LaTeX that fits its page.

Smaller type comes first, then wrapped text, and last the columns are parted into blocks. Lengths are in points.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hintsight.report import text
from hintsight.report.page import Page
from hintsight.study import Record

POINTS_PER_INCH = 72.27
# In ems of Computer Modern, which is as wide as any usual text font.
LETTERS = {" il.,:;'!|jf": 0.32, "-()[]rstI": 0.4, "mwMW%–×": 0.88, "+−=<>≤≥≈→∈√": 0.95}
CAPITAL, OTHER_LETTER, WORD_MARGIN = 0.76, 0.53, 0.25
TALLEST, ROWS_A_PIECE = 250, 3  # a taller table is set in pieces, between which a page may end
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


class FontSize(NamedTuple):
    """A size of font. Small ones have wider letters, and `gap` is between columns."""

    size: int
    em: float
    gap: float

    def table_width(self, ems: Sequence[float]) -> float:
        return sum(ems) * self.em + self.gap * (len(ems) - 1)


# The first is the document's own, taken to be at most 12 points.
DOCUMENTS = FontSize(12, 12, 12)
SMALL = FontSize(9, 9.3, 10)
SMALLER = FontSize(8, 8.5, 7)
SMALLEST = FontSize(7, 8, 6)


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
        widths = [max(_width(text.terminal_prose(prose)), 1) for prose in plain]
        words = [_width(word) + WORD_MARGIN for prose in plain for word in _words(prose)]
        return cls([text.latex_prose(heading), *map(_latex, values)], widths, max([1, *words]), is_text)

    @property
    def natural(self) -> float:
        return max(self.widths)

    @property
    def least(self) -> float:
        """The narrowest that it may be. Longer text gets longer lines, and more of them."""
        longest = max(self.widths[1:], default=0)
        return max(self.longest_word, min(longest, 1.5 * math.sqrt(longest)))


def booktabs(rows: list[Record], page: Page | None = None, groups: Sequence[str] = ()) -> str:
    """Sets the rows as a table. `groups` has a heading for each row, which is printed where it changes."""
    columns = [Column.of(key, [row.get(key) for row in rows]) for key in (rows[0] if rows else [""])]
    natural, least = [column.natural for column in columns], [column.least for column in columns]
    room = _available_width(page or Page(), natural)
    tries = (DOCUMENTS, natural), (SMALL, natural), (SMALLER, least)
    font = next((font for font, ems in tries if font.table_width(ems) <= room), SMALLEST)
    blocks = ("\n".join(_tabulars(block, font, room, groups)) for block in _blocks(columns, font, room))
    body = "\n\\smallskip\n".join(blocks)
    size = "" if font is DOCUMENTS else rf"\fontsize{{{font.size}}}{{{1.2 * font.size:g}}}\selectfont"
    lengths = rf"\setlength\tabcolsep{{{font.gap / 2:g}pt}}\setlength\parskip{{0pt}}"
    needed = [name for name in FALLBACKS if re.search(re.escape(name) + r"\b", FIT + body)]
    fallbacks = "".join(rf"\providecommand{name}{FALLBACKS[name]}" for name in needed)
    return "\n".join([rf"\begingroup{size}{lengths}%", f"{fallbacks}%", FIT, body, "\\endgroup\n"])


def _available_width(page: Page, natural: list[float]) -> float:
    """The text's width or, on a page of two columns, that of one if the table can fit it."""
    column = page.inches("half") * POINTS_PER_INCH
    stays = page.has_two_columns and SMALLEST.table_width(natural) <= column
    return column if stays else page.inches() * POINTS_PER_INCH


def _is_printed_number(value: str) -> bool:
    return bool(re.fullmatch(r"–|-?\d[\d,]*\.?\d*(e[-+]\d+)?", value))


def _latex(value: Any) -> str:
    printed = isinstance(value, str) and value != "–" and _is_printed_number(value)
    return text.latex_number(value) if printed else text.latex_cell(value)


def _words(prose: str) -> Iterator[str]:
    """What TeX will not break, as plain text: a word or a formula, but for a break after a hyphen."""
    glued = text.MATHS.sub(lambda formula: formula[0].replace(" ", "\0"), prose)
    for word in glued.split():
        parts = [word] if "$" in word else re.split(r"(?<=[A-Za-z]{2}-)(?=[A-Za-z]{2})", word)
        yield from (text.terminal_prose(part.replace("\0", " ")) for part in parts)


def _width(plain: str) -> float:
    plain = re.sub(r"(?<=\d)e([-+])0?(?=\d)", r"×10\1", re.sub(r"^-(?=\d)", "−", plain))
    return sum(map(_letter_width, plain))


def _letter_width(letter: str) -> float:
    if letter >= "\u2e80" or "\u0400" <= letter < "\u2000":  # other scripts are printed as their codes
        return _width("<U+0000>")
    usual = CAPITAL if letter.isupper() else OTHER_LETTER
    return next((width for letters, width in LETTERS.items() if letter in letters), usual)


def _blocks(columns: list[Column], font: FontSize, room: float) -> list[list[Column]]:
    """Splits the columns into blocks that fit. Each repeats the first columns, which tell the rows apart."""

    def fits(block: list[Column], share: float = 1) -> bool:
        return font.table_width([column.least for column in block]) <= share * room

    keys, rest = columns[:1], columns[1:]
    while rest and rest[0].is_text and not _tell_rows_apart(keys) and fits([*keys, rest[0]], 2 / 3):
        keys.append(rest.pop(0))
    blocks = [keys + rest[:1]]
    for column in rest[1:]:
        if fits([*blocks[-1], column]):
            blocks[-1].append(column)
        else:
            blocks.append([*keys, column])
    return blocks


def _tell_rows_apart(columns: list[Column]) -> bool:
    return len(set(zip(*(column.cells for column in columns), strict=True))) == len(columns[0].cells)


def _column_widths(columns: list[Column], font: FontSize, room: float) -> list[float]:
    """Each column's width. What room is left over goes, a little at a time, where it saves the most lines."""
    ems, step = [column.least for column in columns], 0.25
    while font.table_width(ems) + step * font.em <= room:
        wants = [
            sum(width for width in column.widths if width > em) / em**2
            for column, em in zip(columns, ems, strict=True)
        ]
        if not any(wants):
            break
        ems[wants.index(max(wants))] += step
    return ems


def _tabulars(columns: list[Column], font: FontSize, room: float, groups: Sequence[str]) -> Iterator[str]:
    """Sets one block of columns: as one tabular or, if it is tall, as several with nothing between them."""
    ems = _column_widths(columns, font, room)
    lines_a_row = [
        max(math.ceil(column.widths[row] / em) for column, em in zip(columns, ems, strict=True))
        for row in range(len(columns[0].cells))
    ]
    is_tall = 1.2 * font.size * (sum(lines_a_row) + 2 * len(set(groups))) > TALLEST
    if is_tall or groups or font.table_width([column.natural for column in columns]) > room:
        formats = "".join(f"p{{{em * font.em:.1f}pt}}" for em in ems)
        starts = [r"\raggedright " if column.is_text else r"\raggedleft " for column in columns]
        end = r" \tabularnewline"
    else:
        formats = "".join("l" if column.is_text else "r" for column in columns)
        starts, end = [""] * len(columns), r" \\"
    heading, *rows = (
        " & ".join(start + column.cells[row] for start, column in zip(starts, columns, strict=True)) + end
        for row in range(len(lines_a_row))
    )
    if max(lines_a_row[1:], default=1) > 1:
        rows = [row + r"\noalign{\vskip2pt}" for row in rows]
    across_all = rf"\multicolumn{{{len(columns)}}}{{@{{}}p{{{font.table_width(ems) - 0.5:.1f}pt}}@{{}}}}"
    for index, name in enumerate(groups):
        if index == 0 or name != groups[index - 1]:
            title = rf"{{\raggedright\emph{{{text.latex_prose(name)}}}}}"
            rows[index] = f"\\addlinespace{across_all}{title}{end}\n{rows[index]}"
    return _in_pieces(formats, heading, rows, is_tall)


def _in_pieces(formats: str, heading: str, rows: list[str], is_tall: bool) -> Iterator[str]:
    pieces = [rows]
    if is_tall:
        pieces = [rows[start : start + ROWS_A_PIECE] for start in range(0, len(rows), ROWS_A_PIECE)]
    pieces[0] = [r"\toprule", heading, r"\midrule", *pieces[0]]
    pieces[-1] = [*pieces[-1], r"\bottomrule"]
    opening = rf"\fit{{\begin{{tabular}}{{@{{}}{formats}@{{}}}}"
    for index, piece in enumerate(pieces):
        joint = r"\nointerlineskip" if index else ""
        yield "\n".join([joint + opening, *piece, r"\end{tabular}}%"])
