"""Work in progress: a table that is redrawn on a terminal, and elsewhere one line now and then."""

from __future__ import annotations

from typing import TYPE_CHECKING, TextIO

from verifier.core.results import Progress
from verifier.report.plain import one_line, shortened, visible

if TYPE_CHECKING:
    from rich.live import Live

FIRST_LINES_SECONDS = 1.25  # of the race, so that with start-up the user waits less than two
LONGEST_PAUSE_SECONDS = 60
LONGEST_NAME = 32
MOST_NAMES = 2


class ProgressDisplay:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._live: Live | None = None
        self._lines_due: float = FIRST_LINES_SECONDS

    def show(self, progress: Progress) -> None:
        if self._file.isatty():
            self._draw(progress)
        elif progress.seconds >= self._lines_due:
            self._lines_due = progress.seconds + min(2 * progress.seconds, LONGEST_PAUSE_SECONDS)
            engines = " | ".join(f"{engine}: {status}" for engine, status in _statuses(progress).items())
            print(f"{progress.seconds:.0f} s, {_open(progress)}  {engines}".rstrip(), file=self._file, flush=True)

    def clear(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _draw(self, progress: Progress) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if not self._live:
            console = Console(file=self._file)
            # No thread to refresh it, since workers are forked meanwhile.
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self._live.start()
            console.show_cursor()  # or a killed run would leave it hidden
        statuses, text = _statuses(progress), Text(no_wrap=True, overflow="ellipsis")
        text.append(f"\n{progress.seconds:.1f} s, {_open(progress)}", "dim")
        width = max(map(len, statuses), default=0)
        for engine, status in statuses.items():
            text.append(f"\n  {engine:<{width}}  ", "bold").append(status)
        self._live.update(text, refresh=True)


def _open(progress: Progress) -> str:
    names = [shortened(visible(one_line(name)), LONGEST_NAME) for name in progress.waiting]
    listed = names if len(names) <= MOST_NAMES else [*names[:MOST_NAMES], "..."]
    return f"{len(names)} open ({', '.join(listed)})" if names else "checking for vacuity"


def _statuses(progress: Progress) -> dict[str, str]:
    """Each engine once, with how far it has got on the first of its properties."""
    merged: dict[str, str] = {}
    for statuses in progress.waiting.values():
        merged |= {engine: visible(status) for engine, status in statuses.items() if status and engine not in merged}
    return merged
