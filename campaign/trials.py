"""One generated model after another, each examined in a worker whose crash or hang costs only that model."""

from __future__ import annotations

import ctypes
import faulthandler
import gc
import multiprocessing
import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import count
from multiprocessing.connection import Connection, wait
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from campaign.language import Case, Generator, Sample, Suite
from verifier.core.errors import InternalFault, Unsupported
from verifier.core.stack import on_deep_stack

CPU_SECONDS = 60  # for one model, after which it hangs
WALL_SECONDS = 900  # for one that waits without working
MOST_REPEATS = 10_000  # in a row, after which the generator has nothing new
MODELS_PER_WORKER = 2000  # a new worker gives back what the solvers' libraries keep
LEAST_ANSWERS = 100  # a floor says nothing of fewer
# glibc's M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, in bytes.
MALLOC_SETTINGS = {-1: 1 << 30, -2: 64 << 20, -3: 32 << 20}
LOADING = "loading"
LOADING_FLOOR = 0.9

Numbered = tuple[int, Sample]


class Trial(NamedTuple):
    number: int  # from 1
    sample: Sample
    problems: Sequence[str]
    tally: Counter[str]


def sample_number(generate: Generator, seed: int, number: int) -> Sample:
    return generate(Random(f"{seed} {number}"))


def samples(generate: Generator, seed: int, first: int = 1) -> Iterator[Numbered]:
    """No two alike: the number of a repeat is skipped."""
    seen: set[bytes] = set()
    latest = first
    for number in count(first):
        sample = sample_number(generate, seed, number)
        digest = blake2b(repr(sample).encode(), digest_size=16).digest()
        if digest not in seen:
            seen.add(digest)
            latest = number
            yield number, sample
        elif number - latest > MOST_REPEATS:
            return


def trial(suite: Suite, number: int, sample: Sample, scratch: Path | None = None) -> Trial:
    """Examines a model in this process."""
    problems: list[str] = []
    with TemporaryDirectory(dir=scratch) as folder:
        case = Case(number, sample, sample.write(Path(folder)))
        try:
            problems.extend(suite.examine(case))
            case.count(LOADING, decided=True)
        except Unsupported:
            case.count(LOADING, decided=False)
        except Exception as problem:
            problems.append(InternalFault.of(problem).details)
    return _counted(number, sample, problems, case.tally)


def _counted(number: int, sample: Sample, problems: Sequence[str], tally: Counter[str]) -> Trial:
    tally.update({"models": 1, "disagreeing": int(bool(problems))})
    return Trial(number, sample, problems, tally)


def below_floors(suite: Suite, tally: Counter[str]) -> Iterator[str]:
    for who, floor in {LOADING: LOADING_FLOOR, **suite.floors}.items():
        decided = tally[f"{who} decided"]
        answers = decided + tally[f"{who} unknown"]
        if not answers and tally["models"] >= LEAST_ANSWERS:
            yield f"{who} gave no answer"
        elif answers >= LEAST_ANSWERS and decided < floor * answers:
            yield f"{who} decided {decided} of {answers}, and must decide {floor:.0%}"


def trials(suite: Suite, models: Iterable[Numbered], jobs: int = 1) -> Iterator[Trial]:
    """Examines the models in `jobs` workers, and yields each trial as it ends."""
    busy: dict[Connection, _Worker] = {}
    with TemporaryDirectory() as scratch:
        try:
            for model in models:
                idle, ended = _next_to_end(busy) if len(busy) == jobs else (None, None)
                worker = idle if idle and not idle.is_spent else _Worker(suite, Path(scratch))
                busy[worker.connection] = worker
                worker.give(model)
                if ended:
                    yield ended
            while busy:
                worker, ended = _next_to_end(busy)
                worker.stop()
                yield ended
        finally:
            for worker in busy.values():
                worker.stop()


def _next_to_end(busy: dict[Connection, _Worker]) -> tuple[_Worker, Trial]:
    worker = busy.pop(wait(list(busy))[0])
    return worker, worker.take()


class _Worker:
    def __init__(self, suite: Suite, scratch: Path) -> None:
        context = multiprocessing.get_context("fork")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(suite, theirs, self.connection, scratch))
        self._process.start()
        theirs.close()
        self._given = 0
        self.is_spent = False

    def give(self, model: Numbered) -> None:
        self._model = model
        self._given += 1
        self.connection.send(model)

    def take(self) -> Trial:
        try:
            problems, tally = self.connection.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            problems, tally = [_ending(self._process.exitcode or 0)], Counter()
            self.stop()
        if self._given == MODELS_PER_WORKER:
            self.stop()
        return _counted(*self._model, problems, tally) if not tally else Trial(*self._model, problems, tally)

    def stop(self) -> None:
        self.is_spent = True
        self._process.kill()
        self._process.join()
        self.connection.close()


def _ending(code: int) -> str:
    if -code in (signal.SIGPROF, signal.SIGALRM):
        return "it hangs"
    return f"it ends the process with {signal.Signals(-code).name if code < 0 else f'exit code {code}'}"


def _serve(suite: Suite, connection: Connection, parents_end: Connection, scratch: Path) -> None:
    def work() -> None:
        while True:
            try:
                number, sample = connection.recv()
            except EOFError:
                return
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            signal.setitimer(signal.ITIMER_REAL, WALL_SECONDS)
            ended = trial(suite, number, sample, scratch)
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send((ended.problems, ended.tally))
            gc.collect()
            gc.freeze()  # what survives is modules and caches, which later collections need not walk

    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The timers' default action ends the process, even inside a solver. First the stack is printed.
    for timer in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(timer, signal.SIG_DFL)
        faulthandler.register(timer, sys.__stderr__, chain=True)
    gc.disable()
    _keep_freed_memory()
    on_deep_stack(work)


def _keep_freed_memory() -> None:
    """The solvers take and free large blocks for each model. Getting those from the system is a quarter of the time."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for setting, value in MALLOC_SETTINGS.items():
            mallopt(setting, value)
