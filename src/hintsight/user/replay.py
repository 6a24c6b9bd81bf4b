"""Plays a learner on recorded rounds, and finds the bound that applies or why none does."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.hints import adversaries
from hintsight.hints.game import ROUNDING, Block, Bound, play
from hintsight.hints.registry import LEARNERS, Entry, Game
from hintsight.numerics.arrays import Array
from hintsight.user import learner_file, sets
from hintsight.user.rounds import Rounds, blocks

ROWS_NAMED = 10
STEPS = 100


@dataclass(frozen=True)
class Replay:
    """`regret` and `bound` are those after the last round; `curve` has the regret after each."""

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
    alpha: float | None  # the one given, or else the margin
    margin: float | None  # the smallest of any round; None if every loss is zero
    loss_bound: float  # G
    distinct_hints: int | None  # |V|, where the learner tells hints apart
    wrong_hints: int
    wrong_rows: list[int]  # the first few, counted from 1
    curve: Array = field(repr=False)
    bound_at: Bound | None = field(repr=False)

    def summary(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self) if part.repr}


def replay(
    rounds: Rounds,
    action_set: sets.SetLike,
    learner: Any,
    alpha: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> Replay:
    """`learner` is a built-in's name, a file's path, a class or an instance."""
    if alpha is not None and not 0 < alpha <= 1:
        raise InputError(f"α must be above 0 and at most 1, not {alpha:g}")
    horizon, dimension = rounds.losses.shape
    # A learner that needs α must still play when some hints are wrong: it gets that of the others.
    tuned = alpha or float(rounds.margins.min(where=rounds.margins > 0, initial=1))
    game = Game(sets.action_set(action_set, dimension), tuned, rounds.loss_bound, rounds.losses, rounds.hints)
    name, entry = _entry(learner)
    wrong, curve = np.flatnonzero(rounds.margins <= 0) + 1, np.empty(horizon)
    if wrong.size and not entry.survives_wrong_hints:
        raise InputError(f"{name} needs a positive margin, but {_wrong_hints(rounds, wrong)}")

    def observe(block: Block) -> None:
        curve[block.rounds[0] - 1 : block.rounds[-1]] = block.regret
        if progress:
            progress(block.rounds[-1] / horizon)

    with learner_file.running(name) if name not in LEARNERS and name == str(learner) else nullcontext():
        player = entry.make(game)
        recorded = adversaries.recorded(rounds.hints, rounds.losses, -1, rounds.loss_bound)
        # Short blocks keep the progress bar moving, however slow the learner is.
        adversary = replace(recorded, blocks=lambda size: recorded.blocks(min(size, horizon // STEPS + 1)))
        play(game.set, player, adversary, horizon, observers=[observe])
    try:
        _check_margins(rounds, wrong, tuned)
        if not entry.bound:
            raise InputError(entry.guarantee)
        bound, reason = entry.bound(game, player), entry.guarantee
    except InputError as obstacle:
        bound, reason = None, str(obstacle)
    return Replay(
        learner=name,
        set=game.set.name,
        rounds=horizon,
        dimension=dimension,
        regret=float(curve[-1]),
        error=float(player.error) if hasattr(player, "error") else None,
        bound=float(bound(np.array(horizon))) if bound else None,
        reason=reason,
        worst_ratio=_worst_ratio(curve, bound) if bound and rounds.loss_bound else None,
        trivial_bound=2 * rounds.loss_bound * game.set.outer_radius * horizon,
        alpha=alpha or rounds.margin,
        margin=rounds.margin,
        loss_bound=rounds.loss_bound,
        distinct_hints=getattr(player, "distinct_hints", None),
        wrong_hints=len(wrong),
        wrong_rows=wrong[:ROWS_NAMED].tolist(),
        curve=curve,
        bound_at=bound,
    )


def _entry(learner: Any) -> tuple[str, Entry]:
    if not isinstance(learner, str | Path):
        name = getattr(learner, "__name__", type(learner).__name__)
    elif (name := str(learner)).lower() in LEARNERS:
        return name.lower(), LEARNERS[name.lower()]
    elif name.lower().endswith(".py") or Path(name).is_file():
        learner = learner_file.load_class(name)
    else:
        raise InputError(f"unknown learner {name}: give a Python file, or one of {', '.join(LEARNERS)}")
    return name, Entry(
        name, lambda game: learner_file.start(learner, game.set, name), "no theorem covers your own learner"
    )


def _wrong_hints(rounds: Rounds, wrong: Array) -> str:
    margin = rounds.margins[wrong[0] - 1]
    fault = f"points the wrong way (margin {margin:.3g})" if margin else "is orthogonal to its loss"
    others = f", and {len(wrong) - 1:,} more have no positive margin" if len(wrong) > 1 else ""
    return f"the hint in row {wrong[0]} {fault}{others}"


def _check_margins(rounds: Rounds, wrong: Array, alpha: float) -> None:
    if wrong.size:
        raise InputError(_wrong_hints(rounds, wrong))
    worst = rounds.margins.argmin()
    if alpha * (1 - ROUNDING) > rounds.margins[worst]:
        raise InputError(
            f"α = {alpha:.12g} is above the margin {rounds.margins[worst]:.12g} of row {worst + 1}"
        )


def _worst_ratio(curve: Array, bound: Bound) -> float:
    return max(
        float((curve[rows] / bound(rows.start + 1 + np.arange(len(curve[rows])))).max())
        for rows in blocks(curve)
    )
