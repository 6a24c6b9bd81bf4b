import csv
import io
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from hintsight import api
from hintsight.errors import InputError
from hintsight.hints.registry import BUILT_IN
from hintsight.pipeline import catalogue
from hintsight.pipeline.config import validate
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.provenance import Study
from hintsight.report import cards, tables
from hintsight.report.figures.rendering import render
from hintsight.report.page import Page
from hintsight.report.site import markup
from hintsight.studies.comparison import claims, figures

NAME = "a_b&c%"
SMALL = {"built_in": ["ftl"], "horizon": 64, "seeds": 8}
LEADER = """class Leader:
    def __init__(self, action_set):
        self.set, self.total, self.round = action_set, [0] * action_set.dimension, 0
    def act(self, hint):
        self.round += 1
        return self.set.argmin(self.total) * ({} if self.round == 5 else 1)
    def update(self, loss):
        self.total = self.total + loss
"""


@pytest.fixture
def learners(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(LEADER.format(1))
    return {NAME: "mine.py"}


@pytest.fixture
def results(learners):
    return catalogue.compute("comparison", learners=learners, **SMALL)


def test_a_random_learner_gets_a_generator_of_its_own_in_each_run(learners):
    Path("mine.py").write_text(
        "class Jumpy:\n"
        "    def __init__(self, action_set, rng): self.point = rng.uniform(-0.5, 0.5, 2)\n"
        "    def act(self, hint): return self.point\n"
        "    def update(self, loss): pass\n"
    )
    Path("steady.py").write_text(
        "class Steady:\n"
        "    def __init__(self, action_set, rng): pass\n"
        "    def hint(self): return [1, 0]\n"
        "    def loss(self, action): return [1, 0]\n"
    )

    def regrets(seed):
        given = {"learners": learners, "adversaries": {"steady": "steady.py"}, "seed": seed}
        results = catalogue.compute("comparison", **given, **SMALL)
        return claims.final_regrets(claims.by_adversary(results)["steady"][NAME]).tolist()

    assert regrets(0) == regrets(0)
    assert len({*regrets(0), *regrets(1)}) == 2 * SMALL["seeds"]


def test_a_copy_of_a_built_in_learner_differs_from_it_in_no_run(results):
    rows = [
        row
        for row in claims.pairs.rows(results)
        if (row["Learner"], row["Rival"]) == (NAME, "Follow-the-Leader")
    ]
    assert [row["Difference"] for row in rows] == pytest.approx([0] * 4, abs=1e-9)
    assert (rows[-1]["Low"], rows[-1]["High"]) == pytest.approx((0, 0), abs=1e-9)


def test_the_interval_is_the_paired_t_tests(results):
    random = claims.by_adversary(results)["random"]
    mine, reference = (claims.final_regrets(random[name]) for name in (NAME, "hint-set"))
    row, (low, high) = (
        claims.differences.rows(results)[-1],
        stats.ttest_rel(mine, reference).confidence_interval(),
    )
    assert np.ptp(mine) > 0
    assert row["Random"] == pytest.approx((low + high) / 2)
    assert row["High"] - row["Low"] == pytest.approx(high - low, rel=0.1)


def test_adding_or_editing_a_learner_plans_only_its_own_simulation(learners):
    def recipes(**config):
        studies = validate(config).studies
        return {name: Study(name, studies[name], Layout()).simulations for name in studies}

    plans = [recipes(), recipes(learners=learners)]
    Path("mine.py").write_text("import my_tuning\n" + LEADER.format("my_tuning.FACTOR"))
    for factor in (0.5, 0.25):
        Path("my_tuning.py").write_text(f"FACTOR = {factor}")
        plans.append(recipes(learners=learners))
    assert catalogue.compute(
        "comparison", learners=learners, horizon=8, seeds=1, built_in="ftl"
    ).usual_adversaries
    for before, after in pairwise(plans):
        new = [f"{study}/{job}" for study in after for job in after[study] if job not in before[study]]
        assert [name.split("-")[0] for name in new] == ["comparison/usual_adversaries"]
    assert catalogue.declared("comparison", "claims", "claim") == []


@pytest.mark.parametrize(("factor", "fault"), [(2, "outside the set"), ("float('nan')", "not finite")])
def test_a_bad_action_names_the_learner_and_the_round(results, factor, fault):
    Path("mine.py").write_text(LEADER.format(factor))
    with pytest.raises(
        InputError, match=f"alternating adversary, learner {NAME} played .* round 5, .*{fault}"
    ):
        claims.by_adversary(results)


def test_a_name_stays_text_everywhere(learners):
    odd = r"_$\x$<b>"
    results = catalogue.compute("comparison", learners=learners | {odd: "mine.py"}, **SMALL)
    rows = claims.differences.rows(results)
    assert r"a\_b\&c\% &" in tables.booktabs(rows)
    html = markup.markdown(cards.markdown_table(rows))
    assert ">a_b&amp;c%</td>" in html and r">_$\x$&lt;b&gt;</td>" in html
    assert [row["Learner"] for row in csv.DictReader(io.StringIO(tables.as_csv(rows)))][-2:] == [NAME, odd]
    drawn = csv.DictReader(io.StringIO(render(figures.curves, results, Page())["csv"]))
    assert {NAME, odd} <= {row["series"].strip() for row in drawn}


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"learners": {"x": "absent.py"}}, "absent.py.*cannot read"),
        ({"learners": {"x": "broken.py"}}, "not Python.*line 1"),
        ({"learners": {"ftl": "mine.py"}}, "a built-in learner has this name"),
        ({"learners": {"a\nb": "mine.py"}}, "one line"),
        ({"learners": ["mine.py"]}, "dictionary"),
        ({"comparison": {"exponent": 3}}, "Algorithm 1 needs"),
        ({"learners": {"x": "mine.py:trust=[]"}}, "empty"),
        ({"comparison": {"built_in": "ogd:pace=2"}}, "no parameter pace"),
        ({"comparison": {"built_in": "minimax"}}, "the learners for these games"),
        ({"comparison": {"reference": "ogd:step=1,2"}}, "one value"),
        ({"comparison": {"rounds": "absent.csv"}}, "cannot read"),
        ({"comparison": {"adversaries": {"Low": "mine.py"}}}, "already have a column"),
        ({"comparison": {"adversaries": {"$x$": "mine.py"}}}, "heads a column"),
    ],
)
def test_a_bad_configuration_is_refused_before_anything_runs(learners, config, cause):
    Path("broken.py").write_text("x = (")
    with pytest.raises(InputError, match=cause):
        validate(config)


