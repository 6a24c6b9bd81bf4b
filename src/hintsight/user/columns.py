"""Finds the columns c1…cd, v1…vd or x1…xd among the titles, comments and labels of a table of text."""

import csv
import re
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.user.rows import first_summary, is_blank, is_comment, refuse_summary

HEADER_LINES = 100  # how far down the column names may be
SEPARATORS = ";\t, "
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?", re.IGNORECASE)
HINT_NAME = re.compile(r".*hint.*|[hv][ _.]?([xyz]|\d*)")
Rows = dict[int, str]  # by their line's number


class Header(NamedTuple):
    line: int  # counted from 1, and 0 if no line names the columns
    separator: str
    names: list[str]


class Columns(NamedTuple):
    cells: Array  # as text
    names: list[str]
    lines: list[int]  # of each row
    separator: str


def find(lines: list[str], letters: str) -> Columns:
    """The columns whose names start with one of `letters`. Those of the hints, v1…vd, may all be absent."""
    header = _header(lines[:HEADER_LINES], letters)
    rows = _rows(lines, header, letters)
    separator, names = _layout(lines, header, rows, letters)
    if _indices(names[-1:], letters):  # then whatever follows the last number is padding
        rows = {number: line.rstrip(separator) for number, line in rows.items()}
    cells = _cells(rows, separator, len(names))
    first = next(iter(rows.values()))
    has_spare = header.line and cells.shape[1] == len(names) + 1
    if has_spare and (first.startswith('"') or _starts_with_labels(cells, separator)):
        if cells[:, -1].any():
            names = ["", *names]
        elif not lines[header.line - 1].endswith(separator):
            raise InputError("the rows start with a label, or end with a spare cell: name every column")
    elif separator == " " and _indices(names[:1], letters) and _ends_empty(first, names, letters):
        raise InputError("between spaces an empty cell cannot be seen: separate the cells by commas")
    if cells.shape[1] < len(names) or cells[:, len(names) :].any():
        raise _ragged(rows, separator, len(names))
    wanted = _wanted(names, letters)
    _refuse_summaries(Columns(cells, names, list(rows), separator), letters)
    places = {name: place for place, name in enumerate(names)}
    return Columns(cells[:, [places[name] for name in wanted]], wanted, list(rows), separator)


def _refuse_summaries(table: Columns, letters: str) -> None:
    """Looks in the columns of labels for a row such as a total."""
    labels = [place for place, name in enumerate(table.names) if not _indices([name], letters)]
    for place in labels:
        refuse_summary(table.cells[:, place], lambda row: f"line {table.lines[row]}")
    if 0 in labels and (row := _after_the_count(table.cells[:, 0])):
        raise InputError(
            f"line {table.lines[row]} is not numbered like the rows above it: remove it, or number it"
        )


def _header(lines: list[str], letters: str) -> Header:
    """The line with most of the wanted names and, of those, fewest others: a title may mention some too."""
    best, header = (0, 0), Header(0, ",", [])
    for (number, line), separator in product(enumerate(lines, 1), SEPARATORS):
        cells = _split(line.lstrip("#%/").lower(), separator) if letters[0] in line.lower() else []
        names = [re.sub(r"^([a-z])[ _.]?0*(?=\d+$)", r"\1", cell) for cell in cells]
        wanted = len(_indices(names, letters))
        in_passing = is_comment(line) and wanted == 1 < len(names)  # such as "# scaled run v2"
        if (wanted, wanted - len(names)) > best and not in_passing:
            best, header = (wanted, wanted - len(names)), Header(number, separator, names)
    return header


def _rows(lines: list[str], header: Header, letters: str) -> Rows:
    """The lines under the header that are neither blank nor comments."""
    rows, comments = Rows(), Rows()
    for number, line in enumerate(lines[header.line :], header.line + 1):
        if not is_blank(line):
            (comments if is_comment(line) else rows)[number] = line
    # A row's label may start with # too, as in "#1" or "#red".
    labelled = {number: line for number, line in comments.items() if _is_labelled_row(line, header, letters)}
    if not rows and not all(line.startswith("# ") for line in labelled.values()):
        rows = {number: line for number, line in labelled.items() if not re.match(r"# ?#", line)}
    elif doubt := next((number for number, line in labelled.items() if re.match(r'"?#[^\W\d]', line)), 0):
        raise InputError(f"line {doubt} may be a comment or a row: put a space after the #, or remove the #")
    if not rows:
        raise InputError("there are no rows under the column names" if header.names else "the file is empty")
    return rows


