"""How long the games with exact values are, and what they cost. Planning reads this, so it needs no NumPy."""

from typing import Annotated

from pydantic import Field

from hintsight.study import Count

# Exact values take quadratic time.
ExactHorizon = Annotated[Count, Field(le=200_000)]


def played_horizon(horizon: int) -> int:
    """A learner's exact worst case plays a round where a value takes a few multiplications."""
    return max(horizon // 16, 1)


def value_seconds(horizon: int) -> float:
    """The rough cost of one curve of values on two losses."""
    return 1 + 1e-9 * horizon**2


def contest_seconds(horizon: int) -> float:
    """The rough cost of the learners' games against the minimax adversary."""
    return 2 + 1e-3 * horizon + 2e-7 * horizon**2
