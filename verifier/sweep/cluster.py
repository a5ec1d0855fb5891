"""Jobs on a Dask scheduler that someone else runs. Dask itself gives a lost worker's jobs to another."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from time import monotonic, sleep, time
from typing import Any

from verifier.core.errors import InputError
from verifier.core.limits import OUT_OF_TIME, Budget, Exhausted, Undecided
from verifier.sweep.local import Job, OnEnd, Transcript
from verifier.sweep.remote import run_in_subprocess
from verifier.workers.interruption import INTERRUPTION
from verifier.workers.supervision import INTERRUPTED, TURN_SECONDS

CONNECTING_SECONDS = 5.0
RETURNING_SECONDS = 1.0  # after the deadline, for jobs to hand in what they decided
CLOSING_SECONDS = 0.3


def require_cluster(address: str) -> None:
    if not address.strip():
        raise InputError("--cluster takes the address of a Dask scheduler, such as tcp://host:8786")
    if not find_spec("distributed"):
        raise InputError("--cluster needs Dask: pip install 'smt-verifier[cluster]'")


def run_on_cluster(address: str, jobs: Sequence[Job], budget: Budget, cores: int | None, on_end: OnEnd) -> bool:
    """Runs jobs like `run_locally`, with cores and memory limited per job. Raises InputError if it cannot connect."""
    waiting, stop = dict.fromkeys(range(len(jobs))), OUT_OF_TIME
    client = None
    try:
        client = _connect(address, min(CONNECTING_SECONDS, max(budget.deadline - monotonic(), TURN_SECONDS)))
        ends_at = time() + budget.deadline - monotonic()  # a monotonic clock means nothing on another machine
        for place, job in enumerate(jobs):
            order = (pickle.dumps(job), ends_at, budget.memory_gb, cores or 1)
            waiting[place] = client.submit(run_in_subprocess, *order, pure=False, priority=-place)
        while waiting and monotonic() < budget.deadline + RETURNING_SECONDS:
            if client.status != "running":
                stop = "the connection to the scheduler was lost"
                break
            for place, future in list(waiting.items()):
                if future and future.done() and (transcript := _fetch(future)):
                    del waiting[place]
                    on_end(place, transcript)
            INTERRUPTION.honour()
            sleep(TURN_SECONDS)
    except KeyboardInterrupt:
        stop = INTERRUPTED
    finally:
        if client:
            with suppress(OSError):  # the scheduler also drops the jobs of a client that just goes away
                client.close(timeout=CLOSING_SECONDS)
    for place in waiting:
        on_end(place, Transcript(problem=Exhausted(stop)))
    return stop == INTERRUPTED


def _connect(address: str, seconds: float) -> Any:
    import distributed

    connect: Any = distributed.Client
    try:
        # Given an address, a client only connects: it starts no cluster, and listens on nothing.
        return connect(address, timeout=seconds, set_as_default=False, direct_to_workers=False)
    except (OSError, ValueError, TypeError, RuntimeError) as problem:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {problem}") from None


def _fetch(future: Any) -> Transcript | None:
    """The job's transcript. None if the Dask worker has died with the result, which is then computed again."""
    try:
        transcript: Transcript = pickle.loads(future.result(timeout=RETURNING_SECONDS))
    except TimeoutError:
        return None
    except Exception as problem:
        return Transcript(problem=Undecided(f"the cluster could not run it: {type(problem).__name__}: {problem}"))
    return transcript
