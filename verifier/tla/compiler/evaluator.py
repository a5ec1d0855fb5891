"""Evaluates expressions to symbolic values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import inf
from typing import Any, TypeVar

from verifier.core.errors import Unsupported
from verifier.core.terms import Term
from verifier.tla import syntax as s
from verifier.tla.compiler import binders, function_operators, set_operators
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.lazy_sets import Filtered
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.operators import STRICT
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
from verifier.tla.compiler.symbolic import CONCRETE, Guarded, LazyFunction, LazySet, Sym, from_term
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.values import TRUE, ModelValue

T = TypeVar("T")
Constants = dict[s.Definition, Sym]  # plain values, which hold in every encoding of a specification

MAX_TERMS = 6_000_000
MAX_TABULATED = 4096  # tuning: a larger named function is computed key by key


class Evaluator:
    """Subclasses add ENABLED, which needs actions."""

    def __init__(self, algebra: Algebra, constants: Constants) -> None:
        self.algebra = algebra
        self.terms = algebra.terms
        self.world = World({}, {})
        self.reads = 0
        self._operators: dict[s.Definition, Operator] = {}
        self._constants = constants
        self._recursion = Recursion(algebra)
        self._under_way: set[Hashable] = set()
        self._by_type: dict[type, Callable[[Any, Scope], Sym]] = {
            s.Literal: lambda expr, scope: expr.value,
            s.VariableRef: self._variable,
            s.Mapped: self._mapped,
            s.ParameterRef: self._parameter,
            s.Call: self._reference,
            s.Let: lambda expr, scope: self.value(expr.body, self.let_scope(expr, scope)),
            s.Labelled: lambda expr, scope: self.value(expr.body, scope),
            s.Builtin: self._builtin,
            s.Quantified: self._quantified,
            s.RecursiveFunction: self._recursive_function,
            s.Record: self._record,
            s.Except: self._except,
            s.Case: lambda expr, scope: self._branches(self.case_arms(expr, scope), scope),
            s.Subscripted: self._subscripted,
            s.Enabled: self.enabled,
        }

    def value(self, expr: s.Expr, scope: Scope) -> Sym:
        try:
            return self._by_type.get(type(expr), _refuse)(expr, scope)
        except Unsupported as problem:
            if problem.location is None:
                raise type(problem)(problem.message, expr.location) from None
            raise

    def whole(self, expr: s.Expr, scope: Scope) -> Sym:
        """The value for storing or comparing: a function is then undefined if it is at any key."""
        value = self.value(expr, scope)
        if type(value) is LazyFunction and self.algebra.size(value.domain) <= MAX_TABULATED:
            return binders.tabulate(self.algebra, value.domain, value.at)
        return value

    def truth(self, expr: s.Expr, scope: Scope) -> Term:
        return self.algebra.truth(self.value(expr, scope))

    def enabled(self, expr: s.Enabled, scope: Scope) -> Sym:
        raise NotImplementedError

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

    def _subscripted(self, expr: s.Subscripted, scope: Scope) -> Sym:
        def test(part: s.Expr) -> Term:
            if part is expr.action:
                return self.truth(part, scope)
            return self.terms.eq(self.unchanged(part, scope), self.terms.boolean(not expr.must_change))

        parts = [(self.terms.true, expr.action), (self.terms.true, expr.subscript)]
        return from_term(binders.short_circuit(self.algebra, parts, test, every=expr.must_change))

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

    def _lazily(self, expr: s.Expr, scope: Scope) -> Sym:
        """A function that has a name, or is applied at once, fails only at the keys where it is applied."""
        if type(expr) is not s.Quantified or expr.binder is not Binder.FUNCTION:
            return self.value(expr, scope)
        domain, at = self._keyed(expr, scope, scope)
        if self.algebra.size(domain) <= MAX_TABULATED:
            table, failure = self.algebra.isolated(binders.tabulate, self.algebra, domain, at)
            if failure is self.terms.false:
                return table
        return LazyFunction(domain, self._later(expr, scope, at))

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
        return operator.applied(arguments, tuple(arguments) if all(type(a) in CONCRETE for a in arguments) else None)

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

    # Operators

    def _builtin(self, expr: s.Builtin, scope: Scope) -> Sym:
        algebra, op, arguments = self.algebra, expr.op, expr.arguments
        if op is Op.APPLY:
            return function_operators.apply(algebra, self._lazily(arguments[0], scope), self.value(arguments[1], scope))
        strict = STRICT.get(op)
        if strict is not None:
            operand = self.value if op is Op.DOMAIN else self.whole
            return strict(algebra, *[operand(argument, scope) for argument in arguments])
        if op is Op.AND or op is Op.OR:
            operands = [(self.terms.true, argument) for argument in arguments]
            return from_term(binders.short_circuit(algebra, operands, lambda e: self.truth(e, scope), op is Op.AND))
        if op is Op.IMPLIES:
            premise = self.truth(arguments[0], scope)
            conclusion = algebra.under(premise, self.truth, arguments[1], scope)
            return from_term(self.terms.implies(premise, conclusion or self.terms.true))
        if op is Op.IF:
            return self._branches(self.if_arms(expr, scope), scope)
        if op is Op.PRIME:
            return self.primed(arguments[0], scope)
        if op is Op.UNCHANGED:
            return from_term(self.unchanged(arguments[0], scope))
        if op is Op.ASSERT:
            algebra.require(self.truth(arguments[0], scope))
            return TRUE
        if op is Op.SELECT_SEQ:
            test = self._invoke(arguments[1], scope)
            return function_operators.select(algebra, self.value(arguments[0], scope), lambda x: algebra.truth(test(x)))
        if op is Op.FOLD_SET:
            base, members = self.value(arguments[1], scope), self.value(arguments[2], scope)
            return binders.fold(algebra, self._invoke(arguments[0], scope), base, members)
        return _refuse(expr, scope)

    def if_arms(self, expr: s.Builtin, scope: Scope) -> list[Guarded]:
        condition = self.truth(expr.arguments[0], scope)
        return [(condition, expr.arguments[1]), (self.terms.not_(condition), expr.arguments[2])]

    def case_arms(self, expr: s.Case, scope: Scope) -> list[Guarded]:
        tests = ((partial(self.truth, condition, scope), arm) for condition, arm in expr.arms)
        taken, none = binders.first_of(self.algebra, tests)
        if expr.other is None:
            self.algebra.require(self.terms.not_(none))
            return taken
        return [*taken, (none, expr.other)]

    def _branches(self, arms: list[Guarded], scope: Scope) -> Sym:
        return merge(self.algebra, [(held, self.algebra.under(held, self.value, arm, scope)) for held, arm in arms])

    def _record(self, expr: s.Record, scope: Scope) -> Sym:
        fields = [(name, self.whole(field, scope)) for name, field in expr.fields]
        if expr.is_set:
            return set_operators.record_set(self.algebra, fields)
        return self.algebra.make_function({name: (self.terms.true, item) for name, item in fields})

    def _except(self, expr: s.Except, scope: Scope) -> Sym:
        function = self.value(expr.function, scope)
        keys = [self.value(key, scope) for key in expr.path]

        def replace(depth: int, old: Sym) -> Sym:
            if depth == len(keys):
                return self.whole(expr.value, {**scope, expr.old: old})
            return function_operators.update(self.algebra, old, keys[depth], partial(replace, depth + 1))

        return replace(0, function)

    # Binders

    def domains(self, bindings: Sequence[s.Binding], scope: Scope) -> list[Sym]:
        domains = []
        for binding in bindings:
            if binding.domain is None:
                raise Unsupported(f"`{binding.names[0].name}` needs a set to range over")
            domains.append(set_operators.as_set(self.algebra, self.value(binding.domain, scope)))
        return domains

    def _quantified(self, expr: s.Quantified, scope: Scope) -> Sym:
        algebra, binder = self.algebra, expr.binder
        if binder is Binder.CHOOSE and _chooses_an_outsider(expr):
            outsider = ModelValue(f"CHOOSE@{expr.location.source.path.stem}:{expr.location.line}")
            if self.truth(expr.body, {**scope, expr.bindings[0].names[0]: outsider}) is not self.terms.true:
                raise Unsupported("this CHOOSE would need more than one new value: give it a set to choose from")
            return outsider
        if binder is Binder.FUNCTION:
            domain, at = self._keyed(expr, scope, scope)
            if algebra.size(domain) == inf:
                return LazyFunction(domain, self._later(expr, scope, at))
            return binders.tabulate(algebra, domain, at)
        domains = self.domains(expr.bindings, scope)

        def body(row: Sequence[Sym]) -> Sym:
            return self.whole(expr.body, binders.bind(algebra, scope, expr.bindings, row))

        def test(member: Sym) -> Term:
            return algebra.truth(body((member,)))

        if binder is Binder.FORALL or binder is Binder.EXISTS:
            rows = binders.rows(algebra, domains)
            return from_term(
                binders.short_circuit(algebra, rows, lambda r: algebra.truth(body(r)), binder is Binder.FORALL)
            )
        if binder is Binder.CHOOSE:
            return binders.choose(algebra, domains[0], test)
        if binder is Binder.MAP:
            return binders.image(algebra, domains, body)
        if isinstance(domains[0], LazySet):
            return Filtered(domains[0], self._later(expr, scope, test))
        return algebra.settle(Filtered(domains[0], test))

    def _keyed(
        self, expr: s.Quantified | s.RecursiveFunction, scope: Scope, body_scope: Scope
    ) -> tuple[Sym, Callable[[Sym], Sym]]:
        """A function's domain and its value at a key, which is a tuple if there are several bindings."""
        algebra, domains = self.algebra, self.domains(expr.bindings, scope)

        def at(key: Sym) -> Sym:
            row = [key] if len(domains) == 1 else function_operators.as_sequence(algebra, key).items[: len(domains)]
            return self.whole(expr.body, binders.bind(algebra, body_scope, expr.bindings, row))

        return domains[0] if len(domains) == 1 else set_operators.product(algebra, *domains), at

    def _recursive_function(self, expr: s.RecursiveFunction, scope: Scope) -> Sym:
        inner = dict(scope)
        domain, at = self._keyed(expr, scope, inner)
        results: dict[Hashable, Remembered] = {}

        def body(case: list[Sym], key: Hashable) -> Sym:
            if key not in results or results[key].reads & CUT_SHORT:
                results[key] = self._unless_circular((at, key), partial(self.remember, at, case[0]))
            return self.recall(results[key])

        function = LazyFunction(domain, self._later(expr, scope, lambda key: self._recursion.call(expr, [key], body)))
        inner[expr.itself] = function
        return function


def _chooses_an_outsider(expr: s.Quantified) -> bool:
    """`CHOOSE x : x \\notin S` and its like, which stand for a value of their own."""
    binding, test, wanted = expr.bindings[0], expr.body, (Op.NOT_IN, Op.NE)
    if type(test) is s.Builtin and test.op is Op.NOT:
        test, wanted = test.arguments[0], (Op.IN, Op.EQ)
    if binding.domain is not None or type(test) is not s.Builtin or test.op not in wanted:
        return False
    chosen = test.arguments[0]
    return type(chosen) is s.ParameterRef and chosen.parameter is binding.names[0]


def _refuse(expr: s.Expr, scope: Scope) -> Sym:
    if type(expr) is s.Refused:
        raise Unsupported(f"{expr.construct} is not supported")
    if type(expr) is s.OpenConstant:
        raise Unsupported(f"the constant {expr.name} has no value")
    raise Unsupported("a temporal formula cannot be evaluated here")
