"""Narrow wells in a plateau. They are round and apart, so every integral is one over the radius."""

import numpy as np
import pytest
from numpy.polynomial.legendre import leggauss
from scipy.optimize import brentq
from scipy.special import erf, logsumexp

from hintsight import api
from hintsight.continuum.hedge import HedgeDensities
from hintsight.continuum.losses.ramps import Ramp, ramps
from hintsight.geometry.domains import Ball, Simplex, box, l_shape, unit_cube

LINE = unit_cube(1)
RADII = {1: (0.001, 0.03), 2: (0.02, 0.08), 3: (0.07, 0.1)}
NODES, WEIGHTS = leggauss(200)


class Wells:
    """The losses 1 − Σ_j depths[t, j]·profile(‖s − centre_j‖/radius_j), with three kinds of round."""

    def __init__(self, domain, smooth, seed, horizon):
        rng, n = np.random.default_rng(seed), domain.dimension
        self.domain, self.smooth, self.radii = domain, smooth, rng.uniform(*RADII[n], rng.integers(1, 4))
        directions = rng.normal(size=(400, n))
        directions *= 1.1 / np.linalg.norm(directions, axis=1, keepdims=True)
        while True:
            self.centres = centres = domain.sample(rng, len(self.radii))
            apart = np.linalg.norm(centres - centres[:, None], axis=2) + np.eye(len(centres))
            rims = centres + self.radii[:, None] * directions[:, None]
            if (apart > self.radii + self.radii[:, None]).all() and domain.contains(rims).all():
                break
        kinds, which = rng.uniform(0.6, 1, (3, len(self.radii))), rng.integers(0, 3, horizon)
        self.depths, functions = kinds[which], [lambda s, row=row: self.loss(s, row) for row in kinds]
        slope, bend = (kinds / self.radii).max(), (kinds / self.radii**2).max()
        constants = (1.72 * slope, 6 * bend) if smooth else (slope,)
        self.losses = api.functions([functions[kind] for kind in which], *constants)
        self.totals = np.cumsum(self.depths, axis=0)
        self.past = self.totals - self.depths
        self.shares = np.array([Ball([0] * n, radius).volume for radius in self.radii]) / domain.volume

    def profile(self, u):
        return np.maximum(1 - u * u, 0) ** 3 if self.smooth else np.maximum(1 - u, 0)

    def loss(self, points, depths):
        distances = [np.sqrt(sum((points - centre).T ** 2)) for centre in self.centres]
        return 1 - depths @ self.profile(distances / self.radii[:, None])

    def shells(self, ends=1.0):
        """For each well, the profile on shells out to its end, and their shares of the domain."""
        n, ends = self.domain.dimension, np.reshape(ends, (-1, 1))
        u = ends * (NODES + 1) / 2
        return self.profile(u), self.shares[:, None] * n * u ** (n - 1) * ends * WEIGHTS / 2

    def regret(self, incurred):
        return np.cumsum(np.subtract(incurred, 1)) + self.totals.max(axis=1)

    def hedge_masses(self, rates):
        """The probability of each shell of each well, for each round."""
        heights, shares = self.shells()
        logs = (rates[:, None] * self.past)[..., None] * heights + np.log(shares)
        total = np.logaddexp(logsumexp(logs, axis=(1, 2)), np.log(1 - self.shares.sum()))
        return np.exp(logs - total[:, None, None])

    def hedge(self, rates):
        return self.regret(
            1 - np.einsum("tjs,s,tj->t", self.hedge_masses(rates), self.shells()[0][0], self.depths)
        )

    def ewoo(self, rate, centroid):
        masses = self.hedge_masses(np.full(len(self.depths), rate)).sum(axis=2)
        plateau = (centroid - self.shares @ self.centres) / (1 - self.shares.sum())
        means = masses @ self.centres + np.outer(1 - masses.sum(axis=1), plateau)
        return self.regret(
            [self.loss(mean[None], row)[0] for mean, row in zip(means, self.depths, strict=True)]
        )

    def squared_norm(self, rate):
        """Dual averaging with p = 2 plays (ν + depth of the exponent)₊, for the ν that makes its mean 1."""

        def masses(level, deepest):
            cut = np.clip(-level / np.maximum(deepest, 1e-300), 0, 1) if level < 0 else 0 * deepest
            heights, shares = self.shells(np.sqrt(1 - np.cbrt(cut)) if self.smooth else 1 - cut)
            return heights, shares * (level + deepest[:, None] * heights)

        def excess(level, deepest):
            return masses(level, deepest)[1].sum() + max(level, 0) * (1 - self.shares.sum()) - 1

        incurred = []
        for deepest, depths in zip(rate * self.past, self.depths, strict=True):
            heights, mass = masses(brentq(excess, -deepest.max(), 2, (deepest,), xtol=1e-13), deepest)
            incurred.append(1 - depths @ (heights * mass).sum(axis=1))
        return self.regret(incurred)


