"""Finds the columns c1…cd, v1…vd or x1…xd among the titles, remarks and labels of a table of text."""

import csv
import re
from itertools import product

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

HEADER_LINES = 100  # how far down the column names may be
SEPARATORS = ";\t, "
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?", re.IGNORECASE)


def find(lines: list[str], letters: str) -> tuple[Array, list[str], list[int], str]:
    """The wanted columns' cells as text, their names, each row's line number, and the separator."""
    top, separator, names = _header(lines[:HEADER_LINES], letters)

    def is_row(line: str) -> bool:
        if not line.startswith("# "):
            return bool(line.strip(SEPARATORS + '"\xa0#'))
        cells = _split(line, separator)  # a remark, unless that is how a row's label starts
        has_label = 0 < len(names) <= len(cells) - len(_indices(names[:1], letters))
        return has_label and any(map(NUMBER.fullmatch, cells[1:]))

    rows = {number: line for number, line in enumerate(lines[top:], top + 1) if is_row(line)}
    if not (first := next(iter(rows.values()), "")):
        raise InputError("there are no rows under the column names" if names else "the file is empty")
    if not names or lines[top - 1].startswith("#"):  # savetxt writes its header as it was typed
        separator = next((mark for mark in SEPARATORS if mark in first.strip()), separator)
    names = names or _implied_names(lines, _split(first, separator), letters)
    if _indices(names[-1:], letters):  # then whatever follows the last number is padding
        rows = {number: line.rstrip(separator) for number, line in rows.items()}
    cells = _cells(rows, separator, len(names))
    starts = cells[:HEADER_LINES, 0].tolist()
    counts = min(cells.shape) > 1 and any(
        starts == [str(row + one) for row in range(len(starts))] for one in (0, 1)
    )
    if counts and not top:
        raise InputError("the first column may be numbers, or an index of the rows: name the columns")
    # R and pandas can leave the labels' column unnamed, but a decimal comma gives one more cell too.
    numbered = len(set(filter(str.isdecimal, starts))) == len(starts) and (separator != "," or "." in first)
    labelled = counts or numbered or first.startswith('"') or not NUMBER.fullmatch(starts[0])
    if labelled and len(_split(first, separator)) == len(names) + 1:
        names = ["", *names]
    if cells.shape[1] < len(names) or (cells[:, len(names) :] != "").any():
        raise _ragged(rows, separator, len(names))
    if (
        re.fullmatch(r"(grand )?(totals?|sum|mean|average):?", cells[-1, 0].lower())
        and cells[-1, 0] != starts[0]
    ):
        raise InputError(f"line {max(rows)} is labelled {cells[-1, 0]}: remove it, or give it another label")
    indices, places = _indices(names, letters), {name: place for place, name in enumerate(names)}
    wanted = [
        f"{letter}{index}" for letter, index in product(letters, range(min(*indices, 1), max(indices) + 1))
    ]
    for name in wanted:
        if names.count(name) != 1:
            raise InputError(
                f"two columns are named {name}" if name in names else f"column {name} is missing"
            )
    return cells[:, [places[name] for name in wanted]], wanted, list(rows), separator


def _header(lines: list[str], letters: str) -> tuple[int, str, list[str]]:
    """The line with most of the wanted names and, of those, fewest others: a title may mention some too."""
    best, header = (0, 0), (0, ",", list[str]())
    for (number, line), separator in product(enumerate(lines, 1), SEPARATORS):
        cells = _split(line.lstrip("#").lower(), separator) if letters[0] in line.lower() else []
        names = [re.sub(r"^([a-z])[ _.]?0*(?=\d+$)", r"\1", cell) for cell in cells]
        wanted = len(_indices(names, letters))
        remark = line.startswith("#") and wanted == 1 < len(names)  # such as "# scaled run v2"
        if (wanted, wanted - len(names)) > best and not remark:
            best, header = (wanted, wanted - len(names)), (number, separator, names)
    return header


def _implied_names(lines: list[str], first: list[str], letters: str) -> list[str]:
    """Columns without names, as savetxt and Octave write them, must leave no doubt of their order."""
    wanted = " and ".join(f"{letter}1…{letter}d" for letter in letters)
    remarks = " ".join(line for line in lines if line.startswith("#")).lower()
    doubts = {
        f"the first row is not numbers: {' '.join(first)[:60]!r}": not all(map(NUMBER.fullmatch, first)),
        "the first row may be pandas' column numbers": first == list(map(str, range(max(len(first), 2)))),
        f"{len(first)} unnamed columns cannot be halved": len(first) % len(letters),
        "the file holds several of Octave's matrices": remarks.count("# name: ") > 1,
        "a remark puts the hints first": "v" in letters and 0 <= remarks.find("hint") < remarks.find("loss"),
    }
    if doubt := next(filter(doubts.get, doubts), None):
        raise InputError(f"no line names the columns {wanted}, and {doubt}")
    return [f"{letter}{index + 1}" for letter, index in product(letters, range(len(first) // len(letters)))]


def _cells(rows: dict[int, str], separator: str, width: int) -> Array:
    options = {"delimiter": separator.strip(" ") or None, "quotechar": '"', "comments": None, "ndmin": 2}
    try:
        cells = np.loadtxt(rows.values(), np.dtypes.StringDType(), **options)  # type: ignore[call-overload]
    except ValueError as error:
        raise _ragged(rows, separator, width) from error
    if len(cells) < len(rows) and sum(row.count('"') for row in rows.values()) % 2:
        raise InputError("a quotation mark is never closed")
    return np.strings.strip(cells, ' "\t\xa0')


def _ragged(rows: dict[int, str], separator: str, width: int) -> InputError:
    counts = {line: len(_split(row, separator)) for line, row in rows.items()}
    line = next((line for line, count in counts.items() if count != width), min(rows))
    return InputError(f"line {line} has {counts[line]} cells, not {width}: {rows[line][:60]!r}")


def _split(line: str, separator: str) -> list[str]:
    reader = csv.reader([line.rstrip(separator + " ")], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _indices(names: list[str], letters: str) -> list[int]:
    return [int(name[1:]) for name in names if re.fullmatch(rf"[{letters}]\d{{1,6}}", name)]
