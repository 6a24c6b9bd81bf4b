"""The games that every learner of the comparison plays."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries
from hintsight.hints.game import play
from hintsight.hints.players import Learner
from hintsight.hints.registry import LEARNERS, Game
from hintsight.study import Record
from hintsight.user import learner_file


def built_in(names: list[str], **games: Any) -> Iterator[Record]:
    for name in names:
        yield from _meet_adversaries(name, LEARNERS[name].make, **games)


def own(name: str, path: str, **games: Any) -> list[Record]:
    kind = learner_file.load_class(path)
    with learner_file.running(path):
        return list(_meet_adversaries(name, lambda game: learner_file.start(kind, game.set, name), **games))


def _meet_adversaries(
    name: str,
    make: Callable[[Game], Learner],
    exponent: float,
    dimension: int,
    margin: float,
    horizon: int,
    random_horizon: int,
    seed: int,
    seeds: int,
) -> Iterator[Record]:
    """Nothing about the learner enters a seed, so run k is the same sequence for all."""
    alternating = adversaries.fixed_hint(margin, dimension)
    axes = adversaries.planar(np.arange(4) * math.pi / 2, dimension)
    opponents = {
        "alternating": [alternating],
        "mirror": [adversaries.mirror(margin, dimension)],
        "greedy": [adversaries.greedy(alternating)],
        "random": [adversaries.benign(margin, dimension, (seed, run), axes) for run in range(seeds)],
    }
    for kind, runs in opponents.items():
        for adversary in runs:
            game = Game(LpBall(exponent, dimension), margin, adversary.loss_bound)
            try:
                outcome = play(
                    game.set, make(game), adversary, random_horizon if kind == "random" else horizon
                )
            except InputError as error:
                raise InputError(f"against the {kind} adversary, {error}") from error.__cause__
            yield {"learner": name, "adversary": kind} | outcome.record()
