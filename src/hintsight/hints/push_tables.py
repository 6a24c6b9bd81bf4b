"""Virtual losses on an L_p ball in the plane, from a table that spares each point a root finding.

A point's height v·x after the push depends only on its part across v. That function is smooth but at the
two tangent chords and the two that end on an axis. These are the table's knots, and its grid crowds towards
them. Each row of the table is one cell's polynomial.
"""

import math
from functools import lru_cache

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import Body, dot, reach
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, round_kernel

BLOCK = 256  # points handled at once
CELLS, DEGREE = 8, 8  # from a knot halfway to the next, and of the polynomials
TINY = 1e-50  # its fourth root keeps a point off the end of the table
TABLES_KEPT = 2**14  # of 3.5 kB each
_NODES = (1 - np.cos(np.pi * (np.arange(DEGREE + 1) + 0.5) / (DEGREE + 1))) / 2
_HALF = ((np.arange(CELLS)[:, None] + _NODES) / CELLS).ravel() ** 4 / 2
_GRID = np.r_[_HALF, 1 - _HALF[::-1]]
_TO_POWERS = np.linalg.inv(np.vander(2 * _NODES - 1)).T


def add_virtual_losses(p: float, columns: Array, hints: Array, losses: Array, total: Array) -> None:
    """Adds the ĉ of each hint and loss to `total`, at the points whose coordinates are the rows of `columns`."""
    cells, inside = np.empty(BLOCK, np.uint32), np.empty(BLOCK)
    for row, (cosine, sine) in enumerate(hints.tolist()):
        if cosine or sine:
            _add_tabulated(columns, hints[row], losses[row], *_table(p, cosine, sine), cells, inside, total)
        else:
            total += losses[row] @ columns


@lru_cache(TABLES_KEPT)
def _table(p: float, cosine: float, sine: float) -> tuple[Array, Array]:
    ball, hint, across = LpBall(p), np.array([cosine, sine]), np.array([sine, -cosine])
    widest = ball.argmin(-across)
    extent = widest.dot(across)
    knots = np.array(sorted([-extent, extent, -np.sign(cosine) * sine, np.sign(sine) * cosine]))
    chords = (knots[:-1, None] + (knots[1:] - knots[:-1])[:, None] * _GRID).ravel() / extent
    steps = np.empty(len(chords))
    _reaches(ball.body, chords, chords[:, None] * widest, hint, steps)
    return knots, (chords * widest.dot(hint) - steps).reshape(-1, DEGREE + 1).dot(_TO_POWERS)


@round_kernel
def _reaches(body: Body, positions: Array, points: Array, hint: Array, steps: Array) -> None:
    """For points in order along a line. The reach is concave there, so a secant is just beyond the next."""
    for k in range(len(points)):
        beyond = 2.5
        if k >= 2 and positions[k - 1] - positions[k - 2] > 1e-9:
            slope = (steps[k - 1] - steps[k - 2]) / (positions[k - 1] - positions[k - 2])
            beyond = min(beyond, steps[k - 1] + slope * (positions[k] - positions[k - 1]) + 1e-8)
        # The error is about the last correction's square, unless the ball is close to having corners.
        steps[k] = reach(body, points[k], hint, beyond, 1e-5 * (body.p - 1) ** 2)


@kernel(_nrt=False, fastmath={"contract"})
def _add_tabulated(
    columns: Array,
    hint: Array,
    loss: Array,
    knots: Array,
    table: Array,
    cells: Array,
    inside: Array,
    total: Array,
) -> None:
    """Finds the cells and the places `inside` them, in a loop that vectorises, then evaluates the polynomials."""
    first, second, third, last = knots[0], knots[1], knots[2], knots[3]
    scales = 2 / (second - first + TINY), 2 / (third - second + TINY), 2 / (last - third + TINY)
    sine, cosine = hint[1], hint[0]
    along, across = dot(hint, loss), sine * loss[0] - cosine * loss[1]
    for start in range(0, len(total), BLOCK):
        x1, x2, out = columns[0][start:], columns[1][start:], total[start : start + BLOCK]
        for i in range(len(out)):
            y = sine * x1[i] - cosine * x2[i]
            below = y - (third if y > third else second if y > second else first)
            above = (last if y > third else third if y > second else second) - y
            scale = scales[2] if y > third else scales[1] if y > second else scales[0]
            piece = 2.0 if y > third else 1.0 if y > second else 0.0
            share = math.sqrt(math.sqrt(max(min(below, above) * scale, TINY)))
            position = CELLS * (2 * piece + (share if below < above else 2 - share))
            whole = np.int32(position)
            cells[i], inside[i] = whole, 2 * (position - whole) - 1
            out[i] += across * y
        for i in range(len(out)):
            cell, place = cells[i], inside[i]
            height = table[cell, 0]
            for power in range(1, DEGREE + 1):
                height = height * place + table[cell, power]
            out[i] += along * height
