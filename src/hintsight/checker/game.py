"""What the search asks of a game. It knows nothing else of hints, sets or losses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from hintsight.audit.scores import Score
from hintsight.numerics.arrays import Array
from hintsight.user.runs import Runs
from hintsight.user.theorems import Theorem


class Plan(Protocol):
    """What an adversary will do in each of `horizon` rounds. The learner is told that horizon."""

    @property
    def kind(self) -> str:
        """The family of the plan that this one descends from."""

    @property
    def horizon(self) -> int: ...

    @property
    def is_steady(self) -> bool:
        """Whether it repeats itself from early on, so that its regret has a rate."""

    @property
    def parts(self) -> int:
        """How many different rounds must be spelled out to tell it."""

    @property
    def digits(self) -> int:
        """How many digits that takes."""

    def lasting(self, horizon: int) -> Self:
        """The same plan, cut short or carried on."""


@dataclass(frozen=True, eq=False)
class Trial:
    """A plan as it was played, with its mean score over that many `runs`.

    `work` is counted in rounds of a plain NumPy learner.
    """

    plan: Any
    score: Score
    runs: int
    work: float
    losses: Any
    hints: Array | None = None


class Game(Protocol):
    theorem: Theorem
    runs: Runs

    def work(self, horizon: int) -> float:
        """Roughly what one run costs. Seconds would make the answer depend on the machine."""

    def openings(self, horizon: int) -> Iterator[Plan]:
        """The adversaries of the known lower bounds, the most telling first."""

    def draw(self, horizon: int, rng: np.random.Generator) -> Plan:
        """A random plan."""

    def mutate(self, trial: Trial, rng: np.random.Generator) -> Plan:
        """The trial's plan after a small random change."""

    def stretch(self, plan: Any, horizon: int, rng: np.random.Generator) -> Plan:
        """A guess at what the plan becomes at another horizon."""

    def play(self, plan: Any, draws: Sequence[int], thorough: bool = False) -> Trial:
        """Plays a new learner: once, or once for each seed in `draws` if it is random.

        Raises InputError if the learner or the bound fails. Only a `thorough` score is fit to be reported.
        """

    def cumulative_loss(self, trial: Trial, rng: np.random.Generator | None) -> Array:
        """The learner's cumulative loss in one more run of the trial's rounds."""

    def fixed(self, trial: Trial) -> Plan:
        """The plan that plays the trial's rounds as `replay` would read them, whatever the learner does."""

    def simpler(self, plan: Any) -> Iterator[Plan]:
        """Candidates for a plainer counterexample, the boldest first."""

    def describe(self, plan: Any) -> str: ...

    def why_skipped(self, plan: Any) -> str:
        """Why a failure of the learner or the bound in this plan is no fault, if it is none."""
