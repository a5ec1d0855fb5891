"""Holds work in this process to the limits, as the supervisor does the work in others."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from verifier.core.limits import OUT_OF_MEMORY, OUT_OF_TIME, Budget, Exhausted, default_memory_gb, is_lack_of_memory
from verifier.core.stack import WINDING_UP_SECONDS, raise_in, start_thread
from verifier.kernel.address_space import usage

LOOK_SECONDS = 0.02
# The work may always take this much more than the process had, so that reaching a limit can still be reported.
LEEWAY_BYTES = 64 * 2**20


class BrokenOff(BaseException):
    """Not an Exception, so that no handler inside the work takes it for the end of one attempt, and goes on."""


@contextmanager
def held_to(budget: Budget, activity: str = "") -> Iterator[None]:
    """Breaks the block off with Exhausted once the budget is spent. A call into C is not broken off."""
    most_bytes = max((budget.memory_gb or default_memory_gb()) * 2**30, usage().resident + LEEWAY_BYTES)
    worker, is_over, stopping, reason = threading.get_ident(), threading.Event(), threading.Lock(), ""

    def watch() -> None:
        nonlocal reason
        # A stop is repeated, since one that strikes in a finaliser is lost.
        while not is_over.wait(WINDING_UP_SECONDS if reason else LOOK_SECONDS):
            reason = reason or (OUT_OF_TIME if budget.is_late else OUT_OF_MEMORY * (usage().resident > most_bytes))
            with stopping:
                if reason and not is_over.is_set():
                    raise_in(worker, BrokenOff)

    try:
        try:
            start_thread(watch)
            yield
        finally:
            with stopping:
                is_over.set()
    except (BrokenOff, Exception) as problem:
        is_over.set()  # the stop may have struck just above
        if not isinstance(problem, BrokenOff) and not is_lack_of_memory(problem):
            raise
        traceback.clear_frames(problem.__traceback__)  # they hold what the work has built
        raise Exhausted(f"{reason or OUT_OF_MEMORY} {activity}".strip()) from None
