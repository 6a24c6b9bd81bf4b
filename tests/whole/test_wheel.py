import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hintsight.cli.init import write_workflow

REPOSITORY = Path(__file__).parents[2]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow  # building the wheel needs the package index
def test_the_wheel_works_outside_the_repository(tmp_path):
    def run(*command, folder=tmp_path):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
        return subprocess.check_output([sys.executable, *command], cwd=folder, env=environment, text=True)

    run(
        "-m",
        "uv",
        "pip",
        "install",
        "--python",
        sys.executable,
        "--no-deps",
        "--target=installed",
        REPOSITORY,
    )
    assert str(tmp_path) in run("-c", "import hintsight.api as api; print(api.__file__)")
    command, made = tmp_path / "installed/bin/hintsight", tmp_path / "made"
    run(command, "init", made)
    write_workflow(tmp_path / "expected")
    assert contents(made) == contents(tmp_path / "expected")
    answer = run(command, "replay", "examples/rounds.csv", "--set=l2", "--learner=ftl", "--json", folder=made)
    assert json.loads(answer)["rounds"] == 100
    assert "bundle" in run("-m", "snakemake", "--dry-run", folder=made)

    shutil.copytree(made / "examples/studies", made / "studies")
    run("-m", "snakemake", "--cores=2", "greedy-projection", folder=made)
    (claim,) = json.loads(run(command, "audit", "greedy-projection", "--json", folder=made))["claims"]
    assert (claim["verdict"], claim["status"]) == ("supported", "current")
    assert (made / "figures/greedy-projection.pdf").exists()
    assert (made / "results/tables/greedy-projection-slack.csv").exists()
