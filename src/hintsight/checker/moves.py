"""Small random changes to a plan, by which the search climbs."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hintsight.checker.families import Dice, scaled
from hintsight.checker.frames import Frame
from hintsight.checker.plans import Pattern, Phase, Plan, across, direction, dots, spelled_out
from hintsight.checker.rules import TINY
from hintsight.numerics.arrays import Array

MOST_PHASES = 12
SHORT = 40  # rounds of a game in which each is worth changing alone
IRREGULAR = ("look-ahead", "random", "round by round")  # kinds of plan that have no shape to stretch


def changed(plan: Plan, hints: Array, losses: Array, dice: Dice) -> Plan:
    """`hints` and `losses` are the plan's rounds as they were played."""
    spell = 0.6 if len(plan) <= 8 else 0.2 if len(plan) <= SHORT or len(plan.phases) > MOST_PHASES else 0.02
    if dice.chance(spell):
        kind = plan.kind if plan.kind in IRREGULAR or len(plan) <= 4 else "round by round"
        return Plan(kind, (_change_rows(spelled_out(hints, losses, dice.rules), dice),))
    if dice.chance(0.08):
        return _new_ending(plan, losses, len(plan) - dice.count(len(plan)) + 1, dice)
    plan = dice.pick(PLAN_MOVES)(plan, dice)
    return dice.pick(PLAN_MOVES)(plan, dice) if dice.chance(0.2) else plan


def stretched(plan: Plan, rounds: int, dice: Dice) -> Plan:
    """A game of another length, told again in `rounds` rounds.

    Its short phases may keep their length, grow like the horizon, or grow like its root, as a learner's memory does.
    """
    irregular = any(len(phase.pattern) > max(phase.length / 2, 4) for phase in plan.phases)
    if len(plan) < rounds and dice.chance(0.9 if irregular else 0.15):
        return dice.pick([_slowed, _slowed, _with_cycle, _continued])(plan, rounds, dice).lasting(rounds)
    factor, power, phases = rounds / len(plan), dice.pick([0, 0.5, 0.5, 1]), []
    ending = dice.pick([0.25, 0.5]) * len(plan)
    for phase, end in zip(plan.phases, np.cumsum([phase.length for phase in plan.phases]), strict=True):
        short = len(plan) - end + phase.length <= ending or end <= ending or len(phase.pattern) == 1
        own = 0 if phase.length <= 2 else power if short and phase.length < ending else 1
        phases.append(phase.stretched(factor**own, dice.pick([0, 0.5, 1]) if phase.hold > 1 else 0))
    return plan.having(*phases).ending_at(rounds)


