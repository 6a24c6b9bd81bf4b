"""Follow the Perturbed Leader: play the point that minimises the losses so far, less σ·s for a random σ.

The learner is that of Suggala and Netrapalli (ALT 2020). It needs no convexity, no volume and no fatness.
"""

import math
from dataclasses import dataclass

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.losses.quadratic import Quadratic
from hintsight.continuum.losses.ramps import Ramp, Ramps, ramps
from hintsight.continuum.losses.sequences import Estimate, Losses
from hintsight.continuum.point_learners import LEADER_TOLERANCE
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.progress import Progress, silent


@dataclass(frozen=True)
class PerturbedLeader:
    """In each round, `rng` draws the coordinates of σ afresh from the exponential law with the mean 1/η.

    `rate` is η, by default the one that minimises the bound. A game's regret is that of one run.
    """

    rng: np.random.Generator
    rate: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.rng, np.random.Generator):
            raise InputError("the perturbed leader needs a generator, such as numpy.random.default_rng(0)")
        if self.rate is not None and not 0 < self.rate < math.inf:
            raise InputError(f"the perturbed leader's rate must be positive and finite, not {self.rate:g}")

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> "RandomLeaders":
        rate = tuned_rate(setting) if self.rate is None else self.rate
        return RandomLeaders(setting.domain, past, rate, self.rng)


@dataclass(frozen=True)
class RandomLeaders:
    """For each row of `past`, the law of its perturbed minimiser."""

    domain: Domain
    past: Losses
    rate: float
    rng: np.random.Generator

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        """The losses of one run, which are right on average."""
        return Estimate(losses.at(self._draw(self.rng)), np.zeros(len(losses)))

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return np.stack([self._draw(rng) for _ in range(count)], axis=1)

    def _draw(self, rng: np.random.Generator) -> Array:
        perturbations = rng.exponential(1 / self.rate, (len(self.past), self.domain.dimension))
        perturbed = _plus_slopes(self.past, -perturbations, self.domain)
        return perturbed.minimum(self.domain, LEADER_TOLERANCE).point


def tuned_rate(setting: Setting) -> float:
    return 1 / (2 * setting.slope_scale * math.sqrt(setting.domain.dimension * setting.horizon))


def expected_regret_bound(setting: Setting, rate: float, rounds: Array | int) -> Array:
    """4·n·L²·W·η·t + W/η, where W adds up the sides of the box around the domain. It bounds the mean of many runs."""
    domain = setting.domain
    sides = np.sum(domain.upper - domain.lower)
    return 4 * domain.dimension * setting.lipschitz**2 * sides * rate * rounds + sides / rate


def _plus_slopes(losses: Losses, slopes: Array, domain: Domain) -> Losses:
    """Each loss plus its row of slopes·s, up to a constant."""
    if isinstance(losses, Quadratic):
        coefficients = losses.coefficients.copy()
        coefficients[:, 1 : 1 + domain.dimension] += slopes
        return losses.with_coefficients(coefficients)
    if isinstance(losses, Ramps):
        shapes = map(Ramp, losses.axes, losses.starts, losses.ends)
        coordinates = map(Ramp, range(domain.dimension), domain.lower, domain.upper)
        all_slopes = np.hstack([losses.coefficients[:, 1:], slopes])
        return ramps([*shapes, *coordinates], all_slopes, centre=losses.centre)
    raise InputError("the perturbed leader takes affine and quadratic losses, and ramps")
