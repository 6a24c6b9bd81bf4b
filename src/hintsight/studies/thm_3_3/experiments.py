"""The games behind Theorem 3.3."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hintsight import seeds as streams
from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.hints import adversaries, bounds, learners
from hintsight.hints import search as searching
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import play
from hintsight.hints.newer_learners import SurrogateDescent
from hintsight.hints.players import Adversary
from hintsight.hints.values.minimax import minimax
from hintsight.study import Record

FORCING = {"mirror": adversaries.mirror, "fixed hint": adversaries.fixed_hint}
COARSE = 1000  # times the tolerance, for games that need three digits and not six
SEARCH_HORIZON, SEARCH_PERIODS = 48, (2, 4)
LONGEST_MINIMAX = 2**15


def _algorithm_one(action_set: ActionSet, adversary: Adversary, horizon: int, **options: Any) -> Record:
    promises = action_set, adversary.margin, adversary.loss_bound
    learner = AlgorithmOne(*promises, **options)
    outcome = play(action_set, learner, adversary, horizon, bounds.theorem_3_3(*promises))
    about = {"margin": adversary.margin, "d": action_set.dimension, "beta": bounds.exp_concavity(*promises)}
    constants = {"C": action_set.convexity_constant, "r": action_set.inner_radius}
    return outcome.record() | about | constants | {"error": learner.error}


def forced(games: list[list[Any]]) -> Iterator[Record]:
    """Both forcing adversaries on the disc, for each pair of a margin and a horizon."""
    for margin, horizon in games:
        for name, adversary in FORCING.items():
            yield {"adversary": name} | _algorithm_one(LpBall(2), adversary(margin), horizon)


def variations(
    margin: float, dimensions: list[int], horizon: int, baseline_horizon: int, seed: int, seeds: int
) -> Iterator[Record]:
    """Other learners, adversaries and sets; `kind` says which."""
    disc, mirror = LpBall(2), adversaries.mirror(margin)
    for name, learner in {"naive": learners.Naive, "no hint": learners.GradientDescent}.items():
        outcome = play(disc, learner(disc), mirror, baseline_horizon, bounds.theorem_3_3(disc, margin))
        yield {"kind": name} | outcome.record()

    # The example of Section 3.
    example = adversaries.periodic([0, 1], [1, 0.5], 1 / math.sqrt(5), math.sqrt(5) / 2)
    bound = bounds.theorem_3_3(disc, example.margin, example.loss_bound)
    yield {"kind": "example, naive"} | play(
        disc, learners.Naive(disc), example, baseline_horizon, bound
    ).record()
    yield {"kind": "example"} | _algorithm_one(disc, example, min(baseline_horizon, 1024))

    for run in range(seeds):
        random = adversaries.benign(margin, 2, (seed, run))
        yield {"kind": "benign"} | _algorithm_one(disc, random, horizon)
        yield {"kind": "benign, no hint"} | play(
            disc, learners.GradientDescent(disc), random, horizon
        ).record()

    for action_set in (disc, Ellipsoid([[1, 0.3], [0, 0.5]]), LpBall(1.5), LpBall(2, 3)):
        greedy = adversaries.greedy(adversaries.mirror(margin, action_set.dimension))
        yield {"kind": "greedy"} | _algorithm_one(action_set, greedy, horizon, coarseness=COARSE)

    for dimension in dimensions:
        yield from _sampled(margin, dimension, horizon, seed)


def _sampled(margin: float, dimension: int, horizon: int, seed: int) -> Iterator[Record]:
    """The sampler beside the exact integral, which planar games have in any dimension."""
    hints, losses = np.zeros((2, 8, dimension))
    hints[:, :2], losses[:, :2] = next(adversaries.benign(margin, 2, (seed, 0)).blocks(8))
    games = {name: adversary(margin, dimension) for name, adversary in FORCING.items()}
    for name, adversary in (games | {"random cycle": adversaries.periodic(hints, losses, margin)}).items():
        game = LpBall(2, dimension), adversary, max(horizon // 2, 1)
        exact = _algorithm_one(*game, planar=True, coarseness=10)
        sampled = _algorithm_one(*game, rng=streams.generator(seed, "sampler", name, dimension))
        yield sampled | {
            "kind": "sampled",
            "adversary": name,
            "exact": exact["regret"][-1],
            "exact_error": exact["error"],
        }


def factors(
    margin: float, margins: list[float], dimensions: list[int], powers: list[float], unit: int
) -> Iterator[Record]:
    """How the slope in ln T depends on d, α and C, for Algorithm 1 and for the best possible learner.

    A game settles after about d/(α(p-1))² rounds, so horizons are matched: multiples of `unit` that grow so.
    """
    for dimension in dimensions:
        ball, mirror = LpBall(2, dimension), adversaries.mirror(margin, dimension)
        horizon = unit * max(4, 2 ** (dimension // 4).bit_length())
        yield {"kind": "dimension"} | _algorithm_one(ball, mirror, horizon, planar=True, coarseness=3)
        yield {"kind": "dimension-free", "d": dimension} | play(
            ball, SurrogateDescent(ball), mirror, horizon
        ).record()
    for p in powers:
        # The L_p ball is flattest on its diagonal.
        diagonal, horizon = adversaries.fixed_hint(margin, 2, math.pi / 4), round(unit / (p - 1) ** 2)
        yield {"kind": "curvature"} | _algorithm_one(LpBall(p), diagonal, horizon, coarseness=COARSE)
    for kind, games in {
        "margin": [(2.0, a) for a in margins],
        "curvature": [(p, margin) for p in powers],
    }.items():
        for p, alpha in games:
            horizon = math.ceil(unit / 8 * (1 - alpha**2) / (alpha * (p - 1)) ** 2)
            if 2 * horizon <= LONGEST_MINIMAX:
                yield {"kind": f"minimax, {kind}"} | _minimax_slope(LpBall(p), alpha, horizon)


def _minimax_slope(ball: LpBall, margin: float, horizon: int) -> Record:
    losses = next(adversaries.fixed_hint(margin, 2, math.pi / 4).blocks(2))[1]
    half, whole = (minimax(ball, losses, rounds).value for rounds in (horizon, 2 * horizon))
    about = {"margin": margin, "C": ball.convexity_constant, "r": ball.inner_radius, "horizon": 2 * horizon}
    return about | {"slope": (whole - half) / math.log(2)}


def search(margin: float, evaluations: int, horizon: int, seed: int) -> Iterator[Record]:
    """Scores short games at low accuracy, then plays the best sequence for longer, at full accuracy."""

    def ratio(adversary: Adversary) -> float:
        short = min(SEARCH_HORIZON, horizon)
        return _algorithm_one(LpBall(2), adversary, short, coarseness=10 * COARSE)["worst_ratio"]

    for period in SEARCH_PERIODS:
        rng = streams.generator(seed, "search", "thm-3.3", period)
        sequence = searching.worst_sequence(ratio, margin, period, period, evaluations, rng)
        yield replay(sequence, horizon)[0] | {"case": {"sequence": sequence, "horizon": horizon}}


def replay(sequence: Record, horizon: int) -> list[Record]:
    return [_algorithm_one(LpBall(2), searching.adversary(**sequence), horizon)]
