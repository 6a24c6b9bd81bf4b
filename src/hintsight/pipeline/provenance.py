"""What decides a result beside its parameters: the code that it imports, and the libraries' versions."""

import json
import platform
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Self

from hintsight.fingerprint import code_hash, digest, in_package, source_file
from hintsight.pipeline import catalogue
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.sources import PACKED
from hintsight.study import Job, Record, StudySettings

NUMERICAL = ("numpy", "scipy", "numba", "llvmlite", "cvxpy", "clarabel", "highspy")
JUDGING = (*NUMERICAL, "python-flint")
DRAWING = (*NUMERICAL, "matplotlib", "seaborn", "pillow", "pylatexenc", "pypdf", "pypdfium2")
_version = cache(version)


def versions(*libraries: str) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: _version(name) for name in libraries}


class Code(str):
    """The hash of some files and of all that they import. As a rule's param, it reruns a job after an edit."""

    files: tuple[Path, ...]

    @classmethod
    def of(cls, module: str, *files: Path) -> Self:
        """Hashes a module of this package. `files` are what the module loads by name, without importing it."""
        found = tuple(file for file in (source_file(module), *files) if file and file.exists())
        code = cls(code_hash(*found))
        code.files = found
        return code

    @property
    def was_edited(self) -> bool:
        try:
            return self != code_hash(*self.files)
        except (OSError, SyntaxError):
            return True

    @property
    def is_ours(self) -> bool:
        """Whether it is all the package's modules, with no notebook and no file of a user's."""
        return all(in_package(file) and not file.is_relative_to(PACKED) for file in self.files)


@dataclass(frozen=True)
class Simulation:
    job: Job
    file: Path
    code: Code

    @cached_property
    def name(self) -> str:
        """The experiment and a hash of all that decides its result, so that no other is mistaken for it."""
        recipe = [self.job.experiment, self.job.parameters, self.code, versions(*NUMERICAL)]
        return f"{self.job.experiment}-{digest(json.dumps(recipe, sort_keys=True))}"


class Study:
    """A study under given settings. Each hash is taken once, so that it stays the same throughout a run."""

    def __init__(self, name: str, settings: StudySettings, layout: Layout) -> None:
        self.name, self.layout, self._settings = name, layout, settings
        self.settings: Record = settings.model_dump(mode="json")

    @cached_property
    def _jobs(self) -> list[Simulation]:
        @cache
        def code(file: Path, *sources: str) -> Code:
            return Code.of("hintsight.steps.simulate", file, *map(Path, sources))

        with catalogue.same_directory():
            jobs = list(self._settings.jobs())
        files = catalogue.experiment_files(self.name)
        return [
            Simulation(job, files[job.experiment], code(files[job.experiment], *job.sources)) for job in jobs
        ]

    @cached_property
    def simulations(self) -> dict[str, Simulation]:
        return {simulation.name: simulation for simulation in self._jobs}

    @cached_property
    def data(self) -> list[str]:
        """Each job's file, in the jobs' order."""
        return [f"{self.layout.results}/raw/{self.name}/{simulation.name}.npz" for simulation in self._jobs]

    @cached_property
    def judging_code(self) -> Code:
        return Code.of("hintsight.steps.judge", *self._parts("settings", "results", "claims"))

    @cached_property
    def drawing_code(self) -> Code:
        return Code.of("hintsight.steps.draw", *self._parts("settings", "results", "figures"))

    def _parts(self, *parts: str) -> list[Path]:
        return [catalogue.part_file(self.name, part) for part in parts]
