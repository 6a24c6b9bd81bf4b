"""A user's losses and hints, and the constants of the theorems that they imply."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.hints.terms import ORTHOGONAL
from hintsight.numerics.arrays import Array, shaped, table
from hintsight.numerics.compiled import kernel, round_kernel
from hintsight.user.rows import refuse_summaries

SAME = 4e-15  # how far apart normalising can leave the coordinates of two equal directions
CELL = 32 * SAME  # the width of the cells in which equal directions are looked for
MOST_PROBES = 64
SMALLEST, LARGEST = 1e-100, 1e100  # lengths whose squares and sums stay in range


@dataclass(frozen=True)
class Rounds:
    """`margins` holds each round's cosine between loss and hint: infinite for a zero loss, NaN for no hint."""

    losses: Array
    hints: Array  # unit vectors, or zero where a round has none
    margins: Array
    loss_bound: float  # G

    @classmethod
    def of(cls, losses: ArrayLike, hints: ArrayLike | None = None) -> "Rounds":
        """Normalises the hints, and makes equal those that only rounding separates. None means no hints."""
        refuse_summaries(losses, "the losses")
        refuse_summaries(hints, "the hints")
        losses = shaped(losses, "the losses")
        hints = np.zeros(losses.shape) if hints is None else shaped(hints, "the hints")
        if losses.shape != hints.shape:
            raise InputError(f"the losses have the shape {losses.shape}, but the hints have {hints.shape}")
        horizon, dimension = losses.shape
        weights = np.random.default_rng(0).uniform(0.5, 1, dimension) / dimension
        known, margins = np.zeros(1 << (2 * horizon).bit_length(), np.int32), np.empty(horizon)
        row, loss_bound = _survey(losses, hints, weights, known, margins, 0, 0.0, False)
        if row < horizon:  # the caller's hints are copied only if one has to change
            hints = hints.copy()
            row, loss_bound = _survey(losses, hints, weights, known, margins, row, loss_bound, True)
        if row < horizon:
            table(losses[: row + 1], "the losses"), table(hints[: row + 1], "the hints")
        if loss_bound and not SMALLEST <= loss_bound <= LARGEST:
            limits = f"between {SMALLEST:g} and {LARGEST:g}"
            raise InputError(f"the largest loss has norm {loss_bound:.3g}: scale the losses to {limits}")
        return cls(losses, hints, margins, loss_bound)

    @cached_property
    def margin(self) -> float | None:
        """The smallest margin, or None if no round has both a hint and a loss."""
        least = float(np.fmin.reduce(self.margins))
        return least if math.isfinite(least) else None

    @cached_property
    def least_positive_margin(self) -> float:
        """The α of a learner that needs one: it must still play when some hints are wrong."""
        if self.margin is not None and self.margin > 0:
            return self.margin
        return float(self.margins.min(where=self.margins > 0, initial=1))

    @cached_property
    def wrong_rows(self) -> Array:
        """Counted from 1."""
        return np.flatnonzero(self.margins <= 0) + 1

    @cached_property
    def rows_without_hint(self) -> Array:
        return np.flatnonzero(np.isnan(self.margins)) + 1


@round_kernel
def _survey(
    losses: Array,
    hints: Array,
    weights: Array,
    known: Array,
    margins: Array,
    start: int,
    largest: float,
    edit: bool,
) -> tuple[int, float]:
    """One pass for all there is to know of a round, since on long games memory is slower than arithmetic.

    Returns the largest loss so far, and the row where it stopped: one that is not finite or, unless it may
    `edit`, one whose hint must change.
    """
    for row in range(start, len(losses)):
        loss, hint = losses[row], hints[row]
        loss_square, hint_square, along, projection = _products(loss, hint, weights)
        norm = math.sqrt(loss_square) if SMALLEST < loss_square < LARGEST else _careful_length(loss)
        if not abs(hint_square - 1) <= SAME / 2 and (hint_square or _largest(hint)):
            if not edit or (not math.isfinite(hint_square) and math.isnan(_largest(hint))):
                return row, largest
            _normalise(hint, hint_square)
            _, hint_square, along, projection = _products(loss, hint, weights)
        if math.isnan(norm):
            return row, largest
        twin = hints[_first_alike(hints, row, projection, known)]
        if _differences(hint, twin, 0.0):
            if not edit:
                return row, largest
            for i in range(len(hint)):
                hint[i] = twin[i]
        cosine = max(min(along / norm, 1.0), -1.0)
        margins[row] = cosine if abs(cosine) > ORTHOGONAL else 0.0
        if norm == 0 or hint_square == 0:
            margins[row] = math.nan if norm else math.inf
        largest = max(largest, norm)
    return len(losses), largest


@round_kernel
def _first_alike(hints: Array, row: int, projection: float, known: Array) -> int:
    """The first row whose hint only rounding separates from this one. `known` is a hash table of rows.

    Its key is the cell that holds the hint's `projection` on a random line. Near a cell's edge both are tried.
    """
    cell = (projection + 2) / CELL
    low, high = (projection + 2 - 2 * SAME) / CELL, (projection + 2 + 2 * SAME) / CELL
    for key in (int(low) + int(high) - int(cell), int(cell)):
        for probe in range(MOST_PROBES):
            slot = ((key * 0x5851F42D4C957F2D >> 32) + probe) & (len(known) - 1)
            if not known[slot]:
                break
            if not _differences(hints[row], hints[known[slot] - 1], SAME):
                return known[slot] - 1
    if not known[slot]:
        known[slot] = row + 1
    return row


@kernel(forceinline=True, fastmath={"reassoc"})
def _products(loss: Array, hint: Array, weights: Array) -> tuple[float, float, float, float]:
    loss_square = hint_square = along = projection = 0.0
    for i in range(len(loss)):
        loss_square += loss[i] * loss[i]
        hint_square += hint[i] * hint[i]
        along += loss[i] * hint[i]
        projection += weights[i] * hint[i]
    return loss_square, hint_square, along, projection


@round_kernel
def _differences(hint: Array, other: Array, tolerance: float) -> int:
    count = 0
    for i in range(len(hint)):
        count += abs(hint[i] - other[i]) > tolerance
    return count


@round_kernel
def _largest(vector: Array) -> float:
    """The largest size of an entry, and NaN if one is not finite."""
    largest = 0.0
    for entry in vector:
        if not math.isfinite(entry):
            return math.nan
        largest = max(largest, abs(entry))
    return largest


@round_kernel
def _careful_length(vector: Array) -> float:
    """With no square that could overflow or vanish."""
    largest, square = _largest(vector), 0.0
    for entry in vector:
        square += (entry / largest) ** 2
    return largest * math.sqrt(square) if largest else 0.0


@round_kernel
def _normalise(hint: Array, square: float) -> None:
    if not SMALLEST < square < LARGEST:
        largest = _largest(hint)
        for i in range(len(hint)):
            hint[i] /= largest
        square = _careful_length(hint) ** 2
    for i in range(len(hint)):
        hint[i] /= math.sqrt(square)
