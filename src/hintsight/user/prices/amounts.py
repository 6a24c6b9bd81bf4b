"""Reads prices as people spell them: with currencies, thousands separators and decimal commas."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from hintsight.errors import InputError
from hintsight.user.prices.cells import MISSING, refuse

ORNAMENTS = re.compile(r"(?:US|[ACR])?[$€£¥₹]|USD|EUR|GBP|CHF|JPY|[\s'’]")
WITH_POINT = r"[-+]?([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d*)(\.\d*)?([eE][-+]?\d+)?"
WITH_COMMA = r"[-+]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?"
ALIKE_DIGITS = str.maketrans("23456789", "11111111")
END = "\0"  # of a cell. All cells are edited as one string, which is many times quicker


def prices(table: pd.DataFrame, separator: str = ",") -> pd.DataFrame:
    """The cells as positive numbers. One decimal mark must fit all the columns of text."""
    numbers = None
    if separator != ";":  # between semicolons, a point may group thousands
        with suppress(TypeError, ValueError):
            numbers = table.to_numpy(object).astype(float)
    if numbers is None:
        numbers = _from_text(table, separator)
    if (faults := np.argwhere(~(np.isfinite(numbers) & (numbers > 0)))).size:
        row, column = faults[0]
        fault = f"has {numbers[row, column]:g}, but a price must be positive and finite"
        if np.isnan(numbers[row, column]):
            fault = "has no price: fill the gap, or remove the day or the asset"
        raise InputError(f"{table.index[row]}, column {table.columns[column]}, {fault}")
    return pd.DataFrame(numbers, table.index, table.columns)


def _from_text(table: pd.DataFrame, separator: str) -> np.ndarray:
    is_text = np.array([kind.kind not in "iuf" for kind in table.dtypes])
    numbers, cells = np.empty(table.shape), table.loc[:, is_text]
    numbers[:, ~is_text] = table.loc[:, ~is_text].astype(float)
    if not is_text.any():
        return numbers
    joined = END.join(map(str, cells.to_numpy(object).ravel()))
    if re.search(rf"[^-+.,\d{END}]", joined):
        joined = ORNAMENTS.sub("", joined)
    text = pd.Series(joined.split(END), pd.MultiIndex.from_product(cells.axes), object)
    # Patterns are tried on the few shapes that the cells have.
    shapes = pd.Series(joined.translate(ALIKE_DIGITS).split(END), text.index, "category")
    missing = shapes.str.fullmatch(MISSING)
    if _has_decimal_commas(text, shapes, missing, separator):
        joined = joined.replace(".", "").replace(",", ".")
    plain = np.array(joined.replace(",", "").split(END), object)
    plain[missing] = np.nan
    numbers[:, is_text] = plain.astype(float).reshape(cells.shape)
    return numbers


def _has_decimal_commas(text: pd.Series, shapes: pd.Series, missing: pd.Series, separator: str) -> bool:
    """Raises InputError unless exactly one decimal mark fits all the cells."""
    point, comma = (shapes.str.fullmatch(pattern) | missing for pattern in (WITH_POINT, WITH_COMMA))
    is_number = (point | comma) & shapes.str.contains(r"\d")
    refuse(text, shapes.str.contains("\ufffd"), "has {}, which is not UTF-8: save the table as CSV UTF-8")
    refuse(text, ~(is_number | missing), "has {}, which is not a price")
    if not (point.all() or comma.all()):
        refuse(text, ~max(point, comma, key=np.sum), "has {}, whose decimal mark is not that of the others")
    if point.all() != comma.all():
        return bool(comma.all())
    # Each mark has three digits after it, as in 1,250.
    has_comma, has_point = (shapes.str.contains(mark, regex=False) for mark in ",.")
    if separator == ";" and (has_comma | missing).all():
        return True
    advice = "leave out thousands separators, and use a decimal point and commas between the cells"
    doubtful = has_comma | has_point if separator == ";" else has_comma
    refuse(text, doubtful, f"has {{}}, which can be read in two ways: {advice}")
    return False
