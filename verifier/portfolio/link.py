"""A job as its worker sees it. Answers go down a pipe; the open properties and the progress are in shared memory."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import Structure, c_bool, c_char, c_double, c_int, sizeof
from math import inf
from mmap import mmap
from typing import Any, NamedTuple

from verifier.core.results import Name, Result
from verifier.engines.job import Job
from verifier.workers.worker import Send

_LINE_BYTES = 256


class Agenda:
    """The properties, and which of them are still open. Shared with the processes that are forked later."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._places = {name: place for place, name in enumerate(names)}
        self._is_closed = mmap(-1, len(names) or 1)

    def is_open(self, name: Name) -> bool:
        return not self._is_closed[self._places[name]]

    def close(self, name: Name) -> None:
        self._is_closed[self._places[name]] = 1


class _Fields(Structure):
    _fields_ = (
        ("promise", c_double),
        ("cores", c_int),  # granted to the worker
        ("has_asked", c_bool),  # for cores, since the grant
        ("checkpoint_seconds", c_double),  # that the worker would need to write one, or 0 if it would not
        ("is_asked_to_stop", c_bool),
        ("is_writing", c_bool),
        ("status", c_char * _LINE_BYTES),
    )


class Board:
    """What a worker and the race tell each other, in memory shared across the fork.

    It has no lock: a torn line is only ever shown, and the rest only steers the sharing of time.
    """

    def __init__(self) -> None:
        self._fields: Any = _Fields.from_buffer(mmap(-1, sizeof(_Fields)))
        self._fields.promise, self._fields.cores = inf, 1

    @property
    def status(self) -> str:
        return bytes(self._fields.status).decode(errors="ignore")

    @status.setter
    def status(self, text: str) -> None:
        self._fields.status = text.encode(errors="replace")[:_LINE_BYTES]

    @property
    def promise(self) -> float:
        return float(self._fields.promise)

    @promise.setter
    def promise(self, seconds: float) -> None:
        self._fields.promise = seconds

    @property
    def checkpoint_seconds(self) -> float:
        return float(self._fields.checkpoint_seconds)

    @checkpoint_seconds.setter
    def checkpoint_seconds(self, seconds: float) -> None:
        self._fields.checkpoint_seconds = seconds

    @property
    def is_writing(self) -> bool:
        return bool(self._fields.is_writing)

    @is_writing.setter
    def is_writing(self, is_writing: bool) -> None:
        self._fields.is_writing = is_writing

    @property
    def is_asked_to_stop(self) -> bool:
        return bool(self._fields.is_asked_to_stop)

    def ask_to_stop(self) -> None:
        self._fields.is_asked_to_stop = True

    @property
    def has_asked_for_cores(self) -> bool:
        return bool(self._fields.has_asked)

    def ask_for_cores(self) -> int:
        self._fields.has_asked = True
        return int(self._fields.cores)

    def grant(self, cores: int) -> None:
        self._fields.cores, self._fields.has_asked = cores, False


class Noted(NamedTuple):
    text: str
    is_urgent: bool


class Covered(NamedTuple):
    counts: dict[str, int]


class Counted(NamedTuple):
    states: int


class Announced:
    """A proof is about to be reported."""


class Undefined(NamedTuple):
    result: Result


class Vacuity(NamedTuple):
    warnings: list[str]


class Warned(NamedTuple):
    """Some warnings. Unlike `Vacuity`, it does not say that there are no others."""

    warnings: list[str]


class Link(Job):
    def __init__(self, job: Job, agenda: Agenda, board: Board, send: Send) -> None:
        super().__init__(job.model, job.names, job.budget, job.shortest, job.certify, job.most_cores, job.shared)
        self.checkpoints, self._agenda, self._board, self._send = job.checkpoints, agenda, board, send

    def is_open(self, name: Name) -> bool:
        return self._agenda.is_open(name)

    def report(self, result: Result) -> None:
        self._send(result)

    def announce_proof(self) -> None:
        self._send(Announced())

    def report_undefined(self, result: Result) -> None:
        self._send(Undefined(result))

    def report_count(self, states: int) -> None:
        self._send(Counted(states))

    def report_vacuity(self, warnings: Sequence[str]) -> None:
        self._send(Vacuity(list(warnings)))

    def report_warnings(self, warnings: Sequence[str]) -> None:
        self._send(Warned(list(warnings)))

    def report_coverage(self, counts: dict[str, int]) -> None:
        self._send(Covered(counts))

    def note(self, text: str, is_urgent: bool = False) -> None:
        self._send(Noted(text, is_urgent))

    def cores(self) -> int:
        return self._board.ask_for_cores()

    def promise(self, seconds: float) -> None:
        self._board.promise = seconds

    def progress(self, text: str) -> None:
        self._board.status = text

    def expect_checkpoint(self, seconds: float) -> None:
        self._board.checkpoint_seconds = seconds

    def is_asked_to_stop(self) -> bool:
        return self._board.is_asked_to_stop

    def announce_checkpoint(self, is_under_way: bool = True) -> None:
        self._board.is_writing = is_under_way
