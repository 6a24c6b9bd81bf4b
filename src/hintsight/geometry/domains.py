"""Compact subsets of ℝⁿ on which Hedge plays. Points lie along the last axis of an array."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.geometry.box_unions import grown, remainder
from hintsight.numerics.arrays import Array, reals, table

MAX_PIECES = 20_000  # disjoint boxes in a union


@dataclass(frozen=True, eq=False)
class Chart:
    """A smooth map of the unit cube onto a piece of a domain: `chart(u)` gives points and log Jacobians.

    `stretch[i]` and `bend[i]` bound the norms of its first and second derivative in the coordinate i.
    It is `orthogonal` if the coordinates' lines meet at right angles.
    """

    transform: Callable[[Array], tuple[Array, Array]]
    stretch: Array
    bend: Array
    orthogonal: bool = False

    def radius(self, sides: Array) -> Array:
        """How far a point can be from the nearest corner of a cell whose sides have these lengths."""
        return np.linalg.norm(sides, ord=2 if self.orthogonal else 1, axis=-1) / 2

    def __call__(self, cube_points: Array) -> tuple[Array, Array]:
        with np.errstate(divide="ignore"):
            return self.transform(cube_points)


class Domain(ABC):
    """A compact set S.

    `fatness` is a certified v: each point lies in a convex subset with at least that share of the volume.
    `lower` and `upper` are the corners of the smallest box around S. The `charts` cover S once.
    """

    volume: float
    diameter: float
    fatness: float = 1.0
    lower: Array
    upper: Array
    charts: tuple[Chart, ...]

    @property
    def dimension(self) -> int:
        return len(self.lower)

    @property
    def convex(self) -> bool:
        return self.fatness == 1

    @property
    def chords(self) -> Sequence[Callable[[Array], tuple[Array, Array]]]:
        """Charts whose last coordinate runs along straight lines, at a constant speed and Jacobian."""
        return self.charts

    @property
    def rounding(self) -> float:
        """How far outside a computed point may lie and still count as inside."""
        return 1e-12 * float(np.abs([self.lower, self.upper]).max())

    def project(self, points: Array) -> Array:
        """The nearest points of a convex domain."""
        raise InputError(f"projection needs a convex domain, and this {type(self).__name__} is not convex")

    def contains(self, points: Array) -> Array:
        return np.linalg.norm(self.project(points) - points, axis=-1) <= self.rounding

    def room(self, point: Array) -> tuple[Array, Array]:
        """The centre of a convex part that holds the point, and how far it reaches from there along each axis."""
        return (self.lower + self.upper) / 2, (self.upper - self.lower) / 2

    @abstractmethod
    def sample(self, rng: np.random.Generator, count: int) -> Array:
        """Independent uniform points, (count, n)."""


def _vector(values: ArrayLike, name: str) -> Array:
    return table(np.atleast_1d(reals(values, name)), name, axes=1).copy()


def _box_map(lower: Array, sides: Array, cube_points: Array) -> tuple[Array, Array]:
    return lower + sides * cube_points, np.full(cube_points.shape[:-1], np.log(sides).sum())


def _volume(box: Array) -> float:
    return float(np.prod(box[1] - box[0]))


def _corners(boxes: Iterable[tuple[ArrayLike, ArrayLike]]) -> Array:
    """A user's boxes as an array (count, 2, n)."""
    corners = [
        [_vector(corner, "a box's corner") for corner in box] if np.iterable(box) else [] for box in boxes
    ]
    if {len(box) for box in corners} != {2} or len({len(c) for box in corners for c in box}) != 1:
        raise InputError("give one or more boxes, each as two corners of the same dimension")
    if any((low >= high).any() for low, high in corners):
        raise InputError("a box's lower corner must be below its upper corner in every coordinate")
    return np.array(corners)


def _disjoint_pieces(boxes: Array) -> tuple[Array, Array]:
    """The boxes that larger ones do not cover, and disjoint pieces with the same union."""
    boxes = np.array(sorted(boxes, key=_volume, reverse=True))
    cover, pieces = list[Array](), list[Array]()
    for index, box in enumerate(boxes):
        parts = remainder(box, boxes[:index], MAX_PIECES - len(pieces))
        if parts is None:
            raise InputError(
                f"these boxes overlap in too many ways: their union has over {MAX_PIECES:,} pieces"
            )
        if parts:
            cover.append(box)
        pieces += parts
    return np.array(cover), np.array(pieces)


