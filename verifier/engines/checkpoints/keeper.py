"""One engine's checkpoint: when to write it, and what to tell the user."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

from verifier.engines.checkpoints import file
from verifier.engines.checkpoints.file import Json, Reader, Refused, Section
from verifier.engines.checkpoints.identity import inputs_of
from verifier.engines.job import Job


class CheckpointTuning(NamedTuple):
    least_seconds: float = 1.0  # a shorter search is not worth a checkpoint
    period_seconds: float = 20.0  # between those of a search that also writes one when it is stopped
    share: float = 0.04  # of the time, at most, for those that are written on the way
    bytes_a_second: float = 300e6  # what writing is expected to manage


class Keeper:
    def __init__(self, job: Job, engine: str) -> None:
        assert job.checkpoints
        self._job, self._engine, self._checkpoints = job, engine, job.checkpoints
        self.tuning = job.budget.tuning(CheckpointTuning)
        self._started = self._written_at = monotonic()
        self._pause = 0.0  # that the last one has earned by its cost

    @property
    def is_worthwhile(self) -> bool:
        is_long = monotonic() - self._started >= self.tuning.least_seconds
        return is_long and bool(self._checkpoints.identity)  # taken now, since verify may be upgraded as it runs

    def is_due(self, period_seconds: float) -> bool:
        return self.is_worthwhile and monotonic() - self._written_at >= max(period_seconds, self._pause)

    def write(self, contents: Callable[[], tuple[Json, Sequence[Section]]]) -> None:
        """A checkpoint that cannot be written is only worth a note."""
        checkpoints, statistics, started = self._checkpoints, self._job.budget.statistics, monotonic()
        try:
            if inputs_of(self._job.model) != checkpoints.inputs:
                self._started = inf
                raise Refused("the model has read a data file or an environment variable during the search")
            if checkpoints.folder.is_symlink():
                raise Refused("it is a symbolic link")
            with statistics.phase("checkpoints"):
                checkpoints.folder.mkdir(parents=True, exist_ok=True)
                file.write(checkpoints.path(self._engine), checkpoints.identity, *contents())
            statistics.count("checkpoints")
        except (Refused, OSError) as problem:
            cause = problem.strerror if isinstance(problem, OSError) else problem
            self._job.note(f"cannot write a checkpoint in {checkpoints.folder}: {cause}", is_urgent=True)
        self._earn_pause(started)

    def _earn_pause(self, started: float) -> None:
        self._written_at = monotonic()
        self._pause = (self._written_at - started) / self.tuning.share

    def saved(self) -> Reader | None:
        """The checkpoint of an earlier run, if there is one and it is intact. Close it after use."""
        checkpoints, reader, started = self._checkpoints, None, monotonic()
        if not checkpoints.own() or not (path := checkpoints.path(self._engine)).exists():
            return None
        self._job.progress("reading a checkpoint")
        try:
            with self._job.budget.statistics.phase("resuming"):
                (reader := checkpoints.opened(path)).require_intact()
        except (Refused, OSError) as problem:
            if reader:
                reader.close()
            self.refuse(problem)
            return None
        self._earn_pause(started)  # the next one will cost at least as much to write
        return reader

    def refuse(self, problem: Refused | OSError) -> None:
        self._tell(self._checkpoints.refuse(self._checkpoints.path(self._engine), problem))

    def note_resumed(self, states: str) -> None:
        self._job.budget.statistics.count("resumptions")
        self._tell(f"{self._engine} resumed from a checkpoint with {states} states")

    def _tell(self, text: str) -> None:
        self._job.note(text, is_urgent=True)
        self._job.note(text)
