"""Three bounds on Hedge's poster that fail as printed, in interval arithmetic. Losses lie in [0, 1]."""

from flint import arb, fmpq

from hintsight.audit.certificates import Proved


def _broken(statement: str, regret: arb, bound: arb) -> Proved:
    return Proved(statement, regret > bound, {"regret": str(regret), "bound": str(bound)})


def long_line(length: int, rate: str, rounds: int) -> Proved:
    """Zero losses give zero regret. Against Lebesgue's measure, the uniform density has the entropy −ln(length)."""
    eta = arb(fmpq(rate))
    return _broken(
        rf"On $[0, {length}]$ with {rounds} zero losses and $\eta = {rate}$, the basic bound is negative.",
        arb(0),
        rounds * eta / 2 - arb(length).log() / eta,
    )


def large_last_rate(rate: str, rounds: int) -> Proved:
    """ℓ(s) = s on [0, 1], with η_(T+1) = 1. The rival is uniform on [0, 1/T]: it pays ½, and has the entropy ln T."""
    eta = arb(fmpq(rate))
    # The density ∝ exp(−as) has the mean 1/a − 1/(eᵃ − 1).
    paid = arb(0.5) + sum(1 / (eta * k) - 1 / (eta * k).expm1() for k in range(1, rounds))
    return _broken(
        rf"With $\ell(s) = s$ on $[0, 1]$, $\eta = {rate}$ for {rounds} rounds and then $\eta = 1$, "
        "the regret exceeds the basic bound.",
        paid - 0.5,
        ((rounds - 1) * eta + 1) / 2 + arb(rounds).log(),
    )


def posters_best_rate(digits: int, pairs: int, rounds: int) -> Proved:
    """S is [−10^(−digits), 0] ∪ [1, 3/2] ∪ [5/2, 3]. Each loss is level on each part, so L = 1 will do."""
    lengths = [arb(10) ** -digits, arb(0.5), arb(0.5)]
    complexity = arb(rounds).log() + (sum(lengths) / lengths[0]).log()  # B
    eta = (2 * complexity / rounds).sqrt()  # minimises ηT/2 + B/η
    paid, totals = arb(0), [0, 0, 0]
    for loss in [(0, 0, 1), (1, 1, 0)] * pairs + [(0, 1, 1)] * (rounds - 2 * pairs):
        weights = [length * (-eta * total).exp() for length, total in zip(lengths, totals, strict=True)]
        paid += sum(weight * level for weight, level in zip(weights, loss, strict=True)) / sum(weights)
        totals = [total + level for total, level in zip(totals, loss, strict=True)]
    return _broken(
        rf"On three intervals, one of length $10^{{-{digits}}}$, the rate that minimises the poster's bound "
        rf"has more regret after {rounds} rounds than $LD + M\sqrt{{BT/2}}$.",
        paid - min(totals),
        3 + lengths[0] + (complexity * rounds / 2).sqrt(),
    )


def cover_midpoints(cells: int, rounds: int) -> Proved:
    """ℓ(s) = s on [0, 1]. No midpoint is below 1/(2·cells), so any learner on them pays that in every round."""
    eta = (8 * arb(cells).log() / rounds).sqrt()
    return _broken(
        rf"With $\ell(s) = s$ on $[0, 1]$, the best of {cells} cells' midpoints has more regret after {rounds} "
        "rounds than the printed bound at its best rate.",
        arb(rounds) / (2 * cells),
        rounds * eta / 8 + arb(cells).log() / eta + arb(1) / cells,
    )
