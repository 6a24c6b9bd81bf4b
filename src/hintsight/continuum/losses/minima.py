"""Certified global minima of many functions at once, by branch and bound in a domain's charts."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array

MAX_DIMENSION = 5
COARSE = 1e-3  # of L·D: the width of a rough bracket
# Evaluations of one function in one level, beyond which its bracket is left as it is.
POINTS, PATIENT_POINTS = 2**13, 2**17
DEPTH = 44

# (rows (c,), points (c, m, n)) to the values (c, m) of the functions with those numbers.
Evaluate = Callable[[Array, Array], Array]


class Minimum(NamedTuple):
    """For each function, lower ≤ its minimum ≤ upper, and a point where it equals upper."""

    lower: Array
    upper: Array
    point: Array

    @classmethod
    def unknown(cls, count: int, domain: Domain) -> "Minimum":
        return cls(np.full(count, -np.inf), np.full(count, np.inf), np.empty((count, domain.dimension)))

    def improve(self, rows: slice | Array, other: "Minimum") -> None:
        """Keeps, for these rows, the better of each end."""
        self.point[rows] = np.where((other.upper < self.upper[rows])[:, None], other.point, self.point[rows])
        self.upper[rows] = np.minimum(self.upper[rows], other.upper)
        self.lower[rows] = np.minimum(np.maximum(self.lower[rows], other.lower), self.upper[rows])


class Cells(NamedTuple):
    """Cubes in charts: for each, the function it belongs to, its chart, its first corner and its side."""

    row: Array
    chart: Array
    corner: Array
    side: Array

    def select(self, which: Array) -> "Cells":
        return Cells(*(part[which] for part in self))


def locate(domain: Domain, cells: Cells, offsets: Array) -> Array:
    """The points at `offsets` from each cell's corner, in units of its side."""
    points = cells.corner[:, None] + cells.side[:, None, None] * offsets
    if len(domain.charts) == 1:
        return domain.charts[0](points)[0]
    for index in np.unique(cells.chart):
        mine = cells.chart == index
        points[mine], _ = domain.charts[index](points[mine])
    return points


def dips(lipschitz: Array, curvature: Array, radius: Array, squares: Array, bend: Array) -> Array:
    """How far a function can fall inside a small cell below its least value at the corners.

    The slope limits it, since some corner is within `radius`. So does the error of multilinear interpolation,
    which takes the sum of the sides' `squares` and that of their second derivatives, `bend`.
    """
    with np.errstate(invalid="ignore"):
        return np.fmin(lipschitz * radius, (curvature * squares + lipschitz * bend) / 8)


def grid_dips(domain: Domain, chart: Array, side: Array | float, lipschitz: Array, curvature: Array) -> Array:
    """The `dips` in cubes with this side, anywhere in the charts with these numbers."""
    radius, squares, bend = (sizes[chart] for sizes in _chart_sizes(domain))
    return dips(lipschitz, curvature, radius * side, squares * side**2, bend * side**2)


@lru_cache(maxsize=16)
def _chart_sizes(domain: Domain) -> Array:
    return np.array([[c.radius(c.stretch), c.stretch @ c.stretch, c.bend.sum()] for c in domain.charts]).T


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
    side, chart = cells.side / 2, cells.chart
    dip = grid_dips(domain, chart, side, lipschitz[cells.row], curvature[cells.row])
    halves = Cells(cells.row[parent], chart[parent], corner.reshape(len(parent), -1), side[parent])
    return Halves(halves, values[parent, lowest], points[parent, lowest], dip[parent])


def check_searchable(domain: Domain) -> None:
    if domain.dimension > MAX_DIMENSION:
        raise InputError(
            f"no formula gives these losses' minimum, and the search for it works in up to {MAX_DIMENSION} "
            f"dimensions, not {domain.dimension}"
        )


def branch_and_bound(
    domain: Domain, evaluate: Evaluate, lipschitz: Array, curvature: Array, tolerance: float, points: int
) -> Minimum:
    """Brackets that always hold, and are `tolerance`·L·D wide unless a level takes too many `points`."""
    check_searchable(domain)
    count = len(lipschitz)
    lower, upper, point = np.full(count, np.inf), np.full(count, np.inf), np.empty((count, domain.dimension))
    crowded = np.zeros(count, dtype=bool)
    width = tolerance * lipschitz * domain.diameter
    quota, batch = np.full(count, points // 3**domain.dimension + len(domain.charts)), 2**19 // points
    for start in range(0, count, batch):
        row, chart = np.indices((min(batch, count - start), len(domain.charts))).reshape(2, -1)
        cells = Cells(start + row, chart, np.zeros((len(row), domain.dimension)), np.ones(len(row)))
        for depth in range(DEPTH):
            places = locate(domain, cells, stencil(domain.dimension)[0])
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
