"""Checks: a measured value, its error, and the range that it must lie in."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.audit.rates import Fit, exponent

SHORTEST_DECISIVE_HORIZON = 1024  # below it a fit can agree with a rate, but not contradict it
TRANSIENT = 20  # times a curve's own time scale, before which no fit contradicts its limit
DRIFTS_TO_CONTRADICT = 16  # a fit that misses the theory by fewer drifts than this may yet reach it
RATIO = "regret/bound"  # starts the name of each check whose value is that ratio

Decision = Literal["holds", "fails", "undecided"]


@dataclass(frozen=True)
class Check:
    """A measured value, its numerical error, and the range that it must lie in."""

    name: str
    value: float
    low: float
    high: float
    error: float
    outcome: Decision
    reason: str = ""

    def only_if(self, condition: bool, reason: str) -> "Check":
        """Undecided unless `condition` holds, such as a horizon long enough for the check to mean much."""
        return self if condition else replace(self, outcome="undecided", reason=reason)


def within(name: str, value: float, low: float, high: float, error: float = 0.0) -> Check:
    """Holds or fails only if every value within `error` would. NaN is undecided."""
    least, most = value - error, value + error
    outcome: Decision = (
        "holds" if low <= least and most <= high else "fails" if most < low or least > high else "undecided"
    )
    return Check(name, float(value), float(low), float(high), float(error), outcome)


def at_most(name: str, value: float, limit: float, error: float = 0.0) -> Check:
    return within(name, value, -math.inf, limit, error)


def at_least(name: str, value: float, limit: float, error: float = 0.0) -> Check:
    return within(name, value, limit, math.inf, error)


def near(name: str, value: float, target: float, tolerance: float, error: float = 0.0) -> Check:
    return within(name, value, target - tolerance, target + tolerance, error)


def bound_holds(name: str, curves: Iterable[RegretCurve]) -> Check:
    """Whether the regret is within its bound at every round of every curve, whatever its error."""
    ranges = np.array(
        [(curve.ratio_low, curve.worst_ratio, curve.ratio_high) for curve in curves], dtype=float
    )
    low, worst, high = ranges.max(axis=0).tolist()
    outcome: Decision = "holds" if high <= 1 else "fails" if low > 1 else "undecided"
    error = 0.0 if low == high else max(high - worst, worst - low)
    return Check(f"{RATIO}, {name}", worst, -math.inf, 1.0, error, outcome)


def long_enough(horizon: int) -> Check:
    """A short game can break a bound, but cannot support a claim about growth."""
    check = at_least("rounds played", horizon, SHORTEST_DECISIVE_HORIZON)
    return check.only_if(check.outcome == "holds", "the horizon is too short")


@dataclass(frozen=True)
class Rate:
    """A fit beside its theory. Those marked `decisive` say whether the claim's rate is attained."""

    series: str
    fit: Fit
    theory: float = math.nan
    tolerance: float = math.nan
    decisive: bool = False
    transient: float = 0.0  # rounds for which theory expects the curve to be far from its rate

    @property
    def check(self) -> Check:
        return self.within(self.theory - self.tolerance, self.theory + self.tolerance)

    def within(self, low: float, high: float) -> Check:
        """Whether the fit lies in this range. One that still drifts, or is short, does not fail."""
        fit = self.fit
        error = max(fit.high - fit.estimate, fit.estimate - fit.low)
        check = within(f"{fit.quantity.replace('_', ' ')}, {self.series}", fit.estimate, low, high, error)
        gap = max(low - fit.estimate, fit.estimate - high)
        late = fit.t_max >= max(SHORTEST_DECISIVE_HORIZON, self.transient)
        settled = late and gap > DRIFTS_TO_CONTRADICT * fit.drift
        return check.only_if(check.outcome != "fails" or settled, "the fit has not settled")


def growth(
    curve: RegretCurve,
    series: str,
    theory: float = math.nan,
    tolerance: float = math.nan,
    decisive: bool = False,
    transient: float = 0.0,
) -> Rate:
    """The curve's exponent of T, beside its theory."""
    return Rate(series, exponent(curve.rounds, curve.regret), theory, tolerance, decisive, transient)
