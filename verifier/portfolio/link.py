"""A job as its worker sees it. Answers go down a pipe; the open properties and the progress are in shared memory."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from mmap import mmap
from typing import NamedTuple

from verifier.core.results import Name, Result
from verifier.engines.job import Job
from verifier.workers.worker import Send

_LINE = struct.Struct("120p")


class Agenda:
    """The properties, and which of them are still open. Shared with the processes that are forked later."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._places = {name: place for place, name in enumerate(names)}
        self._is_closed = mmap(-1, len(names) or 1)

    def is_open(self, name: Name) -> bool:
        return not self._is_closed[self._places[name]]

    def close(self, name: Name) -> None:
        self._is_closed[self._places[name]] = 1


class StatusLine:
    """A worker's line of progress, in memory shared across the fork. It has no lock: a torn line is only ever shown."""

    def __init__(self) -> None:
        self._memory = mmap(-1, _LINE.size)

    def write(self, text: str) -> None:
        self._memory[:] = _LINE.pack(text.encode(errors="replace"))

    def read(self) -> str:
        text: bytes = _LINE.unpack(self._memory)[0]
        return text.decode(errors="ignore")


class Counted(NamedTuple):
    states: int


class Undefined(NamedTuple):
    result: Result


class Vacuity(NamedTuple):
    warnings: list[str]


class Warned(NamedTuple):
    """Some warnings. Unlike `Vacuity`, it does not say that there are no others."""

    warnings: list[str]


class Link(Job):
    def __init__(self, job: Job, agenda: Agenda, status: StatusLine, send: Send) -> None:
        super().__init__(job.model, job.names, job.budget, job.shortest, job.certify)
        self._agenda, self._status, self._send = agenda, status, send

    def is_open(self, name: Name) -> bool:
        return self._agenda.is_open(name)

    def report(self, result: Result) -> None:
        self._send(result)

    def report_undefined(self, result: Result) -> None:
        self._send(Undefined(result))

    def report_count(self, states: int) -> None:
        self._send(Counted(states))

    def report_vacuity(self, warnings: Sequence[str]) -> None:
        self._send(Vacuity(list(warnings)))

    def report_warnings(self, warnings: Sequence[str]) -> None:
        self._send(Warned(list(warnings)))

    def progress(self, text: str) -> None:
        self._status.write(text)
