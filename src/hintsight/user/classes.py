"""Makes an object of a user's class, and tells it what its constructor asks for."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

from hintsight.errors import InputError
from hintsight.hints.terms import Terms
from hintsight.user.parameters import Parameters


def constructor(kind: Callable[..., Any], name: str, parameters: Parameters) -> Callable[[Terms], Any]:
    """`kind` takes the action set, or else all the `terms`, and then the parameters.

    If it names `margin`, `loss_bound` or `horizon`, it is given them too.
    """
    taken = arguments(kind)
    first, *named = [key for key, each in taken.items() if each.kind != each.VAR_KEYWORD] or [""]
    if not _takes_any(taken):
        refuse_unknown(name, parameters, named)

    def make(terms: Terms) -> Any:
        if first == "terms":
            return kind(terms, **parameters)
        # Where every loss is zero, any G is a bound.
        known = {"margin": terms.margin, "loss_bound": terms.loss_bound or 1.0, "horizon": terms.horizon}
        told, action_set = {key: known[key] for key in known if key in named}, own_set(terms)
        try:
            return kind(action_set, **(told | copy.deepcopy(parameters)))
        except (Exception, SystemExit) as error:
            raise InputError(f"{name} failed in __init__(self, action_set): {error!r}") from error

    return make


def arguments(kind: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """A constructor that takes **options may pass them on, so then its base's arguments count too."""
    own = dict(inspect.signature(kind).parameters)
    if _takes_any(own) and isinstance(kind, type) and (base := kind.__mro__[1]) is not object:
        return own | dict(list(arguments(base).items())[1:]) | own
    return own


def refuse_unknown(name: str, parameters: Parameters, known: list[str]) -> None:
    for key in parameters:
        if key not in known:
            raise InputError(f"{name} has no parameter {key}; it has {', '.join(known) or 'none'}")


def own_set(terms: Terms) -> Any:
    """A copy of the action set, which the user's code may edit."""
    terms.action_set.body  # noqa: B018, so that a polytope's facets are found once, and not by every copy
    return copy.deepcopy(terms.action_set)


def _takes_any(taken: dict[str, inspect.Parameter]) -> bool:
    return any(each.kind == each.VAR_KEYWORD for each in taken.values())