def domains(n):
    return {"box": box([-0.3] * n, [0.7] * n), "ball": Ball([2] * n, 0.5), "simplex": Simplex(n)}


def games(*dimensions):
    """Each shape, kinked and smooth. Three dimensions take seconds a game, so all but one of those are slow."""
    cases = [
        pytest.param(
            domain,
            smooth,
            100 * n + 2 * index + smooth,
            id=f"{name}{n}-{'smooth' if smooth else 'kinked'}",
            marks=[pytest.mark.slow] * (n == 3 and (smooth or name != "box")),
        )
        for n in dimensions
        for index, (name, domain) in enumerate(domains(n).items())
        for smooth in (False, True)
    ]
    return pytest.mark.parametrize(("domain", "smooth", "seed"), cases)


def assert_truth_within_a_small_error(outcome, truth):
    assert (np.abs(outcome.regret - truth) <= outcome.error + 1e-11).all()
    assert outcome.error[-1] < 0.05 * truth[-1]


@games(1, 2, 3)
def test_hedge_finds_random_wells(domain, smooth, seed):
    wells = Wells(domain, smooth, seed, 60)
    outcome = api.play(domain, api.Hedge(), wells.losses, loss_bound=1)
    assert_truth_within_a_small_error(outcome, wells.hedge(api.anytime(outcome.setting, np.arange(1, 61))))


@games(1, 2)
def test_ewoo_finds_random_wells(domain, smooth, seed):
    wells = Wells(domain, smooth, seed, 25)
    outcome = api.play(domain, api.ewoo(domain, 2), wells.losses, loss_bound=1)
    assert_truth_within_a_small_error(outcome, wells.ewoo(2, domain.room(domain.lower)[0]))


@games(1, 2)
def test_dual_averaging_finds_random_wells(domain, smooth, seed):
    wells = Wells(domain, smooth, seed, 5)
    rate = 1 / wells.shares.sum()
    outcome = api.play(domain, api.DualAveraging(2, rate), wells.losses, loss_bound=1)
    assert_truth_within_a_small_error(outcome, wells.squared_norm(rate))


@pytest.mark.parametrize("domain", [LINE, l_shape(), Ball([0, 0], 0.5)], ids=["line", "L", "disc"])
@pytest.mark.parametrize("kind", ["Hedge", "dual averaging"])
def test_drawn_actions_fall_into_the_wells(domain, kind):
    wells, runs = Wells(domain, False, 7, 4), 2000
    rate = 5.0 if kind == "Hedge" else 3 / wells.shares.sum()
    learner = api.Hedge(rate) if kind == "Hedge" else api.DualAveraging(2, rate)
    truth = wells.hedge(np.full(4, rate)) if kind == "Hedge" else wells.squared_norm(rate)
    final = api.play(domain, learner, wells.losses, loss_bound=1, runs=runs).realised[-1]
    assert abs(final.mean() - truth[-1]) < 4 * final.std() / np.sqrt(runs)


def test_one_kinked_well_has_its_closed_form():
    outcome = api.hedge(
        LINE, [lambda s: np.minimum(1, abs(s[:, 0] - 0.37) / 0.01)] * 200, lipschitz=100, loss_bound=1
    )
    a = api.anytime(outcome.setting, np.arange(2, 201)) * np.arange(1, 200)
    inside, outside = -0.02 * np.expm1(-a) / a, 0.98 * np.exp(-a)
    truth = 0.99 + np.sum(((inside - 0.02 * np.exp(-a)) / a + outside) / (inside + outside))
    assert abs(outcome.regret[-1] - truth) <= outcome.error[-1] < 1e-3
    assert round(truth, 1) == 12.0


