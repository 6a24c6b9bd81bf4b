"""What a check finds. It is plain data, so a study can store it."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from hintsight.audit.curves import RegretCurve
from hintsight.numerics.arrays import Array

Verdict = Literal["supported", "refuted", "inconclusive"]
SAME_RATE = 0.1  # lower-order terms can part two exponents by this much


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

    def __str__(self) -> str:
        if math.isnan(self.regret):
            return "no rate was identified: no steady game is long enough and has a regret that keeps growing"
        regret, bound = (
            "not at all"
            if math.isnan(b)
            else f"like T^{round(b, 2) + 0:.2f}" + " (about log T)" * (abs(b) < 0.05)
            for b in (self.regret, self.bound)
        )
        return f"the regret grows {regret}, and the bound {bound}"

    @property
    def warning(self) -> str:
        if self.crossing < math.inf:
            return f". If that lasts, the bound will fail by round {self.crossing:,.0f}: try a longer horizon"
        faster = self.regret > SAME_RATE + (0 if math.isnan(self.bound) else self.bound)
        return ". If that lasts, the bound cannot hold for ever" if faster else ""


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
    learner: str  # its name, as `replay` takes it
    setting: str  # the learner, the set and the assumptions, in words
    searched: dict[str, int]  # the number of games of each kind
    runs: int  # over which a random learner's regret is averaged; 1 for any other
    notes: list[str]

    def __bool__(self) -> bool:
        return self.verdict == "supported"

    def __repr__(self) -> str:
        return "\n".join(f"{heading}: {words}" for heading, words in self.lines())

    def lines(self) -> list[tuple[str, str]]:
        """The answer in words, under headings."""
        meaning = {
            "refuted": "The bound is false",
            "supported": "No game broke the bound, which proves nothing: a game that was not tried still may",
            "inconclusive": "The worst game is too close to the bound to tell",
        }
        worst = f"{self.worst_ratio:.4g}" + (f" ± {self.error:.1g}" if self.error >= 5e-5 else "")
        worst += f", after round {self.worst_round:,}"
        # A search that broke the bound early on has stopped before it looked much further.
        if math.isfinite(self.long_run_ratio) and (self.verdict != "refuted" or self.long_run_ratio > 1):
            worst += f"; {self.long_run_ratio:.4g} in the long run"
        searched = ", ".join(f"{count:,} {kind}" for kind, count in self.searched.items())
        luck = (
            f"The learner is random, so its regret is a mean of {self.runs:,} runs that the search never saw."
        )
        return [
            ("verdict", f"{self.verdict}. {meaning[self.verdict]}."),
            ("theorem", self.setting),
            ("worst regret/bound", worst),
            ("growth", str(self.growth) + self.growth.warning * (self.verdict != "refuted")),
            ("counterexample" if self.verdict == "refuted" else "worst game", self.witness.description),
            ("games searched", searched),
            *(("note", note) for note in [luck] * (self.runs > 1) + self.notes),
        ]

    def summary(self) -> dict[str, Any]:
        """All but the arrays."""
        fields = {name: value for name, value in vars(self).items() if name != "curve"}
        case = {name: value for name, value in vars(self.witness).items() if name not in ("losses", "hints")}
        return fields | {"growth": vars(self.growth), "witness": case}


class Answers(list[Answer]):
    """One for each value of a swept parameter. True only if all are, so that a test can assert it too."""

    def __bool__(self) -> bool:
        return all(self)

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self))