class Boxes(Domain):
    """A union of boxes, each given as (lower corner, upper corner). Overlaps count once.

    `pieces`, (count, 2, n), are disjoint boxes with the same union.
    """

    def __init__(self, boxes: Iterable[tuple[ArrayLike, ArrayLike]]) -> None:
        self._cover, self.pieces = _disjoint_pieces(_corners(boxes))
        lows, highs = self.pieces[:, 0], self.pieces[:, 1]
        self.lower, self.upper = lows.min(axis=0), highs.max(axis=0)
        self._volumes = np.prod(highs - lows, axis=1)
        self.volume = float(self._volumes.sum())
        spans = (np.maximum(high - self._cover[:, 0], self._cover[:, 1] - low) for low, high in self._cover)
        self.diameter = float(max(np.linalg.norm(span, axis=1).max() for span in spans))
        self.charts = tuple(
            Chart(partial(_box_map, low, high - low), high - low, np.zeros_like(low), orthogonal=True)
            for low, high in self.pieces
        )

    @cached_property
    def convex_parts(self) -> list[Array]:
        """The certificate of fatness: large boxes in the union that cover it."""
        around = np.array([self.lower, self.upper])
        holes = remainder(around, self._cover, MAX_PIECES)
        if holes is None:  # the boxes as given are a certificate too, if a weaker one
            return list(self._cover)
        gaps = np.asfortranarray(holes)  # NumPy is slow along a short last axis
        return [grown(box, gaps, around) for box in self._cover] if holes else [around]

    @cached_property
    def fatness(self) -> float:  # type: ignore[override]
        parts = self.convex_parts
        return min(map(_volume, parts)) / self.volume if len(parts) > 1 else 1.0

    def project(self, points: Array) -> Array:
        if not self.convex:
            return super().project(points)
        return np.minimum(np.maximum(points, self.lower), self.upper)

    def contains(self, points: Array) -> Array:
        # NumPy is slow along a short last axis, so each coordinate is compared alone.
        coordinates, slack = np.moveaxis(points, -1, 0).copy(), self.rounding
        inside = np.zeros(coordinates.shape[1:], dtype=bool)
        for lows, highs in self._cover:
            within = np.ones_like(inside)
            for coordinate, low, high in zip(coordinates, lows - slack, highs + slack, strict=True):
                within &= (coordinate >= low) & (coordinate <= high)
            inside |= within
        return inside

    def room(self, point: Array) -> tuple[Array, Array]:
        if self.convex:
            return super().room(point)
        outside = np.maximum(self.pieces[:, 0] - point, point - self.pieces[:, 1]).max(axis=1)
        low, high = self.pieces[outside.argmin()]
        return (low + high) / 2, (high - low) / 2

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        chosen = self.pieces[rng.choice(len(self.pieces), count, p=self._volumes / self.volume)]
        return rng.uniform(chosen[:, 0], chosen[:, 1])


def box(lower: ArrayLike, upper: ArrayLike) -> Boxes:
    return Boxes([(lower, upper)])


def unit_cube(dimension: int) -> Boxes:
    return box(np.zeros(dimension), np.ones(dimension))


def l_shape(dimension: int = 2) -> Boxes:
    """The unit cube without the quarter where the first two coordinates exceed ½."""
    arms = 1 - np.eye(dimension)[:2] / 2
    return Boxes((np.zeros(dimension), arm) for arm in arms)


def s_shape() -> Boxes:
    """The set of the full paper's experiment (its Figure 2)."""
    return Boxes([((0, 0), (3, 1)), ((2, 1), (3, 3)), ((0, 2), (2, 3)), ((0, 3), (1, 5)), ((1, 4), (3, 5))])


def hollow_cube(dimension: int) -> Boxes:
    """The points of the unit cube within ¼ of its boundary."""
    zeros, ones = np.zeros(dimension), np.ones(dimension)
    depths = 0.75 * np.eye(dimension)
    return Boxes([(zeros, ones - depth) for depth in depths] + [(depth, ones) for depth in depths])


