import pytest

from hintsight.hints.values import curves
from hintsight.pipeline.catalogue import compute
from hintsight.studies.thm_5_2 import claims, experiments


def judge(**settings):
    return claims.theorem.judge(compute("thm_5_2", seeds=2, **settings))


def test_the_theorem_is_supported_with_the_reference_values():
    finding = judge()
    assert (finding.verdict, finding.attained) == ("supported", "yes")
    found = [finding.evidence[name] for name in ("value_1000", "bayes_1000")]
    assert found == pytest.approx([3.138123, 3.061739], abs=1e-6)


def test_the_limit_of_the_bayes_slope_is_met_with_another_margin_and_prior():
    evidence = judge(margin=0.8, prior_shape=3).evidence
    assert evidence["bayes_slope"] == pytest.approx(evidence["bayes_slope_limit"], rel=0.005)


def test_a_known_bias_forces_no_logarithm_and_refutes_the_theorem(monkeypatch):
    def fair(ball, losses, shape, rounds):
        return curves.draws_curve(ball, losses, int(rounds[-1])).regret

    monkeypatch.setattr(experiments, "beta_regret", fair)
    assert judge().verdict == "refuted"


def test_a_learner_below_the_value_is_our_fault_and_refutes_nothing(monkeypatch):
    exact = curves.worst_regret
    monkeypatch.setattr(curves, "worst_regret", lambda *game: 0.4 * exact(*game))
    finding = judge(horizon=64)
    assert finding.verdict == "inconclusive"
    assert [check.name for check in finding.premises if check.outcome == "fails"] == [
        "regret less the value, learners' exact worst cases"
    ]


def test_a_bayes_regret_above_the_value_gives_no_verdict(monkeypatch):
    exact = experiments.beta_regret
    monkeypatch.setattr(experiments, "beta_regret", lambda *game: 1.05 * exact(*game))
    assert judge().verdict == "inconclusive"


@pytest.mark.parametrize("horizon", [1, 40, 300])
def test_a_short_horizon_is_inconclusive(horizon):
    finding = judge(horizon=horizon)
    assert (finding.verdict, finding.attained != "no") == ("inconclusive", True)
