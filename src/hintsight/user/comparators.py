"""Finds the comparator against which a game comes closest to a bound that depends on it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from hintsight.geometry import oracles
from hintsight.geometry.action_sets import ActionSet, FreeSpace
from hintsight.numerics.arrays import Array

# The logarithms, to base 10, of the distances that are tried first. A gambler's wealth can be huge.
FREE_DISTANCES, BOUNDED_DISTANCES = (-2, -1, 0, 1, 2, 4, 8, 16, 32), (-1, -0.5, 0, 0.5, 1.5)
POLISHED_DIMENSIONS, POLISHING_STEPS = 32, 400

Ratio = Callable[[Array], float]


def _unless_zero(size: Any) -> float:
    """A size to divide by."""
    return size if size > 0 else 1.0


def along_path(action_set: ActionSet, total: Array, ratio: Ratio, halvings: int = 2) -> Array:
    """The best of the regularised leaders of the `total` loss, which run from the set's centre to its best point.

    If a bound grows with the comparator's norm, or on the simplex with its entropy, one of these is the worst.
    """
    is_free = isinstance(action_set, FreeSpace)
    direction = -total / _unless_zero(np.linalg.norm(total))
    centre = np.zeros(len(total)) if is_free else action_set.argmin(0 * total)
    radius = 1 if is_free else action_set.outer_radius

    def point(exponent: float) -> Array:
        if action_set.body.kind == oracles.SIMPLEX:
            weights = np.exp(
                10**exponent * 4 * (direction - direction.max()) / _unless_zero(np.ptp(direction))
            )
            return weights / weights.sum()
        return action_set.project(centre + 10**exponent * radius * direction)

    ratios = {
        exponent + 0.0: ratio(point(exponent))
        for exponent in (FREE_DISTANCES if is_free else BOUNDED_DISTANCES)
    }
    for _ in range(halvings):
        tried = sorted(ratios)
        place = tried.index(max(ratios, key=ratios.__getitem__))
        for neighbour in tried[max(place - 1, 0) : place] + tried[place + 1 : place + 2]:
            middle = (tried[place] + neighbour) / 2
            ratios[middle] = ratio(point(middle))
    ends = [centre] if is_free else [action_set.argmin(total), centre]
    return max([*ends, point(max(ratios, key=ratios.__getitem__))], key=ratio)


def anywhere(action_set: ActionSet, totals: Iterable[Array], ratio: Ratio) -> Array:
    """The best point on the path of any of the `totals`, after a local search in all directions."""
    best = max((along_path(action_set, total, ratio, halvings=8) for total in totals), key=ratio)
    if not 1 < len(best) <= POLISHED_DIMENSIONS or not np.isfinite(reached := ratio(best)):
        return best
    from scipy.optimize import minimize

    scale = _unless_zero(np.linalg.norm(best))
    options = {
        "maxfev": POLISHING_STEPS,
        "initial_simplex": best / scale + np.eye(len(best) + 1, len(best)) / 4,
    }
    found = minimize(
        lambda point: -ratio(action_set.project(scale * point)),
        best / scale,
        method="Nelder-Mead",
        options=options,
    )
    return action_set.project(scale * found.x) if -found.fun > reached + 1e-6 * abs(reached) else best
