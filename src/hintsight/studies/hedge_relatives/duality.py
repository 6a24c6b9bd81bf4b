"""The steps to Theorem 3: Lemmas 4 and 5, and Section 2 of the supplement.

Functions here are level on equal cells of [0, 1], with a row a function. Their integrals are then plain means.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import softmax, xlogy

from hintsight.audit.curves import RegretCurve, played
from hintsight.continuum.bounds import shrunken_part
from hintsight.continuum.dual_averaging import ENTROPY, DualAveraging, rate_decay
from hintsight.continuum.game import play
from hintsight.continuum.hedge import HedgeDensities, power
from hintsight.continuum.losses.quadratic import Quadratic, affine, quadratic
from hintsight.geometry.domains import Boxes, hollow_cube, l_shape, s_shape, unit_cube
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_relatives import sequences
from hintsight.study import Result, experiment

PAIRS, FEW_CELLS, MANY_CELLS = 1024, 16, 256
NARROW = 1e-6


def _norm(functions: Array, order: float) -> Array:
    largest = np.abs(functions).max(axis=-1)
    return largest * np.mean(np.abs(functions / largest[..., None]) ** order, axis=-1) ** (1 / order)


def _dual_order(p: float) -> float:
    return np.inf if p == ENTROPY else p / (p - 1)


def best_densities(exponents: Array, p: float) -> tuple[Array, Array]:
    """For each F, the density x that minimises ⟨F, x⟩ + ψ(x), and its ψ."""
    cells, exponents = exponents.shape[1], exponents - exponents.min(axis=1, keepdims=True)
    if p == ENTROPY:
        x = cells * softmax(-exponents, axis=1)
        return x, xlogy(x, x).mean(axis=1)
    # x is proportional to (ν − F)₊^k, at the level ν where ⟨ν − F, x⟩ = k‖x‖², which bisection finds.
    k = 1 / (p - 1)
    low, high = np.zeros(len(exponents)), exponents.max(axis=1) + k * cells
    for _ in range(50):
        level = (low + high) / 2
        x = np.maximum(1 - exponents / level[:, None], 0) ** k
        x /= x.mean(axis=1, keepdims=True)
        squares = np.mean(x**p, axis=1) ** (2 / p)
        above = level - np.mean(exponents * x, axis=1) > k * squares
        low, high = np.where(above, low, level), np.where(above, level, high)
    return x, k * (squares - 1) / 2


def _smoothness(p: float, order: float, seed: int) -> Result:
    """ψ*(y + h) − ψ*(y) − ⟨∇ψ*(y), h⟩ over ½‖h‖², at random y and h of many sizes."""
    rng, shape = generator(seed, "relatives", "smoothness"), (PAIRS, FEW_CELLS)
    y, h = rng.standard_normal((2, *shape))
    h[::2] = np.sign(h[::2])  # the sup norm's extreme points
    y, h = y * 10 ** rng.uniform(-2, 2, (PAIRS, 1)), h * 10 ** rng.uniform(-1.5, 1, (PAIRS, 1))
    (x, psi), (moved, moved_psi) = best_densities(-y, p), best_densities(-y - h, p)
    above_tangent = np.mean((y + h) * (moved - x), axis=1) - (moved_psi - psi)
    return Result(p=p, share=float(np.max(above_tangent / (_norm(h, order) ** 2 / 2))))


@experiment(norms="regularisers")
def smoothness(norms: list[float], seed: int) -> list[Result]:
    """Is each regulariser's conjugate as smooth as Lemma 4 says?"""
    return [_smoothness(p, _dual_order(p), seed) for p in norms]


@experiment
def smoothness_in_wrong_norm(seed: int) -> Result:
    """Control: is the entropy's conjugate smooth in the L² norm too?"""
    return _smoothness(ENTROPY, 2, seed)


def _against_densities(p: float, games: list[Quadratic], factor: float = 1.0) -> Iterator[RegretCurve]:
    """The largest R(x) − ψ(x)/η_t among the best densities for many slopes, which the sum of the rates must cover.

    The learner plays `factor` times the rates of the bound.
    """
    tilts, midpoints = np.geomspace(1e-2, 1e3, 48), (np.arange(MANY_CELLS) + 0.5) / MANY_CELLS
    rivals, psi = best_densities(np.outer(np.r_[0, tilts, -tilts], midpoints), p)
    centres, decay = rivals @ midpoints / MANY_CELLS, rate_decay(p, 1)
    # A constant changes no regret, so M is the dual norm of s − ½.
    q = _dual_order(p)
    size = (q + 1) ** (-1 / q) / 2
    for losses in games:
        outcome = play(
            unit_cube(1), DualAveraging(p, power(factor, decay)), losses, loss_bound=1, lipschitz=1
        )
        rates = np.arange(1, len(losses) + 1) ** -decay
        least = (losses.cumulative()(centres[:, None]) + psi / rates[:, None]).min(axis=1)
        yield played(np.cumsum(outcome.incurred) - least, outcome.error, size**2 / 2 * np.cumsum(rates))


@experiment(norms="regularisers", horizon="built_horizon")
def against_densities(norms: list[float], horizon: int) -> list[RegretCurve]:
    """Does Lemma 5 hold against the worst density?"""
    games = [sequences.zigzag(1, horizon), sequences.corner(1, horizon)]
    return [curve for p in norms for curve in _against_densities(p, games)]


@experiment(horizon="built_horizon")
def against_densities_at_twice_the_rate(horizon: int) -> RegretCurve:
    """Control: does Lemma 5 notice a learner that doubles its rate?"""
    (curve,) = _against_densities(2, [sequences.zigzag(1, horizon)], factor=2)
    return curve


def _narrow_density(domain: Boxes, total: Quadratic, best: float) -> Result:
    """The uniform density on a tiny set around the domain's best point, against a point that loses `best`."""
    narrow = shrunken_part(domain, total.minimum(domain).point[0], NARROW)
    (mean,), _ = HedgeDensities(narrow, total.scaled(0)).expect(total)
    return Result(excess=mean - best, limit=total.lipschitz(domain)[0] * domain.diameter * NARROW)


@experiment
def narrow_densities(seed: int) -> Iterator[Result]:
    """Does some density do as well as the best point?

    The losses are sums of random quadratics, convex or not, on three sets that are fat but not convex.
    """
    rng = generator(seed, "relatives", "narrow densities")
    for domain in (l_shape(), s_shape(), hollow_cube(2)) * 4:
        total = quadratic(rng.standard_normal((8, 2, 2)), domain.sample(rng, 8)).cumulative()[-1:]
        yield _narrow_density(domain, total, total.minimum(domain).upper[0])


@experiment
def isolated_point() -> Result:
    """Control: can a density match a best point that stands alone?

    S is [0, 1] and the point 2, which no density sees. The loss is 1 − s/2.
    """
    total = affine([[-0.5]], 1.0)
    return _narrow_density(unit_cube(1), total, total(np.array([[2.0]]))[0, 0])
