"""The adversaries of the known lower bounds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from hintsight.checker.games.linear.frames import Frame
from hintsight.checker.games.linear.plans import Phase, Plan
from hintsight.checker.games.linear.rules import TINY, Rules
from hintsight.checker.games.linear.vectors import direction
from hintsight.numerics.arrays import Array

OPPOSITE = math.pi / 2 - 1e-13  # the lean at which losses cancel, and the centre only breaks ties
NEARBY = 1e-4  # the angle between hints that a learner tells apart, though the comparator hardly does
FRAMES_OPENED = 6
PERIODS = (4, 6, 10, 25, 100)  # of the uneven cycles
EARLY = 40  # openings that come before those


def swing(
    rules: Rules, frame: Frame, length: int, lean: float = OPPOSITE, tilt: float | None = None
) -> Phase:
    """Losses that lean from the centre to one side and then to the other, along each of the frame's swings.

    Their hints lean by `tilt`, or else as little as the margin allows.
    """
    sides = (frame.swings[:, None] * np.array([[1.0], [-1.0]])).reshape(-1, len(frame.centre))
    loss_set = rules.assumed.loss_set
    losses = loss_set.farthest(math.cos(lean) * frame.centre + math.sin(lean) * sides)
    losses = np.where(abs(losses) < 1e-11, 0.0, losses)
    if not rules.assumed.margin:
        return Phase(losses, np.zeros_like(losses), length)
    angle = 0.0 if tilt is None else tilt
    hints = direction(math.cos(angle) * frame.centre + math.sin(angle) * sides + 0.0)
    free = tilt is None and rules.assumed.most_hints != 1
    return Phase(losses, rules.hints_for(losses, hints) if free or not hints.any() else hints, length)


def with_many_hints(phase: Phase, frame: Frame, count: int, spacing: float) -> Phase:
    """The phase's first two rounds under each of `count` hints in turn, which are `spacing` apart."""
    pairs = phase.rows(np.arange(2 * count) % min(len(phase.losses), 2))
    angles = spacing * np.arange(count).repeat(2)[:, None]
    return pairs.turned(frame.centre, frame.swings[0], angles)


def uneven(phase: Phase, period: int, excess: float) -> Phase:
    """One large loss, and then small ones that push back by `excess` times as much in all."""
    sizes = np.r_[1, np.full(period - 1, min(excess / (period - 1), 1))]
    cycle = phase.rows([0] + [min(1, len(phase.losses) - 1)] * (period - 1))
    return replace(cycle, losses=cycle.losses * sizes[:, None])


def openings(rules: Rules, frames: Sequence[Frame], centre: Array, horizon: int) -> Iterator[Plan]:
    """Each opening in each of the first frames. `centre` is the action set's."""
    table = [list(_in_frame(rules, frame, centre, horizon)) for frame in frames[:FRAMES_OPENED]]
    places = sorted(
        product(range(len(table)), range(len(table[0]))), key=lambda place: 7 * place[0] + place[1]
    )
    plans = [table[frame][rank] for frame, rank in places]
    cycles = product((period for period in PERIODS if 4 * period <= horizon), (0.4, 0.8))
    plans[EARLY:EARLY] = (
        Plan.of("cycles", uneven(swing(rules, frames[0], horizon), *cycle)) for cycle in cycles
    )
    return (rules.legal(plan.lasting(horizon)) for plan in plans)


def _in_frame(rules: Rules, frame: Frame, centre: Array, horizon: int) -> Iterator[Plan]:
    assumed, widest = rules.assumed, rules.widest
    cancelling = swing(rules, frame, horizon)
    swings = [cancelling]
    if assumed.margin:
        fixed_hint = swing(rules, frame, horizon, widest, 0.0)
        mirror = swing(rules, frame, horizon, widest / 2, -widest / 2)
        swings = [fixed_hint] if assumed.most_hints == 1 else [fixed_hint, mirror, cancelling]
    narrowest, widest_swing = swings[0], swings[-1]
    aside, along = widest_swing.rows([1]), swing(rules, frame, horizon, 0, 0).rows([0])

    def after(size: float, phase: Phase) -> Plan:
        return Plan.of("swings", phase.rows([1]).scaled(size).lasting(1), phase)

    yield from (Plan.of("swings", phase) for phase in (*swings, aside))
    # After half a loss, the leader changes sides in every round. A tiny one spoils a step that is tuned to it.
    yield after(0.5, widest_swing)
    yield after(TINY, widest_swing)
    yield Plan.of("greedy", replace(narrowest, target=centre))
    yield Plan.of("cycles", uneven(cancelling, 3, 2 / 3))
    yield Plan.of("swings", aside.scaled(1e-3))
    if assumed.wrong_hints:
        yield from (
            Plan.of("swings", swing(rules, frame, horizon, lean, 0.0)) for lean in (math.pi, OPPOSITE)
        )
    if len(swings) > 1:
        count = min(assumed.most_hints or 16, horizon)
        yield Plan.of("swings", with_many_hints(narrowest, frame, count, NEARBY))
    # A learner takes about the root of the horizon to cross its set.
    crossing = math.ceil(1.5 * math.sqrt(horizon))
    lull = widest_swing.lasting((horizon - crossing) // 2 * 2)
    yield from (Plan.of("feints", replace(lull, damping=damping), aside) for damping in (0, 0.5))
    yield Plan.of("feints", lull.lasting((horizon - crossing // 2) // 2 * 2), widest_swing.rows([0]))
    # A step that is free of scale takes the first loss, however tiny, to the far side.
    yield Plan.of("tiny first", lull.scaled(TINY).lasting(1), replace(lull.after(1), damping=0.9), aside)
    against = swing(rules, frame, horizon, math.pi).rows([0])
    for push in (2, crossing):  # on a round set, a swing at right angles keeps the learner at the far side
        yield Plan.of("right angles", along.lasting(push), lull.lasting(lull.length - push), against)
    narrowing = along.lasting(min(crossing, horizon // 2))
    yield Plan.of("narrowing", narrowing, lull.lasting(lull.length - narrowing.length), aside)
    yield Plan.of("narrowing", narrowing, widest_swing)
    for first, share in ((narrowest, 0.9), (along, 0.4)):  # a stale average is slow to follow a switch
        yield Plan.of("phases", first.lasting(2 * int(share * horizon / 2)), against)
    yield from (Plan.of("waves", replace(widest_swing, hold=hold)) for hold in (8, crossing))
    yield from (Plan.of("swings", along), after(0.0, narrowest))
    if len(swings) > 1:
        yield from (after(TINY, narrowest), after(0.5, narrowest), Plan.of("swings", narrowest.rows([0])))
