import pytest

from hintsight.geometry.action_sets import LpBall
from hintsight.hints import algorithm_two, bounds
from hintsight.pipeline.catalogue import compute
from hintsight.studies.lemma_4_1 import claims

SMALL = {"exponents": [2, 3], "seeds": 1, "evaluations": 24, "dimensions": [2, 3, 4], "horizon": 2**16}
CLAIMS = [claims.lemma, claims.steps, claims.net]


def verdict(claim, **changes):
    return claim.judge(compute("lemma_4_1", **SMALL | changes)).verdict


def test_the_claims_are_supported():
    results = compute("lemma_4_1", **SMALL)
    assert [claim.judge(results).verdict for claim in CLAIMS] == ["supported"] * 3
    assert claims.net.judge(results).attained == "yes"


@pytest.mark.parametrize("claim", [claims.lemma, claims.steps], ids=lambda claim: claim.id)
def test_a_constant_that_is_too_small_refutes_the_lemma_and_its_steps(monkeypatch, claim):
    constant = bounds._leader_constant
    monkeypatch.setattr(bounds, "_leader_constant", lambda *arguments: constant(*arguments) / 5)
    assert verdict(claim) == "refuted"


def test_a_learner_that_skips_the_net_refutes_that_claim(monkeypatch):
    hint_set = algorithm_two.AlgorithmTwo
    monkeypatch.setattr(algorithm_two, "AlgorithmTwo", lambda ball, cells: hint_set(ball))
    assert verdict(claims.net) == "refuted"


def test_a_net_that_is_too_coarse_does_not_count(monkeypatch):
    monkeypatch.setattr(algorithm_two, "net_cells", lambda margin, dimension: 2)
    assert verdict(claims.net) == "inconclusive"


def test_the_lemma_on_one_round_is_its_closed_form():
    # On the disc C = 1/8, so the bound is 4‖c‖²/(c·v), and playing the centre costs ‖c‖.
    (run,) = compute("lemma_4_1", **SMALL | {"exponents": [2]})["leader"].where(kind="one round")
    assert LpBall(2).convexity_constant == 1 / 8
    assert run["worst_ratio"] == pytest.approx(0.5 / 4)


@pytest.mark.parametrize("horizon", [1, 40])
def test_a_short_horizon_refutes_nothing(horizon):
    results = compute("lemma_4_1", **SMALL | {"horizon": horizon})
    findings = [claim.judge(results) for claim in CLAIMS]
    assert all(finding.verdict != "refuted" and finding.attained != "no" for finding in findings)
    assert findings[-1].verdict == "inconclusive"


def test_the_search_finds_that_a_tiny_first_loss_misleads_the_leader():
    runs = compute("lemma_4_1", **SMALL | {"exponents": [8], "evaluations": 1200})["leader"]
    found = runs.one(kind="search")
    assert found["worst_ratio"] > 1.5 * runs.one(kind="alternating")["worst_ratio"]
    assert found["worst_ratio"] > 0.55
