"""Numbers from a user's file: an .npz archive, or a table as NumPy, pandas, R or a spreadsheet saves it."""

import csv
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

LETTERS = {"losses": "c", "hints": "v", "vertices": "x"}
MOST_CHARACTERS, MOST_LINES = 150_000_000, 2_000_000  # of a table
MOST_NUMBERS = 50_000_000  # of each array in an archive
HEADER_LINES = 100  # how far down the column names may be
SEPARATORS = ";\t, "
COLUMN = re.compile(r"([a-z])[ _.]?(\d{1,6})")
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
# What stands between the cells of a row once it has been read. No table of numbers holds it.
BREAK = "\x1f"


class Header(NamedTuple):
    lines: int  # above the first row
    separator: str
    names: list[str]


def read(path: Path | str, *arrays: str) -> list[Array]:
    """The `arrays`, such as "losses" and "hints", each with a row for each of the file's."""
    path = Path(path)
    try:
        return _archive(path, arrays) if path.suffix.lower() == ".npz" else _table(path, arrays)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def numbers(values: object, name: str) -> Array:
    """`values` as a table of finite doubles."""
    try:
        table = np.asarray(values)
    except ValueError as error:
        raise InputError(f"the rows of the {name} differ in length") from error
    if table.dtype.kind not in "iuf":
        raise InputError(f"the {name} must be real numbers, not {table.dtype}")
    if table.ndim != 2 or not table.size:
        raise InputError(f"the {name} must be a table of at least one row, but have the shape {table.shape}")
    if not np.isfinite(table).all():
        raise InputError(f"row {np.isfinite(table).all(axis=1).argmin() + 1} of the {name} is not finite")
    return table.astype(float, copy=False)


def _archive(path: Path, arrays: tuple[str, ...]) -> list[Array]:
    try:
        with zipfile.ZipFile(path) as archive:
            stored = [entry.removesuffix(".npy") for entry in archive.namelist()]
            if missing := [name for name in arrays if f"{name}.npy" not in archive.namelist()]:
                raise InputError(f"there is no array named {missing[0]}, only {stored[:10]}")
            return [numbers(_array(archive, name), name) for name in arrays]
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"this is not a whole .npz archive ({error})") from error


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    # The stored size refuses most before they are unpacked. Narrow types show their count afterwards.
    if archive.getinfo(f"{name}.npy").file_size <= 8 * MOST_NUMBERS + 1024:
        try:
            array = np.lib.format.read_array(archive.open(f"{name}.npy"), allow_pickle=False)
        except (ValueError, MemoryError) as error:
            raise InputError(f"{name} is not a plain array of numbers ({error})") from error
        if array.size <= MOST_NUMBERS:
            return array
    raise InputError(f"{name} has more than {MOST_NUMBERS:,} numbers, which is the limit")


def _table(path: Path, arrays: tuple[str, ...]) -> list[Array]:
    lines, letters = _lines(path), [LETTERS[name] for name in arrays]
    try:
        header = _named_header(lines, letters) or _implied_header(lines, letters)
        columns = _columns(header.names, letters)
        rows = dict(_rows(lines, header, columns))
    except csv.Error as error:
        raise InputError(f"a quotation mark is out of place, or a cell is too long ({error})") from error
    del lines
    if not rows:
        raise InputError("there are no rows under the column names")
    table = _parse(rows, [header.names[column] for column in columns], header.separator)
    return np.hsplit(table, len(arrays))


def _lines(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MOST_CHARACTERS + 1)
    if "\0" in text:
        raise InputError("this is not UTF-8 text: save the table as CSV UTF-8, or use .npz")
    if len(text) > MOST_CHARACTERS or text.count("\n") > MOST_LINES + HEADER_LINES:
        limit = f"{MOST_CHARACTERS // 10**6} MB and {MOST_LINES:,} rows"
        raise InputError(f"a table is limited to {limit}: save larger ones as .npz")
    if not text.strip():
        raise InputError("the file is empty")
    return text.split("\n")


def _cells(line: str, separator: str) -> list[str]:
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_row(line: str) -> bool:
    """Blank lines, bare separators and comments are not. A spreadsheet's #N/A is."""
    return bool(line.strip(SEPARATORS + '"\xa0#')) and not line.startswith("# ")


def _named_header(lines: list[str], letters: list[str]) -> Header | None:
    """The line with most of the wanted names and, of those, fewest others: a title may mention some too."""

    def fit(header: Header) -> tuple[int, int]:
        wanted = sum(bool(_position(name, letters)) for name in header.names)
        return wanted, wanted - len(header.names)

    candidates = (
        Header(number, separator, _cells(line.lstrip("#").lower(), separator))
        for number, line in enumerate(lines[:HEADER_LINES], 1)
        for separator in SEPARATORS
        if letters[0] in line.lower()
    )
    header = max(candidates, key=fit, default=None)
    if not (header and fit(header)[0]):
        return None
    if lines[header.lines - 1].startswith("#"):
        # savetxt writes its header as it was typed, whatever separates the numbers.
        first = next(filter(_is_row, lines[header.lines :]), "")
        return header._replace(separator=next((s for s in SEPARATORS if s in first), header.separator))
    return header


