"""Exact values on polytopes: the L₁ ball, the paper's cube, and random ones."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from hintsight.audit.curves import RegretCurve, evaluated
from hintsight.geometry.action_sets import LpBall, Polytope
from hintsight.hints.adversaries import unit
from hintsight.hints.values.bayes import iid_regret, kink_regret
from hintsight.hints.values.contest import Contest
from hintsight.hints.values.curves import ON_ANY_SET, contest, draws_curve, signed_pair, value_curve
from hintsight.hints.values.dichotomy import Branch, best_hint, decide
from hintsight.hints.values.minimax import minimax
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Result, experiment

DIAMOND = LpBall(1)
NARROW_MARGIN = 0.8  # above 1/√2, so that one vertex is best for both losses
CUBE_DIMENSIONS = (3, 6)
RANDOM_HORIZON, TREE_HORIZON = 16, 3
# Long enough for the square root to show, however rare a loss of the mixture is.
EVALUATED_HORIZONS = 2 ** np.arange(36, 41)


@experiment(seconds=1e-9, per=["horizon", "horizon"])
def experts(horizon: int) -> RegretCurve:
    """What is the value on the L₁ ball with the losses e₁ and e₂?"""
    return value_curve(DIAMOND, np.eye(2), horizon)


@experiment(seconds=1e-9, per=["horizon", "horizon"])
def tilted(margin: float, horizon: int) -> RegretCurve:
    """What is the value on the L₁ ball with the losses (α, ±s)?"""
    return value_curve(DIAMOND, signed_pair(margin), horizon)


@experiment(horizon="played_horizon")
def narrow(horizon: int) -> RegretCurve:
    """Is the value zero where the two losses share a minimiser?"""
    return value_curve(DIAMOND, signed_pair(NARROW_MARGIN), horizon)


@experiment(seconds=1e-9, per=["horizon", "horizon"])
def disc(margin: float, horizon: int) -> RegretCurve:
    """Control: does the value grow as fast on a round set?"""
    return value_curve(LpBall(2), signed_pair(margin), horizon)


@experiment
def forcing_draws(margin: float, horizon: int) -> RegretCurve:
    """How much of the value do independent draws force on the best response?"""
    losses = signed_pair(margin)
    return draws_curve(DIAMOND, losses, horizon, decide(DIAMOND, losses).mixture)


@experiment(horizon="played_horizon")
def mixtures(margin: float, horizon: int) -> Result:
    """What regret do draws force, for each chance of the first loss?"""
    losses = signed_pair(margin)
    chances = np.unique(np.r_[np.linspace(0, 1, 201), decide(DIAMOND, losses).mixture])
    regret = [iid_regret(DIAMOND, losses, [chance, 1 - chance], horizon) for chance in chances]
    return Result(
        horizon=horizon,
        chances=chances,
        regret=np.array(regret),
        value=minimax(DIAMOND, losses, horizon).value,
    )


@experiment(horizon="played_horizon", seconds=3e-7, per=["horizon", "horizon"])
def learners(margin: float, horizon: int, seed: int, seeds: int) -> Contest:
    """Does any learner get below the value?"""
    return contest(DIAMOND, ON_ANY_SET, {"Algorithm 2": horizon}, margin, horizon, seed, seeds)


@experiment(horizon="cube_horizon")
def cubes(horizon: int) -> Iterator[Result]:
    """Is the paper's example two random walks? It has c = (±1, ±1, 1, …, 1)."""
    for dimension in CUBE_DIMENSIONS:
        losses = np.column_stack([list(product((1, -1), repeat=2)), np.ones((4, dimension - 2))])
        cube, (_, margin) = LpBall(np.inf, dimension), best_hint(losses)
        yield Result(
            hint_margin=margin,
            fair_draws=draws_curve(cube, losses, horizon),
            values=value_curve(cube, losses, horizon),
            on_round_ball=draws_curve(LpBall(2, dimension), losses, horizon),
        )


@experiment
def segments(horizon: int) -> RegretCurve:
    """How does the walks' cost grow?

    The cube's game splits into two equal ones on a segment, so the losses here are doubled.
    """
    return draws_curve(LpBall(np.inf, 1), np.array([[2.0], [-2.0]]), horizon)


@experiment(count="polytopes", seconds=0.005, per=["count"])
def random_polytopes(count: int, seed: int) -> Iterator[Result]:
    """Does the dichotomy hold on other polytopes?"""
    from hintsight.hints.values.brute_force import tree_value  # cvxpy is slow to import

    for index in range(count):
        polytope, losses = _random_game(generator(seed, "random polytope", index))
        solved = minimax(polytope, losses, RANDOM_HORIZON)
        low, high = tree_value(polytope, losses, TREE_HORIZON)
        yield Result(
            hint_margin=solved.margin,
            horizon=RANDOM_HORIZON,
            value=solved.value,
            short_value=minimax(polytope, losses, TREE_HORIZON).value,  # over the rounds of the brute force
            brute_force_low=low,
            brute_force_high=high,
            forcing=None if solved.trivial else _forcing(polytope, losses, solved.certificate),
        )


def _random_game(rng: np.random.Generator) -> tuple[Polytope, Array]:
    """Gaussian vertices, and losses within a cone of random width, so that one hint is valid for all."""
    dimension, size = rng.integers(2, 6), rng.integers(2, 5)
    polytope = Polytope(rng.normal(size=(rng.integers(dimension + 1, 4 * dimension), dimension)))
    directions = unit(rng.normal(size=(size + 1, dimension)))
    return polytope, directions[0] + rng.uniform(0.3, 0.95) * directions[1:]


def _forcing(polytope: Polytope, losses: Array, branch: Branch) -> Result:
    """What the mixture on a kink forces on the best response. `at_least` and `growth` use two comparators alone."""
    return Result(
        at_least=float(kink_regret(losses, branch, RANDOM_HORIZON)),
        exactly=iid_regret(polytope, losses, branch.mixture, RANDOM_HORIZON),
        growth=evaluated(EVALUATED_HORIZONS, kink_regret(losses, branch, EVALUATED_HORIZONS)),
    )
