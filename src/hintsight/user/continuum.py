"""The game on a continuum, for a user's domain, losses and learner."""

import math
from collections.abc import Sequence

from hintsight.continuum import game
from hintsight.continuum.functions import Function, functions
from hintsight.continuum.game import DensityLearner, Outcome, PointLearner
from hintsight.continuum.hedge import Hedge, Schedule, anytime
from hintsight.continuum.losses.sequences import Losses
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics import seeds
from hintsight.user.terminal import PROGRESS_DELAY, progress_bar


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
    if runs and not isinstance(learner, DensityLearner):
        raise InputError(
            f"runs draws actions from a density, but {type(learner).__name__} plays one point a round"
        )
    if losses.declared:
        declared_bound, declared_slope = losses.declared
        loss_bound = declared_bound if loss_bound is None else loss_bound
        lipschitz = declared_slope if lipschitz is None else lipschitz
    rng = seeds.generator(seed, "hedge")
    with progress_bar(type(learner).__name__, PROGRESS_DELAY) as progress:
        return game.play(
            domain,
            learner,
            losses,
            loss_bound=loss_bound,
            lipschitz=lipschitz,
            runs=runs,
            rng=rng,
            seed=seed,
            progress=progress,
        )


def hedge(
    domain: Domain,
    losses: Losses | Sequence[Function],
    *,
    lipschitz: float | None = None,
    curvature: float = math.inf,
    convex: bool = False,
    loss_bound: float | None = None,
    rate: float | Schedule = anytime,
    log_prior: Function | None = None,
    prior_width: float | None = None,
    runs: int = 0,
    seed: int = 0,
) -> Outcome:
    """Hedge on `domain`, with its regret, error and bound at every round.

    `losses` comes from `affine`, `quadratic`, `polynomial` or `functions`, or is a list of one function a
    round, from points (m, n) to losses (m,). Such a list needs `lipschitz` (L), and if it is smooth,
    `curvature`, a bound on the Hessians' norm, makes the error much smaller. Above three dimensions, only
    `convex=True` makes it small. What is declared, `loss_bound` (M) too, is checked.
    A `log_prior` needs `prior_width`, the width of its narrowest bump, dip or island.
    `runs` also draws that many sequences of real actions.
    """
    if not isinstance(losses, Losses):
        if callable(losses) or lipschitz is None:
            raise InputError("give your functions as a list with one a round, and declare lipschitz")
        losses = functions(list(losses), lipschitz, curvature, convex)
    learner = Hedge(rate, log_prior, prior_width)
    return play(domain, learner, losses, loss_bound=loss_bound, lipschitz=lipschitz, runs=runs, seed=seed)
