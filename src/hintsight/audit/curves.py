"""The regret curve of either game, and its ratio to a bound."""

import math
from dataclasses import dataclass

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.numerics.arrays import Array


def ratios(regret: Array, bound: Array) -> Array:
    """Regret/bound, which is above 1 exactly where the bound is broken.

    A bound that is not positive has no ratio: it counts as 0 where it holds, and as infinite where not.
    """
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        shares = regret / bound
    if np.min(bound) > 0:
        return shares
    return np.select([bound > 0, regret <= bound, regret > bound], [shares, 0.0, np.inf], np.nan)


@dataclass(frozen=True)
class RegretCurve:
    """The regret after some `rounds`. The truth lies within `error` of it.

    With a bound, `worst_ratio` is the largest regret/bound of every round played, saved or not, and the
    error leaves it between `ratio_low` and `ratio_high`. Without one they are NaN.
    """

    rounds: Array
    regret: Array
    error: Array
    bound: Array | None = None
    worst_ratio: float = math.nan
    worst_round: int = 0
    ratio_low: float = math.nan
    ratio_high: float = math.nan

    @property
    def horizon(self) -> int:
        return int(self.rounds[-1])

    @property
    def final_bound(self) -> float:
        return math.nan if self.bound is None else float(self.bound[-1])

    @property
    def final_ratio(self) -> float:
        """Regret/bound after the last round."""
        return math.nan if self.bound is None else float(ratios(self.regret[-1:], self.bound[-1:])[0])

    def at(self, round: int) -> float:
        """The regret after a saved round, and NaN after any other."""
        found = self.regret[self.rounds == round]
        return float(found[0]) if found.size else math.nan


class Recorder:
    """Builds a curve from blocks of rounds, in memory that does not grow with the game."""

    def __init__(self, saved: Array) -> None:
        self.saved = saved
        self.regret, self.error = np.full(len(saved), math.nan), np.zeros(len(saved))
        self.bound: Array | None = None
        self.worst, self.worst_round, self.low, self.high = -math.inf, 0, -math.inf, -math.inf

    def add(
        self, rounds: Array, regret: Array, error: Array | float = 0.0, bound: Array | None = None
    ) -> None:
        """`rounds` rise, and include every saved round in their range."""
        inside = slice(*np.searchsorted(self.saved, [rounds[0], rounds[-1] + 1]))
        rows = np.searchsorted(rounds, self.saved[inside])
        self.regret[inside], self.error[inside] = regret[rows], np.broadcast_to(error, len(rounds))[rows]
        if bound is None:
            return
        if self.bound is None:
            self.bound = np.full(len(self.saved), math.nan)
        self.bound[inside] = bound[rows]
        shares = ratios(regret, bound)
        row = int(shares.argmax())  # the first NaN, if there is one
        if shares[row] > self.worst or math.isnan(shares[row]):
            self.worst, self.worst_round = float(shares[row]), int(rounds[row])
        low = high = shares[row]
        if np.any(error):
            low, high = ratios(regret - error, bound).max(), ratios(regret + error, bound).max()
        self.low, self.high = float(np.maximum(self.low, low)), float(np.maximum(self.high, high))

    def curve(self) -> RegretCurve:
        if self.bound is None:
            return RegretCurve(self.saved, self.regret, self.error)
        return RegretCurve(
            self.saved, self.regret, self.error, self.bound, self.worst, self.worst_round, self.low, self.high
        )


def played(regret: Array, error: Array | float = 0.0, bound: Array | None = None) -> RegretCurve:
    """The curve of a game, from arrays with an entry for every round. It keeps the checkpoints."""
    recorder = Recorder(checkpoints(len(regret)))
    recorder.add(np.arange(1, len(regret) + 1), regret, error, bound)
    return recorder.curve()


def evaluated(
    rounds: Array, regret: Array, error: Array | float = 0.0, bound: Array | None = None
) -> RegretCurve:
    """The curve of a formula or an exact value, known only at these `rounds`."""
    recorder = Recorder(rounds)
    recorder.add(rounds, regret, error, bound)
    return recorder.curve()
