"""Plays a user's learner several times, each time from nothing."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.user.learners import Contestant
from hintsight.user.randomness import ADVICE, Randomness, one_thread_at_a_time
from hintsight.user.source_code import MISSING, SourceCode, Variable, rebound

FEWEST_RUNS = 64  # of a random learner, for a verdict
Result = TypeVar("Result")
Run = Callable[[np.random.Generator | None], Result]  # plays once, with these draws


class Runs:
    """Make this before the learner has played, since it notes the state of the learner's class and module."""

    def __init__(self, contestant: Contestant, always_random: bool = False) -> None:
        self.contestant = contestant
        with one_thread_at_a_time:
            files = contestant.file.sources if contestant.file else []
            self._first = SourceCode(contestant.source, contestant.parameters, files)
            self.randomness = Randomness(contestant, self._first)
        self.is_random = always_random or self.randomness.is_random

    def play(self, run: Run[Result], draws: Iterable[int]) -> Iterator[Result]:
        """One run for each seed in `draws`, or only one if the learner is deterministic."""
        if not self.is_random:
            yield run(None)
            return
        for seed in draws:
            rng = np.random.default_rng(seed)
            with self.randomness.run(rng):
                result = run(rng)
            yield result

    def refuse_memory(self, cumulative_loss: Run[Array]) -> None:
        """Raises unless a game goes the same now as it would have gone before any other game."""
        name, (now,) = self.contestant.name, self.play(cumulative_loss, [0])
        with one_thread_at_a_time:
            changed = self._changed()
            with rebound(changed):
                (afresh,) = self.play(cumulative_loss, [0])
        if np.allclose(now, afresh, rtol=1e-9, atol=1e-12 * np.nanmax(abs(now), initial=0), equal_nan=True):
            return
        if changed:
            place = next(iter(changed)).name
            raise InputError(f"{name} remembers earlier games, in {place}: keep all its state in self")
        if not self.randomness.is_random:
            raise InputError(
                f"{name} plays the same game in two ways: keep all its state in self, and if it is random, {ADVICE}"
            )

    def _changed(self) -> dict[Variable, Any]:
        """The variables that games have changed, with their first values."""
        first = self._first.variables
        now = SourceCode(self.contestant.source, self.contestant.parameters).variables
        new = {variable: MISSING for variable in now if variable not in first}
        known = (variable for variable in now if variable in first and first[variable].content)
        return new | {
            variable: first[variable].copy()
            for variable in known
            if first[variable].content != now[variable].content
        }


def draws(seed: int, purpose: str, runs: int) -> list[int]:
    """The seeds of that many runs. More runs begin with the same seeds."""
    return seeds.generator(seed, "runs", purpose).integers(2**63, size=runs).tolist()
