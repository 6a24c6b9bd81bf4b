"""The assumptions that each round of the linear game is held to, and the message for each that fails."""

import math
import reprlib

import numpy as np

from hintsight.geometry.oracles import Body, dot, within
from hintsight.hints.terms import ROUNDING
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

FINE, NOT_FINITE, INFEASIBLE, NOT_UNIT, TOO_LARGE, NO_MARGIN = range(6)
FAULTS = {
    NOT_FINITE: "learner {learner} played {action} in round {round}, which is not finite",
    INFEASIBLE: "learner {learner} played {action} in round {round}, outside the set {set}",
    NOT_UNIT: "the hint {hint} of round {round} is not a unit vector",
    TOO_LARGE: "the loss {loss} of round {round} is not within the bound G = {adversary.loss_bound:g}",
    NO_MARGIN: "the hint {hint} of round {round} misses the margin α = {adversary.margin:g} on the loss {loss}",
}


@round_kernel
def fault_in(
    body: Body, margin: float, loss_bound: float, slack: float, hint: Array, action: Array, loss: Array
) -> int:
    """The first of the round's assumptions that fails. NaN fails each check."""
    norm, hint_squared = math.sqrt(dot(loss, loss)), dot(hint, hint)
    if not (abs(hint_squared - 1) <= ROUNDING or hint_squared == 0):
        return NOT_UNIT
    if not (math.isfinite(dot(loss, action)) or math.isfinite(dot(action, action))):
        return NOT_FINITE
    if not within(body, action, slack):
        return INFEASIBLE
    if not norm <= loss_bound * (1 + ROUNDING):
        return TOO_LARGE
    if margin > -1 and not dot(hint, loss) >= (margin - ROUNDING * abs(margin) - 1e-15) * norm:
        return NO_MARGIN
    return FINE


@round_kernel
def first_fault(
    body: Body, margin: float, loss_bound: float, slack: float, hints: Array, actions: Array, losses: Array
) -> tuple[int, int]:
    for row in range(len(hints)):
        fault = fault_in(body, margin, loss_bound, slack, hints[row], actions[row], losses[row])
        if fault:
            return row, fault
    return 0, FINE


def in_short(value: object) -> str:
    """A vector, or whatever was played in its place, in one short line."""
    return " ".join(reprlib.repr(value.tolist() if isinstance(value, np.ndarray) else value).split())
