"""The one game of online linear optimisation with hints (Section 2)."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import Recorder, RegretCurve
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, FreeSpace
from hintsight.hints.faults import FAULTS, first_fault, in_short
from hintsight.hints.loops import compiled_loop, python_loop
from hintsight.hints.players import Adversary, CompiledLearner, Learner, name_of
from hintsight.hints.regret_sums import record_regret
from hintsight.hints.terms import ROUNDING, Bound
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import is_kernel

BLOCK_NUMBERS = 2**16  # rounds × dimension held at once: a block stays in the processor's cache
PYTHON_BLOCK_ROUNDS = 512  # slow learners still report progress


@dataclass(frozen=True)
class Block:
    """Consecutive rounds, numbered from 1, with the regret after each."""

    rounds: Array
    hints: Array
    actions: Array
    losses: Array
    regret: Array
    slack: float  # by which rounding may have moved an action, as a share of the set's size


def play(
    action_set: ActionSet, learner: Learner, adversary: Adversary, horizon: int, bound: Bound | None = None
) -> RegretCurve:
    """Plays `horizon` rounds. `bound` maps round numbers to regret bounds."""
    if horizon < 1:
        raise InputError(f"the horizon must be at least 1, not {horizon}")
    recorder = Recorder(checkpoints(horizon))
    for block in played_blocks(action_set, learner, adversary, horizon):
        error = getattr(learner, "error", 0.0)  # of a learner that integrates; it covers all rounds so far
        recorder.add(block.rounds, block.regret, error, bound(block.rounds) if bound else None)
    return recorder.curve()


def played_blocks(
    action_set: ActionSet, learner: Learner, adversary: Adversary, horizon: int, two_cores: bool = False
) -> Iterator[Block]:
    """Plays the game a block at a time. With `two_cores` the players are a block ahead of the regret's sums.

    That saves up to a third of the time on an L_p ball, where each sum takes powers.
    """
    totals = np.zeros((3, action_set.dimension + 1))
    blocks = _blocks(action_set, learner, adversary, horizon)
    for block in _one_ahead(blocks) if two_cores else blocks:
        record_regret(action_set.body, totals, block.actions, block.losses, block.regret)
        yield block


def _one_ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    with ThreadPoolExecutor(1) as players:
        coming = players.submit(next, blocks, None)
        while block := coming.result():
            coming = players.submit(next, blocks, None)
            yield block


def _blocks(action_set: ActionSet, learner: Learner, adversary: Adversary, horizon: int) -> Iterator[Block]:
    """The rounds as they are played and checked. Their regret is yet to be written."""
    dimension = action_set.dimension
    size = min(horizon, max(BLOCK_NUMBERS // dimension, 1))
    if not isinstance(learner, CompiledLearner):
        size = min(size, PYTHON_BLOCK_ROUNDS)
    elif (len(learner.state.point), learner.body.kind) != (dimension, action_set.body.kind):
        raise InputError(
            f"learner {name_of(learner)} was made for another set than {action_set.name} in dimension {dimension}"
        )
    # For an adaptive adversary: the cumulative loss, its rounding errors, and two rows of scratch.
    seen = np.zeros((4, dimension + 1))
    played = 0
    for planned in adversary.blocks(size):
        # Contiguous, aligned and writable: the one kind of array for which the kernels are compiled.
        hints, losses = (np.require(rows[: horizon - played], float, ("C", "A", "W")) for rows in planned)
        if hints.shape != losses.shape or hints.shape[1:] != (dimension,):
            raise InputError(
                f"hints {hints.shape} and losses {losses.shape} do not fit dimension {dimension}"
            )
        if adversary.respond:
            losses = losses.copy()
        actions = np.empty_like(hints)
        slack = _play_block(action_set, learner, adversary, seen, hints, actions, losses, played + 1)
        rounds = np.arange(played + 1, played + len(hints) + 1)
        yield Block(rounds, hints, actions, losses, np.empty(len(hints)), slack)
        played += len(hints)
        if played == horizon:
            return
    raise InputError(f"the adversary has {played} rounds, fewer than the horizon {horizon}")


def _play_block(
    action_set: ActionSet,
    learner: Learner,
    adversary: Adversary,
    seen: Array,
    hints: Array,
    actions: Array,
    losses: Array,
    first_round: int,
) -> float:
    """Writes the `actions`, and returns their slack. Raises InputError for the first round with a fault."""
    body, respond = action_set.body, adversary.respond
    promises = float(adversary.margin), float(adversary.loss_bound)
    if isinstance(learner, CompiledLearner) and (respond is None or is_kernel(respond)):
        learner.reserve(len(hints))
        loop = compiled_loop(learner.choose, learner.learn, respond)
        row, fault = loop(body, learner.state, *promises, seen, hints, actions, losses)
        slack, failure = ROUNDING, None
    else:
        acted, slack, failure = python_loop(learner, respond, body, seen, hints, actions, losses, first_round)
        reach = math.inf if isinstance(action_set, FreeSpace) else slack
        row, fault = first_fault(body, *promises, reach, hints[:acted], actions, losses)
    if fault:
        message = FAULTS[fault].format(
            learner=name_of(learner),
            adversary=adversary,
            set=action_set.name,
            round=first_round + row,
            hint=in_short(hints[row]),
            action=in_short(actions[row]),
            loss=in_short(losses[row]),
        )
        raise InputError(message)
    if failure:
        raise failure
    return slack
