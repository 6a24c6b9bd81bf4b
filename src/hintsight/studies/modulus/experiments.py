"""Moduli and radii found by optimisation, and the L_p ball that best stands in for the L₁ ball."""

import math
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np
from scipy.optimize import minimize_scalar

from hintsight.audit.curves import RegretCurve, evaluated
from hintsight.geometry.action_sets import Ellipsoid, LpBall
from hintsight.geometry.modulus import hanner_modulus, search_chord, shallowest_chord
from hintsight.hints import adversaries, bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.baselines import FollowTheLeader
from hintsight.hints.game import play
from hintsight.hints.players import Learner
from hintsight.hints.values.curves import signed_pair, value_curve
from hintsight.hints.values.players import face_minimax_adversary
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Result, experiment

DIAMOND = LpBall(1)
ELLIPSE = [[1.0, 0.5], [0.5, 2.0]]
DIRECTIONS = 2000
EVALUATED_HORIZONS = 2 ** np.arange(4, 31)
FIXED_P = 1.5
COARSENESS = 1000  # of Algorithm 1's quadrature: the comparison needs few digits
CONTROL_ALPHA_T = 2048  # from which the disc's lost corners cost more than the guarantee


def printed_modulus(p: float, length: Array) -> Array:
    return (p - 1) * length**2


@experiment(powers="exponents", count="lengths", seconds=0.01, per=["powers", "count"])
def moduli(powers: list[float], count: int) -> Iterator[Result]:
    """What is δ(ε) for each set in the plane? `constant` and `power` are C and q, as our bounds use them."""
    lengths = np.linspace(0, 2, count + 2)[1:-1]
    for p, plane in [*((p, LpBall(p)) for p in (1.0, *powers, math.inf)), (2.0, Ellipsoid(ELLIPSE))]:
        yield Result(
            set=plane.name,
            p=p,
            constant=plane.convexity_constant,
            power=plane.convexity_power,
            lengths=lengths,
            optimised=shallowest_chord(plane.gauge, np.eye(2), lengths).depth(plane.gauge),
            hanner=np.array([hanner_modulus(p, length) for length in lengths]),
            printed=printed_modulus(p, lengths),
        )


@experiment(each={"p": "witness_powers"})
def chord(p: float) -> Result:
    """Which chord of length 1 has the shallowest midpoint?"""
    gauge = LpBall(p).gauge
    found = shallowest_chord(gauge, np.eye(2), 1.0)
    return Result(
        p=p,
        x=found.x,
        y=found.y,
        distance=float(found.length(gauge)),
        largest_norm=gauge(np.array(found)).max(),
        depth=float(found.depth(gauge)),
        printed=float(printed_modulus(p, np.array(1.0))),
    )


@experiment(powers="exponents", seconds=0.05, per=["powers", "dimensions", "starts"])
def higher_dimensions(powers: list[float], dimensions: list[int], starts: int, seed: int) -> Iterator[Result]:
    """Is there a shallower chord of length 1 outside the plane?"""
    for ball in (LpBall(p, dimension) for p in (1.0, *powers, math.inf) for dimension in dimensions):
        rng = generator(seed, "chord", ball.name, ball.dimension)
        depths = (search_chord(ball.gauge, ball.dimension, 1, rng).depth(ball.gauge) for _ in range(starts))
        yield Result(
            constant=ball.convexity_constant, depth=min(map(float, depths)), hanner=hanner_modulus(ball.p, 1)
        )


@experiment(powers="exponents")
def radii(powers: list[float], dimensions: list[int], seed: int) -> Iterator[Result]:
    """Are r and R what our bounds take them for?

    The boundary's distance is measured along random directions, and along those where it should be extreme.
    """
    balls = (LpBall(p, dimension) for p in (1.0, *powers, math.inf) for dimension in (2, *dimensions))
    for shape in (Ellipsoid(ELLIPSE), *balls):
        size = shape.dimension
        natural = np.linalg.svd(shape.matrix)[0].T if isinstance(shape, Ellipsoid) else np.tri(size)
        random = generator(seed, "radii", size).standard_normal((DIRECTIONS, size))
        distances = 1 / shape.gauge(adversaries.unit(np.vstack([natural, random])))
        declared = [shape.inner_radius, shape.outer_radius]
        yield Result(declared=np.array(declared), found=np.array([distances.min(), distances.max()]))


@experiment
def guarantees(margin: float) -> Result:
    """What does an inscribed L_p ball guarantee on the L₁ ball, at the best p and at a fixed one?"""
    rounds = EVALUATED_HORIZONS.tolist()
    best = [_best_p(margin, t) for t in rounds]
    tuned = [_guarantee(p, margin, t) for p, t in zip(best, rounds, strict=True)]
    fixed = [_guarantee(FIXED_P, margin, t) for t in rounds]
    return Result(
        best_powers=np.array(best),
        tuned=evaluated(EVALUATED_HORIZONS, np.array(tuned)),
        fixed_power=FIXED_P,
        fixed=evaluated(EVALUATED_HORIZONS, np.array(fixed)),
    )


@experiment(horizon="proxy_rounds", seconds=0.002, per=["horizon"])
def proxy(margin: float, horizon: int) -> Result:
    """Does Algorithm 1 keep that guarantee?"""
    p = _best_p(margin, horizon)
    inner = AlgorithmOne(LpBall(p), margin, coarseness=COARSENESS)
    (game,) = face_minimax_adversary(DIAMOND, [_inscribed(inner, p)], signed_pair(margin), horizon)
    return _proxy_game(p, margin, game, inner.error)


@experiment(horizon="proxy_rounds")
def proxy_value(margin: float, horizon: int) -> RegretCurve:
    """What is the least that any learner could pay in that game?"""
    return value_curve(DIAMOND, signed_pair(margin), horizon)


@experiment
def round_proxy(margin: float) -> Result:
    """Control: is the guarantee broken with the wrong p?

    Against one fixed loss no learner does better on the disc than Follow-the-Leader.
    """
    towards_corner = adversaries.periodic([1, 0], [1, 0], margin)
    learner = _inscribed(FollowTheLeader(LpBall(2)), 2)
    return _proxy_game(
        2, margin, play(DIAMOND, learner, towards_corner, math.ceil(CONTROL_ALPHA_T / margin)), 0
    )


def _proxy_game(p: float, margin: float, game: RegretCurve, error: float) -> Result:
    """A game on an inscribed L_p ball, with its regret on the L₁ ball and the guarantee at the best p."""
    return Result(
        regret=game.regret[-1],
        error=error,
        guarantee=_guarantee(_best_p(margin, game.horizon), margin, game.horizon),
        largest_l1_norm=_shrinkage(p) * float(LpBall(p).support([1, 1])),
    )


def _inscribed(learner: Learner, p: float) -> Learner:
    return SimpleNamespace(act=lambda hint: _shrinkage(p) * learner.act(hint), update=learner.update)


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
