import numpy as np
import pytest
from scipy.spatial import KDTree

from hintsight.continuum.adversaries import late_slope, random_quadratics
from hintsight.continuum.cover import Cover, CoverHedge
from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge
from hintsight.errors import InputError
from hintsight.geometry.domains import Ball, Simplex, s_shape, unit_cube
from hintsight.geometry.horn import Horn

LINE = unit_cube(1)


@pytest.mark.parametrize("domain", [LINE, unit_cube(3), s_shape(), Ball([1, 2], 3), Simplex(3), Horn()])
def test_every_point_is_within_half_a_cell_of_a_midpoint(domain):
    cover = Cover(domain, 0.2)
    distances, _ = KDTree(cover.points).query(domain.sample(np.random.default_rng(0), 4000))
    assert len(cover.points) == cover.size and domain.contains(cover.points).all()
    assert distances.max() <= 0.1 * domain.diameter


def test_it_is_the_finite_hedge_algorithm():
    domain = s_shape()
    losses = random_quadratics(domain, 50, np.random.default_rng(0), 10, 5)
    points = Cover(domain, 0.2).points
    weights, expected = np.ones(len(points)), []
    for loss in losses(points):
        expected.append(weights @ loss / weights.sum())
        weights *= np.exp(-0.3 * loss)
    np.testing.assert_allclose(play(domain, CoverHedge(0.2, 0.3), losses).incurred, expected, rtol=1e-12)


def test_regret_is_against_the_domain_and_the_bound_pays_for_that_every_round():
    outcome = play(LINE, CoverHedge(0.1), late_slope(1, 10_000))
    assert outcome.regret[-1] == pytest.approx(553.874446, abs=1e-6)
    assert outcome.bound[-1] == pytest.approx(np.sqrt(5000 * np.log(10)) + 1000)
    printed = CoverHedge(0.1).bound(outcome.setting, as_printed=True)
    assert printed[-1] == pytest.approx(np.sqrt(5000 * np.log(10)) + 0.1)


def test_a_fine_cover_is_hedge_on_the_continuum():
    losses = late_slope(1, 200)
    fine, exact = (play(LINE, learner, losses).regret for learner in (CoverHedge(1e-4, 0.1), Hedge(0.1)))
    np.testing.assert_allclose(fine, exact, rtol=1e-6)


def test_sampled_runs_have_the_expected_regret():
    outcome = play(LINE, CoverHedge(0.1), late_slope(1, 64), runs=400, rng=np.random.default_rng(0))
    final = outcome.realised[-1]
    assert abs(final.mean() - outcome.regret[-1]) < 4 * final.std() / 20


def test_a_cover_too_large_to_build_is_counted_and_refused():
    assert Cover(unit_cube(10), 0.01).size == 100**10
    with pytest.raises(InputError, match="cells, more than"):
        play(unit_cube(10), CoverHedge(0.01), late_slope(10, 5))
    for arguments in ((0.0,), (2.0,), (0.1, -1.0)):
        with pytest.raises(InputError, match="must"):
            play(LINE, CoverHedge(*arguments), late_slope(1, 5))
