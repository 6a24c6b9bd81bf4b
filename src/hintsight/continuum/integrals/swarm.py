"""Means and draws where quadrature ends: particles that follow the densities ∝ exp(−exponent), row by row."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from hintsight.continuum.integrals.embeddings import uniform_start
from hintsight.continuum.losses.sequences import Estimate, Losses, Progress
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.panels import Potential
from hintsight.numerics.gibbs.particles import ISLANDS, Particles, effective_share, jackknife_error
from hintsight.numerics.gibbs.quadrature import SMOOTH_ORDER

MOST_DIMENSIONS = 256
STANDARD_ERRORS = 5  # in a reported error; with 16 islands, a miss then has a chance below 1 in 5,000
WORN = 0.5  # the effective share of the particles below which they are renewed
VALUES_AT_A_TIME = 2**17  # rounds times particles, which stay in the processor's cache


class Stretch(NamedTuple):
    """Consecutive rows that share their points: `weights` has a row for each, and any scale."""

    rows: slice
    points: Array
    weights: Array


def is_needed(domain: Domain) -> bool:
    return domain.dimension > max(SMOOTH_ORDER)


def scatter(domain: Domain, potential: Potential, rate: float, rng: np.random.Generator) -> Particles:
    """Uniform particles, for a potential that is still zero."""
    if domain.dimension > MOST_DIMENSIONS:
        raise InputError(f"sampling works in up to {MOST_DIMENSIONS} dimensions, not {domain.dimension}")
    count = 4096 if domain.dimension <= 20 else 8192
    return Particles(*uniform_start(domain, count, rng), potential, rate, rng)


def follow(domain: Domain, exponents: Losses, rng: np.random.Generator) -> Iterator[Stretch]:
    """Reweighting serves many rounds at once. Only when the weights wear out do the particles move."""
    particles, done = scatter(domain, lambda points: np.zeros(len(points)), 1.0, rng), 0
    while done < len(exponents):
        with np.errstate(divide="ignore"):
            base = np.log(particles.weights) + particles.values
        for _, values in exponents[done:].in_batches(particles.points, VALUES_AT_A_TIME // len(base)):
            weights = _weights(np.subtract(base, values, out=values))
            usable = int(np.append(effective_share(weights) >= WORN, False).argmin())
            if usable:
                yield Stretch(slice(done, done + usable), particles.points, weights[:usable])
            done += usable
            if usable < len(weights):
                _move_to(particles, partial(_value, exponents[done : done + 1]))
                break


def _value(exponent: Losses, points: Array) -> Array:
    return exponent(points)[0]


def _weights(scores: Array) -> Array:
    """Overwrites the logarithms."""
    scores -= scores.max(axis=-1, keepdims=True)
    return np.exp(scores, out=scores)


def _move_to(particles: Particles, target: Potential) -> None:
    """By way of blends of the old exponent and the new, each near enough for the particles to keep up."""
    start, remaining = particles.potential, 1.0
    while remaining:
        change, step = (target(particles.points) - particles.values) / remaining, remaining
        while effective_share(particles.weights * _weights(-step * change)) < WORN:
            step /= 2
        remaining -= step
        particles.potential = partial(_blend, start, target, remaining) if remaining else target
        particles.add(step * change)


def _blend(start: Potential, target: Potential, remaining: float, points: Array) -> Array:
    return remaining * start(points) + (1 - remaining) * target(points)


def _without_each_island(sums: Array) -> Array:
    """Sums over each island, (rows, islands, …), to those over the others, and last over all."""
    return np.moveaxis(np.tensordot(1 - np.eye(ISLANDS + 1, ISLANDS), sums, (1, 1)), 0, 1)


def _by_island(values: Array) -> Array:
    return values.reshape(len(values), ISLANDS, -1)


def mean_losses(
    domain: Domain, exponents: Losses, losses: Losses, rng: np.random.Generator, progress: Progress
) -> Estimate:
    """Hedge pays the mean of each loss under its row's density."""
    paid = np.empty((len(losses), ISLANDS + 1))
    for rows, points, weights in follow(domain, exponents, rng):
        totals = np.einsum("tip,tip->ti", _by_island(weights), _by_island(losses[rows](points)))
        paid[rows] = _without_each_island(totals) / _without_each_island(_by_island(weights).sum(axis=2))
        progress(rows.stop / len(losses))
    return _estimate(paid, domain, exponents, losses)


def losses_at_means(
    domain: Domain, exponents: Losses, losses: Losses, rng: np.random.Generator, progress: Progress
) -> Estimate:
    """EWOO pays each loss at the mean of its row's density."""
    paid = np.empty((len(losses), ISLANDS + 1))
    for rows, points, weights in follow(domain, exponents, rng):
        islands = _by_island(weights)
        moments = (islands.swapaxes(0, 1) @ points.reshape(ISLANDS, -1, domain.dimension)).swapaxes(0, 1)
        means = _without_each_island(moments) / _without_each_island(islands.sum(axis=2))[..., None]
        paid[rows] = losses[rows].at(means)
        progress(rows.stop / len(losses))
    return _estimate(paid, domain, exponents, losses)


def _estimate(paid: Array, domain: Domain, exponents: Losses, losses: Losses) -> Estimate:
    """The rounds share their particles, so the error is that of their running sum. This gives its steps."""
    so_far = np.maximum.accumulate(STANDARD_ERRORS * jackknife_error(paid.cumsum(axis=0)))
    # Particles cannot be trusted to find every peak of a density that may have several.
    bumps = exponents.concavity(domain) * domain.diameter**2 / 2
    one_peak = (bumps <= 1) & domain.convex
    doubt = np.where(one_peak, 0, losses.lipschitz(domain) * domain.diameter)
    return Estimate(paid[:, -1], np.diff(so_far, prepend=0) + doubt)


def draws(domain: Domain, exponents: Losses, rng: np.random.Generator, count: int) -> Array:
    """Particles drawn by their weights, (rows, count, n)."""
    drawn = np.empty((len(exponents), count, domain.dimension))
    for rows, points, weights in follow(domain, exponents, rng):
        for row, chances in enumerate(weights, rows.start):
            drawn[row] = rng.choice(points, count, p=chances / chances.sum())
    return drawn
