"""The members of open sets, which may be any values: numbers, strings, model values, sets or functions.

A member is a scalar of an open sort. Uninterpreted functions say what kind of value it is, and what it holds. Each has
its plain meaning in every instance, so formulas over them are exact. Few axioms tie them down, which only assumes less.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, TypeAlias

from verifier.core.records import dataclass
from verifier.logic.arithmetic import ONE, equals, number_in
from verifier.logic.axioms.meaning import Meaning, Template
from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Sort, Symbol, Term, and_, boolean, ite, or_
from verifier.tla import values as concrete
from verifier.tla.quantified.supplies import Declared, Supply
from verifier.tla.quantified.values import ANY, UNSPECIFIED, Function, Plain, Set, Sym, flattened, is_member, merge

if TYPE_CHECKING:
    from verifier.tla.quantified.algebra import Algebra

Kind: TypeAlias = "Sort | type[Set] | type[Function]"  # BOOL or INT, if it is a sort


@dataclass(frozen=True)
class _Boxing(Meaning):
    unboxed: Symbol

    about = "a number is the same number as a member of an open set"

    def axioms(self, application: Term) -> Iterator[Term]:
        yield equals(self.unboxed(application), application.args[0])


class Members:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra, self._store = algebra, algebra.store
        self._as_number, self._of_number = self._symbol("as_number", INT), self._symbol("of_number", ANY)
        self._of_number.meaning = _Boxing(Template((), (), ()), self._as_number)
        # What each open sort was compared with, in order. The empty set stands for any set.
        self.met_sorts: dict[tuple[Sort, Sort], None] = {}
        self.met_values: dict[tuple[Sort, concrete.Value], None] = {}

    def _symbol(self, question: str, sort: Sort) -> Symbol:
        return self._store.symbol((Members, question), question, sort)

    def boxed(self, value: Term) -> Term:
        """The same value, as one that an open value can equal."""
        if value.sort is BOOL:
            return ite(value, self._algebra.atom(concrete.TRUE), self._algebra.atom(concrete.FALSE))
        return self._of_number(value) if value.sort is INT else value

    def _meeting(self, sort: Sort, value: Term) -> Term:
        if is_member(value):
            self.met_sorts[sort, value.sort] = None
        elif value.sort is INT:
            self.met_values[sort, 1 if (number := number_in(value)) is None else number] = None
        elif value in self._algebra.atoms:
            self.met_values[sort, self._algebra.atoms[value]] = None
        return self.boxed(value)

    def same(self, member: Term, value: Term) -> Term:
        return equals(member, self._meeting(member.sort, value))

    def set_of(self, sort: Sort, test: Callable[[Term], Term]) -> Set:
        """Any set at all: the values that pass the test."""

        def case(supply: Supply) -> tuple[Term, Sym]:
            member = supply.scalar(sort)
            return test(member), member

        def has(value: Plain) -> Term:
            if isinstance(value, Term):
                return test(self._meeting(sort, value))
            return self._algebra.some(whole, lambda member: self._algebra.equal(member, value))

        whole = Set(has, [case])
        return whole

    @property
    def everything(self) -> Set:
        return Set(lambda _: TRUE, self.set_of(ANY, lambda _: TRUE).cases)

    def unspecified(self, name: str, arguments: Sequence[Sym]) -> Sym:
        """Some value that depends on nothing but the arguments."""
        options = []
        for forms in product(*map(flattened, arguments)):
            unknowns = Declared(self._store, (name, UNSPECIFIED))
            for _, signature, scalars in forms:
                unknowns = unknowns.at(signature, scalars)
            options.append((and_(*(guard for guard, _, _ in forms)), unknowns.scalar(UNSPECIFIED)))
        return merge(options)

    def seen_as(self, value: Plain, kind: Kind) -> tuple[Term, Plain]:
        """Whether the value is of this kind, and what it is if so."""
        if not isinstance(value, Term):
            return boolean(type(value) is kind), value
        if not is_member(value):
            return boolean(value.sort is kind), value
        if kind is BOOL:
            is_true, is_false = (self.same(value, each) for each in (TRUE, FALSE))
            return or_(is_true, is_false), is_true
        if kind is INT:
            self._meeting(value.sort, ONE)
            number = self._as_number(value)
            return equals(value, self._of_number(number)), number
        if kind is Set:
            self.met_values[value.sort, frozenset()] = None
            return self._symbol("is_set", BOOL)(value), self._as_set(value)
        domain = self._as_set(self._symbol("domain", ANY)(value))
        return self._symbol("is_function", BOOL)(value), Function(domain, lambda key: self._at(value, key))

    def _as_set(self, member: Term) -> Set:
        return self.set_of(ANY, lambda element: self._symbol("holds", BOOL)(member, element))

    def _at(self, member: Term, key: Plain) -> Sym:
        values = Declared(self._store, (Members, "at"), (member,))
        forms = flattened(self.boxed(key) if isinstance(key, Term) else key)
        return merge([(guard, values.at(form, terms).scalar(ANY)) for guard, form, terms in forms])