def test_every_built_in_learner_that_fits_these_games_plays_a_single_round():
    names = [name for name, entry in BUILT_IN.items() if not entry.special_purpose]
    rows = claims.differences.rows(catalogue.compute("comparison", built_in=names, horizon=1, seeds=1))
    assert len({row["Learner"] for row in rows} - set(names)) == len(names)
    # The leader starts at the centre, and the naive strategy gains α on it.
    assert {row["Learner"]: row["Mirror"] for row in rows}["Naive strategy"] == pytest.approx(-0.5)


TRUSTING = """class Trusting:
    def __init__(self, action_set, trust=1):
        self.trust = trust
    def act(self, hint):
        from helper import SIGN
        return SIGN * self.trust * hint
    def update(self, loss): pass
"""
ADVERSARY = """class Echo:
    def __init__(self, action_set, size=1{}): self.size, self.names = size, locals()
    def hint(self): return [3, 0]
    def loss(self, action):
        from helper import SIGN
        return {}
"""


def final_regrets(**config):
    small = {"reference": "naive", "built_in": "naive", "horizon": 64, "seeds": 4}
    results = catalogue.compute("comparison", **small | config)
    return {row.pop("Learner"): row for row in claims.regrets.rows(results)}


@pytest.fixture
def trusting(learners):
    for folder, sign in (("learner", -1), ("adversary", 1)):
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(f"SIGN = {sign}")
    Path("learner/mine.py").write_text(TRUSTING)
    return {"mine": "learner/mine.py:trust=[0,0.5]"}


def test_an_own_adversary_sees_the_action_of_each_swept_learner(trusting):
    # The loss (x₁, 0) costs x₁² a round, where the best point gains |x₁|.
    Path("adversary/echo.py").write_text(ADVERSARY.format("", "[SIGN * action[0], 0]"))
    regrets = final_regrets(learners=trusting, adversaries={"echo": "adversary/echo.py"})
    expected = {"Naive strategy": 64 * 2, "mine:trust=0": 0, "mine:trust=0.5": 64 * 0.75}
    assert {name: row["Echo"] for name, row in regrets.items()} == pytest.approx(expected)


def test_a_random_adversary_gives_every_learner_the_same_runs(trusting):
    Path("adversary/echo.py").write_text(
        ADVERSARY.format(", rng=None", "[0, self.names['rng'].uniform(-1, 1)]")
    )
    config = {"learners": trusting, "adversaries": {"echo": "adversary/echo.py"}} | SMALL
    matches = claims.by_adversary(catalogue.compute("comparison", **config))["echo"]
    still, moving = (claims.final_regrets(matches[name]) for name in ("mine:trust=0", "mine:trust=0.5"))
    assert len(set(still)) == 8 and moving == pytest.approx(still)


@pytest.mark.parametrize(
    ("loss", "fault"),
    [
        ("[self.size, 0]", "not within the bound"),
        ("[1]", "not 2 numbers"),
        ("1 / 0", r"round 1.*echo.py, line 6"),
    ],
)
def test_an_adversarys_fault_is_named(trusting, loss, fault):
    Path("adversary/echo.py").write_text(ADVERSARY.format("", loss))
    with pytest.raises(InputError, match=f"against the echo adversary.*{fault}"):
        final_regrets(adversaries={"echo": "adversary/echo.py:size=2"})


def test_reversed_hints_turn_the_naive_strategys_gain_into_a_loss(learners):
    row = final_regrets(wrong_hints=1)["Naive strategy"]
    assert row["Wrong hints"] - row["Random"] == pytest.approx(2 * 0.5 * 64 / 8)


def test_a_file_of_rounds_gives_the_regrets_of_replay(learners):
    losses, hints = np.random.default_rng(0).normal(size=(2, 30, 3)) * 5
    np.savez("rounds.npz", losses=losses, hints=hints)
    regrets = final_regrets(rounds="rounds.npz", built_in="optimistic:step=[0.5,2]")
    replayed = api.replay(losses, hints, "l2", ["naive", "optimistic:step=[0.5,2]"])
    assert {name: row["Recorded"] for name, row in regrets.items()} == {
        each.title: each.regret for each in replayed
    }
