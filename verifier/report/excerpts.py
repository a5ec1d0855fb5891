"""The lines of a model that the HTML and Markdown reports quote."""

from __future__ import annotations

from textwrap import dedent

from verifier.core.source import Location
from verifier.report.plain import shortened, visible

MOST_SOURCE_LINES = 40


def source_lines(place: Location, is_alone: bool = False) -> list[str]:
    """The lines of a place. If it `is_alone`, they lose what stands before and after it, such as other conjuncts."""
    last = max(place.line, place.end_line - (place.end_column == 1))
    lines = place.source.text.split("\n")[place.line - 1 : last]
    if is_alone and lines and place.end_line == last and not place.generated:
        lines[-1] = lines[-1][: place.end_column - 1]
        lines[0] = " " * len(lines[0][: place.column - 1].expandtabs(4)) + lines[0][place.column - 1 :]
    shown = [visible(shortened(line)) for line in dedent("\n".join(lines).expandtabs(4)).rstrip().split("\n")]
    return shown if len(shown) <= MOST_SOURCE_LINES else [*shown[:MOST_SOURCE_LINES], "..."]
