import csv
import io
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from scipy import stats

from hintsight.errors import InputError
from hintsight.hints.registry import LEARNERS
from hintsight.pipeline import catalogue
from hintsight.pipeline.config import validate
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.provenance import Study
from hintsight.report import cards, site, tables
from hintsight.report.page import Page
from hintsight.studies.comparison import claims, figures, settings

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


def test_a_copy_of_a_built_in_learner_differs_from_it_in_no_run(results):
    rows = [row for row in claims.pairs.rows(results) if (row["Learner"], row["Rival"]) == (NAME, "ftl")]
    assert [row["Difference"] for row in rows] == pytest.approx([0] * 4, abs=1e-9)
    assert (rows[-1]["Low"], rows[-1]["High"]) == pytest.approx((0, 0), abs=1e-9)


def test_the_interval_is_the_paired_t_tests(results):
    random = claims.all_runs(results).where(adversary="random")
    mine, reference = (random.where(learner=name).column("regret")[:, -1] for name in (NAME, "hint-set"))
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
    assert catalogue.compute("comparison", learners=learners, horizon=8, seeds=1)["own"]
    for before, after in pairwise(plans):
        new = [f"{study}/{job}" for study in after for job in after[study] if job not in before[study]]
        assert [name.split("-")[0] for name in new] == ["comparison/own"]
    assert catalogue.declared("comparison", "claims", "claim") == []


@pytest.mark.parametrize(("factor", "fault"), [(2, "outside the set"), ("float('nan')", "not finite")])
def test_a_bad_action_names_the_learner_and_the_round(results, factor, fault):
    Path("mine.py").write_text(LEADER.format(factor))
    with pytest.raises(
        InputError, match=f"alternating adversary, learner {NAME} played .* round 5, .*{fault}"
    ):
        results["own"]


def test_a_name_stays_text_everywhere(learners):
    odd = r"_$\x$<b>"
    results = catalogue.compute("comparison", learners=learners | {odd: "mine.py"}, **SMALL)
    rows = claims.differences.rows(results)
    assert r"a\_b\&c\% &" in tables.booktabs(rows)
    html = site.MARKDOWN.render(cards.markdown_table(rows))
    assert "<td>a_b&amp;c%</td>" in html and r"<td>_$\x$&lt;b&gt;</td>" in html
    assert [row["Learner"] for row in csv.DictReader(io.StringIO(tables.as_csv(rows)))][-2:] == [NAME, odd]
    drawn = csv.DictReader(io.StringIO(figures.regrets.render(results, Page())["csv"]))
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
    ],
)
def test_a_bad_configuration_is_refused_before_anything_runs(learners, config, cause):
    Path("broken.py").write_text("x = (")
    with pytest.raises(InputError, match=cause):
        validate(config)


def test_every_built_in_learner_that_fits_these_games_plays_a_single_round():
    names = get_args(settings.BuiltIn)
    assert set(LEARNERS) - set(names) == {"minimax", "smoothed-ftl"}
    rows = claims.differences.rows(catalogue.compute("comparison", built_in=names, horizon=1, seeds=1))
    assert sorted(row["Learner"] for row in rows) == sorted(names)
    # The leader starts at the centre, and the naive strategy gains α on it.
    assert {row["Learner"]: row["Mirror"] for row in rows}["naive"] == pytest.approx(-0.5)
