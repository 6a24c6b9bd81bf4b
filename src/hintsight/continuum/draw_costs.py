"""What it costs Hedge at its tuned rate to draw an action, counted in proposals of exact rejection."""

import math
from itertools import cycle

import numpy as np

from hintsight.continuum import adversaries
from hintsight.continuum.assumptions import Setting
from hintsight.continuum.closed_forms import funnel_integrals
from hintsight.continuum.hedge import Hedge, tuned
from hintsight.continuum.losses.sequences import Losses
from hintsight.continuum.samplers import sampling

COUNTED_ROUNDS = 512


def counted_proposals(setting: Setting, losses: Losses, rng: np.random.Generator) -> tuple[float, float]:
    """The mean number a draw in evenly spaced rounds of a game, and three of its standard errors."""
    rounds = np.linspace(2, setting.horizon, COUNTED_ROUNDS, dtype=int)
    exponents = Hedge(tuned).densities(setting, rounds, losses.cumulative()[rounds - 2]).exponents
    tries, missing = np.zeros(len(rounds)), np.arange(len(rounds))
    samplers = cycle(sampling.proposals(setting.domain, exponents, rng))
    while missing.size:
        tries[missing] += 1
        _, accepted = next(samplers)(missing, 1)
        missing = missing[~accepted[:, 0]]
    return float(tries.mean()), float(3 * tries.std() / math.sqrt(len(tries)))


def funnel_proposals(setting: Setting) -> float:
    """The mean number a draw against `alternate_then_funnel` on a cube, which is too large to count.

    A uniform proposal is accepted with the chance Z, the mass of exp(−ηL) over its peak. Z is taken as 1
    while the losses alternate, so this is a floor.
    """
    switch = adversaries.alternating_rounds(setting.horizon)
    tilts = tuned(setting, np.ones(1)) * np.arange(setting.horizon - switch)
    masses, _ = funnel_integrals(setting.domain.dimension, tilts)
    return float((switch + np.sum(1 / masses)) / setting.horizon)
