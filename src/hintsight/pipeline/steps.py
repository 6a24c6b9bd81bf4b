"""A step of the pipeline, and the seal that says its outputs are current."""

import importlib
import json
import platform
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

from hintsight import files
from hintsight.fingerprint import code_hash, digest, source_file
from hintsight.study import Record

NUMERICAL = ("numpy", "scipy", "numba", "llvmlite", "cvxpy", "clarabel", "highspy")


@cache
def _versions(libraries: tuple[str, ...]) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


def recipe(
    module: str, arguments: Record, code: Sequence[Path] = (), libraries: tuple[str, ...] = ()
) -> Record:
    """All that decides what `module.run(**arguments)` makes, apart from the files that it reads."""
    sources = [file for file in (source_file(module), *code) if file and file.exists()]
    return {
        "module": module,
        "arguments": arguments,
        "code_hash": code_hash(*sources),
        "libraries": _versions(libraries),
    }


def recipe_hash(content: Record) -> str:
    return digest(json.dumps(content, sort_keys=True))


@dataclass(frozen=True)
class Step:
    """Snakemake cannot see imported code, library versions or an edited output. The seal does.

    It is one of the job's outputs, and holds a hash of the recipe and of every file read and made. Planning
    removes a seal that no longer matches, and Snakemake then runs the job again.
    """

    name: str
    folder: Path
    recipe: Record
    inputs: Sequence[Path]
    outputs: Sequence[Path]

    @cached_property
    def order(self) -> Path:
        """The file that tells the job what to do."""
        return self.folder / "steps" / f"{self.name}.json"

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
        """Writes the order, and breaks the seal if anything has changed. Returns the altered outputs."""
        paths = {"inputs": list(map(str, self.inputs)), "outputs": list(map(str, self.outputs))}
        text = json.dumps({"name": self.name, "folder": str(self.folder), "recipe": self.recipe, **paths})
        if not self.order.exists() or self.order.read_bytes() != text.encode():
            files.write(self.order, text)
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
        importlib.import_module(self.recipe["module"]).run(**self.recipe["arguments"])
        files.write(self.seal, "\n".join([cause, *_hashes(self.outputs)]))

    def _cause(self) -> str:
        return digest(recipe_hash(self.recipe), *_hashes(self.inputs))


def _hashes(paths: Sequence[Path]) -> list[str]:
    return [digest(path.name, path.read_bytes() if path.exists() else b"") for path in paths]


def main(order: str) -> None:
    content = files.read_json(order)
    inputs, outputs = ([Path(path) for path in content[key]] for key in ("inputs", "outputs"))
    Step(content["name"], Path(content["folder"]), content["recipe"], inputs, outputs).perform()


if __name__ == "__main__":
    from hintsight.errors import InputError

    try:
        main(sys.argv[1])
    except InputError as error:
        sys.exit(f"hintsight: {error}")
