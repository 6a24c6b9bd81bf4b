"""Fixtures that run the `hintsight` command."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from hintsight.cli.init import write_workflow
from hintsight.cli.main import main


@dataclass
class Answer:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line that bad input gets."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def hintsight(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        return Answer(main(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture
def project(hintsight, tmp_path):
    write_workflow(tmp_path)
    return tmp_path


@pytest.fixture
def replay(hintsight):
    def run(losses, hints, *options, learner="hint-set", set="l2"):
        np.savez("rounds.npz", losses=losses, hints=np.broadcast_to(hints, np.shape(losses)))
        return hintsight("replay", "rounds.npz", "--set", set, "--learner", learner, "--json", *options)

    return run
