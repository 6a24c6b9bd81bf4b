"""Values and games on two losses, as the records that the lower bounds' studies share."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.adversaries import benign, fixed_hint
from hintsight.hints.algorithm_two import AlgorithmTwo
from hintsight.hints.baselines import FollowTheLeader, GradientDescent, Naive
from hintsight.hints.game import play
from hintsight.hints.players import Learner
from hintsight.hints.values.bayes import iid_regret
from hintsight.hints.values.dichotomy import decide
from hintsight.hints.values.finite_game import FiniteGame
from hintsight.hints.values.minimax import backward_induction, check_horizon
from hintsight.hints.values.players import MinimaxPlayer, face_minimax_adversary
from hintsight.hints.values.worst_case import worst_regret
from hintsight.numerics.arrays import Array
from hintsight.study import Record

Maker = Callable[[ActionSet], Learner]

LEARNERS: dict[str, Maker] = {
    "FTL": FollowTheLeader,
    "Algorithm 2": AlgorithmTwo,
    "naive": Naive,
    "gradient descent": GradientDescent,
}


def signed_pair(margin: float) -> Array:
    """c = (α, ±√(1−α²)), for the hint e₁."""
    return np.array([[margin, sign * np.sqrt(1 - margin**2)] for sign in (1, -1)])


def horizons(longest: int) -> Array:
    """Each horizon is a game of its own, so a curve has only the powers of two and of ten, and its end."""
    return np.unique(np.r_[2 ** np.arange(longest.bit_length()), 10 ** np.arange(len(str(longest))), longest])


def value_record(action_set: ActionSet, losses: Array, horizon: int) -> Record:
    """The certificate, and the minimax values. They are computed even where it says that they are zero."""
    game, rounds = FiniteGame.of(action_set, losses), horizons(horizon)
    check_horizon(horizon, game)
    solved = (backward_induction(game, length) for length in rounds)
    regret, error = game.scale * np.array([(values.layers[0][0], values.error) for values in solved]).T
    curve = {"kind": "minimax", "rounds": rounds, "regret": regret, "error": error}
    return curve | vars(decide(action_set, losses))


def draws_record(action_set: ActionSet, losses: Array, horizon: int, mixture: Array | None = None) -> Record:
    """The best response's expected regret against independent draws, which are fair by default."""
    weights, rounds = np.full(len(losses), 1 / len(losses)) if mixture is None else mixture, horizons(horizon)
    regret = np.array([iid_regret(action_set, losses, weights, length) for length in rounds])
    return {"kind": "fair draws" if mixture is None else "forcing draws", "rounds": rounds, "regret": regret}


def worst_record(action_set: ActionSet, make: Maker, losses: Array, horizon: int) -> Record:
    regret = worst_regret(action_set, partial(make, action_set), losses, horizon)
    return {"kind": "worst case", "rounds": checkpoints(horizon), "regret": regret}


def learner_records(
    action_set: ActionSet, makers: dict[str, Maker], margin: float, horizon: int, seed: int, seeds: int
) -> Iterator[Record]:
    """The learners on `signed_pair`: against each horizon's minimax adversary, by chance, and FTL at worst."""
    losses, rounds, finals = signed_pair(margin), 2 ** np.arange(horizon.bit_length()), []
    for length in map(int, rounds):
        learners = [
            *(make(action_set) for make in makers.values()),
            MinimaxPlayer(action_set, losses, length),
        ]
        finals.append(
            [game.regret[-1] for game in face_minimax_adversary(action_set, learners, losses, length)]
        )
    for name, regret in zip([*makers, "minimax player"], np.transpose(finals), strict=True):
        yield {"kind": "duel", "learner": name, "rounds": rounds, "regret": regret}
    yield {"learner": "FTL"} | worst_record(action_set, FollowTheLeader, losses, horizon)
    for name, make in LEARNERS.items():
        for run in range(seeds):
            random = benign(margin, 2, (seed, run), np.eye(1, 2))
            yield {"kind": "benign", "learner": name} | play(
                action_set, make(action_set), random, horizon
            ).record()
    yield {"kind": "weak adversary"} | play(
        action_set, Naive(action_set), fixed_hint(margin), horizon
    ).record()
