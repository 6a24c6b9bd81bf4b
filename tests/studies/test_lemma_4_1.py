import pytest
from witnesses import replayed

from hintsight import api
from hintsight.hints import algorithm_two, bounds, net
from hintsight.pipeline.catalogue import compute
from hintsight.studies.lemma_4_1 import claims, experiments
from hintsight.studies.lemma_4_1 import net as net_games

SMALL = {"exponents": [2, 3], "seeds": 1, "evaluations": 24, "dimensions": [2, 3, 4], "horizon": 2**17}
CLAIMS = [claims.lemma, claims.steps, claims.net]


def judged(claim, **changes):
    return claim.judge(compute("lemma_4_1", **SMALL | changes))


def scale_the_constant(monkeypatch, factor):
    constant = bounds.leader_constant
    monkeypatch.setattr(bounds, "leader_constant", lambda *arguments: factor * constant(*arguments))


def test_the_claims_are_supported_and_their_rates_attained():
    results = compute("lemma_4_1", **SMALL)
    assert [claim.judge(results).verdict for claim in CLAIMS] == ["supported"] * 3
    assert [claim.judge(results).attained for claim in (claims.lemma, claims.net)] == ["yes"] * 2


@pytest.mark.parametrize("claim", [claims.lemma, claims.steps], ids=lambda claim: claim.id)
@pytest.mark.parametrize(("factor", "verdict"), [(1 / 5, "refuted"), (4, "inconclusive")])
def test_a_wrong_constant_turns_the_lemma_and_its_steps(monkeypatch, claim, factor, verdict):
    scale_the_constant(monkeypatch, factor)
    assert judged(claim).verdict == verdict


@pytest.mark.parametrize("claim", [claims.lemma, claims.net], ids=lambda claim: claim.id)
@pytest.mark.parametrize("name", ["l2", "ellipsoid:3,1,1"])
def test_the_witness_is_the_worst_game_and_replays(claim, name):
    finding = judged(claim, set=name)
    assert replayed("lemma_4_1", finding)["worst_ratio"] == pytest.approx(finding.worst_ratio)


def test_the_lemma_on_one_round_is_its_closed_form():
    # On the disc C = 1/8, so the bound is 4‖c‖²/(c·v), and playing the centre costs ‖c‖.
    assert experiments.alternating(2, 2, 0.5, 1).curve.worst_ratio == pytest.approx(0.5 / 4)


def test_the_search_finds_far_worse_games_than_alternating_losses():
    results = compute("lemma_4_1", **SMALL | {"exponents": [8], "evaluations": 1200})
    assert results.searched[0].answer.worst_ratio > 1.5 * results.alternating[0].curve.worst_ratio


def test_a_learner_that_skips_the_net_breaks_its_bound(monkeypatch):
    hint_set = algorithm_two.AlgorithmTwo
    monkeypatch.setattr(algorithm_two, "AlgorithmTwo", lambda ball, *_, **__: hint_set(ball))
    assert judged(claims.net).verdict == "refuted"


def test_a_net_that_is_too_coarse_does_not_count(monkeypatch):
    monkeypatch.setattr(net, "net_cells", lambda margin, dimension: 2)
    assert judged(claims.net).verdict == "inconclusive"


@pytest.mark.parametrize(("margin", "cells"), [(0.5, 16), (0.1, 80)])
def test_the_games_visit_every_cell_of_the_net(margin, cells):
    games = [*net_games.touring(margin, 1024), net_games.every_cell(margin, 1024)]
    assert [game.cells_visited for game in games] == [cells] * 3


def test_regret_cell_by_cell_is_the_sum_of_each_leader_s_own():
    # Four pairs of rounds fall in four cells, and each is then a game of its own.
    alone = api.replay([[0.5, 0.75**0.5], [0.5, -(0.75**0.5)]], [[1, 0]] * 2, "l2", "ftl").regret
    assert net_games.every_cell(0.5, 8).curve.regret[-1] == pytest.approx(4 * alone)


def test_the_least_size_of_a_net_on_the_sphere_is_archimedes_s():
    # A cap of chord ρ has the area πρ².
    (size,) = net_games.net_sizes(0.5, [3], 0)
    assert size.least_size == pytest.approx(4 / 0.25**2)


@pytest.mark.parametrize("changes", [{"horizon": 1}, {"horizon": 40}, {"margin": 1e-4}, {"margin": 0.9999}])
def test_short_games_and_extreme_margins_refute_nothing(changes):
    results = compute("lemma_4_1", **SMALL | changes)
    findings = [claim.judge(results) for claim in CLAIMS]
    assert all(finding.verdict != "refuted" and finding.attained != "no" for finding in findings)


def test_a_short_game_does_not_support_the_net_but_a_small_margin_does():
    assert [judged(claims.net, **changes).verdict for changes in ({"horizon": 40}, {"margin": 0.1})] == [
        "inconclusive",
        "supported",
    ]
