"""The checks and fits behind the claims on Hedge's relatives."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_most, growth
from hintsight.audit.curves import RegretCurve
from hintsight.study import Result

EXPONENT_TOLERANCE = 0.02
SLOPE_TOLERANCE = 0.03  # relative
LOGARITHMIC = 0.1  # an exponent below this; the rival rate has ½
FIT_ACCURACY = 1e-3  # relative, of a curve whose exponent is fitted
GRID_TOLERANCE = 0.01  # in L¹, between a density and a program's solution on a grid of side 1/32
SIMILAR = 2  # the leading terms of the cover's bound and the continuum's differ by √2


def regulariser_name(p: float) -> str:
    return "entropy" if p == 1 else f"p = {p:g}"


def market_name(market: Result) -> str:
    return f"{'one winner' if market.one_winner else 'turns'}, n = {market.dimension}"


def accurate(curves: Iterable[RegretCurve]) -> Check:
    errors = [curve.error[-1] / abs(curve.regret[-1]) for curve in curves]
    return at_most("integration error over regret", np.max(errors), FIT_ACCURACY)


def logarithmic(name: str, curve: RegretCurve) -> Check:
    return growth(curve, name, 0, LOGARITHMIC).within(-math.inf, LOGARITHMIC)


def wealth_slope(market: Result) -> Rate:
    """Laplace's method: the wealth's peak has a volume of t^(−n) at a vertex, and of t^(−n/2) inside."""
    fit = rates.log_slope(market.mean.rounds, market.mean.regret)
    theory = market.dimension * (1 if market.one_winner else 0.5)
    return Rate(f"EWOO, {market_name(market)}", fit, theory, SLOPE_TOLERANCE * theory, market.one_winner)


def drawn_slope(market: Result) -> Rate:
    return Rate(f"Hedge, {market_name(market)}", rates.log_slope(market.drawn.rounds, market.drawn.regret))


def regulariser_rate(game: Result) -> Rate:
    series = f"{regulariser_name(game.p)}, {game.adversary}, n = {game.dimension}"
    return growth(game.curve, series, game.theory, EXPONENT_TOLERANCE, decisive=game.adversary == "corner")


def like_regret(name: str, games: Sequence[Result], mistuned: bool = False) -> Check:
    ratios = [(game.mistuned_regret if mistuned else game.regret) / game.cover_regret for game in games]
    error = (1 + np.max(ratios)) * max(game.error / game.cover_regret for game in games)
    return at_most(f"regret over the cover's, {name}", np.max(ratios), SIMILAR, error)


def less_work(name: str, games: Sequence[Result]) -> Check:
    """A saving that grows with n: the work is below the square root of the cover's."""
    shares = [game.work / game.cells**0.5 for game in games]
    errors = [game.work_error / game.cells**0.5 for game in games]
    return at_most(f"work over the root of the cover's, {name}", np.max(shares), 1, np.max(errors))


def solves_program(name: str, gaps: Sequence[float], updates: Sequence[Result]) -> Check:
    return at_most(name, np.max(gaps), GRID_TOLERANCE, max(update.solver_error for update in updates))


def reaches_best_point(name: str, densities: Sequence[Result]) -> Check:
    shares = [abs(density.excess) / density.limit for density in densities]
    return at_most(f"a narrow density's extra loss over t·L·D·d, {name}", np.max(shares), 1)
