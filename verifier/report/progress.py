"""Work in progress: a table that is redrawn on a terminal, and elsewhere one line now and then."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, TextIO

from verifier.core.results import Progress
from verifier.report.plain import clipped, one_line, shortened, visible, width_of

if TYPE_CHECKING:
    from rich.live import Live

FIRST_LINES_SECONDS = 1.25  # of the race, so that with start-up the user waits less than two
LONGEST_PAUSE_SECONDS = 60
LONGEST_NAME = 32
MOST_NAMES = 2
COLUMNS = 80
_LARGE_COUNT = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3}){1,4}(?!,\d| MB)")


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
            print(_line(progress), file=self._file, flush=True)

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
        columns = min(COLUMNS, self._live.console.width)
        statuses, text = _statuses(progress), Text(no_wrap=True, overflow="ellipsis")
        text.append("\n" + clipped(f"{progress.seconds:.1f} s, {_open(progress)}", columns), "dim")
        width = max(map(len, statuses), default=0)
        for engine, status in statuses.items():
            name = clipped(f"  {engine:<{width}}  ", columns)
            text.append(f"\n{name}", "bold").append(_fitted(status, columns - len(name)))
        self._live.update(text, refresh=True)


def _line(progress: Progress) -> str:
    """The first engine says the most. Others follow while there is room."""
    statuses = [f"{engine}: {status}" for engine, status in _statuses(progress).items()]
    line = clipped(f"{progress.seconds:.0f} s, {_open(progress)}", COLUMNS)
    if not statuses:
        return line
    if width_of(line) > COLUMNS // 2:  # the names would leave too little room
        line = f"{progress.seconds:.0f} s, {len(progress.waiting)} open"
    line += f"  {_fitted(statuses[0], COLUMNS - width_of(line) - 2)}"
    for status in statuses[1:]:
        if width_of(longer := f"{line} | {status}") <= COLUMNS:
            line = longer
    return line


def _fitted(status: str, columns: int) -> str:
    """Rounds large counts if the status is too long, and then drops figures from its end. No figure is cut in two."""
    if width_of(status) > columns:
        status = _LARGE_COUNT.sub(_rounded, status).replace(" a second", "/s")
    while width_of(status) > columns and ", " in status:
        status = status.rpartition(", ")[0]
    return clipped(status, columns)


def _rounded(count: re.Match[str]) -> str:
    first, second, *others = count[0].split(",")
    return f"{first}{f'.{second[0]}' if len(first) < 3 else ''}{'kMGT'[len(others)]}"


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
