"""The Python interface to both games. docs/bring-your-own.md has examples.

It is not in `hintsight` itself, where it would make every module import, and depend on, all the others.
"""

from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from hintsight.continuum.cover import CoverHedge
from hintsight.continuum.dual_averaging import DualAveraging
from hintsight.continuum.functions import functions
from hintsight.continuum.hedge import Hedge, anytime, power, tuned
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import affine, quadratic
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
from hintsight.geometry.domains import Ball, Boxes, Simplex, box
from hintsight.hints.values import minimax as values
from hintsight.numerics.arrays import Array, table
from hintsight.user import replay as replaying
from hintsight.user import sets, tables
from hintsight.user.continuum import hedge, play
from hintsight.user.rounds import Rounds
from hintsight.user.terminal import PATIENCE, progress_bar

__all__ = [
    "Ball", "Boxes", "CoverHedge", "DualAveraging", "Ellipsoid", "FollowTheApproximateLeader", "FollowTheLeader",
    "GradientDescent", "Hedge", "InputError", "LpBall", "OnlineNewtonStep", "Polytope", "Simplex", "affine", "anytime",
    "box", "ewoo", "functions", "hedge", "log_wealth", "minimax", "play", "polynomial", "power", "quadratic",
    "read_rounds", "replay", "tuned",
]  # fmt: skip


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
    rows = table(losses, "the losses")
    with progress_bar("minimax", PATIENCE) as progress:
        return values.minimax(sets.action_set(action_set, rows.shape[1]), rows, horizon, progress)
