"""Tells hints apart."""

import numpy as np

from hintsight.hints.algorithm_two import net_cells, snap_to_net
from hintsight.numerics.arrays import Array

__all__ = ["count_distinct", "net_cells"]


def count_distinct(hints: Array, cells: int = 0, most: int = 0) -> int:
    keys = np.unique(hints[hints.any(axis=1)], axis=0)
    if cells:
        for key in keys:
            snap_to_net(key.copy(), float(cells), key)
    return len(np.unique(keys, axis=0))
