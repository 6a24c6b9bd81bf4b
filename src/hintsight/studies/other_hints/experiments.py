"""The games behind Section 1's comparisons, all on the disc."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import RegretCurve, evaluated
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.hints import adversaries, algorithm_two, baselines, bounds, guarantees
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import play
from hintsight.hints.players import Adversary, Learner
from hintsight.hints.terms import Bound
from hintsight.hints.theory.signs import mean_walk
from hintsight.numerics import seeds
from hintsight.study import Result, experiment
from hintsight.toolkit.hint_games import DISC

ESTIMATES = 10**5
SEARCH: dict[str, Any] = {"horizon": 128, "budget": 5000, "cores": 1}
ENUMERATED_ROUNDS = 8


def _both_signs(margin: float) -> Adversary:
    """Alternates the known coordinate's sign, which the hint follows, and the other's every second round."""
    hints = np.array([[1, 0], [-1, 0]] * 2)
    spread = math.sqrt(1 - margin**2) * np.array([[0, 1], [0, 1], [0, -1], [0, -1]])
    return adversaries.periodic(hints, margin * hints + spread, margin)


def _two_games(learner: Callable[[], Learner], margin: float, horizon: int, bound: Bound) -> Result:
    """Alternating losses, under the hint e₁ and under the hints ±e₁ in turn."""
    return Result(
        one_sign=play(DISC, learner(), adversaries.fixed_hint(margin), horizon, bound),
        both_signs=play(DISC, learner(), _both_signs(margin), horizon, bound),
    )


@experiment(seconds=2e-7, per=["horizon", "margins"])
def coordinate_leaders(margins: list[float], horizon: int) -> Iterator[Result]:
    """What does Algorithm 2 pay when it knows one coordinate?"""
    for margin in margins:
        bound = bounds.theorem_4_2(DISC, margin, hint_count=2)
        yield _two_games(partial(algorithm_two.AlgorithmTwo, DISC), margin, horizon, bound)


@experiment(horizon="short_horizon", seconds=1e-4, per=["horizon", "margins"])
def coordinate_ewoo(margins: list[float], horizon: int) -> Iterator[Result]:
    """What does Algorithm 1 pay when it knows one coordinate?"""
    for margin in margins:
        yield _two_games(
            partial(AlgorithmOne, DISC, margin), margin, horizon, bounds.theorem_3_3(DISC, margin)
        )


@experiment(margin="largest_margin")
def coordinate_ignored(margin: float, horizon: int) -> RegretCurve:
    """Control: does a learner that ignores the coordinate break the bound, where that is smallest?"""
    flipping = adversaries.periodic([[1, 0], [-1, 0]], [[1, 0], [-1, 0]], margin)
    return play(DISC, baselines.GradientDescent(DISC), flipping, horizon, bounds.theorem_4_2(DISC, margin, 2))


@experiment
def estimate_margins(errors: list[float], seed: int) -> list[float]:
    """What is the least margin of the directions of many estimates, for each relative error?"""
    offsets = adversaries.unit(seeds.generator(seed, "estimates").standard_normal((ESTIMATES, 3)))
    return [adversaries.unit(np.array([1, 0, 0]) + error * offsets)[:, 0].min() for error in errors]


def _true_margin(error: float) -> float:
    """The loss (√(1-σ²), ±σ) has the estimate (√(1-σ²), 0), which points as far from it as any can."""
    return math.sqrt(1 - error**2)


@experiment(each={"error": "errors"})
def estimate_leader(error: float, horizon: int) -> RegretCurve:
    """What does Algorithm 2 pay with the estimate's direction as its hint?"""
    adversary, bound = adversaries.fixed_hint(_true_margin(error)), bounds.theorem_4_2(DISC, 1 - error)
    return play(DISC, algorithm_two.AlgorithmTwo(DISC), adversary, horizon, bound)


@experiment(each={"error": "errors"}, horizon="short_horizon", seconds=1e-4, per=["horizon"])
def estimate_ewoo(error: float, horizon: int) -> RegretCurve:
    """What does Algorithm 1 pay with that hint, when told the paper's margin 1 − σ?"""
    adversary, bound = adversaries.mirror(_true_margin(error)), bounds.theorem_3_3(DISC, 1 - error)
    return play(DISC, AlgorithmOne(DISC, 1 - error), adversary, horizon, bound)


@experiment(error="least_error")
def estimate_ignored(error: float, horizon: int) -> RegretCurve:
    """Control: does a learner that ignores the estimate break the bound, where that is smallest?"""
    adversary, bound = _both_signs(_true_margin(error)), bounds.theorem_3_3(DISC, 1 - error)
    return play(DISC, baselines.GradientDescent(DISC), adversary, horizon, bound)


@experiment(each={"error": "errors"})
def optimistic(error: float, horizon: int) -> Result:
    """What does optimistic descent pay with the same estimates?"""
    margin, bound = _true_margin(error), bounds.gradient_descent(DISC, error)
    return _two_games(
        partial(baselines.GradientDescent, DISC, error, guess_length=margin), margin, horizon, bound
    )


@experiment(error="largest_error")
def optimistic_searched(error: float, seed: int) -> Answer:
    """Can the checker break its bound?

    The estimate is α·hint, and the bound's σ is the farthest that any loss of the search can be from it.
    """
    return check(
        "optimistic", guarantees.optimistic_descent, DISC, alpha=_true_margin(error), seed=seed, **SEARCH
    )


@experiment(error="least_error")
def not_optimistic(error: float, horizon: int) -> RegretCurve:
    """Control: do the same steps without the estimate break the bound?"""
    adversary, bound = _both_signs(_true_margin(error)), bounds.gradient_descent(DISC, error)
    return play(DISC, baselines.GradientDescent(DISC, error), adversary, horizon, bound)


def _signs(signs: tuple[int, ...]) -> Adversary:
    """Repeats the losses ±e₁, under a hint that says nothing about them."""
    return adversaries.periodic([0, 1], np.outer(signs, [1.0, 0.0]), margin=0)


@experiment
def descent(horizon: int) -> RegretCurve:
    """What does gradient descent pay without hints?"""
    return play(
        DISC, baselines.GradientDescent(DISC), _signs((1, -1)), horizon, bounds.gradient_descent(DISC)
    )


@experiment
def descent_searched(seed: int) -> Answer:
    """Can the checker break gradient descent's bound?"""
    return check("ogd", guarantees.gradient_descent, DISC, wrong_hints=True, seed=seed, **SEARCH)


@experiment
def leader(horizon: int) -> RegretCurve:
    """Control: does Follow-the-Leader break that bound?"""
    return play(
        DISC, baselines.FollowTheLeader(DISC), _signs((1, -1)), horizon, bounds.gradient_descent(DISC)
    )


@experiment
def fair_signs(horizon: int) -> RegretCurve:
    """What do fair signs ±e₁ force on any learner?

    Every learner expects to lose nothing, so its regret is E|Σ signs|.
    """
    rounds = checkpoints(max(horizon, ENUMERATED_ROUNDS))
    return evaluated(rounds, mean_walk(rounds))


@experiment
def fair_signs_played() -> Iterator[RegretCurve]:
    """Do real learners pay just that? The mean regret over every sequence of signs, which has no sampling error."""
    for learner in (baselines.GradientDescent, baselines.FollowTheLeader):
        sequences = itertools.product((1, -1), repeat=ENUMERATED_ROUNDS)
        curves = [play(DISC, learner(DISC), _signs(signs), ENUMERATED_ROUNDS) for signs in sequences]
        yield evaluated(curves[0].rounds, np.mean([curve.regret for curve in curves], axis=0))
