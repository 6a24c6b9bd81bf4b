"""Small random changes to a plan, by which the search climbs."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hintsight.checker.dice import Dice
from hintsight.checker.frames import Frame
from hintsight.checker.plans import Pattern, Phase, Plan, across, direction, dots, scaled, spelled_out
from hintsight.checker.rules import TINY
from hintsight.checker.stretching import stretched, with_new_ending
from hintsight.numerics.arrays import Array

MOST_PHASES = 12
SHORT = 40  # rounds of a game in which each is worth changing alone
IRREGULAR = ("look-ahead", "random", "round by round")  # kinds of plan that have no shape


def changed(plan: Plan, hints: Array, losses: Array, dice: Dice) -> Plan:
    """`hints` and `losses` are the plan's rounds as they were played."""
    if dice.rules.action_set.name != "l2" and dice.chance(0.15):  # on any other set, the direction matters
        return _turn_together(plan, dice)
    if len(plan) <= SHORT or len(plan.phases) > MOST_PHASES:
        spell = 0.6 if len(plan) <= 8 else 0.2
    else:
        spell = 0.02 * plan.greedy
    if dice.chance(spell):
        kind = plan.kind if plan.kind in IRREGULAR or len(plan) <= 4 else "round by round"
        return Plan(kind, (_change_rows(spelled_out(hints, losses, dice.rules), dice),))
    if dice.chance(0.08):
        return with_new_ending(plan, losses, len(plan) - dice.count(len(plan)) + 1, dice)
    plan = dice.pick(PLAN_MOVES)(plan, dice)
    return dice.pick(PLAN_MOVES)(plan, dice) if dice.chance(0.2) else plan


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
    nudged = np.minimum(abs(pattern.angles + _step(dice) / 2), limits)
    angles = widest if dice.chance(0.5) else nudged
    if dice.rules.wrong_hints and dice.chance(0.4):
        angles = dice.wrong_angle()
    return replace(pattern, angles=np.where(rows, angles, pattern.angles))


def _other_sizes(pattern: Pattern, rows: Array, dice: Dice) -> Pattern:
    nudged = np.clip(pattern.sizes * math.exp(_step(dice)), TINY, 1)
    sizes = nudged if dice.chance(0.5) else dice.pick([1.0, dice.small()])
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


PLAN_MOVES: list[Callable[[Plan, Dice], Plan]] = [
    *[_change_phase] * 8,
    *[_change_stretch] * 3,
    *[_other_length] * 5,
    *[_turn_together, _other_whole],
]
