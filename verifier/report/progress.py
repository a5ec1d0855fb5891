"""Work in progress: a table that is redrawn on a terminal, and elsewhere plain lines now and then."""

from __future__ import annotations

from typing import TYPE_CHECKING, TextIO

from verifier.core.results import Progress
from verifier.report.plain import counted, one_line, shortened, visible

if TYPE_CHECKING:
    from rich.live import Live

FIRST_LINES_SECONDS = 10
LONGEST_PAUSE_SECONDS = 60
LONGEST_NAME = 32
MOST_ROWS = 12


class ProgressDisplay:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._live: Live | None = None
        self._lines_due: float = FIRST_LINES_SECONDS

    def show(self, progress: Progress) -> None:
        if self._file.isatty():
            self._draw(progress)
        elif progress.seconds >= self._lines_due:
            self._lines_due += min(self._lines_due, LONGEST_PAUSE_SECONDS)
            for name, engines in _rows(progress):
                print(f"{progress.seconds:.0f} s  {name}  {engines}", file=self._file, flush=True)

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
        rows = _rows(progress)
        text = Text(no_wrap=True, overflow="ellipsis")
        text.append(f"\n{progress.seconds:.1f} s, {f'{len(rows)} open' if rows else 'checking for vacuity'}", "dim")
        width = max((len(name) for name, _ in rows), default=0)
        for name, engines in rows[:MOST_ROWS]:
            text.append(f"\n  {name:<{width}}  ", "bold").append(engines)
        if len(rows) > MOST_ROWS:
            text.append(f"\n  and {counted(len(rows) - MOST_ROWS, 'other')}", "dim")
        self._live.update(text, refresh=True)


def _rows(progress: Progress) -> list[tuple[str, str]]:
    return [
        (
            shortened(visible(one_line(name)), LONGEST_NAME),
            visible(" | ".join(f"{engine}: {status}" for engine, status in statuses.items() if status) or "compiling"),
        )
        for name, statuses in progress.waiting.items()
    ]
