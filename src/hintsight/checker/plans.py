"""An adversary's plan: a few phases, each of which repeats a pattern of rounds.

A loss is given by its angle from the hint, so any change to a plan leaves its hints right.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hintsight.checker.rules import TINY, Rules
from hintsight.numerics.arrays import Array

SAME_HINT = 1e-9  # hints this close differ only by rounding


def dots(first: Array, second: Array) -> Array:
    """Row by row, and without BLAS, so that equal rows give equal bits wherever they stand."""
    return (first * second).sum(axis=-1, keepdims=True)


def direction(vectors: Array) -> Array:
    """Unit vectors, and zero for zero."""
    return vectors / np.maximum(np.sqrt(dots(vectors, vectors)), 1e-150)


def across(vectors: Array, units: Array) -> Array:
    """The direction of each vector's part that is orthogonal to its unit vector, or zero if it has none."""
    part = vectors - dots(vectors, units) * units
    part = part * (dots(part, part) > 1e-18 * dots(vectors, vectors))
    return direction(part - dots(part, units) * units)  # the second pass removes what cancellation left


def turned(vectors: Array, start: Array, towards: Array, angle: Array | float) -> Array:
    """The vectors, rotated in the plane of two orthonormal ones."""
    if not towards.any():
        return vectors
    x, y, cosine, sine = dots(vectors, start), dots(vectors, towards), np.cos(angle), np.sin(angle)
    return vectors + (x * (cosine - 1) - y * sine) * start + (x * sine + y * (cosine - 1)) * towards


@dataclass(frozen=True, eq=False)
class Pattern:
    """A row for each round. Its loss has the norm `sizes`, and leans `angles` from the hint towards `sides`."""

    hints: Array
    sides: Array
    angles: Array
    sizes: Array

    @classmethod
    def of(cls, hints: Array, losses: Array, rules: Rules) -> "Pattern":
        sides = across(losses, hints)
        angles = np.arctan2(dots(losses, sides), dots(losses, hints))[:, 0]
        angles = np.where(rules.are_right(hints, losses), np.minimum(angles, rules.widest), angles)
        return cls(hints, sides, angles, np.linalg.norm(losses, axis=1))

    @cached_property
    def directions(self) -> Array:
        """The losses, at norm 1."""
        angles = self.angles[:, None]
        return np.cos(angles) * self.hints + np.sin(angles) * across(self.sides, self.hints)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Array) -> "Pattern":
        return Pattern(self.hints[rows], self.sides[rows], self.angles[rows], self.sizes[rows])

    def turned(self, start: Array, towards: Array, angle: Array | float) -> "Pattern":
        hints, sides = (turned(rows, start, towards, angle) for rows in (self.hints, self.sides))
        return replace(self, hints=hints, sides=sides)


@dataclass(frozen=True, eq=False)
class Phase:
    """Plays each row of the pattern `hold` times, and starts over, for `length` rounds.

    Each round multiplies the losses by exp(`growth`), and turns them with their hints by the angle `drift`.
    The phase's clock starts at `start`, so that it can be split without a change.
    """

    pattern: Pattern
    length: int
    hold: int = 1
    growth: float = 0.0
    drift: float = 0.0
    start: int = 0

    def rounds(self) -> tuple[Array, Array]:
        """The hints and the losses."""
        pattern, clock = self.pattern, np.arange(self.start, self.start + self.length)
        rows = clock // self.hold % len(pattern)
        hints, losses, sizes = pattern.hints[rows], pattern.directions[rows], pattern.sizes[rows]
        if self.growth:
            sizes = sizes * np.exp(np.clip(self.growth * clock, -30, 30))
        if self.drift:
            plane = pattern.hints[0], across(pattern.sides[0], pattern.hints[0])
            hints, losses = (turned(part, *plane, self.drift * clock[:, None]) for part in (hints, losses))
        sizes = np.minimum(np.maximum(sizes, TINY * (sizes > 0)), 1 - 1e-15)
        return hints, losses * sizes[:, None]

    def split(self, rounds: int) -> tuple["Phase", "Phase"]:
        return replace(self, length=rounds), replace(
            self, length=self.length - rounds, start=self.start + rounds
        )

    def about(self, rounds: float) -> "Phase":
        """About that long, and ending at the same place in its pattern, on which the next phase may rely."""
        period = len(self.pattern) * self.hold
        period = period if 4 * period <= max(self.length, rounds) else 1
        return replace(self, length=max(int(rounds) - (int(rounds) - self.length) % period, 1))

    def stretched(self, factor: float, slowing: float) -> "Phase":
        """The same course over `factor` times the rounds, with its waves and drift `factor`^`slowing` times as slow."""
        hold = max(round(self.hold * factor**slowing), 1)
        start = round(self.start * factor) if slowing or self.growth or self.drift else self.start
        slower = Phase(
            self.pattern, self.length, hold, self.growth / factor, self.drift / factor**slowing, start
        )
        return slower.about(self.length * factor + 0.5)


