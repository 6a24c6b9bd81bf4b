"""The one loop of online linear optimisation with hints (Section 2)."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numba
import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import Recorder, RegretCurve
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, LpBall
from hintsight.geometry.oracles import Body, dot, gauge, minimise
from hintsight.hints.players import Adversary, CompiledLearner, Integrating, Learner, Memory, Response, Step
from hintsight.hints.terms import ROUNDING, Bound
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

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
) -> RegretCurve:
    """Plays `horizon` rounds. `bound` maps round numbers to regret bounds; `observers` see each block."""
    if horizon < 1:
        raise InputError(f"the horizon must be at least 1, not {horizon}")
    recorder = Recorder(checkpoints(horizon))
    for block in _blocks(action_set, learner, adversary, horizon):
        error = getattr(learner, "error", 0.0)  # of a learner that integrates; it covers all rounds so far
        recorder.add(block.rounds, block.regret, error, bound(block.rounds) if bound else None)
        for observe in observers:
            observe(block)
    return recorder.curve()


def integrated_game(
    action_set: ActionSet, learner: Integrating, adversary: Adversary, horizon: int, bound: Bound
) -> dict[str, Any]:
    """The record of `play`, with the regret's error, and the ratio's where the bound is smallest."""
    record = play(action_set, learner, adversary, horizon, bound).record()
    return record | {"error": learner.error, "ratio_error": learner.error / record["bound"][0]}


def _blocks(action_set: ActionSet, learner: Learner, adversary: Adversary, horizon: int) -> Iterator[Block]:
    dimension, name = action_set.dimension, getattr(learner, "name", type(learner).__name__)
    size = min(horizon, max(BLOCK_NUMBERS // dimension, 1))
    if isinstance(learner, CompiledLearner):
        if learner.memory.vectors.shape[1] % dimension:
            raise InputError(f"learner {name} was made for another dimension than {dimension}")
        loop, choose, learn = _compiled_loop(), learner.choose, learner.learn
    else:
        loop, (choose, learn), size = _loop, _python_steps(learner, name), min(size, PYTHON_BLOCK_ROUNDS)
    # Rows: cumulative loss with the incurred loss after it, their rounding errors, and two of scratch.
    ledger, played = np.zeros((4, dimension + 1)), 0
    for planned in adversary.blocks(size):
        hints, losses = (np.array(rows[: horizon - played], dtype=float, order="C") for rows in planned)
        if hints.shape != losses.shape or hints.shape[1:] != (dimension,):
            raise InputError(
                f"hints {hints.shape} and losses {losses.shape} do not fit dimension {dimension}"
            )
        actions, regret, memory = np.empty_like(hints), np.empty(len(hints)), None
        if isinstance(learner, CompiledLearner):
            learner.reserve(len(hints))
            memory = learner.memory
        promises = float(adversary.margin), float(adversary.loss_bound)
        players = choose, learn, memory, adversary.respond or _as_planned
        row, fault = loop(action_set.body, *players, *promises, ledger, hints, actions, losses, regret)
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
    body: Body,
    choose: Step,
    learn: Step,
    memory: Memory,
    respond: Response,
    margin: float,
    loss_bound: float,
    ledger: Array,
    hints: Array,
    actions: Array,
    losses: Array,
    regret: Array,
) -> tuple[int, int]:
    """Compiled for compiled learners, and run as it stands for the others. Returns (row, fault)."""
    cumulative_loss, scratch = ledger[0, :-1], ledger[2:]
    for row in range(len(hints)):
        hint, action, loss = hints[row], actions[row], losses[row]
        choose(body, memory, hint, action)
        respond(body, cumulative_loss, action, hint, loss, scratch)
        fault, regret[row] = _settle(body, margin, loss_bound, ledger, hint, action, loss)
        if fault:
            return row, fault
        learn(body, memory, hint, loss)
    return 0, FINE


@cache
def _compiled_loop() -> Callable[..., tuple[int, int]]:
    """Takes the players as function pointers, so that it is compiled once for them all."""
    real, vector, table = numba.float64, numba.float64[::1], numba.float64[:, ::1]
    body, memory = numba.typeof(LpBall(2).body), numba.typeof(Memory(np.empty(0), np.empty((0, 0))))
    step = numba.types.FunctionType(numba.void(body, memory, vector, vector))
    response = numba.types.FunctionType(numba.void(body, vector, vector, vector, vector, table))
    loop: Any = round_kernel(_loop)
    loop.compile((body, step, step, memory, response, real, real, table, table, table, table, vector))
    loop.disable_compile()
    return loop


@round_kernel
def _as_planned(
    body: Body, cumulative: Array, action: Array, hint: Array, loss: Array, scratch: Array
) -> None:
    pass


@round_kernel
def _settle(
    body: Body, margin: float, loss_bound: float, ledger: Array, hint: Array, action: Array, loss: Array
) -> tuple[int, float]:
    """Checks the round's assumptions, books it, and returns (fault, regret). NaN fails each check."""
    norm = math.sqrt(dot(loss, loss))
    if not math.isfinite(dot(action, action)):
        return NOT_FINITE, 0.0
    if not gauge(body, action) <= 1 + ROUNDING:
        return INFEASIBLE, 0.0
    if not (abs(dot(hint, hint) - 1) <= ROUNDING or dot(hint, hint) == 0):
        return NOT_UNIT, 0.0
    if not norm <= loss_bound * (1 + ROUNDING):
        return TOO_LARGE, 0.0
    if not dot(hint, loss) >= (margin - ROUNDING * abs(margin) - 1e-15) * norm:
        return NO_MARGIN, 0.0
    dimension = len(loss)
    # Kahan's summation: the regret is a small difference of two sums that grow like T.
    for i in range(dimension + 1):
        term = (loss[i] if i < dimension else dot(loss, action)) - ledger[1, i]
        total = ledger[0, i] + term
        ledger[1, i] = (total - ledger[0, i]) - term
        ledger[0, i] = total
    return FINE, ledger[0, dimension] - minimise(body, ledger[0, :dimension], ledger[2, :dimension])


def _python_steps(learner: Learner, name: str) -> tuple[Step, Step]:
    """A plain learner as the loop's two steps. It gets copies, so it can neither edit nor read ahead."""
    current = 0

    def call(method: Callable[[Array], Any], argument: Array) -> Any:
        try:
            return method(argument.copy())
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"learner {name} failed in round {current}: {error!r}") from error

    def choose(body: Body, memory: Memory, hint: Array, action: Array) -> None:
        nonlocal current
        current += 1
        chosen = np.asarray(call(learner.act, hint))
        if chosen.shape != action.shape or chosen.dtype.kind not in "iuf":
            wanted = f"a vector of {len(action)} real numbers"
            raise InputError(f"learner {name} played {chosen.tolist()} in round {current}, not {wanted}")
        action[:] = chosen

    return choose, lambda body, memory, hint, loss: call(learner.update, loss)
