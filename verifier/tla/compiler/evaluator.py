"""Evaluates expressions to symbolic values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import inf
from typing import Any

from verifier.core.errors import Unsupported
from verifier.core.terms import Term
from verifier.tla import syntax as s
from verifier.tla.built_in import placed
from verifier.tla.compiler import binders, function_operators, set_operators
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.comparing import Comparing
from verifier.tla.compiler.lazy_sets import Filtered
from verifier.tla.compiler.operators import STRICT
from verifier.tla.compiler.references import Constants, References
from verifier.tla.compiler.scope import (
    CUT_SHORT,
    LOOSELY,
    Remembered,
    Scope,
)
from verifier.tla.compiler.symbolic import Guarded, LazyFunction, LazySet, Sym, from_term
from verifier.tla.greatest_witness import by_greatest_witness
from verifier.tla.outsiders import NEEDS_SEVERAL, Outsider, outsider_of
from verifier.tla.spelling import as_written
from verifier.tla.syntax import Binder, Op
from verifier.tla.traversal import Closedness
from verifier.tla.values import TRUE, Function
from verifier.tla.variants import may_miss_tag

MAX_TABULATED = 4096  # tuning: a larger named function is computed key by key


class Evaluator(References):
    """The evaluator of expressions other than ENABLED. Subclasses add ENABLED, which needs actions."""

    def __init__(self, algebra: Algebra, constants: Constants) -> None:
        super().__init__(algebra, constants)
        self._comparing = Comparing(algebra)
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
            s.Subscripted: lambda expr, scope: self.value(expr.expanded(), scope),
            s.Enabled: self.enabled,
        }

    def value(self, expr: s.Expr, scope: Scope) -> Sym:
        try:
            return self._by_type.get(type(expr), _refuse)(expr, scope)
        except Unsupported as problem:
            raise placed(problem, expr.location) from None

    def whole(self, expr: s.Expr, scope: Scope) -> Sym:
        """The value for storing or comparing. A function is then undefined if it is undefined at any key."""
        value = self.value(expr, scope)
        if type(value) is LazyFunction and self.algebra.size(value.domain) <= MAX_TABULATED:
            return binders.tabulate(self.algebra, value.domain, value.at)
        return value

    def truth(self, expr: s.Expr, scope: Scope) -> Term:
        return self.algebra.truth(self.value(expr, scope))

    def enabled(self, expr: s.Enabled, scope: Scope) -> Sym:
        raise NotImplementedError

    # Operators

    def _builtin(self, expr: s.Builtin, scope: Scope) -> Sym:
        algebra, op, arguments = self.algebra, expr.op, expr.arguments
        if op is Op.APPLY:
            record, field = arguments
            if type(field) is s.Literal and type(record) is s.ParameterRef:  # tuning: `m.type` of a known message
                known = scope[record.parameter]
                if type(known) is Function and field.value in known.pairs:
                    return known.pairs[field.value]
            return function_operators.apply(algebra, self._lazily(arguments[0], scope), self.value(arguments[1], scope))
        if op is Op.TO_STRING and (spelt := as_written(arguments[0])):
            return self.value(spelt, scope)
        strict = STRICT.get(op)
        if strict is not None:
            operand = self._lazily if op is Op.DOMAIN else self.whole
            operands = [operand(argument, scope) for argument in arguments]
            checked = self._comparing.operators.get(op)
            return checked(*operands) if checked and LOOSELY not in scope else strict(algebra, *operands)
        if op is Op.LOOSELY:
            return self.value(arguments[0], {**scope, LOOSELY: TRUE})
        if op is Op.AND or op is Op.OR:
            parts = [(self.terms.true, argument) for argument in arguments]
            if op is Op.OR and may_miss_tag(expr):
                return from_term(algebra.some_defined(parts, lambda e: self.truth(e, scope)))
            return from_term(algebra.short_circuit(parts, lambda e: self.truth(e, scope), op is Op.AND))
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
        if op is Op.IS_DEFINED:
            _, failure = algebra.isolated(lambda: set_operators.as_set(algebra, self.value(arguments[0], scope)))
            return from_term(self.terms.not_(failure))
        if op is Op.ASSERT:
            algebra.require(self.truth(arguments[0], scope))
            return TRUE
        if op is Op.SELECT_SEQ:
            test = self._invoke(arguments[1], scope)
            return function_operators.select(algebra, self.value(arguments[0], scope), lambda x: algebra.truth(test(x)))
        if op is Op.FOLD_SET:
            base, members = self.value(arguments[1], scope), self.value(arguments[2], scope)
            return binders.fold(algebra, self._invoke(arguments[0], scope), base, self._sortable(members, scope))
        return _refuse(expr, scope)

    def _sortable(self, values: Sym, scope: Scope) -> Sym:
        return values if LOOSELY in scope else self._comparing.sortable(values)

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
        cases = [(held, self.algebra.under(held, self.value, arm, scope)) for held, arm in arms]
        return function_operators.merge_lazily(self.algebra, cases)

    def _record(self, expr: s.Record, scope: Scope) -> Sym:
        fields = [(name, self.whole(field, scope)) for name, field in expr.fields]
        if expr.is_set:
            return set_operators.record_set(self.algebra, fields)
        return self.algebra.make_function({name: (self.terms.true, item) for name, item in fields})

    def _except(self, expr: s.Except, scope: Scope) -> Sym:
        function = self.value(expr.function, scope)
        keys = [self.whole(key, scope) for key in expr.path]
        look_up = None if LOOSELY in scope else self._comparing.contains

        def replace(depth: int, old: Sym) -> Sym:
            if depth == len(keys):
                return self.whole(expr.value, {**scope, expr.old: old})
            return function_operators.update(self.algebra, old, keys[depth], partial(replace, depth + 1), look_up)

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
        if outsider := outsider_of(expr):
            return self._outsider(outsider, scope)
        if restated := by_greatest_witness(expr):
            return self.value(restated, scope)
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

        if binder is Binder.EXISTS and may_miss_tag(expr.body):
            return from_term(algebra.some_defined(binders.rows(algebra, domains), lambda r: algebra.truth(body(r))))
        if binder is Binder.FORALL or binder is Binder.EXISTS:
            return from_term(
                binders.quantify(algebra, domains, lambda r: algebra.truth(body(r)), binder is Binder.FORALL)
            )
        if binder is Binder.CHOOSE:
            return binders.choose(algebra, self._sortable(domains[0], scope), test)
        if binder is Binder.MAP:
            return self._sortable(binders.image(algebra, domains, body), scope)
        if isinstance(domains[0], LazySet):
            filtered = Filtered(domains[0], self._later(expr, scope, test), self._most_members(expr, scope))
            return set_operators.eagerly(algebra, filtered)
        return algebra.settle(Filtered(domains[0], test))

    def _most_members(self, expr: s.Quantified, scope: Scope) -> int | None:
        """The `n` of `{part \\in S : Cardinality(part) <= n}`, if it is a known number."""
        match expr.body:
            case s.Builtin(
                op=Op.LE, arguments=(s.Builtin(op=Op.CARDINALITY, arguments=(s.ParameterRef() as part,)), n)
            ):
                if (part.parameter,) == expr.bindings[0].names and Closedness().is_closed(n):
                    most, failure = self.algebra.isolated(self.value, n, scope)
                    return max(most, 0) if type(most) is int and failure is self.terms.false else None
        return None

    def _outsider(self, outsider: Outsider, scope: Scope) -> Sym:
        listed = [self.algebra.settle(self.value(part, scope)) for part in outsider.listed]
        if any(type(members) is not frozenset for members in listed):
            raise Unsupported(NEEDS_SEVERAL)
        return outsider.value(*listed)

    def _lazily(self, expr: s.Expr, scope: Scope) -> Sym:
        """A function that has a name, or is applied at once, fails only at the keys where it is applied."""
        if type(expr) is s.Let or type(expr) is s.Labelled:
            return self._lazily(expr.body, self.let_scope(expr, scope) if type(expr) is s.Let else scope)
        if type(expr) is not s.Quantified or expr.binder is not Binder.FUNCTION:
            return self.value(expr, scope)
        domain, at = self._keyed(expr, scope, scope)
        if self.algebra.size(domain) <= MAX_TABULATED:
            table, failure = self.algebra.isolated(binders.tabulate, self.algebra, domain, at)
            if failure is self.terms.false:
                return table
        return LazyFunction(domain, self._later(expr, scope, at))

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


def _refuse(expr: s.Expr, scope: Scope) -> Sym:
    if type(expr) is s.Refused:
        raise Unsupported(f"{expr.construct} is not supported")
    if type(expr) is s.OpenConstant:
        raise Unsupported(f"the constant {expr.name} has no value")
    if type(expr) is s.Builtin and expr.op is Op.HOST:
        raise Unsupported("the interpreter alone can compute this operator")
    raise Unsupported("a temporal formula cannot be evaluated here")
