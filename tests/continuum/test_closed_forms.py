import numpy as np
import pytest
from scipy.special import digamma

from hintsight.continuum.adversaries import alternate_then_funnel, late_slope
from hintsight.continuum.closed_forms import (
    alternate_then_funnel_regret,
    alternate_then_funnel_soft_minima,
    late_slope_floor,
    late_slope_regret,
    smooth_sum,
)
from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge, power
from hintsight.geometry.domains import unit_cube


@pytest.mark.parametrize("count", [0, 1, 5000, 10**4, 10**12])
def test_the_harmonic_sum(count):
    value, error = smooth_sum(lambda k: 1 / (k + 1), count)
    assert abs(value - digamma(count + 1) + digamma(1)) <= min(error + 1e-14, 1e-8)


@pytest.mark.parametrize(("dimension", "horizon"), [(1, 1), (2, 101), (3, 30_000), (10, 5000), (30, 5000)])
def test_the_funnel_formula_agrees_with_play(dimension, horizon):
    played = play(unit_cube(dimension), Hedge(power(9, 0.4)), alternate_then_funnel(horizon))
    value, error = alternate_then_funnel_regret(dimension, horizon, lambda t: 9 * t**-0.4)
    assert abs(played.regret[-1] - value) <= played.error[-1] + error < 1e-6 * value


def test_soft_minima_agree_with_a_fine_grid():
    rates, grid = 3 / np.sqrt(np.arange(1, 202)), (np.arange(10_000)[:, None] + 0.5) / 10_000
    totals = alternate_then_funnel(201).cumulative()(grid)
    expected = -np.log(np.exp(-rates[:, None] * totals).mean(axis=1)) / rates
    assert alternate_then_funnel_soft_minima(1, rates) == pytest.approx(expected, rel=1e-6)


def test_the_late_slope_reaches_its_reference_and_stays_above_its_floor():
    assert late_slope_regret(10**6, 900_000, lambda t: t**-0.5)[0] == pytest.approx(4469.424344, abs=2e-6)
    for horizon in (1, 10, 1000):
        played = play(unit_cube(1), Hedge(power(1, 0.5)), late_slope(1, horizon, horizon * 9 // 10))
        assert 0.85 * played.regret[-1] < late_slope_floor(horizon, horizon * 9 // 10) < played.regret[-1]
