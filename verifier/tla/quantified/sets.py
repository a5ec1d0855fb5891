"""The sets that TLA+ builds from others, and their arbitrary members.

A member that is picked must be able to be any member: the sorts of the state come from it. It is a member only where
its guard is true.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from math import prod

from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Handles, Sort, Term, and_, not_, numeral, or_
from verifier.tla.quantified.algebra import MOST_LISTED, Algebra
from verifier.tla.quantified.supplies import Bound, Declared, Given, Supply, by_handle
from verifier.tla.quantified.values import (
    ANY,
    NOTHING,
    Case,
    Function,
    OpenSort,
    Place,
    Plain,
    Set,
    Signature,
    Sym,
    Union,
    contains,
    flattened,
    is_flat,
    is_member,
    label_of,
    merge,
    options_of,
    value_at,
)


def union(left: Set, right: Set) -> Set:
    wider = [*left.compared, *right.compared] if left.wider or right.wider else None
    return Set(lambda value: or_(left.contains(value), right.contains(value)), [*left.cases, *right.cases], wider)


def filtered(whole: Set, test: Callable[[Sym], Term]) -> Set:
    def narrowed(guard: Term, member: Sym) -> Term:
        return FALSE if guard is FALSE else and_(guard, test(member))

    def case(inner: Case, supply: Supply) -> tuple[Term, Sym]:
        guard, member = inner(supply)
        return narrowed(guard, member), member

    cases = [partial(case, each) for each in whole.cases]
    return Set(lambda value: narrowed(whole.contains(value), value), cases, whole.wider)


def image(algebra: Algebra, domain: Set, function: Callable[[Sym], Sym]) -> Set:
    def case(inner: Case, supply: Supply) -> tuple[Term, Sym]:
        guard, member = inner(supply)
        return guard, function(member)

    return Set(
        lambda value: algebra.some(domain, lambda member: algebra.equal(function(member), value)),
        [partial(case, each) for each in domain.cases],
    )


def union_of(algebra: Algebra, family: Set) -> Set:
    as_set = algebra.total(family, algebra.as_set)

    def case(outer: Case, place: int, supply: Supply) -> tuple[Term, Sym]:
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


def _is_function_on(algebra: Algebra, domain: Set, value: Plain, test: Callable[[Function], Term]) -> Term:
    is_function, seen = algebra.members.seen_as(value, Function)
    if not isinstance(seen, Function) or (alike := algebra.equal(seen.domain, domain)) is FALSE:
        return FALSE
    return and_(is_function, alike, test(seen))


def _any_function_on(domain: Set) -> Case:
    """Even an empty set of functions can be searched only for a function."""
    return lambda _: (TRUE, Function(domain, lambda _: NOTHING))


def records(algebra: Algebra, fields: Mapping[Term, Set]) -> Set:
    """The records, or the tuples, with a member of each set in its field."""
    keys = algebra.record_of(fields).domain

    def has(value: Plain) -> Term:
        return _is_function_on(algebra, keys, value, lambda f: and_(*(contains(fields[k], f.at(k)) for k in fields)))

    def case(row: Sequence[Case], supply: Supply) -> tuple[Term, Sym]:
        picked = {key: each(supply.part(label_of(key)).part(key)) for key, each in zip(fields, row, strict=True)}
        guard = and_(*(held for held, _ in picked.values()))
        return guard, algebra.record_of({key: member for key, (_, member) in picked.items()})

    is_small = prod(len(each.cases) for each in fields.values()) <= MOST_LISTED
    columns = [each.cases if is_small else compact(algebra, each) for each in fields.values()]
    cases = [partial(case, row) for row in itertools.product(*columns)]
    return Set(has, cases, [*cases, _any_function_on(keys)])


def tuples(algebra: Algebra, factors: Sequence[Set]) -> Set:
    return records(algebra, {numeral(place): factor for place, factor in enumerate(factors, 1)})


def functions(algebra: Algebra, domain: Set, codomain: Set) -> Set:
    def maps_into(function: Function) -> Term:
        return algebra.every(domain, lambda key: contains(codomain, value_at(function, key)))

    def has(value: Plain) -> Term:
        return _is_function_on(algebra, domain, value, maps_into)

    def case(supply: Supply) -> tuple[Term, Sym]:
        unknowns = supply.declared("function")

        @cache
        def picks(key: Sym) -> list[tuple[Term, Term, Sym]]:
            forms = flattened(_as_key(algebra, domain, key))
            return [(guard, *picked(algebra, codomain, unknowns.at(form, terms))) for guard, form, terms in forms]

        fits = algebra.every(domain, lambda key: or_(*(and_(guard, inside) for guard, inside, _ in picks(key))))
        return fits, Function(domain, lambda key: merge([(guard, value) for guard, _, value in picks(key)]))

    return Set(has, [case], [case, _any_function_on(domain)])


def subsets(algebra: Algebra, whole: Set) -> Set:
    @cache
    def by_form() -> tuple[frozenset[Signature], Set, Set]:
        samples = {case: _sample(algebra, case) for case in whole.cases}
        flat = [case for case, sample in samples.items() if is_flat(sample)]
        signatures = frozenset(form for case in flat for _, form, _ in flattened(samples[case]))
        if len(flat) == len(samples):
            return signatures, whole, algebra.listed([])
        return signatures, _part(algebra, flat), _part(algebra, [case for case in samples if case not in flat])

    def case(supply: Supply) -> tuple[Term, Sym]:
        signatures, flat, others = by_form()
        unknowns = by_handle(supply, "in", signatures)
        if not others.cases:
            return TRUE, _by_predicate(algebra, flat, unknowns)
        numbered = _by_index(algebra, others, unknowns if isinstance(supply, Bound | Given) else supply.declared(""))
        return TRUE, union(_by_predicate(algebra, flat, unknowns), numbered) if flat.cases else numbered

    def has(value: Plain) -> Term:
        is_set, seen = algebra.members.seen_as(value, Set)
        return and_(is_set, algebra.is_subset(seen, whole)) if isinstance(seen, Set) else FALSE

    return Set(has, [case], [case])


def _part(algebra: Algebra, cases: Sequence[Case]) -> Set:
    part = Set(lambda value: algebra.some(part, lambda member: algebra.equal(member, value)), cases)
    return part


def _by_predicate(algebra: Algebra, whole: Set, unknowns: Declared) -> Set:
    def is_in(value: Sym) -> Term:
        if not is_flat(value):
            return algebra.some(whole, lambda member: and_(algebra.equal(member, value), is_in(member)))
        forms = flattened(_as_key(algebra, whole, value))
        return or_(*(and_(guard, unknowns.at(form, terms).scalar(BOOL)) for guard, form, terms in forms))

    return replace(filtered(whole, is_in), wider=None)


def _by_index(algebra: Algebra, whole: Set, unknowns: Declared) -> Set:
    """Sets and functions cannot be a predicate's arguments, so the members are numbered by a sort of their own.

    Soundness: any set can be numbered without repeats, but a quantifier over handles covers other numberings too.
    """
    unknowns = unknowns.part("index")
    indices = algebra.members.set_of(unknowns.sort(), lambda index: unknowns.at(ANY, [index]).scalar(BOOL))
    has_no_repeats = not any(isinstance(each.sort, Handles) for each in unknowns.arguments)

    @cache
    def member(index: Sym) -> tuple[Term, Sym]:
        assert isinstance(index, Term)
        guard, found = picked(algebra, whole, unknowns.part("member").at(index.sort, [index]))
        if has_no_repeats:
            algebra.numbers[found] = index
        return guard, found

    return image(algebra, filtered(indices, lambda index: member(index)[0]), lambda index: member(index)[1])


def picked(algebra: Algebra, collection: Set, supply: Supply) -> tuple[Term, Sym]:
    """The whole set as one case."""
    cases = compact(algebra, collection)
    options, remaining = [], TRUE
    for place, case in enumerate(cases, 1):
        is_this = supply.part("is").part(place).scalar(BOOL) if place < len(cases) else TRUE
        options.append((and_(remaining, is_this), *case(supply.part(place))))
        remaining = and_(remaining, not_(is_this))
    is_inside = or_(*(and_(is_this, guard) for is_this, guard, _ in options))
    return is_inside, merge([(is_this, member) for is_this, _, member in options])


def compact(algebra: Algebra, collection: Set) -> Sequence[Case]:
    """Cases whose members have the same signature become one."""

    def general(signature: Signature, supply: Supply) -> tuple[Term, Sym]:
        member = of_signature(algebra, signature, supply)
        return contains(collection, member), member

    if collection.compact is None:
        kept: dict[Hashable, Case] = {}
        for case in collection.cases:
            sample = _sample(algebra, case)
            forms = list(flattened(sample)) if is_flat(sample) and not isinstance(sample, Union) else []
            if len(forms) == 1 and not _may_stray(forms[0][1], _open_places(algebra, collection)):
                signature = forms[0][1]
                kept[signature] = partial(general, signature) if signature in kept else case
            else:
                kept[len(kept)] = case
        collection.compact = list(kept.values())
    return collection.compact


def _may_stray(signature: Signature, open_places: Collection[Place]) -> bool:
    """Soundness: an unknown string or model value must be one, and an open set would let it be any of its members."""
    if isinstance(signature, Sort):
        return signature not in (BOOL, INT) and not isinstance(signature, OpenSort) and () in open_places
    return any(
        _may_stray(form, [place[1:] for place in open_places if place[:1] in ((), (key,))]) for key, form in signature
    )


def _open_places(algebra: Algebra, collection: Set) -> frozenset[Place]:
    def places(value: Sym) -> Iterator[Place]:
        for _, option in options_of(value):
            if isinstance(option, Function) and option.entries is not None:
                yield from ((key, *place) for key, item in option.entries.items() for place in places(item))
            elif isinstance(option, Function) or is_member(option):  # a function may equal a tuple of anything
                yield ()

    if collection.open_places is None:
        collection.open_places = frozenset(each for case in collection.cases for each in places(_sample(algebra, case)))
    return collection.open_places


def _as_key(algebra: Algebra, domain: Set, value: Sym, place: Place = ()) -> Sym:
    """A number that an open member may equal is looked up as that member is."""

    def aligned(option: Plain) -> Sym:
        if isinstance(option, Function) and option.entries is not None:
            return algebra.record_of({k: _as_key(algebra, domain, v, (*place, k)) for k, v in option.entries.items()})
        if isinstance(option, Term) and option.sort in (BOOL, INT) and place in _open_places(algebra, domain):
            return algebra.members.boxed(option)
        return option

    return merge([(guard, aligned(option)) for guard, option in options_of(value)])


def of_signature(algebra: Algebra, signature: Signature, supply: Supply) -> Sym:
    if isinstance(signature, Sort):
        return supply.scalar(signature)
    return algebra.record_of({key: of_signature(algebra, form, supply.part(key)) for key, form in signature})


def _sample(algebra: Algebra, case: Case) -> Sym:
    return case(Bound(algebra.store))[1]
