"""Backward induction with two losses.

Adding a constant to both continuation values adds it to the round's value, so every state's value
is W(k) + ψ(W(k + 1) − W(k)) for one convex function ψ. It is tabulated once, as a piecewise
polynomial, and the T²/2 states then cost a few multiplications each.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hintsight.hints.values.finite_game import FiniteGame
from hintsight.hints.values.one_round import solve_rounds
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, part_of_kernel

BLOCK = 256  # states that are evaluated at once, in the hope that they share a piece
DEGREE = 7
TOLERANCE = 1e-12
# Every other Chebyshev point carries the polynomial, and the rest measure its error.
POINTS = -np.cos(np.linspace(0, np.pi, 2 * DEGREE + 1))
POWERS = np.vander(POINTS, DEGREE + 1)


class RoundValue(NamedTuple):
    """ψ between consecutive knots, as polynomials on [−1, 1], highest power first."""

    knots: Array
    coefficients: Array
    error: float


@lru_cache(maxsize=1)  # a curve of values asks for every horizon
def tabulate(game: FiniteGame) -> RoundValue:
    """Splits pieces until they fit, where their end tangents meet: that finds a kink exactly."""
    difference = game.losses[1] - game.losses[0]
    edges = np.r_[-3, np.unique(game.minimisers(game.losses) @ difference), 3]
    low, high = edges[:-1], edges[1:]
    starts, polynomials, error = [], [], 0.0
    while len(low):
        gaps = low[:, None] + np.outer(high - low, (POINTS + 1) / 2)
        solved = solve_rounds(game, np.column_stack([gaps.ravel(), np.zeros(gaps.size)]), TOLERANCE / 10)
        values, slopes = solved.values.reshape(gaps.shape), solved.mixtures[:, 0].reshape(gaps.shape)
        fitted = np.linalg.solve(POWERS[::2], values[:, ::2].T).T
        misfit = np.abs(fitted @ POWERS.T - values).max(axis=1)
        uncertainty = solved.errors.reshape(gaps.shape).max(axis=1)
        done = (misfit <= TOLERANCE + 4 * uncertainty) | (high - low <= TOLERANCE)
        starts.append(low[done])
        polynomials.append(fitted[done])
        error = max(error, (2 * misfit + 3 * uncertainty)[done].max(initial=0))

        intercepts = values - slopes * gaps
        turn = slopes[:, -2] - slopes[:, 1]
        meeting = (intercepts[:, 1] - intercepts[:, -2]) / np.where(turn > 1e-9, turn, np.nan)
        split = np.where((gaps[:, 1] < meeting) & (meeting < gaps[:, -2]), meeting, gaps[:, DEGREE])[~done]
        low, high = np.r_[low[~done], split], np.r_[split, high[~done]]
    knots = np.concatenate(starts)
    order = np.argsort(knots)
    return RoundValue(np.r_[knots[order], 3], np.concatenate(polynomials)[order], error)


@kernel(forceinline=True, fastmath={"contract"})
def _evaluate(later: Array, values: Array, low: float, high: float, noise: float, coefficients: Array) -> int:
    """Fills `values` as if every gap lay in [low, high], and returns how many of the first do."""
    centre, stretch = (low + high) / 2, 2 / (high - low)
    reach, fitting = 1 + noise * stretch, len(values)
    for k in range(len(values)):
        position = (later[k + 1] - later[k] - centre) * stretch
        fitting = min(fitting, k if abs(position) > reach else len(values))
        position = min(max(position, -1.0), 1.0)
        total = coefficients[0]
        for power in range(1, DEGREE + 1):
            total = total * position + coefficients[power]
        values[k] = later[k] + total
    return fitting


@part_of_kernel
def _step_back(later: Array, values: Array, knots: Array, coefficients: Array, noise: float) -> None:
    """Values are convex in k, so neighbouring states share a piece, and a run of them vectorises."""
    start = piece = 0
    while start < len(values):
        gap = later[start + 1] - later[start]
        while piece > 0 and gap < knots[piece]:
            piece -= 1
        while piece < len(knots) - 2 and gap > knots[piece + 1]:
            piece += 1
        block, low, high = values[start : start + BLOCK], knots[piece], knots[piece + 1]
        start += max(_evaluate(later[start:], block, low, high, noise, coefficients[piece]), 1)


@kernel()
def _recede(layers: Array, rounds: int, knots: Array, coefficients: Array, noise: float) -> None:
    """The two rows of `layers` take turns to hold the values."""
    for step in range(rounds):
        _step_back(layers[step % 2], layers[1 - step % 2, : -1 - step], knots, coefficients, noise)


def recede(round_value: RoundValue, later: Array, rounds: int) -> tuple[Array, float]:
    """From the values of consecutive states, those `rounds` earlier, and the error this adds."""
    noise = 4 * np.finfo(float).eps * np.abs(later).max()
    layers = np.array([later, later])
    _recede(layers, rounds, round_value.knots, round_value.coefficients, noise)
    return layers[rounds % 2, : len(later) - rounds].copy(), rounds * (round_value.error + 2 * noise)
