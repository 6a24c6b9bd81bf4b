"""The table's other two columns: gradient descent on convex losses, and Hedge on exp-concave ones."""

from collections.abc import Iterator

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.checker.continuum import check
from hintsight.continuum import adversaries, point_learners, portfolios
from hintsight.continuum.game import DensityLearner, PointLearner, play
from hintsight.continuum.hedge import Hedge
from hintsight.continuum.losses.quadratic import quadratic
from hintsight.continuum.losses.sequences import Losses
from hintsight.continuum.point_learners import FollowTheLeader, GradientDescent, ewoo, ewoo_bound
from hintsight.geometry.domains import Ball, Domain, Simplex, unit_cube
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_relatives import sequences
from hintsight.studies.hedge_relatives.covers import (
    coarse_cover,
    cover_on_funnel,
    cover_on_quadratics,
    cover_searched,
    cover_shortcuts,
    covers,
    fixed_slope_on_cells,
)
from hintsight.studies.hedge_relatives.duality import (
    against_densities,
    against_densities_at_twice_the_rate,
    isolated_point,
    narrow_densities,
    smoothness,
    smoothness_in_wrong_norm,
)
from hintsight.studies.hedge_relatives.regularisers import (
    forced_regularisers,
    other_regularised_games,
    regularisers_searched,
    unregularised,
    updates,
    wrong_update,
)
from hintsight.studies.hedge_relatives.results import GradientPortfolios, Market, TwoValleys, Zigzag

# The workflow looks for every experiment in this module.
__all__ = [
    "against_densities",
    "against_densities_at_twice_the_rate",
    "coarse_cover",
    "cover_on_funnel",
    "cover_on_quadratics",
    "cover_searched",
    "cover_shortcuts",
    "covers",
    "fixed_slope_on_cells",
    "forced_regularisers",
    "isolated_point",
    "narrow_densities",
    "other_regularised_games",
    "regularisers_searched",
    "smoothness",
    "smoothness_in_wrong_norm",
    "unregularised",
    "updates",
    "wrong_update",
]  # fmt: skip

LINE, DISC, TWO_ASSETS = unit_cube(1), Ball([0.5, 0.5], 0.5), Simplex(1)
SUMMED_ROUNDS = 256
MISTUNING = 8


def _against_descents_bound(
    domain: Domain, learner: DensityLearner | PointLearner, losses: Losses
) -> RegretCurve:
    outcome = play(domain, learner, losses)
    return outcome.curve(point_learners.descent_bound(outcome.setting))


def zigzag(horizon: int) -> Zigzag:
    losses = sequences.zigzag(1, horizon)
    return Zigzag(
        descent=_against_descents_bound(LINE, GradientDescent(LINE), losses),
        descent_on_disc=_against_descents_bound(DISC, GradientDescent(DISC), sequences.zigzag(2, horizon)),
        leader=_against_descents_bound(LINE, FollowTheLeader(), losses),
        hedge=_against_descents_bound(LINE, Hedge(), losses),
    )


def descent_searched(horizon: int, seed: int) -> Answer:
    bound = point_learners.descent_bound
    return check(
        GradientDescent, bound, LINE, horizon=horizon, lipschitz=1, convex=True, budget=100_000, seed=seed
    )


def two_valleys(horizon: int) -> TwoValleys:
    losses = sequences.two_valleys(horizon)
    return TwoValleys(
        descent=_against_descents_bound(LINE, GradientDescent(LINE), losses),
        hedge=_against_descents_bound(LINE, Hedge(), losses),
    )


def random_convex(horizon: int, seed: int, seeds: int) -> Iterator[RegretCurve]:
    for run in range(seeds):
        domain, rng = (unit_cube(3), DISC, Simplex(2))[run % 3], generator(seed, "relatives", "convex", run)
        losses = adversaries.random_quadratics(domain, horizon, rng, 1, 1)
        yield _against_descents_bound(domain, GradientDescent(domain), losses)


def _against_ewoos_bound(
    domain: Domain, learner: DensityLearner | PointLearner, losses: Losses, exp_concavity: float = 1.0
) -> RegretCurve:
    outcome = play(domain, learner, losses)
    return outcome.curve(ewoo_bound(outcome.setting, exp_concavity))


def markets(dimension: int, horizon: int) -> Iterator[Market]:
    simplex, assets = Simplex(dimension), dimension + 1
    for winners in (1, assets):
        returns = sequences.market(assets, winners, horizon)
        losses = portfolios.log_wealth(returns)
        mean = play(simplex, ewoo(simplex, 1), losses)
        gaps = mean.incurred[:SUMMED_ROUNDS] - portfolios.universal_losses(returns[:SUMMED_ROUNDS])
        yield Market(
            dimension,
            one_winner=winners == 1,
            mean=mean.curve(ewoo_bound(mean.setting, 1)),
            drawn=_against_ewoos_bound(simplex, Hedge(1.0), losses),
            gap_to_sum=np.abs(np.cumsum(gaps)).max(),
        )


def slow_portfolio(horizon: int) -> RegretCurve:
    losses = portfolios.log_wealth(sequences.market(2, 1, horizon))
    return _against_ewoos_bound(TWO_ASSETS, ewoo(TWO_ASSETS, 1 / MISTUNING), losses)


def gradient_portfolios(horizon: int) -> GradientPortfolios:
    losses = portfolios.log_wealth(sequences.market(2, 2, horizon))
    lipschitz = losses.lipschitz(TWO_ASSETS).max()
    leader = point_learners.FollowTheApproximateLeader(TWO_ASSETS, 1.0, lipschitz)
    newton = play(TWO_ASSETS, point_learners.OnlineNewtonStep(TWO_ASSETS, 1.0, lipschitz), losses)
    return GradientPortfolios(
        descent=_against_ewoos_bound(TWO_ASSETS, GradientDescent(TWO_ASSETS, 1 / lipschitz), losses),
        approximate_leader=_against_ewoos_bound(TWO_ASSETS, leader, losses),
        newton_step=newton.curve(point_learners.newton_bound(newton.setting, 1)),
    )


def pull_to_the_rim(horizon: int) -> RegretCurve:
    """½‖s − μ‖² is exp-concave with α = 1/D², and pulls towards the rim if μ is on it."""
    disc, losses = Ball([0, 0]), quadratic(np.eye(2), np.tile([1, 0], (horizon, 1)))
    return _against_ewoos_bound(disc, ewoo(disc, 1 / 4), losses, exp_concavity=1 / 4)


def random_markets(horizon: int, seed: int, seeds: int) -> Iterator[RegretCurve]:
    for run in range(seeds):
        rng = generator(seed, "relatives", "markets", run)
        returns = rng.choice(rng.lognormal(0, 0.5, (8, 2)), horizon)
        yield _against_ewoos_bound(TWO_ASSETS, ewoo(TWO_ASSETS, 1), portfolios.log_wealth(returns))
