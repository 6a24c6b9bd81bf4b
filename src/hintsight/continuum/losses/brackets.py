"""Brackets of the minima of many related functions, from points that all of them share.

`minima.branch_and_bound` follows each function on cells of its own. Here one value costs far less, so a
plateau can be searched for narrow wells, and a running sum is added up once for all rounds.
"""

from collections.abc import Callable, Iterator

import numpy as np

from hintsight.continuum.losses.minima import DEPTH, Cells, Minimum, check_searchable, grid_dips, locate
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array

STEPS = 4  # of a cell's grid along each side
BATCH = 2**17  # values at a time

# From points, (m, n), and a size to the values there of that many functions after another.
Batches = Callable[[Array, int], Iterator[tuple[slice, Array]]]


def shared_search(
    domain: Domain, batches: Batches, lipschitz: Array, curvature: Array, widths: Array, max_points: int
) -> Minimum:
    """Brackets that always hold, and have the `widths` unless that takes more than `max_points`."""
    check_searchable(domain)
    n, charts = domain.dimension, len(domain.charts)
    grid, halves = (np.indices((side,) * n).reshape(n, -1).T for side in (STEPS + 1, 2))
    in_half = (np.abs(grid[:, None] / STEPS - (halves / 2 + 1 / 4)) <= 1 / 4).all(axis=2)
    cells = Cells(np.zeros(charts, int), np.arange(charts), np.zeros((charts, n)), np.ones(charts))
    found = Minimum.unknown(len(widths), domain)
    for depth in range(DEPTH):
        points = locate(domain, cells, grid / STEPS).reshape(-1, n)
        dips = grid_dips(domain, np.unique(cells.chart)[:, None], 0.5**depth / STEPS, lipschitz, curvature)
        dips, wanted = dips.max(axis=0), np.zeros(len(points), bool)
        for rows, values in batches(points, BATCH // len(points)):
            best = values.argmin(axis=1)
            least = values[np.arange(len(best)), best]
            # Cells are dropped once they cannot hold a value this low.
            enough = np.minimum(found.upper[rows], least) - widths[rows]
            found.improve(rows, Minimum(np.minimum(least - dips[rows], enough), least, points[best]))
            wanted |= (values < (enough + dips[rows])[:, None]).any(axis=0)
        parent, half = np.nonzero(wanted.reshape(-1, len(grid)) @ in_half)
        max_points -= len(points)
        if not 0 < len(parent) * len(grid) <= max_points:
            break
        cells = cells.select(parent)
        cells = cells._replace(
            corner=cells.corner + halves[half] * cells.side[:, None] / 2, side=cells.side / 2
        )
    return found
