"""Claims, the checks that they face, and how these decide a verdict."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from hintsight.rates import Fit, exponent
from hintsight.study import Record, Results

HINT_PAPER = "Online Learning with a Hint"
HEDGE_PAPER = "The Hedge Algorithm on a Continuum"
BEYOND = "Past the papers"  # numerical evidence, kept apart from the replication

SHORTEST_DECISIVE_HORIZON = 1024  # below it a fit can agree with a rate, but not contradict it
DRIFTS_TO_CONTRADICT = 16  # a fit that misses the theory by fewer drifts than this may yet reach it

Outcome = Literal["holds", "fails", "undecided"]
Verdict = Literal["supported", "refuted", "inconclusive", "unchecked"]


@dataclass(frozen=True)
class Check:
    """A measured value, its numerical error, and the range that it must lie in."""

    name: str
    value: float
    low: float
    high: float
    error: float
    outcome: Outcome
    reason: str = ""

    def only_if(self, condition: bool, reason: str) -> "Check":
        """Undecided unless `condition` holds, such as a horizon long enough for the check to mean much."""
        return self if condition else replace(self, outcome="undecided", reason=reason)


def within(name: str, value: float, low: float, high: float, error: float = 0.0) -> Check:
    """Holds or fails only if every value within `error` would. NaN is undecided."""
    least, most = value - error, value + error
    outcome: Outcome = (
        "holds" if low <= least and most <= high else "fails" if most < low or least > high else "undecided"
    )
    return Check(name, float(value), float(low), float(high), float(error), outcome)


def at_most(name: str, value: float, limit: float, error: float = 0.0) -> Check:
    return within(name, value, -math.inf, limit, error)


def at_least(name: str, value: float, limit: float, error: float = 0.0) -> Check:
    return within(name, value, limit, math.inf, error)


def near(name: str, value: float, target: float, tolerance: float, error: float = 0.0) -> Check:
    return within(name, value, target - tolerance, target + tolerance, error)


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


@dataclass(frozen=True)
class Witness:
    """A case to replay: the study's `experiment(**parameters)` returns one record that has `numbers`."""

    description: str
    experiment: str
    parameters: Record
    numbers: dict[str, float]


@dataclass(frozen=True)
class Finding:
    """What the results say about a claim.

    `checks` are what the claim predicts. `controls` are the same checks on something known to be wrong, and
    must fail. `premises` are what the experiment needs in order to count, such as a solver's accuracy.
    `evidence` names the numbers that the write-up may quote.
    """

    checks: Sequence[Check] = ()
    controls: Sequence[Check] = ()
    premises: Sequence[Check] = ()
    rates: Sequence[Rate] = ()
    constants: dict[str, float] = field(default_factory=dict)
    evidence: dict[str, float] = field(default_factory=dict)
    worst_ratio: float | None = None  # of regret to bound, over every round of every run
    witness: Witness | None = None
    unchecked: str = ""  # why the claim cannot be checked

    @property
    def verdict(self) -> Verdict:
        if self.unchecked:
            return "unchecked"
        if not _all(self.premises, "holds"):
            return "inconclusive"
        if any(check.outcome == "fails" for check in self.checks):
            return "refuted"
        if self.checks and self.controls and _all(self.checks, "holds") and _all(self.controls, "fails"):
            return "supported"
        return "inconclusive"

    @property
    def attained(self) -> str | None:
        """Whether an adversary forces the claimed rate, which is another finding than the bound holding."""
        checks = [rate.check for rate in self.rates if rate.decisive]
        if not checks:
            return None
        if _all(self.premises, "holds"):
            if any(check.outcome == "fails" for check in checks):
                return "no"
            if _all(checks, "holds"):
                return "yes"
        return "inconclusive"


def growth(run: Record, series: str, theory: float, tolerance: float, decisive: bool = False) -> Rate:
    """The exponent of a run that has `rounds` and `regret`, beside its theory."""
    return Rate(series, exponent(run["rounds"], run["regret"]), theory, tolerance, decisive)


def long_enough(horizon: int) -> Check:
    """A short game can break a bound, but cannot support a claim about growth."""
    check = at_least("rounds played", horizon, SHORTEST_DECISIVE_HORIZON)
    return check.only_if(check.outcome == "holds", "the horizon is too short")


def stays_within_bound(name: str, runs: Sequence[Record]) -> Check:
    """Whether every run's `worst_ratio` is at most 1, within its `ratio_error` if it has one."""
    worst, highest = worst_ratio(runs), max(run["worst_ratio"] + run.get("ratio_error", 0) for run in runs)
    return at_most(f"regret/bound, {name}", worst, 1, highest - worst)


def worst_ratio(runs: Sequence[Record]) -> float:
    return float(np.max([run["worst_ratio"] for run in runs]))


def _all(checks: Sequence[Check], outcome: Outcome) -> bool:
    return all(check.outcome == outcome for check in checks)


@dataclass(frozen=True)
class Claim:
    """A statement from a source, and the function that judges it. Texts are plain, with $maths$.

    `code` holds the dotted names of what implements it. `erratum` says what is wrong with the source, of
    which kind, and gives the corrected statement; it is shown whatever the verdict.
    """

    judge: Callable[[Results], Finding]
    id: str
    work: str
    location: str
    title: str
    statement: str
    assumptions: Sequence[str] = ()
    code: Sequence[str] = ()
    erratum: str = ""
    headline: bool = False


def claim(id: str, **description: Any) -> Callable[[Callable[[Results], Finding]], Claim]:
    """Declares a claim in a study's claims.py. The id must be a literal: planning reads it unimported."""
    return lambda judge: Claim(judge, id, **description)


@dataclass(frozen=True)
class Table:
    """Rows that the pipeline writes as CSV and LaTeX. Headings may hold $maths$; cells are text or numbers."""

    rows: Callable[[Results], list[Record]]
    name: str
    caption: str


def table(name: str, caption: str) -> Callable[[Callable[[Results], list[Record]]], Table]:
    """Declares a table in a study's claims.py."""
    return lambda rows: Table(rows, name, caption)
