"""Hedge on a continuum, beside a fixed Gauss grid and SciPy's adaptive cubature.

Our side is the whole game: it also checks every loss and finds the best point at every round.
The baselines only integrate.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Case, Work
from numpy.polynomial.legendre import leggauss
from scipy.integrate import cubature

from hintsight.continuum import adversaries
from hintsight.continuum.functions import functions
from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge, power
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import Quadratic, quadratic
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Ball, Boxes, Domain, Simplex, hollow_cube, l_shape, s_shape, unit_cube
from hintsight.numerics.arrays import Array

ACCURACY = 1e-6
KINK_ACCURACY = 1e-5  # of our integrals; the regret's error is then mostly the best point's bracket
HEDGE = Hedge(power(0.25, 0.15))
GRID_ROUNDS = 500


def ours(name: str, domain: Domain, losses: Losses, accuracy: float = ACCURACY) -> Work:
    def run() -> None:
        outcome = play(domain, HEDGE, losses)
        assert outcome.error[-1] <= accuracy * outcome.regret[-1], f"{name} is less accurate than {accuracy}"

    return Work(
        f"{name}, T = {len(losses):,}" + (f", to {accuracy:.0%}" if accuracy > ACCURACY else ""),
        run,
        len(losses),
    )


def grid_loop(losses: Quadratic) -> float:
    """Hedge's cumulative loss on the S shape, from 48×48 Gauss nodes a box."""
    nodes, weights = leggauss(48)
    square = np.stack(np.meshgrid(nodes + 1, nodes + 1), axis=-1).reshape(-1, 2) / 2
    pieces = s_shape().pieces
    x, y = np.vstack([low + (high - low) * square for low, high in pieces]).T.copy()
    areas = np.concatenate([np.prod(high - low) * np.outer(weights, weights).ravel() for low, high in pieces])
    total, incurred = np.zeros_like(x), 0.0
    for t, (c, bx, by, xx, xy, yy) in enumerate(losses.coefficients, 1):
        density = areas * np.exp(0.25 * t**-0.15 * (total.min() - total))
        loss = c + (bx + xx * x + xy * y) * x + (by + yy * y) * y
        incurred += density @ loss / density.sum()
        total += loss
    return incurred


def scipy_rounds(domain: Domain, losses: Losses, accuracy: float) -> Work:
    """Two rounds of the game, from its middle and its end, with their minima given for free."""
    rounds = np.array([len(losses) // 2, len(losses) - 1])
    exponents = losses.cumulative()[rounds - 1].scaled(0.25 * (rounds + 1) ** -0.15)
    floors = exponents.minimum(domain, 1e-3).upper

    def moments(row: int, cube_points: Array) -> Array:
        total = np.zeros((len(cube_points), 2))
        for points, log_jacobians in (chart(cube_points) for chart in domain.charts):
            density = np.exp(log_jacobians + floors[row] - exponents[row : row + 1](points)[0])
            total += np.column_stack([density, density * losses[rounds[row : row + 1]](points)[0]])
        return total

    def run() -> None:
        for row in range(len(rounds)):
            cubature(partial(moments, row), [0] * domain.dimension, [1] * domain.dimension, rtol=accuracy)

    return Work("SciPy's cubature", run, len(rounds))


def games() -> Iterator[tuple[str, Domain, Losses, float]]:
    rng = np.random.default_rng(0)

    def convex(domain: Domain, horizon: int) -> Quadratic:
        return adversaries.random_quadratics(domain, horizon, rng, 10, 5)

    def quartics(n: int, horizon: int) -> Losses:
        powers = [row for row in np.ndindex((5,) * n) if sum(row) <= 4]
        return polynomial(rng.normal(size=(horizon, len(powers))) / 4, powers)

    for name, domain in (
        ("L shape", l_shape()),
        ("ball, n = 3", Ball([0] * 3)),
        ("cube, n = 10", unit_cube(10)),
    ):
        yield f"affine, {name}", domain, adversaries.random_affine(domain, 10**4, rng), ACCURACY
    indefinite = quadratic(rng.normal(size=(10**4, 2, 2)), rng.random((10**4, 2)))
    yield "indefinite quadratic, hollow square", hollow_cube(2), indefinite, ACCURACY
    for name, domain, horizon in (
        ("disc", Ball([0, 0]), 2000),
        ("triangle", Simplex(2), 2000),
        ("L shape, n = 3", l_shape(3), 500),
        ("ball, n = 3", Ball([0] * 3), 500),
        ("simplex, n = 3", Simplex(3), 500),
    ):
        yield f"quadratic, {name}", domain, convex(domain, horizon), ACCURACY
    yield "quartic, L shape", l_shape(), quartics(2, 1000), ACCURACY
    yield "quartic, cube, n = 3", unit_cube(3), quartics(3, 300), ACCURACY
    yield "ramps, L shape", l_shape(), adversaries.alternate_then_funnel(10**4), ACCURACY
    waves = [lambda s, k=k: 1 + np.sin(3 * s[:, 0] + k) * s[:, 1] for k in range(4)]
    yield "smooth Python functions, L shape", l_shape(), functions(waves * 250, 4, 12), ACCURACY
    for horizon in (200, 1000, 10_000):
        bowls = [
            lambda s, x=x, y=y: (s[:, 0] - x) ** 2 + (s[:, 1] - y) ** 2 for x, y in rng.random((horizon, 2))
        ]
        yield "a new Python function every round, L shape", l_shape(), functions(bowls, 3, 2), ACCURACY
    cones = [lambda s, centre=centre: np.hypot(*(s - centre).T) for centre in rng.random((4, 2))]
    yield "kinked Python functions, L shape", l_shape(), functions(cones * 100, 1), 1e-2


def cases() -> Iterator[Case]:
    published = adversaries.random_quadratics(s_shape(), 10**5, np.random.default_rng(0), 10, 5)
    first = published[:GRID_ROUNDS]
    assert np.isclose(grid_loop(first), play(s_shape(), HEDGE, first).incurred.sum(), rtol=1e-9)
    loop = Work("NumPy loop, 48×48 nodes a box", partial(grid_loop, first), GRID_ROUNDS)
    for horizon, target in ((100, None), (10**4, 10), (10**5, 10)):
        yield Case(ours("Table 2's problem", s_shape(), published[:horizon]), loop, target=target)
    sampled = partial(play, s_shape(), HEDGE, published[:1000], runs=500, rng=np.random.default_rng(0))
    yield Case(Work("Table 2's problem, sampled actions", sampled, 500 * 1000), unit="draws")
    lows = np.random.default_rng(0).random((200, 3))
    union = np.stack([lows, lows + 0.3], axis=1)
    yield Case(
        Work("200 overlapping boxes and their fatness, n = 3", lambda: Boxes(union).fatness), unit="set-ups"
    )
    well = functions([lambda s: np.minimum(1, 10 * np.hypot(*(s - 0.37).T))] * 200, 10)
    yield Case(ours("a narrow well, square", unit_cube(2), well, 1e-2))
    sheet, ball = quadratic(1e7 * np.ones((3, 3)), np.zeros((20, 3))), Ball([0] * 3)
    yield Case(ours("a thin slanted ridge, ball, n = 3", ball, sheet))
    for name, domain, losses, accuracy in games():
        baseline = (
            scipy_rounds(domain, losses, min(accuracy, KINK_ACCURACY)) if domain.dimension <= 3 else None
        )
        yield Case(ours(name, domain, losses, accuracy), baseline)
