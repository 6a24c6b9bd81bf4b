"""The α/2-net that lets Algorithm 2 take any hints (the remark after Theorem 4.2)."""

import math

import numpy as np

from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel


def net_cells(margin: float, dimension: int) -> int:
    """Cells an edge for an α/2-net, which is a grid on each face of the cube.

    A cell's half diagonal is √(d-1)/cells, and normalising shrinks it.
    """
    return max(math.ceil(min(2 * math.sqrt(dimension - 1) / margin, 2.0**60)), 1)


def net_size(margin: float, dimension: int) -> int:
    return 2 * dimension * net_cells(margin, dimension) ** (dimension - 1)


@round_kernel
def snap_to_net(hint: Array, cells: float, out: Array) -> None:
    """Writes the centre of the hint's cell, on the surface of the cube."""
    face = 0
    for i in range(len(hint)):
        if abs(hint[i]) > abs(hint[face]):
            face = i
    for i in range(len(hint)):
        cell = min(np.floor((hint[i] / abs(hint[face]) + 1) / 2 * cells), cells - 1)
        out[i] = (2 * cell + 1) / cells - 1
    out[face] = math.copysign(1.0, hint[face])
