"""The states of a game with m losses: how often each has been played.

A state's number depends only on the counts of all losses but the last, so the states after t
rounds are numbered 0 to `layer_size(m, t)` − 1, and one table of successors serves every round.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from hintsight.numerics.arrays import Array


def layer_size(losses: int, rounds: int) -> int:
    return comb(rounds + losses - 1, losses - 1)


class Lattice(NamedTuple):
    """`leading[s]`: state s's counts of all losses but the last. `successors[s, i]`: s after loss i."""

    leading: Array
    successors: Array

    def counts(self, rounds: int) -> Array:
        """One row for each state after this many rounds."""
        leading = self.leading[: layer_size(self.successors.shape[1], rounds)]
        return np.column_stack([leading, rounds - leading.sum(axis=1)])


def lattice(losses: int, rounds: int) -> Lattice:
    """All states up to this many rounds, in the combinatorial number system of their partial sums."""
    # binomials[j][s] = C(s + j − 1, j)
    binomials = [np.minimum(np.arange(rounds + 2), 1)]
    for _ in range(losses - 1):
        binomials.append(np.cumsum(binomials[-1]))
    remainder = np.arange(layer_size(losses, rounds))
    partial_sums = np.zeros((len(remainder), losses), dtype=np.int32)
    successors = np.empty_like(partial_sums)
    successors[:, -1] = remainder
    for j in range(losses - 1, 0, -1):
        partial_sums[:, j] = np.searchsorted(binomials[j], remainder, side="right") - 1
        remainder -= binomials[j][partial_sums[:, j]]
        successors[:, j - 1] = successors[:, j] + binomials[j - 1][partial_sums[:, j] + 1]
    return Lattice(np.diff(partial_sums, axis=1), successors)
