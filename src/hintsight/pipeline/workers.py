"""Runs each step in a process of its own, forked from a server that has imported the libraries once.

Importing them costs more than most steps do.
"""

import multiprocessing
import os
import resource
import sys
import threading
from multiprocessing.connection import Connection, wait
from pathlib import Path

from snakemake_interface_common.exceptions import WorkflowError

from hintsight.errors import InputError
from hintsight.pipeline.steps import Step

# A job has one core, and a sum split over threads would round differently on another machine.
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
LONGEST_CAUSE = 500  # characters; more could fill the pipe, which is read only after the worker ends
UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
# Starting a process reads the others' exit statuses, and one that two threads read at once comes out as 255.
_EXIT_STATUSES = threading.Lock()


def perform(step: Step) -> None:
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["hintsight.pipeline.libraries"])
    causes, sender = context.Pipe(duplex=False)  # on a full disk the log cannot hold the cause
    worker = context.Process(target=_perform_into_log, args=(step, sender))
    with _EXIT_STATUSES:
        worker.start()
    wait([worker.sentinel])
    with _EXIT_STATUSES:
        worker.join()
    if worker.exitcode:
        cause = causes.recv() if causes.poll() else f"it ended with status {worker.exitcode}"
        raise WorkflowError(f"{step.name} failed: {cause} (log: {step.log})")


def _perform_into_log(step: Step, causes: Connection) -> None:
    # Snakemake puts the project's folder on the import path, where no seal would watch it.
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != Path.cwd()]
    with step.log.open("wb") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    try:
        step.perform()
    except KeyboardInterrupt:
        causes.send("it was interrupted")
        sys.exit("Interrupted: the same command carries on from here.")
    except Exception as error:
        expected = isinstance(error, InputError)
        causes.send((str(error) if expected else repr(error))[:LONGEST_CAUSE])
        if expected:
            sys.exit(f"hintsight: {error}")
        raise
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(f"Used {usage.ru_utime + usage.ru_stime:.1f} s and {usage.ru_maxrss // UNITS_PER_MB} MB")
