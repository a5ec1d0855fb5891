"""Stores the members of a set that are too many to have a bit each, such as records with unbounded integers.

Each slot holds one member. The slots in use come first, in ascending order of their variables, and the others hold
defaults. So a set is stored in exactly one way. A member that finds no free slot is a misfit, like any other.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from verifier.core.terms import Term
from verifier.core.walk import Assignment, default_value
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.symbolic import CONCRETE, Guarded, Sym
from verifier.tla.values import Value

if TYPE_CHECKING:
    from verifier.tla.compiler.layout import Layout, Writes

Row = list[Term]  # whether a slot is in use, and then the variables of its member


class Slots:
    def __init__(self, algebra: Algebra, slots: Sequence[tuple[Term, Layout]]) -> None:
        """Each slot is the flag that it is in use, and the layout of its member. All have one shape."""
        self._algebra, self._terms, self._first = algebra, algebra.terms, slots[0][1]
        self._layouts = [layout for _, layout in slots]
        self._rows = [[is_used, *layout.variables] for is_used, layout in slots]
        self._empty = [self._terms.constant_like(each, default_value(each)) for each in self._rows[0]]
        self.members: list[Guarded] = [(is_used, layout.value) for is_used, layout in slots]
        self._places = {id(member): place for place, (_, member) in enumerate(self.members)}

    def holds(self, member: Sym) -> bool:
        """Whether this is the very value of one of the slots."""
        return type(member) not in CONCRETE and id(member) in self._places

    def wellformed(self) -> Term:
        terms = self._terms
        unused = (terms.or_(row[0], self._same(row, self._empty)) for row in self._rows)
        ascending = (terms.implies(b[0], terms.and_(a[0], self._less(a, b))) for a, b in pairwise(self._rows))
        return terms.and_(*unused, *ascending, *(layout.wellformed() for layout in self._layouts))

    def fill(self, members: Collection[Value], assignment: Assignment) -> bool:
        """Assigns the slots in use for these plain values. False if they do not fit."""
        rows = []
        for member in members:
            row = {variable: default_value(variable) for variable in self._first.variables}
            if not self._first.fill(member, row):
                return False
            rows.append([1, *row.values()])
        for variables, values in zip(self._rows, sorted(rows), strict=False):
            assignment.update(zip(variables, values, strict=True))
        return len(rows) <= len(self._rows)

    def store(self, members: Sequence[Guarded], writes: Writes) -> Term:
        """Removes the members that go and then inserts the new ones. Returns where they do not fit."""
        terms, rows = self._terms, list(self._rows)
        stays = [terms.false] * len(rows)
        for held, member in members:
            if self.holds(member):
                stays[self._places[id(member)]] = terms.or_(stays[self._places[id(member)]], held)
        for place in reversed(range(len(rows))):
            goes = terms.and_(self._rows[place][0], terms.not_(stays[place]))
            shifted = zip(rows[place:], [*rows[place + 1 :], self._empty], strict=True)
            rows[place:] = [self._either(goes, after, row) for row, after in shifted]
        if all(stay is terms.false for stay in stays):
            rows = [self._empty] * len(rows)
        misfits = [self._insert(rows, held, member) for held, member in members if not self.holds(member)]
        for variables, row in zip(self._rows, rows, strict=True):
            writes.update((variable, new) for variable, new in zip(variables, row, strict=True) if new is not variable)
        return terms.any(misfits)

    def _insert(self, rows: list[Row], held: Term, member: Sym) -> Term:
        terms, writes = self._terms, dict[Term, Term]()
        misfit = self._algebra.under(held, self._first.store, member, writes) or terms.false
        new = [terms.true, *(writes.get(variable, variable) for variable in self._first.variables)]
        is_new = terms.and_(held, *(terms.not_(self._same(row, new)) for row in rows))
        overflows = terms.and_(is_new, rows[-1][0])
        arriving = new
        for place, row in enumerate(rows):
            is_before = terms.and_(row[0], self._less(row, new))
            rows[place] = self._either(terms.and_(is_new, terms.not_(is_before)), arriving, row)
            arriving = self._either(is_before, new, row)
        return terms.or_(terms.and_(held, misfit), overflows)

    def _either(self, condition: Term, a: Row, b: Row) -> Row:
        return [self._terms.ite(condition, x, y) for x, y in zip(a, b, strict=True)]

    def _same(self, a: Row, b: Row) -> Term:
        return self._terms.all(map(self._terms.eq, a, b))

    def _less(self, a: Row, b: Row) -> Term:
        terms = self._terms
        less = terms.false
        for x, y in zip(a[:0:-1], b[:0:-1], strict=True):
            smaller = terms.and_(terms.not_(x), y) if x.is_bool else terms.lt(x, y)
            less = terms.or_(smaller, terms.and_(terms.eq(x, y), less))
        return less
