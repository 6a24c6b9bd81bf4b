"""The arguments that both checks share."""

import math
from numbers import Real
from typing import Any

from hintsight.errors import InputError

LONGEST_HORIZON = 10**6


def whole_number(value: Any, name: str, most: float = math.inf) -> int:
    if not (isinstance(value, Real) and 1 <= float(value) < math.inf and float(value).is_integer()):
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}")
    if float(value) > most:
        raise InputError(f"{name} may be {most:,} at most, not {value:,}")
    return int(float(value))


def positive(value: Any, name: str, most: float = math.inf) -> float:
    if not (isinstance(value, Real) and 0 < float(value) <= most and math.isfinite(value)):
        raise InputError(
            f"{name} must be above 0 and {'finite' if most == math.inf else f'at most {most:g}'}, not {value!r}"
        )
    return float(value)
