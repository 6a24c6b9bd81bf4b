"""Cover's universal portfolio by sampling.

Each particle is a portfolio, and its weight is its wealth. The mean portfolio then grows as the total wealth
does, so a day needs no logarithm, no exponential and no mean: only each particle's growth.
"""

from collections.abc import Iterator

import numpy as np

from hintsight.continuum.losses.sequences import Estimate, Losses
from hintsight.continuum.portfolios import LogWealth, as_portfolios
from hintsight.continuum.samplers import particles
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array, blocks
from hintsight.numerics.compiled import kernel
from hintsight.numerics.gibbs.particles import ISLANDS, Particles, without_each_island
from hintsight.numerics.progress import Progress

DAYS_AT_A_TIME = 128


def losses_paid(
    domain: Domain, exponents: Losses, losses: LogWealth, rng: np.random.Generator, progress: Progress
) -> Estimate:
    """`particles.losses_at_means`, where each exponent is the one before plus the day's −ln(r·w)."""
    sampler, best_returns = particles.uniform(domain, rng), losses.returns.max(axis=1)
    returns = losses.returns / best_returns[:, None]  # so that no wealth overflows
    paid, done = np.empty((ISLANDS + 1, len(returns))), 0
    while done < len(returns):
        particles.temper(sampler, exponents[done : done + 1])
        for totals in _wealth_until_uneven(sampler, returns[done:]):
            days = totals.shape[1] - 1
            paid[:, done : done + days] = -np.diff(np.log(without_each_island(totals)), axis=1)
            done += days
            progress(done / len(returns))
    constants, weights = losses.coefficients.T
    return particles.with_error(
        constants + weights * (paid - np.log(best_returns)), domain, exponents, losses
    )


def _wealth_until_uneven(sampler: Particles, returns: Array) -> Iterator[Array]:
    """Each island's wealth before a batch of days and after each of them, until too few particles have weight."""
    portfolios = as_portfolios(sampler.points).reshape(ISLANDS, -1, returns.shape[1])
    wealth = sampler.weights.reshape(ISLANDS, -1).copy()
    for days in blocks(len(returns), DAYS_AT_A_TIME):
        totals, squares = np.empty((2, ISLANDS, days.stop - days.start + 1))
        for island in range(ISLANDS):
            _compound(wealth[island], returns[days] @ portfolios[island].T, totals[island], squares[island])
        effective_shares = (totals**2 / (squares + 1e-300)).mean(axis=0) / wealth.shape[1]
        uneven = np.flatnonzero(effective_shares[1:] < particles.LEAST_SHARE)
        if uneven.size:
            yield totals[:, : uneven[0] + 2]  # through the day that made it so
            return
        yield totals
        wealth /= wealth.sum()


@kernel(fastmath={"reassoc", "contract"})
def _compound(wealth: Array, growth: Array, totals: Array, squares: Array) -> None:
    """Multiplies the wealth by each row of `growth`. Writes its sum and sum of squares, at first and after each."""
    for day in range(len(totals)):
        total = square = 0.0
        for i in range(len(wealth)):
            if day:
                wealth[i] *= growth[day - 1, i]
            total += wealth[i]
            square += wealth[i] * wealth[i]
        totals[day], squares[day] = total, square
