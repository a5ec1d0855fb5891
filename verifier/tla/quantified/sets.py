"""The sets that TLA+ builds from others, and their arbitrary members.

An arbitrary member must be able to be any member: the sorts of the state come from it. It need not be a member,
so whoever asks for one also asserts that the set contains it.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from math import prod

from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.formulas import BOOL, FALSE, INT, TRUE, and_, at_most, not_, number_in, or_
from verifier.tla.quantified.symbols import Bound, Declared, Supply
from verifier.tla.quantified.values import (
    NOTHING,
    Case,
    Function,
    Plain,
    Scalar,
    Set,
    Signature,
    Sym,
    Union,
    contains,
    flattened,
    integer,
    is_flat,
    merge,
    value_at,
)

MOST_LISTED = 16  # a larger range or product is left to a quantifier


def of_sort(sort: str, test: Callable[[Scalar], str]) -> Set:
    def case(supply: Supply) -> tuple[str, Sym]:
        member = supply.scalar(sort)
        return test(member), member

    return Set(lambda value: test(value) if isinstance(value, Scalar) and value.sort == sort else FALSE, [case])


def interval(algebra: Algebra, low: str, high: str) -> Set:
    first, last = number_in(low), number_in(high)
    between = of_sort(INT, lambda number: and_(at_most(low, number.term), at_most(number.term, high)))
    if first is None or last is None or last - first >= MOST_LISTED:
        return between
    return Set(between.contains, algebra.listed([integer(number) for number in range(first, last + 1)]).cases)


def union(left: Set, right: Set) -> Set:
    return Set(lambda value: or_(left.contains(value), right.contains(value)), [*left.cases, *right.cases])


def filtered(whole: Set, test: Callable[[Sym], str]) -> Set:
    def narrowed(guard: str, member: Sym) -> str:
        return FALSE if guard == FALSE else and_(guard, test(member))

    def case(inner: Case, supply: Supply) -> tuple[str, Sym]:
        guard, member = inner(supply)
        return narrowed(guard, member), member

    return Set(lambda value: narrowed(whole.contains(value), value), [partial(case, each) for each in whole.cases])


def image(algebra: Algebra, domain: Set, function: Callable[[Sym], Sym]) -> Set:
    def case(inner: Case, supply: Supply) -> tuple[str, Sym]:
        guard, member = inner(supply)
        return guard, function(member)

    return Set(
        lambda value: algebra.some(domain, lambda member: algebra.equal(function(member), value)),
        [partial(case, each) for each in domain.cases],
    )


def union_of(algebra: Algebra, family: Set) -> Set:
    as_set = algebra.total(family, algebra.as_set)

    def case(outer: Case, place: int, supply: Supply) -> tuple[str, Sym]:
        guard, collection = outer(supply.part(0))
        cases = as_set(collection).cases  # a sample simplifies least, so it has the most
        held, member = cases[place](supply.part(1)) if place < len(cases) else (FALSE, NOTHING)
        return and_(guard, held), member

    return Set(
        lambda value: algebra.some(family, lambda collection: as_set(collection).contains(value)),
        [
            partial(case, outer, place)
            for outer in family.cases
            for place in range(len(as_set(_sample(algebra, outer)).cases))
        ],
    )


def records(algebra: Algebra, fields: Mapping[Scalar, Set]) -> Set:
    """Or tuples."""
    keys = algebra.listed(list(fields))

    def has(value: Plain) -> str:
        if not isinstance(value, Function) or (alike := algebra.equal(value.domain, keys)) == FALSE:
            return FALSE
        return and_(alike, *(contains(each, value.at(key)) for key, each in fields.items()))

    def case(row: Sequence[Case], supply: Supply) -> tuple[str, Sym]:
        picked = {key: each(supply.part(key.term.lstrip("%")).part(key)) for key, each in zip(fields, row, strict=True)}
        guard = and_(*(held for held, _ in picked.values()))
        return guard, algebra.record({key: member for key, (_, member) in picked.items()})

    is_small = prod(len(each.cases) for each in fields.values()) <= MOST_LISTED
    columns = [each.cases if is_small else compact(algebra, each) for each in fields.values()]
    return Set(has, [partial(case, row) for row in itertools.product(*columns)])


def tuples(algebra: Algebra, factors: Sequence[Set]) -> Set:
    return records(algebra, {integer(place): factor for place, factor in enumerate(factors, 1)})


def functions(algebra: Algebra, domain: Set, codomain: Set) -> Set:
    def has(value: Plain) -> str:
        if not isinstance(value, Function) or (alike := algebra.equal(value.domain, domain)) == FALSE:
            return FALSE
        return and_(alike, algebra.every(domain, lambda key: contains(codomain, value_at(value, key))))

    def case(supply: Supply) -> tuple[str, Sym]:
        unknowns = supply.declared()

        def at(key: Plain) -> Sym:
            return merge(
                [(g, arbitrary(algebra, codomain, unknowns.at(form, terms))) for g, form, terms in flattened(key)]
            )

        function = Function(domain, at)
        return has(function), function

    return Set(has, [case])


def subsets(algebra: Algebra, whole: Set) -> Set:
    def case(supply: Supply) -> tuple[str, Sym]:
        is_predicate = all(is_flat(_sample(algebra, each)) for each in whole.cases)
        return TRUE, _by_predicate(whole, supply.declared()) if is_predicate else _by_index(algebra, whole, supply)

    return Set(lambda value: algebra.is_subset(value, whole) if isinstance(value, Set) else FALSE, [case])


def _by_predicate(whole: Set, unknowns: Declared) -> Set:
    def is_in(value: Sym) -> str:
        return or_(*(and_(g, unknowns.at(form, terms).scalar(BOOL).term) for g, form, terms in flattened(value)))

    return filtered(whole, is_in)


def _by_index(algebra: Algebra, whole: Set, supply: Supply) -> Set:
    """Sets and functions cannot be a predicate's arguments, so the members are numbered by a sort of their own."""
    unknowns = supply.declared()
    indices = of_sort(unknowns.sort(), lambda index: unknowns.at("has", [index]).scalar(BOOL).term)

    def member(index: Sym) -> Sym:
        assert isinstance(index, Scalar)
        return arbitrary(algebra, whole, unknowns.part("member").at(index.sort, [index]))

    return image(algebra, filtered(indices, lambda index: contains(whole, member(index))), member)


