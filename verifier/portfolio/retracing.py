"""With `--jobs 1`, a counterexample's trace is the same on every run.

Which engine wins a race, and with which trace, depends on the clock. So a race only decides the verdicts, and each
trace is then taken from a search that no clock steers. The clock can only end the wait, and a note then says so.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import monotonic

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.results import REFUTED, Event, Name, Progress, Report, Result, Verdict, described, whole_of
from verifier.engines import steady
from verifier.engines.job import Job
from verifier.portfolio.confronted_race import ConfrontedRace
from verifier.portfolio.lineup import Entry
from verifier.portfolio.link import Undefined
from verifier.portfolio.race import RACE, OnEvent
from verifier.workers.worker import Crash, Ended, Send, Worker

NAME = "retracing"
MAY_VARY = "the trace of {} may differ from run to run, since the search for a fixed one did not finish"
# Tuning: a trace is awaited for this much processor time, or this many times as long as its verdict took, but for no
# more than this share of the time that is left.
RETRACING_SECONDS, RETRACING_FACTOR, RETRACING_SHARE = 10.0, 3, 0.5

_Key = tuple[Name, Verdict]


def _is_refutation(result: Result) -> bool:
    return result.verdict in REFUTED and result.trace is not None


def patience(spent: float, budget: Budget) -> tuple[float, float]:
    """How long a trace is awaited whose verdict took `spent` seconds, and the deadline of that wait."""
    now = monotonic()
    return max(RETRACING_SECONDS, RETRACING_FACTOR * spent), now + RETRACING_SHARE * (budget.deadline - now)


def may_vary(names: Sequence[Name]) -> list[str]:
    return [MAY_VARY.format(", ".join(map(described, names)))] if names else []


class Retracer(Worker):
    """One search for all the job's properties. It has the core while a trace is awaited, and else does not run."""

    def __init__(self, job: Job) -> None:
        self._job = Job(job.model, job.names, job.budget.of_worker(NAME), job.shortest)
        self._found: dict[_Key, Result] = {}
        self._limits: dict[_Key, tuple[float, float]] = {}  # for each that was asked for: processor time, and deadline
        self.awaited: set[_Key] = set()
        super().__init__(self._search, 0, inf, self._job.budget.statistics)

    def _search(self, send: Send) -> None:
        with self._job.budget.statistics.phase("search"):
            steady.search(self._job, lambda result: send(result) if _is_refutation(result) else None)

    def hear(self, worker: Worker, message: object) -> None:
        """Takes note of any worker's message, its own included."""
        match message:
            case Undefined(result) | (Result() as result) if _is_refutation(result):
                key = (result.name, result.verdict)
                if worker is self:
                    self._found.setdefault(key, result)
                elif key not in self._limits:
                    self._limits[key] = patience(worker.seconds, self._job.budget)
                    self.awaited.add(key)
            case Ended(problem) if (
                worker is self and problem and not isinstance(problem, Unsupported | Undecided | Crash)
            ):
                raise problem
        self._update()

    def end_turn(self, others: Sequence[Worker]) -> None:
        self._update()
        if not self.awaited and all(each.is_over for each in others):
            self.kill()

    def _update(self) -> None:
        self.awaited = {key for key in self.awaited if not (self.is_over or key in self._found or self._is_late(key))}
        self.weight = float(bool(self.awaited))
        if self.is_running and not self.awaited:
            self.pause()  # which ends the turn

    def _is_late(self, key: _Key) -> bool:
        seconds, deadline = self._limits[key]
        return monotonic() > deadline or (self.seconds > seconds and self._processor_seconds() > seconds)

    def _processor_seconds(self) -> float:
        """A busy machine does not shorten the search."""
        import psutil

        with suppress(psutil.Error):  # it has just died, as its pipe will tell
            return sum(psutil.Process(self.pid).cpu_times()[:2])
        return 0

    def retraced(self, result: Result) -> Result:
        found = self._found.get((result.name, result.verdict))
        return replace(result, trace=found.trace, reason=found.reason) if found else result

    def notes(self, results: Sequence[Result]) -> list[str]:
        return may_vary([x.name for x in results if _is_refutation(x) and (x.name, x.verdict) not in self._found])


class RetracedRace(ConfrontedRace):
    """A refutation is announced once it has its final trace."""

    def __init__(self, job: Job, entries: Sequence[Entry], on_event: OnEvent) -> None:
        super().__init__(job, entries, self._hold_back)
        self._announce, self._retracer, self._held = on_event, Retracer(job), list[Result]()
        self._workers.insert(0, self._retracer)

    @property
    def _seconds(self) -> float:
        """The engines' allowances do not run while they wait."""
        return super()._seconds - self._retracer.seconds

    def report(self, jobs: int | None, phase: str = RACE) -> Report:
        report = super().report(jobs, phase)
        self._retracer.awaited.clear()
        self._release()
        results = list(map(self._retracer.retraced, report.results))
        return replace(report, results=results, notes=[*report.notes, *self._retracer.notes(results)])

    def receive(self, runner: Worker, message: object) -> None:
        self._retracer.hear(runner, message)
        super().receive(runner, message)

    def _end_turn(self) -> None:
        self._retracer.end_turn(self._runners)
        self._release()
        super()._end_turn()

    def _hold_back(self, event: Event) -> None:
        if isinstance(event, Result):
            self._held.append(event)
            self._release()
        elif isinstance(event, Progress):
            waiting = {whole_of(each.name): {NAME: "a trace that is the same on every run"} for each in self._held}
            self._announce(Progress(event.seconds + self._retracer.seconds, waiting | event.waiting))
        else:
            self._announce(event)

    def _release(self) -> None:
        for result in [each for each in self._held if (each.name, each.verdict) not in self._retracer.awaited]:
            self._held.remove(result)
            self._announce(self._retracer.retraced(result))
