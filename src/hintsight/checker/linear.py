"""Checks a regret bound in the game with hints."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hintsight.checker import chance
from hintsight.checker.answer import Answer
from hintsight.checker.arguments import LONGEST_HORIZON, positive, whole_number
from hintsight.checker.dice import Dice
from hintsight.checker.findings import Findings
from hintsight.checker.frames import frames
from hintsight.checker.plans import Phase, Plan
from hintsight.checker.referee import Referee
from hintsight.checker.rules import Rules
from hintsight.checker.search import Search
from hintsight.errors import InputError
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.user import learners, sets
from hintsight.user.learners import Contestant, GameBound
from hintsight.user.rounds import Rounds
from hintsight.user.terminal import PATIENCE, progress_bar

BUDGET = 1_500_000  # in rounds of a plain NumPy learner
FULL_GAMES = 200  # that the default budget pays for, however long the horizon
FIRST_LOOK = 256  # rounds in which most random learners show themselves
LARGEST_GAME = 20_000_000  # rounds × dimension


def check(
    learner: Any,
    bound: GameBound | None,
    action_set: sets.SetLike,
    *,
    dimension: int | None = None,
    alpha: float = 0.5,
    horizon: int = 1000,
    hints: int | None = None,
    wrong_hints: bool = False,
    budget: float | None = None,
    seed: int = 0,
    cores: int | None = None,
    rounds: Mapping[str, Any] | None = None,
) -> Answer:
    """Searches for a game in which the learner's regret exceeds `bound(game)`, or else the learner's own bound.

    Losses have any norm up to 1. Hints have the margin `alpha`, unless `wrong_hints` are allowed, and at most
    `hints` of them are distinct. Given `rounds`, which has `losses` and `hints`, it plays only those.
    """
    contestant, *others = learners.resolve(learner)
    if others:
        raise InputError("this checks one learner; api.check takes several")
    found = sets.action_set(
        action_set, None if dimension is None else whole_number(dimension, "the dimension")
    )
    longest = min(LONGEST_HORIZON, LARGEST_GAME // found.dimension)
    most_hints = None if hints is None else whole_number(hints, "the number of hints")
    margin, horizon = positive(alpha, "α", 1), whole_number(horizon, "the horizon", longest)
    rules = Rules(found, margin, 1.0, horizon, most_hints, bool(wrong_hints))
    budget = max(BUDGET, FULL_GAMES * horizon) if budget is None else positive(budget, "the budget")
    cores = None if cores is None else whole_number(cores, "the number of cores")
    referee = Referee(rules, contestant.start, _claimed(bound, contestant, rules))
    with _running(contestant), chance.global_streams_kept():
        if rounds is None:
            return _searched(referee, contestant, budget, seed, cores)
        given, luck = (
            Rounds.of(rounds["losses"], rounds["hints"]),
            seeds.generator(seed, "check", "first look"),
        )
        referee = replace(referee, rules=replace(rules, horizon=len(given.hints)))
        referee = referee.acquainted(given.hints, given.losses, luck, len(given.hints))
        return Findings(referee, contestant, budget, seed).of_rounds(given.hints, given.losses)


def _searched(
    referee: Referee, contestant: Contestant, budget: float, seed: int, cores: int | None
) -> Answer:
    rules, rng = referee.rules, seeds.generator(seed, "check", "first look")
    places = frames(rules.action_set, rules.horizon, seeds.generator(seed, "check", "frames"))
    referee = referee.acquainted(*_varied_rounds(Dice(rules, places, rng)), rng, FIRST_LOOK)
    with progress_bar(f"check {contestant.name}", PATIENCE) as progress:
        while True:
            share = 0.5 if referee.random else 1.0  # the rest buys the runs of the verdict
            records = Search(referee, places, share * budget, seed, partial(_running, contestant)).run(
                cores, progress
            )
            answer = Findings(referee, contestant, budget, seed).of_search(records)
            # A learner may draw its first random number only in the game that the search has found.
            if referee.random or not referee.varies(
                np.asarray(answer.witness.hints), answer.witness.losses, rng
            ):
                return answer
            referee = replace(referee, random=True)


def _claimed(bound: GameBound | None, contestant: Contestant, rules: Rules) -> GameBound:
    if bound is not None:
        if not callable(bound):
            raise InputError(f"the bound must be a function bound(game), not {bound!r}")
        return learners.checked_bound(bound, "the bound", contestant.parameters)
    if contestant.bound:
        return contestant.bound
    if not (entry := contestant.built_in):
        raise InputError(f"{contestant.name} claims no bound: define a function bound(game)")
    if not (guarantee := entry.without_margin if rules.wrong_hints else entry.guarantee):
        why = "with wrong hints" if entry.guarantee else f"({entry.why_no_guarantee})"
        raise InputError(f"{contestant.name} has no bound of its own {why}: give a function bound(game)")
    return partial(guarantee.on, **contestant.parameters)


def _varied_rounds(dice: Dice) -> tuple[Array, Array]:
    """A game of full length, with losses of several sizes, for a first look at the learner and the bound."""
    pattern = replace(dice.irregular(dice.frames[0], 7), sizes=np.array([0.5, 1, 1, 0.1, 1, 0.8, 1]))
    return Plan("", (Phase(pattern, dice.rules.horizon),)).within(dice.rules).rounds()


@contextmanager
def _running(contestant: Contestant) -> Iterator[None]:
    """NumPy's warnings would come in thousands, and the game catches every number that is not finite."""
    with contestant.running(), np.errstate(all="ignore"):
        yield
