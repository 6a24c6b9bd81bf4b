"""Games of learners that are random, and whose bounds speak of the mean run."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from scipy.special import stdtrit

from hintsight.audit.curves import RegretCurve, played
from hintsight.audit.ladders import across
from hintsight.continuum.game import DensityLearner, PointLearner, Setting, play
from hintsight.continuum.losses.sequences import Losses
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_questions.results import Runs

CONFIDENCE = 0.999  # that a mean lies within its error of the expected regret

Maker = Callable[[np.random.Generator], DensityLearner | PointLearner]


def repeated(
    setting: Setting, learner: Maker, losses: Losses, bound: Array, seed: int, seeds: int
) -> tuple[RegretCurve, Array]:
    """The mean regret, held to `bound` at every round, and each run's last regret."""
    rngs = (generator(seed, "questions", setting.horizon, run) for run in range(seeds))
    outcomes = [
        play(setting.domain, learner(rng), losses, loss_bound=setting.loss_bound, lipschitz=setting.lipschitz)
        for rng in rngs
    ]
    regrets = np.array([outcome.regret for outcome in outcomes])
    margin = stdtrit(seeds - 1, (1 + CONFIDENCE) / 2) * regrets.std(axis=0, ddof=1) / math.sqrt(seeds)
    return played(regrets.mean(axis=0), margin + outcomes[0].error, bound), regrets[:, -1]


def ladder(games: Iterable[tuple[RegretCurve, Array]]) -> Runs:
    means, finals = zip(*games, strict=True)
    return Runs(across(means), np.transpose(finals))
