"""Candidates for a plainer counterexample."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from hintsight.checker.games.linear.plans import Phase, Plan
from hintsight.checker.games.linear.rules import Rules
from hintsight.checker.games.linear.vectors import across, direction, norms
from hintsight.numerics.arrays import Array

FEW = 12  # phases or rows, which are worth simplifying one by one


def simpler(plan: Plan, rules: Rules) -> Iterator[Plan]:
    """Fewer phases, shorter cycles, fewer rounds and rounder numbers, in that order."""
    yield from _fewer_phases(plan)
    for index, phase in enumerate(plan.phases[:FEW]):
        rows = np.arange(len(phase.losses))
        kept = (
            [rows[: len(rows) // 2], *(np.delete(rows, row) for row in rows[:FEW])] if len(rows) > 1 else []
        )
        yield from (plan.with_phase(index, phase.rows(chosen)) for chosen in kept)
    for index, phase in enumerate(plan.phases[:FEW]):
        cuts = {max(phase.length // share // phase.period, 1) * phase.period for share in (2, 8)}
        yield from (
            plan.with_phase(index, phase.lasting(phase.length - cut))
            for cut in sorted(cuts, reverse=True)
            if cut < phase.length
        )
    for size in (0.5, 0.1, 0.01):  # a tiny loss often only breaks a tie
        larger = plan.having(*(_at_least(phase, size) for phase in plan.phases))
        yield from (larger, larger.lasting(plan.horizon * 5 // 4 + 2))
    for start, digits in product((plan, _on_the_axes(plan)), (1, 2, 3, 4, 6)):
        rounded = start.having(*(_rounded(phase, rules, digits) for phase in start.phases))
        yield from (rounded, rounded.lasting(plan.horizon * 5 // 4 + 2))
    for (index, phase), digits in product(enumerate(plan.phases[:FEW]), (0, 1, 2)):
        yield plan.with_phase(index, _rounded(phase, rules, digits))


def _fewer_phases(plan: Plan) -> Iterator[Plan]:
    if len(plan.phases) == 1:
        return
    horizon, (losses, hints) = plan.horizon, plan.rounds()
    longest = max(plan.phases, key=lambda phase: phase.length)
    cycles = [longest, *(Phase(losses[-period:], hints[-period:], horizon) for period in (1, 2, 3, 4))]
    for cycle, kept in product(cycles, range(min(len(plan.phases), 3))):
        for shift in range(min(len(cycle.losses), 2)):
            yield plan.having(*plan.phases[:kept], cycle.after(shift).lasting(horizon)).lasting(horizon)
    size = 2 ** (len(plan.phases) - 1).bit_length() // 2
    while size and len(plan.phases) / size <= 2 * FEW:  # runs of phases, as in delta debugging
        for start in range(0, len(plan.phases), size):
            rest = plan.having(*plan.phases[:start], *plan.phases[start + size :])
            yield from (rest, rest.lasting(horizon))
        size //= 2


def _at_least(phase: Phase, size: float) -> Phase:
    return replace(
        phase, losses=np.where(norms(phase.losses) < size, size * direction(phase.losses), phase.losses)
    )


def _on_the_axes(plan: Plan) -> Plan:
    """The plan, turned so that its first hint, or else its first loss, lies on the first axis."""
    first = plan.phases[0]
    vector = (first.hints if first.hints.any() else first.losses)[0]
    axis = np.eye(1, len(vector))[0]
    aside = across(vector, axis)
    angle = -np.arctan2(vector @ aside, vector[0])
    return plan.having(*(phase.turned(axis, aside, angle) for phase in plan.phases))


def _rounded(phase: Phase, rules: Rules, digits: int) -> Phase:
    """The nearest losses with that many digits that keep the assumptions, where there are any."""
    proportions = phase.hints / np.maximum(abs(phase.hints).max(axis=1, keepdims=True), 1e-150)
    hints = direction(proportions.round(digits) + 0.0)
    losses, right = phase.losses, rules.are_right(phase.losses, phase.hints)
    best, gaps = losses.copy(), np.full(len(losses), np.inf)
    step = 10.0 ** (_magnitude(losses) - digits)
    for inwards, along in product((0, 0.5, 1), (0, 0.5, 1, 2) if rules.assumed.margin else (0,)):
        moved = np.rint(losses / step - inwards * direction(losses) + along * hints) * step
        rounded, gap = moved.round(15) + 0.0, norms(moved - losses)[:, 0]
        same_hints = (rules.are_right(rounded, hints) == right).ravel()
        keeps = same_hints & (rules.assumed.loss_set.sizes(rounded) <= 1)
        better = keeps & (gap < gaps) & (rounded.any(axis=1) == losses.any(axis=1))
        best[better], gaps[better] = rounded[better], gap[better]
    return replace(phase, losses=best, hints=hints)


def _magnitude(rows: Array) -> Array:
    """The least power of ten that no entry of each row exceeds."""
    largest = abs(rows).max(axis=1, keepdims=True)
    return np.ceil(np.log10(np.where(largest > 0, largest, 1)) - 1e-9)
