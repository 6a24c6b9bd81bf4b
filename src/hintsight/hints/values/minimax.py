"""The exact minimax regret over T rounds, by backward induction on the losses' counts.

The hint is fixed, so it tells the player no more than the loss set does. With cumulative loss L,
V_T(L) = −min L·x and V_t(L) = min over x of max over c of c·x + V_{t+1}(L + c). The value is V_0(0).
"""

from bisect import bisect_right
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, LpBall, Polytope
from hintsight.hints.values.dichotomy import Branch, best_hint, decide, is_polyhedral
from hintsight.hints.values.finite_game import ROUNDING, FiniteGame, as_losses
from hintsight.hints.values.lattice import lattice, layer_size
from hintsight.hints.values.one_round import solve_rounds
from hintsight.hints.values.two_losses import recede, tabulate
from hintsight.numerics.arrays import BATCH, Array, blocks
from hintsight.numerics.progress import Progress, silent

MAX_TWO_LOSS_HORIZON = 200_000
MAX_OPERATIONS = 6e10
MAX_NUMBERS_STORED = 5e7
SAVED_LAYERS = 128


def _width(game: FiniteGame) -> int:
    """The numbers that one state takes up while it is solved."""
    vertices = len(game.action_set.vertices) if isinstance(game.action_set, Polytope) else 0
    return sum(game.losses.shape) + vertices


def _final_values(game: FiniteGame, counts: Array) -> Array:
    batches = blocks(len(counts), BATCH // _width(game))
    return np.concatenate([-game.minima(counts[rows] @ game.losses) for rows in batches])


def longest_horizon(game: FiniteGame) -> int:
    """The most rounds that fit in about a minute and 1 GB."""
    size, dimension = game.losses.shape
    if size <= 2:
        return MAX_TWO_LOSS_HORIZON
    pivots = min(size, dimension + 1) * (2 if is_polyhedral(game.action_set) else 15)
    operations = pivots * (100 + size**2 + dimension * _width(game))

    def too_large(horizon: int) -> bool:
        states = layer_size(size + 1, horizon - 1)
        stored = states + 2 * size * layer_size(size, horizon)
        return states * operations > MAX_OPERATIONS or stored > MAX_NUMBERS_STORED

    return bisect_right(range(1, MAX_TWO_LOSS_HORIZON), False, key=too_large)


def check_horizon(horizon: int, game: FiniteGame | None = None) -> None:
    if not (horizon >= 1 and horizon % 1 == 0):
        raise InputError(f"the horizon must be a whole number of rounds, at least 1, not {horizon}")
    if game and horizon > longest_horizon(game):
        raise InputError(
            f"horizon {horizon:,} is too long for an exact value: with {len(game.losses)} losses on this set"
            f" the limit is {longest_horizon(game):,}"
        )


class TwoLossValues:
    """Keeps a few layers of values, and recomputes what lies between them on demand."""

    def __init__(self, game: FiniteGame, horizon: int, progress: Progress) -> None:
        self.round_value, self.horizon = tabulate(game), horizon
        self.stride, self.error = ceil(horizon / SAVED_LAYERS), 0.0
        self.layers = {horizon: _final_values(game, lattice(2, horizon).counts(horizon))}
        # A change of signs maps an L_p ball to itself. If it swaps the losses, half of each layer mirrors the rest.
        mirrored = isinstance(game.action_set, LpBall) and np.array_equal(*np.abs(game.losses))
        later = horizon
        for rounds in reversed(range(0, horizon, self.stride)):
            copied = (rounds + 1) // 2 if mirrored else 0
            values, error = recede(self.round_value, self.layers[later][: later + 1 - copied], later - rounds)
            self.layers[rounds] = np.concatenate([values, values[:copied][::-1]])
            self.error, later = self.error + error, rounds
            progress(1 - (rounds / horizon) ** 2)

    def successor(self, state: int, loss: int) -> int:
        return state + 1 - loss

    def after(self, rounds: int, state: int) -> Array:
        """The value after each loss, from this state of this many rounds."""
        later = min((rounds // self.stride + 1) * self.stride, self.horizon)
        cone = self.layers[later][state : state + later - rounds + 1]
        return recede(self.round_value, cone, later - rounds - 1)[0][::-1]


class ManyLossValues:
    """Solves a round at every state, and keeps every value."""

    def __init__(self, game: FiniteGame, horizon: int, progress: Progress) -> None:
        size = len(game.losses)
        states = lattice(size, horizon)
        self.successors, self.error = states.successors, 0.0
        self.layers = {horizon: _final_values(game, states.counts(horizon))}
        done, total = 0, layer_size(size + 1, horizon - 1)
        for rounds in reversed(range(horizon)):
            later, values, error = self.layers[rounds + 1], np.empty(layer_size(size, rounds)), 0.0
            for rows in blocks(len(values), BATCH // _width(game)):
                solved = solve_rounds(game, later[self.successors[rows]])
                values[rows], error = solved.values, max(error, solved.errors.max())
                done += len(solved.values)
                progress(done / total)
            self.layers[rounds] = values
            self.error += error + 4 * np.finfo(float).eps * np.abs(later).max()

    def successor(self, state: int, loss: int) -> int:
        return self.successors[state, loss]

    def after(self, rounds: int, state: int) -> Array:
        """The value after each loss, from this state of this many rounds."""
        return self.layers[rounds + 1][self.successors[state]]


def backward_induction(
    game: FiniteGame, horizon: int, progress: Progress = silent
) -> TwoLossValues | ManyLossValues:
    check_horizon(horizon, game)
    method = TwoLossValues if len(game.losses) == 2 else ManyLossValues
    return method(game, int(horizon), progress)


@dataclass(frozen=True)
class Minimax:
    """The minimax regret, within `error`. `hint` has margin α = `margin`, and is None if no hint is valid."""

    value: float
    error: float
    certificate: Branch
    hint: Array | None
    margin: float

    @property
    def trivial(self) -> bool:
        return self.certificate.trivial


def minimax(action_set: ActionSet, losses: ArrayLike, horizon: int, progress: Progress = silent) -> Minimax:
    """Decides the dichotomy and computes the game's value. `progress` gets the share of work done."""
    check_horizon(horizon)
    table = as_losses(action_set, losses)
    certificate = decide(action_set, table)
    if certificate.trivial:
        return Minimax(0.0, 0.0, certificate, *best_hint(table))
    game = FiniteGame.of(action_set, table).without_dominated_losses()
    value, error = 0.0, 2 * ROUNDING * horizon
    # One loss is left when the others are smaller than its rounding error.
    if len(game.losses) > 1:
        values = backward_induction(game, horizon, progress)
        value, error = max(values.layers[0][0], 0), error + values.error
    return Minimax(float(value * game.scale), float(error * game.scale), certificate, *best_hint(table))
