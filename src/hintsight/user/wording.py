"""Counts and vectors in words."""

from itertools import groupby

import numpy as np

from hintsight.numerics.arrays import Array

LONGEST_VECTOR = 4  # that is written out in full


def counted(count: int, noun: str) -> str:
    """Such as "1 round" or "2,048 rounds"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def vector(point: Array) -> str:
    """Its coordinates, in which a run of equal ones is counted if there are many."""
    if 0 < (largest := abs(point).max()) < 0.005:
        scale = 10.0 ** np.ceil(np.log10(largest) - 1e-3)
        return f"{scale:g} × {vector(point / scale)}"
    numbers = [f"{value:.4g}" for value in np.where(abs(point) < 1e-11, 0.0, point)]
    if len(numbers) == 1:
        return numbers[0]
    if len(numbers) > LONGEST_VECTOR:
        if numbers[0] != numbers[1] and numbers[2:] == numbers[:-2]:
            return f"({', '.join(numbers[:LONGEST_VECTOR])}, …)"
        runs = ((number, len(list(run))) for number, run in groupby(numbers))
        numbers = [
            ", ".join([number] * count) if count < 3 else f"{number} {count:,} times"
            for number, count in runs
        ]
    return f"({', '.join(numbers)})"
