"""Losses given as vectorised Python functions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from hintsight.continuum.losses.listed import Listed
from hintsight.continuum.losses.sequences import EPSILON, Loss, check_size
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array, reals
from hintsight.numerics.differences import gradient_within
from hintsight.numerics.seeds import generator

Function = Callable[[Array], Array]
CHORDS = 2048


class Term(NamedTuple):
    """A user's function, and the first round that plays it."""

    function: Function
    first_round: int

    def __call__(self, points: Array) -> Array:
        """The function gets a copy, which it may edit, and its result is copied, so it may reuse a buffer."""
        values = self.function(points.copy())
        values = reals(values, f"the values of the loss of round {self.first_round}").copy()
        if values.shape != points.shape[:1]:
            raise InputError(
                f"the loss of round {self.first_round} must map points of shape {points.shape} "
                f"to {points.shape[:1]}, not to {values.shape}"
            )
        if not np.isfinite(values).all():
            point = points[np.isfinite(values).argmin()].tolist()
            raise InputError(f"the loss of round {self.first_round} is not finite at {point}")
        return values


@dataclass(frozen=True, eq=False)
class Functions(Listed):
    """The terms are the distinct functions. The declared constants hold for each of them."""

    distinct: tuple[Term, ...]
    declared_lipschitz: float
    declared_curvature: float
    declared_convex: bool = False

    def term(self, key: int, points: Array) -> Array:
        return self.distinct[key](points)

    def after(self, earlier: Self) -> Self:
        if earlier.distinct is self.distinct:
            return super().after(earlier)
        terms = earlier.distinct + self.distinct
        keys, firsts = _numbered([term.function for term in terms])
        renumbered = replace(self, keys=keys[len(earlier.distinct) + self.keys])
        return replace(
            Listed.after(renumbered, earlier),
            distinct=tuple(terms[first] for first in firsts),
            declared_lipschitz=max(self.declared_lipschitz, earlier.declared_lipschitz),
            declared_curvature=max(self.declared_curvature, earlier.declared_curvature),
            declared_convex=self.declared_convex and earlier.declared_convex,
        )

    def lipschitz(self, domain: Domain) -> Array:
        return self.declared_lipschitz * np.abs(self.coefficients[:, 1])

    def curvature(self, domain: Domain) -> Array:
        if np.isinf(self.declared_curvature):
            return super().curvature(domain)
        return self.declared_curvature * np.abs(self.coefficients[:, 1])

    @property
    def plain(self) -> bool:
        return self.declared_convex

    def concavity(self, domain: Domain) -> Array:
        return np.where(self.declared_convex & (self.coefficients[:, 1] >= 0), 0, self.curvature(domain))

    def rounding(self, points: Array, values: Array) -> Array:
        """A point far from the origin is itself rounded coarsely."""
        slope = self.declared_lipschitz * np.abs(self.coefficients[:, 1]).max()
        return super().rounding(points, values) + EPSILON * slope * np.abs(points).max(axis=-1)

    def each(self, domain: Domain) -> Iterator[Loss]:
        return (FunctionLoss(self[row : row + 1], self.coefficients[row], domain) for row in range(len(self)))

    def check(self, domain: Domain) -> None:
        """Try the declared constants on long and short random chords, which can only refute them."""
        rng = generator(0, "chords")
        starts, others = domain.sample(rng, CHORDS), domain.sample(rng, CHORDS)
        ends = starts + (others - starts) * np.resize([1, 0.1, 0.01, 0.001], (CHORDS, 1))
        middles = (starts + ends) / 2
        inside = domain.contains(ends) & domain.contains(middles) & (starts != ends).any(axis=1)
        chords = np.array([starts, middles, ends])[:, inside]
        lengths, points = np.linalg.norm(chords[2] - chords[0], axis=1), chords.reshape(-1, domain.dimension)
        misplaced = 8 * EPSILON * self.declared_lipschitz * np.abs(chords).max()
        for term in (self.distinct[key] for key in dict.fromkeys(self.keys.tolist())):
            start, middle, end = values = term(points).reshape(3, -1)
            noise = 1e-12 * np.abs(values).max() + misplaced
            slope = ((np.abs(end - start) - noise) / lengths).max()
            bend = ((np.abs(start - 2 * middle + end) - noise) / (lengths / 2) ** 2).max()
            if self.declared_convex and (2 * middle - start - end > 4 * noise).any():
                raise InputError(f"the loss of round {term.first_round} is not convex, though convex=True")
            for name, seen, declared in (
                ("lipschitz", slope, self.declared_lipschitz),
                ("curvature", bend, self.declared_curvature),
            ):
                if seen > declared * (1 + 1e-9):
                    raise InputError(
                        f"the loss of round {term.first_round} needs {name} ≥ {seen:.6g}, not {declared:g}"
                    )


@dataclass(eq=False, slots=True)
class FunctionLoss(Loss):
    """One round's function. Its gradient comes from differences, whose steps are fitted to the domain."""

    domain: Domain

    def gradient(self, points: Array) -> Array:
        points, domain = np.asarray(points, dtype=float), self.domain
        if points.ndim > 1:
            return np.array([self.gradient(point) for point in points])
        variation = self.family.lipschitz(domain)[0] * domain.diameter
        return gradient_within(self, points, *domain.room(points), variation, domain.contains)


def _numbered(sequence: Sequence[Function]) -> tuple[Array, list[int]]:
    """Each function's number among the distinct ones, in the order they appear, and where each first does."""
    numbers, firsts, keys = dict[int, int](), list[int](), np.empty(len(sequence), int)
    for index, function in enumerate(sequence):
        keys[index] = numbers.setdefault(id(function), len(numbers))
        if len(numbers) > len(firsts):
            firsts.append(index)
    return keys, firsts


def functions(
    sequence: Sequence[Function], lipschitz: float, curvature: float = np.inf, convex: bool = False
) -> Functions:
    """One function a round, each from points (m, n) to losses (m,). A function that recurs is evaluated once.

    `lipschitz` holds for all of them. For smooth ones, `curvature`, a bound on the Hessians' norm,
    makes the integrals and the bracket of the best point's loss much tighter. Above three dimensions these are
    tight only for functions that are declared `convex`.
    """
    if not (0 <= lipschitz < np.inf and curvature >= 0):
        raise InputError("lipschitz must be a finite number ≥ 0, and curvature ≥ 0")
    check_size(len(sequence), 2)
    listed = list(sequence)  # keeps them alive, so that no two share an id
    keys, firsts = _numbered(listed)
    distinct = tuple(Term(listed[first], first + 1) for first in firsts)
    for function, first_round in distinct:
        if not callable(function):
            raise InputError(
                f"the loss of round {first_round} is a {type(function).__name__}, not a function"
            )
    return Functions(np.tile([0.0, 1.0], (len(keys), 1)), keys, distinct, lipschitz, curvature, bool(convex))
