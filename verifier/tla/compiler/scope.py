"""What names stand for during evaluation, and when a remembered value may be used again."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import field
from typing import Any, NamedTuple, TypeAlias

from verifier.core.records import dataclass
from verifier.core.terms import Term
from verifier.tla.compiler.symbolic import Sym
from verifier.tla.syntax import Call, Definition, Enabled, Expr, Level, Parameter, ParameterRef, Variable
from verifier.tla.traversal import parts

# What an evaluation has done so far, as bits.
READS_STATE, READS_NEXT, USES_PRIME = 1, 2, 4
CUT_SHORT = 8  # met a recursive call that was still under way, so the value is right only inside that call

LOOSELY = Parameter("Loosely")  # in the scope of the text between that operator's brackets

Scope: TypeAlias = Mapping[Parameter | Definition, Any]  # to a Sym, a Deferred or an Operator
Valuation: TypeAlias = Mapping[Variable, Sym]  # never changed, so its identity stands for its contents


class World(NamedTuple):
    current: Valuation
    next: Valuation  # what has been assigned so far; an initial condition assigns here too, as if primed
    primed: bool = False
    freed: frozenset[Variable] = frozenset()  # instance variables that an enclosing ENABLED assigns directly


class Remembered(NamedTuple):
    value: Sym  # None if undefined
    failure: Term
    reads: int
    world: World

    def fits(self, world: World) -> bool:
        if not self.reads:
            return True
        if self.reads & CUT_SHORT:
            return False
        same_state = self.world.current is world.current and self.world.primed is world.primed
        return same_state and (not self.reads & READS_NEXT or self.world.next is world.next)


@dataclass(eq=False, slots=True)
class Deferred:
    """An expression with its scope, evaluated on use: under a prime it has another value."""

    expr: Expr
    scope: Scope
    remembered: list[Remembered | None] = field(default_factory=lambda: [None, None])  # unprimed, primed
    as_guard: Remembered | None = None  # its value as a part of an action that assigns nothing


@dataclass(eq=False, slots=True)
class Operator:
    parameters: tuple[Parameter, ...]
    body: Expr
    scope: Scope
    is_recursive: bool = False
    calls: dict[Hashable, Deferred] = field(default_factory=dict)

    def applied(self, arguments: list[Any], key: Hashable = None) -> Deferred:
        """The body on these arguments. Calls with the same `key` share their work."""
        call = self.calls.get(key)
        if call is None:
            call = Deferred(self.body, {**self.scope, **dict(zip(self.parameters, arguments, strict=True))})
            if key is not None:
                self.calls[key] = call
        return call


def level_of(expr: Expr, scope: Scope) -> Level:
    """The level of an expression once the arguments in scope have replaced its parameters."""
    level, stack, seen = expr.level, [(expr, Level.TEMPORAL)], set()
    while stack and level < Level.TEMPORAL:
        part, highest = stack.pop()
        if type(part) is Call:
            given = zip(part.definition.parameters, part.arguments, strict=True)
            stack += [(each, Level.STATE if name in part.definition.shielded else highest) for name, each in given]
            if part.definition.is_let and (part.definition, highest) not in seen:
                seen.add((part.definition, highest))
                stack.append((part.definition.body, highest))
            continue
        stack += [(each, Level.STATE if type(part) is Enabled else highest) for each in parts(part)]
        if type(part) is ParameterRef and type(meaning := scope.get(part.parameter)) in (Deferred, Operator):
            inner = level_of(meaning.expr if type(meaning) is Deferred else meaning.body, meaning.scope)  # type: ignore[union-attr]
            level = max(level, min(inner, highest))
    return level
