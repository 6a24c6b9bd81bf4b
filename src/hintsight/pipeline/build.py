"""What the workflow adds to Snakemake: a checked config, a lock, receipts, and warm workers for its jobs."""

import gc
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from snakemake.exceptions import WorkflowError

from hintsight.errors import InputError
from hintsight.fingerprint import PROJECT_VARIABLE, project_folder
from hintsight.pipeline import overrides, sources, staleness, workers
from hintsight.pipeline.config import configured
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.provenance import Code
from hintsight.pipeline.snakemake_internals import PlannedJob, after_planning, before_acting
from hintsight.study import Record

MOST_REASONS = 20
NO_TEX = (
    "No TeX, so {} is skipped: install latexmk and LaTeX (Debian: texlive-latex-recommended latexmk lmodern)."
)
BY_CONTENT = (
    "a job reruns exactly when its code, settings or data differ. -n says why, and --forcerun adds a job"
)
REFUSED = {
    "--touch": BY_CONTENT,
    "--rerun-triggers": BY_CONTENT,
    "--cleanup-metadata": BY_CONTENT,
    "--archive": "this folder's rules come from the installed package. Use tar, and note `hintsight --version`",
}


def has_tex() -> bool:
    return all(map(shutil.which, ("latexmk", "pdflatex")))


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError, SyntaxError) as error:
        print(f"hintsight: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # Snakemake would wrap even SystemExit in a traceback


class Build:
    """One call of Snakemake. `given` is from --config, and goes on top of the config file."""

    def __init__(self, workflow: Any, given: Record) -> None:
        gc.set_threshold(50_000)  # planning makes many objects that stay, and the collector would walk them
        gc.freeze()  # and Snakemake's own too, at the exit
        os.environ[PROJECT_VARIABLE] = str(Path(workflow.basedir).resolve())
        with one_line_errors():
            self.config = config = configured(given)
            _ = config.claims, config.tables, config.figures, config.animations  # each refuses a bad name
        self.layout = Layout(config.preset)
        self.jobs: list[PlannedJob] = []
        self._given = given
        self._receipts = staleness.Receipts(self.layout)
        self._lock = FileLock(self.layout.results.absolute() / ".lock", is_singleton=True)
        before_acting(workflow, self._prepare)
        after_planning(workflow, self._review)

    def perform(self, script: str) -> None:
        """Calls `run` of a module such as steps/draw.py, in a worker, and writes the job's receipt.

        `run` gets, by name, those of the job's files, params and wildcards that it asks for. Like Snakemake's `shell`,
        this finds them in the calling block.
        """
        block = sys._getframe(1).f_locals
        inputs, outputs, params, wildcards = (
            block[name] for name in ("input", "output", "params", "wildcards")
        )
        job, log = (block["rule"], *wildcards), block["log"][0]
        module = "hintsight." + script.removesuffix(".py").replace("/", ".")
        given = dict(inputs.items()) | dict(params.items())
        try:
            self._receipts.discard(job)
            read = staleness.hashes(inputs)
            arguments = dict(wildcards.items()) | dict(outputs.items()) | given
            undeclared = workers.run(module, arguments, log, watch=not params.code.is_ours)
            if params.code.was_edited:
                workers.end_idle()
                raise InputError("the code was edited during the run: run again")
            self._receipts.write(job, given, read, list(outputs), undeclared)
        except InputError as error:
            raise WorkflowError(f"{' '.join(job)} failed: {error} (log: {log})") from None

    @one_line_errors()
    def _prepare(self, options: set[str]) -> None:
        """Refuses some options, takes the lock, and updates an `init` folder before any of its code is hashed."""
        for option, reason in REFUSED.items():
            if option in options and (option != "--archive" or sources.is_init_folder()):
                raise InputError(f"{option} cannot be used here: {reason}")
        if "--dry-run" in options:
            return
        try:
            # Held until the process ends, however it ends. Snakemake's own lock outlives a kill.
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"another run is using {self.layout.results}/: wait for it to end") from None
        if sources.is_init_folder() and project_folder() == Path.cwd():
            sources.copy_shipped_files(project_folder())

    @one_line_errors()
    def _review(self, jobs: list[PlannedJob]) -> list[PlannedJob]:
        self.jobs = [job for job in jobs if isinstance(job.arguments.get("code"), Code)]
        if self._lock.is_locked:  # so this is no dry run
            judged = [job.name[1] for job in self.jobs if job.name[0] == "judge"]
            overrides.remember(self.layout, judged, self._given, self.config)
        return self._stale_jobs()

    def _stale_jobs(self) -> list[PlannedJob]:
        """Finds the jobs that Snakemake takes for current but that are not, and says why."""
        stale = []
        reasons: dict[staleness.Change, str] = {}
        for job in self.jobs:
            changes = self._receipts.changes(job.name, job.arguments)
            if changes and not job.will_run:
                stale.append(job)
            for change in changes:
                if change.kind == "edited output" or not job.will_run:
                    reasons.setdefault(change, f"{' '.join(job.name)} will run again: {change}.")
        for reason in list(reasons.values())[:MOST_REASONS]:
            print(reason, file=sys.stderr)
        if len(reasons) > MOST_REASONS:
            print(f"There are {len(reasons) - MOST_REASONS} more such changes.", file=sys.stderr)
        return stale
