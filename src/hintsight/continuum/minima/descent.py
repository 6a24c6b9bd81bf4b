"""Minima in too many dimensions to search: descent finds a low point, and its tangent plane a lower bound.

A loss lies above its tangent, less half its concavity times the squared distance. So the bracket closes for a
smooth convex loss, and stays wide, but true, for any other. `cutting_planes` closes it at a kink.
"""

from collections.abc import Callable

import numpy as np

from hintsight.continuum.minima.brackets import Minimum, Objectives, Tangents
from hintsight.geometry.domains import Ball, Boxes, Domain, Simplex, box
from hintsight.numerics.arrays import Array
from hintsight.numerics.differences import LONGEST, differences, stencil

MOST_STEPS, PATIENCE = 1000, 20
SHORTEST = 5e-7  # step of a difference, as a share of the room
SIZES_A_DOUBLING = 8
LOOSEST = 1e-7  # of L·D


def descend(domain: Domain, losses: Objectives, tolerance: float) -> Minimum:
    """Projected gradient descent on every row at once, with Barzilai and Borwein's steps."""
    if not domain.convex:
        return _best_piece(domain, lambda piece: descend(piece, losses, tolerance))
    slope_bounds, concavity = losses.lipschitz(domain), losses.concavity(domain)
    widths = min(tolerance, LOOSEST) * slope_bounds * domain.diameter
    found = Minimum.unknown(len(losses), domain)
    rows: Array = np.arange(len(losses))
    centre, _ = domain.room(domain.lower)
    points = np.tile(centre, (len(rows), 1))
    share = step_share(domain, losses)
    tangents = losses.tangents(domain, points, share)
    steps = domain.diameter / np.maximum(slope_bounds, 1e-300)
    idle: Array = np.zeros(len(rows))
    for _ in range(MOST_STEPS):
        values, slopes, _ = tangents
        floors = tangent_lower_bound(domain, points, tangents, slope_bounds[rows], concavity[rows])
        gains = np.maximum(floors - found.lower[rows], found.upper[rows] - values)
        found.improve(rows, Minimum(floors, values, points))
        idle = np.where(gains > widths[rows] / 100, 0, idle + 1)
        going = (found.width[rows] > widths[rows]) & (idle < PATIENCE)
        if not going.any():
            break
        rows, points, slopes, steps, idle = (part[going] for part in (rows, points, slopes, steps, idle))
        moved = domain.project(points - steps[:, None] * slopes)
        tangents = losses[rows].tangents(domain, moved, share)
        move, turn = moved - points, tangents.slopes - slopes
        bend = (move * turn).sum(axis=1)
        steps = np.where(bend > 0, (move**2).sum(axis=1) / np.where(bend > 0, bend, 1), 2 * steps)
        points = moved
    return Minimum(np.minimum(found.lower, found.upper), found.upper, found.point)


def descend_on_sums(domain: Domain, sums: Objectives, lengths: Array, tolerance: float) -> Minimum:
    """For running sums, which are dear to evaluate: rows of similar `lengths` share their tangents' points."""
    if not domain.convex:
        return _best_piece(domain, lambda piece: descend_on_sums(piece, sums, lengths, tolerance))
    sizes = np.round(SIZES_A_DOUBLING * np.log2(np.maximum(lengths, 1)))
    few = np.flatnonzero(np.diff(sizes, append=np.inf))
    own, found = descend(domain, sums[few], tolerance), Minimum.unknown(len(sums), domain)
    found.improve(few, own)
    places = difference_points(domain, own.point, step_share(domain, sums[few]))
    slope_bounds, concavity = sums.lipschitz(domain), sums.concavity(domain)
    for rows, flat in sums.in_batches(places.reshape(-1, domain.dimension), 256):
        tangents = by_differences(domain, sums[rows], places, flat.reshape(-1, *places.shape[:2]))
        floors = tangent_lower_bound(
            domain, own.point, tangents, slope_bounds[rows, None], concavity[rows, None]
        )
        values = tangents.values
        found.improve(rows, Minimum(floors.max(axis=1), values.min(axis=1), own.point[values.argmin(axis=1)]))
    return found


def _best_piece(domain: Domain, search: Callable[[Domain], Minimum]) -> Minimum:
    assert isinstance(domain, Boxes)
    minima = [search(box(*piece)) for piece in domain.pieces]
    lowers, uppers, points = (np.array(part) for part in zip(*minima, strict=True))
    best = uppers.argmin(axis=0)
    return Minimum(lowers.min(axis=0), uppers.min(axis=0), points[best, np.arange(len(best))])


def tangent_lower_bound(
    domain: Domain, points: Array, tangents: Tangents, lipschitz: Array, concavity: Array
) -> Array:
    """A lower bound on each loss over a convex domain, from its value and slope at one point."""
    values, slopes, slack = tangents
    if isinstance(domain, Ball):
        offsets = points - domain.centre
        drop = np.vecdot(offsets, slopes) + domain.radius * np.linalg.norm(slopes, axis=-1)
        farthest = np.linalg.norm(offsets, axis=-1) + domain.radius
    elif isinstance(domain, Simplex):
        drop = (points * slopes).sum(axis=-1) - slopes.min(axis=-1, initial=0)
        farthest = np.sqrt((points**2).sum(axis=-1) + np.maximum(1 - 2 * points.min(axis=-1), 0))
    else:
        below, above = points - domain.lower, domain.upper - points
        drop = np.maximum(below * slopes, -above * slopes).sum(axis=-1)
        farthest = np.linalg.norm(np.maximum(below, above), axis=-1)
    return values - np.minimum(drop + slack + concavity * farthest**2 / 2, lipschitz * farthest)


def step_share(domain: Domain, losses: Objectives) -> float:
    """Differences take longer steps where the losses' level or the domain's offset leaves few digits."""
    centre, room = domain.room(domain.lower)
    points, variation = np.tile(centre, (len(losses), 1)), losses.variation(domain)
    noise = losses.rounding(points, losses.at(points)) / np.where(variation > 0, variation, np.inf)
    offset_noise = (np.spacing(np.abs(centre)) / room).max()
    return float(np.clip(np.sqrt(max(noise.max(), offset_noise)), SHORTEST, LONGEST))


def difference_points(domain: Domain, points: Array, share: float) -> Array:
    """Each point of a convex domain, and then a `stencil` just further in, with its middle first."""
    centre, room = domain.room(domain.lower)
    middles = points + 2 * share * (centre - points)
    return np.concatenate([points[..., None, :], stencil(middles, middles, room, share)], axis=-2)


def by_differences(domain: Domain, losses: Objectives, places: Array, values: Array) -> Tangents:
    """From each loss's `values` at the `places` that `difference_points` gives.

    Along each axis, a convex loss's true slope lies between the differences ahead and behind. So the slack is
    large where the stencil straddles a kink, and where rounding swamps the steps.
    """
    n, (point, middle) = domain.dimension, np.moveaxis(places[..., :2, :], -2, 0)
    at_middle, slopes = differences(places[..., 1:, :], values[..., 1:])
    steps = np.einsum("...ii->...i", places[..., 2 : n + 2, :]) - middle
    ahead = (values[..., 2 : n + 2] - at_middle[..., None]) / steps
    noise = losses.rounding(np.broadcast_to(middle, slopes.shape), at_middle)
    slope_errors = np.abs(ahead - slopes) + noise[..., None] / steps
    shift = values[..., 0] - at_middle - (slopes * (point - middle)).sum(axis=-1)
    return Tangents(values[..., 0], slopes, shift + slope_errors @ (domain.upper - domain.lower))
