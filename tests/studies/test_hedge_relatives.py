import pytest

from hintsight.continuum import dual_averaging, point_learners
from hintsight.continuum.cover import CoverHedge
from hintsight.continuum.dual_averaging import DualAveraging
from hintsight.continuum.integrals import sampling
from hintsight.continuum.integrals.level_sets import LevelSetDensities
from hintsight.pipeline.catalogue import compute, run_job
from hintsight.studies.hedge_relatives import claims
from hintsight.study import Job

SMALL = {"seeds": 1, "norms": [2], "dimensions": [1, 10]}
GROWTH = [claims.convex, claims.exp_concave, claims.cover, claims.dual_averaging]


def verdict(claim, **settings):
    return claim.judge(compute("hedge_relatives", **SMALL | {"horizon": 64} | settings)).verdict


@pytest.fixture(scope="module")
def results():
    return compute("hedge_relatives", **SMALL | {"horizon": 2048})


@pytest.mark.parametrize("claim", GROWTH, ids=lambda claim: claim.id)
def test_the_claims_are_supported(results, claim):
    finding = claim.judge(results)
    assert (finding.verdict, finding.attained) == ("supported", None if claim is claims.cover else "yes")


def test_the_printed_bound_is_refuted_by_a_witness_that_replays(results):
    finding = claims.cover_printed.judge(results)
    (run,) = run_job("hedge_relatives", Job(finding.witness.experiment, finding.witness.parameters))
    assert finding.verdict == "refuted" and finding.controls[0].outcome == "fails"
    assert {name: run[name] for name in finding.witness.numbers} == finding.witness.numbers
    assert run["printed_bound"] < run["final_regret"] < run["corrected_bound"]


def test_the_open_questions_are_unchecked(results):
    assert claims.open_questions.judge(results).verdict == "unchecked"


def test_descent_with_a_constant_step_is_refuted(monkeypatch):
    def leap(self, loss):
        self.point = self.domain.project(self.point - 10 * loss.gradient(self.point))

    monkeypatch.setattr(point_learners.GradientDescent, "update", leap)
    assert verdict(claims.convex) == "refuted"


@pytest.mark.parametrize(("claim", "name"), [(claims.convex, "descent"), (claims.exp_concave, "ewoo")])
def test_half_the_tables_bound_is_refuted(monkeypatch, claim, name):
    bound = getattr(point_learners, f"{name}_bound")
    monkeypatch.setattr(point_learners, f"{name}_bound", lambda *arguments: bound(*arguments) / 2)
    assert verdict(claim) == "refuted"


def test_a_portfolio_that_is_not_covers_does_not_count(monkeypatch):
    ewoo = point_learners.ewoo
    monkeypatch.setattr(point_learners, "ewoo", lambda domain, alpha: ewoo(domain, 0.99 * alpha))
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
    def wasteful(domain, exponents, rng):
        return [lambda rows: (None, rng.random(len(rows)) < 0.01)]

    monkeypatch.setattr(sampling, "proposals", wasteful)
    assert verdict(claims.cover) == "refuted"


def test_a_density_of_the_wrong_shape_refutes_dual_averaging(monkeypatch):
    def steeper(domain, exponents, power, coarseness):
        return LevelSetDensities(domain, exponents, power + 0.5, coarseness)

    monkeypatch.setattr(dual_averaging, "LevelSetDensities", steeper)
    assert verdict(claims.dual_averaging) == "refuted"


def test_a_bound_too_small_refutes_dual_averaging(monkeypatch):
    bound = DualAveraging.bound
    monkeypatch.setattr(DualAveraging, "bound", lambda *arguments: bound(*arguments) / 4)
    assert verdict(claims.dual_averaging) == "refuted"


@pytest.mark.parametrize("horizon", [1, 40])
def test_a_short_horizon_is_inconclusive(horizon):
    results = compute("hedge_relatives", **SMALL, horizon=horizon)
    for finding in (claim.judge(results) for claim in GROWTH):
        assert (finding.verdict, finding.attained != "no") == ("inconclusive", True)
    assert claims.cover_printed.judge(results).verdict == "refuted"
