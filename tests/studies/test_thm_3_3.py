import numpy as np
import pytest
from pydantic import ValidationError

from hintsight.hints import adversaries, baselines, bounds
from hintsight.numerics.gibbs.ewoo import EWOO
from hintsight.numerics.gibbs.particles import Particles
from hintsight.pipeline.catalogue import compute, run_job
from hintsight.studies.thm_3_3 import claims, experiments, slopes
from hintsight.studies.thm_3_3.settings import Settings
from hintsight.study import Job, Results

SMALL = {"margins": 0.5, "dimensions": 3, "exponents": 2, "elongations": 1, "seeds": 2}


@pytest.fixture(scope="module")
def results():
    return compute("thm_3_3", **SMALL)


@pytest.fixture
def rerun(results):
    """Gives the results with one experiment run again, under whatever the test has patched by then."""
    kept = {job.experiment: results[job.experiment] for job in results.settings.jobs()}
    return lambda name: Results(
        results.settings,
        lambda job: run_job("thm_3_3", job) if job.experiment == name else kept[job.experiment],
    )


@pytest.mark.parametrize("claim", [claims.theorem, claims.naive], ids=lambda claim: claim.id)
def test_the_claims_are_supported_and_attained(results, claim):
    finding = claim.judge(results)
    assert (finding.verdict, finding.attained) == ("supported", "yes")


def test_the_witness_replays(results):
    witness = claims.theorem.judge(results).witness
    (record,) = run_job("thm_3_3", Job(witness.experiment, witness.parameters))
    assert {name: record[name] for name in witness.numbers} == witness.numbers


def test_the_witness_is_the_worst_game_on_the_disc(results):
    finding = claims.theorem.judge(results)
    assert finding.witness.numbers["worst_ratio"] == finding.worst_ratio


def test_the_search_finds_a_sequence_that_is_worse_than_the_mirror(monkeypatch):
    monkeypatch.setattr(experiments, "SEARCHES", {2: False})
    (found,), (mirror,) = experiments.search(0.5, 144, 2048, 0), experiments.forced([["mirror", 0.5, 2048]])
    assert found["worst_ratio"] > mirror["worst_ratio"]


def test_margins_too_close_to_give_an_exponent_contradict_none():
    games = list(experiments.forced([["fixed hint", 0.99, 128], ["fixed hint", 0.999, 2048]]))
    results = Results(Settings(horizon=2048), lambda job: games)
    assert slopes.factor_rate(results, "alpha", False).check.outcome == "undecided"


def test_an_inner_learner_that_never_learns_refutes_the_theorem(rerun, monkeypatch):
    monkeypatch.setattr(EWOO, "act", lambda self: np.zeros(2))
    assert claims.theorem.judge(rerun("forced")).verdict == "refuted"


def test_the_search_alone_refutes_a_bound_that_is_too_small(rerun, monkeypatch):
    bound = bounds.theorem_3_3
    monkeypatch.setattr(bounds, "theorem_3_3", lambda *game: lambda rounds: bound(*game)(rounds) / 5)
    finding = claims.theorem.judge(rerun("search"))
    assert finding.verdict == "refuted"
    assert [check.outcome for check in finding.checks[:2]] == ["holds", "fails"]


def test_an_adversary_that_forces_less_does_not_attain_the_rate(rerun, monkeypatch):
    monkeypatch.setitem(experiments.FORCING, "mirror", adversaries.fixed_hint)
    finding = claims.theorem.judge(rerun("forced"))
    assert (finding.verdict, finding.attained) == ("supported", "no")


def test_a_sampler_of_the_wrong_density_leaves_the_theorem_undecided(rerun, monkeypatch):
    start = Particles.__init__
    monkeypatch.setattr(
        Particles, "__init__", lambda self, *given: start(self, *given[:3], 1.5 * given[3], given[4])
    )
    assert claims.theorem.judge(rerun("variations")).verdict == "inconclusive"


def test_a_naive_strategy_that_learns_refutes_its_example(monkeypatch):
    monkeypatch.setattr(baselines, "Naive", baselines.FollowTheLeader)
    assert claims.naive.judge(compute("thm_3_3", **SMALL)).verdict == "refuted"


def test_the_mirror_s_slope_in_ten_dimensions_is_laplace_s():
    run, _ = experiments.factors(0.5, [], [10], [], [], 512)
    rate = slopes.forced_rate(run, "")
    assert rate.theory == pytest.approx(5.144, abs=1e-3)
    assert rate.check.outcome == "holds"


def test_the_factor_of_the_radii_is_attained_and_needed():
    games = list(experiments.factors(0.5, [], [], [], [1, 2], 256))
    results = Results(Settings(), lambda job: games)
    for best in (False, True):
        assert slopes.factor_rate(results, "radii", best).check.outcome == "holds"


@pytest.mark.parametrize("horizon", [1, 40])
def test_a_short_horizon_is_inconclusive(horizon):
    results = compute("thm_3_3", horizon=horizon, **SMALL)
    for claim in (claims.theorem, claims.naive):
        finding = claim.judge(results)
        assert finding.verdict == "inconclusive"
        assert all(rate.check.outcome != "fails" for rate in finding.rates)
    assert {row["needed by any"] for row in claims.factor_table.rows(results)} == {"undecided"}


@pytest.mark.parametrize("margin", [1e-4, 0.9999])
def test_an_extreme_margin_does_not_contradict_the_slopes(margin):
    for run in experiments.forced([[name, margin, 1024] for name in experiments.FORCING]):
        assert run["worst_ratio"] < 1
        assert slopes.forced_rate(run, "").check.outcome == "undecided"


@pytest.mark.parametrize("setting", [{"horizon": "1e9"}, {"margin": 1}, {"margins": 0}, {"exponents": 1}])
def test_settings_that_cannot_work_are_refused(setting):
    with pytest.raises(ValidationError):
        Settings(**setting)
