"""What a check finds. It is plain data, so a study can store it."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from hintsight.audit.curves import RegretCurve
from hintsight.numerics.arrays import Array

Verdict = Literal["supported", "refuted", "inconclusive"]


@dataclass(frozen=True)
class Case:
    """A game that can be played again. After its `round`, regret/bound is `ratio`, the highest that it gets."""

    description: str
    round: int
    regret: float
    bound: float
    ratio: float
    losses: Any  # a row a round; on a continuum, what `api.play` takes
    hints: Array | None = None

    def rounds(self) -> dict[str, Any]:
        """The game in JSON's types, as the argument `rounds` of `check` takes it."""
        return {"losses": self.losses.tolist(), "hints": None if self.hints is None else self.hints.tolist()}


@dataclass(frozen=True)
class Growth:
    """The exponents b of T^b that fit a game's regret and its bound. b is 0 for log T, and NaN for no growth."""

    regret: float = math.nan
    bound: float = math.nan
    crossing: float = math.inf  # the round at which the regret would pass the bound, if both went on so


@dataclass(frozen=True, repr=False)
class Answer:
    """It is true exactly if the verdict is `supported`, so a test can assert it."""

    verdict: Verdict
    worst_ratio: float  # of regret to bound, in any round of any game
    worst_round: int
    error: float  # of the worst ratio, where the learner integrates or is random
    long_run_ratio: float  # the worst in the second half of the horizon
    growth: Growth  # in the steady game whose regret gains most on the bound
    witness: Case  # the worst game, which is shrunk if it refutes the bound
    curve: RegretCurve  # of the worst game
    learner: str
    setting: str  # the set and the assumptions, in words
    searched: dict[str, int]  # the number of games of each kind
    runs: int  # over which a random learner's regret is averaged; 1 for any other
    notes: list[str]

    def __bool__(self) -> bool:
        return self.verdict == "supported"
