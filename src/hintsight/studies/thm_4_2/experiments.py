"""The games behind Theorem 4.2. results.py has the question that each answers."""

import math
from collections.abc import Iterator

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, baselines, bounds
from hintsight.hints import search as searching
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.numerics import seeds as streams
from hintsight.studies.thm_4_2.results import Game, LeaderGame, RandomRun, Search
from hintsight.study import Record

CROSSING = 3.0  # the q at which the rate is √T, and on whose ball one thing at a time is varied
TOWARDS_CUBE = (8.0, 32.0, 128.0, math.inf)
SEARCH_HORIZON, SEARCH_PERIOD = 256, 4


def _algorithm_two(ball: LpBall, adversary: Adversary, horizon: int, hint_count: int = 1) -> Game:
    learner = algorithm_two.AlgorithmTwo(ball)
    curve = play(ball, learner, adversary, horizon, bounds.theorem_4_2(ball, adversary.margin, hint_count))
    geometry = ball.convexity_constant, ball.inner_radius, ball.outer_radius
    return Game(ball.p, adversary.margin, hint_count, learner.distinct_hints, *geometry, curve)


def alternating(q: float, margin: float, dimension: int, horizon: int) -> Game:
    """c = (α, ±s) under a hint on an axis, where the L_q ball is flattest."""
    return _algorithm_two(LpBall(q, dimension), adversaries.fixed_hint(margin, dimension), horizon)


def searched(q: float, margin: float, evaluations: int, seed: int) -> Iterator[Search]:
    for hint_count in (1, 2):

        def ratio(adversary: Adversary, hint_count: int = hint_count) -> float:
            return _algorithm_two(LpBall(q), adversary, SEARCH_HORIZON, hint_count).curve.worst_ratio

        rng = streams.generator(seed, "search", "thm-4.2", f"{q:g}", hint_count)
        sequence = searching.worst_sequence(ratio, margin, hint_count, SEARCH_PERIOD, evaluations, rng)
        game = _algorithm_two(LpBall(q), searching.adversary(**sequence), SEARCH_HORIZON, hint_count)
        yield Search({"q": q, "hint_count": hint_count, "sequence": sequence}, game)


def replay(q: float, hint_count: int, sequence: Record) -> RegretCurve:
    return _algorithm_two(LpBall(q), searching.adversary(**sequence), SEARCH_HORIZON, hint_count).curve


def by_margin(margin: float, dimension: int, horizon: int) -> Game:
    return alternating(CROSSING, margin, dimension, horizon)


def by_hint_count(hint_count: int, margin: float, dimension: int, horizon: int) -> Game:
    """Hints that differ only in their last digits: each leader starts afresh, and one action suits them all."""
    nearby = adversaries.nearby_hints(margin, hint_count, dimension)
    return _algorithm_two(LpBall(CROSSING, dimension), nearby, horizon, hint_count)


def diagonal(margin: float, dimension: int, horizon: int) -> Game:
    turned = adversaries.fixed_hint(margin, dimension, math.pi / 4)
    return _algorithm_two(LpBall(CROSSING, dimension), turned, horizon)


def no_hint(margin: float, dimension: int, horizon: int) -> RegretCurve:
    ball = LpBall(CROSSING, dimension)
    return play(ball, baselines.GradientDescent(ball), adversaries.fixed_hint(margin, dimension), horizon)


def random_losses(margin: float, dimension: int, horizon: int, seed: int, seeds: int) -> Iterator[RandomRun]:
    ball, hints = LpBall(CROSSING, dimension), adversaries.planar(np.arange(4) * math.pi / 2, dimension)
    for run in range(seeds):
        random = adversaries.benign(margin, dimension, (seed, run), hints)
        yield RandomRun(
            with_hints=_algorithm_two(ball, random, horizon, len(hints)),
            without_hints=play(ball, baselines.GradientDescent(ball), random, horizon),
        )


def one_leader(margin: float, dimension: int, horizon: int) -> RegretCurve:
    """Two opposite hints, each of which is its round's loss."""
    ball, opposite = LpBall(2, dimension), adversaries.planar([0, math.pi], dimension)
    adversary, bound = adversaries.periodic(opposite, opposite, margin), bounds.theorem_4_2(ball, margin, 2)
    return play(ball, baselines.FollowTheLeader(ball), adversary, horizon, bound)


def hints_not_counted() -> RegretCurve:
    """32 hints against the bound for one. They pass it only twice over, so a far looser bound would survive."""
    disc, adversary = LpBall(2), adversaries.nearby_hints(margin=0.5, count=32)
    return _algorithm_two(disc, adversary, horizon=4096, hint_count=1).curve


def towards_cube(margin: float, dimension: int, horizon: int) -> Iterator[LeaderGame]:
    for q in TOWARDS_CUBE:
        ball, adversary = LpBall(q, dimension), adversaries.fixed_hint(margin, dimension)
        yield LeaderGame(q, play(ball, baselines.FollowTheLeader(ball), adversary, horizon))


def descent_on_cube(margin: float, dimension: int, horizon: int) -> RegretCurve:
    cube = LpBall(math.inf, dimension)
    return play(cube, baselines.GradientDescent(cube), adversaries.fixed_hint(margin, dimension), horizon)
