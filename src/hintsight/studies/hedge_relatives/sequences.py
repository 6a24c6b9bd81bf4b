"""The losses that force each relative's rate. All lie in [0, 1] on the unit cube, but for the markets."""

import numpy as np

from hintsight.continuum.adversaries import centred_slopes
from hintsight.continuum.losses.quadratic import Quadratic, affine
from hintsight.continuum.losses.ramps import Ramp, Ramps, ramps
from hintsight.numerics.arrays import Array

LOSER = 0.1  # what an asset returns when it does not win


def zigzag(dimension: int, horizon: int) -> Quadratic:
    """Slopes ½, −1, 1, −1, … along s₁. The leader changes ends every round, each time to the wrong one."""
    slopes = np.r_[0.5, np.resize([-1.0, 1.0], horizon - 1)]
    return centred_slopes(np.outer(slopes, np.eye(dimension)[0]))


def corner(dimension: int, horizon: int) -> Quadratic:
    """The mean of the coordinates. A density pays for all the room that it takes around the origin."""
    return affine(np.full((horizon, dimension), 1 / dimension))


def two_valleys(horizon: int) -> Ramps:
    """Not convex: a valley of height ½ in the middle of [0, 1], and one of height 0 at its left end."""
    shapes = [Ramp(0, 0, 0.25), Ramp(0, 0.25, 0.5), Ramp(0, 0.5, 1)]
    return ramps(shapes, np.tile([3.0, -1.0, 1.0], (horizon, 1)))


def market(assets: int, winners: int, horizon: int) -> Array:
    """The first `winners` assets take turns to keep their price, while the others fall."""
    return np.where(np.arange(horizon)[:, None] % winners == np.arange(assets), 1.0, LOSER)
