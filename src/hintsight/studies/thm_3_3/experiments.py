"""The games behind Theorem 3.3."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.hints import adversaries, baselines, bounds
from hintsight.hints import search as searching
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import integrated_game, play
from hintsight.hints.players import Adversary
from hintsight.hints.surrogate import SurrogateDescent
from hintsight.hints.values.minimax import minimax
from hintsight.numerics import seeds as streams
from hintsight.study import Record

FORCING = {"mirror": adversaries.mirror, "fixed hint": adversaries.fixed_hint}
COARSE = 1000  # times the tolerance, for games that need three digits and not six
SEARCH_HORIZON, RETUNING_HORIZON = 48, 4096
# Periods, and whether greedy play is tried. It wins short games but loses long ones, so one search goes without.
SEARCHES = {2: False, 4: True}
RETUNING_SHARE = 12  # of the evaluations; with fewer than this many, retuning is left out
LONGEST_FACTOR = 400  # in units
LONGEST_MINIMAX = 2**15


def _algorithm_one(action_set: ActionSet, adversary: Adversary, horizon: int, **options: Any) -> Record:
    promises = action_set, adversary.margin, adversary.loss_bound
    learner, bound = AlgorithmOne(*promises, **options), bounds.theorem_3_3(*promises)
    about = {"margin": adversary.margin, "d": action_set.dimension, "beta": bounds.exp_concavity(*promises)}
    return integrated_game(action_set, learner, adversary, horizon, bound) | about | {"set": action_set.name}


def forced(games: list[list[Any]]) -> Iterator[Record]:
    """Games on the disc, each given as an adversary's name, a margin and a horizon."""
    for name, margin, horizon in games:
        hints, losses = next(FORCING[name](margin).blocks(2))
        sequence = {"hints": hints.tolist(), "losses": losses.tolist(), "margin": margin, "greedy": False}
        yield {"adversary": name} | _replayable(sequence, horizon)


