"""Equality, quantifiers and conversions on symbolic values, with the failures that they record."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import TypeVar

from verifier.logic.arithmetic import ONE, ZERO, at_most, between, equals, less, plus
from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Sort, Store, Term, and_, boolean, implies, not_, numeral, or_
from verifier.tla import values as concrete
from verifier.tla.quantified.failures import NO_FAILURE, Checks, Failure, any_of
from verifier.tla.quantified.members import Kind, Members
from verifier.tla.quantified.supplies import Bound, Supply
from verifier.tla.quantified.values import (
    ANY,
    NAME,
    NOTHING,
    TEXT,
    UNSPECIFIED,
    Case,
    Function,
    Plain,
    Set,
    Sym,
    Window,
    contains,
    is_member,
    merge,
    options_of,
    value_at,
)

T = TypeVar("T")
MOST_LISTED = 16  # a larger range or product is left to a quantifier


class Algebra:
    """A result is exact wherever the expression is defined. Closures record no failures: their makers do that."""

    def __init__(self) -> None:
        self.store = Store()
        self.members = Members(self)
        self.checks = Checks.ALL
        self.atoms: dict[Term, str | concrete.ModelValue | concrete.Boolean] = {}
        self.numbers: dict[Sym, Term] = {}  # of each member of a set that is known by numbering its members
        self.premises: dict[str, None] = {}  # what the formulas so far take for granted
        self.compared: set[frozenset[Sort]] = set()  # the sorts in each comparison that they take to be defined
        self._failures: list[Failure] = []
        self._spare: dict[Case, list[tuple[Bound, Term, Sym]]] = {}
        self._records = cache(self._record)

    @contextmanager
    def checking(self, checks: Checks) -> Iterator[None]:
        outer, self.checks = self.checks, checks
        try:
            yield
        finally:
            self.checks = outer

    @property
    def records(self) -> bool:
        """Whether it is worth working out where evaluation may fail."""
        return self.checks in (Checks.ALL, Checks.NO_KINDS)

    def fail(self, condition: Term) -> None:
        if self.records:
            self.record(Failure(condition))

    def record(self, failure: Failure) -> None:
        if failure != NO_FAILURE:
            self._failures.append(failure if self.records else Failure(certain=failure.certain))

    def isolated(self, work: Callable[[], T]) -> tuple[T, Failure]:
        """The result, and where it is undefined."""
        outer, self._failures = self._failures, []
        try:
            return work(), any_of(self._failures)
        finally:
            self._failures = outer

    def under(self, guard: Term, work: Callable[[], T]) -> T:
        """For work that is done only if the guard is true."""
        result, failure = self.isolated(work)
        self.record(failure.when(guard))
        return result

    def attempted(self, work: Callable[[], T]) -> T:
        """For work that may be given up, which then leaves no failures behind."""
        return self.under(TRUE, work)

    def quietly(self, work: Callable[[Sym], T]) -> Callable[[Sym], T]:
        done: dict[Sym, T] = {}

        def quiet(value: Sym) -> T:
            if value not in done:
                with self.checking(Checks.NONE):
                    done[value] = self.isolated(partial(work, value))[0]
            return done[value]

        return quiet

    def _narrowed(self, value: Sym, kind: Kind) -> Sym:
        if type(value) is kind or (isinstance(value, Term) and value.sort is kind):
            return value
        options = [(guard, *self.members.seen_as(option, kind), option) for guard, option in options_of(value)]
        misfits = (and_(guard, not_(fits)) for guard, fits, _, option in options if not _is_unspecified(option))
        self.fail(or_(*misfits) if options else TRUE)
        return merge([(guard if _is_unspecified(x) else and_(guard, fits), seen) for guard, fits, seen, x in options])

    def _term(self, value: Sym, sort: Sort, otherwise: Term) -> Term:
        narrowed = self._narrowed(value, sort)
        return narrowed if isinstance(narrowed, Term) else otherwise

    def as_truth(self, value: Sym) -> Term:
        return self._term(value, BOOL, FALSE)

    def as_number(self, value: Sym) -> Term:
        return self._term(value, INT, ZERO)

    def as_set(self, value: Sym) -> Set:
        narrowed = self._narrowed(value, Set)
        return narrowed if isinstance(narrowed, Set) else self.listed([])

    def with_function(self, value: Sym, work: Callable[[Function], Sym]) -> Sym:
        functions = options_of(self._narrowed(value, Function))
        return merge([(g, self.under(g, partial(work, each))) for g, each in functions if isinstance(each, Function)])

    def applied(self, value: Sym, key: Sym) -> Sym:
        def apply(function: Function) -> Sym:
            if isinstance(key, Term) and function.entries and key in function.entries:
                return function.entries[key]
            is_inside = contains(function.domain, key)
            self.fail(not_(is_inside))
            return NOTHING if is_inside is FALSE else value_at(function, key)

        def at(option: Plain) -> Sym:
            is_free = isinstance(option, Term) and option.sort is UNSPECIFIED
            return self.members.unspecified("at", [option, key]) if is_free else self.with_function(option, apply)

        options = options_of(value)
        return (
            merge([(g, self.under(g, partial(at, x))) for g, x in options])
            if options
            else self.with_function(value, apply)
        )

    def every(self, domain: Set, test: Callable[[Sym], Term]) -> Term:
        """Undefined if the test is undefined for any member, whatever the order in which they might be tried."""
        parts = []
        for case in domain.cases:
            with self.arbitrary(case) as (variables, guard, member):
                if guard is not FALSE:
                    holds, failure = self.isolated(partial(test, member))
                    self.record(failure.when(guard).changed(variables.exists))
                    parts.append(variables.forall(implies(guard, holds)))
        return and_(*parts)

    @contextmanager
    def arbitrary(self, case: Case) -> Iterator[tuple[Bound, Term, Sym]]:
        """A member and its guard, over variables that the caller must bind before it is done.

        The member is lent again afterwards, so that what was worked out for it is found again. Soundness: it is never
        lent twice at once, so no binder captures another's variables.
        """
        if spare := self._spare.setdefault(case, []):
            lent = spare.pop()
        else:
            lent = (variables := Bound(self.store)), *case(variables)
        try:
            yield lent
        finally:
            spare.append(lent)

    def some(self, domain: Set, test: Callable[[Sym], Term]) -> Term:
        return not_(self.every(domain, lambda member: not_(test(member))))

    def total(self, domain: Set, work: Callable[[Sym], T]) -> Callable[[Sym], T]:
        """Requires the work to be defined on all of the domain, and gives it as a closure."""

        def attempt(member: Sym) -> Term:
            work(member)
            return TRUE

        if self.checks is not Checks.NONE:
            self.every(domain, attempt)
        return self.quietly(work)

    def is_subset(self, small: Set, large: Set) -> Term:
        if small.bounds and large.bounds and small is not large:
            (low, high), (least, most) = small.bounds, large.bounds
            return or_(less(high, low), and_(at_most(least, low), at_most(high, most)))
        return TRUE if small is large else self.every(small, partial(contains, large))

    def equal(self, left: Sym, right: Sym) -> Term:
        if left is right:
            return TRUE
        pairs = [(and_(a, b), one, other) for a, one in options_of(left) for b, other in options_of(right)]
        return or_(*(and_(guard, self._equal(one, other)) for guard, one, other in pairs if guard is not FALSE))

    def _equal(self, left: Plain, right: Plain) -> Term:
        if isinstance(left, Term) and isinstance(right, Term) and left.sort is right.sort:
            return equals(left, right)
        for member, other in (left, right), (right, left):
            if isinstance(member, Term) and is_member(member):
                if isinstance(other, Term):
                    return self.members.same(member, other)
                is_alike, seen = self.members.seen_as(member, type(other))
                return and_(is_alike, self._equal(seen, other))
        if isinstance(left, Set) and isinstance(right, Set):
            return and_(self.is_subset(left, right), self.is_subset(right, left))
        if isinstance(left, Function) and isinstance(right, Function):
            if (alike := self.same_domains(left, right)) is FALSE:
                return FALSE
            keys = (left if right.entries is None else right).domain
            return and_(alike, self.every(keys, lambda key: self.equal(value_at(left, key), value_at(right, key))))
        return FALSE

    def same_domains(self, left: Function, right: Function) -> Term:
        if left.entries is not None and right.entries is not None:
            return boolean(left.entries.keys() == right.entries.keys())
        one, other = known_length(left), known_length(right)
        return equals(one, other) if one and other else self.equal(left.domain, right.domain)

    def listed(self, members: Sequence[Sym]) -> Set:
        def case(member: Sym, _: Supply) -> tuple[Term, Sym]:
            return TRUE, member

        return Set(
            lambda value: or_(*(self.equal(value, member) for member in members)),
            [partial(case, member) for member in members],
        )

    def integers(self, test: Callable[[Term], Term]) -> Set:
        def case(supply: Supply) -> tuple[Term, Sym]:
            member = supply.scalar(INT)
            return test(member), member

        def has(value: Plain) -> Term:
            is_number, number = self.members.seen_as(value, INT)
            return and_(is_number, test(number)) if is_number is not FALSE and isinstance(number, Term) else FALSE

        return Set(has, [case], [case])

    def interval(self, low: Term, high: Term) -> Set:
        found = self.integers(lambda number: between(low, number, high))
        if low.is_literal and high.is_literal and high.head - low.head < MOST_LISTED:
            found = Set(found.contains, self.listed(list(map(numeral, range(low.head, high.head + 1)))).cases)
        found.bounds = low, high
        return found

    def lookup(self, pairs: Sequence[tuple[Sym, Sym]]) -> Function:
        """The keys must differ."""
        domain = self.listed([key for key, _ in pairs])
        return Function(domain, lambda wanted: merge([(self.equal(wanted, key), value) for key, value in pairs]))

    def record_of(self, entries: Mapping[Term, Sym]) -> Function:
        """The same entries give the same object, so that what is worked out for it is found again."""
        return self._records(tuple(entries.items()))

    def _record(self, pairs: Sequence[tuple[Term, Sym]]) -> Function:
        entries, function = dict(pairs), self.lookup(pairs)
        if entries.keys() == set(map(numeral, range(1, len(entries) + 1))):
            function.domain.bounds = ONE, numeral(len(entries))

        def at(key: Plain) -> Sym:
            return entries[key] if isinstance(key, Term) and key in entries else function.at(key)

        return Function(function.domain, at, entries)

    def tuple_of(self, items: Sequence[Sym]) -> Function:
        return self.record_of({numeral(place): item for place, item in enumerate(items, 1)})

    def sequence(self, length: Term, item: Callable[[Term], Sym], offset: Term = ZERO) -> Function:
        """The length must not be negative."""
        if length.is_literal and length.head <= MOST_LISTED:
            return self.tuple_of([item(plus(offset, numeral(place))) for place in range(1, length.head + 1)])

        def at(key: Plain) -> Sym:
            is_number, number = self.members.seen_as(key, INT)
            return item(plus(number, offset)) if is_number is not FALSE and isinstance(number, Term) else NOTHING

        window = Window(offset, length, item, lambda other: self.sequence(other.length, other.item, other.offset))
        return Function(self.interval(ONE, length), at, window=window)

    def atom(self, value: str | concrete.ModelValue | concrete.Boolean) -> Term:
        """A truth value is an atom only where it meets an open value."""
        sort = (
            TEXT if isinstance(value, str) else self._sort_of(value) if isinstance(value, concrete.ModelValue) else ANY
        )
        term = self.store.symbol((sort, value), str(value), sort, is_atom=True)()
        self.atoms[term] = value
        return term

    def _sort_of(self, value: concrete.ModelValue) -> Sort:
        """TLC gives `A_1` the type A, and compares it only with that type's model values and with untyped ones."""
        return self.store.sort((NAME, value.letter), f"{NAME.name}{value.letter}") if value.letter else NAME

    def literal(self, value: concrete.Value) -> Sym:
        if isinstance(value, concrete.Boolean):
            return boolean(value is concrete.TRUE)
        if isinstance(value, int):
            return numeral(value)
        if isinstance(value, str | concrete.ModelValue):
            return self.atom(value)
        if isinstance(value, frozenset):
            return self.listed([self.literal(member) for member in concrete.ordered(value)])
        items = concrete.pairs_of(value)
        pairs = [(self.literal(key), self.literal(items[key])) for key in concrete.ordered(items)]
        entries = {key: item for key, item in pairs if isinstance(key, Term)}
        return self.record_of(entries) if len(entries) == len(pairs) else self.lookup(pairs)


def known_length(function: Function) -> Term | None:
    """That of a sequence or a tuple."""
    if function.window:
        return function.window.length
    return function.domain.bounds[1] if function.entries is not None and function.domain.bounds else None


def _is_unspecified(value: Plain) -> bool:
    return isinstance(value, Term) and value.sort is UNSPECIFIED
