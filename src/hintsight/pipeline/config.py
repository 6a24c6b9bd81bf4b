"""The configuration: validated once, into each study's settings."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError

from hintsight.errors import InputError
from hintsight.fingerprint import project_folder
from hintsight.pipeline import catalogue
from hintsight.study import Record, StudySettings

CONFIG_FILE = Path("config/config.yaml")
# At the top level, these reach each study that has them.
SHARED_KEYS = ("seed", "seeds", "horizon", "learners", "theorems")
FILE_KEYS = {"learners", "theorems", "adversaries", "rounds"}
SYMBOLS = {  # the papers' names, which users try first
    "margin": ("alpha", "α"),
    "exponents": ("p", "q"),
    "exponent": ("p", "q"),
    "dimension": ("d", "n"),
    "dimensions": ("d", "n"),
    "horizon": ("T", "rounds"),
}
NAME = r"[A-Za-z0-9][A-Za-z0-9._-]*"  # safe in a path, a link, a command and LaTeX
LEDGER_TABLES = {"ledger", "rates", "headline", "coverage", "macros", "errata"}
UNITS_PER_INCH = {"cm": 2.54, "mm": 25.4, "in": 1, "pt": 72.27}  # TeX's point, as in \the\textwidth
NARROWEST_CM, WIDEST_CM = 5, 120
Model = TypeVar("Model", bound=BaseModel)


def _inches(length: object) -> float:
    if not (match := re.fullmatch(rf"\s*(\d*\.?\d+)\s*({'|'.join(UNITS_PER_INCH)})\s*", str(length).lower())):
        raise ValueError(f"give a number and its unit ({', '.join(UNITS_PER_INCH)}), such as 12.5cm")
    inches = round(float(match[1]) / UNITS_PER_INCH[match[2]], 6)
    if not NARROWEST_CM <= round(inches * UNITS_PER_INCH["cm"], 3) <= WIDEST_CM:
        raise ValueError(f"a page's text must be from {NARROWEST_CM}cm to {WIDEST_CM}cm wide")
    return inches


def _existing_file(path: str) -> str:
    if not Path(path).expanduser().is_file():
        raise ValueError("there is no such file")
    return str(Path(path).expanduser())


class TopLevelKeys(BaseModel):
    preset: Literal["default", "quick", "long"] = "default"
    venue: Literal["neurips", "icml"] = "neurips"
    width: Annotated[float, BeforeValidator(_inches)] | None = None
    style: Annotated[str, AfterValidator(_existing_file)] | None = None


@dataclass(frozen=True)
class Config:
    preset: str
    venue: str
    width: float | None  # of the page's text, in inches
    style: str | None  # the path of a Matplotlib style file
    studies: dict[str, StudySettings]

    @cached_property
    def claims(self) -> dict[str, str]:
        """The study of each claim, by its id."""

        def claims(study: str) -> list[str]:
            return catalogue.declared(study, "claims", "claim") + self.studies[study].claim_ids()

        return self._owners("claim", claims)

    @cached_property
    def tables(self) -> dict[str, str]:
        def tables(study: str) -> list[str]:
            rates = [f"rates-{study}"] if study in self.claims.values() else []
            return catalogue.declared(study, "claims", "table") + rates

        owners = self._owners("table", tables)
        if taken := owners.keys() & {*LEDGER_TABLES, *(f"numbers-{study}" for study in self.studies)}:
            raise InputError(f"the ledger has a table called {taken.pop()} already: give yours another name")
        return owners

    @cached_property
    def figures(self) -> dict[str, str]:
        return self._owners("figure", lambda study: catalogue.declared(study, "figures", "figure"))

    @cached_property
    def animations(self) -> dict[str, str]:
        return self._owners("animation", lambda study: catalogue.declared(study, "figures", "animation"))

    def _owners(self, kind: str, names_in: Callable[[str], list[str]]) -> dict[str, str]:
        owners: dict[str, str] = {}
        for study in self.studies:
            for name in names_in(study):
                if not re.fullmatch(NAME, name):
                    raise InputError(f"{study}: the {kind} {name!r} may have only letters, digits and . _ -")
                if name in owners:
                    raise InputError(f"{owners[name]} and {study} both have a {kind} {name}: rename one")
                owners[name] = study
        return owners

    @property
    def changes(self) -> str:
        """The settings that are not the preset's own, or nothing. A file's path is nobody else's business."""
        changed: dict[str, list[str]] = {}
        for name, settings in self.studies.items():
            model = type(settings)
            required = {key for key, about in model.model_fields.items() if about.is_required()}
            preset = model.presets.get(self.preset, {})
            usual = model.model_validate(settings.model_dump(include=required) | preset)
            for key, value in settings.model_dump(exclude=FILE_KEYS).items():
                if value != getattr(usual, key):
                    changed.setdefault(f"{key} = {value}", []).append(name)
        return "; ".join(f"{change} in {', '.join(names)}" for change, names in changed.items())


