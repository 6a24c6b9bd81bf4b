"""Hedge's expected losses against closed forms, mpmath and SciPy's adaptive quadrature."""

import mpmath
import numpy as np
import pytest
from scipy.integrate import cubature

from hintsight.continuum.adversaries import late_slope, random_quadratics
from hintsight.continuum.functions import functions
from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge, HedgeDensities, power
from hintsight.continuum.integrals.meshes import adaptive_means
from hintsight.continuum.integrals.quadratic import INTERVAL_ERROR, interval_moments
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import affine, quadratic
from hintsight.continuum.losses.ramps import RADIUS, Ramp, ramps
from hintsight.geometry.domains import Ball, Simplex, box, l_shape, s_shape, unit_cube
from hintsight.geometry.horn import Horn


def scipy_mean(domain, exponent, integrand, log_prior=lambda s: 0, tolerance=1e-11):
    floor = exponent.minimum(domain).upper[0]

    def moments(cube_points):
        total = 0
        for points, log_jacobian in (chart(cube_points) for chart in domain.charts):
            density = np.exp(log_jacobian + log_prior(points) + floor - exponent(points)[0])
            total = total + np.column_stack([density, density * integrand(points)[0]])
        return total

    mass, total = cubature(moments, [0] * domain.dimension, [1] * domain.dimension, rtol=tolerance).estimate
    return total / mass


def exact_moments(a, b):
    with mpmath.workdps(220):
        a, b = mpmath.mpf(a) or mpmath.mpf("1e-30"), mpmath.mpf(b)
        root, mean = mpmath.sqrt(a), -b / (2 * a)
        near, far = (-mean, 1 - mean) if mean < 0.5 else (mean - 1, mean)
        mass = mpmath.sqrt(mpmath.pi) / (2 * root) * mpmath.exp(a * mean**2)
        mass = (mass * (mpmath.erfc(root * near) - mpmath.erfc(root * far))).real
        first = mean + (1 - mpmath.exp(-a - b)) / (2 * a * mass)
        return [
            float(x)
            for x in (mpmath.log(mass), first, mean * first + (1 - mpmath.exp(-a - b) / mass) / (2 * a))
        ]


def test_interval_moments_at_every_scale_and_sign():
    rng = np.random.default_rng(0)
    a = rng.choice([-1, 0, 1, 1], 600) * 10 ** np.r_[rng.uniform(-4, 8, 300), rng.uniform(-1.5, 2.5, 300)]
    b = np.where(
        rng.random(600) < 0.4,
        rng.choice([-1, 1], 600) * 10 ** rng.uniform(-4, 8, 600),
        1e-3 + a * rng.normal(-1, 3, 600),
    )
    b[::7] = 1e-3 + a[::7] * rng.uniform(-20, 20, len(a[::7]))
    log_mass, first, second = np.transpose([exact_moments(*pair) for pair in zip(a, b, strict=True)])
    found = interval_moments(a, b)
    assert found[0] == pytest.approx(log_mass, rel=1e-12, abs=1e-12)
    assert found[1] == pytest.approx(first, abs=INTERVAL_ERROR, rel=0)
    assert found[2] == pytest.approx(second, abs=INTERVAL_ERROR, rel=0)


@pytest.mark.parametrize(
    "domain",
    [s_shape(), l_shape(3), Ball([1, 0], 2), Ball([0, 1, 0]), Simplex(2), Simplex(3), Horn()],
    ids=lambda domain: f"{type(domain).__name__}{domain.dimension}",
)
def test_every_smooth_family_agrees_with_scipy(domain):
    rng, n = np.random.default_rng(3), domain.dimension
    for losses in (
        affine(rng.normal(size=(2, n)), 20),
        quadratic(rng.normal(size=(2, n, n)), rng.random((2, n)), 20),
        quadratic(rng.normal(size=(2, n, 1)) * np.eye(n), rng.random((2, n)), 20),
        polynomial(rng.normal(size=(2, 4)) / domain.diameter**2, rng.integers(0, 3, (4, n))),
        polynomial(rng.normal(size=(2, n)) / domain.diameter**2, 3 * np.eye(n)),
    ):
        value, error = HedgeDensities(domain, losses[:1].scaled(3)).expect(losses[1:])
        assert abs(value[0] - scipy_mean(domain, losses[:1].scaled(3), losses[1:])) < error[0] + 1e-10 < 1e-7


@pytest.mark.parametrize("steepness", [1, 1e2, 1e4, 1e6, 1e8])
def test_rectangles_agree_with_the_general_quadrature(steepness):
    rng, domain = np.random.default_rng(4), s_shape()
    roots = rng.normal(size=(12, 2, 2))
    hessians = roots @ roots.mT - np.repeat([0, 1], 6)[:, None, None] * np.eye(2)
    exponents = quadratic(hessians * steepness, rng.uniform(domain.lower - 1, domain.upper + 1, (12, 2)))
    losses = quadratic(rng.normal(size=(12, 2, 2)), rng.random((12, 2)))
    fast, general = exponents.closed_form(domain, losses), adaptive_means(domain, exponents, losses, None)
    assert fast.error.max() < 1e-7
    assert (np.abs(fast.value - general.value) <= fast.error + general.error).all()
    assert fast.value == pytest.approx(general.value, abs=1e-8, rel=0)


@pytest.mark.parametrize("steepness", [1e4, 1e8])
def test_a_thin_diagonal_ridge(steepness):
    """On the unit square u = x − y has the density (1 − |u|)·exp(−steepness·u²/2)."""
    ridge = quadratic([[[1, -1], [-1, 1]]], [[0, 0]])
    width, half = steepness**-0.5, np.sqrt(np.pi / 2)
    expected = width**2 / 2 * (half - 2 * width) / (half - width)
    value, _ = HedgeDensities(unit_cube(2), ridge.scaled(steepness)).expect(ridge)
    assert value == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("rate", [1e4, 1e8])
