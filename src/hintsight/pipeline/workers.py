"""Hands jobs to worker processes that stay warm. Importing libraries and loading kernels cost more than most jobs."""

import atexit
import json
import os
import subprocess
import sys
from queue import Empty, LifoQueue

from hintsight.errors import InputError
from hintsight.study import Record

# A job has one core, and a sum split over threads would round differently on another machine.
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
LONGEST_CAUSE = 500  # characters
JOB_MEGABYTES, ANALYSIS_MINUTES = 1000, 10  # what the rules ask a cluster for
RETIRING_MEGABYTES = 700  # a worker that has grown past this is replaced


class Worker:
    """The process of worker.py. It ends when its pipe closes, so also when Snakemake is killed."""

    def __init__(self) -> None:
        (its_requests, requests), (replies, its_replies) = os.pipe(), os.pipe()
        pipes = (its_requests, its_replies)
        self._process = subprocess.Popen(
            # -P keeps the working directory off the import path, where no hash would watch it.
            [sys.executable, "-P", "-m", "hintsight.pipeline.worker", *map(str, pipes)],
            stdin=subprocess.DEVNULL,
            pass_fds=pipes,
            env=os.environ | dict.fromkeys(THREAD_LIMITS, "1") | {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg"},
        )
        for pipe in pipes:
            os.close(pipe)
        self._requests, self._replies = os.fdopen(requests, "w"), os.fdopen(replies)

    def ask(self, request: Record) -> Record:
        print(json.dumps(request, default=str), file=self._requests, flush=True)
        reply = self._replies.readline()
        return json.loads(reply) if reply else {"failure": f"it ended with status {self._process.wait()}"}

    def end(self) -> None:
        self._requests.close()
        self._replies.close()
        self._process.wait()


_idle: LifoQueue[Worker] = LifoQueue()


def run(module: str, arguments: Record, log: str, ours: bool) -> dict[str, str]:
    """Unless all the job's code is `ours`, returns the hashes of the files that it opened."""
    try:
        worker = _idle.get_nowait()
    except Empty:
        worker = Worker()
    reply = worker.ask({"module": module, "arguments": arguments, "log": log, "watch": not ours})
    if reply.get("megabytes", RETIRING_MEGABYTES) < RETIRING_MEGABYTES:
        _idle.put(worker)
    else:
        worker.end()
    if "failure" in reply:
        raise InputError(reply["failure"][:LONGEST_CAUSE])
    return reply["opened"]


@atexit.register
def end_idle() -> None:
    while not _idle.empty():
        _idle.get().end()
