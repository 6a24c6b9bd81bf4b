"""Gradients by finite differences that give the same answer in any units and at any offset.

They use values inside a set only. The points lie in a convex part of it, which reaches `room[i]` from its
`centre` both ways along each axis i.
"""

from collections.abc import Callable

import numpy as np

from hintsight.numerics.arrays import Array

LONGEST = 1 / 8  # of the room


def stencil(points: Array, centre: Array, room: Array, share: float) -> Array:
    """Each point, then a step ahead and a step back along each axis: (…, 2n + 1, n).

    The steps are that `share` of the room, and start twice that share of the way to the centre.
    """
    inside, steps = (points + 2 * share * (centre - points))[..., None, :], np.diag(share * room)
    return np.concatenate([points[..., None, :], inside + steps, inside - steps], axis=-2)


def differences(places: Array, values: Array) -> tuple[Array, Array]:
    """The values at the points of a `stencil`, and the slopes there, over the steps as they were rounded."""
    n = places.shape[-1]
    steps = np.einsum("...ii->...i", places[..., 1 : n + 1, :] - places[..., n + 1 :, :])
    return values[..., 0], (values[..., 1 : n + 1] - values[..., n + 1 :]) / steps


def gradient_within(
    function: Callable[[Array], Array],
    point: Array,
    centre: Array,
    room: Array,
    variation: float,
    contains: Callable[[Array], Array],
) -> Array:
    """The gradient at one point, to second order. `variation` is about how much the function changes in all."""
    # The cube root of the relative noise balances rounding against the third derivative.
    level = abs(float(function(point))) / variation if variation else 0.0
    share = min(np.cbrt(np.finfo(float).eps * (1 + level + (np.abs(point) / room).max())), LONGEST)
    if contains(stencil(point, point, 1.5 * room, share)).all():
        around = stencil(point, point, room, share)
        return differences(around, function(around))[1]
    # At the boundary: differences at two points further in, extrapolated back.
    inward = np.array([stencil(point, centre, room / k, k * share) for k in (1, 2)])
    near, far = differences(inward, function(inward))[1]
    return 2 * near - far
