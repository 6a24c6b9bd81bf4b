"""Random parts of plans."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from hintsight.checker.frames import Frame
from hintsight.checker.patterns import NEARBY, many_hints, seesaw
from hintsight.checker.plans import Pattern, Phase, direction
from hintsight.checker.rules import TINY, Rules
from hintsight.numerics.arrays import Array

Item = TypeVar("Item")


@dataclass(frozen=True)
class Dice:
    """Draws the parts of plans, with much of the chance at the extremes, where worst cases lie."""

    rules: Rules
    frames: Sequence[Frame]
    rng: np.random.Generator

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.rng.random() * len(items))]

    def spread(self, low: float, high: float) -> float:
        """Uniform in its logarithm."""
        return low * (high / low) ** self.rng.random()

    def count(self, most: int) -> int:
        return int(self.spread(1, max(most, 1) + 1))

    def moment(self, rounds: int) -> int:
        """A number of rounds from 0 to `rounds`: few, nearly all, or any."""
        few = self.count(rounds + 1) - 1
        return self.pick([few, rounds - few, int(self.rng.random() * (rounds + 1))])

    def vectors(self, count: int) -> Array:
        return direction(self.rng.standard_normal((count, self.rules.dimension)))

    def frame(self) -> Frame:
        return self.frames[self.count(len(self.frames)) - 1] if self.chance(0.5) else self.pick(self.frames)

    def angle(self) -> float:
        widest = self.rules.widest
        return widest if self.chance(0.8) else self.pick([0.0, widest * self.rng.random()])

    def wrong_angle(self) -> float:
        return self.pick(self.rules.wrong_angles) if self.chance(0.85) else math.pi * self.rng.random()

    def small(self) -> float:
        return self.pick([TINY, 1e-3, self.spread(1e-4, 1), self.spread(0.02, 1)]) * (not self.chance(0.05))

    def nearby(self, frame: Frame) -> Frame:
        """The frame after the hint has jumped: back, aside, by any angle, or to another place of the set."""
        if self.rules.most_hints == 1 or self.chance(0.25):
            return Frame(frame.centre, self.pick([1, -1]) * frame.swings)
        if self.chance(0.2) or not frame.swings.any():
            return self.frame()
        widest = self.rules.widest
        angle = self.pick([math.pi, math.pi, math.pi / 2, widest, 2 * widest, math.pi * self.rng.random()])
        pair = Pattern(frame.centre[None], frame.swings, np.zeros(1), np.ones(1))
        pair = pair.turned(frame.centre, self.pick(list(frame.swings)), self.pick([angle, -angle]))
        return Frame(pair.hints[0], pair.sides)

    def swinging(self, frame: Frame) -> Pattern:
        """Losses that cancel across the frame's centre, or altogether."""
        widest, tilt = self.rules.widest, 0.0
        if self.rules.most_hints != 1 and self.chance(0.6):
            anywhere = math.pi * (self.rng.random() - 0.5)
            tilt = self.pick(
                [-widest / 2, math.pi / 2 - widest, -math.pi / 2 - widest, math.pi / 2, anywhere]
            )
        pattern = seesaw(frame, tilt, self.angle())
        rows = np.arange(len(pattern))
        return pattern if self.chance(0.6) else pattern[np.r_[rows[::2], rows[1::2]]]

    def constant(self, frame: Frame) -> Pattern:
        """One loss: at the margin from a hint on the centre, or itself on the centre."""
        angle = self.angle()
        tilt = 0.0 if self.rules.most_hints == 1 else self.pick([0.0, -angle])
        return seesaw(frame, tilt, angle)[np.array([0])]

    def irregular(self, frame: Frame, rows: int) -> Pattern:
        """Random rounds, under the frame's hint, hints near it, or any hints."""
        scatter = self.pick([0.0, self.spread(0.1, 2), 1e3])
        palette = direction(frame.centre + scatter * self.vectors(min(self.rules.most_hints or rows, rows)))
        swings = frame.swings[self.rng.integers(len(frame.swings), size=rows)]
        sides = self.pick([swings * np.sign(self.rng.standard_normal((rows, 1))), self.vectors(rows)])
        angles = self.rules.widest * np.minimum(self.rng.random(rows) * self.pick([2, 1e3]), 1)
        sizes = np.minimum(self.pick([1.0, 1.0, 0.1, 1e-3]) ** (2 * self.rng.random(rows) - 1), 1)
        return Pattern(palette[self.rng.integers(len(palette), size=rows)], sides, angles, sizes)

    def several(self, frame: Frame, rounds: int) -> Pattern:
        """A seesaw under each of several hints, which lie close together or all around."""
        most = max(min(self.rules.most_hints or rounds, rounds // 2), 1)
        count = self.pick([most, self.count(most)])
        spacing = self.pick([NEARBY, self.spread(NEARBY, 1), 2 * math.pi / count])
        pattern = many_hints(frame, count, spacing, self.angle())
        if self.chance(0.25):
            pattern = replace(pattern, hints=self.vectors(count).repeat(2, axis=0))
        rows = np.arange(len(pattern))
        return pattern if self.chance(0.6) else pattern[np.r_[rows[::2], rows[1::2]]]

    def phase(self, frame: Frame, rounds: int) -> Phase:
        """Any one phase."""
        if self.chance(0.4):
            return Phase(self.constant(frame), rounds)
        if self.chance(0.75):
            return Phase(self.swinging(frame), rounds, 1 if self.chance(0.7) else self.count(rounds // 2))
        return Phase(self.several(frame, rounds) if self.chance(0.5) else self.irregular(frame, 3), rounds)
