"""A learner of your own: copy this file and change it.

hintsight replay examples/rounds.csv --set l2 --learner examples/cautious_leader.py
"""

import numpy as np


class CautiousLeader:
    """Follows the leader of the losses so far and of one imagined loss along the hint, of their mean size."""

    def __init__(self, action_set):
        self.action_set = action_set  # has dimension, argmin(c) and project(x)
        self.cumulative_loss = np.zeros(action_set.dimension)
        self.total_size, self.rounds = 0.0, 0

    def act(self, hint):
        """Returns a point of the set. The hint is a unit vector."""
        size = self.total_size / self.rounds if self.total_size else 1.0
        return self.action_set.argmin(self.cumulative_loss + size * hint)

    def update(self, loss):
        self.cumulative_loss += loss
        self.total_size += np.linalg.norm(loss)
        self.rounds += 1
