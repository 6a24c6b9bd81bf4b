"""A step of the pipeline, and the seal that says its outputs are current."""

import importlib
import json
import platform
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.pipeline.fingerprint import code_hash, digest, source_file
from hintsight.study import Record

NUMERICAL = ("numpy", "scipy", "numba", "llvmlite", "cvxpy", "clarabel", "highspy")


@cache
def _versions(libraries: tuple[str, ...]) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


@dataclass(frozen=True)
class Recipe:
    """All that decides what `module.run(**arguments)` makes, apart from the files that it reads.

    `code` is what the module loads by name, without importing it. `labels` are more arguments, which only
    name the result, and so may hold the recipe's own hash.
    """

    module: str
    arguments: Record
    code: Sequence[Path] = ()
    libraries: tuple[str, ...] = ()
    labels: Record = field(default_factory=dict)

    @cached_property
    def provenance(self) -> Record:
        return {"code_hash": self._code_hash(), "libraries": _versions(self.libraries)}

    @cached_property
    def hash(self) -> str:
        return digest(json.dumps([self.module, self.arguments, self.provenance], sort_keys=True))

    def follow(self) -> None:
        importlib.import_module(self.module).run(**self.arguments, **self.labels)
        if self._code_hash() != self.provenance["code_hash"]:
            raise InputError("the code was edited during the run: run again")

    def _code_hash(self) -> str:
        return code_hash(*(file for file in (source_file(self.module), *self.code) if file and file.exists()))


@dataclass(frozen=True)
class Step:
    """Snakemake cannot see imported code, library versions or an edited output. The seal does.

    It is one of the job's outputs, and holds a hash of the recipe and of every file read and made. Planning
    removes a seal that no longer matches, and Snakemake then runs the job again.
    """

    name: str
    folder: Path
    recipe: Recipe
    inputs: Sequence[Path]
    outputs: Sequence[Path]

    @cached_property
    def stamp(self) -> Path:
        """An input that changes with the recipe, for when a single file is asked for and not the seal."""
        return self.folder / "steps" / f"{self.name}.stamp"

    @cached_property
    def seal(self) -> Path:
        return self.folder / "steps" / f"{self.name}.seal"

    @cached_property
    def log(self) -> Path:
        return self.folder / "logs" / f"{self.name}.log"

    @property
    def products(self) -> list[Path]:
        return [*self.outputs, self.seal]

    def prepare(self) -> list[Path]:
        """Writes the stamp, and breaks the seal if anything has changed. Returns the altered outputs."""
        if not self.stamp.exists() or self.stamp.read_bytes() != self.recipe.hash.encode():
            files.write(self.stamp, self.recipe.hash)
        if not self.seal.exists():
            return []
        sealed = self.seal.read_text("ascii", "replace").split()
        made = _hashes(self.outputs)
        if sealed != [self._cause(), *made]:
            self.seal.unlink()
        return [
            path for path, now in zip(self.outputs, made, strict=True) if path.exists() and now not in sealed
        ]

    def perform(self) -> None:
        # Inputs are hashed first, so that an edit made while the job runs breaks the seal.
        cause = self._cause()
        self.recipe.follow()
        files.write(self.seal, "\n".join([cause, *_hashes(self.outputs)]))

    def _cause(self) -> str:
        return digest(self.recipe.hash, *_hashes(self.inputs))


def _hashes(paths: Sequence[Path]) -> list[str]:
    return [digest(path.name, path.read_bytes() if path.exists() else b"") for path in paths]
