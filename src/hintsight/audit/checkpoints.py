"""The rounds at which curves are saved."""

import math

import numpy as np

from hintsight.numerics.arrays import Array


def checkpoints(horizon: int) -> Array:
    """Four rounds a doubling, the powers of ten, and the horizon.

    From round 8 on, all but the horizon are even, so an alternating adversary has finished its pair.
    Twice a round on the doubling grid is on it too, which the fits of increments need.
    """
    grid = {m << k for m in (8, 10, 12, 14) for k in range(horizon.bit_length())}
    decades = {10**k for k in range(len(str(horizon)))}
    return np.array(sorted(t for t in {1, 2, 4, 6, horizon} | grid | decades if t <= horizon))


def ladder(horizon: int) -> list[int]:
    """The horizon, after its half, its quarter and so on down to 1."""
    return sorted({math.ceil(horizon / 2**halvings) for halvings in range(horizon.bit_length() + 1)})
