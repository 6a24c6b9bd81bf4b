"""Cells of a table of prices. Each Series' index names its rows, as in "line 7"."""

import numpy as np
import pandas as pd

from hintsight.errors import InputError

MISSING = r"(?i)|[-–.?]+|nan|null|none|<?na>?|#?n/a|#\w+[!?]"


def as_text(cells: pd.Series) -> pd.Series:
    return pd.Series([str(cell).strip() for cell in cells.tolist()], cells.index, object, cells.name)


def refuse(cells: pd.Series, faulty: pd.Series, fault: str) -> None:
    """Raises InputError for the first faulty cell, whose text replaces the braces in `fault`.

    The index may have the row and the column.
    """
    if faulty.any():
        first = int(np.argmax(faulty))
        label = cells.index[first]
        place = f"{label[0]}, column {label[1]}," if isinstance(label, tuple) else label
        raise InputError(f"{place} {fault.format(repr(str(cells.iloc[first])[:40]))}")
