"""EWOO on a domain: in round t, play the mean of the density ∝ exp(−α·(the losses so far))."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.hedge import Hedge, HedgeDensities
from hintsight.continuum.integrals import swarm
from hintsight.continuum.integrals.meshes import adaptive_means
from hintsight.continuum.losses.listed import Listed
from hintsight.continuum.losses.quadratic import affine
from hintsight.continuum.losses.sequences import Estimate, Loss, Losses, Progress, silent
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.ewoo import EWOO
from hintsight.numerics.gibbs.quadrature import Quadrature
from hintsight.numerics.seeds import generator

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
class SampledMeans:
    """`Means` where quadrature ends."""

    densities: HedgeDensities

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        own = self.densities
        return swarm.losses_at_means(own.domain, own.exponents, losses, generator(*own.seed), progress)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        own = self.densities
        stretches = swarm.follow(own.domain, own.exponents, generator(*own.seed))
        means = [weights @ points / weights.sum(axis=1, keepdims=True) for _, points, weights in stretches]
        return np.vstack(means)[:, None].repeat(count, axis=1)


@dataclass(frozen=True)
class EwooByBlocks:
    """For any losses: Hedge's meshes, which no well escapes, or its particles, give a block of means at once."""

    exp_concavity: float

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> Means | SampledMeans:
        densities = Hedge(self.exp_concavity).densities(setting, rounds, past)
        if swarm.is_needed(setting.domain):
            return SampledMeans(densities)
        return Means(setting.domain, densities.exponents)


class _Sum:
    """EWOO's history in as few rows as its family allows, so that new nodes cost no more than they must."""

    rows: Any = None
    merged = 0  # how many rows were left when they were last merged

    def append(self, loss: Loss) -> None:
        alone = loss.alone
        if self.rows is None:
            self.rows = alone
        elif not isinstance(alone, Listed):
            self.rows = alone.with_coefficients(self.rows.coefficients + alone.coefficients)
        elif len(self.rows) < 2 * self.merged + 16:
            self.rows = alone.after(self.rows)
        else:
            self.rows = alone.after(self.rows).merged()
            self.merged = len(self.rows)

    def __call__(self, points: Array) -> Array:
        if self.rows is None:
            return np.zeros(len(points))
        return (self.rows if len(self.rows) == 1 else self.rows.cumulative()[-1:])(points)[0]


def _convex_ewoo(domain: Domain, exp_concavity: float) -> EWOO:
    """For smooth convex losses: the class that Algorithm 1 uses, on nodes or particles that follow one peak."""
    history = _Sum()
    if swarm.is_needed(domain):
        return EWOO(swarm.scatter(domain, history, exp_concavity, generator(0, "ewoo")), history)
    return EWOO(Quadrature(domain.charts, domain.dimension, history, exp_concavity, TOLERANCE), history)


class EwooOnDomain:
    """`play` lets one of the two above play, whichever suits the losses.

    Called round by round, it starts with the quicker one, and changes over at the first loss that needs the other.
    """

    def __init__(self, domain: Domain, exp_concavity: float, smooth: bool) -> None:
        self.domain, self.exp_concavity, self.smooth = domain, exp_concavity, smooth
        self._carry: Any = None
        self._means: Means | None = None
        self._error = 0.0

    def _is_quick(self, losses: Losses) -> bool:
        return self.smooth and losses.convex

    def for_game(self, domain: Domain, losses: Losses | None) -> EWOO | EwooByBlocks:
        own = self.domain
        if type(own) is not type(domain) or not np.array_equal(
            [own.lower, own.upper], [domain.lower, domain.upper]
        ):
            raise InputError("this ewoo was made for another domain")
        if losses is not None and self._is_quick(losses) and not swarm.is_needed(domain):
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
