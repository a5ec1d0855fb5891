"""Room to recurse: front ends walk a model's syntax recursively, and real models nest deeper than Python allows."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable
from math import inf
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

RECURSION_LIMIT = 50_000
# Address space, not memory. It allows 5 KB a frame, several times what recursion through C takes. Windows refuses more.
STACK_BYTES = 255 * 2**20
TOO_DEEP = "the model nests or recurses too deeply; is a recursive definition endless?"
WINDING_UP_SECONDS = 2.0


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

    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        while not done.wait(0.1):  # in slices, since this thread may itself be passed a Ctrl-C
            if monotonic() >= deadline:
                raise TimeoutError
    except KeyboardInterrupt:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(KeyboardInterrupt)
        )
        if not done.wait(WINDING_UP_SECONDS):
            raise
    if problems:
        raise problems[0]
    return results[0]
