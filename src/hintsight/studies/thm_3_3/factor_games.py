"""Games that vary one factor of Theorem 3.3's bound.

Each has the factor's `value`; a `scale`, which is what the slope owes to the adversary and the set's size; and a
`rate`, which is the learner's β, or 1. The smaller that is, the later the slope settles.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hintsight.audit.curves import evaluated
from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.hints import adversaries, bounds
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.hints.surrogate import SurrogateDescent
from hintsight.hints.values.minimax import minimax
from hintsight.studies.thm_3_3.games import COARSE, play_algorithm_one
from hintsight.study import Result, experiment
from hintsight.toolkit.hint_games import DISC

LONGEST_FACTOR = 400  # in units
LONGEST_MINIMAX = 2**15


@experiment("dimension_games", seconds=1e-4, per=["horizon"])
def by_dimension(dimension: int, margin: float, horizon: int) -> Result:
    """How does Algorithm 1's slope depend on d?"""
    ball, adversary = LpBall(2, dimension), adversaries.mirror(margin, dimension)
    options = {"planar": True, "coarseness": 3}
    return play_algorithm_one(ball, adversary, horizon, options, value=dimension, scale=1, rate=margin)


@experiment("dimension_games")
def best_by_dimension(dimension: int, margin: float, horizon: int) -> Result:
    """Must every learner pay for d?

    The mirror swings across each axis in turn, since a planar game would not show what the other dimensions cost.
    """
    ball, planes = LpBall(2, dimension), np.eye(dimension)[[[across, -1] for across in range(dimension - 1)]]
    hints, losses = (
        (pair @ planes).reshape(-1, dimension) for pair in next(adversaries.mirror(margin).blocks(2))
    )
    curve = play(ball, SurrogateDescent(ball), adversaries.periodic(hints, losses, margin), horizon)
    return Result(value=dimension, curve=curve, scale=1, rate=1)


@dataclass(frozen=True)
class _OneHint:
    """Alternating losses under one hint, in the `direction` where the set is flattest."""

    value: float  # of the factor that is varied
    action_set: ActionSet
    margin: float
    direction: float = 0.0
    size: float = 1.0  # the set's radius in that direction, where that is not the factor

    @property
    def adversary(self) -> Adversary:
        return adversaries.fixed_hint(self.margin, 2, self.direction)

    @property
    def rate(self) -> float:
        return bounds.exp_concavity(self.action_set, self.margin)

    @property
    def scale(self) -> float:
        return (1 - self.margin**2) * self.size

    def algorithm_one(self, unit: int) -> Result:
        length = min(max((self.margin * self.size / self.rate) ** 2, 2), LONGEST_FACTOR)
        labels = {"value": self.value, "scale": self.scale, "rate": self.rate}
        return play_algorithm_one(self.action_set, self.adversary, round(unit * length), COARSE, **labels)

    def minimax(self, unit: int) -> Iterator[Result]:
        """The game's exact value at four horizons, or nothing if these would be too long."""
        length = (1 - self.margin**2) * (self.size / self.rate) ** 2
        rounds = 2 * math.ceil(unit / 64 * length) * 2 ** np.arange(4)
        if rounds[-1] <= LONGEST_MINIMAX:
            losses = next(self.adversary.blocks(2))[1]
            values = np.array([minimax(self.action_set, losses, int(horizon)).value for horizon in rounds])
            yield Result(value=self.value, curve=evaluated(rounds, values), scale=self.scale, rate=1)


def _on_lp_ball(p: float, margin: float) -> _OneHint:
    ball = LpBall(p)
    return _OneHint(ball.convexity_constant, ball, margin, math.pi / 4, ball.inner_radius)


def _on_ellipse(ratio: float, margin: float) -> _OneHint:
    return _OneHint(ratio, Ellipsoid(np.diag([1 / ratio, 1])), margin)


@experiment(each={"p": "exponents"}, seconds=1e-3, per=["unit"])
def by_curvature(p: float, margin: float, unit: int) -> Result:
    """How does Algorithm 1's slope depend on C?"""
    return _on_lp_ball(p, margin).algorithm_one(unit)


@experiment(each={"ratio": "elongations"}, seconds=5e-4, per=["unit"])
def by_elongation(ratio: float, margin: float, unit: int) -> Result:
    """How does Algorithm 1's slope depend on R²/r?"""
    return _on_ellipse(ratio, margin).algorithm_one(unit)


@experiment(each={"margin": "margins"})
def best_by_margin(margin: float, unit: int) -> Iterator[Result]:
    """Must every learner pay for α?"""
    return _OneHint(margin, DISC, margin).minimax(unit)


@experiment(each={"p": "exponents"})
def best_by_curvature(p: float, margin: float, unit: int) -> Iterator[Result]:
    """Must every learner pay for C?"""
    return _on_lp_ball(p, margin).minimax(unit)


@experiment(each={"ratio": "elongations"})
def best_by_elongation(ratio: float, margin: float, unit: int) -> Iterator[Result]:
    """Must every learner pay for R²/r?"""
    return _on_ellipse(ratio, margin).minimax(unit)
