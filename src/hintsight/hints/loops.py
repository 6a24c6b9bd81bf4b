"""Plays a block of rounds, in compiled code if both players are compiled, and otherwise in Python."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numba
import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall
from hintsight.geometry.oracles import Body
from hintsight.hints.faults import FINE, fault_in, in_short
from hintsight.hints.players import Learner, Response, State, Step, blank_state, name_of
from hintsight.hints.regret_sums import add_exactly
from hintsight.hints.terms import ROUNDING
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import address, call, kernel

DOUBLE = np.dtype(float)
LAST_DIGITS = 16  # the rounding allowed to an action in float32, in units of its last place


@kernel(nogil=True)
def _loop(
    choose: Step,
    learn: Step,
    respond: Response | None,
    body: Body,
    state: State,
    margin: float,
    loss_bound: float,
    seen: Array,
    hints: Array,
    actions: Array,
    losses: Array,
) -> tuple[int, int]:
    """Plays a block with a compiled learner. Returns the first fault, after its row."""
    cumulative_loss, carries, scratch = seen[0, :-1], seen[1], seen[2:]
    for row in range(len(hints)):
        hint, action, loss = hints[row], actions[row], losses[row]
        call(choose, body, state, hint, action)
        if respond:
            call(respond, body, cumulative_loss, action, hint, loss, scratch)
            add_exactly(loss, cumulative_loss, carries)
        fault = fault_in(body, margin, loss_bound, ROUNDING, hint, action, loss)
        if fault:
            return row, fault
        call(learn, body, state, hint, loss)
    return 0, FINE


@cache
def compiled_loop(choose: Step, learn: Step, respond: Response | None) -> Callable[..., tuple[int, int]]:
    """The loop with these players' addresses."""
    vector, table = numba.float64[::1], numba.float64[:, ::1]
    body, state = numba.typeof(LpBall(2).body), numba.typeof(blank_state(2))
    steps = (address(step, body, state, vector, vector) for step in (choose, learn))
    response = address(respond, body, vector, vector, vector, vector, table) if respond else 0
    loop: Any = _loop  # which takes addresses in place of kernels
    return partial(loop, *steps, response)


class Played(NamedTuple):
    """How far a block got in Python. A `failure` waits, since it may only follow from an earlier round's fault."""

    actions: int
    slack: float  # by which rounding may have moved an action
    failure: InputError | None = None


def python_loop(
    learner: Learner,
    respond: Response | None,
    body: Body,
    seen: Array,
    hints: Array,
    actions: Array,
    losses: Array,
    first_round: int,
) -> Played:
    """Plays a block without checking it. The learner gets copies, so it can neither edit nor read ahead."""
    act, update, shape, slack = learner.act, learner.update, actions.shape[1:], ROUNDING
    cumulative_loss, carries, scratch = seen[0, :-1], seen[1], seen[2:]
    for row in range(len(hints)):
        try:
            action = act(hints[row].copy())
        except (Exception, SystemExit) as error:
            return Played(row, slack, _failure(learner, first_round + row, error))
        if type(action) is not np.ndarray or action.shape != shape or action.dtype is not DOUBLE:
            if (vector := _as_vector(action, shape)) is None:
                what = f"learner {name_of(learner)} played {in_short(action)} in round {first_round + row}"
                return Played(row, slack, InputError(f"{what}, not a vector of {shape[0]} real numbers"))
            if vector.dtype.kind == "f":
                slack = max(slack, LAST_DIGITS * float(np.finfo(vector.dtype).eps))
            action = vector
        actions[row] = action
        if respond:
            respond(body, cumulative_loss, actions[row], hints[row], losses[row], scratch)
            add_exactly(losses[row], cumulative_loss, carries)
        try:
            update(losses[row].copy())
        except (Exception, SystemExit) as error:
            return Played(row + 1, slack, _failure(learner, first_round + row, error))
    return Played(len(hints), slack)


def _failure(learner: Learner, round: int, error: BaseException) -> InputError:
    if isinstance(error, InputError):
        return error
    failure = InputError(f"learner {name_of(learner)} failed in round {round}: {error!r}")
    failure.__cause__ = error
    return failure


def _as_vector(action: object, shape: tuple[int, ...]) -> Array | None:
    """The action as real numbers of that shape, if it is. On a line, one number will do."""
    try:
        vector = np.atleast_1d(action)  # type: ignore[call-overload]
    except Exception:  # a ragged list, or whatever an object's own conversion raises
        return None
    return vector if vector.shape == shape and vector.dtype.kind in "iuf" else None
