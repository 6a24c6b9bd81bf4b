import copy

import numpy as np
import pytest

from hintsight.continuum.bandit import BanditHedge, expected_regret_bound, width_and_rate
from hintsight.continuum.game import Setting
from hintsight.errors import InputError
from hintsight.geometry.domains import box, unit_cube

SETTING = Setting(unit_cube(1), 100, 1, 1)


def wave(point):
    return (1 + np.sin(2 * point[0] + 1)) / 2


def trained(rounds, seed=0):
    """A learner, and the action and loss of each of its rounds."""
    learner, history = BanditHedge(SETTING, np.random.default_rng(seed)), []
    for _ in range(rounds):
        action = learner.act()
        history.append((action[0], wave(action)))
        learner.update(wave)
    return learner, history


def density(learner, centres):
    return (learner.masses / np.diff(learner.knots) / learner.masses.sum())[
        np.searchsorted(learner.knots, centres) - 1
    ]


def centres_of(learner, count=20_000):
    return learner.width / 2 + (1 - learner.width) * (np.arange(count) + 0.5) / count


def test_the_tuning_and_the_bound_by_hand():
    # w³ = 9·ln(1000)/(6·4·1000), ln(1/w) = 1.98532, and η = √(2w·ln(1/w)/1000)/3.
    setting = Setting(unit_cube(1), 1000, 3, 2)
    assert width_and_rate(setting) == pytest.approx((0.137338, 0.00778402), rel=1e-5)
    assert expected_regret_bound(setting, np.array([0, 1000])) == pytest.approx(
        [255.05, 2 * 255.05 + 274.68], rel=1e-4
    )


def test_the_density_is_hedges_on_a_fine_grid():
    learner, history = trained(40)
    centres = centres_of(learner)
    charges = np.zeros(len(centres))
    for action, loss in history:
        weights, window = np.exp(-learner.rate * charges), np.abs(centres - action) <= learner.width / 2
        charges += window * loss * weights.sum() / weights[window].sum()
    expected = np.exp(-learner.rate * charges)
    expected /= expected.mean() * (1 - learner.width)
    assert np.abs(density(learner, centres) - expected).mean() < 2e-3
    assert len(learner.knots) <= 2 + 2 * 40


def test_charges_are_the_windows_mean_losses_on_average_and_have_a_small_second_moment():
    learner, _ = trained(30)
    learner.act()  # which normalises the masses
    centres, rng = centres_of(learner, 200), np.random.default_rng(1)
    before, charges = density(learner, centres), []
    for _ in range(3000):
        trial = copy.copy(learner)
        trial.rng, trial.knots, trial.masses = rng, learner.knots.copy(), learner.masses.copy()
        trial.act()
        trial.update(wave)
        charges.append(-np.log(density(trial, centres) * trial.masses.sum() / before) / learner.rate)
    windows = centres + learner.width * np.linspace(-0.5, 0.5, 101)[:, None]
    errors = np.std(charges, axis=0) / np.sqrt(3000)
    assert (np.abs(np.mean(charges, axis=0) - wave([windows]).mean(axis=0)) < 4 * errors).all()
    assert np.average(np.mean(np.square(charges), axis=0), weights=before) <= 1 / learner.width


def test_it_asks_for_the_loss_of_its_own_action_only():
    learner, asked = BanditHedge(SETTING, np.random.default_rng(0)), []
    action = learner.act()
    learner.update(lambda point: asked.append(point.tolist()) or 1.0)
    assert asked == [action.tolist()]


@pytest.mark.parametrize("domain", [box(0, 2), unit_cube(2)])
def test_another_domain_is_refused(domain):
    with pytest.raises(InputError, match=r"interval \[0, 1\]"):
        BanditHedge(Setting(domain, 10, 1, 1), np.random.default_rng(0))
