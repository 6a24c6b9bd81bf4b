"""The trust-region problem: minimise Σ(½·curvature·s² + slope·s) over ‖s‖ ≤ radius, for curvatures ≥ 0.

The minimiser is s = −slope/(curvature + λ), with the least shift λ ≥ 0 for which that fits.
"""

import math

import numpy as np

from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel


def steps_within(curvatures: Array, slopes: Array, radius: float) -> Array:
    """The minimiser of each problem along the last axis. It is zero where slope and curvature both are."""
    curvatures, rows = (np.array(part, dtype=float, order="C", ndmin=2) for part in (curvatures, slopes))
    shifts = np.empty(len(rows))
    _least_shifts(curvatures, rows, float(radius), shifts)
    return (-rows / np.where(rows == 0, 1, curvatures + shifts[:, None])).reshape(np.shape(slopes))


@round_kernel
def _least_shifts(curvatures: Array, slopes: Array, radius: float, shifts: Array) -> None:
    for row in range(len(slopes)):
        shifts[row] = least_shift(curvatures[row], slopes[row], radius)


@round_kernel
def least_shift(curvatures: Array, slopes: Array, radius: float) -> float:
    """1/‖s‖ is concave in λ, so Newton's method climbs to it from where each coordinate alone fits."""
    shift = 0.0
    for i in range(len(slopes)):
        shift = max(shift, abs(slopes[i]) / radius - curvatures[i])
    for _ in range(100):
        squared, rate = 0.0, 0.0
        for i in range(len(slopes)):
            if slopes[i] != 0:
                share = slopes[i] / (curvatures[i] + shift) / radius
                squared += share * share
                rate += share * share / (curvatures[i] + shift)
        if squared <= 1 + 1e-14:
            break
        shift += (math.sqrt(squared) - 1) * squared / rate
    return shift
