"""The game on a continuum, for learners that play densities and learners that play points."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, runtime_checkable

import numpy as np

from hintsight.audit import curves
from hintsight.audit.checkpoints import checkpoints
from hintsight.continuum.assumptions import Setting, check_assumptions
from hintsight.continuum.losses.sequences import BRACKET_VALUES, Estimate, Loss, Losses
from hintsight.continuum.minima.brackets import COARSE, Minimum
from hintsight.continuum.reuse import fresh_player
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array, blocks
from hintsight.numerics.progress import Progress, silent

__all__ = ["DensityLearner", "Outcome", "PointLearner", "Setting", "check_assumptions", "play", "stream"]

MAX_DRAWS = 2**18  # in one block of rounds
BRACKET_SHARE = 0.01  # of the regret: a wider bracket of the best point's loss gets a longer search


class Densities(Protocol):
    """One distribution on the domain for each round of a block."""

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate: ...

    def sample(self, rng: np.random.Generator, count: int) -> Array: ...


@runtime_checkable
class DensityLearner(Protocol):
    def densities(self, setting: Setting, rounds: Array, past: Losses) -> Densities:
        """The plays of `rounds` (counted from 1). Row i of `past` sums the losses before round rounds[i]."""


@runtime_checkable
class PointLearner(Protocol):
    def act(self) -> Array: ...

    def update(self, loss: Loss) -> None: ...


@dataclass(frozen=True)
class Outcome:
    """Arrays have an entry for every round, unless stated.

    The true regret lies within `error` of `regret`. `bound` is the learner's own guarantee, if it has one.
    `realised` is the regret of runs with sampled actions at `checkpoints(T)`: (checkpoints, runs).
    """

    setting: Setting
    incurred: Array
    regret: Array
    error: Array
    best_point: Array
    bound: Array | None
    realised: Array

    def curve(self, bound: Array | None = None) -> curves.RegretCurve:
        """The regret at the checkpoints, held at every round to `bound`, or else to the learner's own."""
        return curves.played(self.regret, self.error, self.bound if bound is None else bound)


def _play_points(
    domain: Domain, learner: PointLearner, losses: Losses, first_round: int, progress: Progress
) -> Array:
    actions, shape = np.empty((len(losses), domain.dimension)), (domain.dimension,)
    name = type(learner).__name__
    for index, loss in enumerate(losses.each(domain)):
        action = np.asarray(learner.act())
        if action.shape != shape or not math.isfinite(sum(action.tolist())):
            raise InputError(
                f"{name} played {action.ravel().tolist()} in round {first_round + index}, "
                f"not a finite point of dimension {domain.dimension}"
            )
        actions[index] = action
        learner.update(loss)
        if not index % 16:
            progress(index / len(actions))
    if not (inside := domain.contains(actions)).all():
        first = int(inside.argmin())
        raise InputError(
            f"{name} played {actions[first].tolist()} in round {first_round + first}, outside the domain"
        )
    return losses.at(actions)


def _best_points(domain: Domain, totals: Losses, paid: Array, marked: Array, final: bool) -> Minimum:
    """The minimum of each round's total: tight at the `marked` rows, and elsewhere small beside the regret."""
    best = totals.minimum(domain, COARSE)
    if not best.width.any():
        return best
    if (loose := marked[best.width[marked] > 0]).size:
        best.improve(loose, totals[loose].minimum(domain))
    finest = 1e-6 * domain.diameter * totals.lipschitz(domain)
    widths = np.maximum(BRACKET_SHARE * np.abs(paid - best.upper).astype(float), finest)
    # All rounds share one budget. What is then left in doubt at the horizon gets a larger one.
    searches = [(np.arange(len(totals)), BRACKET_VALUES)]
    if final:
        searches.append((marked[-1:], 4 * BRACKET_VALUES))
    for rows, budget in searches:
        if (loose := rows[(best.width > widths)[rows]]).size:
            best.improve(loose, totals[loose].bracketed(domain, widths[loose] / 2, budget))
    return best


