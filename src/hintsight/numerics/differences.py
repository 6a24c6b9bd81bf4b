"""Gradients by finite differences that give the same answer in any units and at any offset."""

from collections.abc import Callable

import numpy as np

from hintsight.numerics.arrays import Array

LONGEST = 1 / 8  # of the room, so that twice the step fits too


def gradient_within(
    function: Callable[[Array], Array],
    point: Array,
    centre: Array,
    room: Array,
    variation: float,
    contains: Callable[[Array], Array],
) -> Array:
    """The gradient at `point`, from values inside a set only.

    The point lies in a convex part of the set that reaches `room[i]` from its `centre` both ways along each
    axis i. `variation` is about how much the function changes over the set.
    """
    # The cube root of the relative noise balances rounding against the third derivative.
    level = abs(float(function(point))) / variation if variation else 0.0
    noise = np.finfo(float).eps * (1 + level + (np.abs(point) / room).max())
    share = min(np.cbrt(noise), LONGEST)
    steps = np.diag(share * room)

    def stencil(middle: Array) -> Array:
        return np.array([middle + steps, middle - steps])

    def differences(points: Array) -> Array:
        ahead, behind = function(points)
        return (ahead - behind) / np.diagonal(points[0] - points[1])  # the steps as they were rounded

    if contains(stencil(point) + 0.5 * np.array([steps, -steps])).all():
        return differences(stencil(point))
    # At the boundary: differences at two points further in, extrapolated back.
    near, far = (differences(stencil(point + k * share * (centre - point))) for k in (1.5, 3))
    return 2 * near - far
