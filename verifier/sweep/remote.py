"""Runs a job for a Dask worker in a fresh interpreter. The worker has threads and may be a daemon, so must not fork."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from typing import Any

from verifier.core.limits import OUT_OF_TIME, Exhausted, Limits, Undecided
from verifier.core.orphans import die_with
from verifier.sweep.local import Transcript, run_locally
from verifier.workers.supervision import TURN_SECONDS


def run_in_subprocess(job: bytes, ends_at: float, memory_gb: float | None, cores: int) -> bytes:
    """The Dask task, from a pickled Job to its pickled Transcript. `ends_at` is on the wall clock."""
    import distributed

    if time() >= ends_at:
        return pickle.dumps(Transcript(problem=Exhausted(OUT_OF_TIME)))
    worker: Any = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    memory_gb = memory_gb or (worker.memory_manager.memory_limit or 0) / worker.state.nthreads / 2**30
    with TemporaryDirectory(prefix="verify-", dir=worker.local_directory) as folder:
        order = Path(folder, "order")
        order.write_bytes(pickle.dumps((job, ends_at, memory_gb, cores)))
        command = [sys.executable, "-P", "-m", __name__, str(order), str(os.getpid())]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"TMPDIR": folder}) as process:
            answer = b""
            # Dask cannot stop a thread. It only marks a task that nobody wants any more.
            while process.returncode is None and task.state != "cancelled":
                with suppress(subprocess.TimeoutExpired):
                    answer, _ = process.communicate(timeout=TURN_SECONDS)
            process.kill()
    if process.returncode:
        return pickle.dumps(Transcript(problem=Undecided(f"its process ended with code {process.returncode}")))
    return answer


def _serve(order: str, parent: str) -> None:
    die_with(int(parent))
    job, ends_at, memory_gb, cores = pickle.loads(Path(order).read_bytes())
    budget = Limits(ends_at - time(), memory_gb).budget()
    run_locally([pickle.loads(job)], budget, cores, lambda _, transcript: pickle.dump(transcript, sys.stdout.buffer))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
