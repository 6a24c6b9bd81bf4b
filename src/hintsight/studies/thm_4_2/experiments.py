"""The games behind Theorem 4.2."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, baselines, bounds, guarantees
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.hints.transcript import transcript
from hintsight.numerics.arrays import Array
from hintsight.study import Result, experiment

SWEEP_Q = 3.0  # the q at which the rate is √T, and on whose ball one thing at a time is varied
TOWARDS_CUBE = (8.0, 32.0, 128.0, math.inf)


def _algorithm_two(ball: LpBall, adversary: Adversary, horizon: int, hint_count: int = 1) -> Result:
    """A game of Algorithm 2 on the L_q ball, held to the theorem's bound for |V| = `hint_count`."""
    learner = algorithm_two.AlgorithmTwo(ball)
    return Result(
        curve=play(ball, learner, adversary, horizon, bounds.theorem_4_2(ball, adversary.margin, hint_count)),
        transcript=lambda rounds: transcript(ball, algorithm_two.AlgorithmTwo(ball), adversary, rounds),
        q=ball.p,
        margin=adversary.margin,
        hint_count=hint_count,
        hints_seen=learner.distinct_hints,
        constants={"C": ball.convexity_constant, "r": ball.inner_radius, "R": ball.outer_radius},
    )


@experiment(each={"q": "exponents"}, seconds=1e-7, per=["horizon", "dimension"])
def alternating(q: float, margin: float, dimension: int, horizon: int) -> Result:
    """Can the rate be forced? c = (α, ±s) under a hint on an axis, where the L_q ball is flattest."""
    return _algorithm_two(LpBall(q, dimension), adversaries.fixed_hint(margin, dimension), horizon)


@experiment(each={"q": "exponents"}, horizon="side_horizon")
def staggered(q: float, margin: float, dimension: int, horizon: int) -> Result:
    """How much of the bound can be forced in the long run?

    The losses alternate, but the first is halved. The leader then leans the wrong way in every round, not every second.
    """

    def blocks(size: int) -> Iterator[tuple[Array, Array]]:
        unchanged = adversaries.fixed_hint(margin, dimension).blocks(size)
        hints, losses = next(unchanged)
        yield hints, np.vstack([losses[:1] / 2, losses[1:]])
        yield from unchanged

    return _algorithm_two(LpBall(q, dimension), Adversary(blocks, margin), horizon)


@experiment("searches")
def searched(**search: Any) -> Answer:
    """Can the checker break the bound, on each set?"""
    return check("hint-set", guarantees.theorem_4_2, cores=1, **search)


@experiment(each={"margin": "margins"}, horizon="side_horizon")
def by_margin(margin: float, dimension: int, horizon: int) -> Result:
    """How does the regret depend on α?"""
    return alternating(SWEEP_Q, margin, dimension, horizon)


@experiment(each={"hint_count": "hint_counts"}, horizon="side_horizon")
def by_hint_count(hint_count: int, margin: float, dimension: int, horizon: int) -> Result:
    """How does the regret depend on the number of hints?

    The hints differ only in their last digits, so each leader starts afresh, and one action suits them all.
    """
    nearby = adversaries.nearby_hints(margin, hint_count, dimension)
    return _algorithm_two(LpBall(SWEEP_Q, dimension), nearby, horizon, hint_count)


@experiment(horizon="side_horizon")
def diagonal(margin: float, dimension: int, horizon: int) -> Result:
    """What is left of the rate where the ball is round?"""
    turned = adversaries.fixed_hint(margin, dimension, math.pi / 4)
    return _algorithm_two(LpBall(SWEEP_Q, dimension), turned, horizon)


@experiment(horizon="side_horizon")
def no_hint(margin: float, dimension: int, horizon: int) -> RegretCurve:
    """What does gradient descent pay on the alternating losses?"""
    ball = LpBall(SWEEP_Q, dimension)
    return play(ball, baselines.GradientDescent(ball), adversaries.fixed_hint(margin, dimension), horizon)


@experiment(horizon="random_horizon", seconds=6e-7, per=["horizon", "seeds"])
def random_losses(margin: float, dimension: int, horizon: int, seed: int, seeds: int) -> Iterator[Result]:
    """What happens when nobody is against the learner?"""
    ball, hints = LpBall(SWEEP_Q, dimension), adversaries.planar(np.arange(4) * math.pi / 2, dimension)
    for run in range(seeds):
        random = adversaries.benign(margin, dimension, (seed, run), hints)
        yield Result(
            with_hints=_algorithm_two(ball, random, horizon, len(hints)),
            without_hints=play(ball, baselines.GradientDescent(ball), random, horizon),
        )


def _opposite(margin: float, dimension: int) -> Adversary:
    """Two opposite hints in turn, each of which is its round's loss."""
    hints = adversaries.planar([0, math.pi], dimension)
    return adversaries.periodic(hints, hints, margin)


@experiment(horizon="side_horizon")
def opposite_hints(margin: float, dimension: int, horizon: int) -> Result:
    """Does the bound hold when two hints pull opposite ways?"""
    return _algorithm_two(LpBall(2, dimension), _opposite(margin, dimension), horizon, hint_count=2)


@experiment(horizon="side_horizon")
def one_leader(margin: float, dimension: int, horizon: int) -> RegretCurve:
    """Control: does one leader for both of those hints break it?"""
    ball = LpBall(2, dimension)
    bound = bounds.theorem_4_2(ball, margin, 2)
    return play(ball, baselines.FollowTheLeader(ball), _opposite(margin, dimension), horizon, bound)


@experiment
def hints_not_counted() -> RegretCurve:
    """Control: is the bound false without its factor for the number of hints?

    32 hints are held to the bound for one. They pass it only twice over, so a far looser bound would survive.
    """
    disc, adversary = LpBall(2), adversaries.nearby_hints(margin=0.5, count=32)
    return _algorithm_two(disc, adversary, horizon=4096, hint_count=1).curve


@experiment(horizon="side_horizon")
def towards_cube(margin: float, dimension: int, horizon: int) -> Iterator[Result]:
    """What becomes of Follow-the-Leader as q grows?"""
    for q in TOWARDS_CUBE:
        ball, adversary = LpBall(q, dimension), adversaries.fixed_hint(margin, dimension)
        yield Result(q=q, curve=play(ball, baselines.FollowTheLeader(ball), adversary, horizon))


@experiment(horizon="side_horizon")
def descent_on_cube(margin: float, dimension: int, horizon: int) -> RegretCurve:
    """Control: does a learner that copes with the cube show another rate?"""
    cube = LpBall(math.inf, dimension)
    return play(cube, baselines.GradientDescent(cube), adversaries.fixed_hint(margin, dimension), horizon)
