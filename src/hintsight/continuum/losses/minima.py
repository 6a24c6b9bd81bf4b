"""Certified global minima of many functions at once, by branch and bound in a domain's charts."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array

MAX_DIMENSION = 5
# Evaluations of one function in one level, beyond which its bracket is left as it is. Only with a bound on
# the curvature do the candidates thin out again, so only then is patience rewarded.
POINTS, PATIENT_POINTS = 2**13, 2**17
DEPTH = 44

# (rows (c,), points (c, m, n)) to the values (c, m) of the functions with those numbers.
Evaluate = Callable[[Array, Array], Array]


class Minimum(NamedTuple):
    """For each function, lower ≤ its minimum ≤ upper, and a point where it equals upper."""

    lower: Array
    upper: Array
    point: Array


class Cells(NamedTuple):
    """Cubes in charts: for each, the function it belongs to, its chart, its first corner and its side."""

    row: Array
    chart: Array
    corner: Array
    side: Array

    def select(self, which: Array) -> "Cells":
        return Cells(*(part[which] for part in self))


def _locate(domain: Domain, cells: Cells, offsets: Array) -> Array:
    """The points at `offsets` from each cell's corner, in units of its side."""
    points = cells.corner[:, None] + cells.side[:, None, None] * offsets
    for index, chart in enumerate(domain.charts):
        mine = cells.chart == index
        points[mine], _ = chart(points[mine])
    return points


@cache
def stencil(dimension: int) -> tuple[Array, Array]:
    """The 3ⁿ corners of a cell's halves, and which of them belong to each half."""
    grid = np.indices((3,) * dimension).reshape(dimension, -1).T
    halves = np.indices((2,) * dimension).reshape(dimension, -1).T
    return grid / 2, (halves[:, None] + halves) @ 3 ** np.arange(dimension)[::-1]


class Halves(NamedTuple):
    """Cells, each function's least value at their corners and how far below it may dip inside."""

    cells: Cells
    value: Array
    point: Array
    dip: Array


def halve(
    domain: Domain, cells: Cells, points: Array, values: Array, lipschitz: Array, curvature: Array
) -> Halves:
    """Split every cell in every coordinate, given its stencil's points and its function's values there."""
    grid, corners = stencil(domain.dimension)
    lowest = corners[np.arange(len(corners)), values[:, corners].argmin(axis=2)].ravel()
    parent = np.repeat(np.arange(len(values)), len(corners))
    corner = cells.corner[:, None] + cells.side[:, None, None] * grid[corners[:, 0]]
    side, chart, slope = cells.side / 2, cells.chart, lipschitz[cells.row]
    stretch, square, bend = np.array(
        [[c.stretch.sum(), c.stretch @ c.stretch, c.bend.sum()] for c in domain.charts]
    ).T
    # Either the nearest corner's value and the slope, or the error of multilinear interpolation.
    dip = np.minimum(
        slope * stretch[chart] * side / 2,
        (curvature[cells.row] * square[chart] + slope * bend[chart]) * side**2 / 8,
    )
    halves = Cells(cells.row[parent], chart[parent], corner.reshape(len(parent), -1), side[parent])
    return Halves(halves, values[parent, lowest], points[parent, lowest], dip[parent])


def check_searchable(domain: Domain) -> None:
    if domain.dimension > MAX_DIMENSION:
        raise InputError(
            f"no formula gives these losses' minimum, and the search for it works in up to {MAX_DIMENSION} "
            f"dimensions, not {domain.dimension}"
        )


def branch_and_bound(
    domain: Domain, evaluate: Evaluate, lipschitz: Array, curvature: Array, tolerance: float
) -> Minimum:
    """Brackets that always hold, and are `tolerance`·L·D wide unless that takes too many cells."""
    check_searchable(domain)
    count = len(lipschitz)
    lower, upper, point = np.full(count, np.inf), np.full(count, np.inf), np.empty((count, domain.dimension))
    crowded = np.zeros(count, dtype=bool)
    width = tolerance * lipschitz * domain.diameter
    points = PATIENT_POINTS if tolerance < 1e-6 and np.isfinite(curvature).all() else POINTS
    quota, batch = np.full(count, points // 3**domain.dimension + len(domain.charts)), 2**19 // points
    for start in range(0, count, batch):
        row, chart = np.indices((min(batch, count - start), len(domain.charts))).reshape(2, -1)
        cells = Cells(start + row, chart, np.zeros((len(row), domain.dimension)), np.ones(len(row)))
        for depth in range(DEPTH):
            places = _locate(domain, cells, stencil(domain.dimension)[0])
            values = evaluate(cells.row, places)
            cells, value, where, dip = halve(domain, cells, places, values, lipschitz, curvature)
            row, floor = cells.row, value - dip
            np.minimum.at(upper, row, value)
            best = value == upper[row]
            point[row[best]] = where[best]
            keep = (floor < upper[row] - width[row]) & (depth + 1 < DEPTH)
            # A function with too many candidates keeps its bracket. Ever fewer of its best cells go on,
            # down to those that meet at one corner, to improve its best point.
            crowded |= np.bincount(row[keep], minlength=count) > quota
            quota[crowded] = np.maximum(quota[crowded] // 2, 2**domain.dimension)
            ranked = np.flatnonzero(keep & crowded[row])
            ranked = ranked[np.lexsort((value[ranked], row[ranked]))]
            rank = np.arange(len(ranked)) - np.searchsorted(row[ranked], row[ranked])
            keep[ranked[rank >= quota[row[ranked]]]] = False
            np.minimum.at(lower, row[~keep], floor[~keep])
            cells = cells.select(keep)
            if not keep.any():
                break
    return Minimum(np.minimum(lower, upper), upper, point)
