"""A learner in a user's own Python file. Planning imports this, so it imports no mathematics."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from hintsight.errors import InputError
from hintsight.pipeline.fingerprint import imported_names

METHODS = ("act", "update")


def source_files(path: Path | str) -> list[Path]:
    """The file, and the modules and packages beside it that it imports, directly or not."""
    found, folder = [Path(path)], Path(path).parent
    for file in found:
        for top in sorted({name.partition(".")[0] for name in imported_names(file)}):
            beside = [*folder.glob(f"{top}.py"), *sorted(folder.glob(f"{top}/**/*.py"))]
            found += [other for other in beside if other not in found]
    return found


def load_class(path: Path | str) -> type:
    """Runs the file, and returns its one class with `act` and `update`. Its base classes do not count."""
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the learner {path}: {error.strerror}") from error
    module = ModuleType(f"learner in {path}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    sys.path.append(str(Path(path).resolve().parent))  # like a script, it may import its neighbours
    with running(path):
        try:
            # Not importlib: its bytecode goes stale when an edit keeps the file's size and second.
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(f"the learner {path} does not load: {type(error).__name__}: {error}") from error
    defined = (value for value in vars(module).values() if isinstance(value, type))
    found = {kind for kind in defined if kind.__module__ == module.__name__ and _plays(kind)}
    found -= {base for kind in found for base in kind.__mro__[1:]}
    if len(found) != 1:
        names = " and ".join(sorted(kind.__name__ for kind in found)) or "none"
        raise InputError(f"{path} must define one class with the methods act and update, but has {names}")
    return found.pop()


def start(learner: Any, action_set: object, name: str) -> Any:
    """A class's new instance, or a given one, under the name by which the game's messages call it."""
    if not _plays(learner):
        raise InputError(f"learner {name} needs the methods act and update")
    if isinstance(learner, type):
        try:
            learner = learner(action_set)
        except Exception as error:
            raise InputError(f"learner {name} failed in __init__(self, action_set): {error!r}") from error
    return SimpleNamespace(act=learner.act, update=learner.update, name=name)


@contextmanager
def running(path: Path | str) -> Iterator[None]:
    """Keeps what the file prints out of our output, and adds its line to an error that it causes."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except InputError as error:
        frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
        lines = [f" ({path}, line {frame.lineno})" for frame in frames if frame.filename == str(path)]
        raise InputError(" ".join(str(error).split()) + "".join(lines[-1:])) from error


def _plays(learner: object) -> bool:
    return all(callable(getattr(learner, method, None)) for method in METHODS)
