"""Sequences of loss functions, each a combination of the same few features.

Sums of losses are then sums of coefficients, so the cost of a round does not grow with t.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from hintsight.continuum.losses.minima import Minimum, branch_and_bound
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array, reals

MAX_COEFFICIENTS = 30_000_000

gauss_rule = cache(leggauss)

# Is told the share of some work that is done.
Progress = Callable[[float], object]


def silent(share: float) -> None:
    """The `Progress` that shows nothing."""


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
    finite = np.isfinite(array).reshape(len(array), -1).all(axis=1)
    if not finite.all():
        raise InputError(f"{name} are not finite in round {finite.argmin() + 1}")
    return array


def mixture_mean(log_masses: Array, means: Array) -> Array:
    """The mean of a mixture whose parts lie along the first axis."""
    weights = np.exp(log_masses - log_masses.max(axis=0))
    return (weights * means).sum(axis=0) / weights.sum(axis=0)


def blocks(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


@dataclass(frozen=True, eq=False)
class Losses(ABC):
    """The losses ℓ_t(s) = coefficients[t] · features(s). The first feature is the constant 1.

    A family gives its features and their slopes. It may also override `minimum` and `closed_form`
    where it can do better than the general search and quadrature.
    """

    coefficients: Array

    @property
    def separable(self) -> bool:
        """Whether every loss is known to be a sum of functions of one coordinate."""
        return False

    @abstractmethod
    def features(self, points: Array) -> Array:
        """(..., n) to (..., K)."""

    @abstractmethod
    def feature_gradients(self, points: Array) -> Array:
        """(..., n) to (..., K, n). At a kink, a subgradient."""

    @abstractmethod
    def lipschitz(self, domain: Domain) -> Array:
        """For each loss, a Lipschitz constant on the domain."""

    def slopes_reached(self, domain: Domain) -> Array:
        """For each loss, a slope that it has somewhere. A family whose `lipschitz` is loose gives less."""
        return self.lipschitz(domain)

    def curvature(self, domain: Domain) -> Array:
        """For each loss, a bound on the norm of its Hessian on the domain; infinite if there is none."""
        return np.full(len(self), np.inf)

    def check(self, domain: Domain) -> None:  # noqa: B027
        """Raise an InputError if the family does not fit the domain."""

    def minimum(self, domain: Domain, tolerance: float = 1e-11) -> Minimum:
        """Each loss's global minimum. A search aims at a bracket of `tolerance` times L·D."""
        distinct, copies = np.unique(self.coefficients, axis=0, return_inverse=True)
        rows = self.with_coefficients(distinct)
        found = branch_and_bound(
            domain, rows.on_cells, rows.lipschitz(domain), rows.curvature(domain), tolerance
        )
        return Minimum(*(part[copies.ravel()] for part in found))

    def on_cells(self, rows: Array, points: Array) -> Array:
        """For the search: the losses numbered `rows`, (c,), each at its cell's points, (c, m, n)."""
        return self[rows].at(points)

    def closed_form(self, domain: Domain, integrands: Self) -> Estimate:
        """The mean of each integrand under the density ∝ exp(−loss); NaN where no fast path applies."""
        return Estimate(np.full(len(self), np.nan), np.zeros(len(self)))

    def __len__(self) -> int:
        return len(self.coefficients)

    def __getitem__(self, rounds: slice | Array) -> Self:
        return self.with_coefficients(self.coefficients[rounds])

    def with_coefficients(self, coefficients: Array) -> Self:
        return replace(self, coefficients=coefficients)

    def scaled(self, factors: Array | float) -> Self:
        """Each loss times its factor."""
        return self.with_coefficients(self.coefficients * np.reshape(factors, (-1, 1)))

    def cumulative(self) -> Self:
        return self.with_coefficients(np.cumsum(self.coefficients, axis=0))

    def __call__(self, points: Array) -> Array:
        """Every loss at every point: (m, n) to (T, m)."""
        return self.coefficients @ self.features(points).T

    def at(self, points: Array) -> Array:
        """Each loss at its own points: (T, ..., n) to (T, ...)."""
        return np.einsum("t...k,tk->t...", self.features(points), self.coefficients)

    def gradient_at(self, points: Array) -> Array:
        """Each loss's gradient at its own points: (T, ..., n) to (T, ..., n)."""
        return np.einsum("t...kn,tk->t...n", self.feature_gradients(points), self.coefficients)

    def gradient_of(self, coefficients: Array, points: Array) -> Array:
        """The gradient of the one loss with these coefficients, which a learner asks for every round."""
        return coefficients @ self.feature_gradients(points)


@dataclass(eq=False, slots=True)
class Loss:
    """One round's loss, as a learner of points sees it. Both methods take a point or an array of points."""

    family: Losses
    coefficients: Array

    def __call__(self, points: Array) -> Array:
        alone = self.family.with_coefficients(self.coefficients[None])  # a family may skip unused features
        return alone(points.reshape(-1, points.shape[-1])).reshape(points.shape[:-1])

    def gradient(self, points: Array) -> Array:
        return self.family.gradient_of(self.coefficients, points)
