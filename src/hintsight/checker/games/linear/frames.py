"""The directions in which a set makes learners suffer: its axes, diagonals, flat spots and faces."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from hintsight.checker.games.linear.vectors import across, direction
from hintsight.geometry import oracles
from hintsight.geometry.action_sets import ActionSet, Ellipsoid
from hintsight.numerics.arrays import Array

MOST_SWINGS, MOST_NUMBERS = 64, 2**15  # in a frame
FACES = 8  # of a polytope that are looked for


@dataclass(frozen=True, eq=False)
class Frame:
    """The losses add up along `centre`, and swing along the rows of `swings`. All are unit vectors."""

    centre: Array
    swings: Array


def frames(action_set: ActionSet, rng: np.random.Generator) -> list[Frame]:
    """The set's frames, the most telling first."""
    if action_set.dimension == 1:
        return [Frame(np.array([sign]), np.array([[sign]])) for sign in (1.0, -1.0)]
    found: dict[bytes, Frame] = {}
    on_simplex = action_set.body.kind == oracles.SIMPLEX
    candidates = _among_experts(action_set.dimension) if on_simplex else _on_any_set(action_set, rng)
    for vector, swings in candidates:
        centre = direction(vector)
        swings = across(np.atleast_2d(swings), centre)
        swings = swings[swings.any(axis=1)]
        if action_set.dimension == 2:  # in the plane all are one, up to their sign
            swings = swings[:1]
        if len(swings):
            found.setdefault((np.vstack([centre, swings]).round(6) + 0.0).tobytes(), Frame(centre, swings))
    ordered, dimension = list(found.values()), action_set.dimension
    if not on_simplex:  # all coordinates swing together, and then one of them is pushed
        ordered.insert(1, Frame(np.eye(1, dimension)[0], direction(np.ones((1, dimension)))))
    return ordered


def _swings(dimension: int) -> int:
    return min(dimension, MOST_SWINGS, max(MOST_NUMBERS // dimension, 2))


def _among_experts(dimension: int) -> Iterator[tuple[Array, Array]]:
    """The centre favours the first few experts, and the swings go between two teams of these, or to each in turn."""
    experts, ones = np.arange(dimension), np.ones(dimension)
    for counts in ([dimension, 2], [2**power for power in range(2, dimension.bit_length())]):
        for teams, count in product(
            (experts % 2 == 0, np.eye(_swings(dimension), dimension), experts == 0), counts
        ):
            favoured = 1.0 * (experts < count)
            centre = favoured.mean() - favoured if count < dimension else ones
            yield centre, favoured * (teams - (teams @ favoured / count)[..., None])


def _on_any_set(action_set: ActionSet, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    dimension = action_set.dimension
    first, ones, signs = np.eye(1, dimension)[0], np.ones(dimension), np.resize([1.0, -1.0], dimension)
    axes = np.eye(_swings(dimension), dimension)
    centres = [first, ones, -first[::-1], axes[0] + axes[1], -ones]
    if isinstance(action_set, Ellipsoid):  # it is flattest at the ends of its shortest axis
        principal = np.linalg.svd(action_set.matrix)[0].T
        yield from ((principal[-1], principal[0]), (principal[0], principal[-1]))
    if action_set.body.kind == oracles.POLYTOPE:
        centres = [_face(action_set, rng) for _ in range(FACES)] + centres
    for centre in centres:
        for swings in (axes[1], signs, axes, first[::-1], first, ones, rng.choice([-1.0, 1.0], axes.shape)):
            yield centre, swings


def _face(polytope: ActionSet, rng: np.random.Generator) -> Array:
    """The loss whose minimisers are the face by which a random ray leaves the polytope."""
    centre = polytope.argmin(np.zeros(polytope.dimension))
    ray = 4 * polytope.outer_radius * direction(rng.standard_normal(polytope.dimension))
    outside = centre + 1.001 * ray / float(polytope.gauge(centre + ray))
    return direction(polytope.project(outside) - outside).round(8)
