"""How the regret's slope in ln T depends on each factor of Theorem 3.3's bound."""

from dataclasses import dataclass, replace

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import TRANSIENT, Rate
from hintsight.audit.curves import RegretCurve
from hintsight.audit.slopes import fitted_slope
from hintsight.numerics.arrays import Array
from hintsight.study import Result, StudyResults

TOLERANCE = 0.1  # these fits are at finite horizons, so they keep lower-order terms


@dataclass(frozen=True)
class Factor:
    """A factor's exponent in Algorithm 1's slope, whose theory is the bound's, and in the best learner's."""

    symbol: str
    algorithm_one: Rate
    best: Rate


def main_mirror(results: StudyResults) -> RegretCurve:
    return next(game.curve for game in results.mirror if game.margin == results.settings.margin)


def factors(results: StudyResults) -> list[Factor]:
    # The slope is affine in d, so a power law fits only what the dimensions past the plane add.
    in_plane = fitted_slope(main_mirror(results)).estimate
    past_plane = [Result(**vars(game) | {"value": game.value - 2}) for game in results.by_dimension]
    mirror = exponent("d", "mirror, Algorithm 1", past_plane, 1, in_plane)
    turning = exponent("d", "turning mirror, surrogate descent", results.best_by_dimension, 0)
    return [
        Factor("d", mirror, turning),
        _under_one_hint("alpha", r"\alpha", -1, by_margin(results), results.best_by_margin),
        _under_one_hint("C", "C", -1, results.by_curvature, results.best_by_curvature),
        _under_one_hint("radii", "R^2/r", 1, results.by_elongation, results.best_by_elongation),
    ]


def _under_one_hint(name: str, symbol: str, power: int, ours: list[Result], best: list[Result]) -> Factor:
    algorithm_one = exponent(name, "fixed hint, Algorithm 1", ours, power)
    return Factor(symbol, algorithm_one, exponent(name, "fixed hint, minimax", best, power))


def by_margin(results: StudyResults) -> list[Result]:
    return [
        Result(value=game.margin, curve=game.curve, scale=1 - game.margin**2, rate=game.margin)
        for game in results.fixed_hint
    ]


def slopes(games: list[Result]) -> Array:
    return np.array([fitted_slope(game.curve).estimate / game.scale for game in games])


def exponent(name: str, series: str, games: list[Result], theory: float, less: float = 0.0) -> Rate:
    """The factor's exponent in the slope, `less` a constant. It drifts as much as its least settled game."""
    values, fits = [game.value for game in games], [fitted_slope(game.curve) for game in games]
    # The closer the values are, the more a slope's drift moves the exponent.
    spread = float(np.ptp(np.log(values))) if len(values) > 1 else 1.0
    fit = replace(
        rates.dependence(name, values, slopes(games) - less, max((fit.t_max for fit in fits), default=0)),
        t_min=min((fit.t_min for fit in fits), default=0),
        drift=max((fit.drift / fit.estimate for fit in fits if fit.estimate > 0), default=0.0) / spread,
    )
    transient = max((TRANSIENT / game.rate**2 for game in games), default=0)
    return Rate(series, fit, theory, TOLERANCE, transient=transient)
