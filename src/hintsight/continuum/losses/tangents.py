"""Minima in too many dimensions to search: descent finds a low point, and its tangent plane a floor.

A loss lies above its tangent, less half its concavity times the squared distance. So the bracket closes for a
convex loss, and stays wide, but true, for any other.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from hintsight.continuum.losses.minima import Minimum
from hintsight.geometry.domains import Ball, Boxes, Domain, Simplex, box
from hintsight.numerics.arrays import Array
from hintsight.numerics.differences import differences, stencil

if TYPE_CHECKING:
    from hintsight.continuum.losses.sequences import Losses

MOST_STEPS, PATIENCE = 1000, 20
INSET = 1e-6  # the share of the way to the centre by which differences step inside the domain
SIZES_A_DOUBLING = 8
LOOSEST = 1e-7  # of L·D


def descend(domain: Domain, losses: "Losses", tolerance: float) -> Minimum:
    """Projected gradient descent on every row at once, with Barzilai and Borwein's steps."""
    if not domain.convex:
        return _best_piece(domain, lambda piece: descend(piece, losses, tolerance))
    slope_bounds, concavity = losses.lipschitz(domain), losses.concavity(domain)
    widths = min(tolerance, LOOSEST) * slope_bounds * domain.diameter
    found = Minimum.unknown(len(losses), domain)
    rows: Array = np.arange(len(losses))
    centre, _ = domain.room(domain.lower)
    points = np.tile(centre, (len(rows), 1))
    values, slopes = losses.tangents(domain, points)
    steps = domain.diameter / np.maximum(slope_bounds, 1e-300)
    idle: Array = np.zeros(len(rows))
    for _ in range(MOST_STEPS):
        floors = floor(domain, points, values, slopes, slope_bounds[rows], concavity[rows])
        gains = np.maximum(floors - found.lower[rows], found.upper[rows] - values)
        found.improve(rows, Minimum(floors, values, points))
        idle = np.where(gains > widths[rows] / 100, 0, idle + 1)
        going = (found.upper[rows] - found.lower[rows] > widths[rows]) & (idle < PATIENCE)
        if not going.any():
            break
        rows, points, slopes, steps, idle = (
            rows[going],
            points[going],
            slopes[going],
            steps[going],
            idle[going],
        )
        moved = domain.project(points - steps[:, None] * slopes)
        values, new_slopes = losses[rows].tangents(domain, moved)
        move, turn = moved - points, new_slopes - slopes
        bend = (move * turn).sum(axis=1)
        steps = np.where(bend > 0, (move**2).sum(axis=1) / np.where(bend > 0, bend, 1), 2 * steps)
        points, slopes = moved, new_slopes
    return Minimum(np.minimum(found.lower, found.upper), found.upper, found.point)


def descend_at_few(domain: Domain, sums: "Losses", lengths: Array, tolerance: float) -> Minimum:
    """For running sums, which are dear to evaluate: rows of similar `lengths` share their tangents' points."""
    if not domain.convex:
        return _best_piece(domain, lambda piece: descend_at_few(piece, sums, lengths, tolerance))
    sizes = np.round(SIZES_A_DOUBLING * np.log2(np.maximum(lengths, 1)))
    few = np.flatnonzero(np.diff(sizes, append=np.inf))
    own, found = descend(domain, sums[few], tolerance), Minimum.unknown(len(sums), domain)
    found.improve(few, own)
    places, slope_bounds, concavity = (
        around(domain, own.point),
        sums.lipschitz(domain),
        sums.concavity(domain),
    )
    for rows, values in sums.in_batches(places.reshape(-1, domain.dimension), 256):
        values, slopes = differences(places, values.reshape(-1, *places.shape[:2]))
        floors = floor(domain, own.point, values, slopes, slope_bounds[rows, None], concavity[rows, None])
        found.improve(rows, Minimum(floors.max(axis=1), values.min(axis=1), own.point[values.argmin(axis=1)]))
    return found


def _best_piece(domain: Domain, search: Callable[[Domain], Minimum]) -> Minimum:
    assert isinstance(domain, Boxes)
    lowers, uppers, points = map(
        np.array, zip(*(search(box(*piece)) for piece in domain.pieces), strict=True)
    )
    return Minimum(
        lowers.min(axis=0), uppers.min(axis=0), points[uppers.argmin(axis=0), range(uppers.shape[1])]
    )


def floor(
    domain: Domain, points: Array, values: Array, slopes: Array, lipschitz: Array, concavity: Array
) -> Array:
    """A lower bound on each loss over a convex domain, from its value and slope at one point."""
    if isinstance(domain, Ball):
        drop = ((points - domain.centre) * slopes).sum(axis=-1) + domain.radius * np.linalg.norm(
            slopes, axis=-1
        )
        farthest = np.linalg.norm(points - domain.centre, axis=-1) + domain.radius
    elif isinstance(domain, Simplex):
        drop = (points * slopes).sum(axis=-1) - slopes.min(axis=-1, initial=0)
        farthest = np.sqrt((points**2).sum(axis=-1) + np.maximum(1 - 2 * points.min(axis=-1), 0))
    else:
        below, above = points - domain.lower, domain.upper - points
        drop = np.maximum(below * slopes, -above * slopes).sum(axis=-1)
        farthest = np.linalg.norm(np.maximum(below, above), axis=-1)
    return values - np.minimum(drop + concavity * farthest**2 / 2, lipschitz * farthest)


def around(domain: Domain, points: Array) -> Array:
    """The `stencil` for tangents at points of a convex domain."""
    return stencil(points, *domain.room(domain.lower), INSET / 2)
