"""Checks a regret bound in the linear game."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from hintsight.checker import engine, replays
from hintsight.checker.answer import Answer, Answers
from hintsight.checker.games.linear.game import LinearGame
from hintsight.checker.games.linear.plans import Plan
from hintsight.errors import InputError
from hintsight.user import options as user_options
from hintsight.user import theorems
from hintsight.user.assumptions import Assumptions
from hintsight.user.parameters import Parameters, sweep
from hintsight.user.rounds import Rounds
from hintsight.user.theorems import Theorem

SWEPT = ("dimension", "alpha")


def check(learner: Any, bound: Any, action_set: Any = None, **options: Any) -> Answer:
    """`check_each`, for one learner in one setting."""
    answer, *others = check_each(learner, bound, action_set, **options)
    if others:
        raise InputError("this checks one learner in one setting; api.check takes several")
    return answer


def check_each(
    learner: Any,
    bound: Any,
    action_set: Any = None,
    *,
    regret: Any = None,
    parameters: Parameters | None = None,
    rounds: Mapping[str, Any] | None = None,
    shared: Mapping[str, Any] | None = None,
    needs_set: bool = False,
    **options: Any,
) -> Answers:
    """An answer for each learner, and for each value in a list of parameters, dimensions or margins.

    The options override the theorem file's ASSUME. So do those that are `shared` by many theorems, where they apply.
    Given `rounds`, with `losses` and `hints`, it plays only those.
    """
    given = user_options.named({"set": action_set} | options, user_options.LINEAR, "the linear game")
    shared = user_options.named(shared or {}, user_options.LINEAR, "the linear game")
    given = shared | given | {"shared": shared.keys() - given}
    table = None if rounds is None else Rounds.of(rounds["losses"], rounds.get("hints"))
    if table:
        given["horizon"], given["dimension"] = table.losses.shape
    load = partial(theorems.resolve, learner, bound, regret, parameters)
    found = load()
    if needs_set and not all({"set", "bandit"} & {*given, *theorem.assumed} for theorem in found):
        raise InputError('say where the learner plays: give --set, or put ASSUME = {"set": "l2"} in the file')
    # All are made before any is searched, so that bad input is refused at once.
    checks = [
        (_game(theorem, own), partial(_game_again, load, index, own), own)
        for index, theorem in enumerate(found)
        for own in _swept({**theorem.assumed, **given})
    ]
    answers = Answers()
    for game, recipe, own in checks:
        plan = _given_plan(table, game.assumed) if table else None
        answer = engine.run(game, recipe, str(game.assumed), own, plan)
        replay = replays.linear_options(game.theorem, game.assumed, answer, own.get("seed", 0))
        call = replays.linear_call(game.theorem.contestant, own.get("set"), replay, bound, regret)
        answers.append(replace(answer, options=replay, replay=call))
    return answers


def _swept(options: dict[str, Any]) -> list[dict[str, Any]]:
    lists = {key: list(options[key]) for key in SWEPT if isinstance(options.get(key), list | tuple)}
    return [options | choice for choice in sweep(lists)]


def _game(theorem: Theorem, options: dict[str, Any]) -> LinearGame:
    if not (theorem.bound or theorem.contestant.built_in):
        raise InputError(f"{theorem.contestant.name} claims no bound: define a function bound(game)")
    return LinearGame(theorem, options, engine.horizon_in(options))


def _game_again(load: Any, index: int, options: dict[str, Any]) -> LinearGame:
    return _game(load()[index], options)


def _given_plan(table: Rounds, assumed: Assumptions) -> Plan:
    if fault := assumed.broken_by(table):
        raise InputError(f"the given rounds break the theorem's assumptions: {fault}")
    return Plan.of_rounds("given", table.losses, table.hints)
