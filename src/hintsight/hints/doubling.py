"""Algorithm 1 without knowing α. The paper leaves this to an appendix that we lack, so the scheme is ours."""

import math

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.bounds import theorem_3_3
from hintsight.hints.game import Bound
from hintsight.numerics.arrays import Array

ROUNDING = 1e-12  # a margin of exactly ½ must not be taken for less


class DoublingAlgorithmOne:
    """Guesses α = 1. When a round's margin falls short, halves the guess until it fits, and starts afresh."""

    def __init__(self, action_set: ActionSet, loss_bound: float = 1.0) -> None:
        self.action_set, self.loss_bound = action_set, loss_bound
        self.guess, self.restarts, self._past_error = 1.0, 0, 0.0
        self._learner = AlgorithmOne(action_set, self.guess, loss_bound)

    @property
    def error(self) -> float:
        return self._past_error + self._learner.error

    def act(self, hint: Array) -> Array:
        self._hint = np.array(hint, dtype=float)
        return self._learner.act(hint)

    def update(self, loss: Array) -> None:
        along, norm = loss @ self._hint, np.linalg.norm(loss)
        if along >= self.guess * norm * (1 - ROUNDING):
            self._learner.update(loss)
            return
        if along <= 0:
            raise InputError("the doubling trick needs hints with a positive margin")
        self.guess = 2.0 ** -_halvings(along / norm)
        self.restarts, self._past_error = self.restarts + 1, self.error
        self._learner = AlgorithmOne(self.action_set, self.guess, self.loss_bound)


def _halvings(margin: float) -> int:
    return math.ceil(-math.log2(margin * (1 + ROUNDING)))


def doubling_bound(action_set: ActionSet, margin: float, loss_bound: float = 1.0) -> Bound:
    """(2^(K+1) − 1)·B₁(T) + 2GRK, where K = ⌈log₂(1/α)⌉ and B_a is Theorem 3.3's bound for margin a.

    The regret is at most the sum of the epochs' regrets. An epoch with guess 2^−k sees only that margin or
    more, so it costs at most 2^k·B₁, and k ≤ K. The round that ends it costs at most 2GR.
    As 2^K < 2/α, the first term is below 4·B_α.
    """
    halvings, unit_margin = _halvings(margin), theorem_3_3(action_set, 1.0, loss_bound)
    dropped = 2 * loss_bound * action_set.outer_radius * halvings
    return lambda rounds: (2 ** (halvings + 1) - 1) * unit_margin(rounds) + dropped
