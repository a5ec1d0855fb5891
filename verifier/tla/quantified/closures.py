"""Expressions with what their names stand for, and the states that they are evaluated in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.built_in import placed
from verifier.tla.quantified.values import Sym

Valuation: TypeAlias = Mapping[s.Variable, Sym]


class World(NamedTuple):
    current: Valuation
    next: Valuation  # what has been assigned so far; an initial condition assigns here too, as if primed
    primed: bool = False
    freed: frozenset[s.Variable] = frozenset()  # instance variables that an enclosing ENABLED assigns directly


NO_STATE = World({}, {})


class Recursing(NamedTuple):
    """What a recursive call comes to, given its arguments, while the definition is being worked out."""

    call: Callable[[Sequence[Sym]], Sym]


Meaning: TypeAlias = "Sym | Closure | Recursing"


class Closure(NamedTuple):
    """An expression, with what its parameters stand for."""

    expr: s.Expr
    scope: Mapping[s.Parameter | s.Definition, Meaning]

    def at(self, expr: s.Expr) -> Closure:
        return Closure(expr, self.scope)

    def binding(self, names: Sequence[s.Parameter | s.Definition], meanings: Sequence[Meaning]) -> Closure:
        return Closure(self.expr, {**self.scope, **dict(zip(names, meanings, strict=True))})

    def opened(self, world: World) -> Closure | None:
        """What is behind a name, a LET, a label or an instance variable that is not freed."""
        match expr := self.expr:
            case s.Let() | s.Labelled():
                return self.at(expr.body)
            case s.Mapped() if not (world.primed and expr.variable in world.freed):
                return self.at(expr.value)
            case s.Call() if not expr.definition.is_recursive:
                # Without recursion, the caller's scope extends that of a LET's definition.
                arguments = [self.at(argument) for argument in expr.arguments]
                return self.at(expr.definition.body).binding(expr.definition.parameters, arguments)
            case s.ParameterRef() if isinstance(meaning := self.scope[expr.parameter], Closure):
                if isinstance(meaning.expr, s.Lambda):
                    arguments = [self.at(argument) for argument in expr.arguments]
                    return meaning.at(meaning.expr.body).binding(meaning.expr.parameters, arguments)
                return meaning
        return None

    def unfolded(self, world: World) -> Closure:
        inner = self.opened(world)
        return inner.unfolded(world) if inner else self


@contextmanager
def located(expr: s.Expr) -> Iterator[None]:
    try:
        yield
    except Unsupported as problem:
        raise placed(problem, expr.location) from None
