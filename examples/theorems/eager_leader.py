"""A plausible theorem that is false.

hintsight check examples/theorems/eager_leader.py --set l2 --alpha 0.25
"""

import numpy as np


class EagerLeader:
    """Follows the leader of the losses so far, and of one imagined loss along the hint."""

    def __init__(self, action_set, trust=1.0):
        self.action_set, self.trust = action_set, trust
        self.cumulative_loss = np.zeros(action_set.dimension)

    def act(self, hint):
        return self.action_set.argmin(self.cumulative_loss + self.trust * hint)

    def update(self, loss):
        self.cumulative_loss += loss


def bound(game):
    """The claim: logarithmic regret, whatever the hints."""
    return 2 * game.loss_bound / game.margin * (1 + np.log(game.rounds))
