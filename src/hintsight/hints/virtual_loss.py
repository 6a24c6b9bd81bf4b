"""The virtual losses of Section 3: ĉ(x) is the loss of x once it is pushed along −v to the boundary."""

from dataclasses import dataclass

import numpy as np

from hintsight.arrays import Array
from hintsight.compiled import kernel
from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import dot

BLOCK = 256  # points handled at once: few enough to stay in the processor's cache
CELLS, DEGREE = 32, 8  # of each of a table's three pieces, and of its polynomials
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
            return total
        for hint, loss in zip(self.hints, self.losses, strict=True):
            if self.ball.dimension == 2 and len(points) > 6 * _GRID.size:
                _add_tabulated(np.ascontiguousarray(points), *self._tabulate(hint, loss), total)
            else:
                total += self.ball.push(points, hint) @ loss
        return total

    def _tabulate(self, hint: Array, loss: Array) -> tuple[Array, Array, Array]:
        """In the plane ĉ depends only on x·`across`, so a table can spare most points a root finding.

        ĉ is smooth but at the two tangent chords and the two that end on an axis. These are the table's knots,
        and its grid crowds towards them.
        """
        across = np.array([hint[1], -hint[0]])
        widest = self.ball.argmin(-across)
        reach = widest @ across
        knots = np.sort([-reach, reach, *(-np.sign(hint) * across)])
        chords = knots[:-1, None, None] + np.multiply.outer(np.diff(knots), _GRID)
        return across, knots, self.ball.push(chords[..., None] * widest / reach, hint) @ loss @ _TO_POWERS


@kernel()
def _add_tabulated(points: Array, across: Array, knots: Array, table: Array, total: Array) -> None:
    """Inverts the grid's map, and evaluates the polynomial of the cell that it lands in."""
    for i in range(len(points)):
        y = points[i, 0] * across[0] + points[i, 1] * across[1]
        piece = int(y > knots[1]) + int(y > knots[2])
        past, before = np.sqrt(np.sqrt(abs(y - knots[piece]))), np.sqrt(np.sqrt(abs(knots[piece + 1] - y)))
        position = CELLS * past / (past + before + 1e-300)
        cell = min(int(position), CELLS - 1)
        inside, value = 2 * (position - cell) - 1, 0.0
        for power in range(DEGREE + 1):
            value = value * inside + table[piece, cell, power]
        total[i] += value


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
