"""An adversary of your own: copy this file, and name it under `comparison: {adversaries: …}`."""

import numpy as np


class Contrary:
    """Keeps one hint, and tilts each loss as far as the margin allows to the side where the action lies."""

    def __init__(self, action_set, margin):
        self.forward, self.sideways = np.eye(action_set.dimension)[:2]
        self.margin = margin

    def hint(self):
        """Opens a round. Only the direction counts, and a zero vector gives no hint."""
        return self.forward

    def loss(self, action):
        """Answers the learner's action with a loss of norm at most 1."""
        side = 1 if action @ self.sideways >= 0 else -1
        return self.margin * self.forward + side * np.sqrt(1 - self.margin**2) * self.sideways
