import numpy as np
import pytest

from hintsight.continuum import bounds
from hintsight.continuum.hedge import Hedge, anytime
from hintsight.pipeline.catalogue import compute
from hintsight.studies.hedge_bound import checks, claims, experiments
from hintsight.studies.hedge_bound.settings import Settings

SMALL = {"horizon": 1600, "dimensions": [2], "seeds": 2}
BOUNDS = [claims.final, claims.basic, claims.tuned]


@pytest.fixture(scope="module")
def results():
    return compute("hedge_bound")


def verdict(claim):
    return claim.judge(compute("hedge_bound", **SMALL)).verdict


@pytest.mark.parametrize("claim", BOUNDS, ids=lambda claim: claim.id)
def test_the_bounds_are_supported(results, claim):
    assert claim.judge(results).verdict == "supported"


def test_the_adversaries_force_the_dependence_on_n_and_v(results):
    evidence = claims.final.judge(results).evidence
    assert evidence["exponent_in_n"] == pytest.approx(0.5, abs=0.05)
    assert evidence["island_slope"] == pytest.approx(1, abs=0.01)
    assert evidence["horn_exponent"] == pytest.approx(0.75, abs=0.05)


def test_the_tables_rate_is_refuted_by_a_witness_that_replays(results):
    finding = claims.table_rate.judge(results)
    assert finding.verdict == "refuted"
    (record,) = getattr(experiments, finding.witness.experiment)(**finding.witness.parameters)
    assert {name: record[name] for name in finding.witness.numbers} == finding.witness.numbers


@pytest.mark.parametrize("power", [0.5, 1, 2])
def test_the_fit_finds_the_power_of_the_logarithm(power):
    rounds = 2.0 ** np.arange(10, 20)
    fit = checks.log_power(rounds, np.sqrt(rounds) * (np.log(rounds) ** power - 2))
    assert fit.estimate == pytest.approx(power, abs=0.01)


def test_a_bound_without_the_fatness_is_refuted(monkeypatch):
    monkeypatch.setattr(bounds, "complexity", lambda setting, t: setting.domain.dimension * np.log(t))
    assert verdict(claims.final) == "refuted"


def test_a_learner_that_seeks_losses_turns_the_final_bound(monkeypatch):
    densities = Hedge.densities
    monkeypatch.setattr(Hedge, "densities", lambda *given: densities(*given[:-1], given[-1].scaled(-1)))
    finding = claims.final.judge(compute("hedge_bound", **SMALL))
    assert (finding.verdict != "supported", finding.checks[0].outcome) == (True, "fails")


def test_a_smaller_constant_refutes_the_basic_bound(monkeypatch):
    bound = bounds.paper_basic_bound
    monkeypatch.setattr(bounds, "paper_basic_bound", lambda size, *rest: bound(0.9 * size, *rest))
    assert verdict(claims.basic) == "refuted"


def test_a_smaller_constant_refutes_the_tuned_bound(monkeypatch):
    bound = bounds.tuned_bound
    monkeypatch.setattr(bounds, "tuned_bound", lambda setting: bound(setting) / 2)
    assert verdict(claims.tuned) == "refuted"


def test_the_theorems_rate_in_place_of_the_tables_is_not_refuted(monkeypatch):
    monkeypatch.setitem(experiments.TABLE_SCHEDULES, "table", anytime)
    finding = claims.table_rate.judge(compute("hedge_bound", **SMALL))
    assert (finding.verdict, finding.checks[-1].outcome) == ("inconclusive", "holds")


@pytest.mark.parametrize("horizon", [1, 40])
def test_a_short_horizon_is_inconclusive(horizon):
    results = compute("hedge_bound", **SMALL | {"horizon": horizon})
    for claim in (*BOUNDS, claims.table_rate):
        finding = claim.judge(results)
        assert (finding.verdict, finding.attained != "no") == ("inconclusive", True)


def test_a_horizon_that_would_not_fit_in_memory_is_refused():
    with pytest.raises(ValueError, match="horizon"):
        Settings(horizon=10**9)
