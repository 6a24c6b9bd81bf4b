"""Turns whatever names a learner, a name, a file, a class or an object, into fresh learners."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hintsight.errors import InputError
from hintsight.hints.registry import BUILT_IN, BuiltIn
from hintsight.hints.terms import Terms
from hintsight.numerics import seeds
from hintsight.user.adapters import Bandit, Named, WithoutHints
from hintsight.user.classes import Constructor, accepts, refuse_unknown
from hintsight.user.parameters import Parameters, label, split, sweep
from hintsight.user.python_file import PythonFile, has_methods
from hintsight.user.snapshots import Snapshot

if TYPE_CHECKING:
    from hintsight.continuum.game import Setting

METHODS = ("act", "update")
_spent: list[object] = []  # objects that cannot be copied, and have played their one game


@dataclass(frozen=True)
class Contestant:
    """A learner with one choice of its parameters. Its `source` is a class, a function or an object."""

    name: str  # as `resolve` takes it, where it came from a name or a file
    source: Any
    parameters: Parameters = field(default_factory=dict)
    built_in: BuiltIn | None = None
    file: PythonFile | None = None

    @property
    def title(self) -> str:
        """For legends and tables."""
        if not self.built_in:
            return self.name
        return ", ".join([self.built_in.title, *(f"{key} {value}" for key, value in self.parameters.items())])

    @cached_property
    def is_object(self) -> bool:
        return _is_learner(self.source)

    @cached_property
    def constructor(self) -> Constructor:
        return Constructor(self.source, f"learner {self.name}", self.parameters)

    @property
    def takes_draws(self) -> bool:
        """Whether it is handed a random generator: as `rng`, in a parameter, or in the object's attributes."""
        return bool(self._state.generators) or (not self.is_object and "rng" in self.constructor.arguments)

    def running(self) -> AbstractContextManager[None]:
        """Hold this while its learners play, so that a file's imports are its own."""
        return self.file.running() if self.file else nullcontext()

    def parameter_values(self, terms: "Terms | Setting") -> Parameters:
        """The value that each of its parameters has in a game on these terms."""
        return ({} if self.is_object else self.constructor.defaults) | game_constants(terms) | self.parameters

    def make(self, terms: "Terms | Setting", rng: np.random.Generator | None = None) -> Any:
        """A learner that has played no round. Given `rng`, any generator that it is handed draws from that."""
        if self.built_in:
            return self.built_in.make(terms, **self.parameters)
        if self.is_object:
            return self._state.copy(rng) if self._state.content else _only_once(self.source)
        parameters = self._state.copy(rng) if self.parameters and self._state.content else self.parameters
        given = game_constants(terms)
        if "rng" in self.constructor.arguments:
            given["rng"] = rng or seeds.generator(0, "learner")
        if isinstance(terms, Terms):
            return self.constructor(terms.action_set.copy(), given, parameters)
        return self.constructor(terms.domain, given | {"domain": terms.domain, "setting": terms}, parameters)

    def start(self, terms: Terms, rng: np.random.Generator | None = None, bandit: bool = False) -> Any:
        """A new learner for the linear game, with the methods that the game's loop calls."""
        with self.running():
            learner = self.make(terms, rng)
        if not has_methods(learner, *METHODS):
            raise InputError(f"learner {self.name} needs the methods act and update")
        if bandit:
            return Bandit(learner, self.name, rng or seeds.generator(0, "arms"))
        if not accepts(learner.act, 1):
            return WithoutHints(learner, self.name)
        return learner if type(learner).__module__.startswith("hintsight.") else Named(learner, self.name)

    @cached_property
    def _state(self) -> Snapshot:
        """What each game gets a copy of."""
        return Snapshot(self.source if self.is_object else self.parameters)


def game_constants(terms: "Terms | Setting") -> Parameters:
    """The constants of a game, for a constructor or a bound that names them."""
    constants = {"horizon": terms.horizon, "loss_bound": terms.loss_scale}
    if not isinstance(terms, Terms):
        return constants | {"lipschitz": terms.lipschitz}
    return constants | ({"margin": terms.margin} if terms.margin else {})


def resolve(given: Any, parameters: Parameters | None = None) -> list[Contestant]:
    """One contestant for each learner and each value of a swept parameter.

    `given` is a built-in's name or a file's path, either with parameters as in `mine.py:trust=[0.1,0.5]`;
    a class or function that takes the action set; an object; or a list of these.
    """
    parameters = parameters or {}
    if isinstance(given, list | tuple):
        if not given:
            raise InputError("the list of learners is empty")
        return [contestant for each in given for contestant in resolve(each, parameters)]
    if isinstance(given, partial) and not given.args:
        return resolve(given.func, given.keywords | parameters)
    if isinstance(given, str | Path):
        name, written = split(str(given))
        return [_from_name(name, choice) for choice in sweep(written | parameters)]
    if _is_learner(given):
        if parameters:
            raise InputError(f"parameters need the class {type(given).__name__}, and not an object of it")
        return [Contestant(type(given).__name__, given)]
    if not callable(given):
        raise InputError(f"learner {type(given).__name__} needs the methods act and update")
    return [_from_class(given, getattr(given, "__name__", "learner"), choice) for choice in sweep(parameters)]


def _is_learner(given: Any) -> bool:
    """On a continuum, a learner may play densities, or make the player of each game."""
    plays = has_methods(given, *METHODS) or has_methods(given, "densities") or has_methods(given, "for_game")
    return plays and not isinstance(given, type)


def _from_name(name: str, parameters: Parameters) -> Contestant:
    if entry := BUILT_IN.get(name.lower()):
        refuse_unknown(f"learner {name}", parameters, entry.parameters)
        return Contestant(label(name.lower(), parameters), entry.make, parameters, entry)
    if not (name.lower().endswith(".py") or Path(name).is_file()):
        advice = f"give a Python file, or one of {', '.join(BUILT_IN)}"
        if ":" in name:
            advice += "; parameters follow as :name=value"
        raise InputError(f"unknown learner {name}: {advice}")
    file = PythonFile(name, "learner")
    return replace(_from_class(file.only_class_with(*METHODS), name, parameters), file=file)


def _from_class(kind: Any, name: str, parameters: Parameters) -> Contestant:
    Constructor(kind, f"learner {name}", parameters)  # which refuses a mistyped parameter
    return Contestant(label(name, parameters), kind, parameters)


def _only_once(learner: Any) -> Any:
    if any(learner is other for other in _spent):
        raise InputError(
            f"this {type(learner).__name__} has played and cannot be copied: give its class instead"
        )
    _spent.append(learner)
    return learner
