"""The type of a setting that names a user's file, and may add parameters to it, as in `learner.py:rate=2`."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from hintsight.fingerprint import import_closure
from hintsight.user.parameters import split


def _readable(given: str) -> str:
    """Planning hashes a Python file's syntax tree, and never runs it."""
    path = Path(split(given)[0])
    try:
        path.open("rb").close()
        import_closure(path)
    except OSError as error:
        raise ValueError(f"cannot read the file ({error.strerror})") from error
    except SyntaxError as error:
        raise ValueError(f"not Python: {error}") from error
    return given


def _python(given: str) -> str:
    path = Path(split(given)[0])
    if path.suffix != ".py" or not path.is_file():
        raise ValueError(f"there is no Python file {path}")
    return given


FileName = Annotated[str, AfterValidator(_readable)]
PythonFileName = Annotated[str, AfterValidator(_python), AfterValidator(_readable)]
