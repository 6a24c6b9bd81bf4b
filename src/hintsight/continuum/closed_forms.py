"""Regrets against the structured adversaries, from formulas that reach horizons no game can.

The learner is Hedge, unless a function says otherwise.
Nothing here uses the game's integration, so each checks the other.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import gammainc, gammaincc, gammaln, kve, poch

from hintsight.continuum.adversaries import STEEPNESS, alternating_rounds
from hintsight.continuum.assumptions import Setting
from hintsight.continuum.hedge import tuned
from hintsight.continuum.losses.sequences import gauss_rule
from hintsight.geometry.horn import Horn
from hintsight.numerics.arrays import Array

# η_t as a smooth function of real t.
Rates = Callable[[Array], Array]

EXACT_TERMS = 512
FAR_FROM_MOUTH = 80  # from this tilt on, an endless horn has a share of 10⁻²⁰ at most beyond x = 1


def smooth_sum(term: Callable[[Array], Array], count: int) -> Array:
    """term(0) + … + term(count − 1), and its error: the first terms as they are, the rest as an integral."""
    first = term(np.arange(min(count, 2 * EXACT_TERMS + 1), dtype=float))
    if len(first) == count:
        return np.array([first.sum(), 1e-15 * count])
    sums, (nodes, weights) = [], gauss_rule(32)
    for head in (EXACT_TERMS, 2 * EXACT_TERMS):
        edges = np.geomspace(head - 0.5, count - 0.5, 33)
        halves = np.diff(edges)[:, None] / 2
        integral = (halves * weights * term(edges[:-1, None] + halves * (nodes + 1))).sum()
        # Euler and Maclaurin: a sum differs from its integral by a 24th of the slope at each end.
        sums.append(first[:head].sum() + integral + (first[head] - first[head - 1]) / 24)
    last_slope = np.diff(term(np.array([count - 1.0, count])))[0]
    error = abs(sums[1] - sums[0]) + abs(last_slope) / 24 + 1e-15 * count
    return np.array([sums[1] - last_slope / 24, error])


def _moment(power: int, a: Array) -> Array:
    """∫ u^power·exp(−au) du over [0, 1]."""
    # Near 0 a high power of a would overflow, and two terms of the series are enough.
    safe = np.maximum(a, 1e-7)
    exact = gammainc(power + 1, safe) * np.exp(gammaln(power + 1) - (power + 1) * np.log(safe))
    return np.where(a < safe, 1 / (power + 1) - a / (power + 2), exact)


def slope_integrals(a: Array) -> tuple[Array, Array]:
    """The logarithm of the mass of exp(−a·s₁) on the unit cube, and the mean of s₁ under it."""
    mass = _moment(0, a)
    return np.log(mass), _moment(1, a) / mass


def horn_integrals(a: Array) -> tuple[Array, Array]:
    """The same on the horn, whose width at s₁ = x is exp(2 − 2/x)."""
    # Once the density is far from the mouth, the horn may as well be endless: Bessel functions give that.
    root = np.sqrt(2 * np.maximum(a, FAR_FROM_MOUTH))
    bessel = kve(1, 2 * root)
    log_mass, mean = 2 - 2 * root + np.log(4 * bessel / root), 2 / root * kve(2, 2 * root) / bessel
    near, (nodes, weights) = a < FAR_FROM_MOUTH, gauss_rule(128)
    x = (nodes + 1) / 2
    masses = weights / 2 * np.exp(Horn.log_width(x) - np.outer(a[near], x))
    log_mass[near], mean[near] = np.log(masses.sum(axis=1)), masses @ x / masses.sum(axis=1)
    return log_mass - np.log(Horn().volume), mean


def step_integrals(a: Array) -> tuple[Array, Array]:
    """The mass of exp(−aℓ) on the unit cube and the mean of ℓ under it, for the alternating step ℓ."""
    sloped = 1 / STEEPNESS
    high = (1 - sloped) / 2 * np.exp(-a)
    mass = (1 - sloped) / 2 + sloped * _moment(0, a) + high
    return mass, (sloped * _moment(1, a) + high) / mass


def funnel_integrals(dimension: int, a: Array) -> tuple[Array, Array]:
    """Like `step_integrals` for the funnel, inside which ℓ has the density n·ℓⁿ⁻¹."""
    inside = STEEPNESS**-dimension
    outside = (1 - inside) * np.exp(-a)
    mass = inside * dimension * _moment(dimension - 1, a) + outside
    return mass, (inside * dimension * _moment(dimension, a) + outside) / mass


def alternate_then_funnel_regret(dimension: int, horizon: int, rates: Rates) -> Array:
    """The regret at the horizon on the unit cube, and its error. Every point pays 1 for a pair of steps."""
    switch = alternating_rounds(horizon)
    pairs = smooth_sum(lambda k: 0.5 - step_integrals(rates(2 * k + 2))[1], switch // 2)
    funnel = smooth_sum(lambda k: funnel_integrals(dimension, k * rates(switch + k + 1))[1], horizon - switch)
    return pairs + funnel


def tuned_funnel_regret(setting: Setting, factor: float = 1.0) -> Array:
    """The same at `factor` times the tuned rate."""
    rate = factor * tuned(setting, np.ones(1))[0]
    return alternate_then_funnel_regret(
        setting.domain.dimension, setting.horizon, lambda rounds: np.full(rounds.shape, rate)
    )


def alternate_then_funnel_soft_minima(dimension: int, rates: Array) -> Array:
    """ξ(η_t, L_t) = −ln ∫exp(−η_t·L_t)/η_t at every round: the least ⟨L_t, x⟩ + ψ(x)/η_t of any density x."""
    rounds, switch = np.arange(1, len(rates) + 1), alternating_rounds(len(rates))
    masses = np.where(
        rounds <= switch,
        step_integrals(rates * (rounds % 2))[0],
        funnel_integrals(dimension, rates * np.maximum(rounds - switch, 0))[0],
    )
    return np.minimum(rounds, switch) // 2 - np.log(masses) / rates


def late_slope_regret(horizon: int, quiet_rounds: int, rates: Rates) -> Array:
    """The regret at the horizon on the unit cube, and its error."""
    return smooth_sum(lambda k: slope_integrals(k * rates(quiet_rounds + k + 1))[1], horizon - quiet_rounds)


def late_slope_floor(horizon: int, quiet_rounds: int) -> float:
    """A lower bound on that regret for η_t = 1/√t, of the order √T·ln T if a fixed share is quiet.

    The mean under exp(−as) falls with a and is −d/da of ln((1 − e⁻ᵃ)/a). Replace every rate by the
    largest, η at the first loud round, and the sum by an integral.
    """
    rate = (quiet_rounds + 1) ** -0.5
    return float(-np.log(_moment(0, np.array(rate * (horizon - quiet_rounds)))) / rate)


def alternate_then_slope_regret(
    integrals: Callable[[Array], tuple[Array, Array]], horizon: int, rates: Array
) -> tuple[Array, float]:
    """The regret at the horizon for each of these constant rates, and their error.

    `integrals` is `slope_integrals` or its like for another domain. The slope's rounds cost a sum of falling
    means, which exceeds their integral by less than the first.
    """
    pairs = horizon // 4
    (uniform,) = integrals(np.zeros(1))[1]
    alternation = pairs * (uniform - integrals(rates)[1])
    slope = -integrals(rates * (horizon - 2 * pairs))[0] / rates
    return alternation + slope + uniform / 2, float(uniform / 2)


def fair_signs_regret(dimension: int, horizon: int) -> float:
    """Every learner's expected regret against `cycled_signs` with fair signs: half of E|walk| for each coordinate."""
    steps = (horizon - np.arange(min(dimension, horizon)) - 1) // dimension + 1
    return float(np.sum(poch(np.ceil(steps / 2), 0.5)) / np.sqrt(np.pi))


def perturbed_leader_in_funnel(dimension: int, horizon: int, rate: float) -> Array:
    """Its expected regret against `alternate_then_funnel` on the unit cube, and the error.

    After a step it moves to the step's foot unless σ₁ pays for the climb, and then loses the next round too.
    After k rounds of the funnel it stays in the far corner while the sum of σ exceeds k.
    """
    switch, foot = alternating_rounds(horizon), 0.5 - 0.5 / STEEPNESS
    alternation = switch // 2 * -np.expm1(-rate / (1 - foot))
    return smooth_sum(lambda k: gammaincc(dimension, rate * k), horizon - switch) + np.array([alternation, 0])


def perturbed_leader_on_horn(horizon: int, rate: float) -> Array:
    """Its expected regret against `alternate_then_slope`, and the error.

    At a total slope of k it plays the mouth's corner (1, ½) if σ₁ + σ₂/2 exceeds k, and else the tip.
    """

    def at_mouth(k: Array) -> Array:
        return 2 * np.exp(-rate * k) - np.exp(-2 * rate * k)

    pairs = horizon // 4
    return smooth_sum(at_mouth, horizon - 2 * pairs) + np.array([pairs * np.expm1(-rate) ** 2, 0])
