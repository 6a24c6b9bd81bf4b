"""The game on a continuum, for learners that play densities and learners that play points."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Protocol, runtime_checkable

import numpy as np

from hintsight.audit import curves
from hintsight.audit.checkpoints import checkpoints
from hintsight.continuum.losses.sequences import Estimate, Loss, Losses, Progress, blocks, silent
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array

BLOCK = 4096
MAX_DRAWS = 2**18  # in one block of rounds
COARSE = 1e-3  # of L·D: how tightly a search brackets the minima between checkpoints


@dataclass(frozen=True)
class Setting:
    """What the theorems assume: losses with a range of `loss_bound` (M) and slopes of `lipschitz` (L)."""

    domain: Domain
    horizon: int
    loss_bound: float
    lipschitz: float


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

    def worst_ratio(self, bound: Array | None = None) -> tuple[float, float]:
        """The largest regret/bound of any round, and how far numerical error could raise it."""
        bound = self.bound if bound is None else bound
        if bound is None:
            raise InputError("this learner has no bound in this setting")
        worst, at_most = (
            float((regret / np.maximum(bound, 1e-200)).max())
            for regret in (self.regret, self.regret + self.error)
        )
        return worst, at_most - worst


def _refuse_first(violated: Array, values: Array, start: int, message: str) -> None:
    if violated.any():
        first = int(violated.argmax())
        raise InputError(f"the loss of round {start + first + 1} " + message.format(values[first]))


def check_assumptions(
    domain: Domain,
    losses: Losses,
    loss_bound: float | None = None,
    lipschitz: float | None = None,
    earlier: int = 0,
) -> Setting:
    """Check a declared M or L on every loss, and compute the ones that are not declared.

    A shift changes no regret, so without a declared M a loss may be negative: M is then its range.
    A declared L that can be neither refuted nor certified gives way to the certified one.
    Messages count `earlier` rounds before these.
    """
    if not isinstance(losses, Losses):
        raise InputError("losses must come from affine, quadratic, polynomial, ramps or functions")
    if not all(constant is None or 0 <= constant < math.inf for constant in (loss_bound, lipschitz)):
        raise InputError("loss_bound and lipschitz must be finite numbers ≥ 0")
    losses.check(domain)
    widest = steepest = 0.0
    for rows in blocks(len(losses), BLOCK):
        block = losses[rows]
        slopes, low, high = (
            block.lipschitz(domain),
            block.minimum(domain, COARSE),
            block.scaled(-1).minimum(domain, COARSE),
        )
        widest = max(widest, (-high.lower - np.minimum(low.lower, 0)).max())
        steepest = max(steepest, slopes.max())
        if loss_bound is not None:
            slack = 1e-12 * loss_bound + _rounding(block, low.point)
            _refuse_first(low.upper < -slack, low.upper, earlier + rows.start, "falls to {:.6g}, below 0")
            _refuse_first(
                -high.upper > loss_bound + slack,
                -high.upper,
                earlier + rows.start,
                f"reaches {{:.6g}}, above loss_bound = {loss_bound:g}",
            )
        if lipschitz is not None and slopes.max() > lipschitz * (1 + 1e-9):
            slopes = block.slopes_reached(domain)
            _refuse_first(
                slopes > lipschitz * (1 + 1e-9),
                slopes,
                earlier + rows.start,
                f"has slopes of up to {{:.6g}}, above lipschitz = {lipschitz:g}",
            )
    return Setting(
        domain,
        len(losses),
        float(widest if loss_bound is None else loss_bound),
        float(steepest if lipschitz is None or steepest > lipschitz * (1 + 1e-9) else lipschitz),
    )


def _rounding(losses: Losses, points: Array) -> Array:
    """The error of evaluating each loss at its point in floating point."""
    return 8 * np.finfo(float).eps * np.abs(losses.coefficients * losses.features(points)).sum(axis=1)


def _play_points(
    domain: Domain, learner: PointLearner, losses: Losses, first_round: int, progress: Progress
) -> Array:
    actions, shape = np.empty((len(losses), domain.dimension)), (domain.dimension,)
    name = type(learner).__name__
    for index, coefficients in enumerate(losses.coefficients):
        action = np.asarray(learner.act())
        if action.shape != shape or not math.isfinite(sum(action.tolist())):
            raise InputError(
                f"{name} played {action.ravel().tolist()} in round {first_round + index}, "
                f"not a finite point of dimension {domain.dimension}"
            )
        actions[index] = action
        learner.update(Loss(losses, coefficients))
        if not index % 16:
            progress(index / len(actions))
    if not (inside := domain.contains(actions)).all():
        first = int(inside.argmin())
        raise InputError(
            f"{name} played {actions[first].tolist()} in round {first_round + first}, outside the domain"
        )
    return losses.at(actions)


def _stretches(
    setting: Setting,
    learner: DensityLearner | PointLearner,
    losses_of: Callable[[slice], Losses],
    runs: int = 0,
    rng: np.random.Generator | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[Array, Outcome]]:
    domain, saved = setting.domain, checkpoints(setting.horizon)
    # Extended precision keeps the sums' rounding from growing with t.
    earlier, paid = np.zeros(1, np.longdouble), np.zeros(1, np.longdouble)
    paid_error, sampled_total = 0.0, np.zeros(runs)

    def report(rows: slice, share: float) -> None:
        progress((rows.start + share * (rows.stop - rows.start)) / setting.horizon)

    for rows in blocks(setting.horizon, min(BLOCK, MAX_DRAWS // max(runs, 1))):
        block, rounds = losses_of(rows), np.arange(rows.start, rows.stop) + 1
        sums = np.cumsum(
            np.vstack([earlier + np.zeros(block.coefficients.shape[1]), block.coefficients]), axis=0
        )
        earlier, totals = sums[-1], block.with_coefficients(sums.astype(float))
        marked = saved[(saved > rows.start) & (saved <= rows.stop)] - rounds[0]
        sampled = np.zeros((len(marked), runs))

        if isinstance(learner, DensityLearner):
            densities = learner.densities(setting, rounds, totals[:-1])
            incurred, errors = densities.expect(block, partial(report, rows))
            errors = paid_error + np.cumsum(errors)
            if runs and rng is not None:
                paths = sampled_total + np.cumsum(block.at(densities.sample(rng, runs)), axis=0)
                sampled, sampled_total = paths[marked], paths[-1]
        else:
            incurred = _play_points(domain, learner, block, rounds[0], partial(report, rows))
            errors = np.full(len(block), getattr(learner, "error", 0.0))
        paid, paid_error = paid[-1] + np.cumsum(incurred, dtype=np.longdouble), errors[-1]

        lower, best, points = (np.array(part) for part in totals[1:].minimum(domain, COARSE))
        if (loose := marked[lower[marked] < best[marked]]).size:
            lower[loose], best[loose], points[loose] = totals[loose + 1].minimum(domain)
        regret, error = (paid - best).astype(float), errors + (best - lower) + _rounding(totals[1:], points)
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

    return _stretches(setting, learner, checked)


def play(
    domain: Domain,
    learner: DensityLearner | PointLearner,
    losses: Losses,
    *,
    loss_bound: float | None = None,
    lipschitz: float | None = None,
    runs: int = 0,
    rng: np.random.Generator | None = None,
    progress: Progress = silent,
) -> Outcome:
    """Play all the losses, after checking the assumptions on each.

    Regret is expected loss less the minimum over the domain. With `runs`, a learner of densities also draws
    that many actions a round from `rng`. A learner may have a method `bound(setting)`, which returns its
    guarantee at every round or None, and an attribute `error`, the error of its cumulative loss so far.
    """
    if not isinstance(learner, DensityLearner | PointLearner):
        raise InputError("a learner needs the methods act and update, or the method densities")
    if not isinstance(runs, int | np.integer) or not 0 <= runs <= MAX_DRAWS:
        raise InputError(f"runs must be a whole number from 0 to {MAX_DRAWS:,}, not {runs!r}")
    if runs and (rng is None or not isinstance(learner, DensityLearner)):
        raise InputError("sampled runs need a random generator and a learner of densities")
    setting = check_assumptions(domain, losses, loss_bound, lipschitz)
    parts = [part for _, part in _stretches(setting, learner, losses.__getitem__, runs, rng, progress)]
    incurred, regret, error, realised = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("incurred", "regret", "error", "realised")
    )
    bound = learner.bound(setting) if hasattr(learner, "bound") else None
    return Outcome(setting, incurred, regret, error, parts[-1].best_point, bound, realised)
