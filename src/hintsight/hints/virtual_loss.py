"""The virtual losses of Section 3: ĉ(x) is the loss of x once it is pushed along −v to the boundary."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import dot
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel

BLOCK = 256  # points handled at once: few enough to stay in the processor's cache
CELLS, DEGREE = 32, 8  # of each of a table's three pieces, and of its polynomials
TABLES_KEPT = 2**13  # of 7 kB each
_NODES = (1 - np.cos(np.pi * (np.arange(DEGREE + 1) + 0.5) / (DEGREE + 1))) / 2
_UNIFORM = (np.arange(CELLS)[:, None] + _NODES) / CELLS
_GRID = _UNIFORM**4 / (_UNIFORM**4 + (1 - _UNIFORM) ** 4)
_TO_POWERS = np.linalg.inv(np.vander(2 * _NODES - 1)).T


@dataclass
class VirtualLoss:
    """A sum of virtual losses on an L_p ball, one for each row of `hints` and `losses`."""

    ball: LpBall
    hints: Array
    losses: Array

    def __call__(self, points: Array) -> Array:
        total = np.zeros(len(points))
        if self.ball.p == 2:
            scratch = np.empty((self.ball.dimension + 2, BLOCK))
            _add_euclidean(np.ascontiguousarray(points), self.hints, self.losses, scratch, total)
        elif self.ball.dimension == 2:
            columns, positions = points.T.copy(), np.empty(BLOCK)
            for hint, loss in zip(self.hints, self.losses, strict=True):
                if hint.any():
                    knots, table = _heights(self.ball.p, *hint.tolist())
                    _add_tabulated(columns, hint, loss, knots, table, positions, total)
                else:
                    total += loss @ columns
        else:
            for hint, loss in zip(self.hints, self.losses, strict=True):
                total += self.ball.push(points, hint) @ loss
        return total


@lru_cache(TABLES_KEPT)
def _heights(p: float, *hint: float) -> tuple[Array, Array]:
    """In the plane, v·(x pushed) depends only on x's part across v, so a table spares each point a root finding.

    It is smooth but at the two tangent chords and the two that end on an axis. These are the table's knots,
    and its grid crowds towards them. Each row of the table is one cell's polynomial.
    """
    ball, across = LpBall(p), np.array([hint[1], -hint[0]])
    widest = ball.argmin(-across)
    reach = widest @ across
    knots = np.sort([-reach, reach, *(-np.sign(hint) * across)])
    chords = knots[:-1, None, None] + np.multiply.outer(np.diff(knots), _GRID)
    return knots, ball.push(chords.reshape(-1, DEGREE + 1, 1) * widest / reach, hint) @ hint @ _TO_POWERS


@kernel()
def _add_tabulated(
    columns: Array, hint: Array, loss: Array, knots: Array, table: Array, positions: Array, total: Array
) -> None:
    """Inverts the grid's map, in a loop of its own that vectorises, and evaluates each cell's polynomial."""
    first, second, third, last = knots
    sine, cosine = hint[1], hint[0]
    along, across = dot(hint, loss), sine * loss[0] - cosine * loss[1]
    for start in range(0, len(total), BLOCK):
        block = slice(start, start + BLOCK)
        x1, x2, out = columns[0][block], columns[1][block], total[block]
        for i in range(len(out)):
            y = sine * x1[i] - cosine * x2[i]
            low = third if y > third else second if y > second else first
            high = last if y > third else third if y > second else second
            piece = 2.0 if y > third else 1.0 if y > second else 0.0
            odds = np.sqrt(np.sqrt((abs(high - y) + 1e-50) / (abs(y - low) + 1e-50)))
            positions[i] = CELLS * (piece + 1 / (1 + odds))
            out[i] += across * y
        for i in range(len(out)):
            cell = np.uint32(np.int32(positions[i]))
            inside, height = 2 * (positions[i] - cell) - 1, table[cell, 0]
            for power in range(1, DEGREE + 1):
                height = height * inside + table[cell, power]
            out[i] += along * height


@kernel()
def _add_euclidean(points: Array, hints: Array, losses: Array, scratch: Array, total: Array) -> None:
    """ĉ(x) = c⊥·x − (c·v)·√(1 − ‖x‖² + (v·x)²), with the points transposed a block at a time."""
    dimension = points.shape[1]
    slack, height = scratch[dimension], scratch[dimension + 1]
    along, across = np.zeros(len(hints)), np.zeros(dimension)
    for h in range(len(hints)):
        along[h] = dot(hints[h], losses[h])
        for k in range(dimension):
            across[k] += losses[h, k] - along[h] * hints[h, k]
    for start in range(0, len(points), BLOCK):
        block, out = points[start : start + BLOCK], total[start : start + BLOCK]
        for i in range(len(out)):
            slack[i] = 1.0
        for k in range(dimension):
            column = scratch[k]
            for i in range(len(out)):
                column[i] = block[i, k]
                slack[i] -= column[i] * column[i]
                out[i] += across[k] * column[i]
        for h in range(len(hints)):
            for i in range(len(out)):
                height[i] = 0.0
            for k in range(dimension):
                column, component = scratch[k], hints[h, k]
                for i in range(len(out)):
                    height[i] += component * column[i]
            weight = along[h]
            for i in range(len(out)):
                out[i] -= weight * np.sqrt(abs(slack[i] + height[i] * height[i]))


class VirtualHistory:
    """The sum of the virtual losses so far. ĉ is linear in c, so rounds with one hint share a row."""

    def __init__(self, ball: LpBall) -> None:
        self.ball = ball
        self.rows: dict[bytes, int] = {}
        self._table = np.zeros((2, 16, ball.dimension))

    def append(self, virtual: VirtualLoss) -> None:
        for hint, loss in zip(virtual.hints, virtual.losses, strict=True):
            row = self.rows.setdefault(hint.tobytes(), len(self.rows))
            if row == self._table.shape[1]:
                self._table = np.concatenate([self._table, np.zeros_like(self._table)], axis=1)
            self._table[0, row] = hint
            self._table[1, row] += loss

    def __call__(self, points: Array) -> Array:
        hints, losses = self._table[:, : len(self.rows)]
        return VirtualLoss(self.ball, hints, losses)(points)
