"""EWOO on a domain: in round t, play the mean of the density ∝ exp(−α·(the losses so far))."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.hedge import Hedge, HedgeDensities
from hintsight.continuum.losses.quadratic import Quadratic, affine
from hintsight.continuum.losses.sequences import Estimate, Loss, Losses
from hintsight.continuum.portfolios import LogWealth
from hintsight.continuum.samplers import particles, universal_portfolio
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.ewoo import EWOO
from hintsight.numerics.gibbs.quadrature import Quadrature
from hintsight.numerics.progress import Progress, silent
from hintsight.numerics.seeds import generator

TOLERANCE = 1e-8  # of the density's mass, round by round


@dataclass
class _Totals:
    """EWOO's history, where the sums of the losses are known beforehand."""

    totals: Losses
    row: int = 0

    def append(self, loss: Loss) -> None:
        self.row += 1

    def __call__(self, points: Array) -> Array:
        return self.totals[self.row : self.row + 1](points)[0]


@dataclass(frozen=True)
class IntegratedMeans:
    """The mean of each of Hedge's densities, as the one point that is played."""

    densities: HedgeDensities
    exp_concavity: float
    smooth: bool  # whether smooth convex losses may be integrated round by round

    def _locate(self, progress: Progress) -> Estimate:
        """The means, (rounds, n), and how far each may be from the true one."""
        domain, exponents = self.densities.domain, self.densities.exponents
        rounds, n = len(exponents), domain.dimension
        coordinates = affine(np.tile(np.eye(n), (rounds, 1)))
        if isinstance(exponents, Quadratic):  # closed forms need the same features on both sides
            features = np.eye(n, exponents.coefficients.shape[1], 1)
            coordinates = exponents.with_coefficients(np.tile(features, (rounds, 1)))
        repeated = HedgeDensities(domain, exponents[np.arange(rounds).repeat(n)])
        means, errors = repeated.expect(coordinates, progress)
        distances = np.linalg.norm(errors.reshape(rounds, n), axis=1)
        return Estimate(domain.project(means.reshape(rounds, n)), np.minimum(distances, domain.diameter))

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        domain, exponents = self.densities.domain, self.densities.exponents
        if self.smooth and domain.dimension > 1 and losses.convex and exponents.convex:
            return self._round_by_round(losses, progress)
        if isinstance(losses, LogWealth):
            return self._log_growth(losses, progress)
        points, distances = self._locate(progress)
        values, slopes = losses.at(points), losses.lipschitz(domain)
        return Estimate(values, slopes * distances + losses.rounding(points, values))

    def _round_by_round(self, losses: Losses, progress: Progress) -> Estimate:
        """Algorithm 1's quadrature, which follows one peak, and gives all the mean's coordinates at once."""
        domain, rate = self.densities.domain, self.exp_concavity
        history = _Totals(self.densities.exponents.scaled(1 / rate))
        learner = EWOO(Quadrature(domain.charts, domain.dimension, history, rate, TOLERANCE), history)
        points, errors = np.empty((len(losses), domain.dimension)), np.empty(len(losses))
        for row, loss in enumerate(losses.without_constants().each(domain)):
            points[row], errors[row] = learner.act(), learner.error
            if row + 1 < len(losses):
                learner.update(loss)
            progress(row / len(losses))
        # A round's loss is a step of ln Z, so its error shows in the next round's Z. The first Z is in all.
        so_far = errors[0] + np.maximum.accumulate(np.r_[errors[1:], errors[-1]])
        values = losses.at(points)
        return Estimate(values, np.diff(so_far, prepend=0) + losses.rounding(points, values))

    def _log_growth(self, losses: LogWealth, progress: Progress) -> Estimate:
        """The mean portfolio's growth is the mean growth: one integral, and accurate even after a crash."""
        returns, (constants, weights) = losses.returns, losses.coefficients.T
        growths = affine(returns[:, :-1] - returns[:, -1:], returns[:, -1])
        growth, error = self.densities.expect(growths, progress)
        with np.errstate(divide="ignore"):
            log_error = -np.log1p(-np.minimum(error / growth, 1))
        return Estimate(constants - weights * np.log(growth), np.abs(weights) * log_error)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return self._locate(silent).value[:, None].repeat(count, axis=1)


@dataclass(frozen=True)
class SampledMeans:
    """`IntegratedMeans` for more dimensions than quadrature can take."""

    densities: HedgeDensities
    exp_concavity: float

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        domain, exponents = self.densities.domain, self.densities.exponents
        rng = generator(*self.densities.seed)
        if isinstance(losses, LogWealth) and (self.exp_concavity * losses.coefficients[:, 1] == 1).all():
            return universal_portfolio.losses_paid(domain, exponents, losses, rng, progress)
        return particles.losses_at_means(domain, exponents, losses, rng, progress)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        own = self.densities
        stretches = particles.follow(own.domain, own.exponents, generator(*own.seed))
        means = [weights @ points / weights.sum(axis=1, keepdims=True) for _, points, weights in stretches]
        return np.vstack(means)[:, None].repeat(count, axis=1)


class Ewoo:
    """`play` asks for a block of means at once. `act` and `update` take blocks of one round, which is slower."""

    def __init__(self, domain: Domain, exp_concavity: float, smooth: bool) -> None:
        self.domain, self.exp_concavity, self.smooth = domain, exp_concavity, smooth
        self.for_game(domain)

    def for_game(self, domain: Domain) -> Self:
        own = self.domain
        same_box = np.array_equal([own.lower, own.upper], [domain.lower, domain.upper])
        if type(own) is not type(domain) or not same_box:
            raise InputError("this ewoo was made for another domain")
        self.error, self._round = 0.0, 1  # the estimated error of the cumulative loss
        self._carry: Any = None
        self._next = self._means(HedgeDensities(domain, affine(np.zeros((1, domain.dimension)))))
        return self

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> IntegratedMeans | SampledMeans:
        return self._means(Hedge(self.exp_concavity).densities(setting, rounds, past))

    def act(self) -> Array:
        return self._next.sample(generator(0), 1)[0, 0]

    def update(self, loss: Loss) -> None:
        self.error += float(self._next.expect(loss.alone).error[0])
        self._round += 1
        totals, self._carry = loss.alone.running_totals(self._carry)
        exponent = totals[1:].scaled(self.exp_concavity).without_constants()
        self._next = self._means(HedgeDensities(self.domain, exponent, seed=(0, self._round)))

    def _means(self, densities: HedgeDensities) -> IntegratedMeans | SampledMeans:
        if particles.are_needed(self.domain):
            return SampledMeans(densities, self.exp_concavity)
        return IntegratedMeans(densities, self.exp_concavity, self.smooth)
