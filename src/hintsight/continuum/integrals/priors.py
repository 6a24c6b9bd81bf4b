"""A prior that the user gives as a function."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array, reals

LogPrior = Callable[[Array], Array]
EXCLUDED = 1e30  # stands for −ln 0


@dataclass(frozen=True)
class Prior:
    """A log density up to a constant. Each of its bumps, dips and islands holds a ball of diameter `width`."""

    log_density: LogPrior
    width: float

    def potential(self, points: Array) -> Array:
        """−ln(prior). The user's function gets a copy of the points, which it may edit."""
        logs = reals(self.log_density(points.copy()), "the values of log_prior")
        if logs.shape != points.shape[:1] or not (logs < np.inf).all():
            raise InputError("log_prior must map points of shape (m, n) to m numbers below infinity")
        return np.minimum(-logs, EXCLUDED)
