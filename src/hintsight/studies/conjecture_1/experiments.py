"""Signs across a fixed hint on L_q balls: what they cost two learners, and what they cost any learner."""

import math
from collections.abc import Iterator

import numpy as np

from hintsight.audit.curves import RegretCurve, evaluated
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, bounds
from hintsight.hints.algorithm_two import AlgorithmTwo
from hintsight.hints.game import play
from hintsight.hints.surrogate import SurrogateDescent
from hintsight.hints.theory.signs import mean_walk
from hintsight.hints.values.curves import horizons, signed_pair, value_curve
from hintsight.study import Result, experiment

NEARLY_CUBE = 128.0
SWEEP_Q = 4.0  # the q of the ball on which the dependence on d and on α is measured
DIMENSIONS = (2, 3, 5, 9, 17, 33)  # d − 1 doubles
MARGINS = (0.125, 0.25, 0.5)


@experiment(each={"q": "exponents"}, seconds=2e-9, per=["horizon", "horizon"])
def balls(q: float, margin: float, horizon: int) -> Result:
    """How does the regret grow with T, for each q?"""
    return _game(q, margin, 2, horizon)


@experiment(horizon="side_horizon", seconds=4e-9, per=["horizon", "horizon"])
def dimensions(margin: float, horizon: int) -> Iterator[Result]:
    """How does the regret grow with d?"""
    return (_game(SWEEP_Q, margin, dimension, horizon) for dimension in DIMENSIONS)


@experiment(horizon="side_horizon", seconds=6e-9, per=["horizon", "horizon"])
def margins(horizon: int) -> Iterator[Result]:
    """How does the regret depend on α?"""
    return (_game(SWEEP_Q, margin, 2, horizon) for margin in MARGINS)


@experiment(seconds=2e-9, per=["horizon", "horizon"])
def nearly_cube(margin: float, horizon: int) -> Result:
    """Does the rate tend to √T as q grows?"""
    return _game(NEARLY_CUBE, margin, 2, horizon)


@experiment
def disc_floor(margin: float, horizon: int) -> RegretCurve:
    """Control: do the same signs force as much on a round set?"""
    return floor(2, margin, 2, horizon)


def _game(q: float, margin: float, dimension: int, horizon: int) -> Result:
    """Losses α·e₁ ± s·eᵢ under the hint e₁. Their exact value is within reach only in the plane."""
    ball, axes = LpBall(q, dimension), np.eye(dimension)
    across = np.kron(axes[1:], [[1], [-1]])  # e₂, −e₂, e₃, −e₃, …
    alternating = adversaries.periodic(axes[0], margin * axes[0] + math.sqrt(1 - margin**2) * across, margin)
    bound = bounds.surrogate_descent(ball, margin)
    return Result(
        q=q,
        margin=margin,
        dimension=dimension,
        descent=play(ball, SurrogateDescent(ball, margin=margin), alternating, horizon, bound),
        leader=play(ball, AlgorithmTwo(ball), alternating, horizon),
        floor=floor(q, margin, dimension, horizon),
        value=value_curve(ball, signed_pair(margin), horizon) if dimension == 2 else None,
    )


def floor(q: float, margin: float, dimension: int, horizon: int) -> RegretCurve:
    """Each of the d − 1 other coordinates gets a fair sign times s/√(d − 1). Every learner expects to pay at least −αT.

    The comparator gains the p-norm of the summed losses. By Jensen's inequality its mean is at least the
    p-norm of their mean sizes, which are αT and d − 1 times s·E|walk|/√(d − 1).
    """
    walks, p = dimension - 1, q / (q - 1)
    steps = horizons(horizon)
    along, across = margin * steps, math.sqrt((1 - margin**2) / walks) * mean_walk(steps)
    return evaluated(steps, along * np.expm1(np.log1p(walks * (across / along) ** p) / p))
