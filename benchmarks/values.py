"""Exact minimax values, beside the same recursion in plain NumPy, and with a SciPy or cvxpy solve a state."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import comb, isclose

import numpy as np
from harness import Case, Work
from scipy.optimize import linprog

from hintsight.geometry.action_sets import LpBall, Polytope
from hintsight.hints.values.curves import signed_pair
from hintsight.hints.values.dichotomy import decide
from hintsight.hints.values.minimax import minimax
from hintsight.numerics.arrays import Array

DISC, DIAMOND = LpBall(2), LpBall(1)
CORNERS = np.vstack([np.eye(2), -np.eye(2)])
PAIR, THREE = signed_pair(0.5), np.array([[1, 0.5], [-0.4, -1], [1.1, -0.4]])


def states(losses: Array, horizon: int) -> int:
    return comb(horizon + len(losses) - 1, len(losses))


def numpy_pair(horizon: int) -> float:
    """A layer at a time on the disc, where a round with the losses (α, ±s) has a closed form."""
    margin, spread = PAIR[0]
    values = np.hypot(margin * horizon, spread * np.arange(-horizon, horizon + 1, 2))
    for _ in range(horizon):
        tilt = np.clip(np.diff(values) / (2 * spread), -spread, spread)
        values = np.maximum(values[1:] - spread * tilt, values[:-1] + spread * tilt)
        values -= margin * np.sqrt(1 - tilt**2)
    return values[0]


def recursion(ball: LpBall, losses: Array, solve: Callable[[Array], float], horizon: int) -> float:
    """`solve(offsets)` gives the value of one round."""

    @cache
    def value(*counts: int) -> float:
        if sum(counts) == horizon:
            return ball.support(-(counts @ losses))
        return solve(np.array([value(*after) for after in counts + np.eye(len(losses), dtype=int)]))

    return value(*[0] * len(losses))


def linprog_round(losses: Array) -> Callable[[Array], float]:
    """On the L₁ ball. The variables are the corners' weights, then the value."""
    payoffs = np.column_stack([losses @ CORNERS.T, -np.ones(len(losses))])
    limits = [(0, 1)] * len(CORNERS) + [(None, None)]
    return lambda offsets: linprog([0, 0, 0, 0, 1], payoffs, -offsets, [[1, 1, 1, 1, 0]], [1], limits).fun


def cvxpy_round(losses: Array) -> Callable[[Array], float]:
    """On the disc, compiled once."""
    import cvxpy as cp

    action, offsets = cp.Variable(2), cp.Parameter(len(losses))
    problem = cp.Problem(cp.Minimize(cp.max(losses @ action + offsets)), [cp.norm(action) <= 1])

    def solve(values: Array) -> float:
        offsets.value = values
        return problem.solve(cp.CLARABEL)

    return solve


def case(
    ball: LpBall, losses: Array, horizon: int, name: str, other: Callable[[int], float], short: int
) -> Case:
    """The baseline `other` gets the horizon `short`, at which it must first agree with us."""
    assert isclose(other(short), minimax(ball, losses, short).value, rel_tol=1e-6)
    label = f"minimax, {len(losses)} losses, {ball.name.upper()}, T = {horizon:,}"
    ours = Work(label, partial(minimax, ball, losses, horizon), states(losses, horizon))
    return Case(ours, Work(name, partial(other, short), states(losses, short)), "states")


def cases() -> Iterator[Case]:
    for horizon in (100, 1000, 30_000):
        yield case(DISC, PAIR, horizon, "NumPy, closed form", numpy_pair, min(horizon, 10_000))
    for ball, name, make in (DIAMOND, "linprog a state", linprog_round), (DISC, "cvxpy a state", cvxpy_round):
        for losses, horizon, short in (PAIR, 30_000, 16), (THREE, 8, 8), (THREE, 128, 8):
            yield case(ball, losses, horizon, name, partial(recursion, ball, losses, make(losses)), short)

    rng = np.random.default_rng(0)
    for dimension, corners, size in (3, 10, 3), (20, 1000, 100):
        vertices, losses = rng.normal(size=(corners, dimension)), rng.normal(size=(size, dimension))
        payoffs = losses @ vertices.T
        program = partial(
            linprog, np.zeros(corners), payoffs, payoffs.min(axis=1), np.ones((1, corners)), [1]
        )
        label = f"dichotomy with certificate, {corners:,} vertices, {size} losses, d = {dimension}"
        yield Case(Work(label, partial(decide, Polytope(vertices), losses)), Work("linprog", program), "runs")
