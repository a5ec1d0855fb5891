"""Sets that are described rather than listed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import inf, prod
from typing import Any

from verifier.core.records import dataclass
from verifier.core.terms import Term
from verifier.tla.compiler.algebra import MAX_MEMBERS, Algebra
from verifier.tla.compiler.symbolic import Entry, Guarded, Kind, LazySet, Sym, SymMap
from verifier.tla.values import function

LISTED_RANGE = 4096  # a longer range stays a description


class _OfOneKind(LazySet):
    kind: Kind

    def contains(self, algebra: Algebra, element: Sym) -> Term:
        condition, part = algebra.part(element, self.kind)
        found = algebra.under(condition, self.has, algebra, part)
        return algebra.terms.false if found is None else algebra.terms.and_(condition, found)

    def has(self, algebra: Algebra, element: Sym) -> Term:
        raise NotImplementedError


def _all_within(algebra: Algebra, checks: Iterable[tuple[Term, Sym, Sym]]) -> Term:
    """Each item, where its condition is true, is in its set."""
    lookups = ((present, (within, item)) for present, item, within in checks if present is not algebra.terms.false)
    return algebra.short_circuit(lookups, lambda lookup: algebra.contains(*lookup), every=True)


@dataclass(eq=False)
class Interval(_OfOneKind):
    """`lo..hi`, where an end that is None is open."""

    lo: Term | None
    hi: Term | None
    kind = Kind.INTEGER

    @property
    def bounds(self) -> tuple[float, float]:
        return self.lo.lo if self.lo else -inf, self.hi.hi if self.hi else inf

    def has(self, algebra: Algebra, element: Sym) -> Term:
        terms, number = algebra.terms, algebra.number(element)
        above = terms.le(self.lo, number) if self.lo else terms.true
        return terms.and_(above, terms.le(number, self.hi) if self.hi else terms.true)

    def size(self, algebra: Algebra) -> float:
        lo, hi = self.bounds
        return max(hi - lo + 1, 0)

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        lo, hi = self.bounds
        return ((self.has(algebra, value), value) for value in range(int(lo), int(hi) + 1))


class Strings(LazySet):
    def size(self, algebra: Algebra) -> float:
        return inf

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        raise AssertionError("an infinite set is never listed")

    def contains(self, algebra: Algebra, element: Sym) -> Term:
        return algebra.terms.any(held for kind, (held, _) in algebra.options(element).items() if type(kind) is str)


@dataclass(eq=False)
class Sequences(_OfOneKind):
    base: Sym
    kind = Kind.FUNCTION

    def has(self, algebra: Algebra, element: Sym) -> Term:
        is_sequence, sequence = algebra.sequence_view(element)
        items = ((present, item, self.base) for present, item in algebra.table(sequence).values())
        return algebra.terms.and_(
            is_sequence, algebra.under(is_sequence, _all_within, algebra, items) or algebra.terms.false
        )

    def size(self, algebra: Algebra) -> float:
        return inf if algebra.size(self.base) else 1

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        return [(algebra.terms.true, ())]


@dataclass(eq=False)
class Powerset(_OfOneKind):
    base: Sym
    kind = Kind.SET

    def has(self, algebra: Algebra, element: Sym) -> Term:
        return algebra.subset(element, self.base)

    def size(self, algebra: Algebra) -> float:
        size = algebra.size(self.base)
        return inf if size == inf else 2 ** min(size, 64)

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        choices = [[(algebra.terms.true, None), member] for member in algebra.members(self.base)]
        for holds, picked in algebra.product(choices, MAX_MEMBERS):
            yield holds, algebra.make_set((algebra.terms.true, member) for member in picked if member is not None)


@dataclass(eq=False)
class Functions(_OfOneKind):
    """`[S -> T]`, record sets and products: for each possible key, its condition and the set of its values."""

    ranges: dict[Any, Guarded]
    key_type: type | None = None  # for a set of records or of tuples, which TLC compares with nothing else
    kind = Kind.FUNCTION

    def has(self, algebra: Algebra, element: Sym) -> Term:
        if type(element) is SymMap:
            return _maps(algebra, element, [(held, key, values) for key, (held, values) in self.ranges.items()])
        terms, table = algebra.terms, algebra.table(element)
        absent = (terms.false, None)
        keys = {**table, **self.ranges}
        same_domain = terms.all(terms.eq(table.get(key, absent)[0], self.ranges.get(key, absent)[0]) for key in keys)
        checks = ((*table[key], self.ranges[key][1]) for key in algebra.order.ordered(table.keys() & self.ranges))
        in_range = algebra.under(same_domain, _all_within, algebra, checks)
        return terms.false if in_range is None else terms.and_(same_domain, in_range)

    def size(self, algebra: Algebra) -> float:
        true = algebra.terms.true
        sizes = [algebra.size(values) + (present is not true) for present, values in self.ranges.values()]
        if 0 in sizes or inf in sizes:
            return 0 if 0 in sizes else inf
        return min(prod(int(size) for size in sizes), 2**64)

    def in_order(self, algebra: Algebra) -> Iterable[Guarded] | None:
        """The members one at a time, in CHOOSE's order, if all are known and they are not too many."""
        true, keys = algebra.terms.true, algebra.order.ordered(self.ranges)
        if not 0 < self.size(algebra) <= MAX_MEMBERS or any(held is not true for held, _ in self.ranges.values()):
            return None
        ranges = [algebra.settle(self.ranges[key][1]) for key in keys]
        if any(type(values) is not frozenset for values in ranges):
            return None
        return (
            (true, function(dict(zip(keys, row, strict=True)))) for row in product(*map(algebra.order.members, ranges))
        )

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        if self.size(algebra) == 0:
            return
        terms = algebra.terms
        if (known := self.in_order(algebra)) is not None:
            yield from known
            return
        choices = [
            [
                (terms.not_(present), None),
                *((terms.and_(present, held), item) for held, item in algebra.members(values)),
            ]
            for present, values in self.ranges.values()
        ]
        for holds, picked in algebra.product(choices, MAX_MEMBERS):
            pairs = zip(self.ranges, picked, strict=True)
            yield holds, algebra.make_function({key: (terms.true, item) for key, item in pairs if item is not None})


