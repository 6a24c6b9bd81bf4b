import numpy as np
import pytest
from witnesses import replayed

from hintsight.audit.certificates import hedge_theorems
from hintsight.continuum import bounds
from hintsight.continuum.hedge import HedgeDensities, power
from hintsight.pipeline.catalogue import compute
from hintsight.studies.hedge_experiment import claims, experiments, theorems

TRUE = [claims.any_prior, claims.sublinear, claims.large_decays, claims.through_a_chart]


@pytest.fixture(scope="module")
def results():
    return compute("hedge_experiment")


def with_same_slopes(results):
    """Runs all but the slopes again, which are most of the work."""
    fresh = compute("hedge_experiment")
    fresh.slopes = results.slopes
    return fresh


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
    monkeypatch.setattr(bounds, "paper_basic_bound", bounds.poster_basic_bound)
    assert claims.published_table.judge(with_same_slopes(results)).verdict == "refuted"


def test_a_sampler_of_the_wrong_density_leaves_no_verdict(results, monkeypatch):
    sample = HedgeDensities.sample

    def too_wide(self, rng, count):
        return sample(HedgeDensities(self.domain, self.exponents.scaled(0.5)), rng, count)

    monkeypatch.setattr(HedgeDensities, "sample", too_wide)
    assert claims.published_table.judge(with_same_slopes(results)).verdict == "inconclusive"


@pytest.mark.parametrize("settings", [{"horizon": 1}, {"horizon": 300}, {"seeds": 1}], ids=str)
def test_another_horizon_or_too_few_seeds_is_inconclusive(settings):
    assert claims.published_table.judge(compute("hedge_experiment", **settings)).verdict == "inconclusive"


@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: claim.id)
def test_the_full_papers_other_results_are_supported_by_long_games_only(results, claim):
    assert claim.judge(results).verdict == "supported"
    assert claim.judge(compute("hedge_experiment", horizon=40)).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        (claims.any_prior, "any_prior_bound"),
        (claims.large_decays, "theorem_2_bound"),
        (claims.through_a_chart, "paper_basic_bound"),
    ],
)
def test_half_of_such_a_bound_is_refuted(monkeypatch, claim, name):
    bound = getattr(bounds, name)
    monkeypatch.setattr(bounds, name, lambda *given: bound(*given) / 2)
    assert claim.judge(compute("hedge_experiment")).verdict == "refuted"


def test_a_learner_that_never_learns_refutes_the_corollary(monkeypatch):
    monkeypatch.setattr(theorems, "power", lambda scale, decay: power(scale, 2))
    assert claims.sublinear.judge(compute("hedge_experiment")).verdict == "refuted"


@pytest.mark.parametrize("claim", [claims.any_rates, claims.printed_rates], ids=lambda claim: claim.id)
def test_what_is_false_as_printed_is_refuted_by_a_witness_that_replays(results, claim):
    finding = claim.judge(results)
    assert {check.outcome for check in finding.checks} == {"fails"}
    assert (finding.verdict, claim.basis(finding) != "numerical") == ("refuted", True)
    assert replayed("hedge_experiment", finding) == finding.witness.numbers


def test_the_certified_floors_lie_just_under_the_played_regrets(results):
    games = [*results.funnel_at_printed_rates, results.island_at_printed_rates]
    for game, certificate in zip(games, claims.printed_rates.judge(results).certificates, strict=False):
        floor, bound = (float(text.strip("[").split()[0]) for text in certificate.enclosures.values())
        assert 0.995 * game.regret[-1] < floor < game.regret[-1]
        assert bound == pytest.approx(game.final_bound)


def test_the_certificates_fail_at_rates_that_soon_fall():
    assert not hedge_theorems.funnel(200, "1/100", "3/20", 10_000).holds
    assert not hedge_theorems.island(200, "1/2", "3/20", 10_000).holds


def test_the_range_of_decays_is_certified_only_where_there_is_room():
    assert not hedge_theorems.rises_are_covered("19/100", 500).holds
    proved = hedge_theorems.rises_are_covered("1/2", 200)
    assert proved.holds and "round 3," in proved.statement


def test_rates_that_do_not_swing_are_not_refuted(monkeypatch):
    monkeypatch.setattr(theorems, "SWING", 1)
    assert claims.any_rates.judge(compute("hedge_experiment")).verdict == "inconclusive"


def test_the_swinging_rates_lose_what_the_proof_says(results):
    def mean(a):
        return 1 / a - 1 / np.expm1(a)

    per_round = claims.any_rates.judge(results).evidence["regret_per_round"]
    assert per_round == pytest.approx((mean(0.5) - mean(4)) / 4, rel=0.02)


def test_the_chart_keeps_the_losses_on_the_curve():
    losses = theorems.adversaries.centred_slopes(np.array([[0.25, -0.5]]))
    on_curve = losses(np.array([[0, 0], [0.5, 0], [1, 0], [1, 0.5], [1, 1]]))
    assert theorems.in_chart(losses, 0.5)(np.array([[0], [0.25], [0.5], [1.25], [2]])) == pytest.approx(
        on_curve
    )
