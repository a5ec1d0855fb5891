"""A closed pipe, wherever it is met. Writing to one raises nothing, so no library can give it an ending of its own."""

from __future__ import annotations

import io
import os
import select
import signal
import sys
from mmap import mmap
from typing import TYPE_CHECKING, TextIO

from verifier.workers.interruption import INTERRUPTION

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_met = mmap(-1, 1)  # shared with the workers


class _Outlet(io.FileIO):
    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._command = os.getpid()

    def write(self, data: ReadableBuffer) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            if not INTERRUPTION.is_requested:  # Ctrl-C ends the reader too, and is then the cause
                _met[0] = 1
                # While the report has a reader, the run goes on. Otherwise it saves what it has decided, and ends.
                # A worker cannot tell, since its standard output is the command's standard error.
                if os.getpid() == self._command and is_report_unread() and not INTERRUPTION.is_winding_up:
                    os.kill(self._command, signal.SIGTERM)
            return memoryview(data).nbytes


def guard_streams() -> None:
    sys.stdout, sys.stderr = _guarded(sys.stdout), _guarded(sys.stderr)


def _guarded(stream: TextIO | None) -> TextIO:
    if stream is None:  # it was closed from the start, as by `>&-`
        return open(os.devnull, "w", errors="backslashreplace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.flush()
    return io.TextIOWrapper(
        io.BufferedWriter(_Outlet(stream.fileno())),
        stream.encoding,
        errors="backslashreplace",  # a model's strings need not fit the terminal's encoding
        line_buffering=bool(stream.line_buffering or stream.write_through),
    )


def has_met_closed_pipe() -> bool:
    return bool(_met[0])


def is_report_unread() -> bool:
    """Whether the reader of standard output has closed it."""
    output = select.poll()
    output.register(1, select.POLLOUT)
    return any(events & (select.POLLERR | select.POLLHUP) for _, events in output.poll(0))
