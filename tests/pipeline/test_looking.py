"""What Snakemake's own options show of the workflow, and that they change nothing."""

import re

from projects import differing


def everything(project):
    files = (path for path in project.folder.rglob("*") if path.is_file())
    ours = (path for path in files if not {".snakemake", "__pycache__"} & set(path.parts))
    return {str(path): path.stat().st_mtime_ns for path in ours}


def test_the_rules_are_described_and_pass_the_linter_without_a_file_being_written(fresh):
    before = everything(fresh)
    listed = dict(re.findall(r"^([\w.-]+)( \(.+\))?$", fresh.run("--list-rules"), re.MULTILINE))
    assert {"simulate", "judge", "draw", "toy", "root"} <= set(listed)
    assert all(listed.values())
    fresh.run("--lint")
    assert differing(before, everything(fresh)) == []


def test_a_dry_run_gives_reasons_and_an_edited_caption_is_still_named_after_it(built):
    built.edit("figures/curves.tex", "Two curves.", "My caption.")
    before = everything(built)
    output = built.run("--dry-run", "--config", "seed=1")
    assert output.count("Reason: ") == len(re.findall(r"^Job \d+: ", output, re.MULTILINE))
    assert "Reason: Missing output files: results/raw/toy/curve-" in output
    assert differing(before, everything(built)) == []
    assert "figures/curves.tex is not as its job left it" in built.run("root")
    assert "Two curves." in (built / "figures/curves.tex").read_text("utf-8")


def test_a_changed_param_is_given_as_the_reason(built):
    assert re.search(r"Reason: Params have changed.*neurips.*icml", built.run("-n", "--config", "venue=icml"))


def test_one_claim_can_be_forced(built):
    pending = built.pending("--forceall", "root")
    assert (pending["simulate"], pending["judge"]) == (2, 1)
    assert "site" not in pending


def test_another_working_directory_gets_the_same_results(built, original, tmp_path):
    before = everything(built)
    built.run("--directory", tmp_path / "new")
    assert differing(before, everything(built)) == []
    assert differing(type(built)(tmp_path / "new").products(), original.products()) == []
