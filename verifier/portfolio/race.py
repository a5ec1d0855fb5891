"""Several engines on one job: what each has said, and how each has ended."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic

from verifier.core.errors import Unsupported
from verifier.core.limits import Exhausted, Undecided
from verifier.core.results import Event
from verifier.engines.job import Job
from verifier.portfolio.lineup import EXPLICIT, Entry
from verifier.portfolio.link import Agenda, Link, StatusLine
from verifier.workers.supervision import supervise
from verifier.workers.worker import Crash, Ended, Worker

RACE = "race of the engines"
OnEvent = Callable[[Event], None]


class Runner(Worker):
    def __init__(self, entry: Entry, job: Job, agenda: Agenda) -> None:
        self.entry, self.name, self.status = entry, entry.name, StatusLine()
        self.problem: Exception | None = None
        own = replace(job, budget=job.budget.of_worker(entry.name))
        link = partial(Link, own, agenda, self.status)
        super().__init__(lambda send: entry.run(link(send)), entry.weight, entry.head_start, own.budget.statistics)


class Race(ABC):
    def __init__(self, job: Job, entries: Sequence[Entry], on_event: OnEvent | None = None) -> None:
        self._job, self._model, self._budget = job, job.model, job.budget
        self._on_event = on_event or (lambda event: None)
        self._agenda = Agenda(job.names)
        self._runners = [Runner(entry, job, self._agenda) for entry in entries]
        self._started = monotonic()

    @abstractmethod
    def _take(self, runner: Runner, message: object) -> None: ...

    @abstractmethod
    def _after_turn(self) -> None: ...

    @property
    def _seconds(self) -> float:
        return monotonic() - self._started

    def _race(self, jobs: int | None, phase: str = RACE) -> bool:
        """Runs the engines, and returns whether the race was interrupted."""
        with self._budget.statistics.phase(phase):
            return supervise(self._runners, self._budget, jobs, self._receive, self._after_turn)

    def _receive(self, runner: Worker, message: object) -> None:
        assert isinstance(runner, Runner)
        if not isinstance(message, Ended):
            self._take(runner, message)
        elif message.problem is None or isinstance(message.problem, Unsupported | Undecided | Crash):
            runner.problem = message.problem
        else:
            raise message.problem

    def _raise_if_none_could_try(self) -> None:
        problems = [runner.problem for runner in self._runners if isinstance(runner.problem, Unsupported | Crash)]
        if len(problems) == len(self._runners):
            raise min(problems, key=lambda problem: (isinstance(problem, Unsupported), not _has_place(problem)))

    def _statuses(self, runners: Iterable[Runner]) -> dict[str, str]:
        return {runner.name: runner.status.read() for runner in runners if runner.pid and not runner.is_over}

    def _why_unanswered(self, given_up: Mapping[str, str]) -> str:
        """Every engine's reason in one line, each said once. A limit comes first, with how far each engine got."""
        stopped: dict[str, list[str]] = defaultdict(list)
        others: dict[str, list[str]] = defaultdict(list)
        for runner in self._runners:
            if isinstance(runner.problem, Exhausted) and runner.name not in given_up:
                status = runner.status.read()
                stopped[str(runner.problem)].append(f"{runner.name} at {status}" if status else runner.name)
            else:
                others[given_up.get(runner.name) or str(runner.problem or "it found no answer")].append(runner.name)
        if not stopped and len(others) == 1:
            return next(iter(others))
        limits = [f"{limit} ({', '.join(engines)})" for limit, engines in stopped.items()]
        return "; ".join([*limits, *(f"{', '.join(engines)}: {reason}" for reason, engines in others.items())])

    def _crash_notes(self) -> list[str]:
        crashed = [runner for runner in self._runners if isinstance(runner.problem, Crash)]
        return [f"a fault in verify stopped the {runner.name} engine: {runner.problem}" for runner in crashed]

    def _why_explicit(self, reasons: Iterable[str] = ()) -> str:
        """Why explicit search had the answer, given the reasons for which other engines gave up on a part."""
        others = [runner for runner in self._runners if runner.name != EXPLICIT]
        if refusal := next((runner for runner in others if isinstance(runner.problem, Unsupported)), None):
            return f"the model did not compile for {refusal.name}: {refusal.problem}"
        if reason := next(iter(reasons), None):
            return f"another engine gave up: {reason}"
        return "it got there first" if others else "it was asked for"


def _has_place(problem: Exception) -> bool:
    return isinstance(problem, Unsupported) and problem.location is not None
