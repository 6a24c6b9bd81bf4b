import pytest

from hintsight.continuum.hedge import HedgeDensities
from hintsight.pipeline.catalogue import compute
from hintsight.studies.hedge_experiment import claims, experiments, theorems
from hintsight.study import Results


@pytest.fixture(scope="module")
def results():
    return compute("hedge_experiment")


def with_new_illustrations(results):
    """Reuses the slopes, which are most of the work."""
    return Results(
        results.settings,
        lambda job: (
            results["slopes"] if job.experiment == "slopes" else experiments.illustrations(**job.parameters)
        ),
    )


def test_the_published_table_is_supported(results):
    assert claims.published_table.judge(results).verdict == "supported"


def test_the_table_sets_each_published_row_beside_ours(results):
    rows = claims.slopes_table.rows(results)
    assert [row["source"] for row in rows] == ["published", "ours"] * 2
    for published, ours in (rows[:2], rows[2:]):
        assert ours["simulation"] == pytest.approx(published["simulation"], abs=0.015)
        assert round(ours["bound"], 3) == published["bound"]


def test_a_rate_four_times_too_large_refutes_the_simulated_slopes(monkeypatch):
    monkeypatch.setattr(experiments, "SCALE", 1.0)
    finding = claims.published_table.judge(compute("hedge_experiment", seeds=5))
    assert (finding.verdict, finding.checks[0].outcome) == ("refuted", "fails")


def test_the_posters_constant_refutes_the_bounds_slopes(results, monkeypatch):
    bound = experiments.final_bound
    monkeypatch.setattr(experiments, "final_bound", lambda *given: bound(*given, poster=True))
    assert claims.published_table.judge(with_new_illustrations(results)).verdict == "refuted"


def test_a_sampler_of_the_wrong_density_leaves_no_verdict(results, monkeypatch):
    sample = HedgeDensities.sample

    def too_wide(self, rng, count):
        return sample(HedgeDensities(self.domain, self.exponents.scaled(0.5)), rng, count)

    monkeypatch.setattr(HedgeDensities, "sample", too_wide)
    assert claims.published_table.judge(with_new_illustrations(results)).verdict == "inconclusive"


@pytest.mark.parametrize("claim", [claims.any_prior, claims.printed_rates], ids=lambda claim: claim.id)
def test_the_full_papers_other_bounds_are_supported_by_long_games_only(results, claim):
    assert claim.judge(results).verdict == "supported"
    assert claim.judge(compute("hedge_experiment", horizon=40, seeds=1, runs=10)).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("claim", "name"), [(claims.any_prior, "paper_basic_bound"), (claims.printed_rates, "theorem_2_bound")]
)
def test_half_of_such_a_bound_is_refuted(monkeypatch, claim, name):
    bound = getattr(theorems, name)
    monkeypatch.setattr(theorems, name, lambda *given: bound(*given) / 2)
    assert claim.judge(compute("hedge_experiment", horizon=2048, seeds=1, runs=10)).verdict == "refuted"


def test_the_game_that_breaks_equation_10_replays(results):
    witness = claims.printed_rates.judge(results).witness
    (record,) = getattr(experiments, witness.experiment)(**witness.parameters)
    assert {name: record[name] for name in witness.numbers} == witness.numbers
    assert record["final_regret"] > record["printed_bound"]


@pytest.mark.parametrize("settings", [{"horizon": 1}, {"horizon": 300}, {"seeds": 1}], ids=str)
def test_another_horizon_or_too_few_seeds_is_inconclusive(settings):
    assert claims.published_table.judge(compute("hedge_experiment", **settings)).verdict == "inconclusive"
