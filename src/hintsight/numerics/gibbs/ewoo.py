"""Exponentially Weighted Online Optimisation (Hazan, Agarwal and Kale, 2007)."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from scipy.special import logsumexp

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.particles import ISLANDS, Particles, jackknife_error
from hintsight.numerics.gibbs.quadrature import Quadrature


class History(Protocol):
    """The sum of the losses so far, as a function of rows of points."""

    def append(self, loss: Any, /) -> None: ...

    def __call__(self, points: Array, /) -> Array: ...


class EWOO:
    """Plays the mean of the density ∝ exp(−β·Σf) on a convex set.

    On β-exp-concave losses in d dimensions its regret is at most (d/β)(1 + ln(T+1)).
    `density` must have `history` as its potential and β as its rate.
    """

    def __init__(self, density: Quadrature | Particles, history: History) -> None:
        if not 0 < density.rate < np.inf:
            raise InputError(f"the exp-concavity must be positive and finite, not {density.rate}")
        self.density, self.history = density, history
        self._jackknife_losses = np.zeros(ISLANDS + 1)
        self._log_error = 0.0

    def act(self) -> Array:
        return self.density.mean()

    def update(self, loss: Callable[[Array], Array], at_nodes: Array | None = None) -> None:
        """`at_nodes` is `loss(density.points)`, for a caller who has it already."""
        density = self.density
        at_nodes = loss(density.points) if at_nodes is None else at_nodes
        self.history.append(loss)
        if isinstance(density, Particles):
            self._jackknife_losses += loss(density.jackknife_means())
            density.add(at_nodes)
            return
        version, log_partition = density.version, density.log_partition
        density.add(at_nodes)
        # The loss of the mean is −Δln Z/β less a Jensen gap. The gap is about d/(βt), and as accurate as Z.
        self._log_error += density.error * density.rule.dimension / density.rounds
        # The first part telescopes until the nodes change. Then the new ones show how wrong the old were.
        if density.version != version:
            scores = density.log_measure - density.rate * (density.values - loss(density.points))
            self._log_error += 2 * abs(logsumexp(scores) - log_partition)

    @property
    def error(self) -> float:
        """The cumulative loss's estimated error against exact integrals; for particles, a standard error."""
        density = self.density
        if isinstance(density, Particles):
            return float(jackknife_error(self._jackknife_losses))
        return float(self._log_error + density.error) / density.rate
