"""Algorithm 1, beside EWOO's mean from SciPy's adaptive quadrature or from a NumPy loop over fixed nodes.

Hints never repeat unless a row says so, which is the costly case: the history has no shorter summary.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Case, Work
from scipy.integrate import cubature
from scipy.special import roots_legendre, softmax

from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.hints import adversaries, push_tables
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import play
from hintsight.numerics.arrays import Array

MARGIN = 0.5  # which is also β on a Euclidean ball
Rounds = tuple[Array, Array]


def shaken_mirror(dimension: int, horizon: int, noise: float = 0.2) -> Rounds:
    """The mirror's (hints, losses), each round turned at random: it forces regret, and no hint recurs."""
    hints, losses = next(adversaries.mirror(MARGIN, dimension).blocks(horizon))
    skew = noise / np.sqrt(8) * np.random.default_rng(0).normal(size=(horizon, dimension, dimension))
    skew -= skew.mT
    turns = np.linalg.solve(np.eye(dimension) - skew, np.eye(dimension) + skew)
    return np.matvec(turns, hints), np.matvec(turns, losses)


def ours(action_set: ActionSet, rounds: Rounds, planar: bool = False) -> float:
    push_tables.push_table.cache_clear()  # a repeat must not find the ball's table ready
    learner = AlgorithmOne(action_set, MARGIN, planar=planar)
    return play(action_set, learner, adversaries.recorded(*rounds, MARGIN), len(rounds[0])).regret[-1]


def virtual_losses(points: Array, hints: Array, losses: Array) -> Array:
    """Σĉ on a Euclidean ball."""
    heights, along = points @ hints.T, (hints * losses).sum(axis=1)
    slack = 1 - (points**2).sum(axis=1, keepdims=True)
    return points @ losses.sum(axis=0) - (heights + np.sqrt(np.abs(slack + heights**2))) @ along


def polar(unit: Array) -> tuple[Array, Array]:
    """Points of the disc or the 3-ball from the unit cube, crowded towards the rim, and the Jacobian."""
    tilt, angle = np.pi / 2 * unit[:, 0], 2 * np.pi * unit[:, 1]
    radius, rays = np.sin(tilt), np.column_stack([np.cos(angle), np.sin(angle)])
    jacobian = np.cos(tilt) * radius
    if unit.shape[1] == 3:
        across = np.sin(np.pi * unit[:, 2])
        rays = np.column_stack([across[:, None] * rays, np.cos(np.pi * unit[:, 2])])
        jacobian *= radius * across
    return radius[:, None] * rays, jacobian


def scipy_game(rounds: Rounds, tolerance: float) -> float:
    """One adaptive integral a round, over the whole history."""
    hints, losses = rounds
    dimension, incurred = hints.shape[1], 0.0

    def moments(unit: Array, past: int) -> Array:
        points, jacobian = polar(unit)
        density = jacobian * np.exp(-MARGIN * virtual_losses(points, hints[:past], losses[:past]))
        # Shifted, since a relative tolerance is never met by a moment of zero.
        return density[:, None] * np.column_stack([points + 2, np.ones(len(points))])

    for t in range(len(hints)):
        found = cubature(moments, np.zeros(dimension), np.ones(dimension), rtol=tolerance, args=(t,)).estimate
        mean = found[None, :-1] / found[-1] - 2
        incurred += virtual_losses(mean, hints[t : t + 1], losses[t : t + 1])[0]
    return incurred + float(np.linalg.norm(losses.sum(axis=0)))


def numpy_game(rounds: Rounds, points: Array, measure: Array) -> float:
    """Exponential weights on fixed points. They stop resolving the density as it narrows."""
    scores, incurred = np.log(measure), 0.0
    for hint, loss in zip(rounds[0][:, None], rounds[1][:, None], strict=True):
        incurred += virtual_losses((softmax(scores) @ points)[None], hint, loss)[0]
        scores -= MARGIN * virtual_losses(points, hint, loss)
    return incurred + float(np.linalg.norm(rounds[1].sum(axis=0)))


def disc_grid(radial: int, angular: int) -> tuple[Array, Array]:
    nodes, weights = roots_legendre(radial)
    unit = np.stack(np.meshgrid((nodes + 1) / 2, np.arange(angular) / angular), axis=-1).reshape(-1, 2)
    points, jacobian = polar(unit)
    return points, jacobian * np.tile(weights, angular)


def ball_sample(dimension: int, count: int) -> tuple[Array, Array]:
    sphere = adversaries.unit(np.random.default_rng(0).normal(size=(count, dimension + 2)))
    return sphere[:, :dimension], np.ones(count)


def _ours(name: str, action_set: ActionSet, horizon: int, noise: float = 0.2, planar: bool = False) -> Work:
    rounds = shaken_mirror(action_set.dimension, horizon, noise)
    return Work(f"Algorithm 1, {name}, T = {horizon:,}", partial(ours, action_set, rounds, planar), horizon)


def _scipy(dimension: int, horizon: int, tolerance: float) -> Work:
    run = partial(scipy_game, shaken_mirror(dimension, horizon), tolerance)
    return Work(f"SciPy cubature, first {horizon} rounds", run, horizon)


def _numpy(name: str, points: Array, measure: Array) -> Work:
    run = partial(numpy_game, shaken_mirror(points.shape[1], 100), points, measure)
    return Work(f"NumPy loop, {len(points):,} fixed {name}", run, 100)


def cases() -> Iterator[Case]:
    disc, grid = LpBall(2), _numpy("nodes", *disc_grid(64, 256))
    yield Case(_ours("disc", disc, 10**4), _scipy(2, 32, 1e-6))
    yield Case(_ours("disc", disc, 100), grid)
    yield Case(_ours("disc, two hints", disc, 10**4, noise=0), grid)
    yield Case(_ours("ellipse", Ellipsoid([[1, 0.3], [0, 0.5]]), 4000))
    yield Case(_ours("L1.5, d = 2", LpBall(1.5), 200))
    yield Case(_ours("L1.5, d = 2", LpBall(1.5), 1000))
    yield Case(_ours("L1.3, d = 2, scattered hints", LpBall(1.3), 300, noise=4))
    yield Case(_ours("L1.5, d = 2, two hints", LpBall(1.5), 2000, noise=0))
    yield Case(_ours("d = 3", LpBall(2, 3), 1000), _scipy(3, 16, 1e-4))
    yield Case(_ours("sampled, d = 10", LpBall(2, 10), 500), _numpy("samples", *ball_sample(10, 2**16)))
    yield Case(_ours("planar, d = 50, two hints", LpBall(2, 50), 1000, noise=0, planar=True))
