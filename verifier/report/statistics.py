"""What `--stats` shows, for a script and for a person."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from verifier.core.statistics import Figures, Statistics

LARGEST_EXACT = 2**53


def statistics_json(statistics: Statistics) -> dict[str, Any]:
    engines = {name: _json(figures) for name, figures in statistics.workers.items()}
    return {"phases": _json(statistics.own)["phases"], "engines": engines}


def _json(figures: Figures) -> dict[str, Any]:
    return {
        "seconds": round(figures.seconds, 3),
        "phases": {label: round(seconds, 3) for label, seconds in figures.phases.items()},
        "counts": {label: int(count) if count < LARGEST_EXACT else count for label, count in figures.counts.items()},
    }


def coverage_lines(coverage: Mapping[str, int]) -> Iterator[str]:
    if coverage:
        yield "Coverage, in steps that the search took"
    yield from (f"{count:15,}  {part}" for part, count in coverage.items())


def statistics_lines(statistics: Statistics) -> Iterator[str]:
    yield "Phases, in seconds on the clock"
    yield from (f"{seconds:9.2f}  {label}" for label, seconds in statistics.own.phases.items())
    yield "Engines, in seconds of processor time"
    for name, (seconds, phases, counts) in statistics.workers.items():
        counted = ", ".join(f"{label} {count:,.15g}" for label, count in counts.items())
        yield f"{seconds:9.2f}  {name}" + (f" ({counted})" if counted else "")
        yield from (f"{spent:16.2f}  {label}" for label, spent in phases.items())
