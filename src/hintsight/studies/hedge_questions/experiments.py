"""A lower bound for every learner, and the cost of sampling."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from hintsight.audit.curves import evaluated
from hintsight.continuum import adversaries, bounds, closed_forms, draw_costs
from hintsight.continuum.adversaries import PAPERS_LIPSCHITZ, PAPERS_LOSS_BOUND, STEEPNESS
from hintsight.continuum.game import DensityLearner, Setting, play
from hintsight.continuum.hedge import Hedge
from hintsight.continuum.point_learners import FollowTheLeader
from hintsight.geometry.domains import Ball, Domain, s_shape, unit_cube
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Result, experiment
from hintsight.toolkit.continuum_games import LINE
from hintsight.toolkit.ladders import far_horizons

ENUMERATED_ROUNDS = 5
PAPERS_HORIZON = 10_000


def _floor(dimension: int, rounds: Array) -> Array:
    return dimension * np.sqrt(rounds // dimension / 8)


@experiment
def fair_signs(dimensions: list[int], horizon: int) -> Iterator[Result]:
    """What regret do random signs force on every learner? The curve's bound is that of tuned Hedge."""
    horizons = far_horizons(horizon)
    for n in dimensions:
        regrets = [closed_forms.fair_signs_regret(n, rounds) for rounds in horizons]
        hedge_bounds = [bounds.tuned_bound(Setting(unit_cube(n), rounds, 1, 1)) for rounds in horizons]
        yield Result(
            dimension=n,
            curve=evaluated(horizons, np.array(regrets), 0, np.array(hedge_bounds)),
            floor=_floor(n, horizons),
        )


@experiment
def all_signs() -> Result:
    """Do real learners have that regret, as their mean over all sequences of signs?"""
    games = [
        adversaries.cycled_signs(2, np.array(signs)) for signs in product((-1, 1), repeat=ENUMERATED_ROUNDS)
    ]
    learners: dict[str, DensityLearner] = {"Hedge": Hedge(), "Follow-the-Leader": FollowTheLeader()}
    means = {
        name: float(np.mean([play(unit_cube(2), learner, losses).regret[-1] for losses in games]))
        for name, learner in learners.items()
    }
    return Result(means=means, formula=closed_forms.fair_signs_regret(2, ENUMERATED_ROUNDS))


@experiment
def steady_signs(horizon: int) -> Result:
    """Control: would signs that never change force it too?"""
    curve = play(LINE, FollowTheLeader(), adversaries.cycled_signs(1, np.ones(horizon))).curve()
    return Result(curve=curve, floor=_floor(1, curve.rounds))


def _on_quadratics(domain: Domain, rng: np.random.Generator) -> Result:
    losses = adversaries.random_quadratics(domain, PAPERS_HORIZON, rng, PAPERS_LOSS_BOUND, PAPERS_LIPSCHITZ)
    setting = Setting(domain, PAPERS_HORIZON, PAPERS_LOSS_BOUND, PAPERS_LIPSCHITZ)
    mean, error = draw_costs.counted_proposals(setting, losses, rng)
    return Result(mean=mean, error=error)


@experiment
def draws(dimensions: list[int], seed: int) -> Iterator[Result]:
    """How many proposals does an action take?

    The losses are the full paper's quadratics on the unit ball, and the funnel in the unit cube.
    """
    for n in dimensions:
        counted = _on_quadratics(Ball(np.zeros(n)), generator(seed, "questions", "draws", n))
        yield Result(
            dimension=n,
            on_quadratics=counted,
            in_funnel=draw_costs.funnel_proposals(Setting(unit_cube(n), PAPERS_HORIZON, 1, STEEPNESS)),
        )


@experiment
def draws_on_s_shape(seed: int) -> Result:
    """How many proposals does an action take in the paper's own example?"""
    return _on_quadratics(s_shape(), generator(seed, "questions", "draws"))
