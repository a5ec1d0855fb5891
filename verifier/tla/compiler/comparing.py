"""The operators that compare values, each undefined where TLC stops at values of different kinds."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verifier.core.terms import Term
from verifier.tla.compiler import function_operators as functions
from verifier.tla.compiler import set_operators as sets
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.binders import quantify
from verifier.tla.compiler.clashes import Clashes
from verifier.tla.compiler.lazy_sets import Joined, is_listed
from verifier.tla.compiler.symbolic import Sym, from_term
from verifier.tla.syntax import Op


class Comparing:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra, self._clashes = algebra, Clashes(algebra)
        self.operators: dict[Op, Callable[..., Sym]] = {
            Op.EQ: lambda a, b: from_term(self._equal(a, b)),
            Op.NE: lambda a, b: from_term(algebra.terms.not_(self._equal(a, b))),
            Op.IN: lambda a, b: from_term(self.contains(b, a)),
            Op.NOT_IN: lambda a, b: from_term(algebra.terms.not_(self.contains(b, a))),
            Op.SUBSET_EQ: self._subset,
            Op.SET: lambda *members: self.sortable(sets.enumeration(algebra, *members)),
            Op.CUP: self._union,
            Op.CAP: partial(self._selection, sets.intersection),
            Op.MINUS: partial(self._selection, sets.difference),
            Op.UNION: self._union_of,
            Op.CARDINALITY: lambda values: sets.cardinality(algebra, self.sortable(values)),
            Op.MERGE: self._override,
        }

    def _forbid(self, clash: Term) -> None:
        self._algebra.require(self._algebra.terms.not_(clash))

    def _equal(self, a: Sym, b: Sym) -> Term:
        if type(a) is type(b) and type(a) in (int, str):  # tuning: a filter of messages makes many such tests
            return self._algebra.terms.boolean(a == b)
        self._forbid(self._clashes.between(a, b, is_equation=True))
        return self._algebra.equal(a, b)

    def contains(self, values: Sym, element: Sym) -> Term:
        values = sets.as_set(self._algebra, values)
        self._forbid(self._clashes.in_set(element, values))
        return self._algebra.contains(values, element)

    def sortable(self, values: Sym) -> Sym:
        """The set, which TLC has to sort. Only a list or a union can have members that clash."""
        values = sets.as_set(self._algebra, values)
        if is_listed(values) or type(values) is Joined:
            self._forbid(self._clashes.among(values))
        return values

    def _subset(self, a: Sym, b: Sym) -> Sym:
        a, b = sets.as_set(self._algebra, a), sets.as_set(self._algebra, b)
        self._forbid(self._clashes.within(a, b))
        if is_listed(b):
            return from_term(self._algebra.subset(a, b))
        return from_term(quantify(self._algebra, [a], lambda row: self._algebra.contains(b, *row), every=True))

    def _union(self, a: Sym, b: Sym) -> Sym:
        a, b = sets.as_set(self._algebra, a), sets.as_set(self._algebra, b)
        if is_listed(a) and is_listed(b):
            self._forbid(self._clashes.across(a, b))
        return sets.union(self._algebra, a, b)

    def _union_of(self, parts: Sym) -> Sym:
        union = sets.union_of(self._algebra, parts)
        return self.sortable(union) if is_listed(union) else union

    def _selection(self, operate: Callable[..., Sym], a: Sym, b: Sym) -> Sym:
        a, b = sets.as_set(self._algebra, a), sets.as_set(self._algebra, b)
        if not (is_listed(a) and is_listed(b)):
            return sets.eagerly(self._algebra, operate(self._algebra, a, b, self.contains))
        self._forbid(self._clashes.across(a, b))
        return operate(self._algebra, a, b)

    def _override(self, first: Sym, second: Sym) -> Sym:
        self._forbid(self._clashes.across(*(functions.domain(self._algebra, side) for side in (first, second))))
        return functions.override(self._algebra, first, second)