@pytest.mark.parametrize(
    "domain",
    [unit_cube(1), l_shape(), l_shape(3), Ball([0, 0]), Ball([0, 0, 0]), Simplex(3)],
    ids=lambda d: type(d).__name__,
)
def test_regret_stays_exact_however_narrow_the_density(domain, rate):
    """Once the density is a Gaussian well inside the domain, round t + 1 costs n/(2ηt)."""
    n = domain.dimension
    bowl = quadratic(np.eye(n) + 0.3, np.full((4, n), 0.2))
    outcome = play(domain, Hedge(rate), bowl)
    assert outcome.incurred[1:] == pytest.approx(n / (2 * rate * np.arange(1, 4)), rel=1e-6)
    assert outcome.error[-1] < 1e-6 * outcome.regret[-1]


@pytest.mark.parametrize("rate", [1e3, 1e8])
def test_two_narrow_wells_keep_their_shares(rate):
    """(x² − 1)² on [−2, 1]: the right well is cut in half, so the mean of x tends to −1/3."""
    wells = polynomial([[rate, -2 * rate, 0, rate], [0, 0, 1, 0]], [[4, 0], [2, 0], [1, 0], [0, 2]])
    value, _ = HedgeDensities(box([-2, -1], [1, 1.3]), wells[:1]).expect(wells[1:])
    assert value == pytest.approx(-1 / 3, abs=rate**-0.5)


@pytest.mark.parametrize("rate", [1e-9, 0.3, 1e8])
@pytest.mark.parametrize("family", ["affine", "ramps", "polynomial"])
def test_separable_losses_in_twelve_dimensions(family, rate):
    ones = np.ones((6, 12))
    losses = {
        "affine": affine(ones),
        "ramps": ramps([Ramp(axis, 0, 1) for axis in range(12)], ones),
        "polynomial": polynomial(ones, np.eye(12)),
    }[family]
    with mpmath.workdps(40):
        means = [1 / x - 1 / mpmath.expm1(x) for x in (mpmath.mpf(rate) * t for t in range(1, 6))]
    assert play(unit_cube(12), Hedge(rate), losses).regret[-1] == pytest.approx(
        12 * float(0.5 + sum(means)), rel=1e-9
    )


def test_ramps_of_the_distance_on_a_union_agree_with_scipy():
    losses = ramps([Ramp(RADIUS, 0, 0.25), Ramp(RADIUS, 0.125, 1)], [[-3, 9], [1, 2]], centre=[0.75, 0.625])
    value, _ = losses[:1].closed_form(l_shape(), losses[1:])
    assert value == pytest.approx(scipy_mean(l_shape(), losses[:1], losses[1:], tolerance=1e-6), rel=1e-6)


def test_a_prior_and_a_kinked_function():
    cone, log_prior = lambda s: np.abs(s[:, 0] - 0.3), lambda s: -4 * s[:, 0] ** 2
    losses = functions([cone] * 30, lipschitz=1)
    outcome = play(unit_cube(1), Hedge(2.0, log_prior, np.inf), losses)
    means = [scipy_mean(unit_cube(1), losses[:1].scaled(2 * t), losses[:1], log_prior) for t in range(30)]
    assert abs(outcome.regret[-1] - sum(means)) < outcome.error[-1] < 1e-6
    assert outcome.bound is None


def test_a_shared_mesh_follows_a_long_game_within_its_error():
    losses = random_quadratics(s_shape(), 1500, np.random.default_rng(5), 10, 5)
    exact = play(s_shape(), Hedge(power(0.25, 0.15)), losses)
    meshed = play(s_shape(), Hedge(power(0.25, 0.15), lambda s: np.zeros(len(s)), np.inf), losses)
    assert (np.abs(exact.regret - meshed.regret) <= meshed.error).all()
    assert max(exact.error[-1], meshed.error[-1]) < 1e-6 * exact.regret[-1]


@pytest.mark.parametrize("rate", [0.1, 0.5, 2, 8])
def test_a_mesh_fitted_to_the_uniform_density_knows_its_error_on_the_next_ones(rate):
    """A slope is a wave in the disc's angle, which one panel resolves, but not its exponential."""
    slopes, disc = np.random.default_rng(0).normal(size=(8, 2)), Ball([0, 0])
    exact, meshed = (
        play(disc, Hedge(rate), losses) for losses in (affine(slopes), polynomial(slopes, np.eye(2)))
    )
    assert np.abs(exact.incurred - meshed.incurred).sum() <= meshed.error[-1] < 1e-8


@pytest.mark.parametrize("dimension", [1, 4, 400])
@pytest.mark.parametrize("rate", [1e-6, 0.45, 1.9, 190, 1e4])
def test_a_slope_on_a_ball_of_any_dimension(dimension, rate):
    outcome = play(Ball([0] * dimension), Hedge(rate), affine(np.eye(dimension)[[0, 0]]))
    pull = mpmath.besseli(dimension / 2 + 1, rate) / mpmath.besseli(dimension / 2, rate)
    assert abs(outcome.incurred[1] + float(pull)) <= outcome.error[-1] < 1e-11


def test_reference_values():
    hedge = Hedge(power(1, 0.5))
    assert play(unit_cube(1), hedge, late_slope(1, 10**4)).regret[-1] == pytest.approx(197.364369, abs=1e-6)
    assert play(unit_cube(1), hedge, late_slope(1, 10**4, 9000)).regret[-1] == pytest.approx(
        227.197272, abs=1e-6
    )
