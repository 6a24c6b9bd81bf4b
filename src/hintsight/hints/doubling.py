"""Algorithm 1 without knowing α. The paper leaves this to an appendix that we lack, so the scheme is ours."""

import numpy as np

from hintsight.geometry.action_sets import ActionSet
from hintsight.hints import bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.terms import ORTHOGONAL
from hintsight.numerics.arrays import Array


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
        # No guess fits a wrong or missing hint, so such a round says nothing about α.
        if along >= self.guess * norm * (1 - bounds.MARGIN_ROUNDING) or along <= ORTHOGONAL * norm:
            self._learner.update(loss)
            return
        self.guess = self.lowered(along / norm)
        self.restarts, self._past_error = self.restarts + 1, self.error
        self._learner = AlgorithmOne(self.action_set, self.guess, self.loss_bound)

    def lowered(self, margin: float) -> float:
        """The first of the guess's halves that fits a round's margin."""
        return 2.0 ** -bounds.halvings(margin)
