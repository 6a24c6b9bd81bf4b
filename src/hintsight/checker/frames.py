"""The places of a set where learners suffer: its flat spots, corners, axes and diagonals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hintsight.checker.plans import across, direction
from hintsight.geometry.action_sets import ActionSet, Ellipsoid
from hintsight.numerics.arrays import Array

RANDOM_PLACES = 6  # of each sort, in up to a hundred dimensions
MOST_SWINGS = 128


@dataclass(frozen=True, eq=False)
class Frame:
    """The losses add up along `centre`, and swing along the rows of `swings`, which are orthogonal to it."""

    centre: Array
    swings: Array


def frames(action_set: ActionSet, horizon: int, rng: np.random.Generator) -> list[Frame]:
    """The most telling come first."""
    dimension = action_set.dimension
    if dimension == 1:
        return [Frame(np.array([sign]), np.zeros((1, 1))) for sign in (1.0, -1.0)]
    found: dict[bytes, Frame] = {}
    count = min(dimension, horizon // 2 + 1, MOST_SWINGS)
    for centre in map(direction, _centres(action_set, rng)):
        for vectors in _swings(action_set, centre, count, rng) if centre.any() else ():
            swings = across(vectors, centre)
            if len(swings := swings[swings.any(axis=1)]):
                # In the plane all swings are one, up to their sign.
                swings = swings[:1] if dimension == 2 else swings
                key = (np.vstack([centre, abs(swings)]).round(6) + 0.0).tobytes()
                found.setdefault(key, Frame(centre, swings))
    return list(found.values())


def _centres(action_set: ActionSet, rng: np.random.Generator) -> Iterator[Array]:
    dimension = action_set.dimension
    axes, ones = np.eye(dimension), np.ones(dimension)
    if isinstance(action_set, Ellipsoid):
        principal = np.linalg.svd(action_set.matrix)[0].T
        yield from (principal[-1], principal[0])  # the set is flattest at the ends of its shortest axis
    yield from (
        axes[0],
        _flat_spot(action_set, rng),
        ones,
        -axes[-1],
        axes[0] + axes[1],
        -ones,
        axes[-1],
        -axes[0],
    )
    for _ in range(RANDOM_PLACES if dimension <= 100 else 1):
        signs = rng.choice([-1.0, 1.0], dimension)
        yield _flat_spot(action_set, rng)
        yield _edge(action_set, rng)
        yield -action_set.argmin(rng.standard_normal(dimension))  # a corner, if there are any
        yield signs * axes[rng.integers(dimension)]
        yield signs * (rng.permutation(dimension) <= rng.integers(dimension))


def _flat_spot(action_set: ActionSet, rng: np.random.Generator) -> Array:
    """The loss whose minimisers are the face that a random ray leaves by: minus the gauge's gradient."""
    point = 4 * action_set.outer_radius * direction(rng.standard_normal(action_set.dimension))
    steps = 1e-5 * action_set.outer_radius * np.eye(action_set.dimension)
    gradient = direction(action_set.gauge(point - steps) - action_set.gauge(point + steps))
    return gradient.round(8)


def _edge(action_set: ActionSet, rng: np.random.Generator) -> Array:
    """A loss under which two of the set's extreme points tie."""
    loss, other = rng.standard_normal((2, action_set.dimension))
    for _ in range(4):
        first, second = action_set.argmin(loss), action_set.argmin(other)
        other = across(loss + other, direction(first - second))
    return other


def _swings(action_set: ActionSet, centre: Array, count: int, rng: np.random.Generator) -> Iterator[Array]:
    """Sparse and dense ones, one or many, and those along which the leader moves farthest."""
    dimension = action_set.dimension
    axes = np.eye(dimension)[np.argsort(abs(centre), kind="stable")]
    nudges = 0.01 * across(rng.standard_normal((min(count, 16), dimension)), centre)
    for _ in range(3):
        moves = direction(action_set.argmin(centre - nudges) - action_set.argmin(centre + nudges))
        nudges = 0.01 * across(moves, centre)
    yield axes[:1]
    yield np.resize([1.0, -1.0], (1, dimension))
    yield axes[: min(count, dimension - 1)]
    yield moves[:1]
    yield moves
    yield np.ones((1, dimension))
    yield rng.choice([-1.0, 1.0], (count, dimension))
    yield axes[None, dimension - 2]
