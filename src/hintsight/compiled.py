"""Numba compilation with a cache that cannot go stale."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from platformdirs import user_cache_path

from hintsight.fingerprint import code_hash

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached in a folder named after the hash of all the code that the file imports.

    Numba itself notices only edits to the function's own file, not to what it calls.
    """

    def decorate(function: Function) -> Function:
        folder = user_cache_path("hintsight") / code_hash(Path(inspect.getfile(function)))
        default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)  # type: ignore[attr-defined]
        try:
            return numba.njit(cache=True, error_model="numpy", **options)(function)
        finally:
            numba.config.CACHE_DIR = default  # type: ignore[attr-defined]

    return decorate


# For code that runs every round and allocates nothing: counting references would be most of its cost.
round_kernel = kernel(_nrt=False, forceinline=True)
