"""Gives a random learner new luck in each run, from the check's seed, wherever it draws its numbers."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

Learner = TypeVar("Learner")
DEPTH = 3  # of the attributes that are searched for generators


def reseeded(start: Callable[[], Learner], rng: np.random.Generator) -> Learner:
    """A new learner. A seed fixed in its code is replaced too, since an adversary could learn to exploit it."""

    def seed() -> int:
        return int(rng.integers(2**32))

    def seed_global_streams() -> None:
        random.seed(seed())
        np.random.seed(seed())  # noqa: NPY002

    seed_global_streams()
    default_rng = np.random.default_rng
    np.random.default_rng = lambda *_, **__: default_rng(seed())  # the constructor may draw at once
    try:
        learner = start()
    finally:
        np.random.default_rng = default_rng
    seed_global_streams()  # the constructor may have fixed them
    for generator in _generators(learner, DEPTH):
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(seed()).state
        else:
            generator.seed(seed())
    return learner


def _generators(owner: object, depth: int) -> Iterator[Any]:
    for value in getattr(owner, "__dict__", {}).values():
        if isinstance(value, np.random.Generator | np.random.RandomState | random.Random):
            yield value
        elif depth > 1:
            yield from _generators(value, depth - 1)


@contextmanager
def global_streams_kept() -> Iterator[None]:
    """The caller's own random numbers go on afterwards as if there had been no check."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002
