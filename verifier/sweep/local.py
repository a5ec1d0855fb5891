"""Jobs in forked processes, a few at a time and in order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import field, replace
from functools import partial
from math import inf

from verifier.core.limits import Budget, default_memory_gb
from verifier.core.records import dataclass
from verifier.workers.solo import with_grace
from verifier.workers.supervision import supervise, usable_cores
from verifier.workers.worker import Ended, Send, Worker

Job = Callable[[Budget, int, Send], None]  # given its budget and its number of cores


@dataclass
class Transcript:
    """All that a job sent, and what stopped it if it did not finish."""

    messages: list[object] = field(default_factory=list)
    problem: Exception | None = None


OnEnd = Callable[[int, Transcript], None]  # with the job's index


def run_locally(jobs: Sequence[Job], budget: Budget, cores: int | None, on_end: OnEnd) -> bool:
    """Runs the jobs with equal shares of the limits, and calls `on_end` for each. Returns whether Ctrl-C ended them."""
    cores = cores or usable_cores()
    at_once = min(cores, len(jobs)) or 1
    share = replace(budget, memory_gb=(budget.memory_gb or default_memory_gb()) / at_once)
    # With an endless head start, no worker is ever paused for another.
    places: dict[Worker, int] = {}
    for place, job in enumerate(jobs):
        own = share.of_worker(f"job {place + 1}")
        places[Worker(partial(job, own, cores // at_once), head_start=inf, statistics=own.statistics)] = place
    transcripts = {worker: Transcript() for worker in places}

    def receive(worker: Worker, message: object) -> None:
        if isinstance(message, Ended):
            transcripts[worker].problem = message.problem
            on_end(places[worker], transcripts.pop(worker))
            worker.reap()  # or a long sweep would run out of file descriptors
        else:
            transcripts[worker].messages.append(message)

    with budget.statistics.phase("jobs"):
        return supervise(list(places), with_grace(budget), at_once, receive)
