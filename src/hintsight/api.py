"""The Python interface to both games. docs/bring-your-own.md has examples.

It is not in `hintsight` itself, where it would make every module import, and depend on, all the others.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from hintsight.continuum import game
from hintsight.continuum.cover import CoverHedge
from hintsight.continuum.dual_averaging import DualAveraging
from hintsight.continuum.functions import Function, functions
from hintsight.continuum.game import DensityLearner, Outcome, PointLearner
from hintsight.continuum.hedge import Hedge, Schedule, anytime, power, tuned
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import affine, quadratic
from hintsight.continuum.losses.sequences import Losses
from hintsight.continuum.point_learners import (
    FollowTheApproximateLeader,
    FollowTheLeader,
    GradientDescent,
    OnlineNewtonStep,
    ewoo,
)
from hintsight.continuum.portfolios import log_wealth
from hintsight.errors import InputError
from hintsight.geometry.action_sets import Ellipsoid, LpBall, Polytope
from hintsight.geometry.domains import Ball, Boxes, Domain, Simplex, box
from hintsight.hints.values import minimax as values
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.user import replay as replaying
from hintsight.user import sets, tables
from hintsight.user.rounds import Rounds
from hintsight.user.terminal import progress_bar

__all__ = [
    "Ball", "Boxes", "CoverHedge", "DualAveraging", "Ellipsoid", "FollowTheApproximateLeader", "FollowTheLeader",
    "GradientDescent", "Hedge", "InputError", "LpBall", "OnlineNewtonStep", "Polytope", "Simplex", "affine", "anytime",
    "box", "ewoo", "functions", "hedge", "log_wealth", "minimax", "play", "polynomial", "power", "quadratic",
    "read_rounds", "replay", "tuned",
]  # fmt: skip

PATIENCE = 1  # seconds before a progress bar appears


def read_rounds(path: Path | str) -> list[Array]:
    """The losses and the hints in a table or an .npz file, as `hintsight replay` reads them."""
    return tables.read(path, "losses", "hints")


def replay(
    losses: ArrayLike, hints: ArrayLike, action_set: sets.SetLike, learner: Any, alpha: float | None = None
) -> replaying.Replay:
    """Plays the rows of `losses` and `hints`, both (T, d), as `hintsight replay` does.

    `action_set` is a name such as "l2", a table of vertices or its path, or a set. `learner` is a name such
    as "hint-set", a Python file's path, a class that takes the set, or an object with `act` and `update`.
    """
    with progress_bar("replay", PATIENCE) as progress:
        return replaying.replay(Rounds.of(losses, hints), action_set, learner, alpha, progress)


def minimax(losses: ArrayLike, action_set: sets.SetLike, horizon: int) -> values.Minimax:
    """The dichotomy, its certificate and the exact value for the rows of `losses`, as `hintsight minimax`."""
    table = tables.numbers(losses, "losses")
    with progress_bar("minimax", PATIENCE) as progress:
        return values.minimax(sets.action_set(action_set, table.shape[1]), table, horizon, progress)


def play(
    domain: Domain,
    learner: DensityLearner | PointLearner,
    losses: Losses,
    *,
    loss_bound: float | None = None,
    lipschitz: float | None = None,
    runs: int = 0,
    seed: int = 0,
) -> Outcome:
    """Any learner on `domain`, with its regret and error at every round. The options are those of `hedge`."""
    if not isinstance(domain, Domain):
        raise InputError("the domain must come from box, Boxes, Ball or Simplex")
    if isinstance(learner, type):
        raise InputError(f"give a learner, such as {learner.__name__}(…), and not its class")
    if not isinstance(losses, Losses):
        raise InputError("the losses must come from affine, quadratic, polynomial, log_wealth or functions")
    rng = seeds.generator(seed, "hedge")
    with progress_bar(type(learner).__name__, PATIENCE) as progress:
        return game.play(
            domain,
            learner,
            losses,
            loss_bound=loss_bound,
            lipschitz=lipschitz,
            runs=runs,
            rng=rng,
            progress=progress,
        )


def hedge(
    domain: Domain,
    losses: Losses | Sequence[Function],
    *,
    lipschitz: float | None = None,
    curvature: float = math.inf,
    loss_bound: float | None = None,
    rate: float | Schedule = anytime,
    log_prior: Function | None = None,
    runs: int = 0,
    seed: int = 0,
) -> Outcome:
    """Hedge on `domain`, with its regret, error and bound at every round.

    `losses` comes from `affine`, `quadratic`, `polynomial` or `functions`, or is a list of one function a
    round, from points (m, n) to losses (m,). Such a list needs `lipschitz` (L), and if it is smooth,
    `curvature`, a bound on the Hessians' norm, makes the error much smaller. What is declared, `loss_bound`
    (M) too, is checked. `runs` also draws that many sequences of real actions.
    """
    if not isinstance(losses, Losses):
        if callable(losses) or lipschitz is None:
            raise InputError("give your functions as a list with one a round, and declare lipschitz")
        losses = functions(list(losses), lipschitz, curvature)
    learner = Hedge(rate, log_prior)
    return play(domain, learner, losses, loss_bound=loss_bound, lipschitz=lipschitz, runs=runs, seed=seed)
