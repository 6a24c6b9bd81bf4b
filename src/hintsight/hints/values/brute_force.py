"""The whole game tree as one convex program: an independent check on backward induction."""

import warnings
from itertools import product
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.sparse import csr_array

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall, Polytope
from hintsight.hints.values.finite_game import InaccurateSolve
from hintsight.numerics.arrays import Array

MAX_SEQUENCES = 5000
WIDEST_BRACKET = 1e-5


def _loss_matrix(losses: Array, horizon: int) -> tuple[csr_array, Array]:
    """Maps one action for each history to each sequence's total loss. Also each sequence's Σc."""
    size, dimension = losses.shape
    sequences = np.array(list(product(range(size), repeat=horizon)))
    histories = np.zeros_like(sequences)
    for t in range(1, horizon):
        histories[:, t] = histories[:, t - 1] * size + sequences[:, t - 1] + 1
    columns = histories[:, :, None] * dimension + np.arange(dimension)
    rows = np.repeat(np.arange(len(sequences)), horizon * dimension)
    return csr_array((losses[sequences].ravel(), (rows, columns.ravel()))), losses[sequences].sum(axis=1)


def tree_value(action_set: LpBall | Polytope, losses: Array, horizon: int) -> tuple[float, float]:
    """Lower and upper bounds on the minimax regret, both recomputed from the solver's strategies."""
    if len(losses) ** horizon > MAX_SEQUENCES:
        raise InputError(f"brute force is limited to {MAX_SEQUENCES:,} sequences of losses")
    matrix, totals = _loss_matrix(losses, horizon)
    histories, best = matrix.shape[1] // action_set.dimension, -action_set.support(-totals)
    variable: Any
    if isinstance(action_set, Polytope):
        variable = cp.Variable((histories, len(action_set.vertices)), nonneg=True)
        actions, feasible = variable @ action_set.vertices, [cp.sum(variable, axis=1) == 1]
    else:
        actions = variable = cp.Variable((histories, action_set.dimension))
        p: Any = action_set.p
        feasible = [cp.pnorm(action, p) <= 1 for action in variable]
    value = cp.Variable()
    guarantee = matrix @ cp.vec(actions, order="C") - best <= value
    # The bracket below judges the solve, not the solver's own report.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        cp.Problem(cp.Minimize(value), [guarantee, *feasible]).solve(solver=cp.CLARABEL)

    if isinstance(action_set, Polytope):
        variable.value = variable.value / variable.value.sum(axis=1, keepdims=True)
    else:
        variable.value = variable.value / np.maximum(action_set.gauge(variable.value), 1)[:, None]
    upper = float((matrix @ actions.value.ravel() - best).max())
    # The multipliers are the adversary's distribution over sequences: respond to it exactly.
    chances = np.maximum(guarantee.dual_value, 0) / np.maximum(guarantee.dual_value, 0).sum()
    expected_losses = (chances @ matrix).reshape(histories, -1)
    lower = float(-action_set.support(-expected_losses).sum() - chances @ best)
    if not abs(upper - lower) <= WIDEST_BRACKET * np.abs(best).max():
        raise InaccurateSolve(f"the game tree's value is only known to lie in [{lower:.6g}, {upper:.6g}]")
    return lower, upper
