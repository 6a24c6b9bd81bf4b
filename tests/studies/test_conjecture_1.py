import numpy as np
import pytest

from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries
from hintsight.hints.baselines import FollowTheLeader, Naive
from hintsight.hints.game import play
from hintsight.numerics.seeds import generator
from hintsight.pipeline.catalogue import compute
from hintsight.studies.conjecture_1 import claims, experiments


def judge(**settings):
    return claims.conjecture.judge(compute("conjecture_1", **{"exponents": [4]} | settings))


def test_the_exponent_is_half_the_papers_in_the_horizon_and_in_the_dimension():
    finding = judge()
    assert finding.verdict == "supported"
    assert finding.evidence["value_1024_q4"] == pytest.approx(8.124185, abs=1e-6)
    found = [finding.evidence[name] for name in ("exponent_q4", "exponent_in_dimension_q4")]
    assert found == pytest.approx([1 / 3, 1 / 3], abs=0.01)


def test_a_leader_that_is_not_smoothed_refutes_the_claim(monkeypatch):
    monkeypatch.setattr(experiments, "SmoothedLeader", FollowTheLeader)
    finding = judge(horizon=2**14)
    assert (finding.verdict, finding.attained) == ("refuted", "no")


def test_a_limit_other_than_the_square_root_refutes_the_claim(monkeypatch):
    monkeypatch.setattr(experiments, "NEARLY_CUBE", 4.0)
    assert judge().verdict == "refuted"


def test_cycled_signs_cost_what_their_sums_say():
    ball, signs = LpBall(3, 5), generator(0, "signs").choice([-1, 1], 40)
    hint, across = np.eye(5)[0], 0.8 * signs[:, None] * np.eye(5)[1 + np.arange(40) % 4]
    game = play(ball, Naive(ball), adversaries.periodic(hint, 0.6 * hint + across, 0.6), 40)
    spread = np.sum(np.abs(signs.reshape(-1, 4).sum(axis=0)) ** 1.5)
    assert game.regret[-1] == pytest.approx(experiments._regret_of_opposing_hint(3, 0.6, 40, spread))


def test_extreme_balls_are_never_refuted():
    finding = judge(exponents=[2.001, 1000])
    assert (finding.verdict, finding.attained != "no") == ("inconclusive", True)
    assert finding.evidence["exponent_q1000"] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("horizon", [1, 40, 300])
def test_a_short_horizon_is_inconclusive(horizon):
    finding = judge(horizon=horizon)
    assert (finding.verdict, finding.attained != "no") == ("inconclusive", True)
