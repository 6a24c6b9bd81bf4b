"""Small random changes to a plan."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hintsight.checker.game import Trial
from hintsight.checker.games.linear.plans import Phase, Plan, longest
from hintsight.checker.games.linear.row_mutations import changed_rows
from hintsight.checker.games.linear.sampling import Sampler
from hintsight.checker.games.linear.vectors import across, direction

SHORT = 32  # rounds of a game in which each is worth changing alone
MOST_ATTEMPTS = 5
MOST_PHASES = 32


def mutated(trial: Trial, sample: Sampler) -> Plan:
    """The trial's plan after one or two changes. A long game is dear, so there they must show in the rounds."""
    plan: Plan = trial.plan
    horizon, legal = plan.horizon, sample.rules.legal
    many_parts = plan.parts > 8 and horizon <= 4 * SHORT
    if (many_parts and sample.chance(0.5)) or (horizon <= SHORT and sample.chance(0.15)):
        spelled_out = Plan.of("irregular", Phase(trial.losses, plan.rounds()[1], horizon))
        return legal(_change_rows(spelled_out, sample))
    if plan.kind == "cycles":  # they stay cycles, or feints would take their place while the horizon is short
        return legal(_change_rows(plan, sample))
    for _ in range(MOST_ATTEMPTS):
        changed = legal(sample.pick(MUTATIONS)(plan, sample).lasting(horizon))
        if sample.chance(0.2):
            changed = legal(sample.pick(MUTATIONS)(changed, sample).lasting(horizon))
        if horizon <= SHORT or not changed.plays_like(plan):
            break
    return changed


def _change_rows(plan: Plan, sample: Sampler) -> Plan:
    index = sample.pick(range(len(plan.phases)))
    return plan.with_phase(index, changed_rows(plan.phases[index], sample))


def _move_rounds(plan: Plan, sample: Sampler) -> Plan:
    """Lengthens one phase at the cost of another."""
    if len(plan.phases) == 1:
        return _insert_phase(plan, sample)
    phases = list(plan.phases)
    first = sample.pick([len(phases) - 1, *[sample.pick(range(len(phases)))] * 2])
    others = [index for index in range(len(phases)) if index != first]
    second = (
        max(others, key=lambda index: phases[index].length) if sample.chance(0.6) else sample.pick(others)
    )
    gain = sample.pick([1, -1]) * sample.count(min(phases[first].length + 1, phases[second].length))
    if sample.chance(0.7):  # a swing's two rounds stay together
        gain += gain % 2 * int(np.sign(gain)) * (phases[first].period * phases[second].period > 1)
    for index, change in ((first, gain), (second, -gain)):
        phases[index] = phases[index].lasting(phases[index].length + change)
    return plan.having(*phases)


def _insert_phase(plan: Plan, sample: Sampler) -> Plan:
    """Puts in some rounds: new ones, a copy of another phase's, or changed ones of the phase that they interrupt."""
    if len(plan.phases) >= MOST_PHASES:
        return _drop_phase(plan, sample)
    ends = np.cumsum([0, *(phase.length for phase in plan.phases)]).tolist()
    start = sample.pick([sample.moment(plan.horizon - 1), sample.pick(ends[:-1])])
    before, (phase, *later) = plan.split(start)
    length, other = sample.pick([phase.length, *[sample.count(phase.length)] * 3]), sample.pick(plan.phases)
    sources: list[Callable[[], Phase]] = [
        lambda: sample.phase(sample.frame(), length),
        lambda: other,
        lambda: other.rows([sample.pick(range(len(other.losses)))]),
        lambda: changed_rows(phase, sample),
    ]
    new = sample.pick(sources)().lasting(length)
    if sample.chance(0.5):
        return plan.having(*before, new, phase.after(length), *later)
    return _making_room(plan, before, new, [phase, *later])


