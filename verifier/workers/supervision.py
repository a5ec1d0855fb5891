"""Shares the cores among workers, and holds them to the limits.

`sharing.py` says who runs in each turn. Workers are admitted one a turn, in their order, so that a small model is done
before most of them exist.
"""

from __future__ import annotations

import os
import select
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from math import ceil, inf
from threading import TIMEOUT_MAX
from time import monotonic

from verifier.core.container import container
from verifier.core.limits import OUT_OF_MEMORY, OUT_OF_TIME, Budget, Exhausted, default_memory_gb, imposed_memory_gb
from verifier.core.stack import start_thread
from verifier.workers.interruption import INTERRUPTION
from verifier.workers.sharing import Sharing
from verifier.workers.worker import Ended, Worker

INTERRUPTED = "interrupted"
TURN_SECONDS = 0.05
MEMORY_TURNS = 4  # between looks at the memory
CAREFREE_TURNS = 12  # before the first look, if the limit is the default: it is far off, and psutil is slow to import
REAPING_SECONDS = 0.5
FIRST_WORKERS = 3
GB_PER_JOB = 0.25  # where memory is limited, the default number of jobs leaves each this much
HEEDING_SECONDS = 1.0  # a worker that is asked to save its work has this long to begin
LATE_SECONDS = 0.5  # saving may be expected to end this long after the deadline


def supervise(
    workers: Sequence[Worker],
    budget: Budget,
    jobs: int | None,
    on_message: Callable[[Worker, object], None],
    on_turn: Callable[[], None] = lambda: None,
) -> bool:
    """Runs the workers until all are over, and leaves no process behind. Returns whether Ctrl-C ended them.

    The callbacks may kill workers, and add some. Any other worker's last message is `Ended`, whatever ended it.
    """
    supervisor = _Supervisor(workers, budget, jobs or usable_cores(), on_message)
    deadline = budget.deadline
    try:
        supervisor.run(on_turn)
    except KeyboardInterrupt:
        deadline = monotonic()
        supervisor.end(supervisor.live, INTERRUPTED)
        return True
    finally:
        for worker in workers:
            worker.kill()
        _reap(workers, deadline)
    return False


def _reap(workers: Sequence[Worker], deadline: float) -> None:
    """A large process takes seconds to vanish, which must not hold up the report past the deadline."""

    def reap() -> None:
        for worker in workers:
            worker.reap()

    try:
        start_thread(reap).join(min(max(deadline - monotonic(), REAPING_SECONDS), TIMEOUT_MAX))
    except MemoryError:
        reap()


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, int(min(ceil(min(cores, container().cores)), (imposed_memory_gb() or inf) / GB_PER_JOB)))


def _turn_seconds(running: Iterable[Worker]) -> float:
    """A turn ends with a head start, so that the next worker does not wait out a whole one."""
    return min([TURN_SECONDS, *(left for each in running if (left := each.head_start - each.seconds) > 0)])


class _Supervisor:
    def __init__(
        self, workers: Sequence[Worker], budget: Budget, jobs: int, on_message: Callable[[Worker, object], None]
    ) -> None:
        self._workers, self._sharing, self._on_message = workers, Sharing(jobs), on_message
        self._deadline = budget.deadline
        self._most_bytes = (budget.memory_gb or default_memory_gb()) * 2**30
        self._first_look = 0 if budget.memory_gb else CAREFREE_TURNS

    @property
    def live(self) -> list[Worker]:
        return [worker for worker in self._workers if not worker.is_over]

    def run(self, on_turn: Callable[[], None]) -> None:
        for turn in count():
            if not self.live:
                return
            INTERRUPTION.honour()
            parting_seconds = max(worker.parting_seconds for worker in self.live)
            if (started := monotonic()) >= self._deadline - max(parting_seconds - LATE_SECONDS, 0):
                self.end(self.live, OUT_OF_TIME)
                return
            running = self._schedule(FIRST_WORKERS + turn)
            until = min(started + _turn_seconds(running), self._deadline)
            while (left := until - monotonic()) > 0 and all(worker.is_running for worker in running):
                self._listen(left)
            self._sharing.settle(seconds := monotonic() - started)
            for worker, cores in running.items():
                worker.seconds += seconds * cores
            if self.live:
                if turn >= self._first_look and (turn + 1) % MEMORY_TURNS == 0:
                    self._keep_within_memory()
                on_turn()

    def end(self, workers: Sequence[Worker], reason: str) -> None:
        ending, parting = Ended(Exhausted(reason)), [each for each in workers if each.pid and each.parting_seconds]
        self._announce([each for each in workers if each not in parting], ending)
        for worker in parting:
            self._let_part(worker)
            self._announce([worker], ending)

    def _let_part(self, worker: Worker) -> None:
        """Waits while the worker saves its work. What it says meanwhile still counts, but for why it has ended."""
        if worker.is_over:
            return
        worker.ask_to_part()
        worker.resume()
        pipe, until = select.poll(), monotonic() + HEEDING_SECONDS
        pipe.register(worker.pipe, select.POLLIN)
        while not worker.is_over and (worker.is_parting or monotonic() < until):
            for message in worker.receive() if pipe.poll(TURN_SECONDS * 1000) else ():
                if isinstance(message, Ended):
                    return
                self._on_message(worker, message)

    def _announce(self, workers: Sequence[Worker], ending: Ended) -> None:
        """Ends the workers, and their guests for the same reason."""
        guests = [guest for worker in workers for guest in worker.guests if not guest.is_over]
        ended = dict.fromkeys([*workers, *guests])
        for worker in ended:
            worker.kill()
        for worker in ended:
            self._on_message(worker, ending)

    def _schedule(self, admitted: int) -> dict[Worker, int]:
        workers = [worker for worker in self.live if worker.wanted_cores and worker.weight][:admitted]
        cores = self._sharing.deal(workers, TURN_SECONDS)
        for worker in self.live:
            if not cores[worker]:
                worker.pause()
        for worker, granted in cores.items():
            worker.resume(granted)
        return cores

    def _listen(self, seconds: float) -> None:
        by_pipe = {worker.pipe: worker for worker in self.live if worker.pid}
        pipes = select.poll()
        for pipe in by_pipe:
            pipes.register(pipe, select.POLLIN)
        for pipe, _ in pipes.poll(seconds * 1000):
            worker = by_pipe[pipe]
            for message in () if worker.is_over else worker.receive():
                if isinstance(message, Ended):
                    self._announce([worker], message)
                else:
                    self._on_message(worker, message)

    def _keep_within_memory(self) -> None:
        import psutil

        own = psutil.Process().memory_info().rss
        try:
            processes = {worker: psutil.Process(worker.pid) for worker in self.live if worker.pid}
            if own + sum(process.memory_info().rss for process in processes.values()) <= self._most_bytes:
                return
            # USS is slower to measure, but it lets the pages that are shared with this process count only once.
            used = {worker: process.memory_full_info().uss for worker, process in processes.items()}
            for worker, process in processes.items():
                if worker.guests:  # what it shares with them is in nobody's USS
                    used[worker] = max(used[worker], process.memory_info().rss - own)
        except psutil.Error:  # a worker has just died, as its pipe will tell
            return
        if used and own + sum(used.values()) > self._most_bytes:
            self.end([max(used, key=used.__getitem__)], OUT_OF_MEMORY)
