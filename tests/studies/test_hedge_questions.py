import math

import pytest

from hintsight.continuum import bandit, closed_forms, draw_costs, perturbed_leader
from hintsight.continuum.bandit import BanditHedge
from hintsight.pipeline.catalogue import compute
from hintsight.studies.hedge_questions import claims, leader_games

ANSWERS = [claims.lower_bound, claims.perturbed, claims.horn, claims.bandit, claims.sampling]


@pytest.fixture(scope="module")
def results():
    return compute("hedge_questions")


def verdict(claim, **settings):
    return claim.judge(compute("hedge_questions", **settings)).verdict


@pytest.mark.parametrize("claim", ANSWERS, ids=lambda claim: claim.id)
def test_the_answers_are_supported(results, claim):
    finding = claim.judge(results)
    assert (finding.verdict, finding.attained != "no") == ("supported", True)


def test_the_lower_bound_has_the_constants_of_the_proof(results):
    evidence = claims.lower_bound.judge(results).evidence
    assert evidence["constant"] == pytest.approx(1 / math.sqrt(2 * math.pi))
    assert evidence["hedge_gap_over_root_log"] == pytest.approx(math.sqrt(math.pi), rel=1e-5)


def test_a_higher_floor_is_refuted():
    results = compute("hedge_questions")
    for run in results.fair_signs:
        run.floor = 1.15 * run.floor
    assert claims.lower_bound.judge(results).verdict == "refuted"


def test_a_formula_that_real_learners_do_not_meet_does_not_count(monkeypatch):
    formula = closed_forms.fair_signs_regret
    monkeypatch.setattr(closed_forms, "fair_signs_regret", lambda *given: 1.01 * formula(*given))
    assert verdict(claims.lower_bound) == "inconclusive"


def test_a_smaller_constant_refutes_the_perturbed_leaders_bound(monkeypatch):
    bound = perturbed_leader.expected_regret_bound
    monkeypatch.setattr(perturbed_leader, "expected_regret_bound", lambda *given: 0.75 * bound(*given))
    assert verdict(claims.perturbed) == "refuted"


def test_a_leader_that_perturbs_too_little_does_not_count(monkeypatch):
    leader = leader_games.PerturbedLeader
    monkeypatch.setattr(
        leader_games, "PerturbedLeader", lambda rng, rate=None: leader(rng, rate and 4 * rate)
    )
    assert verdict(claims.perturbed) == "inconclusive"


def test_a_fat_set_in_the_horns_place_has_another_exponent(monkeypatch):
    monkeypatch.setattr(closed_forms, "horn_integrals", closed_forms.slope_integrals)
    finding = claims.horn.judge(compute("hedge_questions", horizon=200))
    assert (finding.verdict, finding.checks[0].outcome) == ("inconclusive", "fails")


def test_a_bandit_that_ignores_its_losses_is_refuted(monkeypatch):
    monkeypatch.setattr(BanditHedge, "update", lambda self, loss: None)
    assert verdict(claims.bandit) == "refuted"


def test_half_the_bandits_bound_is_refuted(monkeypatch):
    bound = bandit.expected_regret_bound
    monkeypatch.setattr(bandit, "expected_regret_bound", lambda *given: bound(*given) / 2)
    assert verdict(claims.bandit, bandit_horizon=400, bandit_seeds=8) == "refuted"


def test_a_sampler_without_gaussian_proposals_is_refuted(monkeypatch):
    proposals = draw_costs.sampling.proposals
    monkeypatch.setattr(draw_costs.sampling, "proposals", lambda *given: proposals(*given)[-1:])
    monkeypatch.setattr(draw_costs, "COUNTED_ROUNDS", 64)
    assert verdict(claims.sampling, dimensions=[1]) == "refuted"


@pytest.mark.parametrize("horizon", [1, 40])
def test_a_short_horizon_refutes_nothing(horizon):
    results = compute("hedge_questions", horizon=horizon, bandit_horizon=horizon, dimensions=[2])
    findings = {claim.id: claim.judge(results) for claim in ANSWERS}
    assert all(finding.verdict != "refuted" and finding.attained != "no" for finding in findings.values())
    assert findings["perturbed-leader"].verdict == findings["hedge-bandit"].verdict == "inconclusive"
