"""The games behind Section 1's comparisons, all on the disc. results.py has the question that each answers."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import gammaln

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import RegretCurve, evaluated
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, baselines, bounds, guarantees
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.numerics import seeds
from hintsight.studies.other_hints.results import Estimates, TwoGames

DISC = LpBall(2)
ESTIMATES = 10**5
SEARCH: dict[str, Any] = {"horizon": 128, "budget": 5000, "cores": 1}
ENUMERATED_ROUNDS = 8


def _both_signs(margin: float) -> Adversary:
    """Alternates the known coordinate's sign, which the hint follows, and the other's every second round."""
    hints = np.array([[1, 0], [-1, 0]] * 2)
    spread = math.sqrt(1 - margin**2) * np.array([[0, 1], [0, 1], [0, -1], [0, -1]])
    return adversaries.periodic(hints, margin * hints + spread, margin)


def _two_adversaries(margin: float) -> tuple[Adversary, Adversary]:
    return adversaries.fixed_hint(margin), _both_signs(margin)


def coordinate_leaders(margin: float, horizon: int) -> TwoGames:
    bound = bounds.theorem_4_2(DISC, margin, hint_count=2)
    return TwoGames(
        *(
            play(DISC, algorithm_two.AlgorithmTwo(DISC), adversary, horizon, bound)
            for adversary in _two_adversaries(margin)
        )
    )


def coordinate_ewoo(margin: float, horizon: int) -> TwoGames:
    bound = bounds.theorem_3_3(DISC, margin)
    return TwoGames(
        *(
            play(DISC, AlgorithmOne(DISC, margin), adversary, horizon, bound)
            for adversary in _two_adversaries(margin)
        )
    )


def coordinate_ignored(margin: float, horizon: int) -> RegretCurve:
    flipping = adversaries.periodic([[1, 0], [-1, 0]], [[1, 0], [-1, 0]], margin)
    return play(DISC, baselines.GradientDescent(DISC), flipping, horizon, bounds.theorem_4_2(DISC, margin, 2))


def estimate_margins(error: float, seed: int) -> Estimates:
    offsets = adversaries.unit(seeds.generator(seed, "estimates").standard_normal((ESTIMATES, 3)))
    return Estimates(adversaries.unit(np.array([1, 0, 0]) + error * offsets)[:, 0].min())


def _true_margin(error: float) -> float:
    """The loss (√(1-σ²), ±σ) has the estimate (√(1-σ²), 0), which points as far from it as any can."""
    return math.sqrt(1 - error**2)


def estimate_leader(error: float, horizon: int) -> RegretCurve:
    adversary, bound = adversaries.fixed_hint(_true_margin(error)), bounds.theorem_4_2(DISC, 1 - error)
    return play(DISC, algorithm_two.AlgorithmTwo(DISC), adversary, horizon, bound)


def estimate_ewoo(error: float, horizon: int) -> RegretCurve:
    adversary, bound = adversaries.mirror(_true_margin(error)), bounds.theorem_3_3(DISC, 1 - error)
    return play(DISC, AlgorithmOne(DISC, 1 - error), adversary, horizon, bound)


def estimate_ignored(error: float, horizon: int) -> RegretCurve:
    adversary, bound = _both_signs(_true_margin(error)), bounds.theorem_3_3(DISC, 1 - error)
    return play(DISC, baselines.GradientDescent(DISC), adversary, horizon, bound)


def optimistic(error: float, horizon: int) -> TwoGames:
    margin, bound = _true_margin(error), bounds.gradient_descent(DISC, error)
    return TwoGames(
        *(
            play(DISC, baselines.GradientDescent(DISC, error, guess_length=margin), adversary, horizon, bound)
            for adversary in _two_adversaries(margin)
        )
    )


def optimistic_searched(error: float, seed: int) -> Answer:
    """The estimate is α·hint, and the bound's σ is the farthest that any loss of the search can be from it."""
    return check(
        "optimistic", guarantees.optimistic_descent, DISC, alpha=_true_margin(error), seed=seed, **SEARCH
    )


def not_optimistic(error: float, horizon: int) -> RegretCurve:
    adversary, bound = _both_signs(_true_margin(error)), bounds.gradient_descent(DISC, error)
    return play(DISC, baselines.GradientDescent(DISC, error), adversary, horizon, bound)


def _signs(signs: tuple[int, ...]) -> Adversary:
    """Repeats the losses ±e₁, under a hint that says nothing about them."""
    return adversaries.periodic([0, 1], np.outer(signs, [1.0, 0.0]), margin=0)


def descent(horizon: int) -> RegretCurve:
    return play(
        DISC, baselines.GradientDescent(DISC), _signs((1, -1)), horizon, bounds.gradient_descent(DISC)
    )


def descent_searched(seed: int) -> Answer:
    return check("ogd", guarantees.gradient_descent, DISC, wrong_hints=True, seed=seed, **SEARCH)


def leader(horizon: int) -> RegretCurve:
    return play(
        DISC, baselines.FollowTheLeader(DISC), _signs((1, -1)), horizon, bounds.gradient_descent(DISC)
    )


def fair_signs(horizon: int) -> RegretCurve:
    """Against fair signs ±e₁ every learner expects to lose nothing, so its regret is E|Σ signs|."""
    rounds = checkpoints(max(horizon, ENUMERATED_ROUNDS))
    half = np.ceil(rounds / 2)
    return evaluated(rounds, 2 * half * np.exp(gammaln(half + 0.5) - gammaln(half + 1)) / math.sqrt(math.pi))


def fair_signs_played() -> Iterator[RegretCurve]:
    """The mean regret over every sequence of signs, which has no sampling error."""
    for learner in (baselines.GradientDescent, baselines.FollowTheLeader):
        sequences = itertools.product((1, -1), repeat=ENUMERATED_ROUNDS)
        curves = [play(DISC, learner(DISC), _signs(signs), ENUMERATED_ROUNDS) for signs in sequences]
        yield evaluated(curves[0].rounds, np.mean([curve.regret for curve in curves], axis=0))
