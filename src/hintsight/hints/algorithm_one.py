"""Algorithm 1: EWOO on the virtual losses, with its point pushed along −v to the boundary."""

from typing import Any

import numpy as np

from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.virtual_ewoo import VirtualEWOO
from hintsight.numerics.arrays import Array


class AlgorithmOne:
    """Algorithm 1 on an ellipsoid, or an L_p ball with 1 < p ≤ 2, for margin α and losses of norm up to G.

    `numerics` say how EWOO's mean is computed: they are the keyword arguments of `VirtualEWOO`.
    """

    def __init__(
        self, action_set: ActionSet, margin: float, loss_bound: float = 1.0, **numerics: Any
    ) -> None:
        self.action_set, self.ewoo = action_set, VirtualEWOO(action_set, margin, loss_bound, **numerics)

    def act(self, hint: Array) -> Array:
        """Step 1: take EWOO's point, and move it against the hint as far as the set allows (equation 1)."""
        self._hint = np.array(hint, dtype=float)
        self._action = self.action_set.push(self.virtual_action, self._hint)
        return self._action.copy()

    def update(self, loss: Array) -> None:
        """Step 2: give EWOO the virtual loss ĉ of this hint and loss."""
        self.ewoo.learn(self._hint, np.asarray(loss, dtype=float), self._action)

    @property
    def virtual_action(self) -> Array:
        """x̂, the mean of the density ∝ exp(−β·Σĉ)."""
        return self.ewoo.act()

    @property
    def error(self) -> float:
        """The estimated error of the regret; a standard error where EWOO's mean is sampled."""
        return self.ewoo.error
