"""The convex sets K that the player of the linear game chooses from."""

import math
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.geometry import oracles
from hintsight.geometry.facets import centre_and_faces
from hintsight.geometry.hull import project_onto_hull
from hintsight.geometry.oracles import Body
from hintsight.geometry.projection import project
from hintsight.numerics.arrays import Array, table
from hintsight.numerics.compiled import round_kernel

LARGEST_FINITE_P = 1000  # beyond it the constant 1/(p·2^p) underflows
SIZES = 1e-100, 1e100  # of a set, within which squares and products stay in range


class ActionSet:
    """A convex compact set with B_r ⊆ K ⊆ B_R and modulus of convexity δ(ε) ≥ C·ε^q.

    `argmin`, `support`, `gauge`, `project` and `push` take one vector, or any array of them along the last axis.
    """

    name: str
    dimension: int
    body: Body
    inner_radius: float  # r
    outer_radius: float  # R
    convexity_constant: float = 0.0  # C, which is zero where the set has a flat piece
    convexity_power: float = math.inf  # q

    def argmin(self, loss: ArrayLike) -> Array:
        """A minimiser of loss·x over the set; its centre for a zero loss."""
        losses = self._vectors(loss)
        if losses.ndim > 1:
            return self._minimise(losses)[0]
        minimiser = np.empty(self.dimension)  # a learner asks for one in every round
        oracles.minimise(self.body, losses, minimiser)
        return minimiser

    def support(self, direction: ArrayLike) -> Array:
        """The maximum of direction·x over the set."""
        return -self._minimise(np.negative(direction))[1]

    def gauge(self, points: ArrayLike) -> Array:
        """‖x‖_K, which is at most 1 exactly on the set."""
        points = self._vectors(points)
        values = np.empty(points.shape[:-1])
        oracles.gauge_each(self.body, points.reshape(-1, self.dimension), values.reshape(-1))
        return values[()]

    def project(self, point: ArrayLike) -> Array:
        """The nearest point of the set."""
        points = self._vectors(point)
        if points.size > self.dimension and self.body.kind != oracles.POLYTOPE:
            nearest, rows = np.empty_like(points), (-1, self.dimension)
            _project_each(self.body, points.reshape(rows), nearest.reshape(rows))
            return nearest
        if points.size > self.dimension:
            return np.apply_along_axis(self.project, -1, points)
        nearest = np.empty(self.dimension)
        onto = project_onto_hull if self.body.kind == oracles.POLYTOPE else project
        onto(self.body, points.ravel(), nearest)
        return nearest

    def copy(self) -> Self:
        """The same set, which shares no array with this one, so a user's code may edit it."""
        body, twin = self.body, object.__new__(type(self))
        for name, part in vars(self).items():
            vars(twin)[name] = part.copy() if isinstance(part, np.ndarray) else part
        twin.body = Body(body.kind, body.p, body.points.copy(), body.faces.copy())
        return twin

    def push(self, points: ArrayLike, hint: ArrayLike) -> Array:
        """Points of the set, moved along the unit vector -hint to its boundary: equation (1)."""
        points = self._vectors(points)
        rows = points.reshape(-1, self.dimension)
        oracles.push_each(self.body, rows, self._vectors(hint), 2.5 * self.outer_radius)
        return points

    def _minimise(self, losses: ArrayLike) -> tuple[Array, Array]:
        losses = self._vectors(losses)
        minimisers, minima = np.empty_like(losses), np.empty(losses.shape[:-1])
        rows = (-1, self.dimension)
        oracles.minimise_each(self.body, losses.reshape(rows), minimisers.reshape(rows), minima.reshape(-1))
        return minimisers, minima[()]

    def _vectors(self, values: ArrayLike) -> Array:
        # Compiled code checks no index, and would compile again for a read-only or strided array.
        vectors = np.array(values, dtype=float, order="C")
        if vectors.shape[-1:] != (self.dimension,):
            raise InputError(f"{self.name} has dimension {self.dimension}, but got shape {vectors.shape}")
        return vectors


class LpBall(ActionSet):
    """The unit ball of the L_p norm, 1 ≤ p ≤ ∞.

    C is (p-1)/8 for p ≤ 2 and 1/(p·2^p) above. The paper prints p-1, which `lp-modulus-printed` refutes.
    """

    def __init__(self, p: float, dimension: int = 2) -> None:
        if not (1 <= p <= LARGEST_FINITE_P or p == math.inf):
            raise InputError(f"an L_p ball needs 1 ≤ p ≤ {LARGEST_FINITE_P} or p = inf, not p = {p}")
        if dimension < 1:
            raise InputError(f"the dimension must be at least 1, not {dimension}")
        self.p, self.dimension, self.name = float(p), dimension, f"l{p:.12g}"
        self.body = Body(oracles.BALL, self.p, np.empty((0, 0)), np.empty((0, 0)))
        self.inner_radius, self.outer_radius = sorted((1.0, dimension ** (1 / 2 - 1 / p)))
        if 1 < p < math.inf:
            self.convexity_constant = (p - 1) / 8 if p <= 2 else 2.0**-p / p
            self.convexity_power = max(self.p, 2.0)


