"""EWOO on a domain: in round t, play the mean of the density ∝ exp(−α·(the losses so far))."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.hedge import Hedge
from hintsight.continuum.integrals.meshes import adaptive_means
from hintsight.continuum.losses.quadratic import affine
from hintsight.continuum.losses.sequences import Combinations, Estimate, Loss, Losses, Progress, silent
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.ewoo import EWOO
from hintsight.numerics.gibbs.quadrature import Quadrature

TOLERANCE = 1e-8  # of the density's mass, for convex losses


@dataclass(frozen=True)
class Means:
    """The mean of the density ∝ exp(−exponent) for each row, as the one point that is played."""

    domain: Domain
    exponents: Losses

    @cached_property
    def located(self) -> tuple[Array, Array]:
        """The means, (rounds, n), and how far each may be from the true one."""
        domain, count = self.domain, len(self.exponents)
        coordinates = (affine(np.tile(unit, (count, 1))) for unit in np.eye(domain.dimension))
        means, errors = np.array(
            [adaptive_means(domain, self.exponents, part) for part in coordinates]
        ).T.swapaxes(0, 1)
        return domain.project(means), np.minimum(np.linalg.norm(errors, axis=1), domain.diameter)

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        points, distances = self.located
        values, slopes = losses.at(points), losses.lipschitz(self.domain)
        return Estimate(values, slopes * distances + losses.rounding(points, values))

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return self.located[0][:, None].repeat(count, axis=1)


@dataclass(frozen=True)
class EwooByBlocks:
    """For any losses: Hedge's meshes, which no well escapes, give a block of means at once."""

    exp_concavity: float

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> Means:
        return Means(setting.domain, Hedge(self.exp_concavity).densities(setting, rounds, past).exponents)


class _Sum:
    """EWOO's history as one row of coefficients, so that new nodes cost no more late in a game than early."""

    total: Loss | None = None

    def append(self, loss: Loss) -> None:
        earlier = 0 if self.total is None else self.total.coefficients
        self.total = Loss(loss.family, earlier + loss.coefficients)

    def __call__(self, points: Array) -> Array:
        return np.zeros(len(points)) if self.total is None else self.total(points)


def _convex_ewoo(domain: Domain, exp_concavity: float) -> EWOO:
    """For convex combinations of features: the class that Algorithm 1 uses, on nodes that follow one peak."""
    history = _Sum()
    return EWOO(Quadrature(domain.charts, domain.dimension, history, exp_concavity, TOLERANCE), history)


class Ewoo:
    """`play` lets one of the two above play, whichever suits the losses.

    Called round by round, it starts with the quicker one, and changes over at the first loss that needs the other.
    """

    def __init__(self, domain: Domain, exp_concavity: float, smooth: bool) -> None:
        self.domain, self.exp_concavity, self.smooth = domain, exp_concavity, smooth
        self._carry: Any = None
        self._means: Means | None = None
        self._error = 0.0

    def _is_quick(self, losses: Losses) -> bool:
        return self.smooth and isinstance(losses, Combinations) and losses.convex

    def for_game(self, domain: Domain, losses: Losses | None) -> EWOO | EwooByBlocks:
        own = self.domain
        if type(own) is not type(domain) or not np.array_equal(
            [own.lower, own.upper], [domain.lower, domain.upper]
        ):
            raise InputError("this ewoo was made for another domain")
        if losses is not None and self._is_quick(losses):
            return _convex_ewoo(domain, self.exp_concavity)
        return EwooByBlocks(self.exp_concavity)

    @cached_property
    def _quick(self) -> EWOO:
        return _convex_ewoo(self.domain, self.exp_concavity)

    def act(self) -> Array:
        return self._quick.act() if self._means is None else self._means.located[0][0]

    def update(self, loss: Loss) -> None:
        alone = loss.alone
        totals, self._carry = alone.running_totals(self._carry)
        if self._means is None and self._is_quick(alone):
            self._quick.update(loss)
            return
        if self._means is not None:
            self._error += float(self._means.expect(alone).error[0])
        self._means = Means(self.domain, totals[1:].scaled(self.exp_concavity).without_constants())

    @property
    def error(self) -> float:
        """The estimated error of the cumulative loss."""
        return self._quick.error + self._error