def _is_labelled_row(line: str, header: Header, letters: str) -> bool:
    cells = _split(line, header.separator)
    has_label = len(cells) > len(header.names) or not _indices(header.names[:1], letters)
    numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells[1:])
    return has_label and numbers >= len(_indices(header.names, letters)) > 0


def _layout(lines: list[str], header: Header, rows: Rows, letters: str) -> tuple[str, list[str]]:
    """The rows' separator and the columns' names."""
    if header.line and not is_comment(lines[header.line - 1]):
        # A single name shows no separator, and a semicolon would cast doubt on decimal points.
        alone = len(header.names) == 1 and not any("," in row or ";" in row for row in rows.values())
        return "," if alone else header.separator, header.names
    # savetxt writes its header as it was typed, so that says little of the rows.
    first = next(iter(rows.values()))
    separator = next((mark for mark in SEPARATORS if mark in first.strip()), ",")
    if not header.line:
        return separator, _implied_names(lines, rows, separator, letters)
    mentioned = re.findall(rf"\b[{letters}]\d+\b", lines[header.line - 1].lower())
    return separator, mentioned if len(mentioned) == len(_split(first, separator)) else header.names


def _implied_names(lines: list[str], rows: Rows, separator: str, letters: str) -> list[str]:
    """Columns without names, as savetxt and Octave write them, must leave no doubt of their order."""
    first, *others = [_split(row, separator) for row in islice(rows.values(), HEADER_LINES)]
    remarks = "\n".join(filter(is_comment, lines)).lower()
    words = re.findall(r"loss|(?<!\ba )hint(?!sight)", remarks)[: len(first)] if "v" in letters else []
    from_pandas = separator != " " or len(letters) == 1  # rounds between spaces are savetxt's or Octave's
    indexed = len(first) > 1 and _is_index([row[0] for row in (first, *others)])
    doubts = {
        f"the first row is not numbers: {' '.join(first)[:60]!r}": not all(map(NUMBER.fullmatch, first)),
        "the first row may be pandas' column numbers": _is_index(first) and first[0] == "0",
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
    distinct = len({start for start in starts if start.lstrip("-").isdecimal()}) == len(starts)
    has_no_decimal_commas = separator != "," or "." in "".join(cells[:HEADER_LINES].flat)
    is_text = not NUMBER.fullmatch(starts[0]) or first_summary(cells[:, 0]) is not None
    return _is_index(starts) or (distinct and has_no_decimal_commas) or is_text


def _after_the_count(labels: Array) -> int | None:
    """The first of some unnumbered rows under rows that count 1, 2, 3: a summary, whatever it is called."""
    is_number = np.strings.isdecimal(labels)
    count = int(is_number.argmin())
    return count if count > 2 and not is_number[count:].any() and _is_index(labels[:count].tolist()) else None


def _ends_empty(row: str, names: list[str], letters: str) -> bool:
    """Whether the last column is one of notes, and this row, between spaces, has none."""
    return row.endswith((" ", '""')) and not _indices(names[-1:], letters)


def _wanted(names: list[str], letters: str) -> list[str]:
    indices = _indices(names, letters)
    span = range(min(*indices, 1), max(indices) + 1)
    if "v" in letters and not _indices(names, "v"):
        if misnamed := _like_hints(names, span):
            raise InputError(f"column v{span[0]} is missing: if {misnamed} holds hints, name them v1…vd")
        letters = letters.replace("v", "")
    wanted = [f"{letter}{index}" for letter, index in product(letters, span)]
    for name in wanted:
        if name not in names:
            raise InputError(f"column {name} is missing")
        if names.count(name) > 1:
            raise InputError(f"two columns are named {name}")
    return wanted


def _like_hints(names: list[str], span: range) -> str | None:
    """A column that may be a hint's: by its name, or as one of as many numbered columns as the losses have."""
    others = [name for name in names if not _indices([name], "c")]
    stems = [re.sub(r"\d+", "0", name) for name in others]
    for name, stem in zip(others, stems, strict=True):
        numbered = "0" in stem and not name.startswith("unnamed") and stems.count(stem) >= len(span)
        if numbered or HINT_NAME.fullmatch(name):
            return name
    return None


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
    advice = "; name every column, that of the labels too" if min(counts.values()) > width else ""
    return InputError(f"line {line} has {counts[line]} cells, not {width}: {rows[line][:60]!r}{advice}")


def _split(line: str, separator: str) -> list[str]:
    reader = csv.reader([line.rstrip(separator + " ")], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _is_index(cells: list[str]) -> bool:
    """Whether two or more cells count up from 0 or 1."""
    return len(cells) > 1 and any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _indices(names: list[str], letters: str) -> list[int]:
    return [int(name[1:]) for name in names if re.fullmatch(rf"[{letters}]\d{{1,6}}", name)]
