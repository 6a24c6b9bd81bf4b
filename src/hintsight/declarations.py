"""The decorator that declares an experiment, and how planning reads it without importing the experiment."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from hintsight.errors import InputError
from hintsight.fingerprint import Decorated, outline

OPTIONS = ("each", "seconds", "per")
TAKEN = ("settings", "used", "by_job")  # by the results' own attributes
USUAL_SECONDS = 0.2


def experiment(
    parameters: Any = None,
    /,
    *,
    each: dict[str, str] | None = None,
    seconds: float = USUAL_SECONDS,
    per: Sequence[str] = (),
    **named: Any,
) -> Any:
    """Declares a function as an experiment. Each of its parameters without a default gets the setting of that name.

    `horizon="short_horizon"` gives a parameter another setting, and `horizon=100` gives it a number.
    `each={"margin": "margins"}` makes a job for each item of a setting.
    A first argument names a setting that is a dictionary of parameters, or a list of them with a job for each.
    A job takes roughly `seconds`, times the parameters that `per` names.

    Planning reads these arguments from the file's text, so they must be literals.
    """
    return parameters if callable(parameters) else lambda function: function


@dataclass(frozen=True)
class Declaration:
    """One use of `@experiment`."""

    file: Path
    source: Decorated

    def calls(self, settings: object) -> Iterator[dict[str, Any]]:
        """Yields the parameters of each job."""
        named = {name: name for name in self.source.required} | self.source.keywords
        sweeps, given = self._sweeps(settings), self._given(settings)
        for some in given if isinstance(given, list) else [given]:
            for values in product(*sweeps.values()):
                chosen = some | dict(zip(sweeps, values, strict=True))
                missing = (name for name in named if name not in chosen and name not in OPTIONS)
                yield {name: self._value(settings, named[name]) for name in missing} | chosen

    def is_sweep(self, settings: object) -> bool:
        return "each" in self.source.keywords or isinstance(self._given(settings), list)

    def seconds(self, parameters: dict[str, Any]) -> float:
        """The rough cost of one job. A list counts by its length."""
        sizes: list[Any] = [parameters.get(name) for name in self.source.keywords.get("per", ())]
        if None in sizes:
            raise self.error(f"per must list parameters of {self.source.function}")
        work = math.prod(len(size) if isinstance(size, list) else size for size in sizes)
        return self.source.keywords.get("seconds", USUAL_SECONDS) * work

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}, line {self.source.line}: {cause}")

    def _sweeps(self, settings: object) -> dict[str, list[Any]]:
        each = self.source.keywords.get("each", {})
        if not isinstance(each, dict):
            raise self.error('each must be like {"margin": "margins"}')
        sweeps = {name: self._value(settings, key) for name, key in each.items()}
        for name, values in sweeps.items():
            if not isinstance(values, list | tuple):
                raise self.error(f"each needs a list, but {each[name]} is {values!r}")
        return sweeps

    def _given(self, settings: object) -> Any:
        given = self._value(settings, self.source.arguments[0]) if self.source.arguments else {}
        if not all(isinstance(some, dict) for some in (given if isinstance(given, list) else [given])):
            raise self.error(
                f"{self.source.arguments[0]} is no dictionary of parameters, and no list of them"
            )
        return given

    def _value(self, settings: object, key: Any) -> Any:
        if not isinstance(key, str):
            return key
        if key not in vars(settings) and not hasattr(type(settings), key):
            raise self.error(f"{self.source.function} needs {key}, but there is no such setting")
        return getattr(settings, key)


def declarations(folder: Path) -> dict[str, Declaration]:
    """Finds the experiments in a study's files, by name. Those of its claims and figures may have none."""
    found: dict[str, Declaration] = {}
    for file in sorted({*folder.glob("[!.]*.py")} - {folder / "claims.py", folder / "figures.py"}):
        for source in outline(file).decorated:
            if source.decorator == "experiment":
                declared, name = Declaration(file, source), source.function
                if None in (*source.arguments, *source.keywords.values()):
                    raise declared.error("@experiment takes only numbers, and names in quotes")
                if name in TAKEN:
                    raise declared.error(f"an experiment cannot be called {name}")
                if name in found:
                    raise declared.error(f"there is an experiment {name} already")
                found[name] = declared
    return found
