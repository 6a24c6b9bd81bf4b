"""A theorem that is true, on the Euclidean ball.

hintsight check examples/theorems/surrogate_descent.py --set l2
"""

import numpy as np


class SurrogateDescent:
    """Leans from an inner point against the hint, which makes the loss strongly convex in that point."""

    def __init__(self, action_set):
        self.action_set = action_set
        self.inner, self.curvature = np.zeros(action_set.dimension), 0.0

    def act(self, hint):
        self.hint = hint
        return self.inner - (1 - self.inner @ self.inner) / 2 * hint

    def update(self, loss):
        along_hint = loss @ self.hint
        self.curvature += along_hint
        if self.curvature > 0:
            gradient = loss + along_hint * self.inner
            self.inner = self.action_set.project(self.inner - gradient / self.curvature)


def bound(game):
    return 2 * game.loss_bound / game.margin * (1 + np.log(game.rounds))
