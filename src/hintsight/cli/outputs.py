"""What commands write: files, and JSON."""

import json
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.user.parameters import names_a_file, split


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(files.plain(content), indent=1))


def input_files(arguments: Namespace) -> list[str]:
    """What may be a file among the set, the theorem and the learners of `check` or `replay`."""
    named = (split(name)[0] for name in (arguments.theorem or "", *(arguments.learner or ())))
    return [(arguments.set or "").removeprefix("ellipsoid:"), *named]


def refuse_overwriting(outputs: Iterable[Path | None], inputs: Iterable[str]) -> None:
    """Before any work is done. No output may be an input, or another output."""
    taken = [Path(name) for name in inputs if names_a_file(name)]
    for output in filter(None, outputs):
        if output.exists() and not output.is_file():
            raise InputError(f"cannot write {output}: it is a folder or a device")
        for other in taken:
            if output.resolve() == other.resolve() or (
                output.exists() and other.exists() and output.samefile(other)
            ):
                raise InputError(f"writing {output} would overwrite {other}: choose another name")
        taken.append(output)


def check_witness_path(path: Path | None, inputs: Iterable[str] = ()) -> None:
    refuse_overwriting([path], inputs)
    if path and path.suffix.lower() not in ("", ".csv", ".txt"):
        raise InputError(f"a witness is saved as CSV, so its name should end in .csv, unlike {path}")


def round_records(rounds: dict[str, Any]) -> list[dict[str, float]]:
    """A game's `losses` and `hints` under the columns that `replay` reads."""
    hints = rounds["hints"] or [[] for _ in rounds["losses"]]
    return [
        {
            f"{letter}{axis}": x
            for letter, vector in (("c", loss), ("v", hint))
            for axis, x in enumerate(vector, 1)
        }
        for loss, hint in zip(rounds["losses"], hints, strict=True)
    ]


def save_witness(path: Path, rounds: dict[str, Any]) -> None:
    """With every digit, so that a replay is the same game."""
    rows = round_records(rounds)
    lines = [rows[0], *([repr(value + 0.0).removesuffix(".0") for value in row.values()] for row in rows)]
    files.write(path.resolve(), "".join(",".join(line) + "\n" for line in lines))
