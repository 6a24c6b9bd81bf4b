"""Puts a user's theorem file through the public checker."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet
from hintsight.numerics.arrays import Array
from hintsight.studies.your_theorems.results import Control, Search
from hintsight.study import Record
from hintsight.user.learners import resolve
from hintsight.user.parameters import label


class WrongWay:
    """Plays the point that the hint says is worst."""

    def __init__(self, action_set: ActionSet) -> None:
        self.action_set = action_set

    def act(self, hint: Array) -> Array:
        return self.action_set.argmin(-hint)

    def update(self, loss: Array) -> None:
        pass


def searched(name: str, file: str, game: Record) -> Iterator[Search]:
    for contestant in resolve(file):
        answer = check(contestant, None, cores=1, **game)
        # The file's path is nobody else's business.
        yield Search(name, contestant.name, replace(answer, learner=label(name, contestant.parameters)))


def wrong_way(name: str, file: str, game: Record) -> Control:
    """A bound can be true of every learner. Then the control is held to one that is not."""
    if (claimed := resolve(file)[0].bound) is None:
        raise InputError(f"{file} claims no bound: define a function bound(game)")
    answer = check(WrongWay, claimed, cores=1, **game)
    if answer.verdict == "refuted":
        return Control(name, "the same bound", answer)
    return Control(
        name, "zero regret", check(WrongWay, lambda played: np.zeros(played.horizon), cores=1, **game)
    )


def replayed(learner: str, game: Record, rounds: Record) -> Answer:
    return check(learner, None, cores=1, rounds=rounds, **game)
