"""The plans that a search starts from. Each family aims at one way in which regret bounds go wrong."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar

import numpy as np

from hintsight.checker.frames import Frame
from hintsight.checker.plans import Pattern, Phase, Plan, direction
from hintsight.checker.rules import TINY, Rules
from hintsight.numerics.arrays import Array

Item = TypeVar("Item")
NEARBY = 1e-4  # the angle between hints that a learner tells apart, though the comparator hardly does


def seesaw(frame: Frame, tilt: float, angle: float) -> Pattern:
    """Two rounds for each swing, which mirror each other about the centre.

    The hint leans `tilt` from the centre, and the loss leans `angle` further.
    """
    swings = (frame.swings[:, None] * np.array([[1.0], [-1.0]])).reshape(-1, len(frame.centre))
    if not swings.any():  # on a line, a hint can only change its sign
        swings, tilt = np.array([frame.centre, -frame.centre]), math.pi / 2 * (abs(tilt) > 1)
    hints = math.cos(tilt) * frame.centre + math.sin(tilt) * swings + 0.0
    sides = math.cos(tilt) * swings - math.sin(tilt) * frame.centre
    return Pattern(direction(hints.round(15)), sides, np.full(len(hints), angle), np.ones(len(hints)))


def many_hints(frame: Frame, count: int, spacing: float, angle: float) -> Pattern:
    """The seesaw under each of `count` hints in turn, `spacing` apart."""
    pair = seesaw(frame, 0.0, angle)
    turns = spacing * np.arange(count).repeat(2)[:, None]
    return pair[np.arange(2 * count) % len(pair)].turned(frame.centre, frame.swings[0], turns)


def forcing(rules: Rules, frames: Sequence[Frame]) -> Iterator[Plan]:
    """The adversaries of the lower bounds, in each frame. Those that matter most often come first."""
    widest, horizon = rules.widest, rules.horizon

    def plans(frame: Frame) -> list[Plan]:
        def plan(pattern: Pattern, greedy: bool = False, drift: float = 0.0) -> Plan:
            return Plan("forcing", (Phase(pattern, horizon, drift=drift),), greedy)

        fixed, mirror = seesaw(frame, 0.0, widest), seesaw(frame, -widest / 2, widest)

        def after(size: float) -> Plan:
            return Plan("forcing", (scaled(Phase(fixed, 1, start=1), size), Phase(fixed, horizon))).lasting(
                horizon
            )

        # After half a loss, the leader changes sides in every round. A tiny one spoils a step tuned to it.
        found = [plan(fixed), after(0.5), plan(fixed, True), after(TINY)]
        if rules.most_hints != 1:
            count = min(rules.most_hints or 16, horizon)
            found.insert(1, plan(mirror))
            found += [plan(many_hints(frame, count, NEARBY, widest)), plan(mirror, True)]
            found += [plan(seesaw(frame, math.pi / 2 - angle, angle)) for angle in (widest, 0.0)]
        if rules.most_hints is None:
            found.append(plan(fixed, drift=NEARBY))
        found += [plan(fixed[np.array([0])]), plan(seesaw(frame, 0.0, 0.0))]
        if rules.wrong_hints:
            found[2:2] = [plan(seesaw(frame, 0.0, angle)) for angle in dict.fromkeys(rules.wrong_angles)]
        return found

    table = [plans(frame) for frame in frames[:8]]
    places = sorted(
        product(range(len(table)), range(len(table[0]))), key=lambda place: 2 * place[0] + place[1]
    )
    return (table[frame][rank] for frame, rank in places)


def switches(rules: Rules, frame: Frame, horizon: int, share: float) -> Iterator[Plan]:
    """Each way to lull a learner for that share of the game, with each way to surprise it."""
    widest, first, switch = rules.widest, np.array([0]), 2 * int(share * horizon / 2)
    fixed = seesaw(frame, 0.0, widest)
    lulls = [replace(fixed, sizes=fixed.sizes * TINY), fixed, fixed[first]]
    surprises = [fixed[first + 1], fixed]
    if rules.most_hints != 1:
        lulls.append(seesaw(frame, math.pi / 2 - widest, widest))
        surprises += [seesaw(frame, math.pi, 0.0)[first], seesaw(frame, math.pi / 2, 0.0)[first]]
    if rules.wrong_hints:
        surprises.append(seesaw(frame, 0.0, math.pi)[first])
    for lull, surprise in product(lulls, surprises):
        yield Plan("phases", ()).having(Phase(lull, switch), Phase(surprise, horizon - switch))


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

    def plan(self, rounds: int) -> Plan:
        kinds = [kind for kind in FAMILIES if kind != "drifting hints" or self.rules.most_hints is None]
        kind = self.pick([*kinds, "phases"])
        plan = (
            Plan(kind, (), self.chance(0.3))
            .having(*FAMILIES[kind](self, self.frame(), rounds))
            .lasting(rounds)
        )
        return _with_wrong_hints(self, plan) if self.rules.wrong_hints and self.chance(0.7) else plan


def scaled(phase: Phase, factor: float) -> Phase:
    return replace(phase, pattern=replace(phase.pattern, sizes=phase.pattern.sizes * factor))


def _periodic(dice: Dice, frame: Frame, rounds: int) -> list[Phase]:
    """Finds wrong constants, and a missing dependence on d, α or the number of hints."""
    pattern = dice.pick(
        [dice.swinging(frame), dice.several(frame, rounds), dice.irregular(frame, 1 + dice.count(6))]
    )
    opening = scaled(Phase(pattern, dice.pick([0, 1]), start=1), dice.pick([0.5, dice.small()]))
    return [opening, Phase(pattern, rounds)]


def _slow_waves(dice: Dice, frame: Frame, rounds: int) -> list[Phase]:
    """Finds windows, momentum and restarts, which resonate with a wave of their length, or one that doubles."""
    pattern = dice.swinging(frame)
    if dice.chance(0.7):
        return [Phase(pattern, rounds, 1 + dice.count(rounds // 2))]
    ends = np.unique(np.ceil(rounds / dice.pick([2.0, 2.0, 3.0]) ** np.arange(10)).astype(int))
    lengths = np.diff(ends, prepend=0).tolist()
    return [Phase(pattern[np.array([k % len(pattern)])], length) for k, length in enumerate(lengths)]


def _phases(dice: Dice, frame: Frame, rounds: int) -> list[Phase]:
    """Finds stale averages and steps that have become too small: a long stretch, and then a switch."""
    ends = sorted(
        dice.pick([dice.moment(rounds), int(rounds * dice.rng.random() ** 0.5)]) for _ in range(dice.count(3))
    )
    phases = []
    for length in np.diff([0, *ends, rounds]).tolist():
        phases.append(scaled(dice.phase(frame, length), dice.small() if dice.chance(0.15) else 1.0))
        frame = dice.nearby(frame)
    return phases


def _tiny_and_large(dice: Dice, frame: Frame, rounds: int) -> list[Phase]:
    """Finds bounds that are not free of scale, and steps that tiny losses blow up or use up."""
    first, small = dice.phase(frame, rounds), dice.small()
    if dice.chance(0.2):
        return [scaled(first, small)]
    switch = max(dice.moment(rounds - 1), 1)
    second = replace(first, start=switch) if dice.chance(0.4) else dice.phase(dice.nearby(frame), rounds)
    first, rate = replace(first, length=switch), -math.log(small or TINY) / switch
    quiet, rising = scaled(first, small), replace(scaled(first, small or TINY), growth=rate)
    falling = replace(first, growth=-rate)
    return dice.pick(
        [
            [quiet, second],
            [quiet, second],
            [rising, second],
            [falling, second],
            [first, scaled(second, small)],
        ]
    )


def _drifting(dice: Dice, frame: Frame, rounds: int) -> list[Phase]:
    """Finds learners that lag behind a hint that turns, or that never see one twice."""
    drift = dice.pick([1, -1]) * dice.spread(min(0.3 / rounds, 1), math.pi)
    return [replace(dice.phase(frame, rounds), drift=drift)]


def _random(dice: Dice, frame: Frame, rounds: int) -> list[Phase]:
    """Finds what no pattern foresees, and learners that guess patterns."""
    return [Phase(dice.irregular(frame, rounds), rounds)]


def _with_wrong_hints(dice: Dice, plan: Plan) -> Plan:
    """In one burst, or now and then."""
    start = dice.moment(len(plan) - 1)
    before, after = plan.split(start)
    angle, rounds, pattern = dice.wrong_angle(), dice.count(len(plan) - start), after[0].pattern
    if dice.chance(0.3):
        pattern = pattern[np.arange(len(pattern) * dice.count(16 if len(pattern) < 16 else 1)) % len(pattern)]
        angles = np.where(np.arange(len(pattern)) == dice.count(len(pattern)) - 1, angle, pattern.angles)
        burst = replace(after[0], pattern=replace(pattern, angles=angles))
    else:
        burst = Phase(
            replace(pattern, angles=np.full(len(pattern), angle), sizes=np.ones(len(pattern))), rounds
        )
        if dice.chance(0.3):
            burst = replace(burst, pattern=burst.pattern[np.array([0])])
        elif dice.chance(0.3):
            burst = scaled(burst, dice.small())
    return replace(plan, kind="wrong hints").having(*before, burst, *after).lasting(len(plan))


FAMILIES: dict[str, Callable[[Dice, Frame, int], list[Phase]]] = {
    "periodic": _periodic,
    "slow waves": _slow_waves,
    "phases": _phases,
    "tiny and large losses": _tiny_and_large,
    "drifting hints": _drifting,
    "random": _random,
}
