"""The games behind Theorem 4.2."""

import math
from collections.abc import Iterator

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, baselines, bounds
from hintsight.hints import search as searching
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.numerics import seeds as streams
from hintsight.study import Record

CROSSING = 3.0  # the q at which the rate is √T, and on whose ball one thing at a time is varied
TOWARDS_CUBE = (8.0, 32.0, 128.0, math.inf)
SEARCH_HORIZON, SEARCH_PERIOD = 256, 4


def _algorithm_two(ball: LpBall, adversary: Adversary, hint_count: int, horizon: int) -> Record:
    learner, bound = algorithm_two.AlgorithmTwo(ball), bounds.theorem_4_2(ball, adversary.margin, hint_count)
    outcome = play(ball, learner, adversary, horizon, bound)
    about = {"q": ball.p, "margin": adversary.margin, "hint_count": hint_count}
    return outcome.record() | about | {"hints_seen": learner.distinct_hints}


def alternating(powers: list[float], margin: float, dimension: int, horizon: int) -> list[Record]:
    """c = (α, ±s) under a hint on an axis, where the L_q ball is flattest."""
    return [
        _algorithm_two(ball, adversaries.fixed_hint(margin, dimension), 1, horizon)
        | {"C": ball.convexity_constant, "r": ball.inner_radius, "R": ball.outer_radius}
        | {"trivial_bound": bounds.trivial(ball)(np.array(horizon))}
        for ball in (LpBall(q, dimension) for q in powers)
    ]


def variations(
    margin: float,
    margins: list[float],
    hint_counts: list[int],
    dimension: int,
    horizon: int,
    seed: int,
    seeds: int,
) -> Iterator[Record]:
    """Shorter games, each of which changes one thing; `kind` says which."""
    ball, axis = LpBall(CROSSING, dimension), adversaries.fixed_hint(margin, dimension)
    for other in margins:
        yield {"kind": "margin"} | _algorithm_two(ball, adversaries.fixed_hint(other, dimension), 1, horizon)
    for count in hint_counts:
        nearby = adversaries.nearby_hints(margin, count, dimension)
        yield {"kind": "hints"} | _algorithm_two(ball, nearby, count, horizon)
    diagonal = adversaries.fixed_hint(margin, dimension, math.pi / 4)
    yield {"kind": "diagonal"} | _algorithm_two(ball, diagonal, 1, horizon)
    yield {"kind": "no hint"} | play(ball, baselines.GradientDescent(ball), axis, horizon).record()

    axes = adversaries.planar(np.arange(4) * math.pi / 2, dimension)
    for run in range(seeds):
        random, short = adversaries.benign(margin, dimension, (seed, run), axes), max(horizon // 8, 1)
        yield {"kind": "benign"} | _algorithm_two(ball, random, len(axes), short)
        yield {"kind": "benign, no hint"} | play(
            ball, baselines.GradientDescent(ball), random, short
        ).record()

    # The control: one leader for two opposite hints.
    disc, opposite = LpBall(2, dimension), adversaries.periodic(axes[::2], axes[::2], margin)
    merged = play(
        disc, baselines.FollowTheLeader(disc), opposite, horizon, bounds.theorem_4_2(disc, margin, 2)
    )
    yield {"kind": "one leader"} | merged.record()

    for flatter in (LpBall(q, dimension) for q in TOWARDS_CUBE):
        outcome = play(flatter, baselines.FollowTheLeader(flatter), axis, horizon)
        yield {"kind": "towards the cube", "q": flatter.p} | outcome.record()
    cube = LpBall(math.inf, dimension)
    yield {"kind": "cube, no hint"} | play(cube, baselines.GradientDescent(cube), axis, horizon).record()


def search(powers: list[float], margin: float, evaluations: int, seed: int) -> Iterator[Record]:
    for q in powers:
        for hint_count in (1, 2):

            def ratio(adversary: Adversary, q: float = q, hint_count: int = hint_count) -> float:
                return _algorithm_two(LpBall(q), adversary, hint_count, SEARCH_HORIZON)["worst_ratio"]

            rng = streams.generator(seed, "search", "thm-4.2", f"{q:g}", hint_count)
            sequence = searching.worst_sequence(ratio, margin, hint_count, SEARCH_PERIOD, evaluations, rng)
            case = {"q": q, "hint_count": hint_count, "sequence": sequence, "horizon": SEARCH_HORIZON}
            yield replay(**case)[0] | {"case": case}  # type: ignore[arg-type]


def replay(q: float, hint_count: int, sequence: Record, horizon: int) -> list[Record]:
    return [_algorithm_two(LpBall(q), searching.adversary(**sequence), hint_count, horizon)]
