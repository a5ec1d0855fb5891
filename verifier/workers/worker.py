"""One piece of work in a forked process, which can be paused and killed whatever it is doing."""

from __future__ import annotations

import ctypes
import gc
import os
import pickle
import signal
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, NoReturn

from verifier.core.errors import InternalFault, LocatedError, Unsupported
from verifier.core.limits import OUT_OF_MEMORY, Exhausted, Undecided
from verifier.core.stack import TOO_DEEP, on_deep_stack
from verifier.core.statistics import Statistics

Send = Callable[[object], None]

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_LENGTH = struct.Struct("Q")  # before each message
_PR_SET_PDEATHSIG = 1


class Crash(InternalFault):
    """An exception that no engine means to raise. Unlike other faults, it casts no doubt on the other engines."""


@dataclass(frozen=True)
class Ended:
    """A worker's last message."""

    problem: LocatedError | Undecided | InternalFault | None = None


class Worker:
    """Work in a process of its own, which is forked when the worker is first resumed."""

    def __init__(
        self,
        work: Callable[[Send], None],
        weight: float = 1,
        head_start: float = 0,
        statistics: Statistics | None = None,
    ) -> None:
        """`statistics` are those that the work writes to."""
        self._work, self._statistics = work, statistics or Statistics()
        self._weight, self._head_start = weight, head_start
        self._unread = bytearray()
        self.pid = 0
        self.pipe = -1
        self.seconds = 0.0  # how long the worker has been allowed to run
        self.is_running = False
        self.is_over = False

    @property
    def debt(self) -> float:
        """The time used beyond the head start, divided by the weight. The worker with the least debt runs next."""
        return max(0, self.seconds - self._head_start) / self._weight

    def resume(self) -> None:
        if not self.pid:
            self._start()
        elif not self.is_running:
            os.kill(self.pid, signal.SIGCONT)
        self.is_running = True

    def pause(self) -> None:
        if self.pid:  # even if it was paused: a shell's `fg` resumes every process of a job
            os.kill(self.pid, signal.SIGSTOP)
        self.is_running = False

    def kill(self) -> None:
        if self.pid:
            os.kill(self.pid, signal.SIGKILL)
            self._statistics.ended_at = self.seconds  # an estimate, for a process that is slow to vanish
        self.is_running, self.is_over = False, True

    def reap(self) -> int:
        """Waits for a killed worker to be gone. Returns its exit code, or its signal negated."""
        pid, self.pid = self.pid, 0
        if not pid:
            return 0
        os.close(self.pipe)
        _, status, usage = os.wait4(pid, 0)
        self._statistics.ended_at = usage.ru_utime + usage.ru_stime
        return os.waitstatus_to_exitcode(status)

    def receive(self) -> list[object]:
        """Reads whole messages from a readable pipe. Never waits for the rest of one, as the sender may be paused."""
        if not (data := os.read(self.pipe, 1 << 20)):
            self.kill()
            code = self.reap()
            how = f"was killed ({signal.strsignal(-code)})" if code < 0 else f"ended with code {code}"
            return [Ended(Undecided(f"its process {how}"))]
        unread, messages = self._unread, []
        unread += data
        while len(unread) >= _LENGTH.size and len(unread) >= (end := _LENGTH.size + _LENGTH.unpack_from(unread)[0]):
            messages.append(pickle.loads(unread[_LENGTH.size : end]))
            del unread[:end]
        return messages

    def _start(self) -> None:
        parent = os.getpid()
        self.pipe, writer = os.pipe()
        # The parent handles these signals, even if they are sent to the whole group. They are blocked, not ignored,
        # since solvers install handlers of their own.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
        try:
            self.pid = os.fork()
            if not self.pid:
                _serve(self._work, writer, parent)
        finally:
            os.close(writer)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(work: Callable[[Send], None], writer: int, parent: int) -> NoReturn:
    try:
        die_with(parent)
        gc.freeze()  # a collection would copy every page that is shared with the parent
        os.dup2(2, 1)  # standard output is the report's
        with open(writer, "wb") as pipe:
            send = partial(_send, pipe)
            send(Ended(on_deep_stack(partial(_attempt, work, send))))
    finally:
        os._exit(0)


def die_with(parent: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        import threading
        import time

        def watch() -> None:
            while os.getppid() == parent:
                time.sleep(0.2)
            os._exit(0)

        os.setpgid(0, 0)  # a paused process is resumed when its group is orphaned
        threading.Thread(target=watch, daemon=True).start()
    if os.getppid() != parent:
        os._exit(0)


def _send(pipe: BinaryIO, message: object) -> None:
    data = pickle.dumps(message)
    pipe.write(_LENGTH.pack(len(data)) + data)
    pipe.flush()


def _attempt(work: Callable[[Send], None], send: Send) -> LocatedError | Undecided | InternalFault | None:
    try:
        work(send)
    except (LocatedError, Undecided) as problem:
        return problem
    except RecursionError:
        return Unsupported(TOO_DEEP)
    except MemoryError:
        return Exhausted(OUT_OF_MEMORY)
    except BaseException as problem:  # a panic in a solver is not an Exception
        return (InternalFault if isinstance(problem, InternalFault) else Crash).of(problem)
    return None
