import pytest

from hintsight.audit.claims import Claim
from hintsight.hints import bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.doubling import DoublingAlgorithmOne
from hintsight.numerics.gibbs.ewoo import EWOO
from hintsight.pipeline.catalogue import compute, instances
from hintsight.studies.virtual_loss import claims, experiments, shapes

CLAIMS = instances("virtual_loss", "claims", Claim)
PLAYED = (claims.proposition, claims.reduction, claims.doubling)
SHORT = {"horizon": 256, "margins": 0.5}  # enough to break a bound, though not to support one


def verdict(claim, **settings):
    return claim.judge(compute("virtual_loss", **settings)).verdict


def test_the_claims_are_supported():
    results = compute("virtual_loss", horizon=2048, margins=0.5)
    assert {claim.id: claim.judge(results).verdict for claim in CLAIMS} == dict.fromkeys(
        ["prop-2.2", "virtual-curvature", "lemma-3.1", "lemma-3.2", "alpha-doubling"], "supported"
    )
    assert [claim.judge(results).attained for claim in (claims.proposition, claims.doubling)] == ["yes"] * 2


def test_an_inner_learner_that_stays_near_the_centre_refutes_the_proposition(monkeypatch):
    monkeypatch.setattr(EWOO, "act", lambda self: self.density.mean() / 2)
    assert verdict(claims.proposition, **SHORT) == "refuted"


def test_a_constant_one_percent_larger_refutes_lemma_3_1(monkeypatch):
    claimed = bounds.exp_concavity
    monkeypatch.setattr(bounds, "exp_concavity", lambda *game: 1.01 * claimed(*game))
    assert verdict(claims.exp_concave, margins=0.1) == "refuted"


def test_a_loss_that_is_not_pushed_has_no_curvature(monkeypatch):
    monkeypatch.setattr(shapes, "virtual_loss", lambda ball, x, hint, loss: (x * loss).sum(axis=-1))
    finding = claims.curvature.judge(compute("virtual_loss"))
    assert [check.outcome for check in (*finding.checks, *finding.premises)] == ["fails"] * 3


def test_a_push_that_stops_short_refutes_lemma_3_2(monkeypatch):
    act = AlgorithmOne.act
    monkeypatch.setattr(AlgorithmOne, "act", lambda self, hint: 0.999 * act(self, hint))
    assert verdict(claims.reduction, **SHORT) == "refuted"


def test_a_guess_that_falls_too_far_refutes_the_doubling_trick(monkeypatch):
    monkeypatch.setattr(DoublingAlgorithmOne, "lowered", lambda self, margin: margin / 32)
    assert verdict(claims.doubling, **SHORT) == "refuted"


def test_a_guess_that_is_never_lowered_restarts_too_often_to_count(monkeypatch):
    monkeypatch.setattr(DoublingAlgorithmOne, "lowered", lambda self, margin: 0.9)
    monkeypatch.setattr(experiments, "hasty_doubling", lambda: experiments.doubling(0.5, 2).curve)
    finding = claims.doubling.judge(compute("virtual_loss", horizon=16, margins=0.5, evaluations=1))
    assert [premise.outcome for premise in finding.premises] == ["fails"]


@pytest.mark.parametrize("horizon", [1, 40])
def test_a_short_horizon_is_inconclusive(horizon):
    results = compute("virtual_loss", horizon=horizon)
    assert {claim.judge(results).verdict for claim in PLAYED} == {"inconclusive"}


def test_a_margin_at_which_rounding_hides_the_slack_leaves_lemma_3_1_undecided():
    assert verdict(claims.exp_concave, margins=1e-4) == "inconclusive"


@pytest.mark.parametrize(("margin", "ratio"), [(1, 1.5 * 3**0.5), (0.5, 1.097), (0.1, 1.003)])
def test_the_disc_s_true_parameter(margin, ratio):
    assert claims.disc_ratio(margin) == pytest.approx(ratio, abs=5e-4)
