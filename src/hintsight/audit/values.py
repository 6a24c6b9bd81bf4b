"""Holds curves to a game's exact values, for the lower bounds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hintsight.audit.checks import Check, at_least, at_most
from hintsight.audit.curves import RegretCurve
from hintsight.numerics.arrays import Array
from hintsight.study import Record

ZERO = 1e-6  # a regret that is only rounding and the solvers' error, with losses of size 1
RESOLUTION = 1e-4  # the error of a value that is fitted, over the value


@dataclass(frozen=True)
class Contender:
    """How one learner fares on two losses. What was not computed is None."""

    learner: str
    duels: RegretCurve  # against each horizon's minimax adversary
    worst_case: RegretCurve | None = None  # over all 2^T sequences
    fair_signs: list[RegretCurve] | None = None  # one curve for each random run


@dataclass(frozen=True)
class Contest:
    contenders: list[Contender]
    minimax_player: RegretCurve  # against each horizon's minimax adversary

    def of(self, learner: str) -> Contender:
        (found,) = (contender for contender in self.contenders if contender.learner == learner)
        return found

    def premises(self, values: RegretCurve) -> list[Check]:
        """What the value's definition makes true. A failure is a fault of ours, and refutes no theorem."""
        worst_cases = [each.worst_case for each in self.contenders if each.worst_case]
        duels = [self.minimax_player, *(each.duels for each in self.contenders)]
        return [
            not_below("learners against the minimax adversary", duels, values),
            not_below("learners' exact worst cases", worst_cases, values),
            not_above("the minimax player", self.minimax_player, values),
        ]

    def rows(self) -> list[Record]:
        """Each learner's regret in the longest game. NaN stands for what was not computed."""
        horizon = self.minimax_player.horizon
        return [
            {
                "Learner": each.learner,
                "$T$": horizon,
                "Minimax adversary": each.duels.at(horizon),
                "Exact worst case": each.worst_case.at(horizon) if each.worst_case else math.nan,
                "Fair signs": np.mean([run.at(horizon) for run in each.fair_signs or []] or math.nan),
            }
            for each in [*self.contenders, Contender("The minimax player", self.minimax_player)]
        ]


def _excess(curve: RegretCurve, values: RegretCurve) -> tuple[Array, float]:
    """The regret less the value at each horizon that both have, and the values' error there."""
    _, ours, theirs = np.intersect1d(curve.rounds, values.rounds, return_indices=True)
    return curve.regret[ours] - values.regret[theirs], values.error[theirs].max()


def not_below(name: str, curves: Iterable[RegretCurve], values: RegretCurve) -> Check:
    gaps, errors = zip(*(_excess(curve, values) for curve in curves), strict=True)
    return at_least(f"regret less the value, {name}", np.concatenate(gaps).min(), -ZERO, max(errors))


def not_above(name: str, curve: RegretCurve, values: RegretCurve) -> Check:
    gaps, _ = _excess(curve, values)
    return at_most(f"regret less the value, {name}", gaps.max(), ZERO + values.error.max())


def is_zero(name: str, values: RegretCurve) -> Check:
    return at_most(f"value, {name}", np.abs(values.regret).max(), ZERO, values.error.max())


def resolved(name: str, values: RegretCurve) -> Check:
    return at_most(f"error/value, {name}", values.error[-1] / abs(values.regret[-1]), RESOLUTION)
