"""The workers of a bounded search: the solvers, and beside them dives and a search by levels in machine code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic

from verifier.core.errors import InternalFault, Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.model import Model
from verifier.core.results import REFUTED, Name, Result, Verdict
from verifier.engines.bmc.engine import confronted_results
from verifier.engines.bmc.runs import Method
from verifier.engines.bmc.search import ENGINE, never_broken
from verifier.engines.job import Job
from verifier.portfolio.link import Agenda, Board, Link, Undefined, Vacuity
from verifier.portfolio.retracing import Retracer
from verifier.solvers.choosing import SolverName
from verifier.workers.solo import Solo, with_grace
from verifier.workers.supervision import supervise
from verifier.workers.worker import Crash, Ended, Send, Worker

DIVES, LEVELS = "dives", "levels"
# Tuning. Dives mostly succeed soon or never, so they start with a core of their own and later yield to the solvers.
DIVE_HEAD_START, DIVE_WEIGHT = 2.0, 0.4
LEVELS_HEAD_START = 0.5  # enough to finish a small model

_WEIGHT = {Verdict.VIOLATED: 3, Verdict.ERROR: 2, Verdict.BOUNDED: 1}


def _dive(job: Link) -> None:
    from verifier.engines.enumeration import diving

    diving.run(job)


def _search_levels(job: Link) -> None:
    from verifier.engines.enumeration import levels

    levels.run(job)


def _strength(result: Result) -> tuple[int, bool, int]:
    return _WEIGHT.get(result.verdict, 0), result.covers_every_run, result.depth or 0


class Crew:
    """Each solver has a share of the properties. Whoever settles a property ends the others' work on it."""

    def __init__(self, model: Model, names: Sequence[Name], depth: int | None, method: Method, budget: Budget) -> None:
        self._model, self._names, self._depth, self._method, self._budget = model, names, depth, method, budget
        self._agenda = Agenda(names)
        self._solvers: dict[Worker, Sequence[Name]] = {}
        self._native: dict[Worker, str] = {}  # with the name of each
        self._of_solvers: dict[Name, Result] = {}  # the latest
        self._of_native: dict[Name, Result] = {}  # the strongest
        self._warnings: list[str] = []
        self._stop: Exception | None = None
        self._refusal: Unsupported | None = None
        self.notes: list[str] = []

    def search(self, cores: int, retraces: bool = False) -> Solo[Result | str]:
        """Raises the solvers' refusal of the model, unless machine code has found something.

        If it `retraces`, each trace is the same on every run.
        """
        count, started = min(cores, len(self._names)), monotonic()
        if self._depth is None and not self._method.shortest:
            self._add_native(DIVES, _dive, DIVE_WEIGHT, DIVE_HEAD_START)
            if self._method.solver == SolverName.AUTO:
                self._add_native(LEVELS, _search_levels, 1, LEVELS_HEAD_START)
        for share in (self._names[first::count] for first in range(count)):
            self._solvers[self._worker(ENGINE, partial(self._solve, share))] = share
        retracer = Retracer(Job(self._model, self._names, self._budget, self._method.shortest)) if retraces else None
        with self._budget.statistics.phase(ENGINE):
            interrupted = self._supervise(cores, retracer)
        if self._refusal:
            if not (self._of_native or interrupted):
                raise self._refusal
            self.notes.append(f"the search went on in machine code, without a solver: {self._refusal}")
        results = sorted([*self._of_native.values(), *self._of_solvers.values()], key=_strength)  # the last one counts
        if retracer:
            results = list(map(retracer.retraced, results))
            self.notes += retracer.notes(list({result.name: result for result in results}.values()))
        return Solo([*results, *self._warnings], self._stop or self._refusal, interrupted, monotonic() - started)

    def _supervise(self, cores: int, retracer: Retracer | None) -> bool:
        workers, budget = [*self._native, *self._solvers], with_grace(self._budget)
        if not retracer:
            return supervise(workers, budget, cores, self._receive)

        def receive(worker: Worker, message: object) -> None:
            retracer.hear(worker, message)
            if worker is not retracer:
                self._receive(worker, message)

        return supervise([retracer, *workers], budget, cores, receive, partial(retracer.end_turn, workers))

    def _solve(self, share: Sequence[Name], budget: Budget, send: Send) -> None:
        for found in confronted_results(self._model, share, self._depth, self._method, self._agenda.is_open, budget):
            send(found)

    def _add_native(self, name: str, run: Callable[[Link], None], weight: float, head_start: float) -> None:
        def work(budget: Budget, send: Send) -> None:
            run(Link(Job(self._model, self._names, budget), self._agenda, Board(), send))

        self._native[self._worker(name, work, weight, head_start)] = name

    def _worker(
        self, name: str, work: Callable[[Budget, Send], None], weight: float = 1, head_start: float = 0
    ) -> Worker:
        budget = self._budget.of_worker(name)

        def serve(send: Send) -> None:
            with budget.statistics.phase("search"):
                work(budget, send)

        return Worker(serve, weight, head_start, budget.statistics)

    def _receive(self, worker: Worker, message: object) -> None:
        if worker in self._native:
            self._receive_native(worker, message)
        else:
            self._receive_solved(message)
        for each in (*self._solvers, *self._native):
            if not any(map(self._agenda.is_open, self._solvers.get(each, self._names))):
                each.kill()
        divers = [each for each, name in self._native.items() if name == DIVES]
        if all(each.is_over for each in (*self._solvers, *self._native) if each not in divers):
            for each in divers:
                each.kill()

    def _receive_solved(self, message: object) -> None:
        match message:
            case Result() as result if self._agenda.is_open(result.name):
                self._of_solvers[result.name] = result
                if result.verdict is Verdict.VIOLATED or result.covers_every_run:
                    self._agenda.close(result.name)
            case str() as warning:
                self._warnings.append(warning)
            case Ended(Undecided() as problem):
                self._stop = problem
            case Ended(Unsupported() as problem) if LEVELS in self._native.values():
                self._refusal = problem
            case Ended(problem) if problem:
                raise problem

    def _receive_native(self, worker: Worker, message: object) -> None:
        match message:
            case Result(verdict=Verdict.HOLDS) as result if not result.is_on_trust:
                known = [
                    x.depth or 0 for x in (self._of_native.get(result.name), self._of_solvers.get(result.name)) if x
                ]
                self._take_native(never_broken(result, max(known, default=0)), is_final=True)
            case Result() as result if result.verdict in _WEIGHT:
                self._take_native(result, is_final=result.verdict in REFUTED)
            case Undefined(result):
                self._take_native(result, is_final=False)
            case Vacuity(warnings):
                self._warnings += warnings
            case Ended(Crash() as crash):
                self.notes.append(f"a fault in verify stopped the {self._native[worker]}: {crash}")
            case Ended(InternalFault() as fault):
                raise fault
            case Ended(Undecided() as problem) if self._native[worker] == LEVELS:
                self._stop = self._stop or problem

    def _take_native(self, result: Result, is_final: bool) -> None:
        if self._agenda.is_open(name := result.name):
            result = replace(result, engine=ENGINE)
            self._of_native[name] = max(self._of_native.get(name, result), result, key=_strength)
            if is_final:
                self._agenda.close(name)
