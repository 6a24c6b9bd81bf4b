"""What Section 3's proof says about the virtual losses: their exp-concavity, and their best fixed point."""

import math

import numpy as np

from hintsight.geometry.action_sets import ActionSet, LpBall
from hintsight.numerics.arrays import Array

CUTS = 45  # of the ellipsoid method, times d²; that leaves a bracket of about 1e-10 a round


def virtual_loss(action_set: ActionSet, points: Array, hint: Array, losses: Array) -> Array:
    """ĉ from its definition: the least loss on the chord along the hint, which is at one of its ends."""
    return np.minimum(*((action_set.push(points, sign * hint) * losses).sum(axis=-1) for sign in (1, -1)))


def largest_exp_concavity(action_set: ActionSet, hint: Array, losses: Array, chords: int) -> Array:
    """For each row of `losses` in the plane, the largest β that keeps exp(−β·ĉ) concave: min ĉ″/ĉ′².

    ĉ is constant along the hint, so differences over parallel chords cover every direction.
    """
    widest = action_set.argmin([hint[1], -hint[0]])
    values = action_set.push(np.linspace(-1, 1, chords + 2)[1:-1, None] * widest, hint) @ losses.T
    slopes, bends = (values[2:] - values[:-2]) / 2, np.diff(values, 2, axis=0)
    return 1 / (slopes**2 / np.maximum(bends, 1e-300)).max(axis=0)


def best_virtual_losses(ball: LpBall, hints: Array, losses: Array) -> tuple[Array, Array]:
    """Brackets min over x of Σĉ(x) after every round, for d ≥ 2, by the ellipsoid method on all rounds at once.

    Each ellipsoid holds a minimiser, so a subgradient at its centre certifies a lower bound.
    """
    rounds, d = losses.shape
    distinct, which = np.unique(hints, axis=0, return_inverse=True)
    sums = [np.cumsum(losses * (which == group)[:, None], axis=0) for group in range(len(distinct))]
    centres, shapes = np.zeros((rounds, d)), np.tile(ball.outer_radius * np.eye(d), (rounds, 1, 1))
    lower, upper = np.full(rounds, -np.inf), np.full(rounds, np.inf)

    def normal(points: Array) -> Array:
        return np.sign(points) * np.abs(points) ** (ball.p - 1)

    for _ in range(CUTS * d * d):
        # A centre on or past the rim, where ĉ has no subgradient, is cut off by the ball instead.
        inside = ball.gauge(centres) < 1 - 1e-13
        points, values, slopes = centres * inside[:, None], np.zeros(rounds), np.zeros((rounds, d))
        for hint, total in zip(distinct, sums, strict=True):
            pushed = ball.push(points, hint)
            outward = normal(pushed)
            values += (total * pushed).sum(axis=1)
            slopes += total - (total @ hint / (outward @ hint))[:, None] * outward
        cuts = np.einsum("tij,ti->tj", shapes, np.where(inside[:, None], slopes, normal(centres)))
        lengths = np.linalg.norm(cuts, axis=1)
        upper = np.minimum(upper, values)
        lower = np.where(inside, np.maximum(lower, values - lengths), lower)
        cuts /= np.maximum(lengths, 1e-300)[:, None]
        steps = np.einsum("tij,tj->ti", shapes, cuts)
        centres -= steps / (d + 1)
        stretch = d / math.sqrt(d * d - 1)
        shapes = stretch * shapes + (d / (d + 1) - stretch) * steps[:, :, None] * cuts[:, None, :]
    return lower, upper
