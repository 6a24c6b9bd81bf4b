"""An instance of Theorem 5.1, in rational arithmetic."""

from itertools import pairwise

from flint import fmpq

from hintsight.audit.certificates import Proved

CORNERS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)]  # once round the L₁ ball


def _round_value(after_first: fmpq, after_second: fmpq) -> fmpq:
    """The least of max(x₁ + after_first, x₂ + after_second) over the L₁ ball.

    It lies at a corner, or at the point of an edge where the two terms are equal.
    """
    outcomes = [(x1 + after_first, x2 + after_second) for x1, x2 in CORNERS]
    candidates = [max(outcome) for outcome in outcomes]
    for (a1, a2), (b1, b2) in pairwise(outcomes):
        if (a1 - a2) * (b1 - b2) < 0:
            share = (a1 - a2) / ((a1 - a2) - (b1 - b2))
            candidates.append(a1 + share * (b1 - a1))
    return min(candidates)


def two_experts(horizon: int) -> Proved:
    """Backward induction on how often the loss e₁ has come, against e₂."""
    # The best fixed action is minus the loss that came more often.
    values = [fmpq(max(count, horizon - count)) for count in range(horizon + 1)]
    while len(values) > 1:
        values = [_round_value(more, same) for same, more in pairwise(values)]
    (value,) = values
    return Proved(
        rf"On the $L_1$ ball with the losses $e_1$ and $e_2$ and the fixed hint $(1, 1)/\sqrt{{2}}$, every learner can "
        rf"be forced to a regret of at least $\sqrt{{T/8}}$ in $T = {horizon}$ rounds.",
        value > 0 and value**2 >= fmpq(horizon, 8),
        {"value": str(value)},
    )
