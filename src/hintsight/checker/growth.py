"""How fast a steady game's regret and its bound grow, and when the one would pass the other."""

import math

import numpy as np

from hintsight.checker.answer import SAME_RATE, Growth
from hintsight.checker.scores import Score
from hintsight.numerics.arrays import Array

SHORTEST = 32  # rounds that a fit needs
DOUBLINGS_AHEAD = 20


def _levels(values: Array) -> Array:
    """The means over the last three doublings of time. Unlike single rounds, they hide a pattern's period."""
    ends = [len(values) >> halvings for halvings in (3, 2, 1, 0)]
    return np.add.reduceat(values, ends[:-1]) / np.diff(ends)


def gain(score: Score) -> float:
    """What the regret gains in a doubling, as a share of the bound. A game with a high one has a telling rate."""
    if len(score.regret) < SHORTEST or not 0 < score.bound[-1] < math.inf:
        return -math.inf
    earlier, later = np.diff(_levels(score.regret))
    return float(min(later, 2 * earlier) / score.bound[-1])  # a gain that only starts late is no rate


def growth(score: Score | None) -> Growth:
    """a + c·T^b gains 2^b times as much in each doubling as in the one before."""
    if (
        score is None
        or len(score.bound) < SHORTEST
        or not np.isfinite(score.bound[len(score.bound) >> 3 :]).all()
    ):
        return Growth()
    regret, bound = _levels(score.regret), _levels(score.bound)
    exponents = _exponent(regret), _exponent(bound)
    if math.isnan(exponents[0]) or score.verdict == "refuted":
        return Growth(*exponents)
    theirs = 0.0 if math.isnan(exponents[1]) else exponents[1]
    ours = theirs if abs(exponents[0] - theirs) < SAME_RATE else exponents[0]
    steps = np.arange(1, DOUBLINGS_AHEAD + 1)
    regrets = regret[2] + (regret[2] - regret[1]) * np.cumsum(2 ** (min(ours, 1) * steps))
    bounds = bound[2] + (bound[2] - bound[1]) * np.cumsum(2 ** (theirs * steps))
    crossed = steps[regrets > bounds]
    return Growth(*exponents, len(score.regret) * 2.0 ** int(crossed[0]) if crossed.size else math.inf)


def _exponent(levels: Array) -> float:
    earlier, later = np.diff(levels)
    return math.log2(later / earlier) if min(earlier, later) > 1e-9 * abs(levels).max() else math.nan
