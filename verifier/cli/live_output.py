"""What a long run shows while it lasts: results on standard output as they arrive, and progress on standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from verifier.cli.exits import remark
from verifier.core.results import Event, Notice, Progress, Result
from verifier.portfolio.race import OnEvent
from verifier.report.progress import ProgressDisplay

QUIET_SECONDS = 0.7  # a run that is over sooner prints its report in one piece, in the model's order


@contextmanager
def watching(print_results: Callable[[Sequence[Result]], None] | None = None) -> Iterator[OnEvent]:
    display = ProgressDisplay(sys.stderr)
    arrived: list[Result] = []

    def on_event(event: Event) -> None:
        if isinstance(event, Result):
            arrived.append(event)
        elif isinstance(event, Notice):
            with suppress(OSError):
                display.clear()
            remark(f"note: {event.text}")
        elif event.seconds >= QUIET_SECONDS:
            show(event)

    def show(progress: Progress) -> None:
        if arrived and print_results:
            display.clear()
            print_results(arrived)
            arrived.clear()
        with suppress(OSError):  # progress that cannot be shown is no reason to lose the verdicts
            display.show(progress)

    try:
        yield on_event
    finally:
        with suppress(OSError):
            display.clear()
