"""One round of the game: min over x of max over i of cᵢ·x + wᵢ, for many offsets w at once.

It is a matrix game with a column for every action. The simplex method solves it, asking the set's
linear minimiser for the next column, so one solver serves every set.
"""

from typing import NamedTuple

import numpy as np

from hintsight.geometry.oracles import Body, copy, dot, minimise
from hintsight.hints.values.finite_game import FiniteGame, InaccurateSolve
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, part_of_kernel

PIVOTS_PER_LOSS = 300
ATTEMPTS = 30
# Smaller errors are added to the result's. A larger one is a failure.
LARGEST_ERROR = 1e-7


class Solutions(NamedTuple):
    """For each row of offsets: the value, a bound on its error, and both players' optimal moves."""

    values: Array
    errors: Array
    actions: Array
    mixtures: Array


class Program(NamedTuple):
    """The program max Σλ subject to Σ λⱼ·payoffⱼ ≤ 1, whose optimum is one over the game's value.

    `tableau` is [B⁻¹, λ; prices, Σλ]. A row of `basis` is a column of the program: its payoffs, −1 (0 for
    a slack), and its action. The last row is the entering one, and `column` is that in the basis.
    """

    tableau: Array
    basis: Array
    column: Array
    blend: Array


@part_of_kernel
def _reset(tableau: Array, basis: Array) -> None:
    """Starts from the slacks. The tableau is the identity, but for a last column of ones that ends in zero."""
    for i in range(len(tableau)):
        for j in range(len(tableau)):
            tableau[i, j] = (i == j) != (j == len(tableau) - 1)
            basis[i, j] = i == j


@part_of_kernel
def _express(tableau: Array, entering: Array, column: Array) -> None:
    size = len(tableau) - 1
    for i in range(size + 1):
        column[i] = dot(tableau[i], entering[:size])
    column[size] += entering[size]


@part_of_kernel
def _pivot(tableau: Array, column: Array, row: int) -> None:
    tableau[row, -1] = max(tableau[row, -1], 0.0)
    inverse = 1 / column[row]
    for j in range(len(tableau)):
        entry = tableau[row, j] * inverse
        for i in range(len(tableau)):
            tableau[i, j] -= column[i] * entry
        tableau[row, j] = entry


@part_of_kernel
def _cheapest_and_total(prices: Array) -> tuple[int, float]:
    cheapest, total = 0, 0.0
    for i in range(len(prices)):
        total += prices[i]
        if prices[i] < prices[cheapest]:
            cheapest = i
    return cheapest, total


@part_of_kernel
def _best_reply(body: Body, losses: Array, offsets: Array, weights: Array, work: Program) -> None:
    """Writes the entering column: that of the action which is best against the losses with these weights."""
    size, dimension = losses.shape
    entering, action = work.basis[size], work.basis[size, size + 1 :]
    for k in range(dimension):
        work.blend[k] = 0.0
        for i in range(size):
            work.blend[k] += weights[i] * losses[i, k]
    minimise(body, work.blend, action)
    for i in range(size):
        entering[i] = offsets[i] + dot(losses[i], action)
    entering[size] = -1.0


@part_of_kernel
def _leaving_row(tableau: Array, column: Array, tolerance: float) -> int:
    """The ratio test. It gives −1 if no row limits the entering column."""
    size, row, least = len(tableau) - 1, -1, np.inf
    for i in range(size):
        # The small addition prefers large pivots among ties.
        room = max(tableau[i, size], 0.0) + tolerance / 4
        if room < least * column[i] and column[i] > 1e-11:
            row, least = i, room / column[i]
    return row


@part_of_kernel
def _add_mean_action(work: Program, action: Array) -> None:
    """The player's move is the mean of the basis's actions, with the weights λ."""
    tableau, basis, weights, _ = work
    size, total = len(tableau) - 1, 0.0
    for i in range(size):
        weights[i] = -max(tableau[i, size], 0.0) * basis[i, size]
        total += weights[i]
    for i in range(size):
        for k in range(len(action)):
            action[k] += weights[i] / total * basis[i, size + 1 + k]


@kernel()
def _simplex(
    body: Body,
    losses: Array,
    offsets: Array,
    tolerance: float,
    start: Array,
    work: Program,
    actions: Array,
    mixtures: Array,
) -> None:
    """Writes both players' moves for each row of `offsets`. The first action replies to the weights `start`."""
    tableau, basis, column, _ = work
    size = len(losses)
    prices, entering = tableau[size, :size], basis[size]
    for state in range(len(offsets)):
        _reset(tableau, basis)
        best = -np.inf
        for pivots in range(PIVOTS_PER_LOSS * size):
            cheapest, total = _cheapest_and_total(prices)
            if prices[cheapest] < -1e-15:  # then its slack enters
                for i in range(size + 1):
                    entering[i] = i == cheapest
            else:
                _best_reply(body, losses, offsets[state], prices if pivots else start, work)
                guarantee = dot(entering, prices) / total
                if guarantee > best:
                    best = guarantee
                    for i in range(size):
                        mixtures[state, i] = max(prices[i], 0.0) / total
                if pivots and 1 / total - best <= tolerance:
                    break
            _express(tableau, entering, column)
            row = _leaving_row(tableau, column, tolerance)
            if row < 0:
                break
            copy(entering, basis[row])
            _pivot(tableau, column, row)
        _add_mean_action(work, actions[state])


def _attempt(game: FiniteGame, offsets: Array, tolerance: float, start: Array) -> Solutions:
    """Trusts only the solver's moves: the action bounds each value above, and the mixture below."""
    states, (size, dimension) = len(offsets), game.losses.shape
    tableau, basis = np.zeros((size + 1, size + 1)), np.zeros((size + 1, size + 1 + dimension))
    work = Program(tableau, basis, np.zeros(size + 1), np.zeros(dimension))
    actions, mixtures = np.zeros((states, dimension)), np.zeros((states, size))
    base = offsets.min(axis=1)
    relative = np.ascontiguousarray(offsets - base[:, None])
    # The method needs positive payoffs.
    _simplex(game.body, game.losses, relative + 2, tolerance, start, work, actions, mixtures)
    above = (actions @ game.losses.T + relative).max(axis=1)
    below = (mixtures * relative).sum(axis=1) + game.minima(mixtures @ game.losses)
    errors = np.nan_to_num(np.abs(above - below) / 2, nan=np.inf)
    return Solutions(base + (above + below) / 2, errors, actions, mixtures)


def solve_rounds(game: FiniteGame, offsets: Array, tolerance: float = 1e-11) -> Solutions:
    """A nearly singular basis costs accuracy, so such rounds start again from elsewhere, and ask for less."""
    size = len(game.losses)
    solved = _attempt(game, offsets, tolerance, np.ones(size))
    for attempt in range(1, ATTEMPTS):
        rough = np.flatnonzero(solved.errors > tolerance)
        if not len(rough):
            break
        tolerance *= 1.5
        again = _attempt(game, offsets[rough], tolerance, np.sin(attempt * np.arange(1, size + 1)) ** 2)
        improved = again.errors < solved.errors[rough]
        for result, better in zip(solved, again, strict=True):
            result[rough[improved]] = better[improved]
    if (error := solved.errors.max()) > LARGEST_ERROR:
        raise InaccurateSolve(f"a round's value is only known to {error:.1e} of the largest loss")
    return solved
