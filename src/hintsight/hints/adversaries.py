"""Adversaries: those that force a rate, and benign ones for comparison."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hintsight.geometry.oracles import Body, dot, minimise
from hintsight.hints.players import Adversary
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

GREEDY_CHOICES = 9


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]


def periodic(hints: ArrayLike, losses: ArrayLike, margin: float, loss_bound: float = 1.0) -> Adversary:
    """Repeats the rows for ever. One hint may stand for all rows."""
    hint_rows, loss_rows = np.broadcast_arrays(np.atleast_2d(hints), np.atleast_2d(losses))

    def blocks(size: int) -> Iterator[tuple[Array, Array]]:
        period, start = len(loss_rows), 0
        repeats = (size // period + 2, 1)
        tiled_hints, tiled_losses = np.tile(hint_rows, repeats), np.tile(loss_rows, repeats)
        while True:
            yield tiled_hints[start : start + size], tiled_losses[start : start + size]
            start = (start + size) % period

    return Adversary(blocks, margin, loss_bound)


def recorded(hints: Array, losses: Array, margin: float, loss_bound: float = 1.0) -> Adversary:
    """Plays the rows once."""

    def blocks(size: int) -> Iterator[tuple[Array, Array]]:
        for start in range(0, len(losses), size):
            yield hints[start : start + size], losses[start : start + size]

    return Adversary(blocks, margin, loss_bound)


def planar(angles: ArrayLike, dimension: int = 2) -> Array:
    """Unit vectors in the first two coordinates, at these angles from the first axis."""
    vectors = np.zeros((*np.shape(angles), dimension))
    vectors[..., 0], vectors[..., 1] = np.cos(angles), np.sin(angles)
    return vectors


def fixed_hint(margin: float, dimension: int = 2, direction: float = 0.0) -> Adversary:
    """Alternates c = (α, ±√(1-α²)) under the hint e₁, all turned by the angle `direction`."""
    return nearby_hints(margin, 1, dimension, direction)


def nearby_hints(margin: float, count: int, dimension: int = 2, direction: float = 0.0) -> Adversary:
    """`fixed_hint` under `count` hints in turn, two rounds each: distinct, yet equal for the comparator."""
    angles = direction + 1e-12 * np.arange(count).repeat(2)
    spread = math.acos(margin) * np.tile([1, -1], count)
    return periodic(planar(angles, dimension), planar(angles + spread, dimension), margin)


def mirror(margin: float, dimension: int = 2) -> Adversary:
    """Alternates c = (±sin θ, cos θ) with v = (∓sin θ, cos θ), where θ = ½·arccos α."""
    angles = np.array([1, -1]) * math.acos(margin) / 2
    return periodic(planar(math.pi / 2 + angles, dimension), planar(math.pi / 2 - angles, dimension), margin)


def at_margin(vectors: Array, margin: float, rng: np.random.Generator) -> Array:
    """For each unit row, a random unit vector whose product with it is `margin`."""
    across = rng.standard_normal(vectors.shape)
    for _ in range(2):  # the second pass removes what cancellation left when the draw lay close to the row
        across -= np.einsum("ti,ti->t", across, vectors)[:, None] * vectors
    return margin * vectors + math.sqrt(1 - margin**2) * unit(across)


def benign(margin: float, dimension: int, seed: tuple[int, int], hints: Array | None = None) -> Adversary:
    """Random unit losses, each at the margin from its hint. `seed` is (master seed, run).

    The hints are uniform on the sphere, or drawn from the rows of `hints`. Equal seeds give equal rounds.
    """

    def blocks(size: int) -> Iterator[tuple[Array, Array]]:
        hint_stream, loss_stream = (seeds.generator(seed[0], "benign", part, seed[1]) for part in "vc")
        while True:
            if hints is None:
                drawn = unit(hint_stream.standard_normal((size, dimension)))
            else:
                drawn = hints[(hint_stream.random(size) * len(hints)).astype(int)]
            yield drawn, at_margin(drawn, margin, loss_stream)

    return Adversary(blocks, margin)


def greedy(adversary: Adversary) -> Adversary:
    """Adaptive: turns each planned loss, about the hint and no further from it, to hurt the action most."""
    return replace(adversary, respond=_most_regret)


@round_kernel
def _most_regret(
    body: Body, cumulative_loss: Array, action: Array, hint: Array, loss: Array, scratch: Array
) -> None:
    dimension = len(loss)
    total, leader = scratch[0, :dimension], scratch[1, :dimension]
    norm, along = math.sqrt(dot(loss, loss)), dot(loss, hint)
    across = math.sqrt(max(norm * norm - along * along, 0.0))
    if across <= 1e-6 * norm:
        return
    most, best_hint_part, best_loss_part = -math.inf, 0.0, 1.0
    for choice in range(GREEDY_CHOICES):
        angle = math.atan2(across, along) * (1 - 2 * choice / (GREEDY_CHOICES - 1))
        loss_part = norm * math.sin(angle) / across
        hint_part = norm * math.cos(angle) - loss_part * along
        for i in range(dimension):
            total[i] = cumulative_loss[i] + hint_part * hint[i] + loss_part * loss[i]
        regret = hint_part * dot(hint, action) + loss_part * dot(loss, action) - minimise(body, total, leader)
        if regret > most:
            most, best_hint_part, best_loss_part = regret, hint_part, loss_part
    for i in range(dimension):
        loss[i] = best_hint_part * hint[i] + best_loss_part * loss[i]
