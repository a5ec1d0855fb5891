"""One piece of work in a forked process, which can be paused and killed whatever it is doing."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import BinaryIO, NoReturn, Protocol

from verifier.core.errors import InternalFault, LocatedError, Unsupported
from verifier.core.limits import OUT_OF_MEMORY, Exhausted, Undecided, is_lack_of_memory
from verifier.core.orphans import die_with
from verifier.core.records import dataclass
from verifier.core.stack import TOO_DEEP, on_deep_stack
from verifier.core.statistics import Statistics
from verifier.kernel.address_space import space_limit

Send = Callable[[object], None]

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_LENGTH = struct.Struct("Q")  # before each message
# How a process ends if C++, Rust or LLVM is refused memory, and how Z3 ends it.
_STARVED_CODES = (-signal.SIGABRT, 101)


class Crash(InternalFault):
    """An exception that no engine means to raise. Unlike other faults, it casts no doubt on the other engines."""


@dataclass(frozen=True)
class Ended:
    """A worker's last message."""

    problem: LocatedError | Undecided | InternalFault | None = None


class Origin(Protocol):
    """A process that forks workers in place of this one."""

    is_ready: bool

    def start(self, guest: Worker) -> tuple[int, int]:
        """Returns the pid and the pipe. The pid is 0 if the origin has died."""

    def release(self) -> None:
        """Says that one of its workers is over."""

    def wait_for(self, guest: Worker) -> tuple[int, float]: ...


class Worker:
    """Work in a process of its own, which is forked when the worker is first resumed."""

    def __init__(
        self,
        work: Callable[[Send], None],
        weight: float = 1,
        head_start: float = 0,
        statistics: Statistics | None = None,
    ) -> None:
        """`statistics` are those that the work writes to. While its weight is 0, a worker waits."""
        self.work, self._statistics = work, statistics or Statistics()
        self.weight, self.head_start = weight, head_start
        self.origin: Origin | None = None
        self.guests: Sequence[Worker] = ()  # the workers whose origin this one is
        self._unread = bytearray()
        self.pid = 0
        self.pipe = self._writer = -1
        self.seconds = 0.0  # how long the worker has been allowed to run, times the number of cores
        self.is_running = False
        self.is_over = False

    @property
    def wanted_cores(self) -> int:
        """How many cores it could use in the next turn."""
        return 1 if self.origin is None or self.origin.is_ready else 0

    @property
    def parting_seconds(self) -> float:
        """How long it would take to save its work before a limit or Ctrl-C ends it. 0 if it has nothing to save."""
        return 0

    def ask_to_part(self) -> None:
        """Asks it to save its work and end."""

    @property
    def is_parting(self) -> bool:
        """Whether it is saving its work."""
        return False

    def resume(self, cores: int = 1) -> None:
        if not self.pid:
            self._start()
        elif not self.is_running:
            self._signal(signal.SIGCONT)
        self.is_running = True

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)  # even if it was paused: a shell's `fg` resumes every process of a job
        self.is_running = False

    def kill(self) -> None:
        if self.pid and not (self.is_over and self.origin):  # an origin may have reaped it since
            self._signal(signal.SIGKILL)
            self._statistics.ended_at = self.seconds  # an estimate, for a process that is slow to vanish
        self.is_running, self.is_over = False, True
        if self.origin:
            self.origin.release()

    def forget(self) -> None:
        """Ends the process, to free its memory. The work starts afresh if the worker is ever resumed."""
        self._mourn()
        self._statistics.end_phase()
        self._unread, self.is_over = bytearray(), False

    def reap(self) -> int:
        """Waits for a killed worker to be gone. Returns its exit code, or its signal negated."""
        pid, self.pid = self.pid, 0
        if not pid:
            return 0
        code, seconds = self.origin.wait_for(self) if self.origin else wait_for(pid)
        os.close(self.pipe)
        self._statistics.ended_at = max(0, seconds - sum(guest._statistics.ended_at for guest in self.guests))
        return code

    def receive(self) -> list[object]:
        """Reads whole messages from a readable pipe. Never waits for the rest of one, as the sender may be paused."""
        if not (data := os.read(self.pipe, 1 << 20)):
            code = self._mourn()
            if code in _STARVED_CODES and space_limit() is not None:
                return [Ended(Exhausted(OUT_OF_MEMORY))]
            how = f"was killed ({signal.strsignal(-code)})" if code < 0 else f"ended with code {code}"
            return [Ended(Undecided(f"its process {how}"))]
        unread, messages = self._unread, []
        unread += data
        while len(unread) >= _LENGTH.size and len(unread) >= (end := _LENGTH.size + _LENGTH.unpack_from(unread)[0]):
            messages.append(pickle.loads(unread[_LENGTH.size : end]))
            del unread[:end]
        return messages

    def _mourn(self) -> int:
        """Ends a worker whose pipe has closed, and returns its exit code."""
        self.kill()
        return self.reap()

    def _signal(self, number: int) -> None:
        if self.pid:
            with suppress(ProcessLookupError):  # it has died with its origin, as its pipe will tell
                os.kill(self.pid, number)

    def _start(self) -> None:
        if self.origin:
            self.pid, self.pipe = self.origin.start(self)
        else:
            self.pipe, self._writer = os.pipe()
            self.pid = fork(self.work, self._writer)


def fork(work: Callable[[Send], None], writer: int, unwanted: Sequence[int] = ()) -> int:
    """Starts the work in a child, and returns its pid. The child takes over `writer`, and closes `unwanted`."""
    parent = os.getpid()
    # The parent handles these signals, even if they are sent to the whole group. They are blocked, not ignored,
    # since solvers install handlers of their own.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        if not (pid := os.fork()):
            _serve(work, writer, parent, unwanted)
    finally:
        os.close(writer)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return pid


def wait_for(pid: int) -> tuple[int, float]:
    """The exit code of a child, and its processor time with that of the children that it has reaped."""
    _, status, usage = os.wait4(pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


def _serve(work: Callable[[Send], None], writer: int, parent: int, unwanted: Sequence[int]) -> NoReturn:
    try:
        die_with(parent)
        for each in unwanted:
            os.close(each)
        gc.freeze()  # a collection would copy every page that is shared with the parent
        os.dup2(2, 1)  # standard output is the report's
        with open(writer, "wb") as pipe:
            send = partial(_send, pipe)
            try:
                send(Ended(on_deep_stack(partial(_attempt, work, send))))
            except MemoryError:
                send(Ended(Exhausted(OUT_OF_MEMORY)))
    finally:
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
    except BaseException as problem:  # a panic in a solver is not an Exception
        if is_lack_of_memory(problem):
            return Exhausted(OUT_OF_MEMORY)
        return (InternalFault if isinstance(problem, InternalFault) else Crash).of(problem)
    return None
