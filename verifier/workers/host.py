"""A worker that prepares something once, and then forks other workers, its guests, which inherit it.

This is for what cannot be sent through a pipe. The guests are the host's children, so only the host can reap them,
which it does on request. The supervisor signals and hears them as it does any other worker.
"""

from __future__ import annotations

import os
import signal
import struct
from collections.abc import Callable, Sequence
from functools import partial

from verifier.core.statistics import Statistics
from verifier.workers.worker import Send, Worker, fork, wait_for

_FORK, _REAP, _QUIT = range(3)
_REQUEST = struct.Struct("ii")  # the kind of request, and the guest's place
_REPLY = struct.Struct("iiqd")  # the same two, then the pid or the exit code, and the processor time
_READY = "ready"


class Host(Worker):
    def __init__(
        self,
        prepare: Callable[[], None],
        guests: Sequence[Worker],
        weight: float = 1,
        head_start: float = 0,
        statistics: Statistics | None = None,
    ) -> None:
        super().__init__(partial(self._serve, prepare), weight, head_start, statistics)
        self.guests, self.is_ready = guests, False
        self._pipes: dict[Worker, tuple[int, int]] = {}  # of the guests that have yet to start
        self._unreaped: set[Worker] = set()  # started, and not yet named in a request to reap
        self._replies: dict[tuple[int, int], tuple[int, float]] = {}
        for guest in guests:
            guest.origin = self

    @property
    def wanted_cores(self) -> int:
        return 0 if self.is_ready else 1

    def pause(self) -> None:
        if not self.is_ready:
            super().pause()

    def receive(self) -> list[object]:
        messages = super().receive()
        if _READY in messages:
            messages.remove(_READY)
            self.is_ready, self.is_running = True, False
            os.kill(self.pid, signal.SIGCONT)  # it may have been paused just after it spoke
        return messages

    def kill(self) -> None:
        if self.is_over:
            return
        self.is_running, self.is_over = False, True
        for guest in self.guests:
            guest.kill()
        if self.is_ready:  # killing it would orphan the guests
            for guest in list(self._unreaped):
                self._ask_to_reap(guest)
            os.write(self._requests[1], _REQUEST.pack(_QUIT, 0))
        else:
            super().kill()

    def reap(self) -> int:
        if not self.pid:
            return 0
        for guest in self.guests:
            guest.reap()
        for each in (*self._requests, self._answers[0], *(reader for reader, _ in self._pipes.values())):
            os.close(each)
        return super().reap()

    # What a guest needs of its origin

    def start(self, guest: Worker) -> tuple[int, int]:
        os.write(self._requests[1], _REQUEST.pack(_FORK, self.guests.index(guest)))
        if not (reply := self._reply(_FORK, guest)):
            return 0, -1
        self._unreaped.add(guest)
        return reply[0], self._pipes.pop(guest)[0]

    def release(self) -> None:
        if all(guest.is_over for guest in self.guests):
            self.kill()

    def wait_for(self, guest: Worker) -> tuple[int, float]:
        self._ask_to_reap(guest)
        return self._reply(_REAP, guest) or (-signal.SIGKILL, guest.seconds)

    def _ask_to_reap(self, guest: Worker) -> None:
        if guest in self._unreaped:
            self._unreaped.remove(guest)
            os.write(self._requests[1], _REQUEST.pack(_REAP, self.guests.index(guest)))

    def _reply(self, kind: int, guest: Worker) -> tuple[int, float] | None:
        """Waits for the reply to a request. None if the host has died, which takes its guests with it."""
        while (key := (kind, self.guests.index(guest))) not in self._replies:
            if not (data := os.read(self._answers[0], _REPLY.size)):
                return None
            answered, place, number, seconds = _REPLY.unpack(data)
            self._replies[answered, place] = number, seconds
        return self._replies.pop(key)

    def _mourn(self) -> int:
        # Reaping has to wait until the supervisor has ended the guests, and told of each.
        os.kill(self.pid, signal.SIGKILL)
        return -signal.SIGKILL

    def _start(self) -> None:
        # This process keeps both ends of the requests, so that writing to a dead host is no error.
        self._requests, self._answers = os.pipe(), os.pipe()
        self._pipes = {guest: os.pipe() for guest in self.guests}
        try:
            super()._start()
        finally:
            for _, writer in (self._answers, *self._pipes.values()):
                os.close(writer)

    # In the host's own process

    def _serve(self, prepare: Callable[[], None], send: Send) -> None:
        prepare()
        send(_READY)
        pids: dict[int, int] = {}
        while True:
            kind, place = _REQUEST.unpack(os.read(self._requests[0], _REQUEST.size))
            if kind == _QUIT:
                return
            if kind == _FORK:
                _, writer = self._pipes.pop(guest := self.guests[place])
                # A pipe tells of a death only if no other process can write to it.
                others = [self._writer, self._answers[1], *(each for _, each in self._pipes.values())]
                pids[place] = fork(guest.work, writer, others)
            number, seconds = (pids[place], 0.0) if kind == _FORK else wait_for(pids[place])
            os.write(self._answers[1], _REPLY.pack(kind, place, number, seconds))