@dataclass(eq=False)
class Maps(_OfOneKind):
    """`[S -> T]`, where the members of `S` have too many possible values to list."""

    keys: Sym
    values: Sym
    kind = Kind.FUNCTION

    def has(self, algebra: Algebra, element: Sym) -> Term:
        return _maps(algebra, element, [(held, key, self.values) for held, key in algebra.members(self.keys)])

    def size(self, algebra: Algebra) -> float:
        return inf

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        raise AssertionError("a set of no known size is never listed")


def _maps(algebra: Algebra, function: Sym, ranges: list[Entry]) -> Term:
    """Whether the function has just these keys, and at each a value in its set."""
    terms, entries = algebra.terms, algebra.entries(function)
    same_domain = algebra.equal(algebra.keys(entries), algebra.keys(ranges))
    checks = (
        (terms.and_(held, wanted, algebra.equal(key, other)), item, values)
        for held, key, item in entries
        for wanted, other, values in ranges
    )
    return terms.and_(same_domain, algebra.under(same_domain, _all_within, algebra, checks) or terms.false)


@dataclass(eq=False)
class Joined(LazySet):
    """The union of those sets whose conditions are true."""

    parts: Sequence[Guarded]

    def contains(self, algebra: Algebra, element: Sym) -> Term:
        return algebra.short_circuit(self.parts, lambda part: algebra.contains(part, element), every=False)

    def size(self, algebra: Algebra) -> float:
        return sum(algebra.size(part) for _, part in self.parts)

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        for condition, part in self.parts:
            yield from (
                (algebra.terms.and_(condition, held), member)
                for held, member in algebra.under(condition, algebra.members, part) or ()
            )


@dataclass(eq=False)
class Filtered(LazySet):
    base: Sym
    test: Callable[[Sym], Term]
    most: int | None = None  # for a set of sets whose test says so, the most members that one of them has

    def _passes(self, algebra: Algebra, held: Term, element: Sym) -> Term:
        passes = algebra.under(held, self.test, element)
        return algebra.terms.false if passes is None else algebra.terms.and_(held, passes)

    def contains(self, algebra: Algebra, element: Sym) -> Term:
        return self._passes(algebra, algebra.contains(self.base, element), element)

    def size(self, algebra: Algebra) -> float:
        return algebra.size(self.base)

    def members(self, algebra: Algebra) -> Iterable[Guarded]:
        return ((self._passes(algebra, held, member), member) for held, member in algebra.members(self.base))


def is_listed(values: Sym) -> bool:
    """Whether TLC holds this set as a list, so that an operator on it does all its work at once."""
    if type(values) is Interval:
        return values.bounds[1] - values.bounds[0] < LISTED_RANGE
    if type(values) is Joined:
        return all(is_listed(part) for _, part in values.parts)
    return is_listed(values.base) if type(values) is Filtered else not isinstance(values, LazySet)
