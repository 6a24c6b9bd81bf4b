import shutil
from pathlib import Path

import pytest
from projects import AWKWARD_NAME, Project

TOY = Path(__file__).parent / "toy"


def toy_project(folder):
    """The real workflow, with the toy in place of the studies."""
    project = Project.copied(folder)
    for study in (project / "src/hintsight/studies").glob("*/"):
        if study.name != "your_theorems":
            shutil.rmtree(study)
    for part in ("notebooks", "paper/sections"):
        shutil.rmtree(project / part)
    shutil.copytree(TOY / "study", project / "src/hintsight/studies/toy")
    for part in ("notebooks", "paper"):
        shutil.copytree(TOY / part, project / part, dirs_exist_ok=True)
    return project


@pytest.fixture
def fresh(tmp_path):
    return toy_project(tmp_path / "fresh")


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    project = toy_project(tmp_path_factory.mktemp("original") / AWKWARD_NAME)
    project.run(cores=1)
    return project


@pytest.fixture
def built(original, tmp_path):
    """A finished build that the test may change."""
    return Project(shutil.copytree(original.folder, tmp_path / "built"))
