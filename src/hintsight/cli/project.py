"""Writes the workflow into a folder, for those who installed the package without its repository."""

import shutil
from pathlib import Path

from hintsight.errors import InputError
from hintsight.pipeline.fingerprint import PACKAGE

# pyproject.toml packs these into the wheel.
PARTS = ("Snakefile", "config", "docs", "examples", "notebooks", "paper", "profiles", "workflow")
BUILT = shutil.ignore_patterns(".*", "__pycache__", "*.ipynb", "main.pdf", "*.aux", "*.log", "*.fls")


def write_workflow(folder: Path) -> None:
    packed = PACKAGE / "workflow_files"
    source = packed if packed.is_dir() else PACKAGE.parents[1]  # an editable install has the repository
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: name a new or empty one")
    folder.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        if (source / part).is_dir():
            # Without the files' modes, so that a read-only installation gives files that can be edited.
            shutil.copytree(source / part, folder / part, ignore=BUILT, copy_function=shutil.copyfile)
        else:
            shutil.copyfile(source / part, folder / part)
