"""Actions drawn from Hedge's densities ∝ prior·exp(−exponent), for many rounds at once."""

from collections.abc import Callable

import numpy as np

from hintsight.continuum.integrals.mesh_draws import draw_on_meshes
from hintsight.continuum.integrals.meshes import CHEAP
from hintsight.continuum.integrals.priors import Prior
from hintsight.continuum.losses.minima import COARSE
from hintsight.continuum.losses.quadratic import Quadratic
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array

ATTEMPTS = 32

# From the rows that need a draw to a point for each, and whether to accept it.
Proposal = Callable[[Array], tuple[Array, Array]]


def _uniform_proposal(domain: Domain, exponents: Losses, rng: np.random.Generator) -> Proposal:
    floors = exponents.minimum(domain, COARSE).lower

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


def draw(
    domain: Domain, exponents: Losses, prior: Prior | None, rng: np.random.Generator, count: int
) -> Array:
    """Independent points, (T, count, n): by exact rejection where that succeeds, else from a mesh."""
    points, missing = np.empty((len(exponents) * count, domain.dimension)), np.arange(len(exponents) * count)
    if prior is None and exponents.cost <= CHEAP:
        for propose in proposals(domain, exponents, rng) * ATTEMPTS:
            if missing.size:
                points[missing], accepted = propose(missing // count)
                missing = missing[~accepted]
    if missing.size:
        rows, firsts, row, counts = np.unique(missing // count, True, True, True)
        drawn = draw_on_meshes(domain, exponents[rows], prior, rng, counts.max())
        points[missing] = drawn[row, np.arange(len(missing)) - firsts[row]]
    return points.reshape(len(exponents), count, -1)
