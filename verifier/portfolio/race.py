"""Several engines on one job: what each has said, and how each has ended."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from time import monotonic

from verifier.core.errors import Unsupported
from verifier.core.limits import Exhausted, Undecided
from verifier.core.results import Event, Notice
from verifier.core.stack import threads_with_room
from verifier.engines.job import Job
from verifier.portfolio.lineup import COMPILER, ENTRIES, EXPLICIT, Entry
from verifier.portfolio.link import Agenda, Covered, Noted
from verifier.portfolio.runners import Compiler, Runner
from verifier.portfolio.weights import Standing, head_starts, must_wait_long, weights
from verifier.workers.supervision import supervise, usable_cores
from verifier.workers.worker import Crash, Ended, Worker

RACE = "race of the engines"
OnEvent = Callable[[Event], None]


class Race(ABC):
    def __init__(self, job: Job, entries: Sequence[Entry], on_event: OnEvent | None = None) -> None:
        self._job, self._model, self._budget = job, job.model, job.budget
        self._on_event = on_event or (lambda event: None)
        self._agenda = Agenda(job.names)
        self._runners = [Runner(entry, job, self._agenda) for entry in entries]
        self._workers = list[Worker](self._runners)  # more may join while the race is on
        self._engines = [runner for runner in self._runners if not runner.entry.lasts]  # all but the attempts
        sharing = [runner for runner in self._runners if runner.entry.shares_compilation]
        self._compiler = Compiler(job, self._agenda, sharing) if len(sharing) > 1 else None
        self._notes: dict[str, bool] = {}  # whether each is only urgent
        self._coverage: dict[str, int] = {}
        self._started = monotonic()

    @abstractmethod
    def _take(self, runner: Runner, message: object) -> None: ...

    @abstractmethod
    def _after_turn(self) -> None: ...

    def _can_finish(self, runner: Runner) -> bool:
        return True

    @property
    def _seconds(self) -> float:
        return monotonic() - self._started

    def _race(self, jobs: int | None, phase: str = RACE) -> bool:
        """Runs the engines, and returns whether the race was interrupted."""
        jobs, workers = jobs or usable_cores(), self._workers
        for runner in self._runners:
            runner.job.most_cores = threads_with_room(jobs) if runner.entry.has_threads else 1
        if self._compiler:  # it has the second core, if there is one, from the start, and hands it to its first guest
            place = workers.index(self._compiler.guests[0])
            pair, place = [self._compiler, workers.pop(place)], min(place, 1) if jobs > 1 else place
            workers[place:place] = pair
        for note in self._job.checkpoints.refusals() if self._job.checkpoints else ():
            self._on_event(Notice(note))
            self._notes[note] = False
        with self._budget.statistics.phase(phase):
            return supervise(workers, self._budget, jobs, self.receive, self._end_turn)

    def _tidy_checkpoints(self, is_finished: bool) -> None:
        """Removes those of a finished search, and tells of those of another."""
        if (checkpoints := self._job.checkpoints) and is_finished:
            checkpoints.remove([entry.name for entry in ENTRIES if entry.resumes])
        elif checkpoints and checkpoints.own():
            self._notes[f"{checkpoints.folder} has a checkpoint, from which the same command resumes"] = False

    def _end_turn(self) -> None:
        self._after_turn()
        seconds, compiler = self._seconds, self._compiler
        live = [runner for runner in self._runners if runner.wanted_cores and not runner.is_over]
        standings: dict[Worker, Standing] = {each: each.standing(seconds, self._can_finish(each)) for each in live}
        if compiler and self._is_compiling:
            standings[compiler] = compiler.standing()
        shares = weights([*standings.values()], seconds, self._budget.deadline - self._started)
        for worker, weight, head_start in zip(standings, shares, head_starts([*standings.values()]), strict=True):
            worker.weight, worker.head_start = weight, head_start
            if worker.pid and must_wait_long(standings[worker], [*standings.values()], seconds):
                worker.forget()

    @property
    def _is_compiling(self) -> bool:
        return bool(self._compiler and not self._compiler.is_ready and not self._compiler.is_over)

    def receive(self, runner: Worker, message: object) -> None:
        if not isinstance(runner, Runner):
            return  # whatever ends the compiler ends its engines too, and they tell of it
        if isinstance(message, Noted):
            if message.is_urgent and message.text not in self._notes:
                self._on_event(Notice(message.text))
            self._notes[message.text] = message.is_urgent and self._notes.get(message.text, True)
        elif isinstance(message, Covered):
            self._coverage = message.counts
        elif not isinstance(message, Ended):
            self._take(runner, message)
        elif message.problem is None or isinstance(message.problem, Unsupported | Undecided | Crash):
            runner.problem = message.problem
        else:
            raise message.problem

    def _raise_if_none_could_try(self) -> None:
        problems = [runner.problem for runner in self._engines if isinstance(runner.problem, Unsupported | Crash)]
        if len(problems) == len(self._engines):
            raise min(problems, key=lambda problem: (isinstance(problem, Unsupported), not _has_place(problem)))

    def _statuses(self, runners: Iterable[Runner]) -> dict[str, str]:
        """How far each engine at work has got. One with threads says the most, so it comes first, and no stand-in."""
        live = sorted((each for each in runners if not each.is_over), key=lambda each: not each.entry.has_threads)
        names = {runner.name for runner in live}
        statuses = {
            runner.name: runner.board.status
            for runner in live
            if runner.pid and runner.entry.stands_in_for not in names
        }
        is_awaited = self._is_compiling and any(runner.origin for runner in live)
        return statuses | ({COMPILER.name: "compiling"} if is_awaited else {})

    def _all_notes(self, is_undecided: bool) -> list[str]:
        """The notes of the model and of the engines. Urgent ones are advice on a wait, which an answer makes stale."""
        notes = [note for note, is_urgent in self._notes.items() if is_undecided or not is_urgent]
        return [*self._model.notes, *notes, *self._crash_notes()]

    def _why_unanswered(self, given_up: Mapping[str, str]) -> str:
        """Every engine's reason in one line, each said once. A limit comes first, with how far each engine got."""
        stopped: dict[str, list[str]] = defaultdict(list)
        others: dict[str, list[str]] = defaultdict(list)
        for runner in self._engines:
            if isinstance(runner.problem, Exhausted) and runner.name not in given_up:
                status = runner.board.status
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
        """Why explicit search had the answer, given the reasons for which other engines gave up on a part.

        Empty if it was only quicker, which is nothing to remark on.
        """
        others = [runner for runner in self._engines if runner.name != EXPLICIT]
        if refusal := next((runner for runner in others if isinstance(runner.problem, Unsupported)), None):
            return f"the model did not compile for {refusal.name}: {refusal.problem}"
        if reason := next(iter(reasons), None):
            return f"another engine gave up: {reason}"
        return "" if others else "it was asked for"


def _has_place(problem: Exception) -> bool:
    return isinstance(problem, Unsupported) and problem.location is not None
