"""A seeded search for the adversary that brings the regret closest to a bound."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import differential_evolution

from hintsight.arrays import Array
from hintsight.hints import adversaries
from hintsight.hints.players import Adversary

POPULATION = 24


def worst_sequence(
    score: Callable[[Adversary], float],
    margin: float,
    hint_count: int,
    period: int,
    evaluations: int,
    rng: np.random.Generator,
) -> dict[str, Any]:
    """The planar sequence with the highest `score`, as the arguments of `adversary`, in JSON's types.

    Differential evolution chooses `hint_count` hints and, for each round of the period, its hint, its loss's
    norm and its angle within the margin. It also chooses whether the greedy adversary may turn the losses.
    """

    def decode(genes: Array) -> dict[str, Any]:
        # The genes overshoot their range, so that its ends, where worst cases lie, have a fair share.
        genes = np.clip(genes, 0, 1)
        choice, angle, norm = genes[hint_count:-1].reshape(3, period)
        directions = 2 * math.pi * genes[np.minimum(choice * hint_count, hint_count - 1).astype(int)]
        losses = norm[:, None] * adversaries.planar(directions + (2 * angle - 1) * math.acos(margin))
        hints, greedy = adversaries.planar(directions), bool(genes[-1] > 0.5)
        return {"hints": hints.tolist(), "losses": losses.tolist(), "margin": margin, "greedy": greedy}

    size = hint_count + 3 * period + 1
    best = differential_evolution(
        lambda genes: -score(adversary(**decode(genes))),
        [(-0.25, 1.25)] * size,
        init=rng.uniform(-0.25, 1.25, (POPULATION, size)),
        maxiter=max(evaluations // POPULATION - 1, 0),
        tol=0,
        polish=False,
        rng=rng,
    )
    return decode(best.x)


def adversary(hints: list[list[float]], losses: list[list[float]], margin: float, greedy: bool) -> Adversary:
    """The adversary that a stored sequence stands for."""
    repeated = adversaries.periodic(hints, losses, margin)
    return adversaries.greedy(repeated) if greedy else repeated
