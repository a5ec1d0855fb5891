"""The workers of a bounded search: the solvers, and dives in machine code that may find a counterexample first."""

from __future__ import annotations

import mmap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from time import monotonic

from verifier.core.errors import InternalFault
from verifier.core.limits import Budget, Undecided
from verifier.core.model import Model
from verifier.core.results import Name, Result, Verdict
from verifier.engines.bmc.engine import confronted_results
from verifier.engines.bmc.runs import Method
from verifier.engines.bmc.search import ENGINE
from verifier.engines.job import Job
from verifier.workers.solo import Solo, Work, with_grace
from verifier.workers.supervision import supervise
from verifier.workers.worker import Crash, Ended, Send, Worker

DIVES = "dives"
# Tuning. Dives mostly succeed soon or never, so they start with a core of their own and later yield to the solvers.
DIVE_HEAD_START, DIVE_WEIGHT = 2.0, 0.4

_WEIGHT = {Verdict.VIOLATED: 2, Verdict.ERROR: 1}  # a result gives way only to one that weighs as much


@dataclass
class _SharedJob(Job):
    is_wanted: Callable[[Name], bool] = bool

    def is_open(self, name: Name) -> bool:
        return self.is_wanted(name) and super().is_open(name)

    def report(self, result: Result) -> None:
        self.results[result.name] = result  # a solver may have refuted it a moment ago

    def report_undefined(self, result: Result) -> None:
        self.undefined.setdefault(result.name, result)


class Crew:
    """Each solver has a share of the properties. Whoever refutes a property ends the others' work on it."""

    def __init__(self, model: Model, names: Sequence[Name], depth: int | None, method: Method, budget: Budget) -> None:
        self._model, self._names, self._depth, self._method, self._budget = model, names, depth, method, budget
        self._places = {name: place for place, name in enumerate(names)}
        self._refuted = mmap.mmap(-1, len(names) + 1)  # a flag for each property, which the processes share
        self._solvers: dict[Worker, Sequence[Name]] = {}
        self._divers: list[Worker] = []
        self._results: dict[Name, Result] = {}
        self._warnings: list[str] = []
        self._stop: Exception | None = None
        self.notes: list[str] = []

    def search(self, cores: int) -> Solo[Result | str]:
        count, started = min(cores, len(self._names)), monotonic()
        if self._depth is None and not self._method.shortest:
            self._divers.append(self._worker(DIVES, self._dive, DIVE_WEIGHT, DIVE_HEAD_START))
        for share in (self._names[first::count] for first in range(count)):
            solve = partial(confronted_results, self._model, share, self._depth, self._method, self._is_wanted)
            self._solvers[self._worker(ENGINE, solve)] = share
        with self._refuted, self._budget.statistics.phase(ENGINE):
            interrupted = supervise([*self._divers, *self._solvers], with_grace(self._budget), cores, self._receive)
        return Solo([*self._results.values(), *self._warnings], self._stop, interrupted, monotonic() - started)

    def _is_wanted(self, name: Name) -> bool:
        return not self._refuted[self._places[name]]

    def _dive(self, budget: Budget) -> Iterator[Result]:
        from verifier.engines.enumeration.diving import refutations

        return refutations(_SharedJob(self._model, self._names, budget, is_wanted=self._is_wanted), ENGINE)

    def _worker(self, name: str, work: Work[Result | str], weight: float = 1, head_start: float = 0) -> Worker:
        budget = self._budget.of_worker(name)

        def serve(send: Send) -> None:
            with budget.statistics.phase("search"):
                for found in work(budget):
                    send(found)

        return Worker(serve, weight, head_start, budget.statistics)

    def _receive(self, worker: Worker, message: object) -> None:
        match message:
            case Result() as result:
                self._take(result)
            case str() as warning:
                self._warnings.append(warning)
            case Ended(Crash() as crash) if worker in self._divers:
                self.notes.append(f"a fault in verify stopped the dives: {crash}")
            case Ended(problem) if worker in self._divers and not isinstance(problem, InternalFault):
                pass  # the solvers need no dives
            case Ended(Undecided() as problem):
                self._stop = problem
            case Ended(problem) if problem:
                raise problem
        for solver, share in self._solvers.items():
            if not any(map(self._is_wanted, share)):
                solver.kill()
        if all(solver.is_over for solver in self._solvers):
            for diver in self._divers:
                diver.kill()

    def _take(self, result: Result) -> None:
        old = self._results.get(result.name, result)
        if self._is_wanted(result.name) and _WEIGHT.get(result.verdict, 0) >= _WEIGHT.get(old.verdict, 0):
            self._results[result.name] = result
            self._refuted[self._places[result.name]] = result.verdict is Verdict.VIOLATED
