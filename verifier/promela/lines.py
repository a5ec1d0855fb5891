"""Which lines of a program are executed."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from verifier.core.vacuity import Line, line_of, never_executed
from verifier.promela import program as p
from verifier.promela.properties import transitions_of


def lines_of(move: Hashable) -> list[Line]:
    """The lines that the interpreter's move with this key executes."""
    assert isinstance(move, tuple)
    return [line_of(part.location) for part in move if isinstance(part, p.Transition)]


def idle_lines(program: p.Program, is_executed: Callable[[Line], bool]) -> list[str]:
    """Warnings for lines that no run executes, other than `false` and `assert(false)`, which are meant not to be."""
    places = (each.location for each in transitions_of(program) if not _is_dead_end(each.statement))
    lines = {line_of(place): place for place in sorted(places, key=lambda place: -place.column)}  # the leftmost stays
    return list(never_executed(lines, {line for line in sorted(lines) if not is_executed(line)}))


def _is_dead_end(statement: p.Statement) -> bool:
    test = statement.test if isinstance(statement, p.Assert | p.Condition) else None
    return isinstance(test, p.Constant) and not test.value
