"""What Follow-the-Leader pays on alternating losses. The other studies of the hint paper compare with it."""

import math

from hintsight.audit import rates
from hintsight.audit.checks import Rate
from hintsight.study import Record

TRANSIENT = 20  # times a curve's own time scale, before which no fit contradicts its limit


def paper_exponent(q: float) -> float:
    return 1.0 if q == math.inf else (q - 2) / (q - 1)


def leader_slope(margin: float) -> float:
    """On the disc the regret grows by s²/(2α) for each unit of ln T."""
    return (1 - margin**2) / (2 * margin)


def leader_growth(run: Record, series: str, q: float, tolerance: float, decisive: bool = False) -> Rate:
    """The run's exponent beside the paper's. For 1/α rounds one loss outweighs the sum, and regret is linear."""
    fit = rates.exponent(run["rounds"], run["regret"])
    return Rate(series, fit, paper_exponent(q), tolerance, decisive, TRANSIENT / run["margin"])
