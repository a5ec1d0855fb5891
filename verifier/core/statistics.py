"""Where the time went: seconds for each phase, and counts, for a call and for each of its workers.

Most workers are killed, because another engine was faster. So each writes its figures into memory that it shares
with the process that started it, and nothing has to be sent.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import Structure, c_char, c_double, sizeof
from mmap import mmap
from time import monotonic, process_time
from typing import Any, NamedTuple

_Label = c_char * 32
_MOST_FIGURES = 24  # phases, and as many counts; the labels are fixed in our source, and there are fewer


class _Figure(Structure):
    _fields_ = (("label", _Label), ("value", c_double))


class _Sheet(Structure):
    _fields_ = (
        ("phase", _Label),  # the one that is under way
        ("since", c_double),
        ("phases", _Figure * _MOST_FIGURES),
        ("counts", _Figure * _MOST_FIGURES),
    )


class Figures(NamedTuple):
    seconds: float
    phases: Counter[str]  # the seconds of each, without those of the phases inside it
    counts: Counter[str]


def _processor_seconds() -> float:
    return process_time() + sum(os.times()[2:4])  # includes the time of the children that have ended


class Statistics:
    """The figures of a call, in wall-clock time, or of a worker, in processor time since a worker is often paused."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._sheet: Any = _Sheet.from_buffer(mmap(-1, sizeof(_Sheet)))
        self._clock, self._counts = clock, dict[str, _Figure]()
        self._workers: list[tuple[str, Statistics]] = []
        self.ended_at = 0.0  # a worker's processor time, as its parent sees it

    @contextmanager
    def phase(self, label: str) -> Iterator[None]:
        outer = self._enter(label.encode(), self._clock())
        try:
            yield
        finally:
            self._enter(outer, self._clock())

    def end_phase(self) -> None:
        """Ends the phase in which a worker was killed, so that another process can go on with its figures."""
        self._enter(b"", max(self.ended_at, self._sheet.since))

    def count(self, label: str, more: float = 1) -> None:
        self._counter(label).value += more

    def record(self, label: str, reached: float) -> None:
        """Records a count of which only the highest value matters, such as a depth."""
        counter = self._counter(label)
        counter.value = min(max(reached, counter.value), sys.float_info.max)

    def of_worker(self, name: str) -> Statistics:
        """New statistics for a worker. Call this before the fork, so that both processes share their memory."""
        self._workers.append((name, worker := Statistics(_processor_seconds)))
        return worker

    @property
    def own(self) -> Figures:
        sheet = self._sheet
        phases, counts = (
            Counter({each.label.decode(): each.value for each in figures if each.label})
            for figures in (sheet.phases, sheet.counts)
        )
        if sheet.phase:  # the worker was killed in the middle of this phase
            phases[sheet.phase.decode()] += max(self.ended_at - sheet.since, 0)
        return Figures(max(self.ended_at, phases.total()), phases, counts)

    @property
    def workers(self) -> dict[str, Figures]:
        """The figures of the workers that started. Workers with the same name are added up."""
        found: dict[str, Figures] = {}
        for name, worker in self._workers:
            (seconds, phases, counts), before = worker.own, found.get(name, Figures(0, Counter(), Counter()))
            if seconds:
                found[name] = Figures(before.seconds + seconds, before.phases + phases, before.counts + counts)
        return found

    @property
    def live_workers(self) -> dict[str, Figures]:
        """The figures of the workers that have started and not ended."""
        return {name: worker.own for name, worker in self._workers if worker._sheet.phase and not worker.ended_at}

    def _enter(self, label: bytes, now: float) -> bytes:
        """Starts the phase `label`, and returns the phase that it interrupts."""
        sheet = self._sheet
        outer: bytes = sheet.phase
        if outer:
            _figure(sheet.phases, outer).value += now - sheet.since
        sheet.phase, sheet.since = label, now
        return outer

    def _counter(self, label: str) -> _Figure:
        if label not in self._counts:
            self._counts[label] = _figure(self._sheet.counts, label.encode())
        return self._counts[label]


def _figure(figures: list[_Figure], label: bytes) -> _Figure:
    found = next((each for each in figures if each.label in (label, b"")), None)
    assert found, f"there is no room for the figure {label!r}"
    found.label = label
    return found
