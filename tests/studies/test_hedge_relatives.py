import numpy as np
import pytest
from witnesses import replayed

from hintsight.continuum import bounds, draw_costs, dual_averaging, point_learners
from hintsight.continuum.cover import CoverHedge
from hintsight.continuum.dual_averaging import DualAveraging
from hintsight.continuum.dual_program import solve_update
from hintsight.continuum.integrals.level_sets import LevelSetDensities
from hintsight.pipeline.catalogue import compute
from hintsight.studies.hedge_relatives import claims, duality, experiments

SMALL = {"seeds": 1, "norms": [2], "dimensions": [1, 10]}
RATES = [claims.convex, claims.exp_concave, claims.dual_averaging]
GAMES = [*RATES, claims.cover, claims.against_densities]


def verdict(claim, **settings):
    return claim.judge(compute("hedge_relatives", **SMALL | {"horizon": 64} | settings)).verdict


@pytest.fixture(scope="module")
def results():
    return compute("hedge_relatives", **SMALL | {"horizon": 2048})


@pytest.mark.parametrize(
    "claim", [*GAMES, claims.smooth_conjugate, claims.densities_and_points], ids=lambda claim: claim.id
)
def test_the_claims_are_supported(results, claim):
    finding = claim.judge(results)
    assert (finding.verdict, finding.attained) == ("supported", "yes" if claim in RATES else None)


def test_the_printed_bound_is_refuted_by_a_witness_that_replays(results):
    finding = claims.cover_printed.judge(results)
    run = replayed("hedge_relatives", finding)
    assert (finding.verdict, claims.cover_printed.basis(finding)) == ("refuted", "certificate")
    assert run["printed_bound"] < run["final_regret"] < run["corrected_bound"]


def test_the_witnesss_regret_is_that_of_a_geometric_law(results):
    tilts = np.sqrt(8 * np.log(10) / 10_000) * np.arange(1, 10_000) / 10
    cell_numbers = 4.5 + np.sum(1 / np.expm1(tilts) - 10 / np.expm1(10 * tilts))
    assert results.fixed_slope_on_cells.final_regret == pytest.approx((cell_numbers + 5000) / 10)


def test_descent_with_a_constant_step_is_refuted(monkeypatch):
    def leap(self, loss):
        self.point = self.domain.project(self.point - 10 * loss.gradient(self.point))

    monkeypatch.setattr(point_learners.GradientDescent, "update", leap)
    assert verdict(claims.convex) == "refuted"


@pytest.mark.parametrize(
    ("claim", "module", "name"),
    [(claims.convex, point_learners, "descent_bound"), (claims.exp_concave, experiments, "ewoo_bound")],
)
def test_half_the_tables_bound_is_refuted(monkeypatch, claim, module, name):
    bound = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: bound(*arguments) / 2)
    assert verdict(claim) == "refuted"


def test_a_portfolio_that_is_not_covers_does_not_count(monkeypatch):
    ewoo = experiments.ewoo
    monkeypatch.setattr(experiments, "ewoo", lambda domain, alpha: ewoo(domain, 0.99 * alpha))
    finding = claims.exp_concave.judge(compute("hedge_relatives", **SMALL, horizon=64))
    assert (finding.verdict, finding.premises[0].outcome) == ("inconclusive", "fails")


@pytest.mark.parametrize(
    ("printed", "claim", "turned"),
    [(False, claims.cover_printed, "supported"), (True, claims.cover, "refuted")],
)
def test_the_factor_t_decides_both_claims_on_the_cover(monkeypatch, printed, claim, turned):
    bound = CoverHedge.bound
    monkeypatch.setattr(
        CoverHedge, "bound", lambda self, setting, as_printed=0: bound(self, setting, printed)
    )
    assert verdict(claim, horizon=256) == turned


def test_a_wasteful_sampler_refutes_the_saving(monkeypatch):
    monkeypatch.setattr(draw_costs, "counted_proposals", lambda *given: (100, 0))
    assert verdict(claims.cover) == "refuted"


def test_a_density_of_the_wrong_shape_refutes_dual_averaging(monkeypatch):
    def steeper(domain, exponents, power, coarseness):
        return LevelSetDensities(domain, exponents, power + 0.5, coarseness)

    monkeypatch.setattr(dual_averaging, "LevelSetDensities", steeper)
    assert verdict(claims.dual_averaging) == "refuted"


def test_a_rate_a_tenth_larger_than_declared_refutes_lemma_5(monkeypatch):
    power = duality.power
    monkeypatch.setattr(duality, "power", lambda scale, decay: power(1.1 * scale, decay))
    assert verdict(claims.against_densities, horizon=256) == "refuted"


def test_a_bound_too_small_refutes_dual_averaging(monkeypatch):
    bound = DualAveraging.bound
    monkeypatch.setattr(DualAveraging, "bound", lambda *arguments: bound(*arguments) / 4)
    assert verdict(claims.dual_averaging) == "refuted"


@pytest.mark.parametrize("p", [1, 1.01, 1.5, 2])
def test_the_best_densities_solve_the_convex_program(p):
    exponent = 3 * np.random.default_rng(0).standard_normal(16)
    (density,), _ = duality.best_densities(exponent[None], p)
    solved, error = solve_update(exponent, p)
    assert np.abs(density - solved).mean() <= error + 1e-6 < 0.01


def test_a_regulariser_that_is_less_convex_than_declared_refutes_lemma_4(monkeypatch):
    best = duality.best_densities

    def nine_tenths(exponents, p):
        density, psi = best(exponents / 0.9, p)
        return density, 0.9 * psi

    monkeypatch.setattr(duality, "best_densities", nine_tenths)
    assert verdict(claims.smooth_conjugate) == "refuted"


def test_a_density_that_stays_wide_refutes_the_supplement(monkeypatch):
    monkeypatch.setattr(
        duality, "shrunken_part", lambda domain, point, _: bounds.shrunken_part(domain, point, 0.1)
    )
    assert verdict(claims.densities_and_points) == "refuted"


@pytest.mark.parametrize("horizon", [1, 40])
def test_a_short_horizon_is_inconclusive(horizon):
    results = compute("hedge_relatives", **SMALL, horizon=horizon)
    for finding in (claim.judge(results) for claim in GAMES):
        assert (finding.verdict, finding.attained != "no") == ("inconclusive", True)
    assert claims.cover_printed.judge(results).verdict == "refuted"
