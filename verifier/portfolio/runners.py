"""The workers of a race: one for each engine, and one that compiles for those that can share the result."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from verifier.core.errors import Unsupported
from verifier.core.statistics import Statistics
from verifier.engines.job import Job
from verifier.portfolio.lineup import COMPILER, Entry
from verifier.portfolio.link import Agenda, Board, Link
from verifier.portfolio.weights import Standing
from verifier.workers.host import Host
from verifier.workers.worker import Send, Worker


class Runner(Worker):
    def __init__(self, entry: Entry, job: Job, agenda: Agenda) -> None:
        self.entry, self.name, self.board = entry, entry.name, Board()
        self.problem: Exception | None = None
        self.decided_at = -inf  # when in the race it last decided a property
        self.job, self._agenda = replace(job, budget=job.budget.of_worker(entry.name)), agenda
        if not entry.resumes:
            self.job.checkpoints = None
        super().__init__(self._run, 0 if entry.lasts else entry.weight, entry.head_start, self.job.budget.statistics)

    @property
    def wanted_cores(self) -> int:
        # An engine asks for cores whenever it has work for them. While it compiles, say, they are free for others.
        return self.job.most_cores if self.board.has_asked_for_cores else super().wanted_cores

    def resume(self, cores: int = 1) -> None:
        self.board.grant(cores)
        super().resume(cores)

    @property
    def parting_seconds(self) -> float:
        return self.board.checkpoint_seconds

    def ask_to_part(self) -> None:
        self.board.ask_to_stop()

    @property
    def is_parting(self) -> bool:
        return self.board.is_writing

    def standing(self, seconds: float, can_finish: bool) -> Standing:
        """How the engine stands in a race that has lasted that long."""
        standing = _standing(self.entry, self, self._statistics)
        compiling = standing.compiling + (self.origin.seconds if isinstance(self.origin, Host) else 0)
        waited, promise = seconds - self.decided_at, self.board.promise
        return replace(standing, compiling=compiling, promise=promise, can_finish=can_finish, since_verdict=waited)

    def _run(self, send: Send) -> None:
        self.entry.run(Link(self.job, self._agenda, self.board, send))


class Compiler(Host):
    def __init__(self, job: Job, agenda: Agenda, runners: Sequence[Runner]) -> None:
        self._job = replace(job, budget=job.budget.of_worker(COMPILER.name))
        self._agenda, self._runners = agenda, runners
        super().__init__(self._compile, runners, COMPILER.weight, COMPILER.head_start, self._job.budget.statistics)

    def standing(self) -> Standing:
        return _standing(COMPILER, self, self._statistics)

    def _compile(self) -> None:
        job = self._job
        try:
            job.shared = compiled = job.compiled()
        except Unsupported as problem:  # an engine may have another way
            job.shared = problem
        else:
            with job.budget.statistics.phase("compiling"):
                for name in filter(self._agenda.is_open, job.names):
                    with suppress(Unsupported):  # each engine will meet this again, and report it
                        compiled.claim(name)
        for runner in self._runners:
            runner.job.shared = job.shared


def _standing(entry: Entry, worker: Worker, statistics: Statistics) -> Standing:
    statistics.ended_at = worker.seconds  # so that the phase under way counts
    figures = statistics.own
    states, permutations, depth = (figures.counts[name] for name in ("states", "permutations", "depth"))
    return Standing(entry, worker.seconds, figures.phases["compiling"], states, permutations, depth)
