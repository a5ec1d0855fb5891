"""One value from several that exclude each other."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from verifier.core.terms import ADD, Term, Terms
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.lazy_sets import Joined
from verifier.tla.compiler.symbolic import (
    CONCRETE,
    Guarded,
    Kind,
    LazyFunction,
    LazySet,
    Mixed,
    Sym,
    SymMap,
    SymSequence,
    SymSet,
    from_term,
)


def either(algebra: Algebra, condition: Term, a: Sym, b: Sym) -> Sym:
    return a if a is b else merge(algebra, [(condition, a), (algebra.terms.not_(condition), b)])


def increment(new: Sym, old: Sym) -> Term | None:
    """What was added to an unbounded integer, if `new` is plainly such a sum."""
    if type(new) is Term and new.op is ADD and type(old) is Term and not old.is_bounded and old in new.args:
        return new.args[1] if new.args[0] is old else new.args[0]
    return None


def merge(algebra: Algebra, given: Iterable[Guarded]) -> Sym:
    """The conditions are exclusive, and one is true wherever the result matters. None stands for no value."""
    terms = algebra.terms
    cases = [case for case in given if case[0] is not terms.false and case[1] is not None]
    if not cases:
        algebra.undefined()
    first = cases[0][1]
    if all(value is first or (type(value) in CONCRETE and value == first) for _, value in cases):
        return first
    # For each kind and each case that can have it: the case's condition, where it has the kind, and its value.
    by_kind: dict[Hashable, list[tuple[Term, Term, Sym]]] = {}
    for condition, value in cases:
        for kind, (holds, part) in algebra.options(value).items():
            by_kind.setdefault(kind, []).append((condition, holds, part))
    options = {}
    for kind, rows in by_kind.items():
        holds = _merge_flags(terms, [(condition, holds) for condition, holds, _ in rows], len(cases))
        if holds is not terms.false:
            options[kind] = (holds, _merge_kind(algebra, kind, _selected(terms, rows)))
    if not options:
        algebra.undefined()
    return Mixed(options) if len(options) > 1 else next(iter(options.values()))[1]


def _merge_flags(terms: Terms, flags: Sequence[tuple[Term, Term]], total: int) -> Term:
    """Merges Booleans of `total` cases, of which those that are left out are false."""
    if len(flags) == total:
        if all(flag is flags[0][1] for _, flag in flags):
            return flags[0][1]
        if total == 2:
            return terms.ite(flags[0][0], flags[0][1], flags[1][1])
    return terms.any([terms.and_(condition, flag) for condition, flag in flags])


def _merge_kind(algebra: Algebra, kind: Hashable, cases: list[Guarded]) -> Sym:
    terms = algebra.terms
    if all(value is cases[0][1] for _, value in cases) or not isinstance(kind, Kind):
        return cases[0][1]
    if kind is Kind.BOOLEAN:
        return from_term(_merge_flags(terms, [(held, algebra.truth(value)) for held, value in cases], len(cases)))
    if kind is Kind.INTEGER:
        return from_term(_merge_integers(terms, [(held, algebra.number(value)) for held, value in cases]))
    if kind is Kind.SET:
        return _merge_sets(algebra, cases)
    if all(type(value) in (tuple, SymSequence) for _, value in cases):
        return _merge_sequences(algebra, [(held, algebra.sequence_view(value)[1]) for held, value in cases])
    if any(type(value) is SymMap for _, value in cases):
        entries = ((held, each) for held, value in cases for each in algebra.under(held, algebra.entries, value) or ())
        return SymMap([(terms.and_(held, present), key, item) for held, (present, key, item) in entries])
    by_key: dict[Any, list[tuple[Term, Term, Sym]]] = {}
    for condition, value in cases:
        for key, (present, item) in (algebra.under(condition, algebra.table, value) or {}).items():
            by_key.setdefault(key, []).append((condition, present, item))
    return algebra.make_function(
        {
            key: (
                _merge_flags(terms, [(condition, present) for condition, present, _ in rows], len(cases)),
                merge(algebra, _selected(terms, rows)),
            )
            for key, rows in by_key.items()
        }
    )


def _merge_integers(terms: Terms, cases: list[tuple[Term, Term]]) -> Term:
    """Tuning: what two cases share stays outside the choice, so a sum over an unknown set is one linear term."""
    if len(cases) == 2:
        (condition, first), (_, second), zero = cases[0], cases[1], terms.integer(0)
        if added := increment(first, second):
            return terms.add(second, terms.ite(condition, added, zero))
        if added := increment(second, first):
            return terms.add(first, terms.ite(condition, zero, added))
    return terms.select(cases)


def _selected(terms: Terms, rows: list[tuple[Term, Term, Sym]]) -> list[Guarded]:
    """Merging evaluates a lazy value, which must not fail where its key is absent or its kind is another."""
    is_lazy = any(type(item) is LazyFunction for *_, item in rows)
    return [(terms.and_(held, present) if is_lazy else held, item) for held, present, item in rows]


def _merge_sets(algebra: Algebra, cases: list[Guarded]) -> Sym:
    terms = algebra.terms
    if any(isinstance(value, LazySet) for _, value in cases):
        return Joined(cases)
    flags: dict[Any, list[tuple[Term, Term]]] = {}  # a symbolic member is its own key, by identity
    for condition, value in cases:
        if type(value) is SymSet:
            loose: dict[Sym, Term] = {}
            for held, member in value.loose:
                loose[member] = terms.or_(loose.get(member, terms.false), held)
            members = value.known | loose
        else:
            members = algebra.distinct(value)
        for member, held in members.items():
            flags.setdefault(member, []).append((condition, held))
    return algebra.make_set((_merge_flags(terms, rows, len(cases)), member) for member, rows in flags.items())


def _merge_sequences(algebra: Algebra, cases: list[tuple[Term, SymSequence]]) -> Sym:
    items = [
        merge(algebra, [(held, value.items[index]) for held, value in cases if index < len(value.items)])
        for index in range(max(len(value.items) for _, value in cases))
    ]
    return algebra.make_sequence(algebra.terms.select([(held, value.length) for held, value in cases]), items)