def test_a_trench_of_ramps_across_a_disc():
    trench = ramps([Ramp(0, 0.18, 0.2), Ramp(0, 0.2, 0.22)], [[-50, 50]] * 12, 1)
    outcome = api.play(Ball([0, 0]), api.Hedge(1.0), trench)
    x = (np.arange(400_000) + 0.5) / 200_000 - 1
    values = np.minimum(1, 50 * np.abs(x - 0.2))
    truth = sum(np.average(values, weights=np.sqrt(1 - x * x) * np.exp(-t * values)) for t in range(12))
    assert abs(outcome.regret[-1] - truth) <= outcome.error[-1] < 0.05 * truth


def test_ewoo_called_round_by_round_finds_a_well():
    wells, learner = Wells(LINE, False, 3, 8), api.ewoo(LINE, 2)
    incurred = []
    for loss in wells.losses.each(LINE):
        incurred.append(loss(learner.act()))
        learner.update(loss)
    assert abs(wells.regret(incurred)[-1] - wells.ewoo(2, 0.5)[-1]) <= learner.error < 1e-2


def test_every_well_of_a_polynomial_keeps_its_share():
    """A slope of 10⁻⁴ tells the ten wells of a Chebyshev polynomial apart, and Laplace's method weighs them."""
    coefficients = np.polynomial.chebyshev.cheb2poly([0, 1e-4] + [0] * 18 + [1])
    losses = api.polynomial([1e4 * coefficients, np.eye(21)[1]], np.arange(21)[:, None])
    angles = np.pi * np.arange(1, 20, 2) / 20
    (mean,), _ = HedgeDensities(box([-1], [1]), losses[:1]).expect(losses[1:])
    assert mean == pytest.approx(
        np.average(np.cos(angles), weights=np.sin(angles) * np.exp(-np.cos(angles))), abs=1e-5
    )


def test_a_well_too_narrow_for_the_nodes_shows_in_the_error_or_is_refused():
    def needle(points):
        return np.minimum(1, 1e5 * np.hypot(*(points - [0.3137, 0.7211]).T))

    outcome = api.hedge(unit_cube(2), [needle] * 3, lipschitz=1e5, loss_bound=1, rate=100)
    assert abs(outcome.regret[-1] - (1 + 2 / 100 + 2 / 200)) <= outcome.error[-1]
    with pytest.raises(api.InputError, match="no actions can be drawn"):
        api.hedge(unit_cube(2), [needle] * 3, lipschitz=1e5, loss_bound=1, rate=100, runs=1)


@pytest.mark.parametrize(("n", "width"), [(1, 1e-4), (2, 5e-3)])
def test_a_narrow_bump_of_a_prior_keeps_its_half_of_the_mass(n, width):
    def log_prior(points):
        points -= 0.37
        return np.logaddexp(
            0, -(points**2).sum(axis=1) / (2 * width**2) - n * np.log(width * np.sqrt(2 * np.pi))
        )

    losses = api.affine(np.eye(n)[:1])
    outcome = api.hedge(unit_cube(n), losses, log_prior=log_prior, prior_width=2 * width, runs=2000)
    assert abs(outcome.regret[0] - (0.5 + 0.37) / 2) <= outcome.error[0] + 1e-12 < 1e-6
    assert np.mean(np.abs(outcome.realised - 0.37) < width) == pytest.approx(
        erf(0.5**0.5) / 2 + width, abs=0.04
    )


def test_the_leader_finds_a_well_or_says_that_it_may_not_have():
    def game(radius):
        well = [lambda s: np.minimum(1, np.hypot(*(s - [0.3137, 0.7211]).T) / radius)] * 4
        return api.play(unit_cube(2), api.FollowTheLeader(), api.functions(well, 1 / radius), loss_bound=1)

    found, missed = game(3e-3), game(1e-6)
    assert found.incurred[1:].max() < 1e-2 and found.error[-1] < 0.05
    assert missed.error[-1] >= missed.incurred[1:].sum()
