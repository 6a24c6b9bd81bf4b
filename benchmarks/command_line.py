"""The `hintsight` command, start-up included, beside a bare interpreter or a bare NumPy loop."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import Case, Work
from linear_game import bare_game, rounds

PROGRAMS = Path(sys.executable).parent
POWER = 2.7
LOOP_ROUNDS = 10**4


def cases() -> Iterator[Case]:
    with TemporaryDirectory() as name:
        folder = Path(name)

        def command(line: str) -> partial[object]:
            program, *arguments = line.split()
            return partial(
                subprocess.run, [PROGRAMS / program, *arguments], cwd=folder, check=True, capture_output=True
            )

        def once(title: str, line: str, baseline: Work | None = None) -> Case:
            return Case(Work(title, command(f"hintsight {line}")), baseline, "runs", "command line")

        command("hintsight init .")()
        yield once("--help", "--help", Work("Python's start-up", command("python -c pass")))

        command("snakemake --cores 1 thm-4.2 --config preset=quick")()
        yield once("audit", "audit --preset quick")
        yield once("audit thm-4.2", "audit thm-4.2 --preset quick")
        yield once("audit thm-4.2 --replay", "audit thm-4.2 --preset quick --replay")

        for horizon in (100, 30_000):
            line = f"minimax examples/losses.csv --set l2 --horizon {horizon}"
            yield once(f"minimax, two losses, T = {horizon:,}", line)

        hints, losses = rounds(2, LOOP_ROUNDS)
        loop = Work("bare NumPy loop", partial(bare_game, "hint-set", POWER, hints, losses), LOOP_ROUNDS)
        for file, horizon, learner, target in [
            ("rounds.csv", 10**3, "hint-set", None),
            ("rounds.csv", 10**6, "hint-set", None),
            ("rounds.npz", 10**3, "hint-set", None),
            ("rounds.npz", 10**7, "hint-set", 15),
            ("rounds.npz", 10**4, "examples/cautious_leader.py", None),
        ]:
            _save(folder / file, horizon)
            replay = command(f"hintsight replay {file} --set l{POWER} --learner {learner}")
            title = f"replay, {Path(learner).name}, L{POWER}, {Path(file).suffix}, T = {horizon:,}"
            yield Case(Work(title, replay, horizon), loop, interface="command line", target=target)

        _save(folder / "rounds.npz", 10**6)
        sweep = command("hintsight replay rounds.npz --set l2 --learner ogd:step=0.25,0.5,1,2,4")
        descent = Work("bare NumPy loop", partial(bare_game, "ogd", 2, hints, losses), LOOP_ROUNDS)
        title = "replay, ogd with five steps, L2, .npz, T = 1,000,000"
        yield Case(Work(title, sweep, 5 * 10**6), descent, interface="command line")


def _save(path: Path, horizon: int) -> None:
    hints, losses = rounds(2, horizon)
    if path.suffix == ".npz":
        np.savez(path, losses=losses, hints=hints)
    else:
        np.savetxt(path, np.hstack([losses, hints]), "%.17g", ",", header="c1,c2,v1,v2", comments="")