def _implied_header(lines: list[str], letters: list[str]) -> Header:
    """A table of nothing but numbers, as savetxt writes by default, has the columns in their usual order."""
    first, wanted = next(filter(str.strip, lines)), " and ".join(f"{letter}1…{letter}d" for letter in letters)
    for separator in SEPARATORS:
        if (cells := _cells(first, separator)) and all(map(NUMBER.fullmatch, cells)):
            break
    else:
        raise InputError(f"no line names the columns {wanted}, and the first is not numbers: {first[:60]!r}")
    if len(cells) > 1 and cells == list(map(str, range(len(cells)))):
        raise InputError(f"{first[:60]!r} may be a row, or pandas' column numbers: name the columns {wanted}")
    starts = [_cells(line, separator)[:1] for line in islice(filter(_is_row, lines), HEADER_LINES)]
    counting = [[str(row)] for row in range(len(starts) + 1)]
    if min(len(cells), len(starts)) > 1 and starts in (counting[:-1], counting[1:]):
        raise InputError(
            f"the first column may be numbers, or an index of the rows: name the columns {wanted}"
        )
    dimension, spare = divmod(len(cells), len(letters))
    if spare:
        raise InputError(
            f"{len(cells)} unnamed columns cannot be {wanted}: put their names in the first line"
        )
    return Header(0, separator, [f"{letter}{index + 1}" for letter in letters for index in range(dimension)])


def _position(name: str, letters: list[str]) -> tuple[str, int] | None:
    match = COLUMN.fullmatch(name)
    return (match[1], int(match[2])) if match and match[1] in letters else None


def _columns(names: list[str], letters: list[str]) -> list[int]:
    """Where c1…cd and then v1…vd are. Other columns are left alone."""
    found: dict[tuple[str, int], int] = {}
    for column, name in enumerate(names):
        if (position := _position(name, letters)) and found.setdefault(position, column) != column:
            raise InputError(f"two columns are named {name}")
    indices = [index for _, index in found]
    wanted = [(letter, index) for letter in letters for index in range(min(*indices, 1), max(indices) + 1)]
    if missing := [position for position in wanted if position not in found]:
        raise InputError("column {}{} is missing; the columns are {}".format(*missing[0], names[:20]))
    return [found[position] for position in wanted]


def _rows(lines: list[str], header: Header, columns: list[int]) -> Iterator[tuple[int, str]]:
    """Each row's line number and wanted cells."""
    body = [line if _is_row(line) else "" for line in lines[header.lines :]]
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, strict=True)
    # R's write.table gives its row names no column name.
    first = next(filter(None, body), "")
    cells, width = _cells(first, header.separator), len(header.names)
    named_rows = first.startswith('"') or (cells[:1] in (["0"], ["1"]) and header.separator != ",")
    shift = int(header.lines > 0 and len(cells) == width + 1 and named_rows)
    width, pick = width + shift, itemgetter(*(column + shift for column in columns))
    for cells in filter(None, reader):
        line = header.lines + reader.line_num
        if len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
            raise InputError(f"line {line} has {len(cells)} cells, not {width}: {lines[line - 1][:60]!r}")
        yield line, BREAK.join(pick(cells)) if len(columns) > 1 else pick(cells)


def _parse(rows: dict[int, str], names: list[str], separator: str) -> Array:
    def cells() -> Iterator[tuple[str, str]]:
        for row, (line, text) in enumerate(rows.items(), 1):
            for name, cell in zip(names, text.split(BREAK), strict=False):
                yield f"row {row} (line {line}), column {name}", cell.strip()

    marks = [mark for mark in ".," if any(mark in text for text in rows.values())]
    # Where semicolons separate cells a point may group thousands, and elsewhere a comma may.
    if (doubtful := "." if separator == ";" else ",") in marks:
        marked = ((place, cell) for place, cell in cells() if doubtful in cell)
        place, cell = next(marked)
        grouped = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}").fullmatch
        if len(marks) == 2 or (grouped(cell) and all(grouped(other) for _, other in marked)):
            advice = "use one decimal mark, and no thousands separators"
            raise InputError(f"{place}: the {doubtful!r} in {cell[:40]!r} is ambiguous: {advice}")
    plain = (f"{text.replace(',', '.').replace('−', '-')} " for text in rows.values())
    try:
        table = np.loadtxt(plain, delimiter=BREAK, comments=None, ndmin=2)
        if table.shape == (len(rows), len(names)) and np.isfinite(table).all():
            return table
    except ValueError:
        pass
    for place, cell in cells():
        number = cell.replace(",", ".").replace("−", "-")
        if not (number.isascii() and NUMBER.fullmatch(number) and np.isfinite(float(number))):
            fault = f"holds {cell[:40]!r}, which is not a plain finite number" if cell else "is empty"
            raise InputError(f"{place} {fault}")
    raise InputError("the cells hold control characters")
