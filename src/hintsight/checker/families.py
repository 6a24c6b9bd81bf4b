"""The plans that a search starts from. Each family aims at one way in which regret bounds go wrong."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from hintsight.checker.dice import Dice
from hintsight.checker.frames import Frame
from hintsight.checker.patterns import NEARBY, many_hints, seesaw
from hintsight.checker.plans import Pattern, Phase, Plan, scaled
from hintsight.checker.rules import TINY, Rules


def forcing(rules: Rules, frames: Sequence[Frame]) -> Iterator[Plan]:
    """The adversaries of the lower bounds, in each frame. Those that matter most often come first."""
    widest, horizon = rules.widest, rules.horizon

    def plans(frame: Frame) -> list[Plan]:
        def plan(pattern: Pattern, greedy: bool = False, drift: float = 0.0) -> Plan:
            return Plan("forcing", (Phase(pattern, horizon, drift=drift),), greedy)

        fixed, mirror = seesaw(frame, 0.0, widest), seesaw(frame, -widest / 2, widest)

        def after(size: float, pattern: Pattern) -> Plan:
            return Plan("forcing", _after(size, pattern, horizon))

        # After half a loss, the leader changes sides in every round. A tiny one spoils a step tuned to it.
        found = [plan(fixed), after(0.5, fixed), plan(fixed, True), after(TINY, fixed)]
        if rules.most_hints != 1:
            cancelling = seesaw(frame, math.pi / 2 - widest, widest)
            found[1:1] = [plan(mirror), after(0.5, cancelling)]
            found.append(plan(many_hints(frame, min(rules.most_hints or 16, horizon), NEARBY, widest)))
            found += [plan(mirror, True), plan(cancelling), plan(seesaw(frame, math.pi / 2, 0.0))]
        if rules.most_hints is None:
            found.append(plan(fixed, drift=NEARBY))
        found += [plan(fixed[np.array([0])]), plan(seesaw(frame, 0.0, 0.0)), after(0.0, fixed)]
        if rules.wrong_hints:
            found[2:2] = [plan(seesaw(frame, 0.0, angle)) for angle in dict.fromkeys(rules.wrong_angles)]
        return found

    table = [plans(frame) for frame in frames[:8]]
    places = sorted(
        product(range(len(table)), range(len(table[0]))), key=lambda place: 2 * place[0] + place[1]
    )
    return (table[frame][rank] for frame, rank in places)


def openings(rules: Rules, frames: Sequence[Frame]) -> Iterator[Plan]:
    """The first few rounds of each seesaw. A tiny first loss moves most learners at no cost."""
    widest = rules.widest
    tilts = [0.0] if rules.most_hints == 1 else [math.pi / 2 - widest, 0.0, -widest / 2]
    for size, frame, tilt in product((TINY, 1.0, 0.5), frames[:3], tilts):
        yield Plan("forcing", _after(size, seesaw(frame, tilt, widest), min(rules.horizon, 8)))


def _after(size: float, pattern: Pattern, rounds: int) -> tuple[Phase, ...]:
    """The pattern, after its second row at that size."""
    return (scaled(Phase(pattern, 1, start=1), size), Phase(pattern, rounds - 1))[:rounds]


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


def rhythms(rules: Rules, frame: Frame, horizon: int) -> Iterator[Plan]:
    """Seesaws with a tiny loss before each large one, and seesaws of every pace."""
    tilts = [0.0] if rules.most_hints == 1 else [0.0, math.pi / 2 - rules.widest]
    patterns = [seesaw(frame, tilt, rules.widest) for tilt in tilts]
    for pattern, rows in product(patterns, ([0, 0, 1, 1], [1, 0, 0, 1])):
        uneven = replace(pattern[np.array(rows)], sizes=np.array([1e-3, 1, 1e-3, 1]))
        yield Plan("tiny and large losses", (Phase(uneven, horizon),))
    holds = np.unique(np.geomspace(2, max(horizon / 4, 2), 9).round().astype(int))
    for pattern, hold in product(patterns, holds.tolist()):
        yield Plan("slow waves", (Phase(pattern, horizon, hold, start=hold // 2),))


def random_plan(dice: Dice, rounds: int) -> Plan:
    kinds = [kind for kind in FAMILIES if kind != "drifting hints" or dice.rules.most_hints is None]
    kind = dice.pick([*kinds, "phases"])
    plan = (
        Plan(kind, (), dice.chance(0.3)).having(*FAMILIES[kind](dice, dice.frame(), rounds)).lasting(rounds)
    )
    return _with_wrong_hints(dice, plan) if dice.rules.wrong_hints and dice.chance(0.7) else plan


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


def _feint(dice: Dice, frame: Frame, rounds: int) -> list[Phase]:
    """Finds the price of a shrinking step: it pushes the learner aside while that is cheap, and back when it is dear.

    In between, losses that cancel hold the learner in place. A learner's memory is often the root of its age.
    """
    widest, pair = dice.rules.widest, np.array([0, 1])
    tilt = 0.0 if dice.rules.most_hints == 1 else dice.pick([math.pi / 2 - widest] * 3 + [0.0, -widest / 2])
    holding = seesaw(frame, tilt, widest)
    pushes = holding[pair]
    if dice.rules.most_hints != 1 and dice.chance(0.3):
        pushes = seesaw(Frame(frame.swings[0], frame.centre[None]), math.pi / 2 - widest, widest)
    calm, wait = 2 * int(rounds * dice.spread(0.005, 0.15)), 2 * int(rounds * dice.pick([0.25, 0.35, 0.4]))
    push = math.ceil(math.sqrt(calm + 1) * dice.spread(0.4, 2.5))
    aside, back = (pushes[pair[[side]]] for side in pair)
    wait = max(wait, 2 * int((rounds - calm - push - 4 * math.sqrt(rounds)) / 2))
    return [Phase(holding, calm), Phase(aside, push), Phase(holding, wait), Phase(back, rounds)]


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
    drift = dice.pick([1, -1]) * dice.spread(dice.pick([0.3 / rounds, 0.3 / math.sqrt(rounds)]), math.pi)
    phase = Phase(dice.constant(frame), rounds) if dice.chance(0.5) else dice.phase(frame, rounds)
    return [replace(phase, drift=drift)]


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
    "feints": _feint,
    "tiny and large losses": _tiny_and_large,
    "drifting hints": _drifting,
    "random": _random,
}
