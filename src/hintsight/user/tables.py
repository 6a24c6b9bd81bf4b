"""Numbers from a user's file: NumPy's own formats, or a table of text. NumPy reads both."""

import csv
import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array, table
from hintsight.user import columns

LETTERS = {"losses": "c", "hints": "v", "vertices": "x", "matrix": "x"}
MOST_CHARACTERS, MOST_LINES = 150_000_000, 2_000_000  # of a table
MOST_NUMBERS = 50_000_000  # of each array in an archive
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
TABLE_SUFFIXES = ("", ".csv", ".tsv", ".txt", ".dat", ".gz", ".npy", ".npz")


def read(path: Path | str, *arrays: str) -> list[Array]:
    """The `arrays`, such as "losses" and "hints", each with a row for each of the file's.

    A file that names its losses and has no hints gives hints of zero.
    """
    with reading(path):
        if Path(path).suffix.lower() in (".npz", ".npy"):
            found = _binary(path, arrays)
        else:
            named = columns.find(lines_of(path), "".join(LETTERS[name] for name in arrays))
            found = np.hsplit(_numbers(named), len({name[0] for name in named.names}))
    return found if len(found) == len(arrays) else [*found, np.zeros(found[0].shape)]


@contextmanager
def reading(path: Path | str) -> Iterator[None]:
    """Turns whatever goes wrong with a file into an InputError that names it."""
    suffix = Path(path).suffix.lower()
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, csv.Error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    except InputError as error:
        advice = "" if suffix in TABLE_SUFFIXES else f". If a {suffix} file is no text table, save it as CSV"
        raise InputError(f"{path}: {error}{advice}") from error
    except ValueError as error:
        raise InputError(f"{path} is not a whole {suffix} file, or not a plain array of numbers") from error


def lines_of(path: Path | str) -> list[str]:
    """The lines of a text file, which may be compressed."""
    opener = gzip.open if Path(path).suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MOST_CHARACTERS + 1)
    if "\0" in text:
        raise InputError("this is not UTF-8 text: save the table as CSV UTF-8")
    if len(text) > MOST_CHARACTERS or text.count("\n") > MOST_LINES + columns.HEADER_LINES:
        limit = f"{MOST_CHARACTERS // 10**6} MB and {MOST_LINES:,} rows"
        raise InputError(f"a table is limited to {limit}: save larger ones as .npz")
    return text.split("\n")


def _binary(path: Path | str, arrays: tuple[str, ...]) -> list[Array]:
    stored = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(stored, np.ndarray):  # side by side, as in a table without names
        if stored.size > MOST_NUMBERS * len(arrays):
            raise InputError(f"it has more than {MOST_NUMBERS * len(arrays):,} numbers, which is the limit")
        if (whole := table(stored, "the array")).shape[1] % len(arrays):
            raise InputError(f"{whole.shape[1]} columns cannot be the losses and then the hints")
        return np.hsplit(whole, len(arrays))
    with stored:
        has_no_hints = stored.files == ["losses"] and "hints" in arrays
        return [_member(stored, name) for name in (stored.files if has_no_hints else arrays)]


def _member(archive: Any, name: str) -> Array:
    if f"{name}.npy" not in archive.zip.namelist():
        raise InputError(f"there is no array named {name}, only {archive.files[:10]}")
    # The stored size refuses most before they are unpacked. Narrow types show their count afterwards.
    size = archive.zip.getinfo(f"{name}.npy").file_size
    if size > 8 * MOST_NUMBERS + 1024 or np.size(array := archive[name]) > MOST_NUMBERS:
        raise InputError(f"{name} has more than {MOST_NUMBERS:,} numbers, which is the limit")
    return table(array, f"the {name}")


def _numbers(named: columns.Columns) -> Array:
    cells, names, lines, separator = named
    with suppress(ValueError):
        if separator != ";" and np.isfinite(numbers := cells.astype(float)).all():
            return numbers

    def refuse(faulty: Array, fault: str) -> None:
        if faulty.any():
            row, column = np.argwhere(faulty)[0]
            found = fault.format(repr(cells[row, column][:40])) if cells[row, column] else "is empty"
            raise InputError(f"row {row + 1} (line {lines[row]}), column {names[column]} {found}")

    # Where semicolons separate cells a point may group thousands, and elsewhere a comma may.
    doubtful, usual = (np.strings.find(cells, mark) >= 0 for mark in (".," if separator == ";" else ",."))
    if usual.any() or all(map(THOUSANDS.fullmatch, cells[doubtful])):
        refuse(doubtful, "is in doubt, as {} is ambiguous: use one decimal mark, and no thousands separators")
    plain = np.strings.replace(cells, ",", ".")
    if (np.strings.find(plain, "−") >= 0).any():
        plain = np.strings.replace(plain, "−", "-")
    try:
        numbers = plain.astype(float)
    except ValueError:
        found = [float(cell) if columns.NUMBER.fullmatch(cell) else np.nan for cell in plain.flat]
        numbers = np.reshape(found, plain.shape)
    refuse(~np.isfinite(numbers), "holds {}, which is not a plain finite number")
    return numbers
