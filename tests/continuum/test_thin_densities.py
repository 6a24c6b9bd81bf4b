"""Densities that no mesh of boxes can follow, and priors that are not smooth, against closed forms."""

import numpy as np
import pytest

from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge, HedgeDensities
from hintsight.continuum.integrals.iterated import iterated_mean
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import affine, quadratic
from hintsight.geometry.domains import Ball, box, s_shape, unit_cube

NORMAL = np.array([1, 2, 2]) / 3
BALL = Ball([0, 0, 0])


@pytest.mark.parametrize("rate", [1e4, 1e8])
def test_a_slanted_sheet_in_a_ball(rate):
    """Across the sheet u has the density (1 − u²)·exp(−rate·u²/2), and ‖s‖² has the mean (1 + u²)/2 given u."""
    losses = quadratic([np.outer(NORMAL, NORMAL), 2 * np.eye(3)], np.zeros((2, 3)))
    outcome, variance = play(BALL, Hedge(rate), losses), 1 / rate
    assert abs(outcome.regret[-1] - 0.1 - (1 - 3 * variance**2) / (2 - 2 * variance)) <= outcome.error[-1]
    assert outcome.error[-1] < 1e-6 * outcome.regret[-1]


def test_a_peak_on_a_balls_surface():
    """Under exp(k·s₁) on the unit ball, 1 − s₁ has the mean 2/k − O(1/k²)."""
    slope = polynomial([[1, *-NORMAL]] * 3, np.eye(4, 3, -1))
    outcome = play(BALL, Hedge(1e8), slope)
    assert outcome.incurred[1:] == pytest.approx([2e-8, 1e-8], rel=1e-6)
    assert outcome.error[-1] < 1e-6 * outcome.regret[-1]


@pytest.mark.parametrize("rate", [1e4, 1e8])
def test_a_curved_ridge(rate):
    """Under exp(−rate·(r² − 1)²) in the plane, r² is a Gaussian around 1, and x⁴ has 3/8 of its mean square."""
    powers = [[4, 0], [2, 2], [0, 4], [2, 0], [0, 2]]
    losses = polynomial([rate * np.array([1, 2, 1, -2, -2]), [1, 0, 0, 0, 0]], powers)
    (value,), (error,) = HedgeDensities(box([-1.3, -1.1], [1.2, 1.4]), losses[:1]).expect(losses[1:])
    assert abs(value - 3 / 8 * (1 + 0.5 / rate)) <= error < 1e-6


def test_the_gaussians_corners_agree_with_lines_within_their_error():
    rng, domain = np.random.default_rng(0), s_shape()
    correlations, scales = np.resize([0.499, -0.499, 0.1, 0.7], 40), 10 ** rng.uniform(-1, 1.5, (40, 1, 2))
    hessians = (np.eye(2) + np.multiply.outer(correlations, 1 - np.eye(2))) * scales * scales.mT
    exponents = quadratic(hessians, rng.uniform(domain.lower - 1, domain.upper + 1, (40, 2)))
    losses = quadratic(rng.normal(size=(40, 2, 2)), rng.random((40, 2)))
    values, errors = exponents.closed_form(domain, losses)
    by_lines = [iterated_mean(domain, exponents[[row]], losses[[row]], 1e-12)[0] for row in range(40)]
    assert (np.abs(values - by_lines) <= errors).all()
    assert errors.max() < 1e-7


def test_a_narrow_prior_far_from_the_best_point():
    """Each round moves the Gaussian prior by its variance."""
    hedge = Hedge(1.0, lambda points: -((points - 0.37) ** 2).sum(axis=1) / 2e-8, np.inf)
    outcome = play(unit_cube(2), hedge, affine(np.ones((5, 2))))
    assert outcome.regret[-1] == pytest.approx(2 * (5 * 0.37 - 10e-8), rel=1e-10)


def test_a_prior_that_jumps_along_a_circle_keeps_an_honest_error():
    hedge = Hedge(1.0, lambda points: np.where((points**2).sum(axis=1) < 0.81, 0, -np.inf), 0.5)
    losses = affine(np.ones((2, 2)))
    outcome, on_disc = play(box([-1, -1], [1, 1]), hedge, losses), play(Ball([0, 0], 0.9), Hedge(1.0), losses)
    assert abs(outcome.incurred.sum() - on_disc.incurred.sum()) <= outcome.error[-1] < 1e-2
