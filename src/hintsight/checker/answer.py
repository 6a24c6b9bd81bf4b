"""What a check finds. It is plain data, so a study can store it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.audit.scores import Verdict
from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

SYMBOLS = {"dimension": "d", "alpha": "α"}
SHOWN = 6  # of the constants, in words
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
    hints: Array | None = None  # None in a game without hints
    comparator: Array | None = None  # the point that the regret is against, if the bound depends on it

    def rounds(self) -> dict[str, Any]:
        """The game in JSON's types, as the argument `rounds` of `check` takes it."""
        if not isinstance(self.losses, np.ndarray):
            raise InputError("on a continuum, give the witness's losses to api.play")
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
        return f"the regret grows {_like(self.regret)}, and the bound {_like(self.bound)}"

    @property
    def warning(self) -> str:
        if self.crossing < math.inf:
            return f". If that lasts, the bound will fail by round {self.crossing:,.0f}: try a longer horizon"
        return ". If that lasts, the bound cannot hold for ever" if self.is_faster else ""

    @property
    def is_faster(self) -> bool:
        """Whether the regret grows clearly faster than the bound."""
        return self.regret > SAME_RATE + (0 if math.isnan(self.bound) else self.bound)


def _like(exponent: float) -> str:
    if math.isnan(exponent):
        return "not at all"
    words = f"like T^{exponent:z.2f}"
    return f"{words} (about log T)" if abs(exponent) < 0.05 else words


@dataclass(frozen=True)
class Constant:
    """The least factor by which the bound had to be multiplied, in the second half of a game of this horizon."""

    horizon: int
    constant: float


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
    tested: float = 1.0  # the share of the rounds played in which the bound was finite
    constants: list[Constant] = field(default_factory=list)  # of a bound that is claimed up to a constant
    constants_exponent: float = math.nan  # b, if they grow like T^b
    options: dict[str, Any] = field(default_factory=dict)  # the dimension, and what `replay` must be told
    replay: str = ""  # the Python call that plays the witness again

    def __bool__(self) -> bool:
        return self.verdict == "supported"

    def __repr__(self) -> str:
        call = [("replay", self.replay)] if self.verdict == "refuted" else []
        return "\n".join(f"{heading}: {words}" for heading, words in self.lines() + call)

    def lines(self) -> list[tuple[str, str]]:
        """The answer in words, under headings."""
        lines = [("verdict", f"{self.verdict}. {self.meaning}."), ("theorem", self.setting)]
        if self.constants:
            ladder = ", ".join(
                f"{each.constant:.3g} at T = {each.horizon:,}" for each in self.constants[-SHOWN:]
            )
            lines.append(("least constant", ladder))
        else:
            lines.append(("worst regret/bound", self._worst))
        if self.tested < 1:
            lines.append(("tested", f"the bound was finite in {100 * self.tested:.3g}% of the rounds played"))
        warns = self.verdict != "refuted" and not self.constants
        lines += [
            ("growth", str(self.growth) + (self.growth.warning if warns else "")),
            ("counterexample" if self.verdict == "refuted" else "worst game", self.witness.description),
            ("games searched", ", ".join(f"{count:,} {kind}" for kind, count in self.searched.items())),
        ]
        if self.runs > 1:
            mean = f"The learner is random, so its regret is a mean of {self.runs:,} runs that the search never saw."
            lines.append(("note", mean))
        return lines + [("note", note) for note in self.notes]

    def summary(self) -> dict[str, Any]:
        """All but the game's rounds and its curve."""
        fields = {name: value for name, value in vars(self).items() if name != "curve"}
        case = {name: value for name, value in vars(self.witness).items() if name not in ("losses", "hints")}
        return fields | {
            "growth": vars(self.growth),
            "witness": case,
            "constants": list(map(vars, self.constants)),
        }

    @property
    def meaning(self) -> str:
        if self.verdict == "refuted":
            return "The bound is false"
        if not self.tested:
            return "The bound was infinite in every round, so nothing was tested"
        if self.constants and self.verdict == "supported":
            return "The least constant levels off, which proves nothing: it may yet grow in longer games"
        if self.constants and math.isnan(self.constants_exponent):
            return "Too few horizons have a finite constant to tell whether it levels off"
        if self.constants:
            steady = ", and one steady game's regret outgrows the bound" if self.growth.is_faster else ""
            return f"The least constant still grows like T^{self.constants_exponent:.2f}{steady}"
        if self.verdict == "supported":
            return "No game broke the bound, which proves nothing: a game that was not tried still may"
        return "The worst game is too close to the bound to tell"

    @property
    def _worst(self) -> str:
        worst = f"{self.worst_ratio:.4g}" + (f" ± {self.error:.1g}" if self.error >= 5e-5 else "")
        worst += f", after round {self.worst_round:,}"
        # A search that broke the bound early on has stopped before it looked much further.
        if math.isfinite(self.long_run_ratio) and (self.verdict != "refuted" or self.long_run_ratio > 1):
            worst += f"; {self.long_run_ratio:.4g} in the long run"
        return worst


class Answers(list[Answer]):
    """One for each value of a swept parameter. True only if all are, so that a test can assert it too."""

    def __bool__(self) -> bool:
        return all(self)

    def __repr__(self) -> str:
        return "\n\n".join([*map(repr, self), *self.trends()])

    def swept(self) -> list[str]:
        """Which of the dimension and α differ among the answers."""
        return [name for name in SYMBOLS if len({answer.options.get(name) for answer in self} - {None}) > 1]

    def exponents(self) -> dict[str, float]:
        """For each of those, b if the worst ratio at the longest horizons goes as its power b."""
        found = {}
        for name in self.swept():
            worst: dict[float, float] = {}
            # A refutation ends the search early, so its ratio says little.
            for answer in self:
                if name in answer.options and answer.verdict != "refuted":
                    size = answer.options[name]
                    worst[size] = max(worst.get(size, 0), answer.long_run_ratio)
            if len(worst) > 1 and all(0 < ratio < math.inf for ratio in worst.values()):
                found[name] = power(list(worst), list(worst.values()))
        return found

    def trends(self) -> list[str]:
        """In words, since a ratio that grows with d or with 1/α shows a missing factor."""
        trends = []
        for name, exponent in self.exponents().items():
            trends.append(f"In the long run, regret/bound goes as {SYMBOLS[name]}^{exponent:z.2f}.")
            if (exponent if name == "dimension" else -exponent) > SAME_RATE:
                trends[-1] += " The bound may lack such a factor."
        return trends


def power(sizes: Sequence[float], values: Sequence[float]) -> float:
    """The exponent b of the power law that fits the values best."""
    return float(np.polyfit(np.log(sizes), np.log(np.maximum(values, 1e-300)), 1)[0])
