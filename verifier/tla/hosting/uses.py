"""Which operations of the host some formulas use, and where."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_

from verifier.tla import syntax as s
from verifier.tla.built_in import called, is_built_in
from verifier.tla.interpreter.host.operations import Effect, effect_of
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Op
from verifier.tla.traversal import reachable

# The library's operators that would write a file, and which of their arguments names it.
WRITERS = {
    "JsonSerialize": 0,
    "ndJsonSerialize": 0,
    "Serialize": 1,
    "IOSerialize": 1,
    "CSVWrite": 2,
    "CSVWriteRecord": 3,
}
# How many of an operator's first arguments a search never evaluates.
_UNEVALUATED = {"Print": 1, "PrintT": 1} | dict.fromkeys(WRITERS, 4) | {"Serialize": 2}


def operation(at: Expr, name: str, *operands: Expr) -> Expr:
    build = Builder(at.location)
    return build.op(Op.HOST, build.literal(name), *operands)


def parts_of(roots: Iterable[Expr | None]) -> set[Expr]:
    """All that a search may evaluate of these formulas, which is not what they would print or write."""
    pending, found = list(filter(None, roots)), set[Expr]()
    while pending:
        inside = reachable(s.Builtin(pending[0].location, pending[0].level, Op.TUPLE, tuple(pending)), _evaluates_all)
        calls = (each for each in inside - found if isinstance(each, s.Call) and not _evaluates_all(each))
        pending = [argument for call in calls for argument in call.arguments[_UNEVALUATED[called(call)] :]]
        found |= inside
    return found


def _evaluates_all(expr: Expr) -> bool:
    return called(expr) not in _UNEVALUATED


def effects(*roots: Expr | None) -> Effect:
    return reduce(or_, map(effect_of, parts_of(roots)), Effect.NONE)


def uses_of(effect: Effect, roots: Iterable[Expr | None]) -> list[Expr]:
    return places_of(lambda part: effect & effect_of(part), roots)


def places_of(is_wanted: Callable[[Expr], object], roots: Iterable[Expr | None]) -> list[Expr]:
    """The places in the user's text that have such an operation or call the library for one, in the text's order."""
    found = [
        part
        for part in parts_of(roots)
        if not is_built_in(part.location)
        and any(
            map(is_wanted, reachable(part.definition.body) if isinstance(part, s.Call) and called(part) else [part])
        )
    ]
    return sorted(found, key=lambda part: (part.location.source.path, part.location.line, part.location.column))


def of_runs(specification: Specification) -> Iterator[Expr]:
    """What is evaluated in the states and steps of a run. The initial condition is not among them."""
    yield from filter(None, [specification.next, *specification.temporal])
    yield from (*specification.constraints, *specification.action_constraints)
    yield from map(specification.expression, (*specification.invariants, *specification.properties))
