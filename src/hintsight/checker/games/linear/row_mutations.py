"""Random changes to some rows of a phase's cycle. `rows` is a column of booleans that says which."""

import math
from dataclasses import replace

import numpy as np

from hintsight.checker.games.linear.plans import Phase
from hintsight.checker.games.linear.sampling import Sampler
from hintsight.checker.games.linear.vectors import across, at_angle, direction, mirrored
from hintsight.numerics.arrays import Array

MOST_REPEATED = 32  # rows at once


def _with_losses(phase: Phase, rows: Array, losses: Array, sample: Sampler) -> Phase:
    """The hints follow the losses, or else the rules will bend the losses back."""
    rules = sample.rules
    losses = np.where(rows, rules.assumed.loss_set.clip(losses), phase.losses)
    if not rules.assumed.margin or (rules.assumed.most_hints == 1 and not rules.assumed.wrong_hints):
        return replace(phase, losses=losses)
    if sample.chance(0.5) and not rules.assumed.most_hints:
        return replace(
            phase, losses=losses, hints=np.where(rows, rules.hints_for(losses, phase.hints), phase.hints)
        )
    were_right = rules.are_right(phase.losses, phase.hints) & sample.chance(0.8)
    return replace(phase, losses=np.where(were_right, rules.losses_for(phase.hints, losses), losses))


def _nudge(phase: Phase, rows: Array, sample: Sampler) -> Phase:
    """Moves the losses a little: all alike, to opposite sides in turn, or each in its own way."""
    loss_set, dimension = sample.rules.assumed.loss_set, phase.losses.shape[1]
    frame = sample.frame()
    coordinate = sample.pick([sample.count(dimension) - 1, int(sample.rng.random() * dimension)])
    axis = np.eye(1, dimension, coordinate)
    shift = sample.pick([sample.vectors(1), sample.vectors(len(rows)), axis, frame.centre, frame.swings[0]])
    signs = sample.signs(len(rows))
    sizes = loss_set.sizes(phase.losses)[:, None]
    losses = loss_set.clip(phase.losses + sample.step() * signs * shift * np.where(sizes > 0, sizes, 1))
    if sample.chance(0.7):
        losses = losses * sizes / np.maximum(loss_set.sizes(losses)[:, None], 1e-150)
    return _with_losses(phase, rows, losses, sample)


def _resize(phase: Phase, rows: Array, sample: Sampler) -> Phase:
    sizes = np.maximum(sample.rules.assumed.loss_set.sizes(phase.losses)[:, None], 1e-150)
    new = (
        np.minimum(sizes * math.exp(sample.step()), 1)
        if sample.chance(0.6)
        else sample.pick([1, 1, sample.small()])
    )
    return replace(phase, losses=np.where(rows, phase.losses / sizes * new, phase.losses))


def _reverse(phase: Phase, rows: Array, sample: Sampler) -> Phase:
    """Sends the losses the other way, or to the other side of their hints."""
    assumed = sample.rules.assumed
    sizes = assumed.loss_set.sizes(phase.losses)[:, None]
    if assumed.margin and (assumed.most_hints or sample.chance(0.5)):
        return replace(phase, losses=np.where(rows, mirrored(phase.losses, phase.hints), phase.losses))
    opposite = sizes - phase.losses if assumed.loss_set.name == "unit" else -phase.losses
    hints = sample.rules.hints_for(opposite, -phase.hints)
    return replace(
        phase, losses=np.where(rows, opposite, phase.losses), hints=np.where(rows, hints, phase.hints)
    )


def _swap_coordinate(phase: Phase, rows: Array, sample: Sampler) -> Phase:
    """Makes some coordinates behave like another, as when experts change teams."""
    dimension, losses = phase.losses.shape[1], phase.losses.copy()
    start, source = sample.moment(dimension - 1), sample.moment(dimension - 1)
    stride = sample.pick([1, 1, 2])
    losses[:, start : start + sample.count(dimension) : stride] = losses[:, [source]]
    return _with_losses(phase, rows, losses, sample)


def _reorder(phase: Phase, rows: Array, sample: Sampler) -> Phase:
    """Rotates the rows among themselves, repeats them, or drops them."""
    order, chosen = np.arange(len(rows)), rows[:, 0]
    rolled = order.copy()
    rolled[chosen] = np.roll(order[chosen], sample.pick([1, -1]))
    repeated = np.insert(order, chosen.argmax(), order[chosen][:MOST_REPEATED])
    return phase.rows(sample.pick([rolled, rolled, repeated, order if chosen.all() else order[~chosen]]))


def _move_hints(phase: Phase, rows: Array, sample: Sampler) -> Phase:
    """Turns hints and losses together, or moves the hints around their losses, to the margin or past it."""
    rules = sample.rules
    if rules.assumed.wrong_hints and sample.chance(0.4):
        return sample.with_wrong_hints(phase, rows)
    if sample.chance(0.5):
        start = phase.hints[rows.argmax()]
        towards = across(sample.pick([phase.losses[rows.argmax()], sample.vectors(1)[0]]), start)
        angles = sample.step() * rows * sample.signs(len(rows))
        return phase.turned(start, towards, angles)
    towards = sample.pick([-phase.hints, phase.hints + sample.step() * sample.vectors(1)])
    angle = rules.widest * sample.pick([1, 1, 1, sample.rng.random()])
    hints = at_angle(direction(phase.losses), angle, towards)
    return replace(phase, hints=np.where(rows & hints.any(axis=1, keepdims=True), hints, phase.hints))


def changed_rows(phase: Phase, sample: Sampler) -> Phase:
    assumed = sample.rules.assumed
    if len(phase.losses) <= 3 and phase.length > phase.period and sample.chance(0.1):
        phase = phase.rows(np.arange(len(phase.losses) * sample.pick([2, 3])) % len(phase.losses))
    order = np.arange(len(phase.losses))[:, None]
    row = sample.moment(min(len(order), math.ceil(phase.length / phase.hold)) - 1)
    stretch = (order >= row) & (order < row + sample.count(len(order)))
    alike = (abs(phase.losses - phase.losses[row]) < 1e-9).all(axis=1, keepdims=True)
    one, same_parity = order == row, order % 2 == row % 2
    rows = sample.pick(
        [one, one, stretch, stretch, alike, alike, same_parity, order >= 0, order >= row, order <= row]
    )
    changes = [_resize, _resize, _reverse, _reorder]
    if assumed.dimension > 1:
        changes += [_nudge] * 3
    if assumed.dimension > 2:
        changes += [_swap_coordinate]
    if assumed.margin and (assumed.dimension > 1 or assumed.wrong_hints):
        changes += [_move_hints] * 3
    return sample.pick(changes)(phase, rows, sample)
