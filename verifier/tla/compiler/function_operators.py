"""The operators on functions and sequences."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from verifier.core.terms import CONST, Term
from verifier.tla.compiler.algebra import Algebra, TooMany
from verifier.tla.compiler.lazy_sets import Interval
from verifier.tla.compiler.merging import either, increment, merge
from verifier.tla.compiler.symbolic import (
    CONCRETE,
    Guarded,
    Kind,
    LazyFunction,
    Mixed,
    Sym,
    SymMap,
    SymSequence,
    from_term,
    kind_of,
)
from verifier.tla.values import Function


def _matches(algebra: Algebra, table: Mapping[Any, Guarded], key: Sym) -> tuple[Term, list[tuple[Term, Any]]]:
    """Where `key` is in the domain, and the keys that it can equal, each with its condition."""
    terms = algebra.terms
    if type(key) in CONCRETE:
        return (table[key][0], [(terms.true, key)]) if key in table else (terms.false, [])
    tests = ((algebra.equal(key, candidate), candidate) for candidate in table)
    matches = [(test, candidate) for test, candidate in tests if test is not terms.false]
    if type(key) in (Term, Mixed) and all(table[candidate][0] is terms.true for _, candidate in matches):
        return algebra.contains(frozenset(table), key), matches
    return terms.any(terms.and_(test, table[candidate][0]) for test, candidate in matches), matches


def apply(algebra: Algebra, function: Sym, key: Sym) -> Sym:
    if type(key) in CONCRETE:
        if type(function) is Function:
            return function.pairs[key] if key in function.pairs else algebra.undefined()
        if type(function) is tuple:
            return function[key - 1] if type(key) is int and 0 < key <= len(function) else algebra.undefined()
        if type(function) is SymSequence and type(key) is int and 0 < key <= len(function.items):
            algebra.require(algebra.terms.le(algebra.terms.integer(key), function.length))
            return function.items[key - 1]
    function = algebra.expect(function, Kind.FUNCTION)
    if type(function) is LazyFunction:
        algebra.require(algebra.contains(function.domain, key))
        return function.at(key)
    if type(function) is SymMap:
        found = [(algebra.terms.and_(held, algebra.equal(key, each)), x) for held, each, x in algebra.entries(function)]
        algebra.require(algebra.terms.any(is_here for is_here, _ in found))
        return merge(algebra, found)
    table = algebra.table(function)
    inside, matches = _matches(algebra, table, key)
    algebra.require(inside)
    return merge(algebra, [(test, table[candidate][1]) for test, candidate in matches])


def merge_lazily(algebra: Algebra, given: Iterable[Guarded]) -> Sym:
    """As `merge`, but functions that are computed key by key stay so."""
    cases = [(held, value) for held, value in given if value is not None]
    kinds = {kind_of(value) if type(value) is not Mixed else None for _, value in cases}
    if len(cases) < 2 or kinds != {Kind.FUNCTION} or all(type(value) is not LazyFunction for _, value in cases):
        return merge(algebra, cases)
    return LazyFunction(
        merge(algebra, [(held, domain(algebra, value)) for held, value in cases]),
        lambda key: merge(algebra, [(held, algebra.under(held, apply, algebra, value, key)) for held, value in cases]),
    )


def update(
    algebra: Algebra, function: Sym, key: Sym, replace: Callable[[Sym], Sym], look_up: Callable[[Sym, Sym], Term] | None
) -> Sym:
    """`[function EXCEPT ![key] = replace(@)]`. `look_up` may stop at a key that is not of the domain's kind."""
    function = algebra.expect(function, Kind.FUNCTION)
    if type(function) is SymMap:
        is_key = (look_up or algebra.contains)(domain(algebra, function), key)
        new = algebra.under(is_key, lambda: replace(apply(algebra, function, key)))
        changed = (
            (held, each, either(algebra, algebra.equal(key, each), new, x)) for held, each, x in function.entries
        )
        return function if new is None else SymMap(list(changed))
    table = dict(algebra.table(function))
    inside, matches = _matches(algebra, table, key)
    if look_up and inside is not algebra.terms.true:
        look_up(algebra.make_set((present, known) for known, (present, _) in table.items()), key)
    replaced = algebra.under(inside, merge, algebra, [(test, table[k][1]) for test, k in matches])
    new = None if replaced is None else algebra.under(inside, replace, replaced)
    if new is None:
        return function
    added = increment(new, replaced)
    for test, candidate in matches:
        present, old = table[candidate]
        # Tuning: a counter's new value then depends on its own old one, and on no other.
        item = (
            from_term(algebra.terms.add(algebra.number(old), added)) if added and kind_of(old) is Kind.INTEGER else new
        )
        table[candidate] = (present, either(algebra, test, item, old))
    if type(function) is SymSequence:
        return algebra.make_sequence(function.length, [item for _, item in table.values()])
    return algebra.make_function(table)


def domain(algebra: Algebra, function: Sym) -> Sym:
    function = algebra.expect(function, Kind.FUNCTION)
    if type(function) is LazyFunction:
        return function.domain
    if type(function) is SymSequence and function.length.op is not CONST:
        return Interval(algebra.terms.integer(1), function.length)
    return algebra.keys(function.entries if type(function) is SymMap else algebra.entries(function))


def maps_to(algebra: Algebra, key: Sym, item: Sym) -> Sym:
    try:
        return algebra.make_function({case: (holds, item) for case, holds in algebra.cases(key).items()})
    except TooMany:
        return SymMap([(algebra.terms.true, key, item)])


