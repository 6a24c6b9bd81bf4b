"""What Follow-the-Leader pays on alternating losses. Several studies compare with it."""

import math

from hintsight.audit import rates
from hintsight.audit.checks import Rate
from hintsight.audit.curves import RegretCurve
from hintsight.audit.slack import SHARE_TOLERANCE, long_run_share

TRANSIENT = 20  # times a curve's own time scale, before which no fit contradicts its limit


def paper_exponent(q: float) -> float:
    return 1.0 if q == math.inf else (q - 2) / (q - 1)


def leader_slope(margin: float) -> float:
    """On the disc the regret grows by s²/(2α) for each unit of ln T."""
    return (1 - margin**2) / (2 * margin)


def leader_growth(
    curve: RegretCurve, margin: float, series: str, q: float, tolerance: float, decisive: bool = False
) -> Rate:
    """The curve's exponent beside the paper's. For 1/α rounds one loss outweighs the sum, and regret is linear."""
    fit = rates.exponent(curve.rounds, curve.regret)
    return Rate(series, fit, paper_exponent(q), tolerance, decisive, TRANSIENT / margin)


def leader_share(
    curve: RegretCurve, margin: float, series: str, q: float, dimension: int, staggered: bool = False
) -> Rate:
    """The share of Theorem 4.2's bound that the curve takes, beside its limit on the L_q ball.

    With p = q/(q-1), a pair of rounds costs s^p·(αt)^(1-p), so the limit is s^p/(4·(q·d^(q/2-1))^(p-1)).
    If the first loss is halved, each round costs s·(s/(2αt))^(p-1), which is 2^(2-p) times as much.
    This is worked out without the bound's code, so a bound that is too generous there cannot match it.
    """
    p = q / (q - 1)
    theory = (1 - margin**2) ** (p / 2) / (4 * q ** (p - 1) * dimension ** ((q / 2 - 1) * (p - 1)))
    theory *= 2 ** (2 - p) if staggered else 1
    return Rate(series, long_run_share(curve), theory, SHARE_TOLERANCE * theory, True, TRANSIENT / margin)
