"""The modulus of convexity δ(ε) of Definition 2.1, by optimisation and by Hanner's formula."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

Gauge = Callable[[Array], Array]

GRID = 65
ZOOMS = 8
BISECTIONS = 52


class Chord(NamedTuple):
    """Two points of the set, whose midpoint's depth is an upper bound on δ(length)."""

    x: Array
    y: Array

    def length(self, gauge: Gauge) -> Array:
        return gauge(self.x - self.y)

    def depth(self, gauge: Gauge) -> Array:
        return 1 - gauge((self.x + self.y) / 2)


def _check(length: Array | float) -> None:
    if not np.all((length > 0) & (length < 2)):
        raise InputError(f"the modulus of convexity needs 0 < ε < 2, not {length}")


def hanner_modulus(p: float, length: float) -> float:
    """δ(ε) of the L_p ball in any dimension above 1 (Hanner, 1956)."""
    _check(length)
    half = length / 2
    if p in (1, np.inf):
        return 0.0
    if p >= 2:
        return float(-np.expm1(np.log1p(-(half**p)) / p))

    def excess(depth: float) -> float:
        return (1 - depth + half) ** p + abs(1 - depth - half) ** p - 2

    return brentq(excess, 0, 1, xtol=1e-16) if excess(0) > 0 else 0.0


def _chords(gauge: Gauge, plane: Array, angles: Array, length: Array) -> Chord:
    """From the boundary point at each angle, the anticlockwise chord of this length."""

    def boundary(angle: Array) -> Array:
        points = np.stack([np.cos(angle), np.sin(angle)], axis=-1) @ plane
        return points / gauge(points)[..., None]

    # In a normed plane the distance from a boundary point grows all the way to its antipode.
    start, short, long = boundary(angles), angles, angles + np.pi
    for _ in range(BISECTIONS):
        middle = (short + long) / 2
        reached = gauge(start - boundary(middle)) >= length
        short, long = np.where(reached, short, middle), np.where(reached, middle, long)
    return Chord(start, boundary(long))


def shallowest_chord(gauge: Gauge, plane: Array, length: Array | float) -> Chord:
    """For each length ε, the chord that attains δ(ε) in a symmetric set's section by the span of `plane`'s rows."""
    _check(length)
    lengths = np.expand_dims(length, -1)
    centres, width = np.full(lengths.shape, np.pi / 2), np.pi / 2
    for _ in range(ZOOMS):
        angles = centres + np.linspace(-width, width, GRID)
        chords = _chords(gauge, plane, angles, lengths)
        best = chords.depth(gauge).argmin(axis=-1, keepdims=True)
        centres, width = np.take_along_axis(angles, best, -1), 2 * width / (GRID - 1)
    return Chord(*(np.take_along_axis(ends, best[..., None], -2).squeeze(-2) for ends in chords))


def search_chord(gauge: Gauge, dimension: int, length: float, rng: np.random.Generator) -> Chord:
    """A locally shallowest chord from a random start, free to leave the coordinate planes."""

    def on_boundary(pair: Array) -> Chord:
        points = pair.reshape(2, dimension)
        return Chord(*(points / gauge(points)[:, None]))

    start = rng.standard_normal((2, dimension))
    found = minimize(
        lambda pair: on_boundary(pair).depth(gauge) / length**2,
        (start / gauge(start)[:, None]).ravel(),
        method="SLSQP",
        constraints={"type": "ineq", "fun": lambda pair: on_boundary(pair).length(gauge) - length},
        options={"ftol": 1e-10},
    )
    # Only the plane is taken from the solver, so the chord is feasible however the solve ended.
    return shallowest_chord(gauge, np.linalg.qr(found.x.reshape(2, dimension).T)[0].T, length)
