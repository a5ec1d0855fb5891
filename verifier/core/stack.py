"""Room to recurse: front ends walk a model's syntax recursively, and real models nest deeper than Python allows."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from math import inf
from time import monotonic
from typing import TypeVar

from verifier.kernel.address_space import share_one_heap, space_limit

T = TypeVar("T")

RECURSION_LIMIT = 50_000
# Address space, not memory. It allows 5 KB a frame, several times what recursion through C takes. Windows refuses more.
STACK_BYTES = 255 * 2**20
_SHALLOW_BYTES = 2**21
TOO_DEEP = "the model nests or recurses too deeply; is a recursive definition endless?"
WINDING_UP_SECONDS = 2.0

# Under a limit on address space
_STACK_SHARES = 16  # a stack gets one
_HELPER_STACKS = 2  # shares for the threads of a search
_LEAST_FRAME_BYTES = 2048


def _stack_bytes() -> int:
    space = space_limit()
    return STACK_BYTES if space is None else min(STACK_BYTES, space // _STACK_SHARES >> 20 << 20)


def threads_with_room(wanted: int) -> int:
    """How many threads a search may have, its own included, given that each reserves a deep stack."""
    space = space_limit()
    return wanted if space is None else min(wanted, 1 + space * _HELPER_STACKS // _STACK_SHARES // _stack_bytes())


def start_thread(run: Callable[[], object], is_deep: bool = False) -> threading.Thread:
    """Starts a daemon, or raises MemoryError. After a deep one, threads that others start are deep too."""
    if space_limit() is not None:
        share_one_heap()
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing numpy reserves buffers for every core
    usual = threading.stack_size(_stack_bytes() if is_deep else _SHALLOW_BYTES)
    thread = threading.Thread(target=run, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise MemoryError from None
    finally:
        if not is_deep:
            threading.stack_size(usual)
    return thread


def raise_in(thread: int, kind: type[BaseException]) -> None:
    """Raises the exception in the thread of that identity, as soon as it runs Python."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))


def on_deep_stack(work: Callable[[], T], deadline: float = inf) -> T:
    """Run `work` on a large stack, and raise the process's recursion limit to match.

    Ctrl-C is passed on to `work`, which has a moment to wind up. At the deadline, on the monotonic clock, this
    raises TimeoutError and leaves `work` running.
    """
    results: list[T] = []
    problems: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except BaseException as problem:
            problems.append(problem)
        done.set()

    sys.setrecursionlimit(max(sys.getrecursionlimit(), min(RECURSION_LIMIT, _stack_bytes() // _LEAST_FRAME_BYTES)))
    thread = start_thread(run, is_deep=True)
    try:
        while not done.wait(0.1):  # in slices, since this thread may itself be passed a Ctrl-C
            if monotonic() >= deadline:
                raise TimeoutError
    except KeyboardInterrupt:
        raise_in(thread.ident or 0, KeyboardInterrupt)
        if not done.wait(WINDING_UP_SECONDS):
            raise
    if problems:
        raise problems[0]
    return results[0]
