"""The games behind the second conjecture, and those with wrong hints."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.algorithm_two import AlgorithmTwo
from hintsight.hints.game import play
from hintsight.hints.players import Adversary, Learner
from hintsight.hints.surrogate import SurrogateDescent
from hintsight.hints.transcript import transcript
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.conjecture_2.settings import GUARDED
from hintsight.study import Record, Result, experiment
from hintsight.toolkit.hint_games import DISC

SHORT_SHARE = 128  # Algorithm 1's games are this much shorter
SEARCH_HORIZON = 256


def _play(ball: LpBall, learner: Callable[[], Learner], adversary: Adversary, horizon: int) -> Result:
    """A game that is held to surrogate descent's bound."""
    return Result(
        curve=play(ball, learner(), adversary, horizon, bounds.surrogate_descent(ball, adversary.margin)),
        transcript=lambda rounds: transcript(ball, learner(), adversary, rounds),
        q=ball.p,
        dimension=ball.dimension,
    )


@experiment(horizon="spread_horizon", seconds=1e-6, per=["horizon", "exponents", "dimensions"])
def spread_hints(
    exponents: list[float], dimensions: list[int], margin: float, horizon: int, seed: int
) -> Iterator[Result]:
    """Does surrogate descent keep its rate when the hints lie far apart?"""
    for ball in (LpBall(q, dimension) for q in exponents for dimension in dimensions):
        adversary = scattered_hints(margin, ball.dimension, seed)
        yield _play(ball, partial(SurrogateDescent, ball, margin=margin), adversary, horizon)


@experiment(dimension="spread_dimension", horizon="spread_horizon")
def spread_leaders(dimension: int, margin: float, horizon: int, seed: int) -> Result:
    """Control: does Algorithm 2 keep that rate?"""
    ball = LpBall(2, dimension)
    return _play(ball, partial(AlgorithmTwo, ball), scattered_hints(margin, dimension, seed), horizon)


def scattered_hints(margin: float, dimension: int, seed: int) -> Adversary:
    """c = (α, ±s) in turn. Each hint leaves its loss in a random direction, as far as α allows."""

    def blocks(size: int) -> Iterator[tuple[Array, Array]]:
        directions = generator(seed, "scattered hints")
        for _, losses in adversaries.fixed_hint(margin, dimension).blocks(size):
            yield adversaries.at_margin(losses, margin, directions), losses

    return Adversary(blocks, margin)


@experiment(powers="exponents", horizon="random_horizon", seconds=2e-5, per=["horizon", "seeds"])
def random_games(
    powers: list[float], dimensions: list[int], margin: float, horizon: int, seed: int, seeds: int
) -> Iterator[Result]:
    """Does the bound hold against greedy losses? The hints are random, and the runs take the balls in turn."""
    balls = [LpBall(q, dimension) for q in powers for dimension in dimensions]
    for run in range(seeds):
        ball = balls[run % len(balls)]
        greedy = adversaries.greedy(adversaries.benign(margin, ball.dimension, (seed, run)))
        yield _play(ball, partial(SurrogateDescent, ball, margin=margin), greedy, horizon)


@experiment("searches", seconds=5e-5, per=["budget"])
def attacks(
    q: float, dimension: int, margin: float, budget: int, seed: int, rounds: Record | None = None
) -> Result:
    """Can the checker break the bound, on each ball?"""
    answer = _search(LpBall(q, dimension), alpha=margin, budget=budget, seed=seed, rounds=rounds)
    return Result(q=q, margin=margin, answer=answer)


def _search(ball: LpBall, **options: Any) -> Answer:
    return check("surrogate", None, ball, horizon=SEARCH_HORIZON, cores=1, **options)


@experiment(seconds=5e-5, per=["budget"])
def wrong_hint_attack(margin: float, budget: int, seed: int, rounds: Record | None = None) -> Answer:
    """Can the checker break the bound for wrong hints?"""
    return _search(DISC, alpha=margin, wrong_hints=True, budget=budget, seed=seed, rounds=rounds)


@experiment(spacings="pairs_per_wrong_hint", seconds=2e-6, per=["horizon", "spacings"])
def reversed_hints(margin: float, spacings: list[int], horizon: int) -> Iterator[Result]:
    """What do hints that point the wrong way cost?

    The losses alternate, and two in every 4·spacing have their hint reversed.
    """
    for spacing in spacings:
        hints, losses = map(np.array, next(adversaries.fixed_hint(margin).blocks(4 * spacing)))
        hints[-2:] *= -1
        yield from _mislead(hints, losses, margin, horizon)


@experiment(spacings="pairs_per_wrong_hint", seconds=2e-6, per=["horizon", "spacings"])
def useless_hints(margin: float, spacings: list[int], horizon: int) -> Iterator[Result]:
    """What do hints that say nothing cost?

    Two rounds in every 2·spacing have a hint of their own, under which the loss flips back and forth.
    """
    for spacing in spacings:
        hints, losses = map(np.array, next(adversaries.fixed_hint(margin).blocks(2 * spacing)))
        hints[-2:], losses[-2:] = [0, 1], [[0, 1], [0, -1]]
        yield from _mislead(hints, losses, margin, horizon)


def _mislead(hints: Array, losses: Array, margin: float, horizon: int) -> Iterator[Result]:
    """Each learner on the disc with these rounds repeated, held to surrogate descent's bound."""
    wrong = np.einsum("ti,ti->t", hints, losses) <= 0
    adversary = adversaries.periodic(hints, losses, -1)
    limits = bounds.surrogate_descent_after_wrong_hints(margin, 1.0, np.resize(wrong, horizon).astype(float))
    players: list[tuple[str, Learner, int]] = [
        ("Algorithm 1", AlgorithmOne(DISC, margin), max(horizon // SHORT_SHARE, 1)),
        ("Algorithm 2", AlgorithmTwo(DISC), horizon),
        (GUARDED, SurrogateDescent(DISC), horizon),
    ]
    for name, learner, rounds in players:
        yield Result(
            learner=name,
            share=wrong.mean(),
            curve=play(DISC, learner, adversary, rounds, lambda t: limits[t - 1]),
        )


class _Unguarded:
    """Surrogate descent on the disc as the report proves it, which takes every hint to be right."""

    def __init__(self) -> None:
        self.inner, self.curvature = np.zeros(2), 0.0

    def act(self, hint: Array) -> Array:
        self.hint = hint
        return self.inner - (1 - self.inner @ self.inner) * hint / 2

    def update(self, loss: Array) -> None:
        self.curvature += loss @ self.hint
        self.inner = DISC.project(self.inner - (loss + (loss @ self.hint) * self.inner) / self.curvature)


@experiment(margin=0.51, horizon=4000)
def unguarded(margin: float, horizon: int) -> RegretCurve:
    """Control: does surrogate descent need its guard? At this α, the sum of c·v never hits 0.

    The losses alternate under one hint. After the first round, a quarter of the game has the hint v = −c.
    """
    hints, losses = map(np.array, next(adversaries.fixed_hint(margin).blocks(horizon)))
    wrong = np.isin(np.arange(horizon), np.arange(1, horizon // 4 + 1))
    hints[wrong] = -losses[wrong]
    limits = bounds.surrogate_descent_after_wrong_hints(margin, 1.0, wrong.astype(float))
    return play(DISC, _Unguarded(), adversaries.recorded(hints, losses, -1), horizon, lambda t: limits[t - 1])
