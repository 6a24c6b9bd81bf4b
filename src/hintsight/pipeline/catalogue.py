"""Finds the studies, and what they declare, without importing their mathematics."""

import ast
import importlib
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

from hintsight.pipeline.fingerprint import PACKAGE, syntax_tree
from hintsight.study import Job, Record, Results, StudyResults, StudySettings


def study_names() -> list[str]:
    return sorted(file.parent.name for file in PACKAGE.glob("studies/*/settings.py"))


def part_file(study: str, part: str) -> Path:
    return PACKAGE / "studies" / study / f"{part}.py"


def load(study: str, part: str) -> Any:
    return importlib.import_module(f"hintsight.studies.{study}.{part}")


def settings_class(study: str) -> type[StudySettings]:
    return load(study, "settings").Settings


def results_class(study: str) -> type[StudyResults]:
    return load(study, "results").Results if part_file(study, "results").exists() else Results


def declared(study: str, part: str, decorator: str) -> list[str]:
    """The first arguments of each `@decorator("name", …)` in one of the study's files."""
    file = part_file(study, part)
    functions = syntax_tree(file).body if file.exists() else []
    calls = (call for function in functions for call in getattr(function, "decorator_list", ()))
    return [
        ast.literal_eval(call.args[0])
        for call in calls
        if isinstance(call, ast.Call) and ast.unparse(call.func) == decorator
    ]


def instances(study: str, part: str, kind: type) -> list[Any]:
    """The claims, tables or figures that one of the study's files defines, in order."""
    found = vars(load(study, part)).values() if part_file(study, part).exists() else ()
    return [value for value in found if isinstance(value, kind)]


def run_job(study: str, job: Job) -> list[Record]:
    """The fields of each result that the experiment returns or yields."""
    made: Any = getattr(load(study, "experiments"), job.experiment)(**job.parameters)
    results: Any = [made] if is_dataclass(made) else made
    return [result if isinstance(result, dict) else asdict(result) for result in results]


def compute(study: str, preset: str = "quick", **overrides: Any) -> Any:
    """A study's results in this process and without files. Only the experiments that are read are run."""
    model = settings_class(study)
    settings = model(**model.presets.get(preset, {}) | overrides)
    return results_class(study)(settings, lambda job: run_job(study, job))
