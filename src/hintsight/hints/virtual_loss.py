"""The virtual losses of Section 3: ĉ(x) is the loss of x once it is pushed along −v to the boundary."""

import math
from dataclasses import dataclass

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import dot
from hintsight.hints.push_tables import add_virtual_losses
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel

BLOCK = 256  # points handled at once: few enough to stay in the processor's cache


@dataclass
class VirtualLoss:
    """A sum of virtual losses on an L_p ball, one for each row of `hints` and `losses`."""

    ball: LpBall
    hints: Array
    losses: Array

    def __call__(self, points: Array) -> Array:
        total = np.zeros(len(points))
        if self.ball.p == 2:
            scratch = np.empty((3, max(BLOCK, self.ball.dimension)))
            _add_euclidean(np.ascontiguousarray(points.T), self.hints, self.losses, scratch, total)
        elif self.ball.dimension == 2:
            add_virtual_losses(self.ball.p, np.ascontiguousarray(points.T), self.hints, self.losses, total)
        else:
            for hint, loss in zip(self.hints, self.losses, strict=True):
                total += self.ball.push(points, hint) @ loss
        return total


@kernel(_nrt=False)
def _add_euclidean(columns: Array, hints: Array, losses: Array, scratch: Array, total: Array) -> None:
    """ĉ(x) = c⊥·x − (c·v)·√(1 − ‖x‖² + (v·x)²), where `columns` has a row for each coordinate of x."""
    across, slack, height = scratch[0], scratch[1], scratch[2]
    for k in range(len(columns)):
        across[k] = 0.0
    for h in range(len(hints)):
        along = dot(hints[h], losses[h])
        for k in range(len(columns)):
            across[k] += losses[h, k] - along * hints[h, k]
    for start in range(0, len(total), BLOCK):
        out = total[start : start + BLOCK]
        for i in range(len(out)):
            slack[i] = 1.0
        for k in range(len(columns)):
            column, weight = columns[k][start:], across[k]
            for i in range(len(out)):
                slack[i] -= column[i] * column[i]
                out[i] += weight * column[i]
        for h in range(len(hints)):
            for i in range(len(out)):
                height[i] = 0.0
            for k in range(len(columns)):
                column, weight = columns[k][start:], hints[h, k]
                for i in range(len(out)):
                    height[i] += weight * column[i]
            along = dot(hints[h], losses[h])
            for i in range(len(out)):
                out[i] -= along * math.sqrt(abs(slack[i] + height[i] * height[i]))


class VirtualHistory:
    """The sum of the virtual losses so far. ĉ is linear in c, so rounds with one hint share a row."""

    def __init__(self, ball: LpBall) -> None:
        self.ball = ball
        self.rows: dict[bytes, int] = {}
        self._table = np.zeros((2, 16, ball.dimension))

    def append(self, virtual: VirtualLoss) -> None:
        for k in range(len(virtual.hints)):
            key = virtual.hints[k].tobytes()
            if key not in self.rows:
                if len(self.rows) == self._table.shape[1]:
                    self._table = np.concatenate([self._table, np.zeros_like(self._table)], axis=1)
                self.rows[key] = len(self.rows)
                self._table[0, self.rows[key]] = virtual.hints[k]
            self._table[1, self.rows[key]] += virtual.losses[k]

    def __call__(self, points: Array) -> Array:
        hints, losses = self._table[:, : len(self.rows)]
        return VirtualLoss(self.ball, hints, losses)(points)
