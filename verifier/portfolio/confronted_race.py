"""The race for verdicts, with the confrontation of its successes.

A symbolic search of all the states that proves one property early will probably prove the others soon. The
confrontation then runs beside that search, in place of its rivals. Another follows the race if the guess was wrong.
"""

from __future__ import annotations

from collections.abc import Sequence
from time import monotonic

from verifier.core.results import Report, Verdict
from verifier.engines.job import Job
from verifier.portfolio.confrontation import Confronting, confronted
from verifier.portfolio.lineup import Entry
from verifier.portfolio.link import Announced
from verifier.portfolio.race import RACE, OnEvent
from verifier.portfolio.runners import Runner
from verifier.portfolio.verdict_race import VerdictRace
from verifier.workers.supervision import usable_cores
from verifier.workers.worker import Worker

# Tuning: a proof is early within this long, and the last verdict is expected within this many times as long.
EARLY_SECONDS = 1.0
EARLY_FACTOR = 2.0


class ConfrontedRace(VerdictRace):
    def __init__(self, job: Job, entries: Sequence[Entry], on_event: OnEvent | None = None) -> None:
        super().__init__(job, entries, on_event)
        self._early: Confronting | None = None
        self._rivals: list[Runner] = []  # they wait for the early confrontation
        self._expected_seconds = 0.0  # the early confrontation has the share of a race of this length
        self._cores = 1

    def report(self, jobs: int | None, phase: str = RACE) -> Report:
        self._cores = jobs or usable_cores()
        report = super().report(jobs, phase)
        if self._early:
            report = self._early.amended(report)
            if self._went_as_expected(report, self._early):
                return report
        return confronted(self._model, report, self._seconds, self._budget, jobs)

    def receive(self, runner: Worker, message: object) -> None:
        if self._early and runner in self._early.runners:
            self._early.receive(runner, message)
        else:
            super().receive(runner, message)

    def _take(self, runner: Runner, message: object) -> None:
        super()._take(runner, message)
        if isinstance(message, Announced) and not self._early and self._is_promising(runner):
            self._expected_seconds = EARLY_FACTOR * self._seconds
            refuted = {name for name, each in self._decided.items() if each.verdict is not Verdict.HOLDS}
            job = Job(self._model, [name for name in self._job.names if name not in refuted], self._budget)
            self._early = Confronting(job, self._expected_seconds, self._cores)
            self._workers += self._early.runners
            self._rivals = [each for each in self._runners if each is not runner]
            self._hold_rivals()

    def _is_promising(self, runner: Runner) -> bool:
        has_all_states = runner.entry.is_symbolic and runner.entry.counts and self._can_finish(runner)
        return has_all_states and self._cores > 1 and self._seconds < EARLY_SECONDS and bool(self._open())

    def _end_turn(self) -> None:
        super()._end_turn()
        if self._early and self._early.goes_on():
            self._hold_rivals()

    def _hold_rivals(self) -> None:
        for rival in self._rivals:
            rival.weight = 0
            if rival.is_running:
                rival.pause()  # which ends the turn

    def _went_as_expected(self, report: Report, early: Confronting) -> bool:
        """Whether the early confrontation was not cut short, and had the properties and the time that are due."""
        proofs = [result for result in report.results if result.verdict is Verdict.HOLDS]
        is_whole = not report.interrupted and monotonic() < self._budget.deadline
        is_in_time = all(result.seconds <= self._expected_seconds for result in self._decided.values())
        return is_whole and is_in_time and {result.name for result in proofs} == early.names
