"""The learners of online convex optimisation, which play one point a round.

Their guarantees need convex or exp-concave losses. The game cannot certify that, so it claims no bound for
them, and the bounds are plain functions here.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import lsq_linear, nnls

from hintsight.continuum.game import Setting
from hintsight.continuum.losses.sequences import Estimate, Loss, Losses, Progress, silent
from hintsight.errors import InputError
from hintsight.geometry.domains import Ball, Domain, Simplex
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.ewoo import EWOO
from hintsight.numerics.gibbs.quadrature import Quadrature

LEADER_TOLERANCE = 1e-6  # of L·D, where the leader is found by search


def _start(domain: Domain, **constants: float) -> Array:
    """The centre of a convex domain, after checking it and the learner's constants."""
    if not domain.convex:
        raise InputError(
            f"this learner needs a convex domain, and this {type(domain).__name__} is not convex"
        )
    for name, value in constants.items():
        if not 0 < value < math.inf:
            raise InputError(f"{name} must be positive and finite, not {value}")
    return domain.vertices.mean(axis=0) if isinstance(domain, Simplex) else (domain.lower + domain.upper) / 2


@dataclass(frozen=True)
class PointMasses:
    points: Array

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        return Estimate(losses.at(self.points), np.zeros(len(losses)))

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return self.points[:, None].repeat(count, axis=1)


class FollowTheLeader:
    """Plays a global minimiser of the losses so far, on any domain. It finds a block of them at once."""

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> PointMasses:
        return PointMasses(past.minimum(setting.domain, LEADER_TOLERANCE).point)


class GradientDescent:
    """Zinkevich's projected gradient descent, with steps of scale/√t."""

    def __init__(self, domain: Domain, scale: float = 1.0) -> None:
        self.domain, self.scale, self.point, self.round = domain, scale, _start(domain, scale=scale), 0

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


def _ridge(matrix: Array, target: Array, radius: float) -> Array:
    """Least squares within `radius` of the origin: ridge regression with the least penalty that fits."""
    left, values, right = np.linalg.svd(matrix)
    kept = values > 1e-14 * values[0]
    squares, pulls, penalty = values[kept] ** 2, (values * (target @ left))[kept], 0.0
    # One over the solution's length is concave in the penalty, so Newton's method climbs to the root.
    for _ in range(100):
        point = pulls / (squares + penalty)
        if (length := math.hypot(*point)) <= radius * (1 + 1e-14):
            break
        penalty += (length / radius - 1) * length**2 / point.dot(point / (squares + penalty))
    return point @ right[kept]


def least_squares(domain: Domain, triangle: Array, target: Array) -> Array:
    """The point of a convex domain that minimises ‖triangle·s − target‖. The matrix may be singular."""
    free, singular = lapack.dtrtrs(triangle, target)
    if not singular and math.hypot(*free) < 1e100:
        nearest = domain.project(free)
        if math.dist(nearest, free) <= 1e-15 * domain.diameter:
            return nearest
    size = np.abs(triangle).max() or 1.0
    triangle, target = triangle / size, target / size
    if isinstance(domain, Ball):
        return domain.project(
            domain.centre + _ridge(triangle, target - triangle @ domain.centre, domain.radius)
        )
    if isinstance(domain, Simplex):
        # Weights that are only pulled towards a sum of 1 are a multiple of those that must have it.
        residuals = triangle @ domain.vertices.T - target[:, None]
        system = np.vstack([residuals / (np.abs(residuals).max() or 1.0), np.ones(len(domain.vertices))])
        weights, _ = nnls(system, np.eye(len(system))[-1])
        return weights @ domain.vertices / weights.sum()
    return domain.project(lsq_linear(triangle, target, (domain.lower, domain.upper), "bvls", 1e-14).x)


def _with_row(triangle: Array, row: Array) -> Array:
    """The triangular R′ with R′ᵀR′ = RᵀR + row·rowᵀ."""
    return lapack.dtpqrt(0, 1, triangle, row[None])[0]


def newton_rate(domain: Domain, exp_concavity: float, lipschitz: float) -> float:
    """β = ½·min(1/(4LD), α): each loss lies above its tangent g·u plus β(g·u)²/2."""
    return min(1 / (4 * lipschitz * domain.diameter), exp_concavity) / 2


class OnlineNewtonStep:
    """Hazan, Agarwal and Kale's: a step of −A⁻¹g/β, projected in the norm of A = I/(βD)² + Σggᵀ."""

    def __init__(self, domain: Domain, exp_concavity: float, lipschitz: float) -> None:
        self.domain, self.point = domain, _start(domain, exp_concavity=exp_concavity, lipschitz=lipschitz)
        self.rate = newton_rate(domain, exp_concavity, lipschitz)
        self.root = np.eye(domain.dimension) / (self.rate * domain.diameter)

    def act(self) -> Array:
        return self.point

    def update(self, loss: Loss) -> None:
        gradient = loss.gradient(self.point)
        self.root = _with_row(self.root, gradient)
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
        self.domain, self.point = domain, _start(domain, exp_concavity=exp_concavity, lipschitz=lipschitz)
        self.rate = newton_rate(domain, exp_concavity, lipschitz)
        self.system = np.zeros((domain.dimension + 1,) * 2)

    def act(self) -> Array:
        return self.point

    def update(self, loss: Loss) -> None:
        gradient = loss.gradient(self.point)
        self.system = _with_row(self.system, np.append(gradient, gradient @ self.point - 1 / self.rate))
        self.point = least_squares(self.domain, self.system[:-1, :-1], self.system[:-1, -1])


class _Sum:
    """EWOO's history as one row of coefficients, so that new nodes cost no more late in a game than early."""

    total: Loss | None = None

    def append(self, loss: Loss) -> None:
        earlier = 0 if self.total is None else self.total.coefficients
        self.total = Loss(loss.family, earlier + loss.coefficients)

    def __call__(self, points: Array) -> Array:
        return np.zeros(len(points)) if self.total is None else self.total(points)


def ewoo(domain: Domain, exp_concavity: float, smooth: bool = True) -> EWOO:
    """The mean of Hedge's density at η = α, by the class that Algorithm 1 uses. Kinks need `smooth=False`."""
    _start(domain, exp_concavity=exp_concavity)
    history, tolerance = _Sum(), 1e-8 if smooth or domain.dimension == 1 else 1e-4
    return EWOO(
        Quadrature(domain.charts, domain.dimension, history, exp_concavity, tolerance, smooth), history
    )


def ewoo_bound(setting: Setting, exp_concavity: float) -> Array:
    """(n/α)(1 + ln(t + 1)), for α-exp-concave losses."""
    return setting.domain.dimension / exp_concavity * (1 + np.log1p(np.arange(1, setting.horizon + 1)))
