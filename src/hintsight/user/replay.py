"""Plays learners on recorded rounds, and finds for each the bound that applies, or why none does."""

from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any

import numpy as np

from hintsight.audit.curves import ratios
from hintsight.audit.scores import Score
from hintsight.errors import InputError
from hintsight.hints.terms import ROUNDING, PlayedGame
from hintsight.numerics.arrays import Array
from hintsight.numerics.progress import Progress, silent
from hintsight.user import sets
from hintsight.user.assumptions import Assumptions
from hintsight.user.learners import Contestant
from hintsight.user.options import named, positive, whole_number
from hintsight.user.referee import Referee
from hintsight.user.replay_bounds import Scored, with_own_guarantee, with_users_bound
from hintsight.user.rounds import LARGEST, Rounds
from hintsight.user.runs import FEWEST_RUNS
from hintsight.user.theorems import Theorem

OPTIONS = ("set", "alpha", "loss_bound", "losses", "bandit", "runs", "seed")
STATED = ("losses", "bandit")  # the options that state a theorem's assumptions
ROWS_NAMED = 10


@dataclass(frozen=True)
class Replay:
    """`regret` and `bound` are those after the last round; `curve` and `bound_curve` have them after each."""

    learner: str
    set: str
    rounds: int
    dimension: int
    regret: float
    error: float | None  # of the regret, where the learner integrates or is random
    bound: float | None
    reason: str  # where the bound comes from, or why there is none
    worst_ratio: float | None  # of regret to bound, over all rounds
    broken_in: int | None  # the first round in which the regret exceeds the bound by more than its error
    comparator: list[float] | None  # the point that the regret is against, if the bound depends on it
    runs: int  # of which the regret is the mean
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
    rounds: Rounds, theorems: list[Theorem], given: dict[str, Any], progress: Progress = silent
) -> list[Replay]:
    """`given` has the options of `api.replay`, which override a file's ASSUME."""
    results: list[Replay] = []
    given = named(given, OPTIONS, "replay")

    def report(share: float) -> None:
        progress((len(results) + share) / len(theorems))

    for theorem in theorems:
        with theorem.running():
            results.append(_replay(rounds, theorem, {**theorem.assumed, **given}, report))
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
        margin=rounds.least_positive_margin if alpha is None else alpha,
        loss_bound=rounds.loss_bound if loss_bound is None else loss_bound,
        horizon=horizon,
        losses=rounds.losses,
        hints=rounds.hints,
    )


def _replay(rounds: Rounds, theorem: Theorem, options: dict[str, Any], progress: Progress) -> Replay:
    contestant = theorem.contestant
    if "set" not in options and not options.get("bandit"):
        raise InputError(f"say where {contestant.name} plays: give a set, such as l2 or simplex")
    # A file may list several margins, and then the table's own is used.
    alpha = options.get("alpha") if isinstance(options.get("alpha"), Real) else None
    action_set = options.get("set", "simplex")
    stated = {key: options[key] for key in STATED if key in options}
    if stated or theorem.assumed:  # then G is 1, as in a check
        loss_bound = positive(options.get("loss_bound", 1), "G", LARGEST)
        game = replace(recorded_game(rounds, action_set, alpha), loss_bound=loss_bound)
    else:
        game = recorded_game(rounds, action_set, alpha, options.get("loss_bound"))
    # Only its author knows whether a theorem needs the margin, so every hint is played.
    setting = stated | {"set": game.action_set, "alpha": game.margin, "wrong_hints": True}
    assumed = Assumptions.of(theorem, setting, game.horizon, game.loss_bound, shared=setting)

    if contestant.built_in and not theorem.bound:
        euclidean = max(game.loss_bound * assumed.loss_set.radius(game.dimension), rounds.loss_bound)
        game = replace(game, loss_bound=euclidean)
        scored = with_own_guarantee(rounds, game, contestant, progress)
    else:
        count = whole_number(options.get("runs", FEWEST_RUNS if assumed.bandit else 1), "the number of runs")
        seed = whole_number(options.get("seed", 0), "the seed", least=0)
        scored = with_users_bound(rounds, Referee(theorem, assumed, game.loss_bound), count, seed, progress)
    largest_loss = float(assumed.loss_set.sizes(abs(rounds.losses)).max()) if stated else rounds.loss_bound
    return _result(rounds, game, contestant, scored, largest_loss, has_hints=bool(assumed.margin))


def _result(
    rounds: Rounds,
    game: PlayedGame,
    contestant: Contestant,
    scored: Scored,
    largest_loss: float,
    has_hints: bool,
) -> Replay:
    score, no_rows = scored.score, np.empty(0, int)
    wrong, missing = (rounds.wrong_rows, rounds.rows_without_hint) if has_hints else (no_rows, no_rows)
    error = score.error_after(game.horizon)
    most_in_a_round = 2 * game.action_set.outer_radius * max(game.loss_bound, rounds.loss_bound)
    worst_ratio, broken_in = _against_bound(score) if scored.has_bound and game.loss_bound else (None, None)
    return Replay(
        learner=contestant.name,
        set=game.action_set.name,
        rounds=game.horizon,
        dimension=game.dimension,
        regret=float(score.regret[-1]),
        error=None if error == 0 else error,
        bound=float(score.bound[-1]) if scored.has_bound else None,
        reason=scored.reason,
        worst_ratio=worst_ratio,
        broken_in=broken_in,
        comparator=None if score.comparator is None else score.comparator.tolist(),
        runs=scored.runs,
        trivial_bound=most_in_a_round * game.horizon,
        alpha=game.margin if game.loss_bound and has_hints else None,
        margin=rounds.margin if has_hints else None,
        loss_bound=game.loss_bound,
        largest_loss=largest_loss,
        distinct_hints=scored.distinct_hints,
        wrong_hints=len(wrong),
        wrong_rows=wrong[:ROWS_NAMED].tolist(),
        missing_hints=len(missing),
        missing_rows=missing[:ROWS_NAMED].tolist(),
        title=contestant.title,
        curve=score.regret,
        bound_curve=score.bound if scored.has_bound else None,
    )


def _against_bound(score: Score) -> tuple[float, int | None]:
    """The worst regret/bound, and the first round that breaks the bound."""
    worst = float(ratios(score.regret, score.bound).max())
    if not worst > 1:  # then errors and rounding need no look, which is slow on long games
        return worst, None
    if score.verdict != "refuted":
        return score.worst_ratio, None
    return score.worst_ratio, int((score.sure_ratios > 1).argmax()) + 1
