"""Writing files whole or not at all."""

import json
import math
import os
from pathlib import Path
from typing import Any

from hintsight.errors import InputError


def write(path: Path | str, content: str | bytes) -> None:
    """Writes beside `path` and renames, so that a killed job or a full disk leaves no part of a file."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write {path} ({error.strerror}): make room or access, and run again"
        ) from error


def plain(value: Any) -> Any:
    """`value` in JSON's own types, with null for what is not finite."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_json(path: Path | str, value: Any) -> None:
    write(path, json.dumps(plain(value), indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path | str) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise damaged(path) from error


def damaged(path: Path | str) -> InputError:
    return InputError(f"{path} is damaged: delete it and run Snakemake again")
