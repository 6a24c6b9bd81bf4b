"""A user's losses and hints, and the constants of the theorems that they imply."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array, table

BLOCK_NUMBERS = 2**16  # worked on at once, so that temporaries stay in the processor's cache
ROUNDING = 2e-15  # how far apart normalising can leave the coordinates of two equal directions
LOSS_RANGE = 1e-100, 1e100  # of G, within which squares and sums stay in range


@dataclass(frozen=True)
class Rounds:
    """`margins` holds each round's cosine between loss and hint, and is infinite for a zero loss."""

    losses: Array
    hints: Array  # unit vectors
    margins: Array
    loss_bound: float  # G

    @classmethod
    def of(cls, losses: ArrayLike, hints: ArrayLike) -> "Rounds":
        losses, hints = table(losses, "the losses"), table(hints, "the hints")
        if losses.shape != hints.shape:
            raise InputError(f"the losses have the shape {losses.shape}, but the hints have {hints.shape}")
        units, margins, loss_bound = np.empty(hints.shape), np.empty(len(hints)), 0.0
        for rows in blocks(hints):
            units[rows], lengths = _directions(hints[rows])
            if not lengths.all():
                raise InputError(f"the hint in row {rows.start + lengths.argmin() + 1} is zero: no direction")
        for coordinate in units.T:
            _merge_close_values(coordinate)
        for rows in blocks(losses):
            directions, lengths = _directions(losses[rows])
            cosines = np.einsum("ti,ti->t", directions, units[rows]).clip(-1, 1)
            margins[rows] = np.where(lengths > 0, cosines * (abs(cosines) > 4 * ROUNDING) + 0.0, np.inf)
            loss_bound = max(loss_bound, float(lengths.max()))
        if loss_bound and not LOSS_RANGE[0] <= loss_bound <= LOSS_RANGE[1]:
            limits = "between {:g} and {:g}".format(*LOSS_RANGE)
            raise InputError(f"the largest loss has norm {loss_bound:.3g}: scale the losses to {limits}")
        return cls(losses, units, margins, loss_bound)

    @property
    def margin(self) -> float | None:
        """The smallest margin, or None if every loss is zero."""
        return float(self.margins.min()) if self.loss_bound else None


def blocks(table: Array) -> list[slice]:
    size = max(BLOCK_NUMBERS // table[0].size, 1)
    return [slice(start, start + size) for start in range(0, len(table), size)]


def _directions(vectors: Array) -> tuple[Array, Array]:
    """Unit vectors and lengths, with no square that could overflow or vanish."""
    largest = reduce(np.maximum, abs(vectors).T)  # ten times quicker than max(axis=1) on short rows
    scaled = vectors / np.where(largest > 0, largest, 1)[:, None]
    norms = np.sqrt(np.einsum("ti,ti->t", scaled, scaled))
    with np.errstate(over="ignore"):
        return scaled / np.maximum(norms, 1)[:, None], largest * norms


def _merge_close_values(values: Array) -> None:
    """Gives values that only rounding separates the least of them. A grid would split some at its lines."""
    distinct = np.unique(values)
    followers = np.flatnonzero(np.diff(distinct) <= ROUNDING) + 1
    if followers.size:
        starts_run = np.diff(followers, prepend=-1) > 1
        old, new = distinct[followers], distinct[np.maximum.accumulate((followers - 1) * starts_run)]
        new = np.where(old - new <= 2 * ROUNDING, new, old)  # a long run is a continuum, not one value
        for rows in blocks(values):
            nearest = np.searchsorted(old, values[rows]).clip(max=len(old) - 1)
            values[rows] = np.where(old[nearest] == values[rows], new[nearest], values[rows])
