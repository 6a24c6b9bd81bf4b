"""Virtual losses on an L_p ball in the plane, from one table that spares each point a root finding.

A point's height v·x after the push depends only on the hint's slope and on the point's offset across v. The ball's
symmetries bring the slope into [0, 1]. In the offset, the height is smooth but at four knots: the two tangent chords
and the two that end on an axis. The table is a piecewise polynomial in both, on cells that crowd towards the knots.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev, legendre

from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import Body, dot, power, reach
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, part_of_kernel, round_kernel
from hintsight.numerics.polynomials import TERMS, add_polynomials

BLOCK = 256  # points handled at once
SAMPLES = 64  # pushes that are computed from an end of an interval to its middle
CELLS = 28  # into which their interpolant is cut
TINY = 1e-50
_SAMPLED, _IN_CELL = legendre.leggauss(SAMPLES)[0], (1 + chebyshev.chebpts1(TERMS)) / 2
_HALF = ((1 + _SAMPLED) / 2) ** 4 / 2
_GRID = np.r_[_HALF, 1 - _HALF]  # each half starts at its end of the interval
_NODES = 2 * (np.arange(CELLS)[:, None] + _IN_CELL) / CELLS - 1
# These take a half's samples to their interpolant's values in each cell, and to each cell's polynomial.
_TO_NODES = legendre.legvander(_NODES, SAMPLES - 1) @ np.linalg.inv(legendre.legvander(_SAMPLED, SAMPLES - 1))
_TO_POWERS = np.linalg.solve(np.vander(_IN_CELL), _TO_NODES).reshape(-1, SAMPLES)


@lru_cache(4)
def push_table(p: float) -> Array:
    """The coefficients, by the slope's cell, the slope's power, and then the offset's cell and power."""
    # Near a slope of 1 the height changes within p − 1, so the slopes' scale is that of ln(p − slope).
    slopes = p - (p - 1) * (p / (p - 1)) ** (1 - _GRID)
    in_offset = _pushed_heights(LpBall(p).body, slopes).reshape(-1, SAMPLES) @ _TO_POWERS.T
    return (_TO_POWERS @ in_offset.reshape(2, SAMPLES, -1)).reshape(2 * CELLS, TERMS, -1)


@round_kernel
def _knots(p: float, slope: float) -> tuple[float, float, float, float]:
    """For the unit hint (cosine, sine) of this slope, across which a point's offset is sine·x₁ − cosine·x₂."""
    q, cosine = p / (p - 1), 1 / math.sqrt(1 + slope * slope)
    extent = cosine * power(1 + power(slope, q), 1 / q)
    return -extent, -cosine * slope, cosine, extent


@kernel(allocates=True)
def _pushed_heights(body: Body, slopes: Array) -> Array:
    """The heights after the push, by slope, by interval between two knots, and by point of its grid."""
    hint, point, heights = np.empty(2), np.empty(2), np.empty((len(slopes), 3, len(_GRID)))
    # A root's error is about the last correction's square, unless the ball is close to having corners.
    enough = 2e-6 * (body.p - 1) ** 2
    for row in range(len(slopes)):
        knots = _knots(body.p, slopes[row])
        hint[0], hint[1] = knots[2], -knots[1]
        lean = power(slopes[row], 1 / (body.p - 1))  # the tangent points are multiples of (lean, −1)
        for piece in range(3):
            for k in range(len(_GRID)):
                offset = knots[piece] + (knots[piece + 1] - knots[piece]) * _GRID[k]
                point[1] = -offset / (hint[0] + hint[1] * lean)
                point[0] = -lean * point[1]
                heights[row, piece, k] = dot(point, hint) - reach(body, point, hint, 2.5, enough)
    return heights


@round_kernel
def _position(share: float) -> float:
    """The cell at this share of an interval, plus the place in it as a fraction. A nan is put in the first."""
    nearest = 2 * min(share, 1 - share)
    root = math.sqrt(math.sqrt(nearest if nearest > 0 else 0.0))
    return CELLS * (1 - 1e-14) * root + (CELLS if share > 0.5 else 0.0)


@kernel(allocates=True, fastmath={"contract"})
def add_virtual_losses(
    p: float, table: Array, columns: Array, hints: Array, losses: Array, total: Array
) -> None:
    """Adds the ĉ of each hint and loss to `total`, at the points whose coordinates are the rows of `columns`."""
    polynomials, scales = np.empty(table.shape[2]), np.empty(3)
    starts, places = np.empty(BLOCK, np.int32), np.empty(BLOCK)
    for h in range(len(hints)):
        v1, v2, along = hints[h, 0], hints[h, 1], dot(hints[h], losses[h])
        c1, c2 = losses[h, 0] - along * v1, losses[h, 1] - along * v2  # the part that the push leaves alone
        slope = min(abs(v1), abs(v2)) / max(abs(v1), abs(v2), TINY)
        # Each reflection that the hint needs to reach the first octant turns the offset round.
        mirror = math.copysign(1, v1) * math.copysign(1, v2) * (1 if abs(v1) >= abs(v2) else -1)
        _fix_slope(p, table, slope, along, polynomials)
        knots = _knots(p, slope)
        for piece in range(3):
            scales[piece] = 1 / (knots[piece + 1] - knots[piece] + TINY)
        first_scale, second_scale, third_scale = scales[0], scales[1], scales[2]
        for start in range(0, len(total), BLOCK):
            x1, x2, out = columns[0][start:], columns[1][start:], total[start : start + BLOCK]
            for i in range(len(out)):  # a loop of its own, which vectorises
                offset = mirror * v2 * x1[i] - mirror * v1 * x2[i]
                knot, scale, skipped = knots[0], first_scale, 0.0
                if offset > knots[1]:
                    knot, scale, skipped = knots[1], second_scale, 2.0 * CELLS
                if offset > knots[2]:
                    knot, scale, skipped = knots[2], third_scale, 4.0 * CELLS
                position = skipped + _position((offset - knot) * scale)
                cell = np.int32(position)
                starts[i], places[i] = TERMS * cell, position - cell
                out[i] += c1 * x1[i] + c2 * x2[i]
            add_polynomials(polynomials, starts, places, out)


@part_of_kernel
def _fix_slope(p: float, table: Array, slope: float, factor: float, polynomials: Array) -> None:
    """Writes the polynomials in the offset alone, times `factor`."""
    position = _position(1 - math.log((p - slope) / (p - 1)) / math.log(p / (p - 1)))
    rows, place = table[int(position)], position - int(position)
    for j in range(len(polynomials)):
        value = rows[0, j]
        for k in range(1, TERMS):
            value = value * place + rows[k, j]
        polynomials[j] = factor * value
