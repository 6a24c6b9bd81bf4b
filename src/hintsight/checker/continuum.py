"""Checks a regret bound in the game on a continuum."""

from dataclasses import replace
from functools import partial
from typing import Any

from hintsight.checker import engine, replays
from hintsight.checker.answer import Answer, Answers
from hintsight.checker.games.continuum.game import ContinuumGame, PlayedGame
from hintsight.continuum.game import Setting
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.user import theorems
from hintsight.user.options import CONTINUUM, flag, named, positive
from hintsight.user.parameters import Parameters
from hintsight.user.theorems import Theorem

__all__ = ["PlayedGame", "check", "check_each"]

DOMAINS = {"Boxes": "a union of boxes", "Ball": "a ball", "Simplex": "a simplex"}


def check(learner: Any, bound: Any, domain: Domain, **options: Any) -> Answer:
    """`check_each`, for one learner. It uses one core, unless it is given more."""
    options.setdefault("cores", 1)
    (answer,) = check_each(learner, bound, domain, **options)
    return answer


def check_each(
    learner: Any, bound: Any, domain: Domain, *, parameters: Parameters | None = None, **options: Any
) -> Answers:
    """Searches for losses on which each learner's regret exceeds `bound(game)`, or else the learner's own bound.

    The losses lie in [0, `loss_bound`], have slopes up to `lipschitz`, and are `convex` if the theorem needs it.
    """
    options = named(options, CONTINUUM, "the game on a continuum")
    loss_bound = positive(options.get("loss_bound", 1), "loss_bound")
    lipschitz = positive(options.get("lipschitz", 10), "lipschitz")
    convex = flag(options.get("convex", False), "convex")
    setting = Setting(domain, engine.horizon_in(options), loss_bound, lipschitz)
    words = (
        f"on {DOMAINS.get(type(domain).__name__, 'a domain')} in dimension {domain.dimension}, "
        f"for {'convex losses' if convex else 'losses'} in [0, {loss_bound:g}] with slopes up to {lipschitz:g}"
    )
    answers = Answers()
    load = partial(theorems.resolve, learner, bound, None, parameters)
    for index, theorem in enumerate(load()):
        recipe = partial(_game_again, load, index, setting, convex)
        answer = engine.run(_game(theorem, setting, convex), recipe, words, options)
        played = replace(setting, horizon=len(answer.witness.losses))
        answers.append(replace(answer, replay=replays.continuum_call(theorem.contestant, played)))
    return answers


def _game(theorem: Theorem, setting: Setting, convex: bool) -> ContinuumGame:
    if theorem.contestant.built_in:
        raise InputError(f"learner {theorem.contestant.name} plays the linear game, and not on a domain")
    if theorem.regret or theorem.has_comparator:
        raise InputError(
            "on a continuum the regret is against the best point, so it has no regret(game) or comparator"
        )
    return ContinuumGame(theorem, setting, convex)


def _game_again(load: Any, index: int, setting: Setting, convex: bool) -> ContinuumGame:
    return _game(load()[index], setting, convex)
