"""What a theorem allows the adversary to do."""

import math
from dataclasses import dataclass

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.hints.terms import Terms
from hintsight.numerics.arrays import Array

TINY = 1e-6  # the norm of the smallest loss that is not zero
INSIDE = 1e-14  # keeps a loss at the margin on the right side of it, however a user's code rounds


@dataclass(frozen=True)
class Rules(Terms):
    """Losses have any norm up to G. There are at most `most_hints` distinct hints, unless that is None."""

    most_hints: int | None = None
    wrong_hints: bool = False

    @property
    def widest(self) -> float:
        """The largest angle between a loss and a hint that is right."""
        return math.acos(min(self.margin + INSIDE, 1.0)) if self.dimension > 1 else 0.0

    @property
    def wrong_angles(self) -> list[float]:
        """Opposite, orthogonal, and on each side of where a theorem may start to count a hint as wrong."""
        near_misses = [math.pi / 2 + 1e-3, math.pi / 2 - 1e-3, math.acos(self.margin) + 1e-3]
        return [math.pi, math.pi, math.pi / 2, 3 * math.pi / 4, *near_misses]

    def are_right(self, hints: Array, losses: Array) -> Array:
        """Whether each hint meets the margin."""
        return (hints * losses).sum(axis=-1) >= (self.margin - INSIDE) * np.linalg.norm(losses, axis=-1)

    def __str__(self) -> str:
        hints = {None: "any hints", 1: "one hint"}.get(self.most_hints, f"at most {self.most_hints} hints")
        margin = (
            f"that may miss the margin α = {self.margin:g}"
            if self.wrong_hints
            else f"of margin α = {self.margin:g}"
        )
        name = self.action_set.name
        name = f"L{name[1:].replace('inf', '∞')} ball" if isinstance(self.action_set, LpBall) else name
        return f"on the {name} in dimension {self.dimension}, with {hints} {margin}"
