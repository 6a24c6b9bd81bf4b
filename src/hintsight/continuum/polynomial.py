"""Polynomial losses of any degree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hintsight.arrays import Array
from hintsight.continuum.losses import Losses, blocks, check_dimension, table
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain, box


def _monomials(points: Array, powers: Array) -> Array:
    """(..., n) and (K, n) to (..., K), by repeated products, which are far quicker than `**`."""
    ladder = np.ones((powers.max() + 1, points.shape[-1], *points.shape[:-1]))
    for power in range(1, len(ladder)):
        ladder[power] = ladder[power - 1] * np.moveaxis(points, -1, 0)
    values = ladder[powers[:, 0], 0]
    for axis in range(1, points.shape[-1]):
        values *= ladder[powers[:, axis], axis]
    return np.moveaxis(values, 0, -1)


def _derivatives(points: Array, powers: Array) -> Array:
    """The monomials' gradients, (..., K, n)."""
    steps = np.eye(powers.shape[1], dtype=int)
    return powers * np.stack([_monomials(points, np.maximum(powers - step, 0)) for step in steps], axis=-1)


@dataclass(frozen=True, eq=False)
class Polynomial(Losses):
    """The features are the monomials with the given `powers`, (K, n)."""

    powers: Array

    def features(self, points: Array) -> Array:
        return _monomials(points, self.powers)

    def feature_gradients(self, points: Array) -> Array:
        return _derivatives(points, self.powers)

    def check(self, domain: Domain) -> None:
        check_dimension(self.powers.shape[1], domain)

    def curvature(self, domain: Domain) -> Array:
        farthest = np.maximum(np.abs(domain.lower), np.abs(domain.upper))
        rows = [
            self.powers[:, [axis]] * _derivatives(farthest, np.maximum(self.powers - step, 0))
            for axis, step in enumerate(np.eye(domain.dimension, dtype=int))
        ]
        return (np.abs(self.coefficients) @ np.sum(rows, axis=2).T).max(axis=1)

    def lipschitz(self, domain: Domain) -> Array:
        """The steepest slope on a grid of a convex set around the domain, plus what curvature can add."""
        n = domain.dimension
        (chart,) = (
            domain if domain.convex and len(domain.charts) == 1 else box(domain.lower, domain.upper)
        ).charts
        steps = max(round(1000 ** (1 / n)), 2) - 1
        points, _ = chart(np.indices((steps + 1,) * n).reshape(n, -1).T / steps)
        gradients = self.feature_gradients(points).transpose(2, 1, 0).copy()
        squares = [
            ((self.coefficients[rows] @ gradients) ** 2).sum(axis=0).max(axis=1)
            for rows in blocks(len(self), 64)
        ]
        return np.sqrt(np.concatenate(squares)) + self.curvature(domain) * chart.stretch.sum() / (2 * steps)


def polynomial(coefficients: ArrayLike, powers: ArrayLike) -> Polynomial:
    """The losses Σ_k coefficients[t, k]·Π_i s_i^powers[k, i]."""
    coefficients, powers = table(coefficients, "coefficients", 2), np.asarray(powers)
    if powers.ndim != 2 or len(powers) != coefficients.shape[1] or (powers < 0).any() or (powers % 1).any():
        raise InputError("powers must hold a row of whole numbers ≥ 0 for each column of coefficients")
    varying = powers.any(axis=1)
    return Polynomial(
        np.column_stack([coefficients[:, ~varying].sum(axis=1), coefficients[:, varying]]),
        np.vstack([0 * powers[0], powers[varying]]).astype(int),
    )