class Ball(Domain):
    """The Euclidean ball."""

    def __init__(self, centre: ArrayLike, radius: float = 1.0) -> None:
        if not 0 < radius < math.inf:
            raise InputError(f"a ball's radius must be positive and finite, not {radius}")
        self.centre, self.radius = _vector(centre, "a ball's centre"), radius
        self.lower, self.upper = self.centre - radius, self.centre + radius
        n = self.dimension
        # Two more dimensions multiply the volume by 2πr²/n.
        factors = (2 * math.pi * radius * radius / k for k in range(n, 1, -2))
        self.volume = math.prod(factors, start=2 * radius if n % 2 else 1.0)
        self.diameter = 2 * radius
        if n == 1:
            self.charts = box(self.lower, self.upper).charts
        else:
            self._angles = np.array([math.pi] * (n - 2) + [2 * math.pi])
            stretch, bend = radius * np.r_[1, self._angles], radius * np.r_[0, self._angles**2]
            self.charts = (Chart(self._spherical, stretch, bend, orthogonal=True),)

    def _spherical(self, cube_points: Array) -> tuple[Array, Array]:
        points, length = np.empty_like(cube_points), self.radius * cube_points[..., 0]
        log_jacobian = np.log(self.radius * self._angles.prod())
        for axis, full_angle in enumerate(self._angles):
            angle = full_angle * cube_points[..., axis + 1]
            log_jacobian = log_jacobian + np.log(length)
            points[..., axis], length = length * np.cos(angle), length * np.sin(angle)
        points[..., -1] = length
        return self.centre + points, log_jacobian

    @property
    def chords(self) -> Sequence[Callable[[Array], tuple[Array, Array]]]:
        return [self._slices]

    def _slices(self, cube_points: Array) -> tuple[Array, Array]:
        angles, radii = np.pi * cube_points[..., :-1], np.full_like(cube_points, self.radius)
        radii[..., 1:] *= np.cumprod(np.sin(angles), axis=-1)
        shares = np.concatenate([np.cos(angles), 2 * cube_points[..., -1:] - 1], axis=-1)
        log_jacobian = np.log(np.pi * radii[..., 1:]).sum(axis=-1) + np.log(2 * radii[..., -1])
        return self.centre + radii * shares, log_jacobian

    def project(self, points: Array) -> Array:
        offsets = points - self.centre
        lengths = np.linalg.norm(offsets, axis=-1, keepdims=True)
        return self.centre + offsets / np.maximum(lengths / self.radius, 1)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        # Dropping two coordinates of a uniform point on a sphere leaves a uniform point in a ball.
        normal = rng.standard_normal((count, self.dimension + 2))
        return self.centre + self.radius * normal[:, 2:] / np.linalg.norm(normal, axis=1, keepdims=True)


def _stick_breaking(cube_points: Array) -> tuple[Array, Array]:
    left = np.ones_like(cube_points)
    left[..., 1:] = np.cumprod(1 - cube_points[..., :-1], axis=-1)
    return left * cube_points, np.log(left).sum(axis=-1)


class Simplex(Domain):
    """{s ≥ 0, Σs ≤ 1}: the portfolios of n + 1 assets, with the last weight left out."""

    def __init__(self, dimension: int) -> None:
        if not isinstance(dimension, int | np.integer) or dimension < 1:
            raise InputError(f"a simplex needs a whole dimension of 1 or more, not {dimension}")
        self.lower, self.upper = np.zeros(dimension), np.ones(dimension)
        self.vertices = np.vstack([self.lower, np.eye(dimension)])
        self.volume = 1 / math.factorial(dimension)
        self.diameter = math.sqrt(min(dimension, 2))
        self.charts = (Chart(_stick_breaking, np.full(dimension, self.diameter), self.lower),)

    def project(self, points: Array) -> Array:
        sums = np.cumsum(-np.sort(-points, axis=-1), axis=-1)
        shift = ((sums - 1) / np.arange(1, self.dimension + 1)).max(axis=-1, keepdims=True)
        return np.maximum(points - np.maximum(shift, 0), 0)

    def room(self, point: Array) -> tuple[Array, Array]:
        centre = self.vertices.mean(axis=0)
        return centre, centre

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return rng.dirichlet(np.ones(self.dimension + 1), count)[:, 1:]
