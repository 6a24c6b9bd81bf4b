"""Holds curves to a game's exact values. The other lower bounds are judged with it too."""

import math
from functools import partial

import numpy as np

from hintsight.audit import claims as evidence
from hintsight.audit.checks import Check, at_least, at_most
from hintsight.numerics.arrays import Array
from hintsight.study import Record, Records

EXPONENT_TOLERANCE = 0.01
ZERO = 1e-6  # a regret that is only rounding and the solvers' error, with losses of size 1
RESOLUTION = 1e-4  # the error of a value that is fitted, over the value

growth = partial(evidence.growth, tolerance=EXPONENT_TOLERANCE)


def at(run: Record, rounds: int) -> float:
    """The regret at that horizon, or NaN if the curve does not reach it."""
    return float(dict(zip(run["rounds"], run["regret"], strict=True)).get(rounds, math.nan))


def excess(run: Record, values: Record) -> tuple[Array, float]:
    """The run's regret less the value at each horizon that both have, and the values' error there."""
    _, ours, theirs = np.intersect1d(run["rounds"], values["rounds"], return_indices=True)
    return run["regret"][ours] - values["regret"][theirs], values["error"][theirs].max()


def not_below(name: str, runs: list[Record], values: Record) -> Check:
    gaps, errors = zip(*(excess(run, values) for run in runs), strict=True)
    return at_least(f"regret less the value, {name}", np.concatenate(gaps).min(), -ZERO, max(errors))


def not_above(name: str, run: Record, values: Record) -> Check:
    return at_most(
        f"regret less the value, {name}", excess(run, values)[0].max(), ZERO + values["error"].max()
    )


def is_zero(name: str, values: Record) -> Check:
    return at_most(f"value, {name}", np.abs(values["regret"]).max(), ZERO, values["error"].max())


def resolved(name: str, values: Record) -> Check:
    return at_most(f"error/value, {name}", values["error"][-1] / abs(values["regret"][-1]), RESOLUTION)


def learner_checks(runs: Records, values: Record) -> list[Check]:
    return [
        not_below("learners against the minimax adversary", runs.where(kind="duel"), values),
        not_below("learners' exact worst cases", runs.where(kind="worst case"), values),
    ]


def weak_adversary(runs: Records, values: Record) -> Check:
    return not_below(
        "the naive strategy against alternating losses", runs.where(kind="weak adversary"), values
    )


def value_is_attained(runs: Records, values: Record) -> Check:
    return not_above("the minimax player", runs.one(kind="duel", learner="minimax player"), values)


def learner_rows(runs: Records) -> list[Record]:
    """Each learner's regret in the longest game against the minimax adversary. NaN: not computed."""
    rows = []
    for duel in runs.where(kind="duel"):
        own, rounds = runs.where(learner=duel["learner"]), int(duel["rounds"][-1])
        worst, benign = (
            [at(run, rounds) for run in own.where(kind=kind)] for kind in ("worst case", "benign")
        )
        rows.append(
            {
                "learner": duel["learner"],
                "$T$": rounds,
                "minimax adversary": duel["regret"][-1],
                "exact worst case": max(worst, default=math.nan),
                "fair signs, mean of runs": np.mean(benign or math.nan),
            }
        )
    return rows
