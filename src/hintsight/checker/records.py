"""The best plans so far.

A ratio that peaks in round 2 would hide all progress in round 900. So each era, a doubling of time, has records
of its own, with one for each kind of plan, which keeps the search from settling on one idea.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from hintsight.checker import growth
from hintsight.checker.plans import Plan
from hintsight.checker.scores import Score
from hintsight.numerics.arrays import Array


def eras(horizon: int) -> list[range]:
    """The rounds 1, 2, 3–4, 5–8 and so on, such that the last era is the horizon's second half."""
    ends = sorted({-(-horizon >> halvings) for halvings in range(horizon.bit_length() + 1)})
    return [range(start + 1, end + 1) for start, end in zip([0, *ends], ends, strict=False)]


@dataclass(frozen=True)
class Record:
    """The `whole` plan has this `ratio` after this `round`."""

    ratio: float
    round: int
    whole: Plan

    @property
    def plan(self) -> Plan:
        """The rounds that matter."""
        return self.whole.lasting(self.round)


@dataclass(frozen=True)
class Fault:
    """The learner or the bound failed in this plan's game."""

    message: str
    plan: Plan


@dataclass
class Records:
    eras: list[range]
    best: dict[tuple[int, str], Record] = field(default_factory=dict)  # by era and kind
    steady: tuple[float, Plan] | None = None  # the plan with the highest `growth.gain`
    games: Counter[str] = field(default_factory=Counter)
    work: float = 0.0
    notes: dict[str, None] = field(default_factory=dict)
    fault: Fault | None = None  # the first

    def offer(self, plan: Plan, ratios: Array, score: Score) -> None:
        starts = [era.start - 1 for era in self.eras if era.start <= len(ratios)]
        for index, peak in enumerate(np.maximum.reduceat(ratios, starts).tolist()):
            if (held := self.best.get((index, plan.kind))) is None or peak > held.ratio:
                era = self.eras[index]
                end = era.start + int(ratios[era.start - 1 : era.stop - 1].argmax())
                self.best[index, plan.kind] = Record(peak, end, plan)
        if len(ratios) == self.eras[-1][-1] and plan.steady:
            self._offer_steady(growth.gain(score), plan)

    def _offer_steady(self, gain: float, plan: Plan) -> None:
        if gain > (self.steady[0] if self.steady else -np.inf):
            self.steady = gain, plan

    def absorb(self, other: "Records") -> None:
        for key, record in other.best.items():
            if key not in self.best or record.ratio > self.best[key].ratio:
                self.best[key] = record
        if other.steady:
            self._offer_steady(*other.steady)
        self.games += other.games
        self.work += other.work
        self.notes |= other.notes
        self.fault = self.fault or other.fault

    def for_errand(self) -> "Records":
        """A copy, with its counts at zero."""
        return Records(self.eras, dict(self.best), self.steady)

    def ranked(self, era: int | None = None) -> list[Record]:
        """The best first, and the shorter of equals."""
        records = (record for (index, _), record in self.best.items() if era in (None, index))
        return sorted(records, key=lambda record: (-record.ratio, record.round))

    def peaks(self) -> list[float]:
        """Each era's highest ratio."""
        peaks = [-np.inf] * len(self.eras)
        for (era, _), record in self.best.items():
            peaks[era] = max(peaks[era], record.ratio)
        return peaks
