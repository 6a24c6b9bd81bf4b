"""Numba compilation with a cache that cannot go stale."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import numba
import numpy as np
from platformdirs import user_cache_path

from hintsight.pipeline.fingerprint import code_hash, digest

Function = TypeVar("Function", bound=Callable[..., Any])
TOOLS = (sys.version, numba.__version__, np.__version__)


class CacheFolder:
    """Tells Numba to keep a kernel in a folder named after the hash of all the code that its file imports.

    Numba's own rule looks at the file's path and time, so it misses an edit to a callee, and compiles again
    after a comment or in a second checkout.
    """

    def __init__(self, file: str) -> None:
        self.folder = user_cache_path("hintsight") / digest(code_hash(Path(file)), *TOOLS)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        return cls(file)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def ensure_cache_path(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return self.folder.name

    def get_disambiguator(self) -> str:
        return "kernel"


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached in a `CacheFolder`. A user's own Numba code is cached as usual."""

    def decorate(function: Function) -> Function:
        config: Any = numba.config
        default, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}.CacheFolder"
        try:
            return numba.njit(cache=True, error_model="numpy", **options)(function)
        finally:
            config.CACHE_LOCATOR_CLASSES = default

    return decorate


# For code that runs every round and allocates nothing: counting references would be most of its cost.
round_kernel = kernel(_nrt=False, forceinline=True)
