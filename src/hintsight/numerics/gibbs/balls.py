"""Coordinates on the unit L_p ball that stretch its rim, where EWOO's density piles up."""

import numpy as np

from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.panels import Chart
from hintsight.numerics.gibbs.particles import Embedding


def _norm(points: Array, p: float) -> Array:
    return (np.abs(points) ** p @ np.ones(points.shape[-1])) ** (1 / p)  # NumPy is slow to sum short rows


def _angle(unit: Array, span: float, p: float) -> tuple[Array, Array]:
    """An angle and its log Jacobian. Unless p = 2 it slows down at the axes, where |x|^p is not smooth."""
    angle = span * unit
    if p == 2:
        return angle, np.full(unit.shape, np.log(span))
    return angle - np.sin(4 * angle) / 4, np.log(2 * span * np.sin(2 * angle) ** 2)


def _along_each_axis(grids: Array) -> list[Array]:
    """Each coordinate of some tensor grids, without its repeats along the other axes, so it broadcasts."""
    axes = range(grids.shape[-1])
    return [grids[:, *(slice(None if other == axis else 1) for other in axes), axis] for axis in axes]


def ball_chart(p: float, dimension: int) -> Chart:
    """Polar coordinates with depth u² below the rim, in which a chord's length is smooth.

    Above three dimensions, the third coordinate is the norm of all but the first two. That covers the
    integrals of functions of x₁, x₂ and ‖x‖, up to a constant factor. It takes only a `Mesher`'s tensor grids.
    """

    def chart(grids: Array) -> tuple[Array, Array]:
        if dimension == 1:
            return 2 * grids - 1, np.full(grids.shape[:-1], np.log(2))
        u, turn, *tilt = _along_each_axis(grids)
        radius = (1 - u) * (1 + u)
        longitude, log_jacobian = _angle(turn, 2 * np.pi, p)
        coordinates = [np.cos(longitude), np.sin(longitude)]
        if tilt:
            polar, log_stretch = _angle(tilt[0], np.pi if dimension == 3 else np.pi / 2, p)
            across, height = np.abs(np.sin(polar)) + 1e-300, np.cos(polar)
            coordinates = [across * coordinates[0], across * coordinates[1], height]
            log_jacobian = (
                log_jacobian + log_stretch + np.log(across) + (dimension - 3) * np.log(np.abs(height))
            )
        direction = np.stack(np.broadcast_arrays(*coordinates), axis=-1)
        norm = _norm(direction, p)
        of_direction = log_jacobian - dimension * np.log(norm)
        of_radius = np.log(2 * u) + (dimension - 1) * np.log(radius)
        return radius[..., None] * (direction / norm[..., None]), of_direction + of_radius

    return chart


def ball_embedding(p: float) -> Embedding:
    """y ↦ y·tanh‖y‖/‖y‖: smooth at the centre, and near the rim ‖y‖ is half the logarithm of 1/depth."""

    def embedding(coordinates: Array) -> tuple[Array, Array]:
        norm = _norm(coordinates, p)
        shrink = np.tanh(norm) / norm
        log_jacobian = (coordinates.shape[1] - 1) * np.log(shrink) - 2 * np.logaddexp(norm, -norm)
        return coordinates * shrink[:, None], log_jacobian

    return embedding


def uniform_coordinates(p: float, dimension: int, count: int, generator: np.random.Generator) -> Array:
    """Coordinates that `ball_embedding` maps to uniform points of the ball."""
    shape = (count, dimension)
    direction = generator.gamma(1 / p, size=shape) ** (1 / p) * generator.choice([-1, 1], shape)
    radius = generator.random(count) ** (1 / dimension)
    return direction * (np.arctanh(radius) / _norm(direction, p))[:, None]