class _Loader(yaml.SafeLoader):
    """PyYAML would keep the second of two sections for a study, and drop the first without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def read(path: Path = CONFIG_FILE) -> Record:
    """Parses a config file. An empty or missing one asks for the defaults."""
    try:
        raw = yaml.load(path.read_bytes(), _Loader) if path.exists() else None
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise InputError(f"{path} is not valid YAML: {cause}") from error
    if not isinstance(raw or {}, dict):
        raise InputError(f"{path} must have lines of the form 'key: value'")
    return raw or {}


def configured(overrides: Record | None = None) -> Config:
    """Reads the working directory's config, or else the one beside the Snakefile, with `overrides` on top."""
    raw = read() if CONFIG_FILE.exists() else read(project_folder() / CONFIG_FILE)
    return validate(_with_project_paths(overridden(raw, overrides or {})))


def _with_project_paths(value: Any) -> Any:
    """Redirects to the Snakefile's folder each path that leads nowhere from the working directory, as with -d."""
    if isinstance(value, dict):
        return {key: _with_project_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_project_paths, value))
    # As in "mine.py:trust=0.5" and "ellipsoid:matrix.csv".
    return ":".join(map(_from_project, value.split(":"))) if isinstance(value, str) else value


def _from_project(word: str) -> str:
    there = project_folder() / word
    return str(there) if Path(word).suffix and not Path(word).exists() and there.is_file() else word


def overridden(raw: Record, overrides: Record) -> Record:
    """Merges two configs. A section that is in both keeps the keys that `overrides` leaves out."""
    sections = (key for key in overrides if all(isinstance(side.get(key), dict) for side in (raw, overrides)))
    return raw | overrides | {key: overridden(raw[key], overrides[key]) for key in sections}


def validate(raw: Record) -> Config:
    """Makes each study's settings. Its own section overrides the shared keys, which override the preset."""
    names = catalogue.study_names()
    if taken := {*TopLevelKeys.model_fields, *SHARED_KEYS} & set(names):
        raise InputError(f"studies/{taken.pop()} has the name of a config key: rename the folder")
    _refuse_unknown(raw, [*TopLevelKeys.model_fields, *SHARED_KEYS, *names], "")
    run, studies = _parse(TopLevelKeys, raw), {}
    for name in names:
        model, own = catalogue.settings_class(name), {} if raw.get(name) is None else raw[name]
        if not isinstance(own, dict):
            raise InputError(f"config: {name} must be a mapping, such as '{name}={{seed: 1}}', not {own!r}")
        _refuse_unknown(own, model.model_fields, f"{name}.")
        shared = {
            key: raw[key] for key in SHARED_KEYS if raw.get(key) is not None and key in model.model_fields
        }
        values = model.presets.get(run.preset, {}) | shared | own
        with catalogue.same_directory():
            settings = _parse(model, values, name, shared.keys() - own.keys())
            has_jobs = any(settings.jobs())
        if has_jobs or catalogue.declared(name, "claims", "claim"):
            studies[name] = settings
    return Config(run.preset, run.venue, run.width, run.style, studies)


def _refuse_unknown(given: Record, known: Iterable[str], prefix: str) -> None:
    known = list(known)
    for key in given:
        if key not in known:
            advice = None if prefix else _misplaced(str(key))
            close = _meant(str(key), known) or difflib.get_close_matches(str(key), known, n=1)
            advice = advice or (f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}")
            raise InputError(f"config: unknown key {prefix}{key}; {advice}")


def _meant(key: str, known: Iterable[str]) -> list[str]:
    return [name for name in known if key in (name, *SYMBOLS.get(name, ()))]


def _misplaced(key: str) -> str | None:
    """Where a claim's id or a study's key, found at the top level, belongs."""
    for study in catalogue.study_names():
        if key in catalogue.declared(study, "claims", "claim"):
            return f"that claim's keys go under its study, {study}"
        for name in _meant(key, catalogue.settings_class(study).model_fields.keys() - SHARED_KEYS):
            return f"it goes under a study's name, as in 'STUDY={{{name}: …}}'"
    return None


def _parse(model: type[Model], values: Record, study: str = "", shared: Iterable[str] = ()) -> Model:
    """Validates, with an error of one line. `shared` are the keys whose values came from the top level."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key, cause = str(first["loc"][0]) if first["loc"] else "", first["msg"].removeprefix("Value error, ")
        inner = [part for part in first["loc"][1:] if isinstance(part, str) and re.fullmatch(NAME, part)]
        place = (key, *inner) if key == "theorems" else (study, key)
        shown = ".".join(filter(None, place)) + (f" = {first['input']!r}" if key else "")
        if key in shared and key not in FILE_KEYS:
            cause += f" (a top-level {key} reaches every study; 'STUDY={{{key}: …}}' sets one)"
        raise InputError(f"config: {shown}: {cause}") from None
