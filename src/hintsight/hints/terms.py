"""What a learner is tuned to, and what a regret bound may depend on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from hintsight.numerics.arrays import Array

if TYPE_CHECKING:
    from hintsight.geometry.action_sets import ActionSet

ROUNDING = 1e-9  # the relative slack with which a game's assumptions are checked
ORTHOGONAL = 1e-14  # a cosine between loss and hint that is no larger is rounding, not a margin

Bound = Callable[[Array], Array]  # maps round numbers to bounds on the regret


@dataclass(frozen=True)
class Terms:
    """What is known before the first round."""

    action_set: "ActionSet"  # K
    margin: float  # α, or 0 in a game without hints
    loss_bound: float  # G
    horizon: int  # T

    @property
    def dimension(self) -> int:
        return self.action_set.dimension

    @property
    def loss_scale(self) -> float:
        """G, for a rate to divide by. If every loss is zero, any rate will do."""
        return self.loss_bound if self.loss_bound > 0 else 1.0


@dataclass(frozen=True)
class PlayedGame(Terms):
    """The `game` of a theorem's `bound(game)`. The losses and the hints have a row for each round.

    A hint is a unit vector, or zero in a round that has none. The actions are known once it has been played.
    """

    losses: Array
    hints: Array
    actions: Array = field(default_factory=lambda: np.empty((0, 0)))

    @property
    def rounds(self) -> Array:
        return np.arange(1, self.horizon + 1)
