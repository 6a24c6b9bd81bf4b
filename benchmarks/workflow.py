"""Snakemake on a copy of the project, with an empty compile cache wherever the run is called cold."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Case, Work

ROOT = Path(__file__).parent.parent


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as temporary:
        folder, cache = Path(temporary, "project"), Path(temporary, "cache")
        subprocess.run(["hintsight", "init", folder], check=True, capture_output=True)

        def snakemake(name: str, *arguments: str, remove: tuple[Path, ...] = ()) -> Case:
            for path in remove:
                shutil.rmtree(path, ignore_errors=True)
            command = [sys.executable, "-m", "snakemake", "--cores", "2", *arguments]
            options = {"cwd": folder, "env": os.environ | {"XDG_CACHE_HOME": str(cache)}}
            work = Work(
                name, lambda: subprocess.run(command, check=True, capture_output=True, **options), once=True
            )
            return Case(work, unit="runs", interface="Snakemake")

        quick = ("--config", "preset=quick")
        yield snakemake("Default run, cold")
        yield snakemake("Nothing to do")
        yield snakemake("A change of venue", "--config", "venue=icml")
        yield snakemake("One claim at a new horizon", "thm-4.2", "--config", "thm_4_2={horizon: 4e6}")
        yield snakemake("Quick preset, compiled", *quick)
        yield snakemake("Quick preset, cold", *quick, remove=(folder / "results", cache))
