"""Equality, quantifiers and conversions on symbolic values, and the record of where evaluation is undefined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from verifier.tla import values as concrete
from verifier.tla.quantified.formulas import BOOL, FALSE, INT, TRUE, and_, boolean, equals, implies, not_, or_
from verifier.tla.quantified.members import Kind, Members, is_member
from verifier.tla.quantified.symbols import Bound, Supply, Symbols
from verifier.tla.quantified.values import (
    NOTHING,
    Function,
    Plain,
    Scalar,
    Set,
    Sym,
    contains,
    integer,
    merge,
    options_of,
    truth_value,
    value_at,
)

T = TypeVar("T")


class Algebra:
    """A result is exact unless a recorded failure is true. Closures record none: their makers answer for them."""

    def __init__(self, checks_kinds: bool) -> None:
        self.symbols = Symbols()
        self.members = Members(self)
        self.checks_kinds = checks_kinds
        self._failures: list[str] = []

    @contextmanager
    def ignoring_kinds(self) -> Iterator[None]:
        """Comparing values of different kinds is no failure in here. They are unequal."""
        outer, self.checks_kinds = self.checks_kinds, False
        try:
            yield
        finally:
            self.checks_kinds = outer

    def fail(self, condition: str) -> None:
        self._failures.append(condition)

    def isolated(self, work: Callable[[], T]) -> tuple[T, str]:
        """The result, and the condition under which it is undefined."""
        outer, self._failures = self._failures, []
        try:
            return work(), or_(*self._failures)
        finally:
            self._failures = outer

    def under(self, guard: str, work: Callable[[], T]) -> T:
        """For work that is done only if the guard is true."""
        result, failure = self.isolated(work)
        self.fail(and_(guard, failure))
        return result

    def quietly(self, work: Callable[[Sym], T]) -> Callable[[Sym], T]:
        def quiet(value: Sym) -> T:
            with self.ignoring_kinds():
                return self.isolated(partial(work, value))[0]

        return quiet

    def _narrowed(self, value: Sym, kind: Kind) -> Sym:
        options = [(guard, *self.members.seen_as(option, kind)) for guard, option in options_of(value)]
        self.fail(or_(*(and_(guard, not_(fits)) for guard, fits, _ in options)) if options else TRUE)
        return merge([(and_(guard, fits), seen) for guard, fits, seen in options])

    def _term(self, value: Sym, sort: str, otherwise: str) -> str:
        narrowed = self._narrowed(value, sort)
        return narrowed.term if isinstance(narrowed, Scalar) else otherwise

    def as_truth(self, value: Sym) -> str:
        return self._term(value, BOOL, FALSE)

    def as_number(self, value: Sym) -> str:
        return self._term(value, INT, "0")

    def as_set(self, value: Sym) -> Set:
        narrowed = self._narrowed(value, Set)
        return narrowed if isinstance(narrowed, Set) else self.listed([])

    def with_function(self, value: Sym, work: Callable[[Function], Sym]) -> Sym:
        functions = options_of(self._narrowed(value, Function))
        return merge([(g, self.under(g, partial(work, each))) for g, each in functions if isinstance(each, Function)])

    def apply(self, key: Sym, function: Function) -> Sym:
        is_inside = contains(function.domain, key)
        self.fail(not_(is_inside))
        return NOTHING if is_inside == FALSE else value_at(function, key)

    def every(self, domain: Set, test: Callable[[Sym], str]) -> str:
        """Undefined if the test is undefined for any member, whatever the order in which they might be tried."""
        parts = []
        for case in domain.cases:
            variables = Bound(self.symbols)
            guard, member = case(variables)
            if guard != FALSE:
                holds, failure = self.isolated(partial(test, member))
                self.fail(variables.exists(and_(guard, failure)))
                parts.append(variables.forall(implies(guard, holds)))
        return and_(*parts)

    def some(self, domain: Set, test: Callable[[Sym], str]) -> str:
        return not_(self.every(domain, lambda member: not_(test(member))))

    def total(self, domain: Set, work: Callable[[Sym], T]) -> Callable[[Sym], T]:
        """Requires the work to be defined on all of the domain, and gives it as a closure."""

        def attempt(member: Sym) -> str:
            work(member)
            return TRUE

        self.every(domain, attempt)
        return self.quietly(work)

    def is_subset(self, small: Set, large: Set) -> str:
        return TRUE if small is large else self.every(small, partial(contains, large))

    def equal(self, left: Sym, right: Sym) -> str:
        if left is right:
            return TRUE
        pairs = [(and_(a, b), one, other) for a, one in options_of(left) for b, other in options_of(right)]
        return or_(*(and_(guard, self._equal(one, other)) for guard, one, other in pairs))

    def _equal(self, left: Plain, right: Plain) -> str:
        if isinstance(left, Scalar) and isinstance(right, Scalar) and left.sort == right.sort:
            return equals(left.term, right.term)
        for member, other in (left, right), (right, left):
            if isinstance(member, Scalar) and is_member(member):
                if isinstance(other, Scalar):
                    return self.members.same(member, other)
                is_alike, seen = self.members.seen_as(member, type(other))
                return and_(is_alike, self._equal(seen, other))
        if isinstance(left, Set) and isinstance(right, Set):
            return and_(self.is_subset(left, right), self.is_subset(right, left))
        if isinstance(left, Function) and isinstance(right, Function):
            if (alike := self.equal(left.domain, right.domain)) == FALSE:
                return FALSE
            keys = (left if right.entries is None else right).domain
            return and_(alike, self.every(keys, lambda key: self.equal(value_at(left, key), value_at(right, key))))
        return FALSE

    def listed(self, members: Sequence[Sym]) -> Set:
        def case(member: Sym, _: Supply) -> tuple[str, Sym]:
            return TRUE, member

        return Set(
            lambda value: or_(*(self.equal(value, member) for member in members)),
            [partial(case, member) for member in members],
        )

    def lookup(self, pairs: Sequence[tuple[Sym, Sym]]) -> Function:
        """The keys must differ."""
        domain = self.listed([key for key, _ in pairs])
        return Function(domain, lambda wanted: merge([(self.equal(wanted, key), value) for key, value in pairs]))

    def record(self, entries: Mapping[Scalar, Sym]) -> Function:
        function = self.lookup(list(entries.items()))
        return Function(function.domain, function.at, entries)

    def tuple_of(self, items: Sequence[Sym]) -> Function:
        return self.record({integer(place): item for place, item in enumerate(items, 1)})

    def literal(self, value: concrete.Value) -> Sym:
        if isinstance(value, concrete.Boolean):
            return truth_value(boolean(value is concrete.TRUE))
        if isinstance(value, int):
            return integer(value)
        if isinstance(value, str | concrete.ModelValue):
            return self.symbols.atom(value)
        if isinstance(value, frozenset):
            return self.listed([self.literal(member) for member in concrete.ordered(value)])
        items = concrete.pairs_of(value)
        pairs = [(self.literal(key), self.literal(items[key])) for key in concrete.ordered(items)]
        entries = {key: item for key, item in pairs if isinstance(key, Scalar)}
        return self.record(entries) if len(entries) == len(pairs) else self.lookup(pairs)
