"""The user's files, and places in them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Source:
    path: Path
    text: str = field(repr=False, compare=False)

    def line(self, number: int) -> str:
        lines = self.text.split("\n")
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def span(self, line: int, column: int = 1, end_line: int = 0, end_column: int = 0) -> Location:
        return Location(self, line, column, end_line, end_column)


@dataclass(frozen=True, slots=True)
class Location:
    """A span of a source. Lines and columns count characters from 1; the end column is exclusive."""

    source: Source
    line: int
    column: int = 1
    end_line: int = 0
    end_column: int = 0

    def __str__(self) -> str:
        return f"{self.source.path.name}:{self.line}"

    @property
    def text(self) -> str:
        """The text of the span as written, or the whole line if the span has no end."""
        if not self.end_line:
            return self.source.line(self.line).strip()
        lines = self.source.text.split("\n")[self.line - 1 : self.end_line]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return "\n".join(lines)
