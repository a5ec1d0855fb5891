"""Evaluates names: variables, parameters and definitions, whose values are remembered while they stay right."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from verifier.core.errors import Unsupported
from verifier.core.terms import Term
from verifier.tla import syntax as s
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.recursion import Recursion
from verifier.tla.compiler.scope import (
    CUT_SHORT,
    READS_NEXT,
    READS_STATE,
    USES_PRIME,
    Deferred,
    Operator,
    Remembered,
    Scope,
    World,
)
from verifier.tla.compiler.symbolic import CONCRETE, Sym
from verifier.tla.syntax import Level, Op

T = TypeVar("T")
Constants = dict[s.Definition, Sym]  # plain values, which hold in every encoding of a specification

MAX_TERMS = 6_000_000


def _name_of(argument: Any) -> Hashable:
    """What identifies an argument wherever it is written, if it is a plain value or a variable."""
    if type(argument) is Deferred:
        return argument.expr.variable if type(argument.expr) is s.VariableRef else None
    return argument if type(argument) in CONCRETE else None


class References(ABC):
    def __init__(self, algebra: Algebra, constants: Constants) -> None:
        self.algebra = algebra
        self.terms = algebra.terms
        self.world = World({}, {})
        self.reads = 0
        self._operators: dict[s.Definition, Operator] = {}
        self._constants = constants
        self._recursion = Recursion(algebra)
        self._under_way: set[Hashable] = set()

    @abstractmethod
    def value(self, expr: s.Expr, scope: Scope) -> Sym: ...

    @abstractmethod
    def _lazily(self, expr: s.Expr, scope: Scope) -> Sym:
        """As `value`, but a function may be left to be computed key by key."""

    def within(self, world: World, compute: Callable[..., T], *arguments: object) -> T:
        outer, self.world = self.world, world
        try:
            return compute(*arguments)
        finally:
            self.world = outer

    # Variables

    def _variable(self, expr: s.VariableRef | s.Mapped, scope: Scope) -> Sym:
        world = self.world
        self.reads |= READS_STATE | READS_NEXT if world.primed else READS_STATE
        value = (world.next if world.primed else world.current).get(expr.variable)
        return self.algebra.undefined() if value is None else value

    def _mapped(self, expr: s.Mapped, scope: Scope) -> Sym:
        world = self.world
        self.reads |= READS_STATE | READS_NEXT if world.primed else READS_STATE
        if expr.variable in (world.freed if world.primed else world.current):
            return self._variable(expr, scope)
        return self.value(expr.value, scope)

    def primed(self, expr: s.Expr, scope: Scope) -> Sym:
        self.reads |= USES_PRIME
        return self.within(self.world._replace(primed=True), self.value, expr, scope)

    def unchanged(self, expr: s.Expr, scope: Scope) -> Term:
        return self.algebra.equal(self.primed(expr, scope), self.value(expr, scope))

    # Definitions and parameters

    def remember(self, compute: Callable[..., Sym], *arguments: object) -> Remembered:
        outer, self.reads = self.reads, 0
        try:
            if self.terms.size > MAX_TERMS:
                raise Unsupported(f"the encoding has grown past the limit of {MAX_TERMS:,} terms")
            value, failure = self.algebra.isolated(compute, *arguments)
            return Remembered(value, failure, self.reads, self.world)
        finally:
            self.reads = outer

    def recall(self, remembered: Remembered) -> Sym:
        self.reads |= remembered.reads
        if remembered.failure is not self.terms.false:
            self.algebra.require(self.terms.not_(remembered.failure))
        return remembered.value

    def _computed(self, deferred: Deferred) -> Remembered:
        slot = self.world.primed
        remembered = deferred.remembered[slot]
        if remembered is None or not remembered.fits(self.world):
            remembered = deferred.remembered[slot] = self.remember(self._lazily, deferred.expr, deferred.scope)
        return remembered

    def force(self, meaning: Any) -> Sym:
        return self.recall(self._computed(meaning)) if type(meaning) is Deferred else meaning

    def let_scope(self, expr: s.Let, scope: Scope) -> Scope:
        inner = dict(scope)
        for definition in expr.definitions:
            inner[definition] = Operator(definition.parameters, definition.body, inner, definition.is_recursive)
        return inner

    def _argument(self, expr: s.Expr, scope: Scope) -> Any:
        if type(expr) is s.Literal:
            return expr.value
        if type(expr) is s.ParameterRef and not expr.arguments:
            return scope[expr.parameter]
        if type(expr) is s.Lambda:
            return Operator(expr.parameters, expr.body, scope)
        deferred = Deferred(expr, scope)
        if expr.level is Level.CONSTANT and type(expr) is s.Builtin and expr.op is not Op.APPLY:
            try:
                known = self._computed(deferred)
            except Unsupported:
                return deferred
            if not known.reads and known.failure is self.terms.false:
                return known.value
        return deferred

    def operator(self, expr: s.Call | s.ParameterRef, scope: Scope) -> Any:
        if type(expr) is s.ParameterRef:
            return scope[expr.parameter]
        assert type(expr) is s.Call
        definition = expr.definition
        if definition.is_let:
            return scope[definition]
        if definition not in self._operators:
            self._operators[definition] = Operator(definition.parameters, definition.body, {}, definition.is_recursive)
        return self._operators[definition]

    def meaning(self, expr: s.Call | s.ParameterRef, scope: Scope) -> Any:
        """What a reference stands for, with its arguments in place: a Deferred or a value."""
        operator = self.operator(expr, scope)
        if type(operator) is not Operator:
            return operator
        arguments = [self._argument(argument, scope) for argument in expr.arguments]
        key = tuple(map(_name_of, arguments))
        return operator.applied(arguments, None if None in key else key)

    def _parameter(self, expr: s.ParameterRef, scope: Scope) -> Sym:
        return self._reference(expr, scope) if expr.arguments else self.force(scope[expr.parameter])

    def _reference(self, expr: s.Call | s.ParameterRef, scope: Scope) -> Sym:
        operator = self.operator(expr, scope)
        if operator.is_recursive and expr.arguments:
            return self._recursive_call(operator, [self._argument(argument, scope) for argument in expr.arguments])
        if type(expr) is s.Call and not expr.arguments and not expr.definition.is_let:
            return self._named(expr, scope)
        return self.force(self.meaning(expr, scope))

    def _named(self, expr: s.Call, scope: Scope) -> Sym:
        if expr.definition in self._constants:
            return self._constants[expr.definition]
        known = self._computed(self.meaning(expr, scope))
        if not known.reads and known.failure is self.terms.false and type(known.value) in CONCRETE:
            self._constants[expr.definition] = known.value
        return self.recall(known)

    def _unless_circular(self, call: Hashable, compute: Callable[[], Remembered]) -> Remembered:
        """A call that needs its own value never ends, so it is undefined on the paths that lead back to it."""
        world = self.world
        call = call, id(world.current), id(world.next), world.primed
        if call in self._under_way:
            return Remembered(None, self.terms.true, CUT_SHORT, world)
        self._under_way.add(call)
        try:
            result = compute()
        finally:
            self._under_way.remove(call)
        return result if self._under_way else result._replace(reads=result.reads & ~CUT_SHORT)

    def _recursive_call(self, operator: Operator, arguments: list[Any], reads: int = 0) -> Sym:
        """Arguments are evaluated first, so that they can be split into cases."""
        algebra, terms = self.algebra, self.terms
        for index, argument in enumerate(arguments):
            if type(argument) is not Deferred or (known := self._computed(argument)).failure is terms.true:
                continue
            reads |= known.reads
            self.reads |= known.reads
            arguments = [*arguments[:index], known.value, *arguments[index + 1 :]]
            if known.failure is not terms.false:
                # An undefined argument fails only if it is used.
                never = Remembered(None, terms.true, 0, self.world)
                failing = [*arguments[:index], Deferred(argument.expr, {}, [never, never]), *arguments[index + 1 :]]
                cases = [(terms.not_(known.failure), arguments), (known.failure, failing)]
                return merge(
                    algebra, [(c, algebra.under(c, self._recursive_call, operator, a, reads)) for c, a in cases]
                )

        def body(case: list[Sym], key: Hashable) -> Sym:
            call = operator.applied(case, key)
            result = call.remembered[self.world.primed] = self._unless_circular(call, partial(self._computed, call))
            if reads and result.reads & USES_PRIME:
                raise Unsupported("a recursive operator that uses primes cannot take a variable as an argument")
            return self.recall(result)

        return self._recursion.call(operator.body, arguments, body)

    def _invoke(self, operator: s.Expr, scope: Scope) -> Callable[..., Sym]:
        closure = self._argument(operator, scope)
        return lambda *arguments: self.force(closure.applied(list(arguments)))

    def _later(self, expr: s.Expr, scope: Scope, compute: Callable[..., T]) -> Callable[..., T]:
        """For a lazy value: `compute` will see the states as they are now, so the value depends on them."""
        if expr.level is not Level.CONSTANT or any(type(item) in (Deferred, Operator) for item in scope.values()):
            self.reads |= READS_STATE | READS_NEXT
        return partial(self.within, self.world, compute)
