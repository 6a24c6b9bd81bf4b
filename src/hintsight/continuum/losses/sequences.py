"""Sequences of loss functions: what every family offers to the game, the searches and the integrals."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from hintsight.continuum.minima import branch_and_bound, cutting_planes, descent
from hintsight.continuum.minima.brackets import Minimum, Tangents
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics import arrays
from hintsight.numerics.arrays import Array, reals

MAX_COEFFICIENTS = 30_000_000
EPSILON = float(np.finfo(float).eps)
# Of a search on shared points: the values of all rows together, and the limits on the points.
BRACKET_VALUES, FEWEST_POINTS, MOST_POINTS = 2**28, 2**11, 2**22

gauss_rule = cache(leggauss)


class Estimate(NamedTuple):
    """A number for each round, and an estimate of its absolute error."""

    value: Array
    error: Array


def check_size(rounds: int, features: int) -> None:
    """Refuse a sequence before it is built, if it would not fit in memory."""
    if rounds < 1:
        raise InputError("there are no losses: a game needs at least one round")
    if rounds * features > MAX_COEFFICIENTS:
        raise InputError(
            f"{rounds:,} rounds of {features:,} coefficients exceed the limit of {MAX_COEFFICIENTS:,} numbers"
        )


def check_dimension(dimension: int, domain: Domain) -> None:
    if dimension != domain.dimension:
        raise InputError(f"the losses have dimension {dimension} but the domain has {domain.dimension}")


def table(values: ArrayLike, name: str, axes: int, rounds: int | None = None) -> Array:
    """`values` as finite floats with a row a round. If `rounds` is given, one row may stand for all."""
    array = reals(values, name)
    if rounds is not None and array.ndim == axes - 1:
        array = np.broadcast_to(array, (rounds, *array.shape))
    if array.ndim != axes or rounds not in (None, len(array)):
        raise InputError(f"{name} must have {axes} axes and one row a round, not the shape {array.shape}")
    check_size(len(array), math.prod(array.shape[1:]))
    return arrays.table(array, name, axes)


def mixture_mean(log_masses: Array, means: Array) -> Array:
    """The mean of a mixture whose parts lie along the first axis."""
    weights = np.exp(log_masses - log_masses.max(axis=0))
    return (weights * means).sum(axis=0) / weights.sum(axis=0)


@dataclass(frozen=True, eq=False)
class Losses(ABC):
    """One loss a row. A row is linear in its `coefficients`, the first of which is its constant term.

    A family may override `minimum` and `closed_form` where it can beat the general search and quadrature.
    """

    coefficients: Array
    # M and L, if the losses come from a check that assumed them.
    declared: tuple[float, float] | None = field(default=None, kw_only=True, repr=False)
    rounds_at_a_time: ClassVar[int] = 4096  # that the game plays and sums as one block

    @abstractmethod
    def in_batches(self, points: Array, size: int) -> Iterator[tuple[slice, Array]]:
        """`size` rows after another, each at all the points, (m, n). The caller may overwrite the values."""

    @abstractmethod
    def at(self, points: Array) -> Array:
        """Each loss at its own points: (T, ..., n) to (T, ...)."""

    @abstractmethod
    def rounding(self, points: Array, values: Array) -> Array:
        """The floating-point error of `values`, which are `at(points)`."""

    @abstractmethod
    def running_totals(self, carry: Any = None) -> tuple["Losses", Any]:
        """The sums before the first row and after each, and the `carry` that continues them in a later block."""

    @abstractmethod
    def lipschitz(self, domain: Domain) -> Array:
        """For each loss, a Lipschitz constant on the domain."""

    def variation(self, domain: Domain) -> Array:
        """For each loss, the most by which two of its values on the domain can differ."""
        return self.lipschitz(domain) * domain.diameter

    def slopes_reached(self, domain: Domain) -> Array:
        """For each loss, a slope that it has somewhere. A family whose `lipschitz` is loose gives less."""
        return self.lipschitz(domain)

    def curvature(self, domain: Domain) -> Array:
        """For each loss, a bound on the norm of its Hessian on the domain; infinite if there is none."""
        return np.full(len(self), np.inf)

    def concavity(self, domain: Domain) -> Array:
        """For each loss, how far below zero the eigenvalues of its Hessian may lie."""
        return np.zeros(len(self)) if self.convex else self.curvature(domain)

    def tangents(self, domain: Domain, points: Array, share: float) -> Tangents:
        """Each loss's tangent at its own point of a convex domain. `share` is the step of any differences."""
        places = descent.difference_points(domain, points, share)
        return descent.by_differences(domain, self, places, self.at(places))

    @property
    def separable(self) -> bool:
        """Whether every loss is known to be a sum of functions of one coordinate."""
        return False

    @property
    def convex(self) -> bool:
        """Whether every loss is known to be convex and smooth."""
        return False

    @property
    def plain(self) -> bool:
        """Whether a dozen values along a line show the shape of any sum of the losses, dips included."""
        return self.convex

    @property
    def cost(self) -> int:
        """How many separate evaluations a row takes at a new point."""
        return 1

    def check(self, domain: Domain) -> None:  # noqa: B027
        """Raise an InputError if the family does not fit the domain."""

    def minimum(self, domain: Domain, tolerance: float = 1e-11) -> Minimum:
        """Each loss's global minimum. A search aims at a bracket of `tolerance` times L·D."""
        distinct, copies = self.distinct_rows()
        if self.needs_descent(domain):
            return descent.descend(domain, distinct, tolerance).select(copies)
        points = self.search_points(domain, tolerance)
        return branch_and_bound.on_own_cells(domain, distinct, tolerance, points).select(copies)

    def bracketed(self, domain: Domain, widths: Array, max_values: int = BRACKET_VALUES) -> Minimum:
        """The minima by a longer search, which aims at brackets of the given `widths`."""
        if self.needs_descent(domain):
            found, last = Minimum.unknown(len(self), domain), slice(-1, None)
            if domain.convex and not self[last].concavity(domain).any():  # too dear for every row
                found.improve(last, cutting_planes.kelley(domain, self[last], widths[-1]))
            return found
        points = int(np.clip(max_values // len(self), FEWEST_POINTS, MOST_POINTS))
        return branch_and_bound.on_shared_cells(domain, self, widths, points)

    def needs_descent(self, domain: Domain) -> bool:
        """Whether branch and bound would be too slow. Convex losses give it up sooner."""
        if domain.dimension > branch_and_bound.MAX_DIMENSION:
            return True
        return domain.dimension > 3 and not self.concavity(domain).any()

    def signatures(self) -> Array:
        """A row of numbers for each loss, which equal losses share."""
        return self.coefficients

    def distinct_rows(self) -> tuple[Self, Array]:
        """The distinct losses, and which of them each row is."""
        _, firsts, copies = np.unique(self.signatures(), axis=0, return_index=True, return_inverse=True)
        return self[firsts], copies.ravel()

    def search_points(self, domain: Domain, tolerance: float) -> int:
        """The points that one level of a search may take. Only a bound on the curvature makes many worthwhile."""
        smooth_and_tight = tolerance < 1e-6 and np.isfinite(self.curvature(domain)).all()
        return branch_and_bound.SMOOTH_POINTS if smooth_and_tight else branch_and_bound.POINTS

    def on_cells(self, rows: Array, points: Array) -> Array:
        """The losses numbered `rows`, (c,), each at its cell's points, (c, m, n)."""
        return self[rows].at(points)

    def closed_form(self, domain: Domain, integrands: Any) -> Estimate:
        """The mean of each integrand under the density ∝ exp(−loss); NaN where no fast path applies."""
        return Estimate(np.full(len(self), np.nan), np.zeros(len(self)))

    def value_of(self, coefficients: Array, points: Array) -> Array:
        """The one loss with these coefficients at the points, (..., n)."""
        raise NotImplementedError

    def gradient_of(self, coefficients: Array, points: Array) -> Array:
        """Its gradient there."""
        raise NotImplementedError

    def each(self, domain: Domain) -> Iterator["Loss"]:
        """The rounds as a learner of points sees them."""
        return (Loss(self[row : row + 1], self.coefficients[row]) for row in range(len(self)))

    def __len__(self) -> int:
        return len(self.coefficients)

    def __getitem__(self, rounds: slice | Array) -> Self:
        return self.with_coefficients(self.coefficients[rounds])

    def __call__(self, points: Array) -> Array:
        """Every loss at every point: (m, n) to (T, m)."""
        _, values = next(self.in_batches(points, len(self)))
        return values

    def with_coefficients(self, coefficients: Array) -> Self:
        return replace(self, coefficients=coefficients)

    def scaled(self, factors: Array | float) -> Self:
        """Each loss times its factor."""
        return self.with_coefficients(self.coefficients * np.reshape(factors, (-1, 1)))

    def without_constants(self) -> Self:
        """A constant changes no density, and would only cost digits."""
        coefficients = self.coefficients.copy()
        coefficients[:, 0] = 0
        return self.with_coefficients(coefficients)

    def cumulative(self) -> "Losses":
        return self.running_totals()[0][1:]


@dataclass(eq=False, slots=True)
class Loss:
    """One round's loss, as a learner of points sees it. Both methods take a point or an array of points."""

    family: Losses
    coefficients: Array

    @property
    def alone(self) -> Losses:
        """A sequence of this one round."""
        return self.family.with_coefficients(self.coefficients[None])

    def __call__(self, points: Array) -> Array:
        return self.family.value_of(self.coefficients, np.asarray(points, dtype=float))

    def gradient(self, points: Array) -> Array:
        return self.family.gradient_of(self.coefficients, points)
