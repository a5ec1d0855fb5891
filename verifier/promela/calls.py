"""Places inside an inline, which also know where it was called."""

from __future__ import annotations

from dataclasses import field
from typing import TypeVar

from verifier.core.errors import LocatedError
from verifier.core.records import dataclass
from verifier.core.source import Location

E = TypeVar("E", bound=LocatedError)


@dataclass(frozen=True, slots=True)
class Inlined(Location):
    call: Location = field(kw_only=True)


def inlined(location: Location, call: Location) -> Inlined:
    return Inlined(location.source, location.line, location.column, location.end_line, location.end_column, call=call)


def callers(location: Location | None) -> tuple[Location, ...]:
    """The calls that lead to this place, the innermost first."""
    found = []
    while isinstance(location, Inlined):
        location = location.call
        found.append(location)
    return tuple(found)


def called_from(location: Location | None) -> str:
    """What to add to a text about this place. Empty outside an inline."""
    calls = callers(location)
    return f" (in an inline called from {', from '.join(map(str, calls))})" if calls else ""


def with_callers(error: E) -> E:
    return type(error)(error.message + called_from(error.location), error.location)
