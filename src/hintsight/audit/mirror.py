"""What Algorithm 1 pays against the mirror adversary on the Euclidean ball. Several studies compare with it."""

import math
from dataclasses import dataclass, replace

from hintsight.audit import rates
from hintsight.audit.checks import Rate
from hintsight.audit.curves import RegretCurve
from hintsight.audit.leader import TRANSIENT
from hintsight.audit.slack import SHARE_TOLERANCE, long_run_share

SLOPE_TOLERANCE = 0.01  # relative


@dataclass(frozen=True)
class Mirror:
    """In turn, the hint leans φ to one side of an axis and the loss ψ to the other, with cos(φ + ψ) = α."""

    margin: float  # α
    rate: float  # the learner's β, which on this ball is the margin that it is told
    dimension: int = 2
    hint_share: float = 0.5  # φ/(φ + ψ)

    @property
    def slope(self) -> float:
        """The limit of ΔR/Δln T, by Laplace's method at the rim.

        The density's depth costs 1/β, and each direction along the rim tan φ·tan ψ/(2β). The last term is what
        Follow-the-Leader pays on these losses.
        """
        phi, psi = (share * math.acos(self.margin) for share in (self.hint_share, 1 - self.hint_share))
        along_rim = (self.dimension - 1) * math.tan(phi) * math.tan(psi) / 2
        return (1 + along_rim) / self.rate + math.sin(psi) * math.tan(psi) / 2

    @property
    def transient(self) -> float:
        """For a small α the density is slow to reach the rim, and near 1 the two hints look like one."""
        return TRANSIENT * self.dimension / (self.margin * self.rate * (1 - self.margin))

    def slope_of(self, curve: RegretCurve, series: str, decisive: bool = False) -> Rate:
        tolerance = SLOPE_TOLERANCE * self.slope
        return Rate(series, fitted_slope(curve), self.slope, tolerance, decisive, self.transient)

    def share_of(self, curve: RegretCurve, series: str) -> Rate:
        """The share of the bound (d/β)(1 + ln(T+1)), which a bound that is coded too large cannot match."""
        theory = self.slope * self.rate / self.dimension
        return Rate(series, long_run_share(curve), theory, SHARE_TOLERANCE * theory, True, self.transient)


def fitted_slope(curve: RegretCurve) -> rates.Fit:
    """The slope in ln T, with the quadrature's error added to its range."""
    fit, error = rates.log_slope(curve.rounds, curve.regret), float(curve.error[-1]) / math.log(2)
    return replace(fit, low=fit.low - error, high=fit.high + error)
