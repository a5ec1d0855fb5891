"""The order in which CHOOSE tries values (`values.Order`), on values that are too many to list."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from verifier.core.terms import Term
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.set_operators import cardinality, first_occurrences
from verifier.tla.compiler.symbolic import CONCRETE, Guarded, Kind, Sym
from verifier.tla.values import FALSE

_EXAMPLES: dict[Hashable, Sym] = {Kind.BOOLEAN: FALSE, Kind.INTEGER: 0, Kind.SET: frozenset(), Kind.FUNCTION: ()}


def precedes(algebra: Algebra, a: Sym, b: Sym) -> Term:
    terms, sort_key = algebra.terms, algebra.order.key
    if a is b:
        return terms.false
    if type(a) in CONCRETE and type(b) in CONCRETE:
        return terms.boolean(sort_key(a) < sort_key(b))
    ways = []
    for kind, (held, x) in algebra.options(a).items():
        for other, (other_held, y) in algebra.options(b).items():
            both = terms.and_(held, other_held)
            if kind is other and isinstance(kind, Kind):
                ways.append(terms.and_(both, algebra.under(both, _within_kind, algebra, kind, x, y) or terms.false))
            elif sort_key(_EXAMPLES.get(kind, x)) < sort_key(_EXAMPLES.get(other, y)):
                ways.append(both)
    return terms.any(ways)


def where_least(algebra: Algebra, members: Sequence[Guarded], also: Sequence[Term] = ()) -> Iterator[Term]:
    """For each of `algebra.members`, under narrower conditions: where it is the least, and its `also` is true."""
    terms = algebra.terms
    loose = [(held, member) for held, member in members if type(member) not in CONCRETE]
    none_yet = terms.true
    for index, (held, member) in enumerate(members):
        rivals, is_first = (loose, none_yet) if type(member) in CONCRETE else (members, terms.true)
        wanted = terms.and_(held, is_first, *also[index : index + 1])
        possible = (rival for rival in rivals if wanted is not terms.false and rival[0] is not terms.false)
        yield terms.and_(
            wanted, *[terms.implies(there, terms.not_(precedes(algebra, r, member))) for there, r in possible]
        )
        none_yet = terms.and_(none_yet, terms.not_(held))


def ascending(algebra: Algebra, members: Sequence[Guarded]) -> list[Guarded]:
    """The least member, the next one and so on, each with the condition that the set has that many."""
    terms, firsts = algebra.terms, list(zip(first_occurrences(algebra, members), members, strict=True))
    places = [
        terms.count(terms.and_(counts, precedes(algebra, other, member)) for counts, (_, other) in firsts)
        for _, member in members
    ]
    found = []
    for place in map(terms.integer, range(len(members))):
        here = [
            (terms.and_(counts, terms.eq(at, place)), x) for at, (counts, (_, x)) in zip(places, firsts, strict=True)
        ]
        if (is_taken := terms.any(held for held, _ in here)) is not terms.false:
            found.append((is_taken, merge(algebra, here)))
    return found


def _within_kind(algebra: Algebra, kind: Kind, a: Sym, b: Sym) -> Term:
    terms = algebra.terms
    if kind is Kind.BOOLEAN:
        return terms.and_(terms.not_(algebra.truth(a)), algebra.truth(b))
    if kind is Kind.INTEGER:
        return terms.lt(algebra.number(a), algebra.number(b))
    size, other_size, if_same_size = (_sets if kind is Kind.SET else _functions)(algebra, a, b)
    return terms.ite(terms.eq(size, other_size), if_same_size, terms.lt(size, other_size))


def _sets(algebra: Algebra, a: Sym, b: Sym) -> tuple[Term, Term, Term]:
    """Of two sets of one size, the first has the least member that they do not share."""
    terms = algebra.terms

    def only_in(one: Sym, other: Sym) -> list[Guarded]:
        return [(terms.and_(held, terms.not_(algebra.contains(other, m))), m) for held, m in algebra.members(one)]

    rivals = only_in(b, a)
    has_least = terms.any(
        terms.and_(held, *[terms.implies(rival_held, precedes(algebra, member, rival)) for rival_held, rival in rivals])
        for held, member in only_in(a, b)
    )
    return algebra.number(cardinality(algebra, a)), algebra.number(cardinality(algebra, b)), has_least


def _functions(algebra: Algebra, a: Sym, b: Sym) -> tuple[Term, Term, Term]:
    """Of two functions of one size, the least key that only one has decides, or else the first values that differ."""
    terms, left, right = algebra.terms, algebra.table(a), algebra.table(b)
    absent, same_keys, by_keys, by_values = (terms.false, None), terms.true, terms.false, terms.false
    for key in reversed(algebra.order.ordered({*left, *right})):
        (in_a, x), (in_b, y) = left.get(key, absent), right.get(key, absent)
        both = terms.and_(in_a, in_b)
        smaller = algebra.under(both, precedes, algebra, x, y) or terms.false
        by_values = terms.ite(terms.implies(both, algebra.equal_if(both, x, y)), by_values, smaller)
        by_keys = terms.ite(terms.eq(in_a, in_b), by_keys, in_a)
        same_keys = terms.and_(same_keys, terms.eq(in_a, in_b))
    size, other_size = (terms.count([present for present, _ in table.values()]) for table in (left, right))
    return size, other_size, terms.ite(same_keys, by_values, by_keys)