def variations(
    margin: float, dimensions: list[int], horizon: int, baseline_horizon: int, seed: int, seeds: int
) -> Iterator[Record]:
    """Other learners, adversaries and sets; `kind` says which."""
    disc, mirror = LpBall(2), adversaries.mirror(margin)
    for name, learner in {"naive": baselines.Naive, "no hint": baselines.GradientDescent}.items():
        outcome = play(disc, learner(disc), mirror, baseline_horizon, bounds.theorem_3_3(disc, margin))
        yield {"kind": name} | outcome.record()

    # The example of Section 3.
    example = adversaries.periodic([0, 1], [1, 0.5], 1 / math.sqrt(5), math.sqrt(5) / 2)
    bound = bounds.theorem_3_3(disc, example.margin, example.loss_bound)
    yield {"kind": "example, naive"} | play(
        disc, baselines.Naive(disc), example, baseline_horizon, bound
    ).record()
    yield {"kind": "example"} | _algorithm_one(disc, example, min(baseline_horizon, 1024))

    for run in range(seeds):
        random = adversaries.benign(margin, 2, (seed, run))
        yield {"kind": "benign"} | _algorithm_one(disc, random, horizon)
        yield {"kind": "benign, no hint"} | play(
            disc, baselines.GradientDescent(disc), random, horizon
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
        game = LpBall(2, dimension), adversary, horizon
        exact = _algorithm_one(*game, planar=True, coarseness=10)
        sampled = _algorithm_one(*game, rng=streams.generator(seed, "sampler", name, dimension))
        yield sampled | {
            "kind": "sampled",
            "adversary": name,
            "exact": exact["regret"][-1],
            "exact_error": exact["error"],
        }


def factors(
    margin: float,
    margins: list[float],
    dimensions: list[int],
    exponents: list[float],
    elongations: list[float],
    unit: int,
) -> Iterator[Record]:
    """How the slope in ln T depends on each factor of the bound, for Algorithm 1 and for the best learner.

    Games that are slower to settle are longer, in multiples of `unit`, so that all are equally far along.
    """
    for dimension in dimensions:
        ball, mirror = LpBall(2, dimension), adversaries.mirror(margin, dimension)
        about, horizon = (
            {"factor": "d", "value": dimension},
            unit * max(4, 2 ** (dimension // 4).bit_length()),
        )
        reduced = _algorithm_one(ball, mirror, horizon, planar=True, coarseness=3)
        yield about | {"best": False, "adversary": "mirror"} | reduced
        turning = _turning_mirror(margin, dimension)
        yield about | {"best": True} | play(ball, SurrogateDescent(ball), turning, horizon).record()

    # Each game has one hint, where its set is flattest, and the factor's value there.
    games: list[tuple[str, float, ActionSet, float, float]] = [
        *(("alpha", alpha, LpBall(2), alpha, 0.0) for alpha in margins),
        *(("C", LpBall(p).convexity_constant, LpBall(p), margin, math.pi / 4) for p in exponents),
        *(("radii", ratio, Ellipsoid(np.diag([1 / ratio, 1])), margin, 0.0) for ratio in elongations),
    ]
    for factor, value, action_set, alpha, direction in games:
        adversary = adversaries.fixed_hint(alpha, 2, direction)
        radius = action_set.inner_radius if factor == "C" else 1.0
        # What the slope owes to the adversary's spread s², and to the L_p ball's r, is not in question.
        about = {"factor": factor, "value": value, "scale": (1 - alpha**2) * radius}
        settling = (radius / bounds.exp_concavity(action_set, alpha)) ** 2
        if factor != "alpha":  # `forced` has those games
            horizon = min(round(unit * max(alpha**2 * settling, 2)), LONGEST_FACTOR * unit)
            yield about | {"best": False} | _algorithm_one(action_set, adversary, horizon, coarseness=COARSE)
        rounds = 2 * math.ceil(unit / 64 * (1 - alpha**2) * settling) * 2 ** np.arange(4)
        if rounds[-1] <= LONGEST_MINIMAX:
            losses = next(adversary.blocks(2))[1]
            values = np.array([minimax(action_set, losses, int(length)).value for length in rounds])
            yield about | {"best": True, "rounds": rounds, "regret": values}


def _turning_mirror(margin: float, dimension: int) -> Adversary:
    """The mirror, across each axis in turn: a planar game would not show what the other dimensions cost."""
    planes = np.eye(dimension)[[[across, -1] for across in range(dimension - 1)]]
    hints, losses = (
        (pair @ planes).reshape(-1, dimension) for pair in next(adversaries.mirror(margin).blocks(2))
    )
    return adversaries.periodic(hints, losses, margin)


def search(margin: float, evaluations: int, horizon: int, seed: int) -> Iterator[Record]:
    """Scores short games at low accuracy, retunes the best for the whole horizon, and plays that in full."""

    def rough(adversary: Adversary, rounds: int) -> Record:
        return _algorithm_one(LpBall(2), adversary, min(rounds, horizon), coarseness=10 * COARSE)

    def ratio(adversary: Adversary) -> float:
        return rough(adversary, SEARCH_HORIZON)["worst_ratio"]

    def forecast(adversary: Adversary) -> float:
        """The regret at the horizon, if it goes on growing as in the last doubling of a longer game."""
        game = rough(adversary, RETUNING_HORIZON)
        half, whole = np.interp(np.array([0.5, 1]) * game["rounds"][-1], game["rounds"], game["regret"])
        return whole + (whole - half) * math.log2(horizon / game["rounds"][-1])

    found = []
    for period, adaptive in SEARCHES.items():
        rng = streams.generator(seed, "search", "thm-3.3", period)
        found.append(searching.worst_sequence(ratio, margin, period, period, evaluations, rng, adaptive))
    # A longer period must gain something, since it has more to retune.
    sequence = max(found, key=lambda one: forecast(searching.adversary(**one)) / len(one["hints"]) ** 0.01)
    if evaluations >= RETUNING_SHARE**2:
        sequence = searching.retuned(forecast, sequence, evaluations // RETUNING_SHARE)
    yield _replayable(sequence, horizon)


def _replayable(sequence: Record, horizon: int) -> Record:
    return replay(sequence, horizon)[0] | {"case": {"sequence": sequence, "horizon": horizon}}


def replay(sequence: Record, horizon: int) -> list[Record]:
    return [_algorithm_one(LpBall(2), searching.adversary(**sequence), horizon)]
