"""A seeded search for the adversary that brings the regret closest to a bound."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import differential_evolution, minimize

from hintsight.hints import adversaries
from hintsight.hints.players import Adversary
from hintsight.numerics.arrays import Array

POPULATION = 24
FIRST_STEP, LAST_STEP = 1 / 8, 1 / 128
ENDS = (0, 1e-3, 1)  # a tiny loss, unlike a zero one, moves the first leader at no cost


def worst_sequence(
    score: Callable[[Adversary], float],
    margin: float,
    hint_count: int,
    period: int,
    evaluations: int,
    rng: np.random.Generator,
    adaptive: bool = True,
) -> dict[str, Any]:
    """The planar sequence with the highest `score`, as the arguments of `adversary`, in JSON's types.

    The genes are `hint_count` hints and, for each round of the period, its hint, its loss's angle within the
    margin and its norm. If `adaptive`, the last says whether the greedy adversary may turn the losses.
    Differential evolution gets half the evaluations, and climbs from its best sequence and others the rest.
    """

    def decode(genes: Array) -> dict[str, Any]:
        choice, angle, norm = np.clip(genes[hint_count:-1], 0, 1).reshape(3, period)
        directions = 2 * math.pi * genes[np.minimum(choice * hint_count, hint_count - 1).astype(int)]
        losses = norm[:, None] * adversaries.planar(directions + (2 * angle - 1) * math.acos(margin))
        hints, greedy = adversaries.planar(directions), adaptive and bool(genes[-1] > 0.5)
        return {"hints": hints.tolist(), "losses": losses.tolist(), "margin": margin, "greedy": greedy}

    scores: dict[str, float] = {}

    def value(genes: Array) -> float:
        """Many genes stand for one sequence, which is played once."""
        sequence = decode(genes)
        if (key := repr(sequence)) not in scores:
            scores[key] = score(adversary(**sequence))
        return scores[key]

    # The genes overshoot their range, so that its ends, where worst cases lie, have a fair share.
    population = rng.uniform(-0.25, 1.25, (POPULATION, hint_count + 3 * period + 1))
    # Two thirds start at such ends: unit losses at the margin, under hints that take turns.
    for genes in population[POPULATION // 3 :]:
        choice, angle, norm = genes[hint_count:-1].reshape(3, period)
        choice[:] = (np.arange(period) % hint_count + 0.5) / hint_count
        angle[:], norm[:] = np.where(angle > 0.5, 1.25, -0.25), 1.25
    evolved = differential_evolution(
        lambda genes: -value(genes),
        [(-0.25, 1.25)] * population.shape[1],
        init=population,
        maxiter=max(evaluations // (2 * POPULATION) - 1, 0),
        tol=0,
        polish=False,
        rng=rng,
    )
    # Evolution draws its population together, so the later climbs start from the first one.
    starts = [evolved.x, *population]
    peaks = (_climb(value, genes, hint_count, lambda: len(scores) < evaluations) for genes in starts)
    return decode(max(peaks, key=value))


def _climb(
    value: Callable[[Array], float], genes: Array, hint_count: int, goes_on: Callable[[], bool]
) -> Array:
    """Moves one gene at a time, by a step or to an end of its range, and halves the step when nothing gains."""
    step = FIRST_STEP
    while step >= LAST_STEP:
        before = value(genes)
        for index in range(len(genes)):
            here = genes[index] if index < hint_count else np.clip(genes[index], 0, 1)
            for moved in (here + step, here - step, *(ENDS if index >= hint_count else ())):
                if not goes_on():
                    return genes
                genes = max(genes, np.where(np.arange(len(genes)) == index, moved, genes), key=value)
        step /= 1 if value(genes) > before + 1e-9 * abs(before) else 2
    return genes


def retuned(
    score: Callable[[Adversary], float], sequence: dict[str, Any], evaluations: int
) -> dict[str, Any]:
    """`sequence` for another `score`, such as a longer game's: each round but the first turns as a whole."""

    def turned(angles: Array) -> dict[str, Any]:
        turns = np.exp(1j * np.r_[0, angles])
        rows = {name: np.array(sequence[name]) @ [1, 1j] * turns for name in ("hints", "losses")}
        return sequence | {name: np.column_stack([z.real, z.imag]).tolist() for name, z in rows.items()}

    free = len(sequence["hints"]) - 1
    options = {"maxfev": evaluations, "xatol": 0.01, "initial_simplex": 0.2 * np.eye(free + 1, free, -1)}
    found = minimize(
        lambda angles: -score(adversary(**turned(angles))),
        np.zeros(free),
        method="Nelder-Mead",
        options=options,
    )
    return turned(found.x)


def adversary(hints: list[list[float]], losses: list[list[float]], margin: float, greedy: bool) -> Adversary:
    """The adversary that a stored sequence stands for."""
    repeated = adversaries.periodic(hints, losses, margin)
    return adversaries.greedy(repeated) if greedy else repeated
