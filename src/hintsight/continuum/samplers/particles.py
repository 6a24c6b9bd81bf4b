"""Sequential Monte Carlo over a block of rounds: particles that follow the densities ∝ exp(−exponent), row by row."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from hintsight.continuum.losses.sequences import Estimate, Losses
from hintsight.continuum.samplers.embeddings import uniform_start
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import BATCH, Array
from hintsight.numerics.gibbs.lobatto import ORDERS
from hintsight.numerics.gibbs.panels import Potential
from hintsight.numerics.gibbs.particles import (
    ISLANDS,
    Particles,
    effective_share,
    jackknife_error,
    jackknife_means,
    without_each_island,
)
from hintsight.numerics.progress import Progress

MOST_DIMENSIONS = 256
STANDARD_ERRORS = 5  # in a reported error; with 16 islands, a miss then has a chance below 1 in 5,000
LEAST_SHARE = 0.5  # the effective share of the particles below which they must move


class Stretch(NamedTuple):
    """Consecutive rows that share their points: `weights` has a row for each, and any scale."""

    rows: slice
    points: Array
    weights: Array


def are_needed(domain: Domain) -> bool:
    return domain.dimension not in ORDERS


def uniform(domain: Domain, rng: np.random.Generator) -> Particles:
    if domain.dimension > MOST_DIMENSIONS:
        raise InputError(f"sampling works in up to {MOST_DIMENSIONS} dimensions, not {domain.dimension}")
    count = 4096 if domain.dimension <= 20 else 8192
    return Particles(*uniform_start(domain, count, rng), lambda points: np.zeros(len(points)), 1.0, rng)


def follow(domain: Domain, exponents: Losses, rng: np.random.Generator) -> Iterator[Stretch]:
    """Reweights the particles for many rounds at once, and moves them only when too few have weight."""
    particles, done = uniform(domain, rng), 0
    while done < len(exponents):
        with np.errstate(divide="ignore"):
            base = np.log(particles.weights) + particles.values
        for _, values in exponents[done:].in_batches(particles.points, BATCH // len(base)):
            weights = _weights(np.subtract(base, values, out=values))
            uneven = np.flatnonzero(effective_share(weights) < LEAST_SHARE)
            usable = int(uneven[0]) if uneven.size else len(weights)
            if usable:
                yield Stretch(slice(done, done + usable), particles.points, weights[:usable])
            done += usable
            if uneven.size:
                temper(particles, exponents[done : done + 1])
                break


def _weights(scores: Array) -> Array:
    """Overwrites logarithms with weights."""
    scores -= scores.max(axis=-1, keepdims=True)
    return np.exp(scores, out=scores)


def temper(particles: Particles, exponent: Losses) -> None:
    """Moves the particles to one exponent's density, through blends with the old that let them keep up."""
    start, remaining = particles.potential, 1.0
    while remaining:
        change, step = (exponent(particles.points)[0] - particles.values) / remaining, remaining
        while effective_share(particles.weights * _weights(-step * change)) < LEAST_SHARE:
            step /= 2
        remaining -= step
        particles.potential = partial(_blend, start if remaining else None, exponent, remaining)
        particles.add(step * change)


def _blend(start: Potential | None, exponent: Losses, remaining: float, points: Array) -> Array:
    end = exponent(points)[0]
    return end if start is None else remaining * start(points) + (1 - remaining) * end


def mean_losses(
    domain: Domain, exponents: Losses, losses: Losses, rng: np.random.Generator, progress: Progress
) -> Estimate:
    """What Hedge pays: the mean of each loss under its row's density."""
    paid = np.empty((ISLANDS + 1, len(losses)))
    for rows, points, weights in follow(domain, exponents, rng):
        islands = weights.reshape(len(weights), ISLANDS, -1)
        totals = np.vecdot(islands, losses[rows](points).reshape(islands.shape))
        paid[:, rows] = without_each_island(totals.T) / without_each_island(islands.sum(axis=2).T)
        progress(rows.stop / len(losses))
    return with_error(paid, domain, exponents, losses)


def losses_at_means(
    domain: Domain, exponents: Losses, losses: Losses, rng: np.random.Generator, progress: Progress
) -> Estimate:
    """What EWOO pays: each loss at the mean of its row's density."""
    paid = np.empty((ISLANDS + 1, len(losses)))
    for rows, points, weights in follow(domain, exponents, rng):
        paid[:, rows] = losses[rows].at(jackknife_means(weights, points).swapaxes(0, 1)).T
        progress(rows.stop / len(losses))
    return with_error(paid, domain, exponents, losses)


def with_error(paid: Array, domain: Domain, exponents: Losses, losses: Losses) -> Estimate:
    """Each round's loss and its final error, from the losses without each island in turn and last with all.

    The rounds share their particles, so the error is that of their running sum, and each round has its step.
    """
    so_far = np.maximum.accumulate(STANDARD_ERRORS * jackknife_error(paid.cumsum(axis=1)))
    errors = np.diff(so_far, prepend=0)
    # Particles cannot be trusted to find every peak of a density that may have several.
    bumps = exponents.concavity(domain) * domain.diameter**2 / 2
    one_peak = (bumps <= 1) & domain.convex
    if not one_peak.all():
        errors += np.where(one_peak, 0, losses.lipschitz(domain) * domain.diameter)
    return Estimate(paid[-1], errors)


def draws(domain: Domain, exponents: Losses, rng: np.random.Generator, count: int) -> Array:
    """Particles drawn by their weights, (rows, count, n)."""
    drawn = np.empty((len(exponents), count, domain.dimension))
    for rows, points, weights in follow(domain, exponents, rng):
        for row, chances in enumerate(weights, rows.start):
            drawn[row] = rng.choice(points, count, p=chances / chances.sum())
    return drawn
