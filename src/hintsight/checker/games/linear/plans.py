"""An adversary's plan: a few phases, each of which repeats a cycle of rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from hintsight.checker.games.linear.vectors import direction, turned
from hintsight.numerics.arrays import Array

LONGEST_CYCLE_FOUND = 12  # in given rounds
MOST_PHASES_FOUND = 200
MOST_NUMBERS_COUNTED = 200


@dataclass(frozen=True, eq=False)
class Phase:
    """Plays each row of `losses` and `hints` `hold` times, and starts over, for `length` rounds.

    With a `target` the phase is adaptive: it turns each loss to give
    the action the most regret against that point, which also drives the learner there.
    `damping` shrinks the loss of each even round t by `damping`/t, or of each odd one if it is negative. A swing
    then takes back exactly what it gave, although the learner's step shrinks.
    """

    losses: Array
    hints: Array  # zero in a game without hints
    length: int
    hold: int = 1
    target: Array | None = None
    damping: float = 0.0

    @property
    def period(self) -> int:
        return len(self.losses) * self.hold

    def rounds(self, start: int) -> tuple[Array, Array]:
        """The losses and the hints, after that many earlier rounds."""
        clock = np.arange(self.length)
        rows = clock // self.hold % len(self.losses)
        losses = self.losses[rows]
        if self.damping:
            rounds = start + 1 + clock
            damped = rounds % 2 == (self.damping < 0)
            losses *= np.maximum(1 - damped * abs(self.damping) / rounds, 0.01)[:, None]
        return losses, self.hints[rows]

    def rows(self, chosen: Array | slice | list[int]) -> "Phase":
        """The phase with only these rows of its cycle, in this order."""
        return Phase(
            self.losses[chosen], self.hints[chosen], self.length, self.hold, self.target, self.damping
        )

    def scaled(self, factor: float) -> "Phase":
        return replace(self, losses=self.losses * factor)

    def turned(self, start: Array, towards: Array, angle: Array | float) -> "Phase":
        """Its losses and hints, rotated together in the plane of two orthonormal vectors."""
        losses, hints = (turned(rows, start, towards, angle) for rows in (self.losses, self.hints))
        return replace(self, losses=losses, hints=direction(hints))

    def lasting(self, length: int) -> "Phase":
        return Phase(self.losses, self.hints, length, self.hold, self.target, self.damping)

    def lasting_about(self, length: float) -> "Phase":
        """About that long, and ending at the same place in its cycle, on which the next phase may rely."""
        period = self.period if 2 * self.period <= length else 1
        return self.lasting(max(int(length) - (int(length) - self.length) % period, 1))

    def after(self, rounds: int) -> "Phase":
        """What is left of the phase after that many rounds."""
        order = np.roll(np.arange(len(self.losses)), -(rounds // self.hold))
        return self.rows(order).lasting(self.length - rounds)


def longest(phases: Sequence[Phase]) -> int:
    """The index of the longest phase."""
    return max(range(len(phases)), key=lambda index: phases[index].length)


@dataclass(frozen=True, eq=False)
class Plan:
    kind: str
    phases: tuple[Phase, ...]

    @classmethod
    def of(cls, kind: str, *phases: Phase) -> "Plan":
        """Without the phases that have no rounds."""
        return cls(kind, tuple(phase for phase in phases if phase.length > 0))

    @classmethod
    def of_rounds(cls, kind: str, losses: Array, hints: Array) -> "Plan":
        """The plan that plays exactly these rounds, with a phase for each stretch that repeats itself."""
        rows, start = np.hstack([losses, hints]), 0
        periods = range(1, min(LONGEST_CYCLE_FOUND, len(rows) // 2) + 1)
        # For each period, the rounds that do not come again that much later.
        breaks = {
            p: np.flatnonzero(np.append((rows[p:] != rows[:-p]).any(axis=1), [True] * p)) for p in periods
        }
        phases: list[Phase] = []
        while start < len(rows) and len(phases) < MOST_PHASES_FOUND:
            period, length = 1, 1
            for other, ends in breaks.items():
                reach = min(other + int(ends[np.searchsorted(ends, start)]), len(rows)) - start
                if reach > max(length, 2 * other - 2, other):
                    period, length = other, reach
            phases.append(Phase(losses[start : start + period], hints[start : start + period], length))
            start += length
        return cls.of(kind, *phases, Phase(losses[start:], hints[start:], len(rows) - start))

    @cached_property
    def horizon(self) -> int:
        return sum(phase.length for phase in self.phases)

    @property
    def is_adaptive(self) -> bool:
        return any(phase.target is not None for phase in self.phases)

    @property
    def is_steady(self) -> bool:
        last, horizon = self.phases[-1], self.horizon
        return horizon - last.length <= max(horizon // 100, 2) and last.period <= max(horizon // 16, 2)

    @cached_property
    def parts(self) -> int:
        return sum(min(len(phase.losses), phase.length) for phase in self.phases)

    @cached_property
    def digits(self) -> int:
        """A hint counts by its proportions, since it is normalised."""
        losses, hints = (
            np.vstack([getattr(phase, name) for phase in self.phases]) for name in ("losses", "hints")
        )
        proportions = hints / np.maximum(abs(hints).max(axis=1, keepdims=True), 1e-150)
        numbers = np.unique(abs(np.r_[losses, proportions.round(13)]))[:MOST_NUMBERS_COUNTED]
        return sum(min(len(f"{number:.16g}"), 10) for number in numbers)

    def rounds(self) -> tuple[Array, Array]:
        """The losses and the hints, as planned."""
        if len(self.phases) == 1:
            return self.phases[0].rounds(0)
        starts = accumulate((phase.length for phase in self.phases), initial=0)
        losses, hints = zip(*map(Phase.rounds, self.phases, starts), strict=True)
        return np.concatenate(losses), np.concatenate(hints)

    def plays_like(self, other: "Plan") -> bool:
        if self.is_adaptive or other.is_adaptive:
            return False
        return all(
            abs(own - its).max() < 1e-13 for own, its in zip(self.rounds(), other.rounds(), strict=True)
        )

    def having(self, *phases: Phase) -> "Plan":
        return Plan.of(self.kind, *phases)

    def with_phase(self, index: int, *phases: Phase) -> "Plan":
        """With these phases in place of that one."""
        return self.having(*self.phases[:index], *phases, *self.phases[index + 1 :])

    def split(self, rounds: int) -> tuple[list[Phase], list[Phase]]:
        """The phases up to that round, and after it."""
        for index, phase in enumerate(self.phases):
            if rounds < phase.length:
                earlier, later = self.phases[:index], self.phases[index + 1 :]
                return [*earlier, phase.lasting(rounds)], [phase.after(rounds), *later]
            rounds -= phase.length
        return list(self.phases), []

    def lasting(self, horizon: int) -> "Plan":
        """Cut short, or with its last phase going on."""
        if horizon <= self.horizon:
            return self.having(*self.split(horizon)[0]) if horizon < self.horizon else self
        return self.with_phase(
            len(self.phases) - 1, self.phases[-1].lasting(self.phases[-1].length + horizon - self.horizon)
        )
