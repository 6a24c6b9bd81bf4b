"""Dual averaging's update as a convex program on a grid, which knows nothing of the solution's form."""

import warnings

import cvxpy as cp
import numpy as np

from hintsight.arrays import Array


def solve_update(exponent: Array, p: float) -> tuple[Array, float]:
    """The x that minimises ⟨F, x⟩ + ψ(x) on equally likely points, from F there, with p = 1 for the entropy.

    Also returns a bound on its L¹ distance to the true minimiser that does not trust the solver: ψ is
    1-strongly convex, so the distance is at most √(2·gap) for the duality gap.
    """
    count = len(exponent)
    x = cp.Variable(count, nonneg=True)
    if p == 1:
        regulariser = -cp.sum(cp.entr(x))
    else:
        regulariser = count * cp.square(cp.pnorm(x, p) / count ** (1 / p)) / (2 * (p - 1))
    with warnings.catch_warnings(action="ignore"):
        problem = cp.Problem(cp.Minimize(exponent @ x + regulariser), [cp.sum(x) == count])
        problem.solve(cp.CLARABEL, tol_gap_abs=1e-12, tol_gap_rel=1e-12, tol_feas=1e-12)
    density = np.maximum(x.value, 1e-300)
    density /= density.mean()
    if p == 1:
        gradient = exponent + np.log(density)
    else:
        gradient = exponent + np.mean(density**p) ** (2 / p - 1) * density ** (p - 1) / (p - 1)
    return density, float(np.sqrt(2 * np.mean(density * (gradient - gradient.min()))))
