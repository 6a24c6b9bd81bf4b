"""Hedge on [0, 1] when it sees only the loss of its own action, and keeps no cover."""

import math
from bisect import bisect_left

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.losses.sequences import Loss
from hintsight.errors import InputError
from hintsight.numerics.arrays import Array


def width_and_rate(setting: Setting) -> tuple[float, float]:
    """The w and η that nearly minimise `expected_regret_bound` at the horizon."""
    horizon, size = max(setting.horizon, 2), setting.loss_scale
    width = min((size**2 * math.log(horizon) / (6 * setting.slope_scale**2 * horizon)) ** (1 / 3), 0.5)
    return width, math.sqrt(2 * width * math.log(1 / width) / horizon) / size


def expected_regret_bound(setting: Setting, rounds: Array) -> Array:
    """η·M²·t/(2w) + ln(1/w)/η + L·w·t, which bounds the mean of many runs. At the horizon it is Õ(T^(2/3))."""
    width, rate = width_and_rate(setting)
    a_round = rate * setting.loss_bound**2 / (2 * width) + setting.lipschitz * width
    return a_round * rounds + math.log(1 / width) / rate


class BanditHedge:
    """Draws a centre from Hedge's density, and plays a uniform point of the window of width w around it.

    Every centre whose window holds that point is charged its loss, divided by the density's mass on those centres.
    So the density is a step function, with two more knots after each round. Losses must not be negative.
    """

    def __init__(self, setting: Setting, rng: np.random.Generator) -> None:
        domain = setting.domain
        if not (domain.convex and np.array_equal([domain.lower, domain.upper], [[0], [1]])):
            raise InputError("bandit Hedge plays on the interval [0, 1]")
        self.rng, (self.width, self.rate) = rng, width_and_rate(setting)
        self.knots = [self.width / 2, 1 - self.width / 2]
        self.masses = np.ones(1)  # between the knots
        self.action = math.nan

    def act(self) -> Array:
        below = self.masses.cumsum()
        self.masses /= below[-1]
        choice, within, offset = self.rng.random(3).tolist()
        step = below.searchsorted(choice * below[-1])
        centre = self.knots[step] + within * (self.knots[step + 1] - self.knots[step])
        self.action = centre + (offset - 0.5) * self.width
        return np.array([self.action])

    def update(self, loss: Loss) -> None:
        observed = float(loss(np.array([self.action])))
        first, last = self._cut(self.action - self.width / 2), self._cut(self.action + self.width / 2)
        charged = self.masses[first:last]
        charged *= math.exp(-self.rate * self.estimate(observed, charged.sum()))

    def estimate(self, observed: float, mass: float) -> float:
        """On average, each centre is charged the mean loss of its window."""
        return observed / mass

    def _cut(self, centre: float) -> int:
        """Makes a knot at this centre, or takes the end that is nearest, and returns its number."""
        knots, masses = self.knots, self.masses
        if not knots[0] < centre < knots[-1]:
            return 0 if centre <= knots[0] else len(masses)
        after = bisect_left(knots, centre)
        share = (centre - knots[after - 1]) / (knots[after] - knots[after - 1])
        knots.insert(after, centre)
        self.masses = np.concatenate([masses[:after], masses[after - 1 :]])
        self.masses[after - 1] *= share
        self.masses[after] *= 1 - share
        return after
