"""The user's files, and places in them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import field
from pathlib import Path
from typing import NamedTuple

from verifier.core.records import dataclass


@dataclass(frozen=True)
class Source:
    path: Path
    text: str = field(repr=False, compare=False)
    splice: Splice | None = field(default=None, repr=False, compare=False)  # if the text is not just the file's

    @property
    def original(self) -> Source:
        return self.splice.original if self.splice else self

    def line(self, number: int) -> str:
        lines = self.text.split("\n")
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def span(self, line: int, column: int = 1, end_line: int = 0, end_column: int = 0) -> Location:
        if self.splice:
            return self.splice.traced(Location(Source(self.path, self.text), line, column, end_line, end_column))
        return Location(self, line, column, end_line, end_column)


@dataclass(frozen=True, slots=True)
class Location:
    """A span of a source. Lines and columns count characters from 1; the end column is exclusive."""

    source: Source
    line: int
    column: int = 1
    end_line: int = 0
    end_column: int = 0
    # The generated text that stands for this span. It tells apart two expansions of one macro.
    generated: Location | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.source.path.name}:{self.line}"

    @property
    def in_full(self) -> str:
        """The place as an editor reads it."""
        return f"{self.source.path}:{self.line}:{self.column}"

    @property
    def text(self) -> str:
        """The text of the span as written, or the whole line if the span has no end."""
        if self.generated:
            return self.generated.text
        if not self.end_line:
            return self.source.line(self.line).strip()
        lines = self.source.text.split("\n")[self.line - 1 : self.end_line]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return "\n".join(lines)


class Remark(str):
    """A warning or a note that remembers the place which it is about. As a string, it begins with the file and line."""

    location: Location
    message: str


def remark_at(location: Location, message: str, last_line: int = 0) -> Remark:
    remark = Remark(f"{location}-{last_line}: {message}" if last_line else f"{location}: {message}")
    remark.location, remark.message = location, f"{message}, up to line {last_line}" if last_line else message
    return remark


class Origin(NamedTuple):
    """Where a token stands in a file."""

    line: int
    column: int
    end_column: int

    def within(self, source: Source) -> Location:
        return source.span(self.line, self.column, self.line, self.end_column)


class Mark(NamedTuple):
    """Where a token starts in generated text, whose first line is 0, and where the user wrote what it stands for."""

    line: int
    column: int
    origin: Origin


@dataclass(frozen=True)
class Splice:
    """Says how a text with generated lines in it leads back to the user's file."""

    original: Source
    lines: range  # the numbers of the generated lines
    replaced: int  # how many of the file's lines they take the place of
    marks: Sequence[Mark]  # in order, and at least one

    def traced(self, span: Location) -> Location:
        first, last, lines = span.line, span.end_line, self.lines
        if first not in lines:
            end_line = self._moved(last) if last not in lines else lines.start
            is_whole = first >= lines.stop or last < lines.start
            generated = None if is_whole else span
            return Location(self.original, self._moved(first), span.column, end_line, span.end_column, generated)
        start = bisect_left(self.marks, (first - lines.start, span.column))
        stop = bisect_left(self.marks, ((last or first + 1) - lines.start, span.end_column))
        # A span of made-up tokens alone belongs to the last token before it that the user wrote.
        origins = [mark.origin for mark in self.marks[start:stop] or [self.marks[max(start - 1, 0)]]]
        end = max(origins)
        return Location(self.original, origins[0].line, origins[0].column, end.line, end.end_column, span)

    def _moved(self, line: int) -> int:
        return line if line < self.lines.stop else line - len(self.lines) + self.replaced
