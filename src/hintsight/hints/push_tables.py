"""Virtual losses on an L_p ball in the plane, from a table that spares each point a root finding.

A point's height v·x after the push depends only on its part across v. That function is smooth but at the
two tangent chords and the two that end on an axis. These are the table's knots, and its grid crowds towards
them. Each row of the table is one cell's polynomial.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev, legendre

from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import Body, dot, dual_norm_and_direction, reach
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, round_kernel

BLOCK = 256  # points handled at once
SAMPLES = 52  # pushes that are computed from a knot halfway to the next
CELLS, DEGREE = 32, 6  # into which their interpolant is cut, and of the cells' polynomials
TINY = 1e-50  # its fourth root keeps a point off the end of the table
TABLES_KEPT = 2**13  # of 11 kB each
_SAMPLED, _IN_CELL = legendre.leggauss(SAMPLES)[0], chebyshev.chebpts1(DEGREE + 1)
_HALF = ((1 + _SAMPLED) / 2) ** 4 / 2
_GRID = np.r_[_HALF, 1 - _HALF[::-1]]
_NODES = (2 * np.arange(CELLS)[:, None] + 1 + _IN_CELL) / CELLS - 1
# These take a half's samples to their interpolant's values in each cell, and to each cell's polynomial.
_TO_NODES = legendre.legvander(_NODES, SAMPLES - 1) @ np.linalg.inv(legendre.legvander(_SAMPLED, SAMPLES - 1))
_TO_POWERS = np.linalg.solve(np.vander(_IN_CELL), _TO_NODES).reshape(-1, SAMPLES).T.copy()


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
    body, across, widest = _ball(p), np.array([sine, -cosine]), np.empty(2)
    extent = dual_norm_and_direction(p, -across, widest)
    knots = np.array(sorted([-extent, extent, -_sign(cosine) * sine, _sign(sine) * cosine]))
    heights = np.empty((3, len(_GRID)))
    _push_chords(body, np.array([cosine, sine]), widest / extent, knots, np.empty(2), heights)
    return knots, heights.reshape(-1, SAMPLES).dot(_TO_POWERS).reshape(-1, DEGREE + 1)


@lru_cache
def _ball(p: float) -> Body:
    return LpBall(p).body


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


@round_kernel
def _push_chords(body: Body, hint: Array, line: Array, knots: Array, point: Array, heights: Array) -> None:
    """Pushes the grid's multiples of `line`. The reach is concave there, so a secant is just beyond the next."""
    for piece in range(len(heights)):
        width, step, last_step = knots[piece + 1] - knots[piece], 0.0, 0.0
        for k in range(len(_GRID)):
            for i in range(2):
                point[i] = (knots[piece] + width * _GRID[k]) * line[i]
            beyond = 2.5
            if k >= 2 and width * (_GRID[k - 1] - _GRID[k - 2]) > 1e-9:
                stride = (_GRID[k] - _GRID[k - 1]) / (_GRID[k - 1] - _GRID[k - 2])
                beyond = min(beyond, step + (step - last_step) * stride + 1e-8)
            # The error is about the last correction's square, unless the ball is close to having corners.
            step, last_step = reach(body, point, hint, beyond, 2e-6 * (body.p - 1) ** 2), step
            heights[piece, k] = dot(point, hint) - step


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