def _slowed(plan: Plan, rounds: int, dice: Dice) -> Plan:
    """Repeats each pair of rounds, which keeps an alternation. The last rounds are repeated less."""
    ending, pair = dice.count(len(plan) // 3), dice.pick([1, 2, 2, 2])
    slow_ending = min(round(ending * (rounds / len(plan)) ** 0.5), rounds)
    clock, body = np.arange(rounds - slow_ending), len(plan) - ending
    rows = (clock // pair * body // max(len(clock), 1) * pair + clock % pair).clip(max=len(plan) - 1)
    rows = np.r_[rows, body + np.arange(slow_ending) * ending // slow_ending]
    hints, losses = plan.rounds()
    return plan.having(spelled_out(hints[rows], losses[rows], dice.rules))


def _with_cycle(plan: Plan, rounds: int, dice: Dice) -> Plan:
    """Repeats some rounds, or all, where they stand."""
    (hints, losses), cut = plan.rounds(), dice.pick([len(plan), max(dice.moment(len(plan)), 1)])
    cycle = slice(max(cut - dice.pick([1, 2, 2, 4, cut, dice.count(cut)]), 0), cut)
    middle = Phase(spelled_out(hints[cycle], losses[cycle], dice.rules).pattern, 0).about(rounds - len(plan))
    before, after = plan.split(cut)
    return plan.having(*before, middle, *after)


def _continued(plan: Plan, rounds: int, dice: Dice) -> Plan:
    return _new_ending(plan, plan.rounds()[1], len(plan), dice)


def spliced(opening: Plan, plan: Plan, dice: Dice) -> Plan:
    """The plan after another's opening, and turned so that its losses add up in the direction that they have taken."""
    start, target = (direction(part.rounds()[1].sum(axis=0)) for part in (plan, opening))
    phases = plan.split(dice.pick([0, len(opening)]))[1]
    if start.any() and dice.chance(0.7):
        aside = across(target, start)
        angle = math.atan2(target @ aside, target @ start)
        phases = tuple(replace(phase, pattern=phase.pattern.turned(start, aside, angle)) for phase in phases)
    return plan.having(*opening.phases, *phases).ending_at(len(plan))


def _step(dice: Dice) -> float:
    return dice.pick([1, -1]) * dice.spread(0.01, 2)


def _plane(pattern: Pattern, dice: Dice) -> tuple[Array, Array]:
    row = int(dice.rng.random() * len(pattern))
    towards = pattern.sides[row] if dice.chance(0.6) else dice.vectors(1)[0]
    return pattern.hints[row], across(towards, pattern.hints[row])


# Changes to the chosen rows of a pattern. `rows` is a mask.


def _turn_rows(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    if dice.rules.dimension == 1:
        return replace(pattern, hints=np.where(rows[:, None], -pattern.hints, pattern.hints))
    angles = _step(dice) * rows
    if dice.chance(0.3):  # opens or closes a seesaw, or bends the rounds into a curve
        angles = angles * dice.pick([(-1.0) ** np.arange(len(rows)), np.cumsum(rows) / rows.sum()])
    return pattern.turned(*_plane(pattern, dice), angles[:, None])


def _shake_hints(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    shaken = direction(pattern.hints + _step(dice) / 2 * dice.vectors(len(rows)))
    return replace(pattern, hints=np.where(rows[:, None], shaken, pattern.hints))


def _swing_hints(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    """Keeps the losses, and moves their hints around them."""
    losses, angles = pattern.directions, pattern.angles[:, None]
    aside = across(dice.pick([-pattern.hints, pattern.hints + _step(dice) * dice.vectors(1)]), losses)
    rows = (rows & aside.any(axis=1))[:, None]
    hints = np.where(rows, direction(np.cos(angles) * losses + np.sin(angles) * aside), pattern.hints)
    return replace(pattern, hints=hints, sides=np.where(rows, across(losses, hints), pattern.sides))


def _other_sides(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    sides = -pattern.sides
    if dice.rules.dimension > 2 and dice.chance(0.75):
        shift = dice.pick([dice.vectors(1), dice.vectors(len(rows)), dice.pick(list(dice.frame().swings))])
        signs = np.sign(dots(pattern.sides, pattern.sides[0]) + 1e-9) if dice.chance(0.5) else 1.0
        sides = direction(pattern.sides + 2 * _step(dice) * signs * shift)
    return replace(pattern, sides=np.where(rows[:, None], sides, pattern.sides))


def _other_angles(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    widest = dice.rules.widest
    limits = np.where(pattern.angles > widest, math.pi, widest)
    angles: Array | float = dice.pick([widest, np.minimum(abs(pattern.angles + _step(dice) / 2), limits)])
    if dice.rules.wrong_hints and dice.chance(0.4):
        angles = dice.wrong_angle()
    return replace(pattern, angles=np.where(rows, angles, pattern.angles))


def _other_sizes(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    nudged = np.clip(pattern.sizes * math.exp(_step(dice)), TINY, 1)
    sizes: Array | float = dice.pick([nudged, nudged, 1.0, dice.small()])
    return replace(pattern, sizes=np.where(rows, sizes, pattern.sizes))


def _other_order(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    order = np.arange(len(rows))
    rolled = order.copy()
    rolled[rows] = np.roll(order[rows], 1)
    repeated = np.insert(order, rows.argmax(), order[rows])
    return pattern[dice.pick([rolled, repeated, order if rows.all() else order[~rows]])]


ROW_MOVES: list[Callable[[Pattern, Array, Dice], Pattern]] = [
    *[_turn_rows, _other_sizes] * 3,
    *[_other_sides, _other_angles] * 2,
    *[_shake_hints, _swing_hints, _other_order],
]


# Changes to a phase.


def _change_rows(phase: Phase, dice: Dice) -> Phase:
    pattern = phase.pattern
    if len(pattern) <= 4 and phase.length > len(pattern) and dice.chance(0.1):
        pattern = pattern[np.arange(len(pattern) * dice.pick([2, 3])) % len(pattern)]
    order = np.arange(len(pattern))
    used = min(len(pattern), math.ceil(phase.length / phase.hold))
    row = (phase.start // phase.hold + dice.moment(used - 1)) % len(pattern)
    stretch = (order >= row) & (order < row + dice.count(used))
    masks = [order == row] * 3 + [order >= 0, order >= row, order <= row, stretch, order % 2 == row % 2]
    return replace(phase, pattern=dice.pick(ROW_MOVES)(pattern, dice.pick(masks), dice))


def _other_pace(phase: Phase, dice: Dice) -> Phase:
    hold = dice.pick([phase.hold + 1, phase.hold - 1, round(phase.hold * math.exp(_step(dice)))])
    if dice.chance(0.3):
        return replace(phase, start=phase.start + dice.count(len(phase.pattern) * phase.hold))
    return replace(phase, hold=min(max(hold, 1), phase.length))


def _other_growth(phase: Phase, dice: Dice) -> Phase:
    """The first round keeps its size, or the last one does."""
    step = 4 * _step(dice) / (phase.start + phase.length)
    fixed_round = phase.start + dice.pick([0, phase.length - 1, phase.length - 1])
    return replace(scaled(phase, math.exp(-step * fixed_round)), growth=phase.growth + step)


def _other_drift(phase: Phase, dice: Dice) -> Phase:
    return replace(phase, drift=phase.drift + _step(dice) * (abs(phase.drift) / 2 or 3 / phase.length))


def _other_phase(phase: Phase, dice: Dice) -> Phase:
    hint = phase.pattern.hints[0]
    return dice.phase(dice.nearby(Frame(hint, across(phase.pattern.sides[:1], hint))), phase.length)


PHASE_MOVES: list[Callable[[Phase, Dice], Phase]] = [
    *[_change_rows] * 12,
    *[_other_pace, _other_growth, _other_drift, _other_phase],
]


# Changes to a plan.


def _change_phase(plan: Plan, dice: Dice) -> Plan:
    phases, index = list(plan.phases), dice.pick(range(len(plan.phases)))
    phases[index] = dice.pick(PHASE_MOVES)(phases[index], dice)
    return plan.having(*phases)


def _change_stretch(plan: Plan, dice: Dice) -> Plan:
    """Changes some rounds within a phase, or puts changed ones in."""
    before, (phase, *after) = plan.split(dice.moment(len(plan) - 1))
    inside, rest = phase.split(dice.pick([phase.length, dice.count(phase.length)]))
    if inside.length <= 4:
        inside = spelled_out(*inside.rounds(), dice.rules)
    inside = dice.pick([*PHASE_MOVES, _other_phase, _other_phase])(inside, dice)
    return plan.having(*before, inside, rest if dice.chance(0.7) else phase, *after)


def _other_length(plan: Plan, dice: Dice) -> Plan:
    """Lengthens or shortens a phase, perhaps at the cost of another."""
    phases, index = list(plan.phases), dice.pick(range(len(plan.phases)))
    gain = dice.pick([1, -1]) * dice.pick([phases[index].length, *[dice.count(phases[index].length)] * 4])
    gain += gain % 2 * (abs(gain) < phases[index].length and dice.chance(0.7))  # pairs stay together
    for place, change in [(index, gain), (dice.pick(range(len(phases))), -gain * dice.chance(0.5))]:
        phases[place] = replace(phases[place], length=max(phases[place].length + change, 0))
    return plan.having(*phases) if any(phase.length for phase in phases) else plan


def _turn_together(plan: Plan, dice: Dice) -> Plan:
    """Turns the later phases, or all of them, or every round that has one of the hints."""
    hint, towards = _plane(dice.pick(plan.phases).pattern, dice)
    angle, first = _step(dice), dice.pick([0, dice.pick(range(len(plan.phases)))])
    one_hint = dice.chance(0.7 if dice.rules.most_hints else 0.2)
    phases = list(plan.phases)
    for index in range(0 if one_hint else first, len(phases)):
        pattern = phases[index].pattern
        chosen = (pattern.hints == hint).all(axis=1, keepdims=True) if one_hint else 1.0
        phases[index] = replace(phases[index], pattern=pattern.turned(hint, towards, angle * chosen))
    return plan.having(*phases)


def _other_whole(plan: Plan, dice: Dice) -> Plan:
    if dice.chance(0.4):
        return replace(plan, greedy=not plan.greedy)
    if dice.chance(0.5):
        return stretched(plan, max(round(len(plan) * math.exp(_step(dice) / 2)), 1), dice)
    factor = math.exp(2 * _step(dice))
    return plan.having(*(scaled(phase, factor) for phase in plan.phases))


def _new_ending(plan: Plan, losses: Array, kept: int, dice: Dice) -> Plan:
    """Aims the rounds after the `kept` ones by the sum of the earlier losses, which the learner has come to rely on."""
    before = plan.split(kept)[0]
    centre = direction(losses[:kept].sum(axis=0))
    if dice.rules.most_hints or not centre.any():
        centre = before[-1].pattern.hints[0]
    frame = dice.nearby(Frame(centre, across(dice.pick([losses[kept - 1 : kept], dice.vectors(1)]), centre)))
    return plan.having(*before, dice.phase(frame, max(len(plan) - kept, dice.count(kept))))


PLAN_MOVES: list[Callable[[Plan, Dice], Plan]] = [
    *[_change_phase] * 8,
    *[_change_stretch] * 3,
    *[_other_length] * 2,
    *[_turn_together, _other_whole],
]
