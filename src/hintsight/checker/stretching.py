"""Carries a plan over to a game of another length."""

import math
from dataclasses import replace

import numpy as np

from hintsight.checker.dice import Dice
from hintsight.checker.frames import Frame
from hintsight.checker.plans import Phase, Plan, across, direction, spelled_out
from hintsight.numerics.arrays import Array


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
        phases.append(
            phase.stretched(factor**own, dice.pick([0, 0.5, 1]) if phase.hold > 1 or phase.drift else 0)
        )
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
    return with_new_ending(plan, plan.rounds()[1], len(plan), dice)


def spliced(opening: Plan, plan: Plan, dice: Dice) -> Plan:
    """The plan after another's opening, and turned so that its losses add up in the direction that they have taken."""
    start, target = (direction(part.rounds()[1].sum(axis=0)) for part in (plan, opening))
    phases = plan.split(dice.pick([0, len(opening)]))[1]
    if start.any() and dice.chance(0.7):
        aside = across(target, start)
        angle = math.atan2(target @ aside, target @ start)
        phases = tuple(replace(phase, pattern=phase.pattern.turned(start, aside, angle)) for phase in phases)
    return plan.having(*opening.phases, *phases).ending_at(len(plan))


def with_new_ending(plan: Plan, losses: Array, kept: int, dice: Dice) -> Plan:
    """Aims the rounds after the `kept` ones by the sum of the earlier losses, which the learner has come to rely on."""
    before = plan.split(kept)[0]
    centre = direction(losses[:kept].sum(axis=0))
    if dice.rules.most_hints or not centre.any():
        centre = before[-1].pattern.hints[0]
    frame = dice.nearby(Frame(centre, across(dice.pick([losses[kept - 1 : kept], dice.vectors(1)]), centre)))
    return plan.having(*before, dice.phase(frame, max(len(plan) - kept, dice.count(kept))))
