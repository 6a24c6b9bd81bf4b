"""Turns whatever names a learner, a name, a file, a class or an object, into fresh learners."""

import copy
import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.hints.registry import BUILT_IN, BuiltIn
from hintsight.hints.terms import PlayedGame, Terms
from hintsight.numerics.arrays import Array, reals
from hintsight.user.classes import arguments, constructor, own_set, refuse_unknown
from hintsight.user.parameters import Parameters, label, split, sweep
from hintsight.user.python_file import PythonFile, has_methods

METHODS = ("act", "update")
GameBound = Callable[[PlayedGame], Array]
_spent: list[object] = []  # objects that cannot be copied, and have played their one game


@dataclass(frozen=True)
class Contestant:
    """A learner with one choice of its parameters."""

    name: str  # as `resolve` takes it, where it came from a name or a file
    make: Callable[[Terms], Any]
    parameters: Parameters = field(default_factory=dict)
    bound: GameBound | None = None  # that of its theorem file
    built_in: BuiltIn | None = None
    file: PythonFile | None = None

    @property
    def title(self) -> str:
        """For legends and tables."""
        if not self.built_in:
            return self.name
        return ", ".join([self.built_in.title, *(f"{key} {value}" for key, value in self.parameters.items())])

    def running(self) -> AbstractContextManager[None]:
        """Hold this while its learners play, so that a file's imports are its own."""
        return self.file.running() if self.file else nullcontext()

    def start(self, terms: Terms) -> Any:
        """A learner that has played no round."""
        with self.running():
            learner = self.make(terms)
        if not has_methods(learner, *METHODS):
            raise InputError(f"learner {self.name} needs the methods act and update")
        return learner if type(learner).__module__.startswith("hintsight.") else Named(learner, self.name)


class Named:
    """A user's learner under the name by which messages call it. The game reads none of its other attributes."""

    def __init__(self, learner: Any, name: str) -> None:
        self.learner, self.name = learner, name

    def act(self, hint: Array) -> Any:
        return self.learner.act(hint)

    def update(self, loss: Array) -> None:
        self.learner.update(loss)


def resolve(given: Any, parameters: Parameters | None = None) -> list[Contestant]:
    """One contestant for each learner and each value of a swept parameter.

    `given` is a built-in's name or a file's path, either with parameters as in `mine.py:trust=[0.1,0.5]`;
    a class or function that takes the action set; a function of `terms`; an object; or a list of these.
    """
    parameters = parameters or {}
    if isinstance(given, list | tuple):
        if not given:
            raise InputError("the list of learners is empty")
        return [contestant for each in given for contestant in resolve(each, parameters)]
    if isinstance(given, Contestant):
        return [given]
    if isinstance(given, partial) and not given.args:
        return resolve(given.func, given.keywords | parameters)
    if isinstance(given, str | Path):
        name, written = split(str(given))
        return [_from_name(name, choice) for choice in sweep(written | parameters)]
    if has_methods(given, *METHODS) and not isinstance(given, type):
        if parameters:
            raise InputError(f"parameters need the class {type(given).__name__}, and not an object of it")
        return [Contestant(type(given).__name__, lambda terms: _fresh(given))]
    if not callable(given):
        raise InputError(f"learner {type(given).__name__} needs the methods act and update")
    return [_from_class(given, getattr(given, "__name__", "learner"), choice) for choice in sweep(parameters)]


def bound_in(file: PythonFile | Path | str, parameters: Parameters | None = None) -> GameBound | None:
    """The `bound(game)` of a theorem file, which need not define a learner."""
    file = file if isinstance(file, PythonFile) else PythonFile(file, "theorem")
    if not callable(function := getattr(file.module, "bound", None)):
        return None
    checked = checked_bound(function, f"the bound of {file.path}", parameters)

    def bound(game: PlayedGame) -> Array:
        with file.running():
            return checked(game)

    return bound


def checked_bound(function: Callable[..., Any], name: str, parameters: Parameters | None = None) -> GameBound:
    """A user's `bound(game)`, given a copy of the game and the `parameters` that it names. It may be infinite."""
    named = list(inspect.signature(function).parameters)[1:]
    given = {key: value for key, value in (parameters or {}).items() if key in named}

    def bound(game: PlayedGame) -> Array:
        own = replace(game, action_set=own_set(game), losses=game.losses.copy(), hints=game.hints.copy())
        return bound_values(partial(function, **given), own, name)

    return bound


def bound_values(function: Callable[[Any], Any], game: Any, name: str) -> Array:
    """`function(game)` for either paper's game, with one clear line for each way in which it can fail."""
    try:
        with np.errstate(all="ignore"):
            returned = function(game)
    except (Exception, SystemExit) as error:
        raise InputError(f"{name} failed: {error!r}") from error
    if (values := reals(returned, name)).shape != (game.horizon,):
        found = f"the shape {values.shape}" if values.ndim else repr(returned)
        raise InputError(
            f"{name} must return one number for each of the {game.horizon:,} rounds, not {found}"
        )
    if np.isnan(values).any():
        raise InputError(f"{name} is NaN in round {np.isnan(values).argmax() + 1}")
    return values


def _from_name(name: str, parameters: Parameters) -> Contestant:
    if entry := BUILT_IN.get(name.lower()):
        refuse_unknown(f"learner {name}", parameters, list(entry.parameters))
        return Contestant(
            label(name.lower(), parameters), partial(entry.make, **parameters), parameters, None, entry
        )
    if not (name.lower().endswith(".py") or Path(name).is_file()):
        known = f"give a Python file, or one of {', '.join(BUILT_IN)}"
        raise InputError(
            f"unknown learner {name}: {known}" + "; parameters follow as :name=value" * (":" in name)
        )
    file = PythonFile(name, "learner")
    kind = file.only_class_with(*METHODS)
    defaults = {key: each.default for key, each in arguments(kind).items() if each.default is not each.empty}
    return replace(
        _from_class(kind, name, parameters), bound=bound_in(file, defaults | parameters), file=file
    )


def _from_class(kind: Callable[..., Any], name: str, parameters: Parameters) -> Contestant:
    return Contestant(label(name, parameters), constructor(kind, f"learner {name}", parameters), parameters)


def _fresh(learner: Any) -> Any:
    """A copy of the object, or the object itself for one game if a copy would share its state."""
    closures = [
        step for step in (learner.act, learner.update) if inspect.isfunction(step) and step.__closure__
    ]
    if not closures:
        with suppress(Exception):
            return copy.deepcopy(learner)
    if any(learner is other for other in _spent):
        raise InputError(
            f"this {type(learner).__name__} has played and cannot be copied: give its class instead"
        )
    _spent.append(learner)
    return learner
