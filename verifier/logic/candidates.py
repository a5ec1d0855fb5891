"""A model of ground formulas, in which quantified ones are evaluated over the values that it happens to have."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

from verifier.logic.terms import BOOL, QUANTIFIERS, Op, Symbol, Term, operands

MOST_STEPS = 50_000  # Tuning: of one search for the bindings that break a formula

Value = Hashable  # a number, a truth value, or the solver's name for an element; None if the model does not say
Binding = dict[Term, Value]
Domain = Callable[[Term], Mapping[Value, Term]]  # the values of a variable, each with a term that has it
_Evaluate = Callable[[Binding], Value]
_OPERATIONS: dict[Op, Callable[[int, int], Value]] = {
    Op.EQUALS: operator.eq,
    Op.AT_MOST: operator.le,
    Op.TIMES: operator.mul,
    Op.DIVIDE: lambda a, b: a // b if b > 0 else None,
    Op.MODULO: lambda a, b: a % b if b > 0 else None,
}


class _Stage(NamedTuple):
    """One step in binding a quantifier's variables."""

    source: Term  # a variable, or an application that has to be in the model
    tests: Sequence[_Evaluate]  # the parts of the body that can be evaluated after it


class Candidate:
    """A predicate is false unless the model says otherwise. Other gaps make a formula None, which is not true."""

    def __init__(self, domain: Domain) -> None:
        """`domain` is for the quantifiers inside a formula."""
        self._domain, self._steps = domain, 0
        self._tables: dict[Symbol, dict[tuple[Value, ...], Value]] = {}
        self._evaluator, self._plan = cache(self._compiled), cache(self._planned)

    def load(self, values: Iterable[tuple[Term, Value]]) -> None:
        """Takes the values of ground applications, each after those inside it."""
        for table in self._tables.values():
            table.clear()
        for term, value in values:
            self._tables.setdefault(term.head, {})[tuple([self.value(each) for each in term.args])] = value

    def value(self, ground: Term) -> Value:
        return self._evaluator(ground)({})

    def breaking(self, universal: Term, domain: Domain) -> Iterator[Binding]:
        self._steps = 0
        return self._search(universal, {}, domain)

    def _search(self, quantifier: Term, outer: Binding, domain: Domain) -> Iterator[Binding]:
        """The bindings for which the body of a `forall` is not true, or that of an `exists` is."""
        plan, is_universal = self._plan(quantifier), quantifier.op is Op.FORALL
        domains = {each: domain(each) for each in quantifier.head}

        def search(place: int, binding: Binding) -> Iterator[Binding]:
            source, tests = plan[place]
            for extended in self._extensions(source, binding, domains):
                self._steps += 1
                if self._steps > MOST_STEPS:
                    return
                for test in tests:
                    if bool(test(extended)) is is_universal:
                        break
                else:
                    yield from search(place + 1, extended) if place + 1 < len(plan) else [extended]

        return search(0, {each: value for each, value in outer.items() if each not in domains})

    def _extensions(
        self, source: Term, binding: Binding, domains: Mapping[Term, Mapping[Value, Term]]
    ) -> Iterator[Binding]:
        if source.op is Op.VARIABLE:
            yield from ({**binding, source: value} for value in domains[source])
            return
        is_new = [each.op is Op.VARIABLE and each not in binding for each in source.args]
        new = [(at, each, domains[each]) for at, each in enumerate(source.args) if is_new[at]]
        known = [(at, self._evaluator(each)(binding)) for at, each in enumerate(source.args) if not is_new[at]]
        for row, value in self._tables.get(source.head, {}).items():
            if (value is not False or source.head.meaning) and all(row[at] == wanted for at, wanted in known):
                extended = dict(binding)
                if all(extended.setdefault(each, row[at]) == row[at] and row[at] in values for at, each, values in new):
                    yield extended

    def _planned(self, quantifier: Term) -> list[_Stage]:
        """Binds variables from the predicates that have to be true, as far as it can. Cheap tests come first."""
        (body, *triggers), is_universal = quantifier.args, quantifier.op is Op.FORALL
        waiting = sorted(operands(Op.OR if is_universal else Op.AND, body), key=lambda each: (each.height, each.size))
        literals = [each.args[0] for each in waiting if each.op is Op.NOT] if is_universal else waiting
        atoms, bound, plan = [each for each in literals if each.op is Op.APPLY], set(quantifier.free), []
        while unbound := [each for each in quantifier.head if each not in bound]:
            usable = (
                atom
                for atom in (*triggers, *atoms)
                if not atom.free <= bound and all(each.op is Op.VARIABLE or each.free <= bound for each in atom.args)
            )
            blocking = (each.free - bound for each in waiting if each.op is Op.NOT and each.free - bound)
            nearest = min(blocking, key=len, default=set(unbound))
            default = next(each for each in unbound if each in nearest)
            source = max(usable, key=lambda atom: (atom in triggers, len(atom.args)), default=default)
            bound |= source.free
            plan.append(_Stage(source, [self._evaluator(each) for each in waiting if each.free <= bound]))
            waiting = [each for each in waiting if not each.free <= bound]
        return plan

    def _compiled(self, term: Term) -> _Evaluate:
        if term.op is Op.VARIABLE:
            return operator.itemgetter(term)
        if term.op is Op.LITERAL:
            return lambda _: term.head
        if term.op in QUANTIFIERS:
            return lambda binding: (
                (next(self._search(term, binding, self._domain), None) is None) is (term.op is Op.FORALL)
            )
        args = [self._evaluator(each) for each in term.args]
        match term.op:
            case Op.APPLY:
                table, missing = self._tables.setdefault(term.head, {}), False if term.sort is BOOL else None
                return lambda binding: table.get(tuple([arg(binding) for arg in args]), missing)
            case Op.NOT:
                return lambda binding: None if (value := args[0](binding)) is None else not value
            case Op.AND | Op.OR:
                join = all if term.op is Op.AND else any
                return lambda binding: join(arg(binding) for arg in args)
            case Op.ITE:
                return lambda binding: args[1 if args[0](binding) else 2](binding)

        def computed(binding: Binding) -> Value:
            values: list[Any] = [arg(binding) for arg in args]
            if None in values:
                return None
            if term.op is not Op.LINEAR:
                return _OPERATIONS[term.op](*values)
            total: int = term.head[0] + sum(map(prod, zip(term.head[1:], values, strict=True)))
            return total

        return computed
