"""Finds the table in a file of prices: under its titles, and with one or several rows of column names."""

import csv
import re

import pandas as pd

from hintsight.errors import InputError
from hintsight.user.columns import HEADER_LINES
from hintsight.user.prices.dates import DATE
from hintsight.user.rows import is_blank, is_comment

SEPARATORS = "\t;|, "
HEADING = re.compile(r"(?i)dat[eau]|day|time|month|year|ticker|symbol")
PRICE = re.compile(r"\W*\d[\d.,' ]*\W*")
Row = list[str]


def table(lines: list[str]) -> tuple[pd.DataFrame, str]:
    """The cells as text, with a tuple of names for each column and "line 7" for each row, and the separator."""
    filled = {number: line for number, line in enumerate(lines, 1) if not is_blank(line)}
    data = {number: line for number, line in filled.items() if not is_comment(line)}
    separator = _separator(list(data.values())[-HEADER_LINES:])
    rows = {number: _split(line, separator) for number, line in data.items()}
    top = next((number for number, row in rows.items() if _is_data(row)), None)
    if top is None:
        raise InputError("no row has a date and a price")

    # Titles and footnotes fill a single cell.
    body = {n: row for n, row in rows.items() if n >= top and (_width(row) > 1 or DATE.match(row[0]))}
    above = [row for n, row in rows.items() if n < top and _width(row) > 1]
    comments = [
        _split(line.lstrip("# "), separator) for n, line in filled.items() if n < top and n not in data
    ]
    header = _header(above, comments, max(map(_width, body.values())))
    width = len(header[0])
    for number, row in body.items():
        if _width(row) > width:
            raise InputError(f"line {number} has {_width(row)} cells, not {width}: {filled[number][:60]!r}")
        del row[width:]
        row += [""] * (width - len(row))
    names = pd.Index(zip(*header, strict=True), tupleize_cols=False)
    labels = [f"line {number}" for number in body]
    return pd.DataFrame(list(body.values()), labels, names, dtype=object), separator


def _separator(sample: list[str]) -> str:
    """The first mark that most of these lines have."""
    return next((mark for mark in SEPARATORS if 2 * sum(mark in line for line in sample) > len(sample)), ",")


def _header(above: list[Row], comments: list[Row], width: int) -> list[Row]:
    """The rows of names, among those above the prices. A comment may hold them, as savetxt has it."""
    if not above:
        commented = [row[:width] for row in comments if _width(row) == width and not _is_data(row)]
        return commented[-1:] or [[""] * width]
    *others, last = above
    if _width(last) == width - 1 and not HEADING.search(last[0]):
        last = ["", *last]  # R leaves the dates' column unnamed
    return [row[: _width(last)] for row in (*others, last) if _width(row) == _width(last)]


def _split(line: str, separator: str) -> Row:
    return list(map(str.strip, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))) or [""]


def _width(row: Row) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width


def _is_data(row: Row) -> bool:
    """Whether a row holds prices and not names. Tickers may be whole numbers, as in Tokyo."""
    if len(row) > 1 and DATE.match(row[0]):
        return True
    numbers = [cell for cell in row[1:] if PRICE.fullmatch(cell) and not DATE.match(cell)]
    if any(re.search(r"\d[.,]\d", cell) for cell in numbers):
        return True
    if row[0] and len(numbers) == len(row) - 1 > 0:
        return not HEADING.search(row[0])
    return bool(numbers) and any(map(DATE.match, row))
