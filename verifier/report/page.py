"""The one way from a report to a terminal, so that a model's text is never taken for markup or control codes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from verifier.report.plain import one_line, visible

Piece = str | tuple[str, str]  # plain text, or text and its style

GOOD, BAD, OPEN, CHANGED, QUIET, STRONG = "green", "bold red", "bold yellow", "cyan", "dim", "bold"


class Page:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._console = Console(file=file)
        self._segments: list[Segment] = []
        self._margin = ""
        self.width = self._console.width if self._console.is_terminal else 120

    @property
    def room(self) -> int:
        """The columns that are left beside the margin."""
        return self.width - len(self._margin)

    def line(self, *pieces: Piece) -> None:
        if pieces:
            self._segments.append(Segment(self._margin))
        for piece in pieces:
            text, style = (piece, "none") if isinstance(piece, str) else piece
            self._segments.append(Segment(visible(one_line(text)), Style.parse(style)))
        self._segments.append(Segment.line())

    @contextmanager
    def indented(self, columns: int = 2) -> Iterator[None]:
        outer = self._margin
        self._margin += " " * columns
        yield
        self._margin = outer

    def flush(self) -> None:
        # Left to write by itself, rich answers a closed pipe with exit code 1, which here means `violated`.
        with self._console.capture() as captured:
            self._console.print(Segments(self._segments), crop=False)
        self._segments = []
        self._file.write(captured.get())
        self._file.flush()
