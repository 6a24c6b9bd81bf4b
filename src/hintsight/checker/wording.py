"""Rounds in words."""

from typing import NamedTuple

import numpy as np

from hintsight.checker.rules import Rules
from hintsight.numerics.arrays import Array

LONGEST_PERIOD, MOST_ROWS = 4, 5
LONGEST_VECTOR, MOST_NUMBERS = 4, 40
LONGEST_TOLD = 2000  # stretches that are looked through


class Stretch(NamedTuple):
    """Rounds that repeat the first `period` of them."""

    start: int
    period: int
    length: int


def stretches(hints: Array, losses: Array) -> list[Stretch]:
    rows, start = np.hstack([hints, losses]).round(12), 0
    periods = range(1, min(LONGEST_PERIOD, len(rows) - 1) + 1)
    breaks = {p: np.flatnonzero(np.append((rows[p:] != rows[:-p]).any(axis=1), [True] * p)) for p in periods}
    found: list[Stretch] = []
    while start < len(rows) and len(found) < LONGEST_TOLD:
        best = Stretch(start, 1, 1)
        for period, ends in breaks.items():
            length = min(period + int(ends[np.searchsorted(ends, start)]), len(rows)) - start
            if length > max(best.length, 2 * period - 2, period):
                best = Stretch(start, period, length)
        found.append(best)
        start += best.length
    return found


def in_words(hints: Array, losses: Array, rules: Rules) -> str:
    """Every round, if a short phrase can tell them. Else what they have in common, and what most of them are."""
    parts, one_hint = stretches(hints, losses), bool((hints == hints[0]).all())

    def rows(part: Stretch) -> range:
        return range(part.start, part.start + part.period)

    def can_tell(chosen: list[Stretch]) -> bool:
        told = [row for part in chosen for row in rows(part)]
        numbers = int(np.count_nonzero(np.round([hints[told], losses[told]], 12)))
        return len(told) <= MOST_ROWS and numbers <= MOST_NUMBERS

    def tell(part: Stretch, with_hints: bool) -> str:
        each = [
            _vector(losses[row]) + f" under the hint {_vector(hints[row])}" * with_hints for row in rows(part)
        ]
        return f"the loss {each[0]}" if part.period == 1 else f"the losses {' and '.join(each)} in turn"

    if can_tell(parts):
        told = (
            tell(part, not one_hint) + f" for {part.length:,} rounds" * (part.length > 1) for part in parts
        )
        return f"under the hint {_vector(hints[0])}, " * one_hint + ", then ".join(told)
    words, main = _summary(hints, losses, rules), max(parts, key=lambda part: part.length)
    if 3 * main.length >= len(hints) and can_tell([main]):
        words += (
            f", of which rounds {main.start + 1:,} to {main.start + main.length:,} play {tell(main, True)}"
        )
    return words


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
    """By its coordinates, or as a sum of axes if most are zero."""
    if 0 < (norm := np.linalg.norm(vector)) < 0.005:
        scale = 10.0 ** np.ceil(np.log10(norm) - 1e-3)
        return f"{scale:g} × {_vector(vector / scale)}"
    numbers = [f"{value:.4g}" for value in vector.round(12) + 0.0]
    if len(vector) <= LONGEST_VECTOR or 2 * numbers.count("0") < len(vector):
        return f"({', '.join(numbers)})"
    terms = (f"{number}·e{axis}" for axis, number in enumerate(numbers, 1) if number != "0")
    return f"({' + '.join(terms).replace('+ -', '- ') or 0})"
