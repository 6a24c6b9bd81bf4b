import numpy as np
import pytest
from scipy.stats import kstest, truncnorm

from hintsight.continuum.adversaries import random_quadratics
from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge, HedgeDensities
from hintsight.continuum.integrals.priors import Prior
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import affine, quadratic
from hintsight.continuum.losses.ramps import RADIUS, Ramp, ramps
from hintsight.geometry.domains import Ball, Boxes, Simplex, s_shape, unit_cube
from hintsight.geometry.horn import Horn

TWO_BOXES = Boxes([(np.zeros(8), np.ones(8)), (np.r_[2, np.zeros(7)], np.r_[4, np.ones(7)])])
CASES = {
    "broad": (s_shape(), quadratic([[[0.3, 0.1], [0.1, 0.2]]], [[1, 1]]), None),
    "gaussian": (s_shape(), quadratic([[[30, 12], [12, 10]]], [[2, 2]]), None),
    "centre outside": (s_shape(), quadratic([[[300, 20], [20, 100]]], [[1, 1.5]]), None),
    "saddle": (Ball([0, 0]), quadratic([[[-200, 50], [50, 90]]], [[0.002, 0]]), None),
    "corner": (Simplex(3), affine([[30, 20, 10]]), None),
    "horn": (Horn(), affine([[400, 3]]), None),
    "polynomial": (unit_cube(2), polynomial([[80, -60, 5]], [[4, 0], [2, 0], [1, 1]]), None),
    "funnel": (unit_cube(2), ramps([Ramp(RADIUS, 0, 0.1)], [[90]]), None),
    "prior": (unit_cube(2), affine([[3, -2]]), lambda s: -20 * (s[:, 0] - s[:, 1]) ** 2),
    "separable": (TWO_BOXES, affine([[0.4, *np.linspace(-40, 40, 7)]]), None),
}


@pytest.mark.parametrize(("domain", "exponent", "log_prior"), CASES.values(), ids=CASES)
def test_draws_have_the_integrated_means(domain, exponent, log_prior):
    densities, count = HedgeDensities(domain, exponent, log_prior and Prior(log_prior, np.inf)), 6000
    (points,) = densities.sample(np.random.default_rng(1), count)
    assert domain.contains(points).all()
    assert len(np.unique(points[:, 0])) == count
    for feature in np.eye(exponent.coefficients.shape[1])[1:]:
        probe = exponent.with_coefficients(feature[None])
        values = probe(points)[0]
        assert abs(values.mean() - densities.expect(probe).value[0]) < 4 * values.std() / np.sqrt(count)


@pytest.mark.parametrize(("centre", "width"), [(0.5, 2), (0.9, 0.1), (1.01, 1e-3), (0.3, 1e-4)])
def test_draws_follow_the_truncated_normal(centre, width):
    exponent = quadratic([np.eye(3) / width**2], [[centre] * 3])
    (points,) = HedgeDensities(unit_cube(3), exponent).sample(np.random.default_rng(2), 4000)
    law = truncnorm(-centre / width, (1 - centre) / width, centre, width)
    assert kstest(points.ravel(), law.cdf).pvalue > 1e-3
    assert abs(np.corrcoef(points.T)[0, 1]) < 0.06


def test_realised_regret_scatters_around_the_expected():
    rng = np.random.default_rng(3)
    outcome = play(s_shape(), Hedge(0.2), random_quadratics(s_shape(), 1000, rng, 10, 5), runs=400, rng=rng)
    final = outcome.realised[-1]
    assert abs(final.mean() - outcome.regret[-1]) < 4 * final.std() / 20
    assert np.quantile(final, 0.1) < outcome.regret[-1] < np.quantile(final, 0.9)
