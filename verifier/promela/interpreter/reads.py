"""Which of the system's own values a model reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verifier.promela import program as p

_PARTS = (p.Expr, p.Match, p.Condition, p.Assign, p.Assert, p.Print, p.Send, p.Receive, p.Run)


def system_values(roots: Iterable[object]) -> dict[str, p.Expr]:
    """One use of each of `timeout`, `_last` and the like, in these expressions and statements."""
    found: dict[str, p.Expr] = {}
    pending = list(roots)
    while pending:
        part = pending.pop()
        if isinstance(part, p.Predefined):
            found[part.name] = part
        elif isinstance(part, tuple):
            pending += part
        elif isinstance(part, _PARTS):
            pending += vars(part).values()
    return found


def everything_evaluated(program: p.Program) -> Iterator[object]:
    yield program.setup
    for proctype in (*program.proctypes, *filter(None, [program.never])):
        yield proctype.setup, proctype.provided
        for node in proctype.nodes:
            yield from (transition.statement for transition in node.transitions)
    for formula in program.ltl.values():
        yield from formula.atoms()
