"""What the Snakefile does before its rules: validate, plan, lock, and break stale seals."""

import gc
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hintsight.errors import InputError
from hintsight.pipeline.config import CONFIG_FILE, overridden, read, validate
from hintsight.pipeline.plan import Plan
from hintsight.study import Record

NO_TEX = (
    "No TeX, so {} is skipped: install latexmk and LaTeX (Debian: texlive-latex-recommended latexmk lmodern)."
)


def start(overrides: Record, in_charge: bool, log: Callable[[str], None]) -> Plan:
    """`overrides` are the command line's changes to the config file.

    A cluster's jobs read the Snakefile too. They are not `in_charge`, and change nothing here.
    """
    gc.freeze()  # planning makes many syntax trees, and the collector would walk all of Snakemake for each
    try:
        if not CONFIG_FILE.exists():
            raise InputError(f"{Path.cwd()} has no {CONFIG_FILE}: run Snakemake in the project's folder")
        plan = Plan(validate(overridden(read(), overrides)))
        if in_charge:
            _lock(plan.layout.results)
            for path in (path for step in plan.steps for path in step.prepare()):
                log(f"{path} is not as its job left it, and will be made again.")
            if not plan.has_tex:
                log(NO_TEX.format(plan.layout.paper))
    except (InputError, OSError) as error:
        print(f"hintsight: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # Snakemake would wrap even SystemExit in a traceback
    return plan


@cache
def _lock(folder: Path) -> BaseFileLock:
    """Held until the process ends, however it ends. Snakemake's own lock outlives a kill."""
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is using {folder}/: wait for it to end") from None
    return lock
