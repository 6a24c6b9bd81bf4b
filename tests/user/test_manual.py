"""The manual's examples, run in order in a folder that `hintsight init` has filled."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from hintsight.pipeline.config import validate

PAGES = ["auditing.md", "bring-your-own.md"]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", Path("docs", page).read_text("utf-8"), re.M | re.S)
    assert found
    return "".join(found)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_print_what_the_manual_shows(hintsight, project, page):
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", blocks(page, "console"), re.M):
        program, *arguments = shlex.split(line)
        if program == "snakemake":
            subprocess.run([sys.executable, "-m", program, *arguments], check=True)
            continue
        answer = hintsight(*arguments)
        assert answer.status == 0, answer.err
        assert doctest.OutputChecker().check_output(shown, answer.out, LOOSELY), f"{line}\n{answer.out}"
    for output in re.findall(r"^\| `((?:tables|figures)/\S+)`", Path("docs", page).read_text("utf-8"), re.M):
        assert Path("results/quick", output).exists()


@pytest.mark.parametrize("page", PAGES)
def test_the_configurations_are_valid(project, page):
    given = yaml.safe_load(blocks(page, "yaml"))
    assert validate(given) != validate({})


def test_the_python_examples_give_what_the_manual_shows(project):
    failed, tried = doctest.testfile("docs/bring-your-own.md", False, encoding="utf-8", optionflags=LOOSELY)
    assert tried and not failed
