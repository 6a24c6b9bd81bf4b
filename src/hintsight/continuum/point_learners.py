"""The learners of online convex optimisation, which play one point a round.

Their guarantees need convex or exp-concave losses. The game cannot certify that, so it claims no bound for
them, and the bounds are plain functions here.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import lapack

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.ewoo import Ewoo
from hintsight.continuum.losses.sequences import Estimate, Loss, Losses
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.geometry.least_squares import least_squares, with_row
from hintsight.numerics.arrays import Array
from hintsight.numerics.progress import Progress, silent

LEADER_TOLERANCE = 1e-6  # of L·D, where the leader is found by search
UNSURE = 0.05  # of M a round: if a search leaves room for a point that much better, the leader is not known


def _check(domain: Domain, **constants: float) -> None:
    if not domain.convex:
        raise InputError(
            f"this learner needs a convex domain, and this {type(domain).__name__} is not convex"
        )
    for name, value in constants.items():
        if not 0 < value < math.inf:
            raise InputError(f"{name} must be positive and finite, not {value}")


def _start(own: Domain, played_on: Domain) -> Array:
    """x₁, the centre of the learner's domain."""
    if own.dimension != played_on.dimension:
        raise InputError(
            f"the learner has dimension {own.dimension} but the domain has {played_on.dimension}"
        )
    return own.room(own.lower)[0].copy()


@dataclass(frozen=True)
class PointMasses:
    """One point a round. Where it is `unsure`, the right one could be anywhere in the domain."""

    domain: Domain
    points: Array
    unsure: Array

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        variations = losses.lipschitz(self.domain) * self.domain.diameter
        return Estimate(losses.at(self.points), self.unsure * variations)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return self.points[:, None].repeat(count, axis=1)


class FollowTheLeader:
    """Plays a global minimiser of the losses so far, on any domain. It finds a block of them at once."""

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> PointMasses:
        domain = setting.domain
        leaders = past.minimum(domain, LEADER_TOLERANCE)
        room = UNSURE * setting.loss_bound * rounds
        loose = np.flatnonzero(leaders.width > room)
        if loose.size:  # a narrow minimum may have been missed
            widths = LEADER_TOLERANCE * domain.diameter * past[loose].lipschitz(domain)
            leaders.improve(loose, past[loose].bracketed(domain, widths))
        return PointMasses(domain, leaders.point, leaders.width > room)


class GradientDescent:
    """Zinkevich's projected gradient descent, with steps of scale/√t."""

    def __init__(self, domain: Domain, scale: float = 1.0) -> None:
        _check(domain, scale=scale)
        self.domain, self.scale = domain, scale
        self.for_game(domain)

    def for_game(self, domain: Domain) -> Self:
        self.point, self.round = _start(self.domain, domain), 0
        return self

    def act(self) -> Array:
        return self.point

    def update(self, loss: Loss) -> None:
        self.round += 1
        step = self.scale / math.sqrt(self.round) * loss.gradient(self.point)
        self.point = self.domain.project(self.point - step)


def descent_bound(setting: Setting, scale: float = 1.0) -> Array:
    """D²√t/(2·scale) + scale·L²(√t − ½), for convex losses."""
    roots = np.sqrt(np.arange(1, setting.horizon + 1))
    return setting.domain.diameter**2 * roots / (2 * scale) + scale * setting.lipschitz**2 * (roots - 0.5)


def newton_rate(domain: Domain, exp_concavity: float, lipschitz: float) -> float:
    """β = ½·min(1/(4LD), α): each loss lies above its tangent g·u plus β(g·u)²/2."""
    return min(1 / (4 * lipschitz * domain.diameter), exp_concavity) / 2


class OnlineNewtonStep:
    """Hazan, Agarwal and Kale's: a step of −A⁻¹g/β, projected in the norm of A = I/(βD)² + Σggᵀ."""

    def __init__(self, domain: Domain, exp_concavity: float, lipschitz: float) -> None:
        _check(domain, exp_concavity=exp_concavity, lipschitz=lipschitz)
        self.domain, self.rate = domain, newton_rate(domain, exp_concavity, lipschitz)
        self.for_game(domain)

    def for_game(self, domain: Domain) -> Self:
        self.point = _start(self.domain, domain)
        self.root = np.eye(domain.dimension) / (self.rate * self.domain.diameter)
        return self

    def act(self) -> Array:
        return self.point

    def update(self, loss: Loss) -> None:
        gradient = loss.gradient(self.point)
        self.root = with_row(self.root, gradient)  # A = rootᵀ·root gains ggᵀ
        # The A-norm of s − (point − A⁻¹g/β) is the length of root·s − (root·point − step).
        step, _ = lapack.dtrtrs(self.root, gradient / self.rate, trans=1)
        self.point = least_squares(self.domain, self.root, self.root @ self.point - step)


def newton_bound(setting: Setting, exp_concavity: float) -> Array:
    """(1 + n·ln(1 + (βLD)²t))/(2β), for α-exp-concave losses."""
    domain, rate = setting.domain, newton_rate(setting.domain, exp_concavity, setting.lipschitz)
    growth = (rate * setting.lipschitz * domain.diameter) ** 2 * np.arange(1, setting.horizon + 1)
    return (1 + domain.dimension * np.log1p(growth)) / (2 * rate)


class FollowTheApproximateLeader:
    """Hazan, Agarwal and Kale's: the leader of the lower bounds g·u + β(g·u)²/2, with u = s − (the action).

    Up to a constant, such a bound is β/2 times the square of g·u + 1/β, so this is least squares.
    """

    def __init__(self, domain: Domain, exp_concavity: float, lipschitz: float) -> None:
        _check(domain, exp_concavity=exp_concavity, lipschitz=lipschitz)
        self.domain, self.rate = domain, newton_rate(domain, exp_concavity, lipschitz)
        self.for_game(domain)

    def for_game(self, domain: Domain) -> Self:
        self.point = _start(self.domain, domain)
        self.system = np.zeros((domain.dimension + 1,) * 2)
        return self

    def act(self) -> Array:
        return self.point

    def update(self, loss: Loss) -> None:
        gradient = loss.gradient(self.point)
        self.system = with_row(self.system, np.append(gradient, gradient @ self.point - 1 / self.rate))
        self.point = least_squares(self.domain, self.system[:-1, :-1], self.system[:-1, -1])


def ewoo(domain: Domain, exp_concavity: float, smooth: bool = True) -> Ewoo:
    """Hazan, Agarwal and Kale's EWOO: the mean of Hedge's density at η = α.

    `smooth=False` forgoes the quick path for losses that are known to be convex and smooth.
    """
    _check(domain, exp_concavity=exp_concavity)
    return Ewoo(domain, exp_concavity, smooth)


def ewoo_bound(setting: Setting, exp_concavity: float) -> Array:
    """(n/α)(1 + ln(t + 1)), for α-exp-concave losses."""
    return setting.domain.dimension / exp_concavity * (1 + np.log1p(np.arange(1, setting.horizon + 1)))
