"""Plays learners on recorded rounds, and finds for each the bound that applies, or why none does."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

import numpy as np

from hintsight.audit.curves import ratios
from hintsight.errors import InputError
from hintsight.hints import adversaries
from hintsight.hints.bounds import trivial
from hintsight.hints.game import BLOCK_NUMBERS, Block, play
from hintsight.hints.players import CompiledLearner
from hintsight.hints.terms import ROUNDING, PlayedGame
from hintsight.numerics.arrays import Array
from hintsight.user import sets
from hintsight.user.learners import Contestant
from hintsight.user.rounds import LARGEST, Rounds

ROWS_NAMED = 10
STEPS = 100  # of the progress bar, however slow the learner is


@dataclass(frozen=True)
class Replay:
    """`regret` and `bound` are those after the last round; `curve` and `bound_curve` have them after each."""

    learner: str
    set: str
    rounds: int
    dimension: int
    regret: float
    error: float | None  # of the regret, where the learner integrates or samples
    bound: float | None
    reason: str  # where the bound comes from, or why there is none
    worst_ratio: float | None  # of regret to bound, over all rounds
    trivial_bound: float  # 2GRT
    alpha: float | None  # what the learner was told and the bound used; None if every loss is zero
    margin: float | None  # the smallest of any round that has a hint and a loss
    loss_bound: float  # G, which is the largest loss unless it was given
    largest_loss: float
    distinct_hints: int | None  # |V|, where the learner tells hints apart
    wrong_hints: int
    wrong_rows: list[int]  # the first few, counted from 1
    missing_hints: int
    missing_rows: list[int]
    title: str = field(repr=False)
    curve: Array = field(repr=False)
    bound_curve: Array | None = field(repr=False)

    def summary(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self) if part.repr}


def replay(
    rounds: Rounds,
    action_set: sets.SetLike,
    contestants: list[Contestant],
    alpha: float | None = None,
    loss_bound: float | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> list[Replay]:
    game, results = recorded_game(rounds, action_set, alpha, loss_bound), list[Replay]()
    for contestant in contestants:
        with contestant.running():
            results.append(
                _replay(
                    rounds,
                    game,
                    contestant,
                    lambda share: progress((len(results) + share) / len(contestants)),
                )
            )
    return results


def recorded_game(
    rounds: Rounds, action_set: sets.SetLike, alpha: float | None = None, loss_bound: float | None = None
) -> PlayedGame:
    """α and G are the best that the rounds allow, unless they are given."""
    if alpha is not None and not 0 < alpha <= 1:
        raise InputError(f"α must be above 0 and at most 1, not {alpha:g}")
    if loss_bound is not None and not rounds.loss_bound * (1 - ROUNDING) <= loss_bound <= LARGEST:
        raise InputError(f"G must lie between the largest loss, {rounds.loss_bound:.12g}, and {LARGEST:g}")
    horizon, dimension = rounds.losses.shape
    return PlayedGame(
        sets.action_set(action_set, dimension),
        margin=alpha or rounds.least_positive_margin,
        loss_bound=loss_bound or rounds.loss_bound,
        horizon=horizon,
        losses=rounds.losses,
        hints=rounds.hints,
    )


def _replay(
    rounds: Rounds, game: PlayedGame, contestant: Contestant, progress: Callable[[float], object]
) -> Replay:
    learner, curve = contestant.start(game), np.empty(game.horizon)

    def observe(block: Block) -> None:
        curve[block.rounds[0] - 1 : block.rounds[-1]] = block.regret
        progress(block.rounds[-1] / game.horizon)

    adversary = recorded = adversaries.recorded(game.hints, game.losses, -1, rounds.loss_bound)
    if not isinstance(learner, CompiledLearner):
        adversary = replace(
            recorded, blocks=lambda size: recorded.blocks(min(size, game.horizon // STEPS + 1))
        )
    two_cores = isinstance(learner, CompiledLearner) and game.losses.size > BLOCK_NUMBERS
    theorem: Callable[[], tuple[Array, str]] = partial(_bound, rounds, game, contestant)
    with ThreadPoolExecutor(1) as aside:
        if two_cores and not contestant.bound:  # a user's code stays in the caller's thread
            theorem = aside.submit(theorem).result
        play(game.action_set, learner, adversary, game.horizon, observers=[observe], two_cores=two_cores)
    try:
        bounds, reason = theorem()
    except InputError as obstacle:
        bounds, reason = None, str(obstacle)
    return Replay(
        learner=contestant.name,
        set=game.action_set.name,
        rounds=game.horizon,
        dimension=game.dimension,
        regret=float(curve[-1]),
        error=float(learner.error) if hasattr(learner, "error") else None,
        bound=None if bounds is None else float(bounds[-1]),
        reason=reason,
        worst_ratio=float(ratios(curve, bounds).max()) if bounds is not None and game.loss_bound else None,
        trivial_bound=float(trivial(game.action_set, game.loss_bound)(np.array(game.horizon))),
        alpha=game.margin if game.loss_bound else None,
        margin=rounds.margin,
        loss_bound=game.loss_bound,
        largest_loss=rounds.loss_bound,
        distinct_hints=getattr(learner, "distinct_hints", None),
        wrong_hints=len(rounds.wrong_rows),
        wrong_rows=rounds.wrong_rows[:ROWS_NAMED].tolist(),
        missing_hints=len(rounds.rows_without_hint),
        missing_rows=rounds.rows_without_hint[:ROWS_NAMED].tolist(),
        title=contestant.title,
        curve=curve,
        bound_curve=bounds,
    )


def _bound(rounds: Rounds, game: PlayedGame, contestant: Contestant) -> tuple[Array, str]:
    """The bound after each round and its source. Raises InputError with the reason if there is none."""
    fault = _missed_margin(rounds, game.margin)
    if contestant.bound:  # only its author knows whether it needs the margin
        return contestant.bound(game), "your own theorem" + (f", though {fault}" if fault else "")
    if not (entry := contestant.built_in):
        raise InputError("no theorem covers your own learner")
    if not (guarantee := entry.without_margin if fault else entry.guarantee):
        raise InputError(fault or entry.why_no_guarantee)
    try:
        bounds = guarantee.on(game, **contestant.parameters)
        if np.isinf(bounds[-1]) and guarantee.condition:
            raise InputError(f"{guarantee.condition}, which fails in row {np.isinf(bounds).argmax() + 1}")
    except InputError as obstacle:
        raise InputError(f"{fault}; {obstacle}" if fault else str(obstacle)) from obstacle
    return bounds, guarantee.source


def _missed_margin(rounds: Rounds, alpha: float) -> str | None:
    """Why not every round has the margin α, if so."""
    if count := len(rounds.wrong_rows):
        margin = rounds.margins[rounds.wrong_rows[0] - 1]
        fault = f"points the wrong way (margin {margin:.3g})" if margin else "is orthogonal to its loss"
        others = f", and {count - 1:,} more have no positive margin" if count > 1 else ""
        return f"the hint in row {rounds.wrong_rows[0]} {fault}{others}"
    if count := len(rounds.rows_without_hint):
        return f"row {rounds.rows_without_hint[0]} has no hint" + f", nor have {count - 1:,} more" * (
            count > 1
        )
    if rounds.margin is not None and alpha * (1 - ROUNDING) > rounds.margin:
        return (
            f"α = {alpha:.12g} is above the margin {rounds.margin:.12g} of row {rounds.margins.argmin() + 1}"
        )
    return None
