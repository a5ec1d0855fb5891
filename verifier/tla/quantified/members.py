"""The members of open sets, which may be any values: numbers, strings, model values, sets or functions.

A member is a scalar of an open sort. Uninterpreted functions say what kind of value it is, and what it holds. Each has
its plain meaning in every instance, so formulas over them are exact. Few axioms tie them down, which only assumes less.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from verifier.tla import values as concrete
from verifier.tla.quantified.formulas import (
    ANY,
    BOOL,
    FALSE,
    INT,
    TRUE,
    equals,
    first_of,
    is_open,
    number_in,
    or_,
    quantified,
)
from verifier.tla.quantified.symbols import Declared, Supply
from verifier.tla.quantified.values import Function, Plain, Scalar, Set, Sym, flattened, integer, merge, truth_value

if TYPE_CHECKING:
    from verifier.tla.quantified.algebra import Algebra

Kind: TypeAlias = "str | type[Set] | type[Function]"  # BOOL or INT, if it is a sort


def is_member(value: Sym) -> bool:
    return isinstance(value, Scalar) and is_open(value.sort)


class Members:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra, self._symbols = algebra, algebra.symbols
        self.may_clash = False  # whether one was compared with what it need not be comparable with
        # What each open sort was compared with, in order. The empty set stands for any set.
        self.met_sorts: dict[tuple[str, str], None] = {}
        self.met_values: dict[tuple[str, concrete.Value], None] = {}

    def _asked(self, question: str, sort: str, *about: Scalar) -> Scalar:
        return self._symbols.function((Members, question), question, about, sort)

    def boxed(self, value: Scalar) -> Scalar:
        """The same value, as one that an open value can equal."""
        if value.sort == BOOL:
            true, false = (self._symbols.atom(each).term for each in (concrete.TRUE, concrete.FALSE))
            return Scalar(ANY, first_of([(value.term, true), (TRUE, false)]))
        if value.sort != INT:
            return value
        member = self._asked("of_number", ANY, value)
        number = value if number_in(value.term) is not None else Scalar(INT, "?0")
        back = self._asked("as_number", INT, self._asked("of_number", ANY, number))
        self._symbols.facts[member.term] = quantified("forall", {"?0": INT}, equals(back.term, number.term))
        return member

    def _meeting(self, sort: str, value: Scalar) -> Scalar:
        if is_open(value.sort):
            self.met_sorts[sort, value.sort] = None
        elif value.sort == INT:
            self.met_values[sort, 1 if (number := number_in(value.term)) is None else number] = None
        elif value.term in self._symbols.atoms:
            self.met_values[sort, self._symbols.atoms[value.term]] = None
        boxed = self.boxed(value)
        self._symbols.unite(sort, boxed.sort)
        return boxed

    def same(self, member: Scalar, value: Scalar) -> str:
        return equals(member.term, self._meeting(member.sort, value).term)

    def set_of(self, sort: str, test: Callable[[Scalar], str]) -> Set:
        """Any set at all: the values that pass the test."""

        def case(supply: Supply) -> tuple[str, Sym]:
            member = supply.scalar(sort)
            return test(member), member

        def has(value: Plain) -> str:
            if isinstance(value, Scalar):
                return test(self._meeting(sort, value))
            return self._algebra.some(whole, lambda member: self._algebra.equal(member, value))

        whole = Set(has, [case])
        return whole

    def seen_as(self, value: Plain, kind: Kind) -> tuple[str, Plain]:
        """Whether the value is of this kind, and what it is if so."""
        if not isinstance(value, Scalar):
            return (TRUE if type(value) is kind else FALSE), value
        if not is_open(value.sort):
            return (TRUE if value.sort == kind else FALSE), value
        if kind == BOOL:
            is_true, is_false = (self.same(value, truth_value(each)) for each in (TRUE, FALSE))
            return or_(is_true, is_false), truth_value(is_true)
        if kind == INT:
            self._meeting(value.sort, integer(1))
            number = self._asked("as_number", INT, value)
            return equals(value.term, self._asked("of_number", ANY, number).term), number
        if kind is Set:
            self.met_values[value.sort, frozenset()] = None
            return self._asked("is_set", BOOL, value).term, self._as_set(value)
        domain = self._as_set(self._asked("domain", ANY, value))
        return self._asked("is_function", BOOL, value).term, Function(domain, lambda key: self._at(value, key))

    def _as_set(self, member: Scalar) -> Set:
        return self.set_of(ANY, lambda element: self._asked("holds", BOOL, member, element).term)

    def _at(self, member: Scalar, key: Plain) -> Sym:
        values = Declared(self._symbols, (Members, "at"), (member,))
        forms = flattened(self.boxed(key) if isinstance(key, Scalar) else key)
        return merge([(guard, values.at(form, terms).scalar(ANY)) for guard, form, terms in forms])
