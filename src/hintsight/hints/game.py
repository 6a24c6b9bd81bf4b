"""The one loop of online linear optimisation with hints (Section 2)."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numba
import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import Recorder, RegretCurve
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, LpBall
from hintsight.geometry.oracles import Body, dot, within
from hintsight.hints.accounts import add_exactly, book
from hintsight.hints.players import Adversary, CompiledLearner, Learner, Response, State, Step, blank_state
from hintsight.hints.terms import ROUNDING, Bound
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, round_kernel
from hintsight.numerics.references import address, call

BLOCK_NUMBERS = 2**16  # rounds × dimension held at once: a block stays in the processor's cache
PYTHON_BLOCK_ROUNDS = 512  # slow learners still report progress
FINE, NOT_FINITE, INFEASIBLE, NOT_UNIT, TOO_LARGE, NO_MARGIN = range(6)
FAULTS = {
    NOT_FINITE: "learner {learner} played {action} in round {round}, which is not finite",
    INFEASIBLE: "learner {learner} played {action} in round {round}, outside the set {set}",
    NOT_UNIT: "the hint {hint} of round {round} is not a unit vector",
    TOO_LARGE: "the loss {loss} of round {round} is not within the bound G = {adversary.loss_bound:g}",
    NO_MARGIN: "the hint {hint} of round {round} misses the margin α = {adversary.margin:g} on the loss {loss}",
}


@dataclass(frozen=True)
class Block:
    """Consecutive rounds, numbered from 1, with the regret after each."""

    rounds: Array
    hints: Array
    actions: Array
    losses: Array
    regret: Array


def play(
    action_set: ActionSet,
    learner: Learner,
    adversary: Adversary,
    horizon: int,
    bound: Bound | None = None,
    observers: Sequence[Callable[[Block], object]] = (),
    two_cores: bool = False,
) -> RegretCurve:
    """Plays `horizon` rounds. `bound` maps round numbers to regret bounds; `observers` see each block.

    With `two_cores` the players are a block ahead of the accounts and the observers, in a thread of their own.
    """
    if horizon < 1:
        raise InputError(f"the horizon must be at least 1, not {horizon}")
    recorder = Recorder(checkpoints(horizon))
    blocks, ledger = _blocks(action_set, learner, adversary, horizon), np.zeros((3, action_set.dimension + 1))
    for block in _ahead(blocks) if two_cores else blocks:
        book(action_set.body, ledger, block.actions, block.losses, block.regret)
        error = getattr(learner, "error", 0.0)  # of a learner that integrates; it covers all rounds so far
        recorder.add(block.rounds, block.regret, error, bound(block.rounds) if bound else None)
        for observe in observers:
            observe(block)
    return recorder.curve()


def _ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    with ThreadPoolExecutor(1) as players:
        coming = players.submit(next, blocks, None)
        while block := coming.result():
            coming = players.submit(next, blocks, None)
            yield block


def _blocks(action_set: ActionSet, learner: Learner, adversary: Adversary, horizon: int) -> Iterator[Block]:
    """The rounds as they are played and checked. Their regret is yet to be written."""
    dimension, name = action_set.dimension, getattr(learner, "name", type(learner).__name__)
    size = min(horizon, max(BLOCK_NUMBERS // dimension, 1))
    if isinstance(learner, CompiledLearner):
        if (len(learner.state.point), learner.body.kind) != (dimension, action_set.body.kind):
            raise InputError(
                f"learner {name} was made for another set than {action_set.name} in dimension {dimension}"
            )
        loop = _compiled_loop(learner.choose, learner.learn, adversary.respond)
    else:
        loop = partial(_loop, *_python_steps(learner, name), adversary.respond)
        size = min(size, PYTHON_BLOCK_ROUNDS)
    # For an adaptive adversary: the cumulative loss, its rounding errors, and two rows of scratch.
    seen, played = np.zeros((4, dimension + 1)), 0
    for planned in adversary.blocks(size):
        hints, losses = (
            np.require(rows[: horizon - played], float, ["C", "A", "W", "E"]) for rows in planned
        )
        if hints.shape != losses.shape or hints.shape[1:] != (dimension,):
            raise InputError(
                f"hints {hints.shape} and losses {losses.shape} do not fit dimension {dimension}"
            )
        if adversary.respond:
            losses = losses.copy()
        actions, regret, state = np.empty_like(hints), np.empty(len(hints)), None
        if isinstance(learner, CompiledLearner):
            learner.reserve(len(hints))
            state = learner.state
        promises = float(adversary.margin), float(adversary.loss_bound)
        row, fault = loop(action_set.body, state, *promises, seen, hints, actions, losses)
        if fault:
            shown = {
                "action": actions[row].tolist(),
                "hint": hints[row].tolist(),
                "loss": losses[row].tolist(),
            }
            where = {"learner": name, "round": played + row + 1, "set": action_set.name}
            raise InputError(FAULTS[fault].format(adversary=adversary, **shown, **where))
        yield Block(np.arange(played + 1, played + len(hints) + 1), hints, actions, losses, regret)
        played += len(hints)
        if played == horizon:
            return
    raise InputError(f"the adversary has {played} rounds, fewer than the horizon {horizon}")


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
    """Compiled for compiled learners, and run as it stands for the others. Returns (row, fault)."""
    cumulative_loss, carries, scratch = seen[0, :-1], seen[1], seen[2:]
    for row in range(len(hints)):
        hint, action, loss = hints[row], actions[row], losses[row]
        call(choose, body, state, hint, action)
        if respond:
            call(respond, body, cumulative_loss, action, hint, loss, scratch)
            add_exactly(loss, cumulative_loss, carries)
        fault = _check(body, margin, loss_bound, hint, action, loss)
        if fault:
            return row, fault
        call(learn, body, state, hint, loss)
    return 0, FINE


_loop_kernel: Any = kernel(_nrt=False, nogil=True)(_loop)


@cache
def _compiled_loop(choose: Step, learn: Step, respond: Response | None) -> Callable[..., tuple[int, int]]:
    """The loop with these players' addresses."""
    vector, table = numba.float64[::1], numba.float64[:, ::1]
    body, state = numba.typeof(LpBall(2).body), numba.typeof(blank_state(2))
    steps = (address(step, body, state, vector, vector) for step in (choose, learn))
    response = address(respond, body, vector, vector, vector, vector, table) if respond else 0
    return partial(_loop_kernel, *steps, response)


