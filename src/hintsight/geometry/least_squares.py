"""Least squares on a convex domain, which is each round's work for the learners that use second-order terms."""

import math

import numpy as np
from scipy.linalg import lapack

from hintsight.geometry.domains import Ball, Domain, Simplex
from hintsight.geometry.hull import hull_weights
from hintsight.geometry.trust_region import steps_within
from hintsight.numerics.arrays import Array


def _ridge(matrix: Array, target: Array, radius: float) -> Array:
    """Least squares within `radius` of the origin: ridge regression with the least penalty that fits."""
    left, values, right = np.linalg.svd(matrix)
    kept = values > 1e-14 * values[0]
    if not kept.any():
        return np.zeros(len(target))
    return steps_within(values[kept] ** 2, -(values * (target @ left))[kept], radius) @ right[kept]


def least_squares(domain: Domain, triangle: Array, target: Array) -> Array:
    """The point of a convex domain that minimises ‖triangle·s − target‖. The matrix may be singular."""
    free, singular = lapack.dtrtrs(triangle, target)
    if not singular and ((domain.lower <= free) & (free <= domain.upper)).all():
        nearest = domain.project(free)
        if math.dist(nearest, free) <= 1e-15 * domain.diameter:
            return nearest
    size = np.abs(triangle).max() if triangle.any() else 1.0
    triangle, target = triangle / size, target / size
    if isinstance(domain, Ball):
        step = _ridge(triangle, target - triangle @ domain.centre, domain.radius)
        return domain.project(domain.centre + step)
    if isinstance(domain, Simplex):
        return hull_weights(domain.vertices @ triangle.T, target) @ domain.vertices
    from scipy.optimize import lsq_linear  # slow to import

    return domain.project(lsq_linear(triangle, target, (domain.lower, domain.upper), "bvls", 1e-14).x)


def with_row(triangle: Array, row: Array) -> Array:
    """The triangular R′ with R′ᵀR′ = RᵀR + row·rowᵀ."""
    return lapack.dtpqrt(0, 1, triangle, row[None])[0]
