"""What fair signs cost every learner."""

import math

import numpy as np
from scipy.special import poch

from hintsight.numerics.arrays import Array


def mean_walk(steps: Array) -> Array:
    """E|S| for a sum S of this many fair signs."""
    return 2 * poch(np.ceil(steps / 2), 0.5) / math.sqrt(math.pi)
