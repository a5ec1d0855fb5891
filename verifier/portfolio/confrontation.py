"""Gives the interpreter a moment to refute what an engine has proved, with no compiler in between.

One worker searches breadth first, which also finds lassos, and one takes random runs, which go deep.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from time import monotonic, process_time

from verifier.core.errors import InternalFault
from verifier.core.limits import OUT_OF_TIME, Budget, Exhausted
from verifier.core.model import Model
from verifier.core.records import dataclass
from verifier.core.results import REFUTED, Name, Report, Result, Verdict, described
from verifier.engines.explicit import engine as explicit
from verifier.engines.job import Job
from verifier.portfolio.lineup import ENTRIES, EXPLICIT, Entry
from verifier.portfolio.link import Link, Undefined, Warned
from verifier.portfolio.race import Race
from verifier.portfolio.runners import Runner
from verifier.portfolio.verdict_race import OVERRULED
from verifier.workers.supervision import usable_cores

PHASE = "confrontation"
# Tuning. The interpreter gets a tenth of the time: half here, and half in `proof/agreement.py`.
SHARE = 0.05
LEAST_SECONDS = 0.01  # however short the run was, since setting the workers up takes longer than that
MOST_SECONDS = 3.0
OVERDUE_SECONDS = 0.3  # extra time for a step that does not end by itself, even after the deadline has passed


@dataclass(frozen=True)
class _Allowance(Budget):
    """A budget of processor time from when the worker is set up, so that a busy machine does not leave it with none."""

    working_seconds: float = 0.0

    @cached_property
    def _spent_at(self) -> float:
        return process_time() + self.working_seconds

    def seconds_left(self) -> float:
        if self._spent_at < process_time():
            raise Exhausted(OUT_OF_TIME)
        return super().seconds_left()


def _with_warnings(entry: Entry) -> Entry:
    def run(job: Job) -> None:
        assert isinstance(job, Link)
        try:
            entry.run(job)
        finally:
            job.report_warnings(job.model.machine().warnings())

    return Entry(f"{PHASE} by {entry.name}", engine=run)


# Explicit search is imported before any fork, since nearly every worker needs much of it.
_ENTRIES = (_with_warnings(Entry(EXPLICIT, engine=explicit.run)), _with_warnings(Entry("simulation")))


def share_of_search(timeout: float) -> float:
    """How much of a timeout a search may take, if it is certain to be confronted afterwards."""
    return timeout - min(SHARE * timeout, MOST_SECONDS)


def confronted(model: Model, report: Report, run_seconds: float, budget: Budget, jobs: int | None = None) -> Report:
    """Lets the interpreter try to refute the successes of a run that took `run_seconds`, and returns the report.

    Raises InternalFault if the interpreter refutes one that was not on trust. `budget` is that of the run.
    """
    if not (successes := _successes(report)):
        return report
    shortest = any(result.verdict is Verdict.BOUNDED for result in successes)  # a longer run would not contradict
    names = [result.name for result in successes]
    job, seconds = Job(model, names, budget, shortest), 0 if report.interrupted else run_seconds
    confronting = Confronting(job, seconds, jobs or usable_cores())
    interrupted = confronting.run()
    return replace(confronting.amended(report), interrupted=report.interrupted or interrupted)


def _successes(report: Report) -> list[Result]:
    """Those that are to be confronted."""
    exempt = {entry.name for entry in ENTRIES if entry.uses_interpreter}
    successes = [result for result in report.results if result.verdict in (Verdict.HOLDS, Verdict.BOUNDED)]
    if all(result.engine in exempt for result in successes):
        return []
    return [result for result in successes if result.engine not in exempt or result.is_on_trust]


class Confronting(Race):
    def __init__(self, job: Job, run_seconds: float, jobs: int) -> None:
        """`job` has the budget of the run that is confronted."""
        budget, self._jobs = job.budget, min(jobs, len(_ENTRIES))
        seconds = max(LEAST_SECONDS, min(SHARE * run_seconds, MOST_SECONDS, budget.deadline - monotonic()))
        deadline, working_seconds = monotonic() + seconds + OVERDUE_SECONDS, seconds * self._jobs / len(_ENTRIES)
        allowance = _Allowance(deadline, budget.memory_gb, budget.statistics, budget.tunings, working_seconds)
        super().__init__(replace(job, budget=allowance), _ENTRIES)
        self.names, self.runners = set(job.names), self._runners
        self._warnings: list[str] = []
        self._refutations: list[Result] = []

    def run(self) -> bool:
        return self._race(self._jobs, PHASE)

    def goes_on(self) -> bool:
        """For workers that run in another race, and so under another deadline. Ends them if they are overdue."""
        for runner in self._runners if monotonic() > self._budget.deadline else ():
            runner.kill()
        return not all(runner.is_over for runner in self._runners)

    def amended(self, report: Report) -> Report:
        """Raises InternalFault if a success is refuted that was not on trust."""
        successes, overruling = {result.name: result for result in _successes(report)}, dict[Name, Result]()
        for found in self._refutations:
            if not ((claimed := successes.get(found.name)) and _contradicts(found, claimed)):
                continue
            if not claimed.is_on_trust:
                assert found.trace
                raise InternalFault(
                    f"the interpreter disagrees: {claimed.engine} says `{claimed.verdict}` of {claimed.name}, "
                    f"but a run of {len(found.trace.states)} states gives `{found.verdict}` ({found.trace.broken})"
                )
            if found.verdict is Verdict.VIOLATED or found.name not in overruling:
                overruling[found.name] = replace(found, seconds=claimed.seconds, restricted_by=claimed.restricted_by)
        notes = [*self._crash_notes(), *(OVERRULED.format(described(each)) for each in overruling)]
        return replace(
            report,
            results=[overruling.get(result.name, result) for result in report.results],
            notes=[*report.notes, *(note for note in notes if note not in report.notes)],
            warnings=list(dict.fromkeys([*report.warnings, *sorted(self._warnings)])),
        )

    def _take(self, runner: Runner, message: object) -> None:
        match message:
            case Warned(warnings):
                self._warnings += warnings
            case Undefined(found) | (Result() as found) if found.verdict in REFUTED:
                self._refutations.append(found)

    def _after_turn(self) -> None:
        pass


def _contradicts(found: Result, claimed: Result) -> bool:
    if not found.trace:
        return False
    # The step that closes a lasso counts, and so does one that is undefined.
    has_last_step = found.trace.loop is not None or found.verdict is Verdict.ERROR
    steps = len(found.trace.states) - 1 + has_last_step
    return claimed.verdict is Verdict.HOLDS or steps <= (claimed.depth or 0)
