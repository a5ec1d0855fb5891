"""What a program evaluates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verifier.promela import program as p

_PARTS = p.Expr | p.Match | p.Statement | p.NewChannel | p.Reserve


def parts_of(part: object) -> Iterable[object]:
    """What is directly inside a statement, an expression or a tuple of them."""
    return part if isinstance(part, tuple) else vars(part).values() if isinstance(part, _PARTS) else ()


def subexpressions(roots: Iterable[object]) -> Iterator[object]:
    """These statements and expressions, and every expression inside them."""
    pending = list(roots)
    while pending:
        part = pending.pop()
        pending += parts_of(part)
        if isinstance(part, _PARTS):
            yield part


def traced_by(statement: object) -> p.Assign | None:
    return statement.traced if isinstance(statement, p.Send | p.Receive) else None


def written(statement: object) -> list[p.Ref]:
    match statement:
        case p.Assign():
            return [place for place, _ in statement.parts]
        case p.Send():
            return written(statement.traced)
        case p.Receive():
            return [*written(statement.traced), *(each for each in statement.patterns if isinstance(each, p.Ref))]
        case p.Run(result=p.Ref() as result):
            return [result]
    return []


def system_values(roots: Iterable[object]) -> dict[str, p.Expr]:
    """One use of each of `timeout`, `_last` and the like, in these expressions and statements."""
    return {part.name: part for part in subexpressions(roots) if isinstance(part, p.Predefined)}


def inspections(roots: Iterable[object]) -> list[p.Internal]:
    return [part.part for part in subexpressions(roots) if isinstance(part, p.Inspection)]


def looks_inside_atomics(roots: Iterable[object]) -> bool:
    """An invariant that does so must hold inside atomic sequences too."""
    return not {p.Internal.ATOMIC, p.Internal.TIMED_OUT}.isdisjoint(inspections(roots))


def about_the_trace(program: p.Program) -> tuple[p.Expr, ...]:
    return (program.trace.holds, program.trace.may_end) if program.trace else ()


def everything_evaluated(program: p.Program) -> Iterator[object]:
    yield program.setup, about_the_trace(program)
    for proctype in (*program.proctypes, *program.claims.values()):
        yield proctype.setup, proctype.provided
        for node in proctype.nodes:
            yield from (transition.statement for transition in node.transitions)
    for formula in program.ltl.values():
        yield from formula.atoms()
