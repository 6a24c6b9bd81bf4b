import numpy as np
import pytest

from hintsight.continuum import adversaries, closed_forms
from hintsight.continuum.game import Setting, play
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import quadratic
from hintsight.continuum.perturbed_leader import PerturbedLeader, expected_regret_bound, tuned_rate
from hintsight.errors import InputError
from hintsight.geometry.domains import l_shape, s_shape, unit_cube
from hintsight.geometry.horn import Horn


def test_the_tuning_and_the_bound_by_hand():
    setting = Setting(s_shape(), 50, 10, 5)  # W = 3 + 5
    assert tuned_rate(setting) == pytest.approx(0.01)
    assert expected_regret_bound(setting, 0.01, np.array([1, 50])) == pytest.approx([816, 1600])


@pytest.mark.parametrize("family", ["quadratics", "ramps"])
def test_it_plays_the_minimiser_of_the_tilted_losses(family):
    rng, domain, rounds = np.random.default_rng(0), l_shape(), np.arange(1, 21)
    past = quadratic(rng.normal(size=(20, 2, 2)), rng.random((20, 2)))
    if family == "ramps":
        past = adversaries.alternate_then_funnel(500)[-20:].cumulative()
    sigma = np.random.default_rng(1).exponential(2, (20, 2))
    learner = PerturbedLeader(np.random.default_rng(1), 0.5)
    points = learner.densities(Setting(domain, 20, 1, 1), rounds, past).sample(learner.rng, 1)[:, 0]
    grid = np.mgrid[0:1:101j, 0:1:101j].reshape(2, -1).T
    grid = grid[domain.contains(grid)]
    assert (
        past.at(points) - (sigma * points).sum(axis=1) <= (past(grid) - sigma @ grid.T).min(axis=1) + 1e-3
    ).all()


@pytest.mark.parametrize(
    ("domain", "losses", "formula"),
    [
        (
            unit_cube(1),
            adversaries.alternate_then_funnel(400),
            closed_forms.perturbed_leader_in_funnel(1, 400, 0.4),
        ),
        (
            unit_cube(2),
            adversaries.alternate_then_funnel(400),
            closed_forms.perturbed_leader_in_funnel(2, 400, 0.4),
        ),
        (Horn(), adversaries.alternate_then_slope(2, 400), closed_forms.perturbed_leader_on_horn(400, 0.4)),
    ],
)
def test_the_formulas_agree_with_play(domain, losses, formula):
    regrets = [
        play(domain, PerturbedLeader(np.random.default_rng(run), 0.4), losses).regret[-1] for run in range(24)
    ]
    assert abs(np.mean(regrets) - formula[0]) < 4 * np.std(regrets) / np.sqrt(24) < 0.25 * formula[0]


def test_bad_rates_and_other_losses_are_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="needs a generator"):
        PerturbedLeader(0)
    with pytest.raises(InputError, match="positive and finite"):
        PerturbedLeader(rng, 0)
    with pytest.raises(InputError, match="affine and quadratic"):
        play(unit_cube(1), PerturbedLeader(rng), polynomial([[1]], [[3]]))


def test_sampled_runs_are_independent_and_have_the_expected_regret():
    rng, losses = np.random.default_rng(0), adversaries.late_slope(1, 100)
    finals = play(unit_cube(1), PerturbedLeader(rng, 0.1), losses, runs=200, rng=rng).realised[-1]
    chances = np.exp(-0.1 * np.arange(100))  # of playing 1
    assert finals.mean() == pytest.approx(chances.sum(), rel=0.05)
    assert finals.var() == pytest.approx(chances @ (1 - chances), rel=0.3)
