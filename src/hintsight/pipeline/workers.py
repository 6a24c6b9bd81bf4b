"""Runs each step in a process of its own, forked from a server that has imported the libraries once.

Importing them costs more than most steps do.
"""

import multiprocessing
import os
import sys
import threading
from multiprocessing.connection import wait
from pathlib import Path

from snakemake_interface_common.exceptions import WorkflowError

from hintsight.errors import InputError
from hintsight.pipeline.steps import Step

# A job has one core, and a sum split over threads would round differently on another machine.
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Starting a process reads the others' exit statuses, and one that two threads read at once comes out as 255.
_EXIT_STATUSES = threading.Lock()


def perform(step: Step) -> None:
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["hintsight.pipeline.libraries"])
    worker = context.Process(target=_perform_into_log, args=(step,))
    with _EXIT_STATUSES:
        worker.start()
    wait([worker.sentinel])
    with _EXIT_STATUSES:
        worker.join()
    if worker.exitcode:
        ending = f"was ended by signal {-worker.exitcode}" if worker.exitcode < 0 else "failed"
        raise WorkflowError(f"{step.name} {ending}: see {step.log}")


def _perform_into_log(step: Step) -> None:
    # Snakemake puts the project's folder on the import path, where no seal would watch it.
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != Path.cwd()]
    with step.log.open("wb") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    try:
        step.perform()
    except InputError as error:
        sys.exit(f"hintsight: {error}")
