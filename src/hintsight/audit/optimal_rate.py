"""The rate that surrogate descent attains on L_q balls, and that no learner beats. The write-up proves both."""

from hintsight.numerics.arrays import Array


def optimal_exponent(q: float) -> float:
    """e = (q − 2)/(2(q − 1)), the exponent of dT. It is half of Theorem 4.2's."""
    return (q - 2) / (2 * (q - 1))


def lower_bound(q: float, margin: float, dimension: int, rounds: Array) -> Array:
    """(s²/8)·α^(−1/(q−1))·((d − 1)T)^e, for multiples T of d − 1 with α²T ≥ d − 1."""
    return (1 - margin**2) / 8 * margin ** (-1 / (q - 1)) * ((dimension - 1) * rounds) ** optimal_exponent(q)