def arbitrary(algebra: Algebra, collection: Set, supply: Supply) -> Sym:
    cases = compact(algebra, collection)
    options, remaining = [], TRUE
    for place, case in enumerate(cases, 1):
        is_this = supply.part("is").part(place).scalar(BOOL).term if place < len(cases) else TRUE
        options.append((and_(remaining, is_this), case(supply.part(place))[1]))
        remaining = and_(remaining, not_(is_this))
    return merge(options) if options else NOTHING


def compact(algebra: Algebra, collection: Set) -> Sequence[Case]:
    """Cases whose members have the same signature become one."""

    def general(signature: Signature, supply: Supply) -> tuple[str, Sym]:
        member = _of_signature(algebra, signature, supply)
        return contains(collection, member), member

    if collection.compact is None:
        kept: dict[Hashable, Case] = {}
        for case in collection.cases:
            sample = _sample(algebra, case)
            forms = list(flattened(sample)) if is_flat(sample) and not isinstance(sample, Union) else []
            if len(forms) == 1:
                signature = forms[0][1]
                kept[signature] = partial(general, signature) if signature in kept else case
            else:
                kept[len(kept)] = case
        collection.compact = list(kept.values())
    return collection.compact


def _of_signature(algebra: Algebra, signature: Signature, supply: Supply) -> Sym:
    if isinstance(signature, str):
        return supply.scalar(signature)
    return algebra.record({key: _of_signature(algebra, form, supply.part(key)) for key, form in signature})


class _Sampling(Bound):
    """For a look at the form of a case's members. What it builds goes into no script."""

    def declared(self) -> Declared:
        return Declared(self.symbols, ("sample", self.scalar(BOOL)))


def _sample(algebra: Algebra, case: Case) -> Sym:
    return case(_Sampling(algebra.symbols))[1]
