"""The operators on sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf

from verifier.core.errors import Unsupported
from verifier.core.terms import Term
from verifier.tla.compiler.algebra import Algebra, TooMany
from verifier.tla.compiler.lazy_sets import (
    LISTED_RANGE,
    Filtered,
    Functions,
    Interval,
    Joined,
    Maps,
    Powerset,
    Sequences,
    Strings,
    is_listed,
)
from verifier.tla.compiler.symbolic import Guarded, Kind, LazySet, Sym, SymSet, from_term
from verifier.tla.values import FALSE, TRUE

Contains = Callable[[Sym, Sym], Term]  # of a set and an element


def as_set(algebra: Algebra, value: Sym) -> Sym:
    return algebra.expect(value, Kind.SET)


def enumeration(algebra: Algebra, *members: Sym) -> Sym:
    return algebra.make_set((algebra.terms.true, member) for member in members)


def integer_range(algebra: Algebra, lo: Sym, hi: Sym) -> Sym:
    if type(lo) is int and type(hi) is int and hi - lo < LISTED_RANGE:
        return frozenset(range(lo, hi + 1))
    return Interval(algebra.number(lo), algebra.number(hi))


def _join(algebra: Algebra, parts: list[Guarded]) -> Sym:
    joined = Joined(sorted(parts, key=lambda part: not is_listed(part[1])))  # TLC looks in a list first
    return joined if any(isinstance(part, LazySet) for _, part in parts) else algebra.settle(joined)


def union(algebra: Algebra, a: Sym, b: Sym) -> Sym:
    a, b = as_set(algebra, a), as_set(algebra, b)
    if type(a) is frozenset and type(b) is frozenset:
        return a | b
    if type(a) is SymSet and type(b) is frozenset:
        return SymSet(a.known | algebra.distinct(b), a.loose)
    return _join(algebra, [(algebra.terms.true, a), (algebra.terms.true, b)])


def union_of(algebra: Algebra, sets: Sym) -> Sym:
    parts = ((held, algebra.under(held, as_set, algebra, member)) for held, member in algebra.members(sets))
    return _join(algebra, [(held, part) for held, part in parts if part is not None])


def intersection(algebra: Algebra, a: Sym, b: Sym, contains: Contains | None = None) -> Sym:
    a, b = as_set(algebra, a), as_set(algebra, b)
    if type(a) is frozenset and type(b) is frozenset:
        return a & b
    small, large = sorted((a, b), key=lambda part: (not is_listed(part), algebra.size(part)))
    common = Filtered(small, lambda member: (contains or algebra.contains)(large, member))
    return common if isinstance(small, LazySet) else algebra.settle(common)


def difference(algebra: Algebra, a: Sym, b: Sym, contains: Contains | None = None) -> Sym:
    a, b = as_set(algebra, a), as_set(algebra, b)
    if type(a) is frozenset and type(b) is frozenset:
        return a - b
    rest = Filtered(a, lambda member: algebra.terms.not_((contains or algebra.contains)(b, member)))
    # `j \in S \ {i}` is two tests if it stays a description, and one for each member of S if not.
    return rest if isinstance(a, LazySet) or (type(a) is frozenset and type(b) is SymSet) else algebra.settle(rest)


def eagerly(algebra: Algebra, values: Sym) -> Sym:
    """TLC filters a list at once, so the result is undefined if the test is for any member."""
    if is_listed(values):
        algebra.settle(values)
    return values


def function_set(algebra: Algebra, domain: Sym, values: Sym) -> Sym:
    values = as_set(algebra, values)
    try:
        return Functions({key: (present, values) for key, present in algebra.distinct(domain).items()})
    except TooMany:
        return Maps(algebra.settle(domain), values)


def record_set(algebra: Algebra, fields: Iterable[tuple[object, Sym]], key_type: type = str) -> Sym:
    return Functions({key: (algebra.terms.true, as_set(algebra, values)) for key, values in fields}, key_type)


def product(algebra: Algebra, *factors: Sym) -> Sym:
    return record_set(algebra, enumerate(factors, 1), int)


def cardinality(algebra: Algebra, value: Sym) -> Sym:
    terms = algebra.terms
    if type(value) is Interval and value.lo and value.hi:
        size = terms.add(terms.sub(value.hi, value.lo), terms.integer(1))
        return from_term(terms.ite(terms.le(value.lo, value.hi), size, terms.integer(0)))
    members = algebra.members(value)
    try:
        return from_term(terms.count(algebra.distinct(value, limit=max(len(members), 16)).values()))
    except TooMany:
        return from_term(terms.count(first_occurrences(algebra, members)))


def first_occurrences(algebra: Algebra, members: Sequence[Guarded]) -> Iterable[Term]:
    for index, (held, member) in enumerate(members):
        yield algebra.terms.and_(held, algebra.terms.not_(algebra.contains(algebra.make_set(members[:index]), member)))


def is_finite(algebra: Algebra, value: Sym) -> Sym:
    value = as_set(algebra, value)
    if type(value) is Interval:
        return TRUE if value.lo and value.hi else FALSE
    if type(value) is Strings:
        return FALSE
    if algebra.size(value) == inf:
        raise Unsupported("cannot tell whether this set is finite")
    return TRUE


def powerset(algebra: Algebra, base: Sym) -> Sym:
    return Powerset(as_set(algebra, base))


def sequences(algebra: Algebra, base: Sym) -> Sym:
    return Sequences(as_set(algebra, base))
