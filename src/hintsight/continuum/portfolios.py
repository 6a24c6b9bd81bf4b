"""Log-wealth losses on the simplex. They are 1-exp-concave, and EWOO on them is Cover's universal portfolio."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hintsight.continuum.losses.minima import Minimum
from hintsight.continuum.losses.sequences import MAX_COEFFICIENTS, Combinations, blocks, check_size, table
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain, Simplex
from hintsight.numerics.arrays import Array

MAX_VALUES = 2**16  # rounds times markets at a time, which stays in the processor's cache


def _best_portfolios(markets: Array, shares: Array) -> tuple[Array, Array]:
    """For each row of shares c, the w that maximises Σc_k·ln(r_k·w), and how far it may fall short.

    A primal-dual interior-point method on w ≥ 0. Charging for Σw makes it 1 at the optimum.
    """
    count, assets = len(shares), markets.shape[1]
    squares = (markets[:, :, None] * markets[:, None]).reshape(len(markets), -1)
    weights, slacks = np.full((count, assets), 1 / assets), np.ones((count, assets))
    for steps_left in reversed(range(60)):
        inverse = 1 / (weights @ markets.T)
        pulls = shares * inverse
        gains, total = pulls @ markets, weights.sum(axis=1, keepdims=True)
        # By Jensen's inequality, no portfolio gains more over w than the best asset's marginal gain.
        shortfall = np.log((gains * total).max(axis=1))
        if shortfall.max() < 1e-14 or not steps_left:
            break
        barrier = np.maximum((weights * slacks).mean(axis=1, keepdims=True) / 20, 1e-16) / weights
        hessians = ((pulls * inverse) @ squares).reshape(count, assets, assets)
        hessians += (slacks / weights + 1e-13)[:, None] * np.eye(assets)
        step = np.linalg.solve(hessians, (gains - 1 + barrier)[..., None])[..., 0]
        slack_step = barrier - slacks - slacks / weights * step
        for value, change in ((weights, step), (slacks, slack_step)):
            value += change / np.maximum((-change / value).max(axis=1, keepdims=True) / 0.99, 1)
    return weights / total, np.maximum(shortfall, 0)


@dataclass(frozen=True, eq=False)
class LogWealth(Combinations):
    """The features are 1 and −ln(r_k·w) for the distinct `markets` r_k, where w = (s, 1 − Σs)."""

    markets: Array

    @cached_property
    def _edges(self) -> Array:
        return self.markets[:, :-1] - self.markets[:, -1:]

    @property
    def convex(self) -> bool:
        return bool((self.coefficients[:, 1:] >= 0).all())

    def _growth(self, points: Array, used: Array | slice = slice(None)) -> Array:
        """r_k·w for each market and point, (K, m). It adds no negative terms, so a crash keeps its digits."""
        rest = np.maximum(1 - points @ np.ones(points.shape[1]), 0)
        return self.markets[used] @ np.vstack([points.T, rest])

    def features(self, points: Array) -> Array:
        logs = np.log(self._growth(points.reshape(-1, points.shape[-1])))
        return np.vstack([np.ones(logs.shape[1]), -logs]).T.reshape(*points.shape[:-1], -1)

    def feature_gradients(self, points: Array) -> Array:
        growth = self._growth(points.reshape(-1, points.shape[-1])).T
        slopes = -self._edges / growth.reshape(*points.shape[:-1], -1, 1)
        return np.concatenate([np.zeros_like(slopes[..., :1, :]), slopes], axis=-2)

    def __call__(self, points: Array) -> Array:
        """Evaluates only the markets that occur, since a real history has a new one every round."""
        used = np.flatnonzero(self.coefficients[:, 1:].any(axis=0))
        values = self.coefficients[:, :1] + np.zeros(len(points))
        for part in blocks(len(used), 16 * MAX_VALUES // len(points)):
            values -= self.coefficients[:, 1 + used[part]] @ np.log(self._growth(points, used[part]))
        return values

    def check(self, domain: Domain) -> None:
        assets = self.markets.shape[1]
        if not isinstance(domain, Simplex) or domain.dimension != assets - 1:
            raise InputError(f"the portfolios of {assets} assets are the domain Simplex({assets - 1})")

    def _steepest(self) -> Array:
        return np.linalg.norm(self._edges, axis=1) / self.markets.min(axis=1)

    def lipschitz(self, domain: Domain) -> Array:
        return np.abs(self.coefficients[:, 1:]) @ self._steepest()

    def curvature(self, domain: Domain) -> Array:
        return np.abs(self.coefficients[:, 1:]) @ self._steepest() ** 2

    def minimum(self, domain: Domain, tolerance: float = 1e-11) -> Minimum:
        """The best constantly rebalanced portfolio. For one market, or a concave row, it is one asset."""
        counts = self.coefficients[:, 1:]
        convex = (counts >= 0).all(axis=1)
        if not (convex | (counts <= 0).all(axis=1)).all():
            return super().minimum(domain, tolerance)
        assets = np.eye(self.markets.shape[1])[:, :-1]
        values = self(assets)
        points, upper, gaps = assets[values.argmin(axis=1)], values.min(axis=1), np.zeros(len(self))
        mixed = np.flatnonzero(convex & (np.count_nonzero(counts, axis=1) > 1))
        for part in blocks(len(mixed), max(MAX_VALUES // len(self.markets), 64)):
            rows = mixed[part]
            used, totals = counts[rows].any(axis=0), counts[rows].sum(axis=1)
            weights, shortfall = _best_portfolios(self.markets[used], counts[rows][:, used] / totals[:, None])
            points[rows], gaps[rows] = weights[:, :-1], shortfall * totals
            upper[rows] = self[rows].at(points[rows])
        return Minimum(upper - gaps, upper, points)


def log_wealth(returns: ArrayLike) -> LogWealth:
    """The losses −ln(returns[t]·w). A row holds each asset's closing price over its opening price."""
    returns = table(returns, "returns", 2)
    if returns.shape[1] < 2:
        raise InputError("returns need a column for each of two or more assets")
    if not (valid := (returns > 0).all(axis=1)).all():
        raise InputError(
            f"returns are ratios of prices and must be positive, unlike round {valid.argmin() + 1}"
        )
    markets, which = np.unique(returns, axis=0, return_inverse=True)
    check_size(len(returns), len(markets) + 1)
    coefficients = np.zeros((len(returns), len(markets) + 1))
    coefficients[np.arange(len(returns)), 1 + which.ravel()] = 1
    return LogWealth(coefficients, markets)


def universal_losses(returns: Array) -> Array:
    """Each round's loss of Cover's portfolio, by his finite sum and without any integral.

    A uniform mixture of portfolios is a Pólya urn that picks an asset each round. The table holds the wealth
    of the histories with given numbers of picks of all assets but the last.
    """
    rounds, n = len(returns), returns.shape[1] - 1
    if (rounds + 1) ** n * rounds > 30 * MAX_COEFFICIENTS:
        raise InputError(f"Cover's sum has too many terms for {rounds:,} rounds of {n + 1} assets")
    wealth, losses = np.ones((1,) * n), np.empty(rounds)
    for t, market in enumerate(returns):
        picks, after = np.indices(wealth.shape, sparse=True), np.zeros((t + 2,) * n)
        for asset, count in enumerate((*picks, t - sum(picks))):
            moved = tuple(slice(1, None) if axis == asset else slice(-1) for axis in range(n))
            after[moved] += wealth * (market[asset] * (count + 1) / (t + n + 1))
        wealth, losses[t] = after / after.sum(), -np.log(after.sum())
    return losses
