"""A learner's parameters, written after its name: `mine.py:trust=0.5,steps=[1,2,4]`."""

import ast
import itertools
import os
import re
from typing import Any

from hintsight.errors import InputError

Parameters = dict[str, Any]
ASSIGNMENT = re.compile(r"[:,]\s*([^\W\d]\w*)\s*=")


def split(text: str) -> tuple[str, Parameters]:
    """The name or path, and its parameters."""
    start = re.search(r":\s*[^\W\d]\w*\s*=", text)
    if not start or names_a_file(text):
        return text, {}
    _, *parts = ASSIGNMENT.split(text[start.start() :])
    names, values = parts[::2], [value.strip() for value in parts[1::2]]
    for name, value in zip(names, values, strict=True):
        if not value or names.count(name) > 1:
            raise InputError(f"{text}: give {name} one value, or a list such as [0.1,0.5]")
    return text[: start.start()], {name: _value(value) for name, value in zip(names, values, strict=True)}


def names_a_file(text: str) -> bool:
    """A pipe counts. pathlib would raise an error on a list of numbers that is too long for a file's name."""
    return os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112


def sweep(parameters: Parameters) -> list[Parameters]:
    """One choice for each entry of a list, and every combination if there are several lists."""
    choices = [value if isinstance(value, list) else [value] for value in parameters.values()]
    for name, values in zip(parameters, choices, strict=True):
        if not values:
            raise InputError(f"the list of values for {name} is empty")
    return [dict(zip(parameters, values, strict=True)) for values in itertools.product(*choices)]


def label(name: str, parameters: Parameters) -> str:
    """The inverse of `split`."""
    written = (f"{key}={_text(value)}" for key, value in parameters.items())
    return f"{name}:{','.join(written)}" if parameters else name


def as_code(name: str, value: Any) -> str:
    """The value as Python, or its name if it is an object that has no such text."""
    try:
        return repr(ast.literal_eval(repr(value)))
    except (ValueError, SyntaxError, TypeError):
        return name


def _value(text: str) -> Any:
    """A Python literal, or else a word. The brackets of a list may be left out, but not those of a tuple."""
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        if "," in text or text.startswith("["):
            return [_value(item.strip()) for item in text.strip("[]").split(",")]
        words = {"true": True, "false": False, "inf": float("inf"), "-inf": -float("inf")}
        return words.get(text.lower(), text)
    return list(value) if isinstance(value, tuple) and not text.startswith("(") else value


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value if value and _value(value) == value else repr(value)
    return str([value] if isinstance(value, list) else value)