def override(algebra: Algebra, first: Sym, second: Sym) -> Sym:
    """`first @@ second`."""
    first, second = algebra.expect(first, Kind.FUNCTION), algebra.expect(second, Kind.FUNCTION)
    if SymMap in (type(first), type(second)):
        return SymMap([*algebra.entries(first), *algebra.entries(second)])
    table = dict(algebra.table(second))
    for key, (present, item) in algebra.table(first).items():
        other_present, other = table.get(key, (present, item))
        table[key] = (algebra.terms.or_(present, other_present), either(algebra, present, item, other))
    return algebra.make_function(table)


def as_sequence(algebra: Algebra, value: Sym) -> SymSequence:
    is_sequence, sequence = algebra.sequence_view(algebra.expect(value, Kind.FUNCTION))
    algebra.require(is_sequence)
    return sequence


def _on_strings(algebra: Algebra, operate: Callable[..., Sym], *values: Sym) -> Sym:
    """TLC treats a string as a sequence in a few operators. Applies one to each string that `values[0]` can be."""
    rows = algebra.product([[(held, case) for case, held in algebra.cases(value).items()] for value in values], 4096)
    return merge(algebra, [(holds, algebra.under(holds, operate, algebra, *row)) for holds, row in rows])


def _may_be_string(value: Sym) -> bool:
    return type(value) is Mixed and any(type(kind) is str for kind in value.options)


def _by_kind(algebra: Algebra, operate: Callable[[Algebra, Sym], Sym], value: Mixed) -> Sym:
    return merge(algebra, [(held, algebra.under(held, operate, algebra, v)) for held, v in value.options.values()])


def length(algebra: Algebra, value: Sym) -> Sym:
    if type(value) is str:
        return len(value)
    if _may_be_string(value):
        return _by_kind(algebra, length, value)
    return from_term(as_sequence(algebra, value).length)


def concatenate(algebra: Algebra, first: Sym, second: Sym) -> Sym:
    if type(first) is str and type(second) is str:
        return first + second
    if all(type(value) is str or _may_be_string(value) for value in (first, second)):
        return _on_strings(algebra, concatenate, first, second)
    left, right = as_sequence(algebra, first), as_sequence(algebra, second)
    terms = algebra.terms
    starts = [(terms.eq(left.length, terms.integer(start)), start) for start in range(len(left.items) + 1)]
    items = []
    for index in range(len(left.items) + len(right.items)):
        in_left = [(terms.lt(terms.integer(index), left.length), item) for item in left.items[index : index + 1]]
        in_right = [
            (test, right.items[index - start]) for test, start in starts if 0 <= index - start < len(right.items)
        ]
        items.append(in_left + in_right)
    return _from_cases(algebra, terms.add(left.length, right.length), items)


def _from_cases(algebra: Algebra, size: Term, positions: Iterable[list[Guarded]]) -> Sym:
    """A sequence from the possible items of each position, up to the first position that has none."""
    items = []
    for cases in positions:
        if all(test is algebra.terms.false for test, _ in cases):
            break
        items.append(merge(algebra, cases))
    return algebra.make_sequence(size, items)


def append(algebra: Algebra, sequence: Sym, item: Sym) -> Sym:
    return concatenate(algebra, as_sequence(algebra, sequence), algebra.make_tuple([item]))


def head(algebra: Algebra, value: Sym) -> Sym:
    return apply(algebra, as_sequence(algebra, value), 1)


def tail(algebra: Algebra, value: Sym) -> Sym:
    if type(value) is str:
        return value[1:] if value else algebra.undefined()
    if _may_be_string(value):
        return _by_kind(algebra, tail, value)
    terms, sequence = algebra.terms, as_sequence(algebra, value)
    algebra.require(terms.lt(terms.integer(0), sequence.length))
    return algebra.make_sequence(terms.add(sequence.length, terms.integer(-1)), sequence.items[1:])


def subsequence(algebra: Algebra, value: Sym, first: Sym, last: Sym) -> Sym:
    terms = algebra.terms
    if type(value) is str and type(first) is int and type(last) is int:
        algebra.require(terms.boolean(first > last or (first > 0 and last <= len(value))))
        return value[first - 1 : last] if first <= last else ""
    if type(value) is str or _may_be_string(value):
        return _on_strings(algebra, subsequence, value, *(from_term(algebra.number(end)) for end in (first, last)))
    sequence, start, end = as_sequence(algebra, value), algebra.number(first), algebra.number(last)
    empty = terms.lt(end, start)
    algebra.require(terms.or_(empty, terms.and_(terms.le(terms.integer(1), start), terms.le(end, sequence.length))))
    size = terms.ite(empty, terms.integer(0), terms.add(terms.sub(end, start), terms.integer(1)))
    count = len(sequence.items)
    positions = (
        [
            (terms.eq(start, terms.integer(skipped + 1)), sequence.items[skipped + index])
            for skipped in range(count - index)
        ]
        for index in range(count)
    )
    return _from_cases(algebra, size, positions)


def select(algebra: Algebra, value: Sym, test: Callable[[Sym], Term]) -> Sym:
    """`SelectSeq`."""
    terms = algebra.terms
    kept = []
    for present, item in algebra.table(as_sequence(algebra, value)).values():
        passes = algebra.under(present, test, item)
        if passes is not None and passes is not terms.false:
            kept.append((terms.and_(present, passes), item))
    positions: list[list[Guarded]] = [[] for _ in kept]
    so_far = [terms.true]  # so_far[n]: exactly n items have been kept
    for held, item in kept:
        for count, holds in enumerate(so_far):
            positions[count].append((terms.and_(holds, held), item))
        so_far = [
            terms.ite(held, fewer, same)
            for fewer, same in zip([terms.false, *so_far], [*so_far, terms.false], strict=True)
        ]
    return _from_cases(algebra, terms.select([(holds, terms.integer(n)) for n, holds in enumerate(so_far)]), positions)
