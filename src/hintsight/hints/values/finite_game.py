"""A set and finitely many losses, moved and scaled so that every loss lies in [−1, 1]."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, Polytope
from hintsight.geometry.hull import hull_weights
from hintsight.geometry.oracles import POLYTOPE, Body, minimise_each
from hintsight.numerics.arrays import Array, table

MAX_EXTREME_LOSSES = 500
ROUNDING = 1e-14


class InaccurateSolve(ArithmeticError):
    """A solution failed the check that follows every solve."""


def as_losses(action_set: ActionSet, losses: ArrayLike) -> Array:
    rows = table(losses, "the losses")
    if rows.shape[1] != action_set.dimension:
        raise InputError(f"the losses have dimension {rows.shape[1]}, but the set has {action_set.dimension}")
    return rows


def loss_sizes(action_set: ActionSet, losses: Array) -> Array:
    """A bound on |c·x| over a centred set, and on the terms whose rounding errors add up in it."""
    if isinstance(action_set, Polytope):
        return np.abs(losses) @ np.abs(action_set.vertices).max(axis=0)
    return action_set.support(losses)


def first_largest(values: Array) -> int:
    """An argmax that another processor's rounding does not change, for values in units of the losses."""
    return int(np.argmax(values >= values.max() - 1e-13 * max(np.abs(values).max(), 1)))


@dataclass(frozen=True, eq=False)
class FiniteGame:
    """Regret does not change when the set moves, and it is linear in the losses' common `scale`.

    `losses[i]` is row `rows[i]` of the given table over `scale`. The given set is `action_set + centre`.
    """

    action_set: ActionSet
    centre: Array
    losses: Array
    rows: Array
    scale: float

    @classmethod
    def of(cls, action_set: ActionSet, losses: ArrayLike) -> "FiniteGame":
        """Drops repeated losses, and zero ones: a wasted round never helps the adversary."""
        table = as_losses(action_set, losses)
        centre = np.zeros(action_set.dimension)
        if isinstance(action_set, Polytope):
            centre = (action_set.vertices.min(axis=0) + action_set.vertices.max(axis=0)) / 2
            action_set = Polytope(action_set.vertices - centre)
        sizes = loss_sizes(action_set, table)
        rows = np.sort(np.unique(table, axis=0, return_index=True)[1])
        rows = rows[sizes[rows] > 0]
        scale = float(sizes.max()) if len(rows) else 1.0
        return cls(action_set, centre, table[rows] / scale, rows, scale)

    @property
    def body(self) -> Body:
        # Minimising needs no facets, and a polytope can have too many to find.
        if isinstance(self.action_set, Polytope):
            return Body(POLYTOPE, 0.0, self.action_set.vertices, np.empty((0, 0)))
        return self.action_set.body

    def minimisers(self, losses: Array) -> Array:
        rows = np.array(losses, dtype=float, order="C", ndmin=2)
        actions = np.empty_like(rows)
        minimise_each(self.body, rows, actions, np.empty(len(rows)))
        return actions.reshape(losses.shape)

    def minima(self, losses: Array) -> Array:
        """min c·x over the set, for each row c."""
        return -self.action_set.support(-losses)

    def without_dominated_losses(self) -> "FiniteGame":
        """Values are convex in the cumulative loss, so a blend of other losses and zero is never needed."""

        def dominated(index: int, others: list[int]) -> bool:
            points = np.vstack([self.losses[others], np.zeros_like(self.centre)])
            unit, loss = np.abs(self.losses[index]).max(), self.losses[index]
            blend = hull_weights(points / unit, loss / unit) @ points
            return bool(loss_sizes(self.action_set, loss - blend) <= ROUNDING)

        kept: list[int] = []
        for index in np.argsort(-loss_sizes(self.action_set, self.losses), kind="stable"):
            if not kept or not dominated(index, kept):
                kept.append(index)
            if len(kept) > MAX_EXTREME_LOSSES:
                raise InputError(f"the exact value is limited to {MAX_EXTREME_LOSSES} extreme losses")
        for index in kept[::-1]:
            if dominated(index, [other for other in kept if other != index]):
                kept.remove(index)
        return replace(self, losses=self.losses[sorted(kept)], rows=self.rows[sorted(kept)])
