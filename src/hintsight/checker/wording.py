"""Rounds in words."""

from collections.abc import Iterator

import numpy as np

from hintsight.checker.rules import Rules
from hintsight.numerics.arrays import Array

LONGEST_PERIOD, MOST_STRETCHES, MOST_ROWS = 4, 4, 5
LONGEST_VECTOR = 4


def in_words(hints: Array, losses: Array, rules: Rules) -> str:
    """Every round, if a short phrase can tell them, and else what they have in common."""
    stretches = list(_stretches(np.hstack([hints, losses]).round(12)))
    sparse = (
        rules.dimension <= LONGEST_VECTOR or np.count_nonzero([hints, losses], axis=2).max() <= LONGEST_VECTOR
    )
    if not sparse or len(stretches) > MOST_STRETCHES or sum(period for _, period, _ in stretches) > MOST_ROWS:
        return _summary(hints, losses, rules)
    one_hint, parts = bool((hints == hints[0]).all()), []
    for start, period, length in stretches:
        rows = [
            _vector(losses[row]) + ("" if one_hint else f" under the hint {_vector(hints[row])}")
            for row in range(start, start + period)
        ]
        what = f"the loss {rows[0]}" if period == 1 else f"the losses {' and '.join(rows)} in turn"
        parts.append(what + (f" for {length:,} rounds" if length > 1 else ""))
    return (f"under the hint {_vector(hints[0])}, " if one_hint else "") + ", then ".join(parts)


def _stretches(rows: Array) -> Iterator[tuple[int, int, int]]:
    """The start, period and length of each stretch that repeats itself, until there are too many to tell."""
    start = 0
    for _ in range(MOST_STRETCHES + 1):
        if not len(rest := rows[start:]):
            return
        best_period, best_length = 1, 1
        for period in range(1, min(LONGEST_PERIOD, len(rest) - 1) + 1):
            length = period + int(np.argmin(np.append((rest[period:] == rest[:-period]).all(axis=1), False)))
            if length > max(best_length, 2 * period - 2, period):
                best_period, best_length = period, length
        yield start, best_period, best_length
        start += best_length


def _summary(hints: Array, losses: Array, rules: Rules) -> str:
    count, norms = len(np.unique(hints, axis=0)), np.linalg.norm(losses, axis=1)
    least, most = f"{norms.min():.2g}", f"{norms.max():.2g}"
    words = f"{len(hints):,} round{'s' * (len(hints) > 1)} with "
    words += "one hint" if count == 1 else f"{count:,} distinct hints"
    words += f" and losses of norm {least if least == most else f'{least} to {most}'}"
    if (wrong := np.flatnonzero(~rules.are_right(hints, losses))).size:
        words += f", where the hint is wrong in round {wrong[0] + 1:,}" + f" and {wrong.size - 1:,} more" * (
            wrong.size > 1
        )
    return words


def _vector(vector: Array) -> str:
    if 0 < (norm := np.linalg.norm(vector)) < 0.005:
        scale = 10.0 ** np.ceil(np.log10(norm) - 1e-3)
        return (
            f"{scale:g} × {_vector(vector / scale)}"
            if len(vector) <= LONGEST_VECTOR
            else f"{scale:g} × ({_vector(vector / scale)})"
        )
    numbers = [f"{value:.4g}" for value in vector.round(12) + 0.0]
    if len(vector) <= LONGEST_VECTOR:
        return f"({', '.join(numbers)})"
    terms = (f"{number}·e{axis}" for axis, number in enumerate(numbers, 1) if number != "0")
    return " + ".join(terms).replace("+ -", "- ") or "0"
