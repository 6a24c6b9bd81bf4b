"""A played game held to its bound, in either paper's setting."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hintsight.audit import curves
from hintsight.checker.answer import Answer, Case, Growth, Verdict
from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

STANDARD_ERRORS = 4  # in the error of a mean
FEWEST_RUNS, MOST_RUNS = 64, 4096  # of a random learner, for a verdict


def mean_and_error(runs: Array) -> tuple[Array, Array]:
    """Of a random learner's regret, which has a row a run."""
    return runs.mean(axis=0), STANDARD_ERRORS * runs.std(axis=0, ddof=1) / np.sqrt(len(runs))


@dataclass(frozen=True, eq=False)
class Score:
    """An entry for each round. The true regret lies within `error` of `regret`."""

    regret: Array
    error: Array
    bound: Array

    @classmethod
    def of(cls, regret: Array, error: Array, bound: Array, rounding: Array) -> "Score":
        """A regret that passes the bound by no more than `rounding` has met it exactly."""
        if bound.min() == -np.inf:
            raise InputError(f"the bound is -inf in round {bound.argmin() + 1}")
        return cls(np.where((regret > bound) & (regret <= bound + rounding), bound, regret), error, bound)

    @cached_property
    def ratios(self) -> Array:
        return curves.ratios(self.regret, self.bound)

    @cached_property
    def sure_ratios(self) -> Array:
        """What the ratios are at least."""
        return curves.ratios(self.regret - self.error, self.bound) if self.error.any() else self.ratios

    @property
    def likely_ratios(self) -> Array:
        """Less half the error, to rank a random learner's games without chasing luck."""
        return curves.ratios(self.regret - self.error / 2, self.bound)

    @property
    def verdict(self) -> Verdict:
        if self.sure_ratios.max() > 1:
            return "refuted"
        return "supported" if (self.regret + self.error <= self.bound).all() else "inconclusive"

    @property
    def worst_round(self) -> int:
        return int((self.sure_ratios if self.verdict == "refuted" else self.ratios).argmax()) + 1

    @property
    def worst_ratio(self) -> float:
        return float(self.ratios[self.worst_round - 1])

    @property
    def ratio_error(self) -> float:
        row = self.worst_round - 1
        return float(self.error[row] / self.bound[row]) if self.bound[row] > 0 else 0.0

    @property
    def long_run_ratio(self) -> float:
        return float(self.ratios[len(self.ratios) // 2 :].max())

    def curve(self) -> curves.RegretCurve:
        return curves.played(self.regret, self.error, self.bound)

    def case(self, game: str, losses: Any, hints: Array | None = None) -> Case:
        """`game` says in words what is played."""
        round_ = self.worst_round
        regret, error, bound = (float(values[round_ - 1]) for values in (self.regret, self.error, self.bound))
        digits = next((digits for digits in (4, 6, 9) if f"{regret:.{digits}g}" != f"{bound:.{digits}g}"), 4)
        measured = f"{regret:.{digits}g}" + (f" ± {error:.1g}" if error > 5e-5 * abs(regret) else "")
        outcome = f"after round {round_:,} the regret is {measured}, and the bound is {bound:.{digits}g}"
        return Case(
            f"{game[0].upper()}{game[1:]}: {outcome}.", round_, regret, bound, self.worst_ratio, losses, hints
        )

    def answer(self, witness: Case, learner: str, setting: str, runs: int) -> Answer:
        """What this game alone says."""
        return Answer(
            verdict=self.verdict,
            worst_ratio=self.worst_ratio,
            worst_round=self.worst_round,
            error=self.ratio_error,
            long_run_ratio=self.long_run_ratio,
            growth=Growth(),
            witness=witness,
            curve=self.curve(),
            learner=learner,
            setting=setting,
            searched={"given": 1},
            runs=runs,
            notes=[],
        )
