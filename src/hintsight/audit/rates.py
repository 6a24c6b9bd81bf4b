"""Curves in, fitted rates out.

Fits use increments over doublings of the horizon, since a curve's constant term bends its log-log slope.
Their windows are fixed: the last doublings that the curve has. `regret` is one deterministic curve, or a
row for each random run, of which the mean is fitted.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array

WINDOWS = 3  # consecutive windows, each a doubling before the next, over which drift is measured
RESAMPLES = 1000
DEPENDENCE_TOLERANCE = 0.05  # of a parameter's exponent, since a sweep's short games keep lower-order terms
FAMILY_DOUBLINGS = 5
FAMILY_RESOLUTION = 0.02  # a relative misfit this small is what lower-order terms leave
UNIDENTIFIED = "not identified"
LOG_FACTORS: dict[str, Callable[[Array], Array]] = {
    "sqrt(T log T)": lambda t: np.sqrt(t * np.log(t)),
    "sqrt(T) log T": lambda t: np.sqrt(t) * np.log(t),
}


@dataclass(frozen=True)
class Fit:
    """An estimate, which is NaN if the curve is too short or does not grow.

    `interval` says what `low` and `high` are. Only `bootstrap` is a 95% confidence interval; `drift` is the
    range over the last windows, and `range` that of the slopes between neighbouring points.
    """

    quantity: str
    estimate: float
    low: float
    high: float
    interval: str
    t_min: int
    t_max: int
    drift: float = 0.0
    family: str = ""


def exponent(rounds: Array, regret: Array) -> Fit:
    """b in R ~ T^b, as log₂[(R(4T) - R(2T))/(R(2T) - R(T))]. It is 0 for log T."""

    def windows(curves: Array) -> Array:
        increments = np.diff(curves)
        return np.diff(np.log2(np.where(increments > 0, increments, np.nan)))

    return _fit_doublings("exponent", rounds, regret, 2, windows)


def log_slope(rounds: Array, regret: Array) -> Fit:
    """a in R ~ a·ln T, as (R(2T) - R(T))/ln 2."""
    return _fit_doublings("log_slope", rounds, regret, 1, lambda curves: np.diff(curves) / math.log(2))


def linear_slope(rounds: Array, regret: Array) -> Fit:
    """a in R ~ a·T, as (R(2T) - R(T))/T. It is negative where the learner beats every fixed action."""
    lengths = np.asarray(rounds)[_ladder(rounds, WINDOWS)][:-1]
    return _fit_doublings("linear_slope", rounds, regret, 1, lambda curves: np.diff(curves) / lengths)


def dependence(parameter: str, values: ArrayLike, regret: ArrayLike, horizon: int) -> Fit:
    """b in R ~ parameter^b at one horizon: least squares in logarithms, with the range of local slopes."""
    quantity, regret = f"exponent_in_{parameter}", np.asarray(regret)
    if regret.size < 2 or not np.all(regret > 0):
        return Fit(quantity, math.nan, math.nan, math.nan, "range", horizon, horizon)
    x, y = np.log(values), np.log(regret)
    local = np.diff(y) / np.diff(x)
    return Fit(quantity, float(np.polyfit(x, y, 1)[0]), local.min(), local.max(), "range", horizon, horizon)


def growth_dependence(parameter: str, values: ArrayLike, rounds: Array, regret: Array) -> Fit:
    """`dependence` of R(2T) - R(T), which drops constant terms, with its drift. `regret` has a row a value."""
    if not (ladder := _ladder(rounds, WINDOWS)) or not len(regret):
        return dependence(parameter, [], [], int(rounds[-1]))
    start, end = (int(rounds[index]) for index in ladder[-2:])
    fits = [dependence(parameter, values, gained, end) for gained in np.diff(regret[:, ladder]).T]
    return replace(fits[-1], t_min=start, drift=float(np.ptp([fit.estimate for fit in fits])))


def bootstrap(runs: Array, statistic: Callable[[Array], Array]) -> tuple[float, float, float]:
    """`statistic` of the mean run, with a 95% interval from resampling whole runs.

    `statistic` maps mean runs, stacked on the first axis, to a number each. The interval is Student's on the
    bootstrap's standard error: percentiles cover too little with a few dozen runs.
    """
    from scipy.special import stdtrit

    count, estimate = len(runs), float(statistic(runs.mean(axis=0)[None])[0])
    if count < 2:
        return estimate, math.nan, math.nan
    weights = seeds.generator(0, "bootstrap").multinomial(count, np.full(count, 1 / count), RESAMPLES)
    error = np.std(statistic(np.einsum("br,r...->b...", weights / count, runs)), ddof=1)
    half_width = float(stdtrit(count - 1, 0.975) * error * math.sqrt(count / (count - 1)))
    return estimate, estimate - half_width, estimate + half_width


def family(rounds: Array, regret: Array) -> str:
    """Which of constant, log T, T^b, √(T log T) and √T·log T has the curve's increments, if they can tell.

    Over a few doublings each looks like a power of T. What tells them apart is the bend: how far the
    logarithms of the increments stray from a straight line.
    """
    ladder = _ladder(rounds, FAMILY_DOUBLINGS)
    if not ladder:
        return UNIDENTIFIED
    t, runs = np.asarray(rounds, dtype=float)[ladder], np.atleast_2d(regret)[:, ladder]
    increments, growth = np.diff(runs.mean(axis=0)), runs[:, -1] - runs[:, 0]
    if abs(growth.mean()) <= 3 * _standard_error(growth) + 1e-9 * abs(runs).max():
        return "constant"
    if not np.all(increments > 0):
        return UNIDENTIFIED
    shares = np.diff(runs) / increments
    noise = float(np.mean(_standard_error(shares - shares.mean(axis=1, keepdims=True))))
    logs = np.log(increments)
    power, bend = _straightened(logs)
    if power < -0.25:  # increments that shrink like a power have a finite sum
        return "constant"
    # A logarithm's increments are level, apart from lower-order terms, which bend them too.
    if np.std(logs) <= max(2 * np.std(bend), min(FAMILY_RESOLUTION, 30 * np.std(bend)), 1e-6):
        return "log T" if np.std(logs) <= FAMILY_RESOLUTION + 2 * noise else UNIDENTIFIED
    shapes = {name: np.log(np.diff(shape(t))) for name, shape in LOG_FACTORS.items()}
    for name, shape in shapes.items():
        misfit, its_bend = np.std(logs - shape), _straightened(shape)[1]
        if misfit <= FAMILY_RESOLUTION and np.std(bend - its_bend) + noise <= np.std(its_bend) / 2:
            return name
        if misfit <= 3 * noise:
            return UNIDENTIFIED
    slightest = min(np.std(_straightened(shape)[1]) for shape in shapes.values())
    return "T^b" if power > 0 and np.std(bend) <= slightest / 2 + 2 * noise else UNIDENTIFIED


def _straightened(logs: Array) -> tuple[float, Array]:
    """The power of T that fits these logarithms of increments best, and what it leaves."""
    x = math.log(2) * np.arange(len(logs))
    power, offset = np.polyfit(x, logs, 1)
    return power, logs - power * x - offset


def _standard_error(runs: Array) -> Array:
    return runs.std(axis=0, ddof=1) / math.sqrt(len(runs)) if len(runs) > 1 else np.zeros(runs.shape[1:])


def _ladder(rounds: Array, doublings: int) -> list[int]:
    """Positions of the latest t, 2t, …, with t even so that alternating adversaries finish their pairs."""
    position = {int(t): index for index, t in enumerate(rounds)}
    for start in sorted(position, reverse=True):
        steps = [start << k for k in range(doublings + 1)]
        if start % 2 == 0 and all(step in position for step in steps):
            return [position[step] for step in steps]
    return []


def _fit_doublings(
    quantity: str, rounds: Array, regret: Array, span: int, windows: Callable[[Array], Array]
) -> Fit:
    """`windows` gives the estimate on each run of `span` doublings of the last axis."""
    ladder, random = _ladder(rounds, span + WINDOWS - 1), np.ndim(regret) == 2
    interval = "bootstrap" if random else "drift"
    if not ladder:
        return Fit(quantity, math.nan, math.nan, math.nan, interval, int(rounds[0]), int(rounds[-1]))
    runs = np.atleast_2d(regret)[:, ladder]
    estimates = windows(runs.mean(axis=0))
    estimate, low, high = estimates[-1], estimates.min(), estimates.max()
    drift = float(high - low)
    if random:
        estimate, low, high = bootstrap(runs, lambda curves: windows(curves)[:, -1])
    window = int(rounds[ladder[-1 - span]]), int(rounds[ladder[-1]])
    return Fit(
        quantity, float(estimate), float(low), float(high), interval, *window, drift, family(rounds, regret)
    )
