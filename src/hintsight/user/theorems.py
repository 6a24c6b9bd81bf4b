"""A theorem: a learner, the bound that is claimed for it, and what else its file says."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array, reals
from hintsight.user import learners, options
from hintsight.user.learners import Contestant
from hintsight.user.parameters import Parameters, label, split
from hintsight.user.python_file import PythonFile

COMPARATOR = "comparator"
VARIABLE = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class Side:
    """A user's `bound(game)` or `regret(game)`, which may also name the comparator and the learner's parameters."""

    def __init__(self, function: Any, role: str, file: PythonFile | None = None) -> None:
        self.function, self.file = function, file
        self.name = f"the {role} of {file.path}" if file else f"the {role}"
        if not callable(function):
            raise InputError(f"{self.name} must be a function {role}(game), not {function!r}")
        arguments = list(inspect.signature(function).parameters.values())
        self._arguments = [each for each in arguments[1:] if each.kind not in VARIABLE]
        # A decorator's (*args, **kwargs) says nothing of what the function takes.
        kinds = {each.kind for each in arguments}
        self._takes_all = kinds.intersection(VARIABLE) == {inspect.Parameter.VAR_KEYWORD}
        self.has_comparator = any(each.name == COMPARATOR for each in self._arguments)

    def __call__(self, game: Any, known: Parameters) -> Array:
        """Its value after each round, with one clear line for each way in which it can fail. It may be NaN."""
        for argument in self._arguments:
            if argument.name not in known and argument.default is argument.empty:
                raise InputError(
                    f"{self.name} names {argument.name}, which is neither {COMPARATOR} nor a learner's parameter"
                )
        named = [argument.name for argument in self._arguments]
        given = {name: value for name, value in known.items() if name in named or self._takes_all}
        with self.file.running() if self.file else nullcontext():
            try:
                returned = self.function(game, **given)
            except (Exception, SystemExit) as error:
                cause = error if isinstance(error, InputError) else repr(error)
                raise InputError(f"{self.name} failed: {cause}") from error
        if (values := reals(returned, self.name)).shape != (game.horizon,):
            found = f"the shape {values.shape}" if values.ndim else f"{returned}: see np.full"
            raise InputError(
                f"{self.name} must return one number for each of the {game.horizon:,} rounds, not {found}"
            )
        return values

    def defined(self, values: Array, infinite: bool = False) -> Array:
        """The values, unless one is NaN or infinite. With `infinite`, +∞ is allowed."""
        if not (valid := (values > -np.inf) if infinite else np.isfinite(values)).all():
            row = int(valid.argmin())
            raise InputError(f"{self.name} is {str(values[row]).replace('nan', 'NaN')} in round {row + 1}")
        return values


@dataclass(frozen=True)
class Theorem:
    contestant: Contestant
    bound: Side | None = None
    regret: Side | None = None  # in place of the usual one
    assumed: Mapping[str, Any] = field(default_factory=dict)  # the file's ASSUME

    @property
    def has_comparator(self) -> bool:
        return bool(self.bound and self.bound.has_comparator)

    @property
    def title(self) -> str:
        """The learner, without the folder of its file."""
        contestant = self.contestant
        return (
            label(Path(contestant.file.path).name, contestant.parameters)
            if contestant.file
            else contestant.title
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold this while it is played. NumPy's warnings would come in thousands, and the game catches any NaN."""
        file = self.contestant.file or (self.bound.file if self.bound else None)
        surroundings: AbstractContextManager[None] = file.running() if file else nullcontext()
        with surroundings, np.errstate(all="ignore"):
            yield


def resolve(
    learner: Any, bound: Any = None, regret: Any = None, parameters: Parameters | None = None
) -> list[Theorem]:
    """One theorem for each learner and each value of a swept parameter.

    `bound` is a function or a theorem file's path. Without it, the learner's own file is the theorem file.
    """
    theorem_file = None
    if isinstance(bound, str | Path):
        if split(str(bound))[1]:
            raise InputError(f"parameters follow the learner's name, and not {split(str(bound))[0]}")
        theorem_file, bound = PythonFile(bound, "theorem"), None
        if not callable(getattr(theorem_file.module, "bound", None)):
            raise InputError(f"{theorem_file.path} claims no bound: define a function bound(game)")
    found = []
    for contestant in learners.resolve(learner, parameters):
        file = theorem_file or contestant.file
        claimed = _side(bound, "bound", file)
        theorem = Theorem(
            contestant, claimed, _side(regret, "regret", file if claimed else None), _assumed(file)
        )
        if theorem.regret and theorem.regret.has_comparator != theorem.has_comparator:
            raise InputError(f"the bound and the regret must both name the {COMPARATOR}, or neither")
        found.append(theorem)
    return found


def _side(given: Any, role: str, file: PythonFile | None) -> Side | None:
    if given is not None:
        return Side(given, role)
    function = getattr(file.module, role, None) if file else None
    return Side(function, role, file) if callable(function) else None


def _assumed(file: PythonFile | None) -> dict[str, Any]:
    if file is None or (assumed := getattr(file.module, "ASSUME", None)) is None:
        return {}
    if not isinstance(assumed, Mapping):
        raise InputError(f'the ASSUME of {file.path} must be a dictionary, such as {{"set": "simplex"}}')
    return options.named(assumed, options.LINEAR, f"the ASSUME of {file.path}")