def _play_blocks(
    setting: Setting,
    learner: DensityLearner | PointLearner,
    losses_of: Callable[[slice], Losses],
    size: int = Losses.rounds_at_a_time,
    runs: int = 0,
    rng: np.random.Generator | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[Array, Outcome]]:
    """The game's loop: for each block of rounds, their numbers and their outcome."""
    domain, saved = setting.domain, checkpoints(setting.horizon)
    # Extended precision keeps the sums' rounding from growing with t.
    carry, paid = None, np.zeros(1, np.longdouble)
    paid_error, sampled_total, furthest = 0.0, np.zeros(runs), 0.0

    def report(rows: slice, share: float) -> None:
        nonlocal furthest  # rounds that are tried again do not set the bar back
        furthest = max(furthest, (rows.start + share * (rows.stop - rows.start)) / setting.horizon)
        progress(furthest)

    for rows in blocks(setting.horizon, min(size, MAX_DRAWS // max(runs, 1))):
        block, rounds = losses_of(rows), np.arange(rows.start, rows.stop) + 1
        totals, carry = block.running_totals(carry)
        marked = saved[(saved > rows.start) & (saved <= rows.stop)] - rounds[0]
        sampled = np.zeros((len(marked), runs))

        if isinstance(learner, DensityLearner):
            densities = learner.densities(setting, rounds, totals[:-1])
            incurred, errors = densities.expect(block, partial(report, rows))
            # Whatever the density, a mean lies within the loss's range.
            errors = paid_error + np.cumsum(np.minimum(errors, setting.loss_bound + 1e-13 * np.abs(incurred)))
            if runs and rng is not None:
                drawn_losses = block.at(densities.sample(rng, runs))
                sampled = sampled_total + (np.arange(len(block)) <= marked[:, None]) @ drawn_losses
                sampled_total += drawn_losses.sum(axis=0)
        else:
            incurred = _play_points(domain, learner, block, rounds[0], partial(report, rows))
            errors = np.full(len(block), getattr(learner, "error", 0.0))
        paid, paid_error = paid[-1] + np.cumsum(incurred, dtype=np.longdouble), errors[-1]

        lower, best, points = _best_points(domain, totals[1:], paid, marked, rows.stop == setting.horizon)
        regret = (paid - best).astype(float)
        error = errors + (best - lower) + totals[1:].rounding(points, best)
        report(rows, 1)
        yield (
            rounds,
            Outcome(setting, incurred, regret, error, points[-1], None, sampled - best[marked, None]),
        )


def stream(
    setting: Setting, learner: DensityLearner | PointLearner, losses_of: Callable[[slice], Losses]
) -> Iterator[tuple[Array, Outcome]]:
    """A game in memory that does not grow with T: the numbers of each block of rounds, and their outcome.

    `losses_of(rows)` makes each block's losses in turn, with the same features. They are checked against M and L.
    """

    def checked(rows: slice) -> Losses:
        losses = losses_of(rows)
        check_assumptions(setting.domain, losses, setting.loss_bound, setting.lipschitz, rows.start)
        return losses

    return _play_blocks(setting, fresh_player(learner, setting.domain), checked)


def play(
    domain: Domain,
    learner: DensityLearner | PointLearner,
    losses: Losses,
    *,
    loss_bound: float | None = None,
    lipschitz: float | None = None,
    runs: int = 0,
    rng: np.random.Generator | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Outcome:
    """Play all the losses, after checking the assumptions on each.

    Regret is expected loss less the minimum over the domain. With `runs`, a learner of densities also draws
    that many actions a round from `rng`. A learner may have a method `bound(setting)`, which returns its
    guarantee at every round or None, and an attribute `error`, the error of its cumulative loss so far.
    Every game starts afresh: see `reuse.fresh_player`.
    """
    if not isinstance(learner, DensityLearner | PointLearner):
        raise InputError("a learner needs the methods act and update, or the method densities")
    if not isinstance(runs, int | np.integer) or not 0 <= runs <= MAX_DRAWS:
        raise InputError(f"runs must be a whole number from 0 to {MAX_DRAWS:,}, not {runs!r}")
    if runs and (rng is None or not isinstance(learner, DensityLearner)):
        raise InputError("sampled runs need a random generator and a learner of densities")
    setting = replace(check_assumptions(domain, losses, loss_bound, lipschitz), seed=seed)
    player = fresh_player(learner, domain)
    played = _play_blocks(setting, player, losses.__getitem__, losses.rounds_at_a_time, runs, rng, progress)
    parts = [outcome for _, outcome in played]
    incurred, regret, error, realised = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("incurred", "regret", "error", "realised")
    )
    bound = learner.bound(setting) if hasattr(learner, "bound") else None
    return Outcome(setting, incurred, regret, error, parts[-1].best_point, bound, realised)
