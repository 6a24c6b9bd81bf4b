import pytest

from hintsight.hints import adversaries, algorithm_two, baselines, bounds
from hintsight.pipeline.catalogue import compute
from hintsight.studies.thm_4_2 import claims

SMALL = {"exponents": [2, 2.5, 3], "seeds": 2, "evaluations": 24}


@pytest.fixture(scope="module")
def results():
    return compute("thm_4_2", **SMALL)


@pytest.mark.parametrize("claim", [claims.theorem, claims.beats_square_root, claims.cube], ids=lambda c: c.id)
def test_the_claims_are_supported(results, claim):
    assert claim.judge(results).verdict == "supported"


def test_the_rate_is_attained(results):
    assert claims.theorem.judge(results).attained == "yes"


def test_one_leader_for_all_hints_refutes_the_theorem(monkeypatch):
    class Merged(baselines.FollowTheLeader):
        distinct_hints = 1

    monkeypatch.setattr(algorithm_two, "AlgorithmTwo", Merged)
    assert claims.theorem.judge(compute("thm_4_2", **SMALL | {"evaluations": 240})).verdict == "refuted"


def test_a_constant_that_is_too_small_refutes_the_theorem(monkeypatch):
    constant = bounds._leader_constant
    monkeypatch.setattr(bounds, "_leader_constant", lambda *arguments: constant(*arguments) / 10)
    assert claims.theorem.judge(compute("thm_4_2", **SMALL)).verdict == "refuted"


def test_a_learner_that_does_not_beat_the_square_root_turns_that_claim(monkeypatch):
    def lopsided(margin, dimension, direction=0.0):
        return adversaries.periodic([1, 0], [margin, (1 - margin**2) ** 0.5], margin)

    monkeypatch.setattr(
        algorithm_two, "AlgorithmTwo", type("Naive", (baselines.Naive,), {"distinct_hints": 1})
    )
    monkeypatch.setattr(adversaries, "fixed_hint", lopsided)
    assert claims.beats_square_root.judge(compute("thm_4_2", **SMALL)).verdict == "refuted"


def test_a_learner_that_copes_with_the_cube_turns_that_claim(monkeypatch):
    monkeypatch.setattr(baselines, "FollowTheLeader", baselines.GradientDescent)
    assert claims.cube.judge(compute("thm_4_2", **SMALL)).verdict == "refuted"


@pytest.mark.parametrize("horizon", [1, 40, 300])
def test_a_short_horizon_is_inconclusive(horizon):
    results = compute("thm_4_2", horizon=horizon, **SMALL)
    for claim in (claims.theorem, claims.beats_square_root, claims.cube):
        finding = claim.judge(results)
        assert (finding.verdict, finding.attained != "no") == ("inconclusive", True)


@pytest.mark.parametrize(
    "extreme",
    [
        {"margin": 1e-6, "margins": [1e-6, 1e-5]},
        {"margin": 0.001, "exponents": [2.01, 2.999, 200]},
        {"margin": 0.999, "margins": [0.99, 0.999], "hint_counts": [1, 10**5], "dimension": 7},
    ],
)
def test_extreme_settings_contradict_nothing(extreme):
    results = compute("thm_4_2", **SMALL | extreme)
    for claim in (claims.theorem, claims.beats_square_root, claims.cube):
        finding = claim.judge(results)
        assert finding.verdict != "refuted"
        assert all(rate.check.outcome != "fails" for rate in finding.rates)
