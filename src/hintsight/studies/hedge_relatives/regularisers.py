"""Dual averaging: its update, and the full paper's Theorem 3."""

import math
from collections.abc import Iterator

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.checker.continuum import check
from hintsight.continuum import adversaries
from hintsight.continuum.adversaries import PAPERS_LIPSCHITZ, PAPERS_LOSS_BOUND
from hintsight.continuum.cover import Cover
from hintsight.continuum.dual_averaging import ENTROPY, DualAveraging, rate_decay
from hintsight.continuum.game import Setting, play
from hintsight.continuum.integrals.level_sets import LevelSetDensities
from hintsight.continuum.losses.quadratic import quadratic
from hintsight.continuum.point_learners import FollowTheLeader
from hintsight.geometry.domains import Domain, l_shape, s_shape, unit_cube
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_relatives import sequences
from hintsight.study import Result, experiment
from hintsight.toolkit.continuum_games import LINE

COARSENESS = 20  # the fits need three digits, and the claim checks that they have them


def _update(domain: Domain, side: int, p: float, program: float) -> Result:
    """One density that the learner with this p plays, beside the solution of the program for `program`."""
    from hintsight.continuum.dual_program import solve_update  # cvxpy is slow to import

    n, rate = domain.dimension, 0.5
    points = Cover(domain, math.sqrt(n) / side / domain.diameter).points
    hessians = np.array([[[90, 20], [20, -12]], np.eye(2) * 2 / n])[:, :n, :n]
    losses = quadratic(hessians, np.outer([0.3, 1], np.ones(n)))
    past, probe = losses[:1], losses[1:]
    solved, error = solve_update(rate * past(points)[0], program)
    densities = DualAveraging(p, rate).densities(Setting(domain, 2, 1, 1), np.array([2]), past)
    if isinstance(densities, LevelSetDensities):
        played = densities.at(points)[0]
    else:
        played = np.exp(-densities.exponents(points)[0])
        played /= played.mean()
    mean_gap = abs(densities.expect(probe).value[0] - np.mean(solved * probe(points)[0]))
    return Result(
        p=p,
        points=points,
        played=played,
        solved=solved,
        distance=np.abs(played - solved).mean(),
        mean_gap=mean_gap,
        solver_error=error,
    )


@experiment(norms="regularisers", seconds=1)
def updates(norms: list[float]) -> Iterator[Result]:
    """Does dual averaging play the minimiser that defines it?"""
    for p in norms:
        yield _update(LINE, 256, p, p)
        yield _update(l_shape(), 32, p, p)


@experiment
def wrong_update() -> Result:
    """Control: would we notice another density?"""
    return _update(LINE, 256, ENTROPY, 2)


@experiment(each={"p": "regularisers"}, seconds=5e-5, per=["horizon"])
def forced_regularisers(p: float, horizon: int, side_horizon: int) -> Iterator[Result]:
    """Is Theorem 3's rate attained? Its exponent is `theory`."""
    learner = DualAveraging(p, coarseness=COARSENESS)
    for name, adversary in {"zigzag": sequences.zigzag, "corner": sequences.corner}.items():
        for n, rounds in ((1, horizon), (2, side_horizon)):
            outcome = play(unit_cube(n), learner, adversary(n, rounds), loss_bound=1)
            yield Result(p=p, curve=outcome.curve(), adversary=name, dimension=n, theory=1 - rate_decay(p, n))


@experiment(each={"p": "regularisers"}, horizon="short_horizon", seconds=3e-5, per=["horizon", "seeds"])
def other_regularised_games(p: float, horizon: int, seed: int, seeds: int) -> Iterator[Result]:
    """Does its bound hold on other losses?

    They are the funnel, and random quadratics. The first game with quadratics is on the S shape.
    """
    learner = DualAveraging(p, coarseness=COARSENESS)
    yield Result(
        p=p, curve=play(LINE, learner, adversaries.alternate_then_funnel(horizon), loss_bound=1).curve()
    )
    for run in range(seeds):
        domain = s_shape() if run == 0 else LINE
        rng = generator(seed, "relatives", "densities", run)
        losses = adversaries.random_quadratics(domain, horizon, rng, PAPERS_LOSS_BOUND, PAPERS_LIPSCHITZ)
        yield Result(p=p, curve=play(domain, learner, losses).curve())


@experiment(norms="regularisers", horizon="searched_horizon")
def regularisers_searched(norms: list[float], horizon: int, seed: int) -> Iterator[Answer]:
    """Can the checker break Theorem 3's bound?"""
    for p in norms:
        yield check(
            DualAveraging(p, coarseness=COARSENESS), None, LINE, horizon=horizon, budget=100_000, seed=seed
        )


@experiment
def unregularised(horizon: int) -> RegretCurve:
    """Control: does that bound notice a learner without a regulariser?"""
    outcome = play(LINE, FollowTheLeader(), sequences.zigzag(1, horizon), loss_bound=1)
    return outcome.curve(DualAveraging(2).bound(outcome.setting))
