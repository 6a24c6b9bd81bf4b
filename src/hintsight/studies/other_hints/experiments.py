"""The games behind Section 1's comparisons, all on the disc."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import gammaln

from hintsight.audit.checkpoints import checkpoints
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, baselines, bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import integrated_game, play
from hintsight.hints.players import Adversary
from hintsight.numerics import seeds
from hintsight.study import Record

DISC = LpBall(2)
INTEGRATED_SHARE = 256  # Algorithm 1 is about this much slower than the others
ESTIMATES = 10**5


def games(margins: list[float], errors: list[float], horizon: int, seed: int) -> Iterator[Record]:
    for margin in margins:
        yield from ({"margin": margin} | run for run in _known_coordinate(margin, horizon))
    for error in errors:
        yield from ({"sigma": error} | run for run in _estimates(error, horizon, seed))
    yield from _no_hints(horizon)


def _algorithm_one(adversary: Adversary, promised_margin: float, horizon: int) -> Record:
    rounds, bound = max(horizon // INTEGRATED_SHARE, 1), bounds.theorem_3_3(DISC, promised_margin)
    return integrated_game(DISC, AlgorithmOne(DISC, adversary.margin), adversary, rounds, bound)


def _both_signs(margin: float) -> Adversary:
    """Alternates the known coordinate's sign, which the hint follows, and the other's every second round."""
    hints = np.array([[1, 0], [-1, 0]] * 2)
    spread = math.sqrt(1 - margin**2) * np.array([[0, 1], [0, 1], [0, -1], [0, -1]])
    return adversaries.periodic(hints, margin * hints + spread, margin)


def _known_coordinate(margin: float, horizon: int) -> Iterator[Record]:
    bound = bounds.theorem_4_2(DISC, margin, hint_count=2)
    for signs, adversary in {"one": adversaries.fixed_hint(margin), "both": _both_signs(margin)}.items():
        outcome = play(DISC, algorithm_two.AlgorithmTwo(DISC), adversary, horizon, bound)
        yield {"kind": "coordinate, Algorithm 2", "signs": signs} | outcome.record()
        yield {"kind": "coordinate, Algorithm 1", "signs": signs} | _algorithm_one(adversary, margin, horizon)
    flipping = adversaries.periodic([[1, 0], [-1, 0]], [[1, 0], [-1, 0]], margin)
    outcome = play(DISC, baselines.GradientDescent(DISC), flipping, horizon, bound)
    yield {"kind": "coordinate, ignored"} | outcome.record()


def _estimates(error: float, horizon: int, seed: int) -> Iterator[Record]:
    """The loss (√(1-σ²), ±σ) has the estimate (√(1-σ²), 0), which points as far from it as any can."""
    offsets = adversaries.unit(seeds.generator(seed, "estimates").standard_normal((ESTIMATES, 3)))
    directions = adversaries.unit(np.array([1, 0, 0]) + error * offsets)
    yield {"kind": "estimate's margin", "least_margin": directions[:, 0].min()}

    margin = math.sqrt(1 - error**2)
    alternating, bound = adversaries.fixed_hint(margin), bounds.theorem_3_3(DISC, 1 - error)
    yield {"kind": "estimate, Algorithm 1"} | _algorithm_one(adversaries.mirror(margin), 1 - error, horizon)
    outcome = play(
        DISC, algorithm_two.AlgorithmTwo(DISC), alternating, horizon, bounds.theorem_4_2(DISC, 1 - error)
    )
    yield {"kind": "estimate, Algorithm 2", "margin": margin} | outcome.record()
    for kind, adversary, learner in (
        ("optimistic", alternating, baselines.GradientDescent(DISC, error, guess_length=margin)),
        (
            "optimistic, both signs",
            _both_signs(margin),
            baselines.GradientDescent(DISC, error, guess_length=margin),
        ),
        ("not optimistic", _both_signs(margin), baselines.GradientDescent(DISC, error)),
    ):
        outcome = play(DISC, learner, adversary, horizon, bounds.gradient_descent(DISC, error))
        yield {"kind": kind} | outcome.record()
    outcome = play(DISC, baselines.GradientDescent(DISC), _both_signs(margin), horizon, bound)
    yield {"kind": "estimate, ignored"} | outcome.record()


def _no_hints(horizon: int) -> Iterator[Record]:
    """Against fair signs ±e₁ every learner expects to lose nothing, so its regret is E|Σ signs|."""
    rounds = checkpoints(horizon)
    half = np.ceil(rounds / 2)
    walk = 2 * half * np.exp(gammaln(half + 0.5) - gammaln(half + 1)) / math.sqrt(math.pi)
    yield {"kind": "fair signs", "rounds": rounds, "regret": walk}
    flipping = adversaries.periodic([0, 1], [[1, 0], [-1, 0]], 0)
    for kind, learner in {
        "descent": baselines.GradientDescent(DISC),
        "leader": baselines.FollowTheLeader(DISC),
    }.items():
        yield {"kind": f"no hint, {kind}"} | play(
            DISC, learner, flipping, horizon, bounds.gradient_descent(DISC)
        ).record()
