"""Calls a user's constructors and functions with the arguments that they name."""

import inspect
from collections.abc import Callable, Collection
from functools import lru_cache
from types import MethodType
from typing import Any

from hintsight.errors import InputError
from hintsight.user.parameters import Parameters

SET_NAMES = ("action_set", "domain")


class Constructor:
    """A class or a function that makes a learner or an adversary. Its first argument is the set that it plays on."""

    def __init__(self, kind: Callable[..., Any], name: str, parameters: Parameters) -> None:
        self.kind, self.name, taken = kind, name, _arguments(kind)
        self.arguments = {key: each for key, each in taken.items() if each.kind != each.VAR_KEYWORD}
        if len(taken) == len(self.arguments):
            refuse_unknown(name, parameters, [key for key in self.arguments if key not in SET_NAMES])

    @property
    def defaults(self) -> Parameters:
        given = {key: each.default for key, each in self.arguments.items() if each.default is not each.empty}
        # A dataclass has a mere marker in place of what its default_factory makes.
        return {key: value for key, value in given.items() if type(value).__module__ != "dataclasses"}

    def call_for(self, known: Parameters, parameters: Parameters) -> tuple[bool, Parameters]:
        """Whether it takes the set first, and its other arguments."""
        given = {key: value for key, value in known.items() if key in self.arguments} | parameters
        first = next(iter(self.arguments), None)
        # Hedge's first argument is its rate, so on a continuum one with a default is left alone.
        left_alone = first is None or first in given or ("domain" in known and first in self.defaults)
        return not left_alone, given

    def __call__(self, space: Any, known: Parameters, parameters: Parameters) -> Any:
        """Makes an object. It is given those of the `known` values that it names, unless a parameter sets them."""
        takes_set, given = self.call_for(known, parameters)
        try:
            return self.kind(space, **given) if takes_set else self.kind(**given)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.name} failed in __init__: {error!r}") from error


def refuse_unknown(name: str, parameters: Parameters, known: Collection[str]) -> None:
    for key in parameters:
        if key not in known:
            raise InputError(f"{name} has no parameter {key}; it has {', '.join(known) or 'none'}")


def accepts(method: Callable[..., Any], count: int) -> bool:
    """Whether the method can be called with that many arguments."""
    if isinstance(method, MethodType):
        return _accepts(method.__func__, count + 1)
    return _accepts.__wrapped__(method, count)


@lru_cache(maxsize=64)  # every game asks
def _accepts(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _arguments(kind: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """A constructor that takes **options may pass them on, so then its base's arguments count too."""
    own = dict(inspect.signature(kind).parameters)
    takes_any = any(each.kind == each.VAR_KEYWORD for each in own.values())
    if takes_any and isinstance(kind, type) and (base := kind.__mro__[1]) is not object:
        return own | dict(list(_arguments(base).items())[1:]) | own
    return own
