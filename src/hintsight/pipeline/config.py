"""The configuration: validated once, into each study's settings."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from hintsight import catalogue
from hintsight.errors import InputError
from hintsight.study import Record, StudySettings

CONFIG_FILE = Path("config/config.yaml")
SHARED_KEYS = ("seed", "seeds", "horizon", "learners")  # at the top level, for each study that has them
Model = TypeVar("Model", bound=BaseModel)


class Run(BaseModel):
    preset: Literal["default", "quick", "long"] = "default"
    venue: Literal["neurips", "icml"] = "neurips"


@dataclass(frozen=True)
class Config:
    preset: str
    venue: str
    studies: dict[str, StudySettings]


def validate(raw: Record) -> Config:
    """A study's own section overrides the shared keys, which override the preset."""
    names = catalogue.study_names()
    _refuse_unknown(raw, [*Run.model_fields, *SHARED_KEYS, *names], "")
    run, studies = _parse(Run, raw), {}
    for name in names:
        model, own = catalogue.settings_class(name), {} if raw.get(name) is None else raw[name]
        if not isinstance(own, dict):
            raise InputError(f"config: {name} must be a mapping, such as '{name}={{seed: 1}}', not {own!r}")
        _refuse_unknown(own, model.model_fields, f"{name}.")
        shared = {
            key: raw[key] for key in SHARED_KEYS if raw.get(key) is not None and key in model.model_fields
        }
        values = model.presets.get(run.preset, {}) | shared | own
        studies[name] = _parse(model, values, name, shared.keys() - own.keys())
    return Config(run.preset, run.venue, studies)


def _refuse_unknown(given: Record, known: Iterable[str], prefix: str) -> None:
    known = list(known)
    for key in given:
        if key not in known:
            close = difflib.get_close_matches(str(key), known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
            raise InputError(f"config: unknown key {prefix}{key}; {advice}")


def _parse(model: type[Model], values: Record, study: str = "", shared: Iterable[str] = ()) -> Model:
    """`shared` are the keys whose values came from the top level."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key, cause = str(first["loc"][0]) if first["loc"] else "", first["msg"].removeprefix("Value error, ")
        shown = ".".join(filter(None, (study, key))) + (f" = {first['input']!r}" if key else "")
        advice = (
            f" (a top-level {key} reaches every study; 'STUDY={{{key}: …}}' sets one)"
            if key in shared
            else ""
        )
        raise InputError(f"config: {shown}: {cause}{advice}") from None
