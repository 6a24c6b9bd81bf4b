"""A user's own theorems and studies, in the workflow."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from projects import ROOT

from hintsight import api
from hintsight.errors import InputError
from hintsight.pipeline.config import validate

EXAMPLE = ROOT / "examples/studies/greedy_projection"
# Standing at the centre of the disc has regret ‖Σ losses‖, which is T at worst.
THEOREM = """
from pathlib import Path

class Centre:
    def __init__(self, action_set): self.point = [0.0] * action_set.dimension
    def act(self, hint): return self.point
    def update(self, loss): pass

def bound(game):
    return float(Path("FACTOR".lower()).read_text()) * game.rounds
"""


def ledger(project):
    claims = json.loads((project / "results/audit.json").read_text("utf-8"))["claims"]
    return {claim["id"]: claim for claim in claims}


def hintsight(project, *arguments):
    command = [Path(sys.executable).with_name("hintsight"), *arguments]
    return subprocess.run(
        command, cwd=project.folder, env=project.environment, capture_output=True, text=True
    )


@pytest.mark.slow
def test_a_theorem_gets_an_entry_that_follows_the_data_it_reads(built):
    (built / "centre.py").write_text(THEOREM)
    (built / "factor").write_text("3")
    settings = {"theorems": {"my_claim": "centre.py"}, "your_theorems": {"horizon": 20, "budget": 3000}}
    (built / "config/config.yaml").write_text(json.dumps(settings))
    built.run()
    assert ledger(built)["my_claim"]["verdict"] == "supported"
    assert ledger(built)["my_claim"]["worst_ratio"] == pytest.approx(1 / 3)
    assert "your-theorems.png" in (built / "results/site/claims/my_claim.html").read_text("utf-8")
    (built / "unrelated.txt").touch()
    assert built.pending() == {}

    (built / "factor").write_text("0.5")
    assert "Out of date" in hintsight(built, "audit", "my_claim").stderr
    assert "factor has changed" in built.run("ledger")
    assert ledger(built)["my_claim"]["verdict"] == "refuted"
    assert hintsight(built, "audit", "my_claim", "--replay").returncode == 0

    built.run("other", "--config", "theorems={other: centre.py}")
    (shown,) = json.loads(hintsight(built, "audit", "other", "--json").stdout)["claims"]
    assert (shown["verdict"], shown["status"]) == ("refuted", "current")


@pytest.mark.slow
@pytest.mark.parametrize(
    "study", [EXAMPLE, ROOT / "tests/pipeline/listed_jobs"], ids=["declared", "listed jobs"]
)
def test_a_study_beside_the_snakefile_gets_an_entry_a_page_figures_and_tables(built, study):
    shutil.copytree(study, built / "studies/greedy_projection")
    built.run()
    entry = ledger(built)["greedy-projection"]
    assert (entry["verdict"], entry["source"][:13]) == ("supported", "Online Convex")
    assert "greedy-projection.png" in (built / "results/site/claims/greedy-projection.html").read_text(
        "utf-8"
    )
    assert (built / "results/tables/greedy-projection-slack.tex").exists()
    assert "supported" in hintsight(built, "audit", "greedy-projection").stdout
    assert built.pending() == {}
    if study == EXAMPLE:
        assert (
            hintsight(built, "audit", "greedy-projection", "--replay", "--witness", "w.csv").returncode == 0
        )
        assert (built / "w.csv").read_text("utf-8").startswith("c1,c2")
    built.edit("studies/greedy_projection/claims.py", "shrinking steps", "falling steps")
    assert "simulate" not in built.pending()
    built.edit("studies/greedy_projection/experiments.py", "decay=0.5", "decay=0.6")
    assert built.pending()["simulate"] == 3


@pytest.mark.parametrize(
    ("theorems", "message"),
    [
        ({"mine": "absent.py"}, "theorems.mine.file.*no Python file absent.py"),
        ({"mine": {"file": "mine.py", "alpha": 2}}, "theorems.mine.alpha = 2"),
        ({"mine": {"file": "mine.py", "colour": 2}}, "theorems.mine.colour"),
        ({"thm-4.2": "mine.py"}, "both have a claim thm-4.2"),
        ({"../mine": "mine.py"}, "only letters, digits"),
    ],
)
def test_a_bad_theorem_gets_one_line(tmp_path, monkeypatch, theorems, message):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(THEOREM)
    with pytest.raises(InputError, match=message):
        _ = validate({"theorems": theorems}).claims


def test_a_theorems_own_keys_override_the_studys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(THEOREM)
    theorems = {"plain": "mine.py", "cube": {"file": "mine.py", "set": "linf", "alpha": 0.2}}
    settings = validate({"theorems": theorems, "your_theorems": {"set": "l3"}}).studies["your_theorems"]
    games = [settings.game(name) for name in theorems]
    settings = [
        api.check("mine.py", lambda game: 9.0 * game.rounds, **game, horizon=2).setting for game in games
    ]
    assert (
        "L3 ball" in settings[0]
        and "α = 0.5" in settings[0]
        and "L∞ ball" in settings[1]
        and "α = 0.2" in settings[1]
    )


@pytest.mark.parametrize(
    ("name", "removed", "message"),
    [
        ("thm_4_2", None, "name of a built-in study"),
        ("my-study", None, "only letters, digits and _"),
        ("seed", None, "name of a config key"),
        ("mine", "claims.py", "studies/mine has no claims.py"),
    ],
)
def test_a_bad_study_gets_one_line(tmp_path, monkeypatch, name, removed, message):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLE, Path("studies", name), ignore=shutil.ignore_patterns(removed or "*.pyc"))
    with pytest.raises(InputError, match=message):
        validate({})


def test_a_studys_syntax_error_is_given_with_its_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLE, "studies/mine")
    Path("studies/mine/experiments.py").write_text("import math\ndef (")
    with pytest.raises(InputError, match=r"studies/mine/experiments\.py, line 2"):
        validate({})