def scaled(phase: Phase, factor: float) -> Phase:
    return replace(phase, pattern=replace(phase.pattern, sizes=phase.pattern.sizes * factor))


def spelled_out(hints: Array, losses: Array, rules: Rules) -> Phase:
    """The phase that plays just these rounds, so that each can be changed alone."""
    return Phase(Pattern.of(hints, losses, rules), len(hints))


@dataclass(frozen=True, eq=False)
class Plan:
    """A `greedy` adversary sees each action, and turns the planned loss to hurt it most."""

    kind: str
    phases: tuple[Phase, ...]
    greedy: bool = False

    def __len__(self) -> int:
        return sum(phase.length for phase in self.phases)

    def rounds(self) -> tuple[Array, Array]:
        hints, losses = zip(*(phase.rounds() for phase in self.phases), strict=True)
        return np.concatenate(hints), np.concatenate(losses)

    def having(self, *phases: Phase) -> "Plan":
        return Plan(self.kind, tuple(phase for phase in phases if phase.length > 0), self.greedy)

    def split(self, rounds: int) -> tuple[tuple[Phase, ...], tuple[Phase, ...]]:
        """The phases up to that round, and after it."""
        for index, phase in enumerate(self.phases):
            if rounds < phase.length:
                first, second = phase.split(rounds) if rounds else (None, phase)
                return (*self.phases[:index], *filter(None, [first])), (second, *self.phases[index + 1 :])
            rounds -= phase.length
        return self.phases, ()

    def lasting(self, rounds: int) -> "Plan":
        """Cut short, or with its last phase going on."""
        *earlier, last = self.split(rounds)[0]
        return self.having(*earlier, replace(last, length=rounds - sum(phase.length for phase in earlier)))

    def ending_at(self, rounds: int) -> "Plan":
        """With its longest phase made longer or shorter, which keeps its opening and its ending."""
        longest = max(range(len(self.phases)), key=lambda index: self.phases[index].length)
        phases = list(self.phases)
        phases[longest] = phases[longest].about(phases[longest].length + rounds - len(self))
        return self.having(*phases).lasting(rounds)

    @property
    def steady(self) -> bool:
        """Whether it repeats itself from early on, so that its regret has a rate."""
        last = self.phases[-1]
        period = len(last.pattern) * last.hold
        settled = len(self) - last.length <= max(len(self) // 100, 2) and period <= max(len(self) // 16, 2)
        return settled and not (last.growth or last.drift)

    def within(self, rules: Rules) -> "Plan":
        """With no more distinct hints than allowed: each one too many gives way to the nearest."""
        if rules.most_hints is None:
            return self
        hints = np.concatenate([phase.pattern.hints for phase in self.phases])
        kept, distances = np.empty_like(hints), np.full(len(hints), np.inf)
        for _ in range(rules.most_hints):
            if not (new := distances > SAME_HINT).any():
                break
            hint = hints[new.argmax()]
            gaps = abs(hints - hint).max(axis=1)
            kept[gaps < distances], distances = hint, np.minimum(gaps, distances)
        phases, row = [], 0
        for phase in self.phases:
            own, row = kept[row : row + len(phase.pattern)], row + len(phase.pattern)
            if phase.drift or (own != phase.pattern.hints).any():
                phase = replace(phase, pattern=replace(phase.pattern, hints=own), drift=0.0)
            phases.append(phase)
        return self.having(*phases)
