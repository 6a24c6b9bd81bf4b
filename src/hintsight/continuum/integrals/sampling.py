"""Actions drawn from Hedge's densities ∝ prior·exp(−exponent), for many rounds at once."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.special import softmax

from hintsight.continuum.integrals.meshes import (
    ROUGH_TOLERANCE,
    LogPrior,
    check_integrable,
    peak,
    weighted_charts,
)
from hintsight.continuum.losses.quadratic import Quadratic
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Boxes, Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.panels import Chart
from hintsight.numerics.gibbs.quadrature import Quadrature

ATTEMPTS = 32

# From the rows that need a draw to a point for each, and whether to accept it.
Proposal = Callable[[Array], tuple[Array, Array]]


def _uniform_proposal(domain: Domain, exponents: Losses, rng: np.random.Generator) -> Proposal:
    floors = exponents.minimum(domain, 1e-3).lower

    def propose(rows: Array) -> tuple[Array, Array]:
        points = domain.sample(rng, len(rows))
        return points, rng.exponential(size=len(rows)) >= exponents[rows].at(points) - floors[rows]

    return propose


def _gaussian_proposal(domain: Domain, exponents: Quadratic, rng: np.random.Generator) -> Proposal:
    """Where the exponent is strictly convex, the density is a Gaussian restricted to the domain."""
    eigenvalues, axes = np.linalg.eigh(exponents.hessians)
    usable = eigenvalues[:, 0] > 1e-8 * np.abs(eigenvalues[:, -1])
    roots = axes / np.sqrt(np.where(usable[:, None], eigenvalues, 1))[:, None]
    means = -np.einsum("tik,tjk,tj->ti", roots, roots, exponents.linear)

    def propose(rows: Array) -> tuple[Array, Array]:
        noise = rng.standard_normal((len(rows), domain.dimension))
        points = means.take(rows, axis=0) + np.einsum("tij,tj->ti", roots.take(rows, axis=0), noise)
        return points, usable[rows] & domain.contains(points)

    return propose


def proposals(domain: Domain, exponents: Losses, rng: np.random.Generator) -> list[Proposal]:
    """The exact rejection samplers that apply, to be tried in turn."""
    uniform = _uniform_proposal(domain, exponents, rng)
    if isinstance(exponents, Quadratic) and exponents.pairs.size:
        return [_gaussian_proposal(domain, exponents, rng), uniform]
    return [uniform]


def _side(piece: Array, axis: int, cube_points: Array) -> tuple[Array, Array]:
    side = (piece[1] - piece[0]) * np.eye(piece.shape[1])[axis]
    return piece[0] + cube_points * side, np.full(len(cube_points), np.log(side[axis]))


def _mesh(
    charts: Sequence[Chart], dimension: int, exponent: Losses, focus: Callable[[], Array] | None = None
) -> Quadrature:
    """Draws follow the mesh's interpolant, whose error is the one that is estimated for rough integrands."""
    tolerance = ROUGH_TOLERANCE[dimension]
    return Quadrature(charts, dimension, lambda s: exponent(s)[0], 1.0, tolerance, smooth=False, focus=focus)


def _draw_separable(domain: Boxes, exponent: Losses, rng: np.random.Generator, count: int) -> Array:
    """Choose a box by its mass; within it the coordinates are independent."""
    axes = range(domain.dimension)
    sides = [[_mesh([partial(_side, piece, axis)], 1, exponent) for axis in axes] for piece in domain.pieces]
    # Each side's integral contains the exponent at the box's first corner, which should count once.
    repeats = (domain.dimension - 1) * exponent(domain.pieces[:, 0])[0]
    log_masses = np.sum([[side.log_partition for side in box] for box in sides], axis=1) + repeats
    counts = rng.multinomial(count, softmax(log_masses))
    points = [
        np.column_stack([box[axis].sample(rng, drawn)[:, axis] for axis in axes])
        for box, drawn in zip(sides, counts, strict=True)
        if drawn
    ]
    return rng.permutation(np.vstack(points))


def _draw_on_mesh(
    domain: Domain, exponent: Losses, log_prior: LogPrior | None, rng: np.random.Generator, count: int
) -> Array:
    if log_prior is None and isinstance(domain, Boxes) and exponent.separable:
        return _draw_separable(domain, exponent, rng, count)
    check_integrable(domain, "draws actions")
    charts = weighted_charts(domain, log_prior)
    return _mesh(charts, domain.dimension, exponent, lambda: peak(domain, exponent)).sample(rng, count)


def draw(
    domain: Domain, exponents: Losses, log_prior: LogPrior | None, rng: np.random.Generator, count: int
) -> Array:
    """Independent points, (T, count, n): by exact rejection where that succeeds, else from a mesh."""
    points, missing = np.empty((len(exponents) * count, domain.dimension)), np.arange(len(exponents) * count)
    if log_prior is None:
        for propose in proposals(domain, exponents, rng) * ATTEMPTS:
            if missing.size:
                points[missing], accepted = propose(missing // count)
                missing = missing[~accepted]
    for row in np.unique(missing // count):
        slots = missing[missing // count == row]
        points[slots] = _draw_on_mesh(domain, exponents[row : row + 1], log_prior, rng, len(slots))
    return points.reshape(len(exponents), count, -1)
