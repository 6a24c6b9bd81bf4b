import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from hintsight.continuum.functions import functions
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import affine, quadratic
from hintsight.continuum.losses.ramps import RADIUS, Ramp, ramps
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Ball, Simplex, hollow_cube, l_shape, s_shape, unit_cube
from hintsight.geometry.horn import Horn

DOMAINS = [
    s_shape(),
    l_shape(),
    hollow_cube(3),
    Ball([0.5, 0.2]),
    Ball([0, 0, 1]),
    Simplex(2),
    Simplex(3),
    Horn(),
]
SHAPES = [Ramp(0, 0.1, 0.4), Ramp(0, 0.3, 2), Ramp(1, -1, 0.6), Ramp(RADIUS, 0, 0.2), Ramp(RADIUS, 0.1, 3)]


def families(rng, n, rounds=3):
    centres, slopes = rng.random((rounds, n)), rng.normal(size=(rounds, 5))
    yield affine(rng.normal(size=(rounds, n)), 1)
    yield quadratic(rng.normal(size=(rounds, n, n)), centres)
    yield quadratic(rng.normal(size=(rounds, n, 1)) * np.eye(n), centres)
    yield polynomial(slopes, rng.integers(0, 3, (5, n)))
    yield polynomial(slopes, np.eye(n, dtype=int)[rng.integers(0, n, 5)] * rng.integers(1, 5, (5, 1)))
    yield ramps(SHAPES, slopes * [[1, 1, 1, 0, 0], [0, 0, 0, 1, 1], [1] * 5], 2, rng.random(n))


@pytest.mark.parametrize("domain", DOMAINS, ids=lambda domain: f"{type(domain).__name__}{domain.dimension}")
@settings(derandomize=True, max_examples=3, deadline=None)
@given(seed=st.integers(0, 10**6))
def test_minima_and_slopes_bound_every_sampled_point(domain, seed):
    rng = np.random.default_rng(seed)
    points, others = domain.sample(rng, 4000), domain.sample(rng, 4000)
    for losses in families(rng, domain.dimension):
        lower, upper, best = losses.minimum(domain)
        values, slopes = losses(points), losses.lipschitz(domain)
        assert domain.contains(best).all()
        assert losses.at(best) == pytest.approx(upper)
        assert (lower <= upper).all()
        assert (upper <= values.min(axis=1) + 1e-3 * slopes).all()
        assert (lower <= values.min(axis=1) + 1e-12).all()
        assert (
            np.abs(values - losses(others))
            <= np.outer(slopes, np.linalg.norm(points - others, axis=1)) + 1e-12
        ).all()
        steepest = np.linalg.norm([loss.gradient(points) for loss in losses.each(domain)], axis=2).max(axis=1)
        assert (steepest <= slopes + 1e-12).all()


@pytest.mark.parametrize("domain", DOMAINS[:-1], ids=lambda domain: type(domain).__name__)
def test_exact_minima_of_indefinite_quadratics_lie_in_the_searched_bracket(domain):
    rng, n = np.random.default_rng(1), domain.dimension
    roots = rng.normal(size=(40, n, n))
    hessians = roots @ roots.mT - rng.uniform(-1, 2, (40, 1, 1)) * np.eye(n)
    losses = quadratic(hessians, rng.uniform(domain.lower, domain.upper, (40, n)))
    exact, searched = losses.minimum(domain), Losses.minimum(losses, domain)
    assert (exact.lower == exact.upper).all()
    assert (searched.lower - 1e-12 <= exact.upper).all()
    assert (exact.upper <= searched.upper + 1e-12).all()
    assert np.median(searched.upper - searched.lower) < 1e-8


def test_degenerate_quadratics():
    saddle = quadratic([[[-2, 0], [0, 4]]], [[0, 0.5]])  # no slope along the negative curvature
    assert saddle.minimum(Ball([0, 0])).upper == pytest.approx(-5 / 6)
    trough = quadratic([[[1, -1], [-1, 1]], np.zeros((2, 2))], [[0.5, 0], [0, 0]])
    for domain in (unit_cube(2), Simplex(2), Ball([0, 0])):
        assert trough.minimum(domain).upper == pytest.approx([0, 0], abs=1e-15)


@pytest.mark.parametrize("domain", [hollow_cube(2), Simplex(3), Ball([0, 0, 0])])
def test_a_trough_through_the_domain_has_minimum_zero_though_its_pivots_are_rounding_noise(domain):
    rng = np.random.default_rng(0)
    directions = rng.normal(size=(2000, domain.dimension, 1))
    troughs = quadratic(directions @ directions.mT, domain.sample(rng, 2000))
    assert np.abs(troughs.minimum(domain).upper).max() < 1e-13


def test_a_search_finds_a_needle_that_no_grid_would():
    needle = functions([lambda s: np.minimum(1, 200 * np.abs(s[:, 0] - 0.7123))], lipschitz=200)
    lower, upper, point = needle.minimum(unit_cube(1))
    assert lower <= 0 <= upper < 1e-8
    assert point == pytest.approx(0.7123)


def test_gradients_agree_with_differences():
    rng, point = np.random.default_rng(2), np.array([0.35, 0.52])
    for losses in [*families(rng, 2), functions([lambda s: np.sin(s).prod(axis=1)], 2)]:
        *_, loss = losses.each(unit_cube(2))
        assert loss.gradient(point) == pytest.approx(approx_fprime(point, loss), abs=1e-5)


def test_constructors_mean_what_they_say():
    point = np.array([[2.0, 3.0]])
    assert quadratic([[[2, 1], [1, 4]]], [[1, 1]], 5)(point) == 5 + (2 + 4 + 16) / 2
    assert polynomial([[1, 10, 100]], [[2, 1], [0, 0], [0, 2]])(point) == 12 + 10 + 900
    assert ramps([Ramp(0, 1, 5), Ramp(RADIUS, 0, 2.5)], [[1, 10]], 100)(point) == 126
