"""All that the value of an expression depends on, so that it is worked out once for the same inputs.

Soundness: a value is a function of the expression, of what its free parameters stand for, and of the variables that
any of those read. Values are told apart by identity, so two inputs that only look alike are never confused.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from verifier.tla import syntax as s
from verifier.tla.quantified.closures import Closure, Recursing, World
from verifier.tla.traversal import Closedness, reachable, spans_step


class _Reads(NamedTuple):
    parameters: tuple[s.Parameter, ...]
    variables: tuple[s.Variable, ...]
    spans_step: bool
    is_recursive: bool


class Inputs:
    def __init__(self) -> None:
        self._closedness, self._reads = Closedness(), cache(self._read)

    def is_closed(self, expr: s.Expr) -> bool:
        return self._closedness.is_closed(expr)

    def of(self, part: Closure, world: World) -> Hashable | None:
        """None within a recursion, whose calls mean something else each time."""
        found: list[_Reads] = []
        meanings = self._meanings(part, found)
        if any(each.is_recursive for each in found):
            return None
        variables = [variable for each in found for variable in each.variables]
        if any(each.spans_step for each in found) or world.freed:
            values = ((world.current.get(each), world.next.get(each)) for each in variables)
            return meanings, world.primed, world.freed, *values
        return meanings, *map((world.next if world.primed else world.current).get, variables)

    def _meanings(self, part: Closure, found: list[_Reads]) -> Hashable:
        expr = part.expr
        found.append(reads := self._reads(expr))
        meanings: list[Hashable] = []
        for parameter in () if reads.is_recursive else reads.parameters:
            meaning = part.scope[parameter]
            if isinstance(meaning, Recursing):
                found.append(reads._replace(is_recursive=True))
            meanings.append(self._meanings(meaning, found) if isinstance(meaning, Closure) else meaning)
        if isinstance(expr, s.ParameterRef) and not expr.arguments and meanings:
            return meanings[0]
        return expr, *meanings

    def _read(self, expr: s.Expr) -> _Reads:
        inside = reachable(expr)
        return _Reads(
            tuple(self._closedness.free_in(expr)),
            tuple({each.variable for each in inside if isinstance(each, s.VariableRef | s.Mapped)}),
            any(map(spans_step, inside)),
            any(isinstance(each, s.Call) and each.definition.is_recursive for each in inside),
        )
