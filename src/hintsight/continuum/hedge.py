"""Hedge on a continuum: in round t, play the density ∝ prior·exp(−η_t·(the losses so far))."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.bounds import complexity, final_bound
from hintsight.continuum.integrals.meshes import adaptive_means
from hintsight.continuum.integrals.priors import LogPrior, Prior
from hintsight.continuum.losses.sequences import Estimate, Losses
from hintsight.continuum.samplers import particles
from hintsight.continuum.samplers.sampling import draw
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.progress import Progress, silent
from hintsight.numerics.seeds import generator

# The rates η_t of the given rounds.
Schedule = Callable[[Setting, Array], Array]

MAX_EXPONENT = 1e13  # beyond it, rounding alone changes the density by a share of a percent


def tuned(setting: Setting, rounds: Array) -> Array:
    """√(8B/T)/M, the best constant rate for a known horizon (Corollary 3)."""
    horizon = max(setting.horizon, 2)
    return np.full(len(rounds), np.sqrt(8 * complexity(setting, horizon) / horizon) / setting.loss_scale)


def anytime(setting: Setting, rounds: Array) -> Array:
    """√(4B/t)/M, of the order √(ln t/t) of Theorem 2. It is held level until t = 3, so it never rises."""
    rounds = np.maximum(rounds, 3)
    return np.sqrt(4 * complexity(setting, rounds) / rounds) / setting.loss_scale


def power(scale: float, decay: float) -> Schedule:
    """scale·t^(−decay)."""
    return lambda _, rounds: scale * rounds ** -float(decay)


@dataclass(frozen=True)
class HedgeDensities:
    """For each row of `exponents`, the density ∝ prior·exp(−exponent) on the domain."""

    domain: Domain
    exponents: Losses
    prior: Prior | None = None
    seed: tuple[int, ...] = (0,)  # of the particles

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        """Each loss's mean under its row's density: in closed form, or else by quadrature, or else by sampling."""
        if self.prior is not None:
            return adaptive_means(self.domain, self.exponents, losses, self.prior, progress)
        value, error = self.exponents.closed_form(self.domain, losses)
        if (rest := np.flatnonzero(np.isnan(value))).size:
            value[rest], error[rest] = self._integrate(self.exponents[rest], losses[rest], progress)
        return Estimate(value, error)

    def _integrate(self, exponents: Losses, losses: Losses, progress: Progress) -> Estimate:
        if particles.are_needed(self.domain):
            return particles.mean_losses(self.domain, exponents, losses, generator(*self.seed), progress)
        return adaptive_means(self.domain, exponents, losses, None, progress)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        """Independent actions, (rounds, count, n)."""
        return draw(self.domain, self.exponents, self.prior, rng, count)


@dataclass(frozen=True)
class Hedge:
    """`rate` is a constant, `tuned`, `anytime`, `power(scale, decay)` or any other schedule.

    `log_prior` maps points (m, n) to the prior's log density, up to a constant. The default is uniform.
    No finite number of values can rule out a narrow bump, so a prior needs `prior_width`: each of its bumps,
    dips and islands must hold a ball of that diameter. A log-concave prior that is nowhere zero may give `inf`.
    """

    rate: float | Schedule = anytime
    log_prior: LogPrior | None = None
    prior_width: float | None = None

    def __post_init__(self) -> None:
        if self.log_prior is not None and not callable(self.log_prior):
            raise InputError("log_prior must be a function from points (m, n) to log densities (m,)")
        if self.log_prior is not None and (self.prior_width is None or not self.prior_width > 0):
            raise InputError(
                "a log_prior needs prior_width > 0, the width of its narrowest bump, dip or island "
                "(inf if it is log-concave and nowhere zero), or the integrals could miss one"
            )

    def rates(self, setting: Setting, rounds: Array) -> Array:
        rates = np.asarray(self.rate(setting, rounds.copy()) if callable(self.rate) else self.rate)
        if rates.dtype.kind not in "iuf" or rates.shape not in ((), rounds.shape):
            raise InputError(
                "Hedge's rate must be a number, or a function such as tuned that gives one a round"
            )
        rates = rates + np.zeros(len(rounds))
        if not (valid := (rates > 0) & (rates < np.inf)).all():
            first = valid.argmin()
            raise InputError(
                f"Hedge's rate must be positive and finite, not {rates[first]:g} in round {rounds[first]}"
            )
        return rates

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> HedgeDensities:
        exponents = past.scaled(self.rates(setting, rounds)).without_constants()
        steepness = exponents[-1:].variation(setting.domain)[0]
        if steepness > MAX_EXPONENT:
            raise InputError(
                f"η·L·D reaches {steepness:.3g} by round {rounds[-1]}; rounding allows {MAX_EXPONENT:g}"
            )
        prior = Prior(self.log_prior, self.prior_width) if self.log_prior and self.prior_width else None
        return HedgeDensities(setting.domain, exponents, prior, (setting.seed, int(rounds[0])))

    def bound(self, setting: Setting) -> Array | None:
        """The full paper's bound; None for a prior, a rate that rises, or a set that is not uniformly fat."""
        rates = self.rates(setting, np.arange(1, setting.horizon + 2))
        if self.log_prior is not None or not setting.domain.fatness or (np.diff(rates) > 0).any():
            return None
        return final_bound(setting, rates)
