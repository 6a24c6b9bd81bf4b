"""Two statements about the modulus of convexity that fail as printed, in interval arithmetic."""

from flint import arb, fmpq

from hintsight.audit.certificates import Proved


def shallow_chord(p: str) -> Proved:
    """The points (±½, h) of the L_p circle lie 1 apart, and their midpoint (0, h) has the depth 1 − h."""
    power = arb(fmpq(p))
    height = (1 - arb(2) ** -power) ** (1 / power)
    depth, printed = 1 - height, power - 1
    return Proved(
        rf"For $p = {p}$, the level chord of length 1 has its midpoint less deep than the printed $p - 1$.",
        depth < printed,
        {"depth": str(depth), "printed": str(printed)},
    )


def no_power_law(length: str) -> Proved:
    """Every Cε^q has δ(ε/2)·δ(2ε) = δ(ε)². On the disc, the parallelogram law gives δ(ε) = 1 − √(1 − ε²/4)."""

    def modulus(epsilon: arb) -> arb:
        return 1 - (1 - epsilon**2 / 4).sqrt()

    epsilon = arb(fmpq(length))
    ratio = modulus(epsilon / 2) * modulus(2 * epsilon) / modulus(epsilon) ** 2
    return Proved(
        rf"On the disc at $\epsilon = {length}$, $\delta(\epsilon/2)\,\delta(2\epsilon)$ exceeds $\delta(\epsilon)^2$, "
        r"so no $C$ and $q$ give $\delta(\epsilon) = C\epsilon^q$.",
        ratio > 1,
        {"ratio": str(ratio)},
    )
