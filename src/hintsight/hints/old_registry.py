"""The built-in learners of the linear game by name, each with its guarantee."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hintsight.errors import InputError
from hintsight.hints import algorithm_two, baselines, bounds, surrogate
from hintsight.hints.game import Bound
from hintsight.hints.players import Learner
from hintsight.numerics.arrays import Array


@dataclass(frozen=True)
class Game:
    """What a learner is tuned to. Only recorded games have `losses` and `hints`."""

    set: Any  # an ActionSet; a learner that needs a ball refuses any other before its bound is asked for
    margin: float  # α
    loss_bound: float  # G
    losses: Array | None = None
    hints: Array | None = None


@dataclass(frozen=True)
class Entry:
    """`bound(game, learner)` is asked after the play, and raises InputError with the reason if there is none."""

    description: str
    make: Callable[[Game], Learner]
    guarantee: str  # the bound's source, or why there never is one
    bound: Callable[[Game, Any], Bound] | None = None
    survives_wrong_hints: bool = True


def _algorithm_one(game: Game) -> Learner:
    from hintsight.hints.algorithm_one import AlgorithmOne  # SciPy would double the others' start-up

    return AlgorithmOne(game.set, game.margin, game.loss_bound or 1.0)


def _doubling(game: Game) -> Learner:
    from hintsight.hints.doubling import DoublingAlgorithmOne

    return DoublingAlgorithmOne(game.set, game.loss_bound or 1.0)


def _doubling_bound(game: Game, _: Learner) -> Bound:
    from hintsight.hints.doubling import doubling_bound

    return doubling_bound(game.set, game.margin, game.loss_bound)


def _minimax(game: Game) -> Learner:
    from hintsight.hints.values.players import MinimaxPlayer

    if game.losses is None:
        raise InputError("the minimax player needs to know the losses that can come")
    return MinimaxPlayer(game.set, game.losses, len(game.losses))


def _leader_bound(game: Game, _: Learner) -> Bound:
    if game.hints is None or (game.hints != game.hints[0]).any():
        raise InputError("Lemma 4.1 needs the same hint in every round; hint-set allows several")
    return bounds.lemma_4_1_with_margin(game.set, game.hints[0], game.margin, game.loss_bound)


def _guess_error(game: Game) -> float:
    """The farthest that a loss can be from the guess αG·hint: it is zero, or of norm G at the margin."""
    return game.loss_bound * max(game.margin, math.sqrt(1 - game.margin**2))


LEARNERS = {
    "hint": Entry(
        "Algorithm 1: EWOO on the virtual losses, on L_p balls with 1 < p ≤ 2",
        _algorithm_one,
        "Theorem 3.3",
        lambda game, _: bounds.theorem_3_3(game.set, game.margin, game.loss_bound),
    ),
    "hint-doubling": Entry(
        "Algorithm 1 without knowing α",
        _doubling,
        "our bound for the doubling trick",
        _doubling_bound,
        survives_wrong_hints=False,
    ),
    "hint-set": Entry(
        "Algorithm 2: one Follow-the-Leader for each distinct hint",
        lambda game: algorithm_two.AlgorithmTwo(game.set),
        "Theorem 4.2",
        lambda game, played: bounds.theorem_4_2(
            game.set, game.margin, played.distinct_hints, game.loss_bound
        ),
    ),
    "hint-net": Entry(
        "Algorithm 2 on an α/2-net, for hints that seldom repeat",
        lambda game: algorithm_two.AlgorithmTwo(
            game.set, algorithm_two.net_cells(game.margin, game.set.dimension)
        ),
        "Theorem 4.2 with margin α/2",
        lambda game, played: bounds.theorem_4_2(
            game.set, game.margin / 2, played.distinct_hints, game.loss_bound
        ),
    ),
    "ftl": Entry(
        "Follow-the-Leader", lambda game: baselines.FollowTheLeader(game.set), "Lemma 4.1", _leader_bound
    ),
    "ogd": Entry(
        "projected gradient descent, which ignores the hints",
        lambda game: baselines.GradientDescent(game.set, game.loss_bound),
        "gradient descent's 2RG√(2T)",
        lambda game, _: bounds.gradient_descent(game.set, game.loss_bound),
    ),
    "optimistic": Entry(
        "optimistic gradient descent, with the guess αG·hint",
        lambda game: baselines.GradientDescent(game.set, _guess_error(game), game.margin * game.loss_bound),
        "gradient descent's bound, with the guess's error for G",
        lambda game, _: bounds.gradient_descent(game.set, _guess_error(game)),
    ),
    "naive": Entry(
        "the extreme point against the hint",
        lambda game: baselines.Naive(game.set),
        "the naive strategy can have linear regret",
    ),
    "surrogate": Entry(
        "gradient descent on a strongly convex surrogate, on the Euclidean ball",
        lambda game: surrogate.SurrogateDescent(game.set, game.loss_bound, game.margin),
        "our bound (2G/α)(1 + ln T)",
        lambda game, _: bounds.surrogate_descent(game.set, game.margin, game.loss_bound),
    ),
    "surrogate-ftl": Entry(
        "Follow-the-Leader on a surrogate, on L_q balls with q ≥ 2",
        lambda game: surrogate.SurrogateLeader(game.set),
        "our bound for the surrogate leader",
        lambda game, _: bounds.surrogate_leader(game.set, game.margin, game.loss_bound),
    ),
    "smoothed-ftl": Entry(
        "smoothed Follow-the-Leader, for one hint on an axis of an L_q ball with q ≥ 2",
        lambda game: surrogate.SmoothedLeader(game.set, game.loss_bound),
        "the smoothed leader's rate is only numerical evidence",
    ),
    "minimax": Entry(
        "the optimal player for the file's distinct losses and its length",
        _minimax,
        "its guarantee is the game's value, which hintsight minimax gives",
    ),
}
