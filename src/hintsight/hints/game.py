"""The one loop of online linear optimisation with hints (Section 2)."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numba
import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import Recorder, RegretCurve
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, LpBall
from hintsight.geometry.oracles import POLYTOPE, Body, dot, minimise, quick_norm, within
from hintsight.hints.players import Adversary, CompiledLearner, Learner, Response, State, Step, blank_state
from hintsight.hints.terms import ROUNDING, Bound
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel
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


def _blocks(action_set: ActionSet, learner: Learner, adversary: Adversary, horizon: int) -> Iterator[Block]:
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
    # Rows: cumulative loss with the incurred loss after it, their rounding errors, and two of scratch.
    ledger, played = np.zeros((4, dimension + 1)), 0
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
        row, fault = loop(action_set.body, state, *promises, ledger, hints, actions, losses, regret)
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
        call(choose, body, state, hint, action)
        if respond:
            call(respond, body, cumulative_loss, action, hint, loss, scratch)
        fault, regret[row] = _settle(body, margin, loss_bound, ledger, hint, action, loss)
        if fault:
            return row, fault
        call(learn, body, state, hint, loss)
    return 0, FINE


_loop_kernel: Any = round_kernel(_loop)


@cache
def _compiled_loop(choose: Step, learn: Step, respond: Response | None) -> Callable[..., tuple[int, int]]:
    """The loop with these players' addresses."""
    vector, table = numba.float64[::1], numba.float64[:, ::1]
    body, state = numba.typeof(LpBall(2).body), numba.typeof(blank_state(2))
    steps = (address(step, body, state, vector, vector) for step in (choose, learn))
    response = address(respond, body, vector, vector, vector, vector, table) if respond else 0
    return partial(_loop_kernel, *steps, response)


@round_kernel
def _settle(
    body: Body, margin: float, loss_bound: float, ledger: Array, hint: Array, action: Array, loss: Array
) -> tuple[int, float]:
    """Checks the round's assumptions, books it, and returns (fault, regret). NaN fails each check."""
    norm, hint_squared, cost = math.sqrt(dot(loss, loss)), dot(hint, hint), _cost(body, loss, action)
    if not (abs(hint_squared - 1) <= ROUNDING or hint_squared == 0):
        return NOT_UNIT, 0.0
    if not (math.isfinite(cost) or math.isfinite(dot(action, action))):
        return NOT_FINITE, 0.0
    if not within(body, action, ROUNDING):
        return INFEASIBLE, 0.0
    if not norm <= loss_bound * (1 + ROUNDING):
        return TOO_LARGE, 0.0
    if margin > -1 and not dot(hint, loss) >= (margin - ROUNDING * abs(margin) - 1e-15) * norm:
        return NO_MARGIN, 0.0
    dimension = len(loss)
    sums, carries, leader = ledger[0], ledger[1], ledger[2, :dimension]
    for i in range(dimension):
        sums[i], carries[i] = _kahan(sums[i], carries[i], loss[i])
    sums[-1], carries[-1] = _kahan(sums[-1], carries[-1], cost)
    # On the Euclidean ball the least loss is known without the leader.
    least = -quick_norm(body.p, sums[:dimension]) or minimise(body, sums[:dimension], leader)
    return FINE, sums[-1] - (_cost(body, sums, leader) if body.kind == POLYTOPE else least)


@round_kernel
def _kahan(total: float, carry: float, term: float) -> tuple[float, float]:
    """Kahan's summation: the regret is a small difference of two sums that grow like T."""
    term -= carry
    return total + term, (total + term - total) - term


@round_kernel
def _cost(body: Body, loss: Array, action: Array) -> float:
    """loss·action, from the set's centre: that leaves the regret as it is, and a far-off set its digits."""
    if body.kind != POLYTOPE:
        return dot(loss, action)
    cost, centre = 0.0, body.points[0]
    for i in range(len(action)):
        cost += loss[i] * (action[i] - centre[i])
    return cost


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
