import pytest

from hintsight.hints import bounds
from hintsight.hints.algorithm_two import AlgorithmTwo
from hintsight.pipeline.catalogue import compute
from hintsight.studies.conjecture_2 import claims, experiments

SMALL = {
    "exponents": [2, 4],
    "dimensions": [2, 5],
    "pairs_per_wrong_hint": [2],
    "seeds": 1,
    "evaluations": 24,
    "horizon": 2**17,
}


def judged(claim, **changes):
    return claim.judge(compute("conjecture_2", **SMALL | changes))


def test_the_conjecture_is_supported_at_the_optimal_rate():
    finding = judged(claims.conjecture)
    assert (finding.verdict, finding.attained) == ("supported", "yes")


def test_the_hints_lie_far_apart_in_every_coordinate():
    hints, losses = next(experiments.scattered_hints(0.5, 50, 0).blocks(2000))
    assert (hints * losses).sum(axis=1).min() >= 0.5 - 1e-12
    assert hints.std(axis=0).min() > 0.05


def test_only_the_surrogate_survives_wrong_hints():
    assert judged(claims.wrong_hints).verdict == "supported"


@pytest.mark.parametrize("claim", [claims.conjecture, claims.wrong_hints], ids=lambda claim: claim.id)
def test_algorithm_two_in_the_surrogates_place_refutes_both(monkeypatch, claim):
    monkeypatch.setattr(experiments, "SurrogateDescent", lambda ball, margin=None: AlgorithmTwo(ball))
    assert judged(claim).verdict == "refuted"


def test_a_bound_that_is_too_small_refutes_the_conjecture(monkeypatch):
    bound = bounds.surrogate_descent
    monkeypatch.setattr(bounds, "surrogate_descent", lambda *given: lambda t: bound(*given)(t) / 10)
    assert judged(claims.conjecture, horizon=2**12).verdict == "refuted"


@pytest.mark.parametrize("horizon", [1, 40])
@pytest.mark.parametrize("claim", [claims.conjecture, claims.wrong_hints], ids=lambda claim: claim.id)
def test_a_short_horizon_is_inconclusive(claim, horizon):
    assert judged(claim, horizon=horizon).verdict == "inconclusive"


@pytest.mark.parametrize("spacing", [1000, 10**5])
def test_wrong_hints_too_rare_to_show_refute_nothing(spacing):
    assert judged(claims.wrong_hints, margin=0.999, pairs_per_wrong_hint=spacing).verdict == "inconclusive"
