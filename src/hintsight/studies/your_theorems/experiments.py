"""Puts a user's theorem file through the public checker."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from hintsight.checker.answer import Answer
from hintsight.checker.linear import check, check_each
from hintsight.geometry.action_sets import ActionSet, FreeSpace
from hintsight.numerics.arrays import Array
from hintsight.study import Record, Result, experiment
from hintsight.user import theorems
from hintsight.user.parameters import label, split

CONTROL_BUDGET = 20_000


class WrongWay:
    """Plays the point that is worst for the last loss, or for the hint if there is one."""

    def __init__(self, action_set: ActionSet) -> None:
        self.action_set, self.last = action_set, np.zeros(action_set.dimension)

    def act(self, hint: Array | None = None) -> Array:
        loss = self.last if hint is None or not hint.any() else hint
        return loss if isinstance(self.action_set, FreeSpace) else self.action_set.argmin(-loss)

    def update(self, loss: Array) -> None:
        self.last = loss


class WrongWayWithoutHints(WrongWay):
    def act(self) -> Array:  # type: ignore[override]
        return super().act()


class Stubborn:
    """A bandit that always pulls the first arm."""

    def __init__(self, action_set: ActionSet) -> None:
        self.first = np.eye(1, action_set.dimension)[0]

    def act(self) -> Array:
        return self.first

    def update(self, arm: int, loss: float) -> None:
        pass


@experiment("searches", seconds=2)
def searched(name: str, file: str, game: Record) -> Iterator[Result]:
    """Does any game break the bound? A result's `learner` is the file with one choice of its parameters."""
    answers = check_each(file, None, cores=1, **game)
    for answer in answers:
        swept = {key: answer.options[key] for key in answers.swept()}
        # The file's path is nobody else's business.
        title = label(name, split(answer.learner)[1] | swept)
        yield Result(theorem=name, learner=answer.learner, answer=replace(answer, learner=title, replay=""))


@experiment("searches", seconds=3)
def wrong_way(name: str, file: str, game: Record) -> Result:
    """Control: does the search catch a learner that plays the wrong way?

    A bound can be true of every learner. Then the control is held to one that is not.
    """
    theorem, game = theorems.resolve(file)[0], game | {"budget": CONTROL_BUDGET}
    probe: Record = game | {"budget": 1, "up_to_constant": False, "cores": 1}  # which settles the setting
    first = check_each(file, None, **probe)[0]
    has_hints = "alpha" in first.options
    learner = Stubborn if first.options.get("bandit") else WrongWay if has_hints else WrongWayWithoutHints
    setting = {key: first.options[key] for key in ("dimension", "alpha") if key in first.options}
    options = {key: value for key, value in game.items() if key != "margin"} | setting | {"cores": 1}
    options["shared"] = {**theorem.assumed, **game["shared"]}

    def with_parameters(side: Any) -> Any:
        """The theorem's own function, with its own learner's parameters."""
        if side is None:
            return None
        if side.has_comparator:
            return lambda game, comparator: side(
                game, theorem.contestant.parameter_values(game) | {"comparator": comparator}
            )
        return lambda game: side(game, theorem.contestant.parameter_values(game))

    answer = check(learner, with_parameters(theorem.bound), regret=with_parameters(theorem.regret), **options)
    if answer.verdict == "refuted" or (answer.constants and not answer):
        return Result(theorem=name, bound="the same bound", answer=answer)
    zero = check(
        learner, lambda game, comparator: np.zeros(game.horizon), **options | {"up_to_constant": False}
    )
    return Result(theorem=name, bound="zero regret", answer=zero)


def replayed(learner: str, game: Record, rounds: Record) -> Answer:
    return check(learner, None, cores=1, rounds=rounds, **game)
