"""Theorems 1 and 2 of the full Hedge paper fail as printed, in interval arithmetic. Here M = n = 1.

One loss ℓ with the minimum 0 is played in every round, so round t costs the mean of ℓ under the density
∝ exp(−aℓ), with a = (t − 1)·η_t. That mean falls with a, and a grows with t. So no round of a block costs
less than its last, which gives a floor under the regret.
"""

from collections.abc import Callable

from flint import arb, fmpq

from hintsight.audit.certificates import Proved


def _compare(
    where: str,
    mean: Callable[[arb], arb],
    distance_term: arb,
    fatness: arb,
    scale: str,
    decay: str,
    rounds: int,
) -> Proved:
    theta, alpha = arb(fmpq(scale)), arb(fmpq(decay))

    def rate(t: int) -> arb:
        return theta * arb(t) ** -alpha * arb(t).log().sqrt()

    floor, done = arb(0), 1
    while done < rounds:
        last = min(done + 1 + done // 500, rounds)
        floor += (last - done) * mean((last - 1) * rate(last))
        done = last
    eta = rate(rounds)
    bound = (
        rounds * eta / (8 * (1 - alpha)) + distance_term + (rounds / fatness).log() / eta
    )  # equation (10), times t
    return Proved(
        rf"{where}, with $\theta = {scale}$ and $\alpha = {decay}$, {rounds} rounds cost more than the bound.",
        floor > bound,
        {"floor under the regret": str(floor), "bound": str(bound)},
    )


def funnel(steepness: int, scale: str, decay: str, rounds: int) -> Proved:
    """ℓ(s) = min(1, L·s) on [0, 1], which is convex. There equation (10) is Theorem 1's equation (8)."""
    inside = 1 / arb(steepness)

    def mean(a: arb) -> arb:
        outside, slope = (1 - inside) * (-a).exp(), -(-a).expm1() / a
        return (outside + inside * (slope - (-a).exp()) / a) / (outside + inside * slope)

    where = rf"On $[0, 1]$ against $\ell(s) = \min({steepness} s, 1)$"
    return _compare(where, mean, arb(steepness), arb(1), scale, decay, rounds)


def island(digits: int, scale: str, decay: str, rounds: int) -> Proved:
    """S is [−v, 0] ∪ [1, 2 − v] with v = 10^(−digits), and ℓ is 0 on the first part and 1 on the second."""
    share = arb(10) ** -digits

    def mean(a: arb) -> arb:
        return 1 / (1 + share / (1 - share) * a.exp())

    where = rf"Where the best points are an island with $v = 10^{{-{digits}}}$"
    return _compare(where, mean, arb(2), share, scale, decay, rounds)
