import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import digamma

from hintsight.continuum.adversaries import alternate_then_funnel, alternate_then_slope, late_slope
from hintsight.continuum.closed_forms import (
    alternate_then_funnel_regret,
    alternate_then_funnel_soft_minima,
    alternate_then_slope_regret,
    horn_integrals,
    late_slope_floor,
    late_slope_regret,
    slope_integrals,
    smooth_sum,
)
from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge, power
from hintsight.geometry.domains import unit_cube
from hintsight.geometry.horn import Horn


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


@pytest.mark.parametrize("tilt", [0, 3, 79.9, 80, 5000])
def test_the_horns_integrals_agree_with_quadrature(tilt):
    least = 2 * np.sqrt(2 * tilt)  # of 2/x + tilt·x

    def moment(k):
        return quad(
            lambda x: x**k * np.exp(least - 2 / x - tilt * x), 0, 1, points=[0.02, 0.2], epsrel=1e-12
        )[0]

    log_mass, mean = horn_integrals(np.array([tilt]))
    assert log_mass[0] == pytest.approx(np.log(moment(0) / Horn().volume) + 2 - least, abs=1e-9)
    assert mean[0] == pytest.approx(moment(1) / moment(0), rel=1e-9)


def test_the_horns_tips_agree_with_quadrature():
    depths = np.array([1e-3, 0.03, 0.3, 1])
    areas = [
        np.log(quad(lambda x, d=d: np.exp(2 / d - 2 / x), 0.9 * d * (d < 0.01), d, epsabs=0)[0])
        for d in depths
    ]
    diameters, log_shares = Horn().tips(depths)
    assert log_shares == pytest.approx(np.array(areas) + 2 - 2 / depths - np.log(Horn().volume), abs=1e-6)
    assert diameters[-1] == Horn.diameter


@pytest.mark.parametrize(("domain", "integrals"), [(Horn(), horn_integrals), (unit_cube(2), slope_integrals)])
@pytest.mark.parametrize("rate", [0.01, 3.0])
def test_alternate_then_slope_agrees_with_play(domain, integrals, rate):
    played = play(domain, Hedge(rate), alternate_then_slope(2, 403))
    (value,), error = alternate_then_slope_regret(integrals, 403, np.array([rate]))
    assert abs(played.regret[-1] - value) <= error < 0.5
