"""Room to recurse: front ends walk a model's syntax recursively, and real models nest deeper than Python allows."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

RECURSION_LIMIT = 50_000
# Address space, not memory. It allows 5 KB a frame, several times what recursion through C takes. Windows refuses more.
STACK_BYTES = 255 * 2**20


def on_deep_stack(work: Callable[[], T]) -> T:
    """Run `work` on a large stack, and raise the process's recursion limit to match.

    The calling thread only waits, so it gets Ctrl-C at once even while a solver runs.
    """
    results: list[T] = []
    problems: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as problem:
            problems.append(problem)

    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join()
    if problems:
        raise problems[0]
    return results[0]
