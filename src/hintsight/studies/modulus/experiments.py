"""Moduli and radii found by optimisation, and the L_p ball that best stands in for the L₁ ball."""

import math
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np
from scipy.optimize import minimize_scalar

from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.geometry.modulus import hanner_modulus, search_chord, shallowest_chord
from hintsight.hints import bounds
from hintsight.hints.adversaries import unit
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.values.minimax import minimax
from hintsight.hints.values.players import face_minimax_adversary
from hintsight.hints.values.records import signed_pair
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Record

ELLIPSE = [[1.0, 0.5], [0.5, 2.0]]
DIRECTIONS = 2000
EVALUATED_HORIZONS = 2 ** np.arange(4, 31)
FIXED_P = 1.5
COARSENESS = 1000  # of Algorithm 1's quadrature: the comparison needs few digits


def printed_modulus(p: float, length: Array | float) -> Array | float:
    return (p - 1) * length**2


def chord(p: float, length: float) -> list[Record]:
    """Two points of the L_p disc, at least `length` apart, whose midpoint is the least deep."""
    ball = LpBall(p)
    found = shallowest_chord(ball.gauge, np.eye(2), length)
    points = dict(zip(("x1", "x2", "y1", "y2"), np.ravel(found), strict=True))
    measured = {"distance": found.length(ball.gauge), "largest_norm": ball.gauge(np.array(found)).max()}
    return [points | measured | {"depth": found.depth(ball.gauge), "printed": printed_modulus(p, length)}]


def _radii(action_set: ActionSet, seed: int) -> Record:
    """r and R, and the boundary's extreme distances: along random directions, and the natural candidates."""
    size = action_set.dimension
    natural = np.linalg.svd(action_set.matrix)[0].T if isinstance(action_set, Ellipsoid) else np.tri(size)
    random = generator(seed, "radii", size).standard_normal((DIRECTIONS, size))
    distances = 1 / action_set.gauge(unit(np.vstack([natural, random])))
    declared = [action_set.inner_radius, action_set.outer_radius]
    return {
        "kind": "radii",
        "declared": np.array(declared),
        "found": np.array([distances.min(), distances.max()]),
    }


def moduli(
    powers: list[float], count: int, dimensions: list[int], starts: int, seed: int
) -> Iterator[Record]:
    lengths, exponents = np.linspace(0, 2, count + 2)[1:-1], [1.0, *powers, math.inf]
    for p, plane in [*((p, LpBall(p)) for p in exponents), (2.0, Ellipsoid(ELLIPSE))]:
        depths = [shallowest_chord(plane.gauge, np.eye(2), length).depth(plane.gauge) for length in lengths]
        constants = {"C": plane.convexity_constant, "q": plane.convexity_power}
        yield constants | {
            "kind": "modulus",
            "set": plane.name,
            "p": p,
            "lengths": lengths,
            "printed": printed_modulus(p, lengths),
            "optimised": np.array(depths),
            "hanner": np.array([hanner_modulus(p, length) for length in lengths]),
        }
        yield _radii(plane, seed)
    for ball in (LpBall(p, dimension) for p in exponents for dimension in dimensions):
        rng = generator(seed, "chord", ball.name, ball.dimension)
        depth = min(search_chord(ball.gauge, ball.dimension, 1, rng).depth(ball.gauge) for _ in range(starts))
        constants = {"C": ball.convexity_constant, "q": ball.convexity_power}
        yield constants | {"kind": "search", "p": ball.p, "depth": depth, "hanner": hanner_modulus(ball.p, 1)}
        yield _radii(ball, seed)
    for p in (2.0, 1.5):
        yield {"kind": "chord", "p": p, "length": 1.0} | chord(p, 1.0)[0]


def _shrinkage(p: float) -> float:
    """d^(1/p − 1) in d = 2: the largest multiple of the L_p ball inside the L₁ ball."""
    return 2 ** (1 / p - 1)


def _guarantee(p: float, margin: float, horizon: int) -> float:
    """Theorem 3.3 on the inscribed ball, and what its best point loses to the L₁ ball's."""
    bound = bounds.theorem_3_3(LpBall(p), margin)(np.array(horizon))
    return float(_shrinkage(p) * bound + (1 - _shrinkage(p)) * horizon)


def _best_p(margin: float, horizon: int) -> float:
    best = minimize_scalar(lambda x: _guarantee(1 + math.exp(x), margin, horizon), bounds=(-25, 0))
    return 1 + math.exp(best.x)


def proxy(margin: float, played: int) -> Iterator[Record]:
    rounds = EVALUATED_HORIZONS
    for kind, powers in {
        "tuned": [_best_p(margin, t) for t in rounds.tolist()],
        "fixed": [FIXED_P] * len(rounds),
    }.items():
        regret = [_guarantee(p, margin, t) for p, t in zip(powers, rounds.tolist(), strict=True)]
        yield {"kind": kind, "rounds": rounds, "regret": np.array(regret), "p": np.array(powers)}

    p, diamond, losses = _best_p(margin, played), LpBall(1), signed_pair(margin)
    inner = AlgorithmOne(LpBall(p), margin, coarseness=COARSENESS)
    shrunk = SimpleNamespace(act=lambda hint: _shrinkage(p) * inner.act(hint), update=inner.update)
    (game,) = face_minimax_adversary(diamond, [shrunk], losses, played)
    yield {
        "kind": "played",
        "p": p,
        "regret": game.regret[-1],
        "error": inner.error,
        "guarantee": _guarantee(p, margin, played),
        "value": minimax(diamond, losses, played).value,
        "largest_l1_norm": _shrinkage(p) * LpBall(p).support([1, 1]),
    }
