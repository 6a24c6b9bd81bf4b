"""Plays recorded rounds, and holds the regret to the bound that applies, or says why none does."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hintsight.audit.scores import Score
from hintsight.errors import InputError
from hintsight.hints import adversaries
from hintsight.hints.game import BLOCK_NUMBERS, played_blocks
from hintsight.hints.players import CompiledLearner
from hintsight.hints.terms import ROUNDING, PlayedGame
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.numerics.progress import Progress
from hintsight.user.learners import Contestant
from hintsight.user.referee import Referee, Run
from hintsight.user.rounds import Rounds
from hintsight.user.runs import Runs, draws
from hintsight.user.theorems import Side

STEPS = 100  # of the progress bar, however slow the learner is
NO_BOUND = Side(lambda game: np.full(game.horizon, np.inf), "bound")


@dataclass(frozen=True)
class Scored:
    score: Score
    reason: str  # where the bound comes from, or why there is none
    has_bound: bool = True
    runs: int = 1
    distinct_hints: int | None = None


def with_users_bound(rounds: Rounds, referee: Referee, count: int, seed: int, progress: Progress) -> Scored:
    """Scores `count` runs as a check does. A bound that fails, or whose assumptions do, is left out."""
    theorem, assumed = referee.theorem, referee.assumed
    play = partial(referee.play, rounds.hints, rounds.losses, progress=progress)
    # A single run keeps whatever seeds the learner sets.
    single = play(seeds.generator(seed, "learner") if assumed.bandit else None) if count == 1 else None

    def runs() -> Iterator[Run]:
        if single:
            return iter([single])
        return Runs(theorem.contestant, assumed.bandit).play(play, draws(seed, "verdict", count))

    try:
        if not theorem.bound:
            raise InputError("no theorem covers your own learner")
        if fault := assumed.broken_by(rounds, referee.loss_bound):
            raise InputError(fault)
        scores = referee.scores(runs())
    except InputError as obstacle:
        if theorem.has_comparator:  # then there is no regret either
            raise
        scores = Referee(replace(theorem, bound=NO_BOUND), assumed, referee.loss_bound).scores(runs())
        return Scored(Score.mean(scores), str(obstacle), has_bound=False, runs=len(scores))
    reason = "your own theorem"
    if assumed.margin and rounds.hints.any() and (fault := _missed_margin(rounds, assumed.margin)):
        reason += f", though {fault}"
    return Scored(Score.mean(scores), reason, runs=len(scores))


def with_own_guarantee(
    rounds: Rounds, game: PlayedGame, contestant: Contestant, progress: Progress
) -> Scored:
    """A built-in learner, which is played in blocks that are not kept."""
    learner, curve = contestant.start(game), np.empty(game.horizon)
    adversary = recorded = adversaries.recorded(game.hints, game.losses, -1, rounds.loss_bound)
    if not isinstance(learner, CompiledLearner):
        adversary = replace(
            recorded, blocks=lambda size: recorded.blocks(min(size, game.horizon // STEPS + 1))
        )
    two_cores = isinstance(learner, CompiledLearner) and game.losses.size > BLOCK_NUMBERS
    with ThreadPoolExecutor(1) as aside:
        guarantee = aside.submit(_guarantee, rounds, game, contestant)
        for block in played_blocks(game.action_set, learner, adversary, game.horizon, two_cores):
            curve[block.rounds[0] - 1 : block.rounds[-1]] = block.regret
            progress(block.rounds[-1] / game.horizon)
    try:
        (bound, reason), has_bound = guarantee.result(), True
    except InputError as obstacle:
        bound, reason, has_bound = np.broadcast_to(np.inf, game.horizon), str(obstacle), False
    rounding = ROUNDING * 2 * game.action_set.outer_radius * game.loss_bound
    score = Score(curve, bound, rounding, getattr(learner, "error", 0.0))
    return Scored(score, reason, has_bound, distinct_hints=getattr(learner, "distinct_hints", None))


def _guarantee(rounds: Rounds, game: PlayedGame, contestant: Contestant) -> tuple[Array, str]:
    """The bound after each round and its source. Raises InputError with the reason if there is none."""
    fault, entry = _missed_margin(rounds, game.margin), contestant.built_in
    assert entry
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
        others = f", nor have {count - 1:,} more" if count > 1 else ""
        return f"row {rounds.rows_without_hint[0]} has no hint{others}"
    if rounds.margin is not None and alpha * (1 - ROUNDING) > rounds.margin:
        row = rounds.margins.argmin() + 1
        return f"α = {alpha:.12g} is above the margin {rounds.margin:.12g} of row {row}"
    return None