class Ellipsoid(ActionSet):
    """The image of the Euclidean unit ball under `matrix`. In its own norm it has the disc's modulus."""

    name = "ellipsoid"
    convexity_constant = 1 / 8
    convexity_power = 2.0

    def __init__(self, matrix: ArrayLike) -> None:
        self.matrix = _coordinates(matrix, "an ellipsoid's matrix")
        self.dimension = len(self.matrix)
        axes, lengths, _ = np.linalg.svd(self.matrix)
        if self.matrix.shape[1] != self.dimension or lengths[-1] <= 1e-6 * lengths[0]:
            raise InputError("an ellipsoid's matrix must be square, with a condition number below 1e6")
        self.inner_radius, self.outer_radius = float(lengths[-1]), float(lengths[0])
        faces = np.column_stack([(axes / lengths).T, np.zeros(self.dimension)])
        self.body = Body(
            oracles.ELLIPSOID, 0.0, np.vstack([(axes * lengths).T, lengths**2]).copy(), faces.copy()
        )


class Polytope(ActionSet):
    """The convex hull of the rows of `vertices`. It may be flat, and need not hold the origin.

    Its centre, from which the gauge is measured, is the origin where that is interior, else the rows' mean.
    The rows of an identity matrix give the probability simplex, where a round costs only O(d).
    """

    name = "polytope"

    def __init__(self, vertices: ArrayLike) -> None:
        self.vertices = _coordinates(vertices, "a polytope's vertices")
        self.dimension = self.vertices.shape[1]
        self.outer_radius = float(np.linalg.norm(self.vertices, axis=1).max())

    def support(self, direction: ArrayLike) -> Array:
        # Needs no facets, so exact values work in dimensions where these are too many.
        return (self._vectors(direction) @ self.vertices.T).max(axis=-1)

    @cached_property
    def inner_radius(self) -> float:  # type: ignore[override]
        faces = self.body.faces
        around_origin = self.body.kind == oracles.POLYTOPE and not faces[:, -1].any()
        return 1 / float(np.linalg.norm(faces, axis=1).max()) if around_origin else 0.0

    @cached_property
    def body(self) -> Body:  # type: ignore[override]
        if len(self.vertices) == self.dimension and np.array_equal(self.vertices, np.eye(self.dimension)):
            return Body(oracles.SIMPLEX, 0.0, np.empty((0, 0)), np.empty((0, 0)))
        centre, faces = centre_and_faces(self.vertices)
        return Body(oracles.POLYTOPE, 0.0, np.vstack([centre, self.vertices]), faces.copy())


class ProbabilitySimplex(Polytope):
    """The probability vectors. Its d × d table of vertices is made only if someone asks for it."""

    name = "simplex"

    def __init__(self, dimension: int) -> None:
        self.dimension, self.outer_radius = dimension, 1.0
        self.body = Body(oracles.SIMPLEX, 0.0, np.empty((0, 0)), np.empty((0, 0)))

    @property
    def vertices(self) -> Array:  # type: ignore[override]
        return np.eye(self.dimension)

    def support(self, direction: ArrayLike) -> Array:
        return self._vectors(direction).max(axis=-1)


class FreeSpace(ActionSet):
    """All of ℝ^d. No point is best, so regret is measured against each point in turn."""

    name = "free"
    inner_radius = outer_radius = math.inf

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension
        self.body = LpBall(math.inf, dimension).body  # which the game stretches without limit

    def argmin(self, loss: ArrayLike) -> Array:
        raise InputError("on the set free, no point minimises a loss")

    def support(self, direction: ArrayLike) -> Array:
        return self.argmin(direction)

    def project(self, point: ArrayLike) -> Array:
        return self._vectors(point)


@round_kernel
def _project_each(body: Body, points: Array, nearest: Array) -> None:
    for row in range(len(points)):
        project(body, points[row], nearest[row])


def _coordinates(values: ArrayLike, name: str) -> Array:
    rows = table(values, name).copy()
    size = np.abs(rows).max()
    if size and not SIZES[0] <= size <= SIZES[1]:
        raise InputError(
            f"the largest number in {name} is {size:.3g}: scale it to between {SIZES[0]:g} and {SIZES[1]:g}"
        )
    return rows
