"""Hedge's regret bounds, for rates that never rise and, unless stated, a uniform prior.

Arrays run over the rounds 1…T.
"""

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.errors import InputError
from hintsight.geometry.domains import Boxes, box
from hintsight.numerics.arrays import Array


def complexity(setting: Setting, rounds: Array | float) -> Array:
    """B = n·ln t + ln(1/v): the entropy of the best point's convex set, shrunk by 1/t towards that point."""
    domain = setting.domain
    if not domain.fatness:
        raise InputError(f"a {type(domain).__name__} is not uniformly fat, so no tuned rate or bound applies")
    return domain.dimension * np.log(rounds) - np.log(domain.fatness)


def shrunken_part(domain: Boxes, point: Array, factor: float) -> Boxes:
    """The set S_t of Lemma 3: a convex part that holds the point, shrunk towards it by the factor d_t."""
    part = next(part for part in domain.convex_parts if box(*part).contains(point))
    return box(*(point + factor * (part - point)))


def paper_basic_bound(loss_bound: float, rates: Array, entropy: Array | float) -> Array:
    """(M²/8)·Σ_(τ≤t) η_τ + ψ/η_t against a density of entropy ψ, from the rates η_1…η_(T+1). Lemma 1."""
    return loss_bound**2 / 8 * np.cumsum(rates[:-1]) + entropy / rates[:-1]


def poster_basic_bound(loss_bound: float, rates: Array, entropy: Array | float) -> Array:
    """(M²/2)·Σ_(τ≤t) η_(τ+1) + ψ/η_(t+1), the poster's form of the same."""
    return loss_bound**2 / 2 * np.cumsum(rates[1:]) + entropy / rates[1:]


def any_prior_bound(setting: Setting, rates: Array, diameters: Array, log_masses: Array) -> Array:
    """Lemma 2, for any prior: the least bound that any of some sets around the best point gives."""
    basic = paper_basic_bound(setting.loss_bound, rates, -log_masses[:, None])
    return (basic + np.arange(1, len(rates)) * setting.lipschitz * diameters[:, None]).min(axis=0)


def final_bound(setting: Setting, rates: Array, poster: bool = False, first: int = 1) -> Array:
    """The basic bound with ψ = B, plus L·D for the distance from the shrunken set to the best point.

    If the rates start at a round `first` > 1, the earlier rates' part of the sum is left to add.
    """
    basic = poster_basic_bound if poster else paper_basic_bound
    entropy = complexity(setting, first + np.arange(len(rates) - 1))
    return basic(setting.loss_bound, rates, entropy) + setting.lipschitz * setting.domain.diameter


def tuned_bound(setting: Setting) -> float:
    """L·D + M·√(B·T/2), for the tuned rate at the horizon. Corollary 3."""
    root = np.sqrt(complexity(setting, setting.horizon) * setting.horizon / 2)
    return float(setting.lipschitz * setting.domain.diameter + setting.loss_bound * root)


def power_rate_bound(setting: Setting, scale: Array | float, decay: float, rounds: Array) -> Array:
    """The final bound for the rates scale·t^(−decay), with their sum bounded by an integral."""
    rates = scale * rounds**-decay
    drift = setting.loss_bound**2 * rates * rounds / (8 * (1 - decay))
    return drift + setting.lipschitz * setting.domain.diameter + complexity(setting, rounds) / rates


def theorem_2_bound(setting: Setting, scale: float, decay: float, rounds: Array) -> Array:
    """Equation (10) times t, which is stated for the rates θ·t^(−α)·√(ln t). It needs t > 1."""
    return power_rate_bound(setting, scale * np.sqrt(np.log(rounds)), decay, rounds)