@round_kernel
def _check(body: Body, margin: float, loss_bound: float, hint: Array, action: Array, loss: Array) -> int:
    """The first of the round's assumptions that fails. NaN fails each check."""
    norm, hint_squared = math.sqrt(dot(loss, loss)), dot(hint, hint)
    if not (abs(hint_squared - 1) <= ROUNDING or hint_squared == 0):
        return NOT_UNIT
    if not (math.isfinite(dot(loss, action)) or math.isfinite(dot(action, action))):
        return NOT_FINITE
    if not within(body, action, ROUNDING):
        return INFEASIBLE
    if not norm <= loss_bound * (1 + ROUNDING):
        return TOO_LARGE
    if margin > -1 and not dot(hint, loss) >= (margin - ROUNDING * abs(margin) - 1e-15) * norm:
        return NO_MARGIN
    return FINE


def _python_steps(learner: Learner, name: str) -> tuple[Step, Step]:
    """A plain learner as the loop's two steps. It gets copies, so it can neither edit nor read ahead."""
    current = 0

    def attempt(method: Callable[[Array], Any], argument: Array) -> Any:
        try:
            return method(argument.copy())
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"learner {name} failed in round {current}: {error!r}") from error

    def choose(body: Body, state: State, hint: Array, action: Array) -> None:
        nonlocal current
        current += 1
        chosen = np.asarray(attempt(learner.act, hint))
        if chosen.shape != action.shape or chosen.dtype.kind not in "iuf":
            wanted = f"a vector of {len(action)} real numbers"
            raise InputError(f"learner {name} played {chosen.tolist()} in round {current}, not {wanted}")
        action[:] = chosen

    return choose, lambda body, state, hint, loss: attempt(learner.update, loss)
