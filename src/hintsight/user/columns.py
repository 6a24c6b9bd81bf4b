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
TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
Rows = dict[int, str]  # by their line's number


def find(lines: list[str], letters: str) -> tuple[Array, list[str], list[int], str]:
    """The wanted columns' cells as text, their names, each row's line number, and the separator."""
    top, separator, names = _header(lines[:HEADER_LINES], letters)
    rows = _rows(dict(enumerate(lines[top:], top + 1)), separator, names, letters)
    first, in_remark = next(iter(rows.values())), not top or lines[top - 1].startswith("#")
    if in_remark:  # savetxt writes its header as it was typed, so that says little of the rows
        separator = next((mark for mark in SEPARATORS if mark in first.strip()), separator)
        mentioned = re.findall(rf"\b[{letters}]\d+\b", lines[top - 1].lower()) if top else []
        names = mentioned if len(mentioned) == len(_split(first, separator)) else names
    names = names or _implied_names(lines, rows, separator, letters)
    if _indices(names[-1:], letters):  # then whatever follows the last number is padding
        rows = {number: line.rstrip(separator) for number, line in rows.items()}
    cells = _cells(rows, separator, len(names))
    has_spare = top and cells.shape[1] == len(names) + 1
    if has_spare and (first.startswith('"') or _starts_with_labels(cells, separator)):
        if cells[:, -1].any():
            names = ["", *names]
        elif not lines[top - 1].endswith(separator):
            raise InputError("the rows start with a label, or end with a spare cell: name every column")
    elif separator == " " and _indices(names[:1], letters) and _ends_empty(first, separator, names, letters):
        raise InputError("between spaces an empty cell cannot be seen: separate the cells by commas")
    if cells.shape[1] < len(names) or cells[:, len(names) :].any():
        raise _ragged(rows, separator, len(names))
    if TOTAL.fullmatch(cells[-1, 0]) and cells[-1, 0] != cells[0, 0]:
        raise InputError(f"line {max(rows)} is labelled {cells[-1, 0]}: remove it, or give it another label")
    wanted, places = _wanted(names, letters), {name: place for place, name in enumerate(names)}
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


def _rows(lines: Rows, separator: str, names: list[str], letters: str) -> Rows:
    """Without blank lines and remarks. A row's label may start with # too, and so may a cell such as #N/A."""
    filled = {number: line for number, line in lines.items() if line.strip(SEPARATORS + '"\xa0#')}
    first = next((line for line in filled.values() if not line.startswith("#")), "")
    has_spare = len(_split(first, separator)) != len(names) or _ends_empty(first, separator, names, letters)
    unlabelled = not names or (_indices(names[:1], letters) and not has_spare)

    def holds_numbers(line: str) -> bool:
        cells = _split(line, separator)
        return len(cells) >= len(_indices(names, letters)) and any(map(NUMBER.fullmatch, cells[1:]))

    rows = {
        number: line
        for number, line in filled.items()
        if not line.startswith("#") or (holds_numbers(line) and not (unlabelled and line.startswith("# ")))
    }
    if not rows:
        raise InputError("there are no rows under the column names" if names else "the file is empty")
    return rows


def _implied_names(lines: list[str], rows: Rows, separator: str, letters: str) -> list[str]:
    """Columns without names, as savetxt and Octave write them, must leave no doubt of their order."""
    first, *others = [_split(row, separator) for row in list(rows.values())[:HEADER_LINES]]
    remarks = "\n".join(line for line in lines if line.startswith("#")).lower()
    words = re.findall(r"loss|(?<!\ba )hint(?!sight)", remarks)[: len(first)] if "v" in letters else []
    from_pandas = separator != " " or len(letters) == 1  # rounds between spaces are savetxt's or Octave's
    starts = [row[0] for row in (first, *others)]
    indexed = others and len(first) > 1 and (_counts(starts, 0) or _counts(starts, 1))
    doubts = {
        f"the first row is not numbers: {' '.join(first)[:60]!r}": not all(map(NUMBER.fullmatch, first)),
        "the first row may be pandas' column numbers": len(first) > 1 and _counts(first, 0),
        f"{len(first)} unnamed columns cannot be halved": len(first) % len(letters),
        "the first column may be an index of the rows": from_pandas and indexed,
        "the file holds several of Octave's matrices": remarks.count("# name: ") > 1,
        "a remark puts the hints first": words[:1] == ["hint"] and "loss" in remarks,
        "a remark mixes the losses and the hints": words[:4] == ["loss", "hint"] * 2,
    }
    if doubt := next(filter(doubts.get, doubts), None):
        wanted = " and ".join(f"{letter}1…{letter}d" for letter in letters)
        raise InputError(f"no line names the columns {wanted}, and {doubt}")
    return [f"{letter}{index + 1}" for letter, index in product(letters, range(len(first) // len(letters)))]


def _starts_with_labels(cells: Array, separator: str) -> bool:
    """R and pandas can leave the labels' column unnamed, but a decimal comma gives one more cell too."""
    starts = cells[:HEADER_LINES, 0].tolist()
    counts = len(starts) > 1 and (_counts(starts, 0) or _counts(starts, 1))
    distinct = len({start for start in starts if start.lstrip("-").isdecimal()}) == len(starts)
    has_no_decimal_commas = separator != "," or "." in "".join(cells[:HEADER_LINES].flat)
    return counts or (distinct and has_no_decimal_commas) or not NUMBER.fullmatch(starts[0])


def _ends_empty(row: str, separator: str, names: list[str], letters: str) -> bool:
    """Whether the last column is one of notes, and this row has none."""
    return row.endswith((separator, '""')) and not _indices(names[-1:], letters)


def _wanted(names: list[str], letters: str) -> list[str]:
    indices = _indices(names, letters)
    wanted = [
        f"{letter}{index}" for letter, index in product(letters, range(min(*indices, 1), max(indices) + 1))
    ]
    for name in wanted:
        if names.count(name) != 1:
            raise InputError(
                f"two columns are named {name}" if name in names else f"column {name} is missing"
            )
    return wanted


def _cells(rows: Rows, separator: str, width: int) -> Array:
    options = {"delimiter": separator.strip(" ") or None, "quotechar": '"', "comments": None, "ndmin": 2}
    try:
        cells = np.loadtxt(rows.values(), np.dtypes.StringDType(), **options)  # type: ignore[call-overload]
    except ValueError as error:
        raise _ragged(rows, separator, width) from error
    if len(cells) < len(rows) and sum(row.count('"') for row in rows.values()) % 2:
        raise InputError("a quotation mark is never closed")
    return np.strings.strip(cells, ' "\t\xa0')


def _ragged(rows: Rows, separator: str, width: int) -> InputError:
    counts = {line: len(_split(row, separator)) for line, row in rows.items()}
    line = next((line for line, count in counts.items() if count != width), min(rows))
    advice = "; name every column, that of the labels too" * (min(counts.values()) > width)
    return InputError(f"line {line} has {counts[line]} cells, not {width}: {rows[line][:60]!r}{advice}")


def _split(line: str, separator: str) -> list[str]:
    reader = csv.reader([line.rstrip(separator + " ")], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _counts(cells: list[str], start: int) -> bool:
    return cells == [str(start + place) for place in range(len(cells))]


def _indices(names: list[str], letters: str) -> list[int]:
    return [int(name[1:]) for name in names if re.fullmatch(rf"[{letters}]\d{{1,6}}", name)]
