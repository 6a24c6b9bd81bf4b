"""Hedge's relatives, beside plain NumPy loops and a cvxpy solve a round.

The baselines only play. Our side is the whole game: it also checks the losses, and finds the best point
and the error of every round.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cvxpy as cp
import numpy as np
from harness import Case, Work
from numpy.polynomial.legendre import leggauss
from scipy.optimize import brentq

from hintsight.continuum import point_learners as points
from hintsight.continuum.adversaries import alternate_then_funnel, random_affine, random_quadratics
from hintsight.continuum.cover import Cover, CoverHedge
from hintsight.continuum.dual_averaging import DualAveraging
from hintsight.continuum.dual_program import solve_update
from hintsight.continuum.game import play
from hintsight.continuum.losses.quadratic import Quadratic
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Ball, Domain, Simplex, s_shape, unit_cube
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator

RATE, BETA = 0.05, 0.05
CONVEX = {"square": unit_cube(2), "disc": Ball([0, 0]), "simplex, n = 10": Simplex(10)}


def game(name: str, domain: Domain, make: Callable[[], Any], losses: Losses) -> Work:
    return Work(f"{name}, T = {len(losses):,}", lambda: play(domain, make(), losses), len(losses))


def quadratics(domain: Domain, horizon: int) -> Quadratic:
    return random_quadratics(domain, horizon, generator(0, "benchmark"), 10, 5)


def gauss_grid(domain: Domain) -> tuple[Array, Array]:
    """48 nodes a side in each chart, and their probabilities."""
    nodes, weights = leggauss(48)
    grid = np.indices((48,) * domain.dimension).reshape(domain.dimension, -1).T
    places, logs = zip(*(chart((nodes[grid] + 1) / 2) for chart in domain.charts), strict=True)
    masses = (np.exp(logs) * weights[grid].prod(axis=1)).ravel()
    return np.vstack(places), masses / masses.sum()


def grid_loop(nodes: Array, masses: Array, losses: Losses, p: float) -> float:
    """Dual averaging on fixed nodes. Under a p-norm, Brent's method finds the level."""
    features, total, incurred = losses.features(nodes), np.zeros(len(nodes)), 0.0
    for row in losses.coefficients:
        exponent = RATE * (total - total.min())
        if p == 1:
            weights = masses * np.exp(-exponent)
        else:
            level = brentq(excess_mass, 1e-9, 1e9, (exponent, masses, 1 / (p - 1)), rtol=1e-6)
            weights = masses * np.maximum(level - exponent, 0) ** (1 / (p - 1))
        loss = features @ row
        incurred += weights @ loss / weights.sum()
        total += loss
    return incurred


def excess_mass(level: float, exponent: Array, masses: Array, k: float) -> float:
    gaps = np.maximum(level - exponent, 0)
    weights = masses * gaps**k
    return weights.sum() / (weights @ gaps) ** ((k - 1) / (k + 1)) - k


def descent_loop(domain: Domain, losses: Quadratic) -> None:
    point = np.zeros(domain.dimension)
    for t, (hessian, linear) in enumerate(zip(losses.hessians, losses.linear, strict=True), 1):
        point = domain.project(point - (hessian @ point + linear) / np.sqrt(t))


def cvxpy_loop(domain: Domain, losses: Quadratic, learner: str) -> None:
    """Each of these learners minimises a quadratic ½‖Rs‖² + b·s over the domain every round."""
    n = domain.dimension
    s, root, slope = cp.Variable(n), cp.Parameter((n, n)), cp.Parameter(n)
    inside = [s >= 0, cp.sum(s) <= 1 if isinstance(domain, Simplex) else s <= 1]
    objective = cp.Minimize(cp.sum_squares(root @ s) / 2 + slope @ s)
    problem = cp.Problem(objective, [cp.norm(s) <= 1] if isinstance(domain, Ball) else inside)
    point, matrix, pull = np.zeros(n), np.eye(n) * (BETA**-2 if learner == "ONS" else 1e-9), np.zeros(n)
    for hessian, linear in zip(losses.hessians, losses.linear, strict=True):
        gradient = hessian @ point + linear
        matrix += hessian if learner == "FTL" else np.outer(gradient, gradient)
        if learner == "ONS":
            pull = gradient / BETA - matrix @ point
        else:
            pull = pull + (linear if learner == "FTL" else gradient * (1 / BETA - gradient @ point))
        root.value, slope.value = np.linalg.cholesky(matrix).T, pull
        problem.solve(cp.CLARABEL)
        point = s.value


def density_cases() -> Iterator[Case]:
    shape, line, disc, cube = s_shape(), unit_cube(1), CONVEX["disc"], unit_cube(3)
    problems = [("S shape", shape, quadratics(shape, 500), p) for p in (1, 1.25, 1.5, 2)] + [
        ("line", line, quadratics(line, 10_000), 2),
        ("line with kinks", line, alternate_then_funnel(300), 2),
        ("disc", disc, quadratics(disc, 150), 1.5),
        ("triangle", Simplex(2), quadratics(Simplex(2), 500), 1.7),
        ("cube", cube, quadratics(cube, 150), 2),
    ]
    for name, domain, losses, p in problems:
        ours = game(f"dual averaging, p = {p}, {name}", domain, partial(DualAveraging, p, RATE), losses)
        few = losses[: 20_000 // 48 ** (domain.dimension - 1) // 8 + 5]
        yield Case(
            ours, Work("NumPy, fixed nodes", partial(grid_loop, *gauss_grid(domain), few, p), len(few))
        )
        if name == "S shape" and p == 2:
            coarse = partial(DualAveraging, p, RATE, coarseness=20)
            yield Case(game(f"dual averaging, p = {p}, {name}, coarseness 20", domain, coarse, losses))
            exponent = RATE * losses.cumulative()[-1:](Cover(shape, 0.02).points)[0]
            yield Case(ours, Work("cvxpy on a grid", partial(solve_update, exponent, p)))
    for fineness, horizon in ((0.1, 10_000), (0.01, 1000)):
        losses, nodes = quadratics(shape, horizon), Cover(shape, fineness).points
        ours = game(f"cover of {len(nodes):,} cells", shape, partial(CoverHedge, fineness, RATE), losses)
        yield Case(ours, Work("NumPy", partial(grid_loop, nodes, np.ones(len(nodes)), losses, 1), horizon))


def point_cases() -> Iterator[Case]:
    for name, domain in CONVEX.items():
        # Affine losses keep the learners on the boundary, where a round costs most.
        losses = random_affine(domain, 1000, generator(0, "benchmark")).scaled(10)
        ours = game(f"gradient descent, {name}", domain, partial(points.GradientDescent, domain), losses)
        yield Case(ours, Work("NumPy", partial(descent_loop, domain, losses), len(losses)))
        constants = (domain, 2 * BETA, 1 / (8 * BETA * domain.diameter))
        for learner, make in {
            "FTL": points.FollowTheLeader,
            "ONS": partial(points.OnlineNewtonStep, *constants),
            "FTAL": partial(points.FollowTheApproximateLeader, *constants),
        }.items():
            baseline = Work("cvxpy", partial(cvxpy_loop, domain, losses[:60], learner), 60)
            yield Case(game(f"{learner}, {name}", domain, make, losses), baseline)


def cases() -> Iterator[Case]:
    yield from density_cases()
    yield from point_cases()
