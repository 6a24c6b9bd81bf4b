"""Dual averaging's update as a convex program on a grid, for checking the densities that are played."""

import warnings

import cvxpy as cp
import numpy as np

from hintsight.numerics.arrays import Array


def solve_update(exponent: Array, p: float) -> tuple[Array, float]:
    """The x that minimises ⟨F, x⟩ + ψ(x) on equally likely points, from F there, with p = 1 for the entropy.

    Also returns a bound on its L¹ distance to the true minimiser that does not trust the solver: ψ is
    1-strongly convex, so the distance is at most √(2·gap) for the duality gap.
    """
    count = len(exponent)
    x = cp.Variable(count, nonneg=True)
    if p == 1:
        regulariser = -cp.sum(cp.entr(x)) / count
    else:
        regulariser = (cp.square(cp.pnorm(x, p) / count ** (1 / p)) - 1) / (2 * (p - 1))  # type: ignore[arg-type]
    objective, mass = exponent @ x / count + regulariser, cp.sum(x) == count
    with warnings.catch_warnings(action="ignore"):
        cp.Problem(cp.Minimize(count * objective), [mass]).solve(cp.CLARABEL, tol_gap_rel=1e-11)
    density = np.maximum(np.asarray(x.value), 0)
    x.value = density = density / density.mean()

    # Any multiplier ν of the mass gives the floor ν − ψ*(ν − F).
    level = -float(mass.dual_value)
    if p == 1:
        conjugate = np.exp(level - exponent - 1).mean()
    else:
        q = p / (p - 1)
        conjugate = ((p - 1) * np.mean(np.maximum(level - exponent, 0) ** q) ** (2 / q) + 1 / (p - 1)) / 2
    return density, float(np.sqrt(2 * abs(objective.value - level + conjugate)))
