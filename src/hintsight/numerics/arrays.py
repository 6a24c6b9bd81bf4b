"""The array type of the whole package."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hintsight.errors import InputError

Array = NDArray[Any]


def reals(values: ArrayLike, name: str) -> Array:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be real numbers, in rows of equal length") from error
