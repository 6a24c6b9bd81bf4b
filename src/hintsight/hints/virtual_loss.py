"""The virtual losses of Section 3: ĉ(x) is the loss of x once it is pushed along −v to the boundary."""

import math
from dataclasses import dataclass

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import dot
from hintsight.hints.push_tables import add_virtual_losses, push_table
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel

BLOCK = 256  # points handled at once: few enough to stay in the processor's cache


def virtual_losses(ball: LpBall, hints: Array, losses: Array, points: Array) -> Array:
    """The sum of the virtual losses of the rows of `hints` and `losses`, at each row of `points`."""
    total = np.zeros(len(points))
    if ball.p == 2:
        scratch = np.empty((3, max(BLOCK, ball.dimension)))
        _add_euclidean(np.ascontiguousarray(points.T), hints, losses, scratch, total)
    elif ball.dimension == 2:
        add_virtual_losses(ball.p, push_table(ball.p), np.ascontiguousarray(points.T), hints, losses, total)
    else:
        for hint, loss in zip(hints, losses, strict=True):
            total += ball.push(points, hint) @ loss
    return total


@dataclass(eq=False, slots=True)
class VirtualLoss:
    """One round's ĉ on an L_p ball."""

    ball: LpBall
    hint: Array
    loss: Array

    def __call__(self, points: Array) -> Array:
        return virtual_losses(self.ball, self.hint[None], self.loss[None], points)

    def pushed(self, points: Array) -> Array:
        """The points after the push, with a row for each coordinate."""
        if self.ball.dimension == 2:  # a coordinate is the ĉ of a unit loss, which here needs no root finding
            return np.array([VirtualLoss(self.ball, self.hint, unit)(points) for unit in np.eye(2)])
        return self.ball.push(points, self.hint).T.copy()


class VirtualHistory:
    """The sum of the virtual losses so far. ĉ is linear in c, so the rounds with one hint count as one."""

    def __init__(self, ball: LpBall) -> None:
        self.ball = ball
        self.totals: dict[bytes, Array] = {}  # of the losses, by the bytes of their hint

    def append(self, virtual: VirtualLoss) -> None:
        key = virtual.hint.tobytes()
        self.totals[key] = self.totals[key] + virtual.loss if key in self.totals else virtual.loss

    def __call__(self, points: Array) -> Array:
        shape = (len(self.totals), self.ball.dimension)
        hints = np.frombuffer(bytearray().join(self.totals)).reshape(shape)
        return virtual_losses(self.ball, hints, np.reshape(list(self.totals.values()), shape), points)


@kernel()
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