def _change_one_round(plan: Plan, sample: Sampler) -> Plan:
    """Changes a single round, or plays it twice. That shifts all that follows to one side."""
    if len(plan.phases) >= MOST_PHASES:
        return _drop_phase(plan, sample)
    before, (phase, *later) = plan.split(
        sample.pick([sample.count(plan.horizon) - 1, sample.moment(plan.horizon - 1)])
    )
    single = Phase(phase.losses[:1], phase.hints[:1], 1)
    if sample.chance(0.5):
        return plan.having(
            *before, single.scaled(sample.pick([sample.rng.random(), 0.5, 0])), phase.after(1), *later
        )
    if sample.chance(0.5):
        return plan.having(*before, changed_rows(single, sample), phase.after(1), *later)
    return _making_room(plan, before, single.scaled(sample.pick([1, sample.rng.random()])), [phase, *later])


def _making_room(plan: Plan, before: list[Phase], new: Phase, after: list[Phase]) -> Plan:
    """The new phase takes its rounds from the longest one."""
    phases = [*before, *after]
    index = longest(phases)
    phases[index] = phases[index].lasting(phases[index].length - new.length)
    phases.insert(len(before), new)
    return plan.having(*phases)


def _drop_phase(plan: Plan, sample: Sampler) -> Plan:
    if len(plan.phases) == 1:
        return _change_rows(plan, sample)
    phases = list(plan.phases)
    dropped = phases.pop(sample.pick(range(len(phases))))
    index = sample.pick([longest(phases), sample.pick(range(len(phases)))])
    phases[index] = phases[index].lasting_about(phases[index].length + dropped.length)
    return plan.having(*phases)


def _change_pace(plan: Plan, sample: Sampler) -> Plan:
    """Changes how long a phase holds each loss, or where it drives the learner."""
    index = sample.pick(range(len(plan.phases)))
    phase, step, action_set = plan.phases[index], sample.step(), sample.rules.assumed.action_set
    if phase.target is not None and sample.chance(0.85):
        shift = sample.pick([sample.vectors(1)[0], sample.target(sample.frame()) - phase.target])
        phase = replace(phase, target=action_set.project(phase.target + step / 2 * shift))
    elif sample.chance(0.3 if phase.hold == 1 else 0.05):
        phase = replace(phase, target=sample.target(sample.frame()) if phase.target is None else None)
    else:
        hold = sample.pick([phase.hold + 1, phase.hold - 1, round(phase.hold * math.exp(step))])
        phase = replace(phase, hold=min(max(hold, 1), phase.length))
    return plan.with_phase(index, phase)


def _damp(plan: Plan, sample: Sampler) -> Plan:
    """Shrinks one side of the longest swing by about 1/t, which is what a shrinking step fails to take back."""
    index = longest(plan.phases)
    phase = plan.phases[index]
    damping = phase.damping * math.exp(sample.step()) if sample.chance(0.8) else 0.0
    new = sample.pick([1, -1]) * sample.log_uniform(0.3, 2)
    return plan.with_phase(index, replace(phase, damping=damping if phase.damping else new))


def _change_all(plan: Plan, sample: Sampler) -> Plan:
    """Scales all the losses, or turns the later phases together, since on most sets the direction matters."""
    if sample.rules.assumed.dimension == 1 or sample.chance(0.3):
        factor = math.exp(2 * sample.step())
        return plan.having(*(phase.scaled(factor) for phase in plan.phases))
    start = direction(sample.pick(plan.phases).losses[0])
    plane, angle = (start, across(sample.vectors(1)[0], start)), sample.step() / 2
    first = sample.pick([0, sample.pick(range(len(plan.phases)))])
    later = (phase.turned(*plane, angle) for phase in plan.phases[first:])
    return plan.having(*plan.phases[:first], *later)


MUTATIONS = [
    *[_change_rows, _move_rounds, _change_one_round] * 5,
    *[_insert_phase, _change_pace, _damp] * 2,
    *[_drop_phase, _change_all],
]
