"""Exact minimax and Bayes regret on the disc, and the learners beside them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import roots_jacobi

from hintsight.geometry.action_sets import LpBall
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.surrogate import SurrogateDescent
from hintsight.hints.values import records
from hintsight.hints.values.bayes import beta_regret
from hintsight.study import Record

DISC = LpBall(2)
EWOO_SHARE = 32  # Algorithm 1's exact worst case takes an integral at each state, so it is this much shorter


def _bayes_slope(margin: float, shape: float) -> float:
    """The Bayes regret's limiting slope in ln T: E[h''(b)·b(1−b)]/2 over the prior of the bias b.

    h(b) is the norm of the mean loss, and b(1−b)/t the posterior's variance after t rounds.
    """
    tilts, weights = roots_jacobi(400, shape - 1, shape - 1)
    norms = np.sqrt(margin**2 + (1 - margin**2) * tilts**2)
    return np.average(margin**2 * (1 - margin**2) * (1 - tilts**2) / (2 * norms**3), weights=weights)


def disc(
    margin: float, horizon: int, played: int, prior_shape: float, bayes_horizon: int, seed: int, seeds: int
) -> Iterator[Record]:
    losses, rounds = records.signed_pair(margin), records.horizons(bayes_horizon)
    yield {"game": "pair"} | records.value_record(DISC, losses, horizon)
    yield {"game": "ray"} | records.value_record(DISC, np.outer([1, 0.3], losses[0]), played)
    yield records.draws_record(DISC, losses, horizon)
    regret = beta_regret(DISC, losses, prior_shape, rounds)
    yield {"kind": "Bayes", "rounds": rounds, "regret": regret, "slope": _bayes_slope(margin, prior_shape)}

    algorithm_one: records.Maker = partial(AlgorithmOne, margin=margin)
    makers = {**records.LEARNERS, "Algorithm 1": algorithm_one, "surrogate descent": SurrogateDescent}
    yield from records.learner_records(DISC, makers, margin, played, seed, seeds)
    short = max(played // EWOO_SHARE, 1)
    yield {"learner": "Algorithm 1"} | records.worst_record(DISC, algorithm_one, losses, short)
