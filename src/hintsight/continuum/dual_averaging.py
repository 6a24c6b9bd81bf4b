"""Dual averaging on densities: in round t, play the x that minimises ⟨L_(t−1), x⟩ + ψ(x)/η_t."""

from dataclasses import dataclass

import numpy as np
from scipy.special import exprel

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.hedge import Hedge, HedgeDensities, Schedule, anytime
from hintsight.continuum.integrals.level_sets import LevelSetDensities
from hintsight.continuum.losses.sequences import Losses
from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

ENTROPY = 1.0
SMALLEST_P = 1.01


def rate_decay(p: float, dimension: int) -> float:
    """The a at which η_t = t^(−a) balances Theorem 3. The bound then grows as t^(1−a)."""
    return 1 / (2 + 2 * dimension * (p - 1) / p)


@dataclass(frozen=True)
class DualAveraging:
    """The regulariser is ψ(x) = (‖x‖_p² − 1)/(2(p − 1)), which is 1-strongly convex in ‖·‖_p.

    Norms are taken against the uniform distribution. p = 2 is the L² regulariser, and p = `ENTROPY` is the
    limit ψ = ∫x·ln x, which makes this Hedge. `rate` is as for Hedge; by default it balances the bound.
    A `coarseness` above 1 allows a p-norm's integrals that many times the error, and is faster.
    """

    p: float = 2.0
    rate: float | Schedule | None = None
    coarseness: float = 1.0

    def __post_init__(self) -> None:
        if not (self.p == ENTROPY or SMALLEST_P <= self.p <= 2):
            raise InputError(f"p must be 1 (the entropy) or lie in [{SMALLEST_P}, 2], not {self.p}")
        if not 1 <= self.coarseness <= 100:
            raise InputError(f"coarseness must lie in [1, 100], not {self.coarseness}")

    def _balanced(self, setting: Setting, rounds: Array) -> Array:
        if self.p == ENTROPY:
            return anytime(setting, rounds)
        return rounds ** -rate_decay(self.p, setting.domain.dimension) / setting.loss_scale

    @property
    def _hedge(self) -> Hedge:
        return Hedge(self._balanced if self.rate is None else self.rate)

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> HedgeDensities | LevelSetDensities:
        entropic = self._hedge.densities(setting, rounds, past)
        if self.p == ENTROPY:
            return entropic
        return LevelSetDensities(setting.domain, entropic.exponents, 1 / (self.p - 1), self.coarseness)

    def regulariser(self, entropy: Array) -> Array:
        """ψ of the uniform density on a set whose share of the domain is exp(−entropy)."""
        return entropy / self.p * exprel(2 * entropy * (self.p - 1) / self.p)

    def bound(self, setting: Setting) -> Array | None:
        """The full paper's Theorem 3 at its best d_t; None for a rate that rises or a set that is not fat.

        Its density is uniform on the best point's convex set shrunk by d_t, which has the share v·d_tⁿ.
        """
        domain, rounds = setting.domain, np.arange(1, setting.horizon + 1)
        rates, n, growth = self._hedge.rates(setting, rounds), domain.dimension, 2 * (self.p - 1) / self.p
        if not domain.fatness or (np.diff(rates) > 0).any():
            return None
        variation = rounds * setting.lipschitz * domain.diameter
        balance = n / (self.p * domain.fatness**growth)
        shrink = (balance / np.maximum(rates * variation, balance)) ** (1 / (1 + n * growth))
        regulariser = self.regulariser(-np.log(domain.fatness * shrink**n))
        return setting.loss_bound**2 / 2 * np.cumsum(rates) + variation * shrink + regulariser / rates
