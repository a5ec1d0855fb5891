"""Where a comparison meets values of different kinds, at which TLC and the interpreter stop.

Soundness: a clash is reported wherever some order of comparing could meet one. An untyped model value clashes with
nothing. Nor does a member of an open set, which may equal any value: what is proved so is true in TLA+, but an instance
may stop at it, so such a comparison is noted and becomes a stated assumption.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import product

from verifier.logic.quantifiers import exists
from verifier.logic.terms import FALSE, INT, TRUE, Term, and_, not_, numeral, or_
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.failures import Checks
from verifier.tla.quantified.sequences import stands_for_all, window_of
from verifier.tla.quantified.supplies import Bound
from verifier.tla.quantified.values import (
    ANY,
    NAME,
    TEXT,
    UNSPECIFIED,
    Function,
    OpenSort,
    Plain,
    Set,
    Sym,
    options_of,
    value_at,
)

COMPARABLE = "a member of an open set can be compared with any value"
UNTYPED = "a value of no stated type can be compared with any value"


def compare(algebra: Algebra, left: Sym, right: Sym) -> None:
    """Records that evaluation fails if the two clash."""
    if algebra.checks is Checks.ALL:
        algebra.fail(algebra.quietly(partial(_clash, algebra, left))(right))


def compare_members(algebra: Algebra, collection: Set) -> Set:
    """Records that evaluation fails if two members of a new set clash, and returns the set."""
    compare(algebra, collection, replace(collection))
    return collection


def _clash(algebra: Algebra, left: Sym, right: Sym) -> Term:
    pairs = () if left is right else product(options_of(left), options_of(right))
    return or_(
        *(and_(a, b, _plain_clash(algebra, one, other)) for (a, one), (b, other) in pairs if and_(a, b) is not FALSE)
    )


def _plain_clash(algebra: Algebra, left: Plain, right: Plain) -> Term:
    sorts = [each.sort for each in (left, right) if isinstance(each, Term)]
    if NAME in sorts or UNSPECIFIED in sorts or (len(sorts) == 2 and sorts[0] is sorts[1] is not ANY):
        return FALSE
    if any(isinstance(sort, OpenSort) for sort in sorts):
        algebra.premises[COMPARABLE] = None
        algebra.compared.add(frozenset(sorts))
        return FALSE
    if isinstance(left, Set) and isinstance(right, Set):
        return _sets_clash(algebra, left, right)
    if isinstance(left, Function) and isinstance(right, Function):
        for one, other in (left, right), (right, left):
            if stands_for_all(one):  # TLC cannot look up another function among sequences
                return not_(window_of(algebra, other)[0])
        foreign = _has_foreign_key(algebra, left, right), _has_foreign_key(algebra, right, left)
        return or_(_clash(algebra, left.domain, right.domain), *foreign, _values_clash(algebra, left, right))
    return TRUE


def _sets_clash(algebra: Algebra, left: Set, right: Set) -> Term:
    if not (left.compared and right.compared):
        return FALSE
    clashes = []
    for first, second in product(left.compared, right.compared):
        with algebra.arbitrary(first) as (outer, a, one), algebra.arbitrary(second) as (inner, b, other):
            if FALSE not in (a, b) and (clash := _clash(algebra, one, other)) is not FALSE:
                clashes.append(exists([*outer.variables, *inner.variables], and_(a, b, clash)))
    return or_(*clashes)


def _has_foreign_key(algebra: Algebra, function: Function, other: Function) -> Term:
    """Only a record can be compared with a record, and only a tuple with a tuple, whatever its keys clash with."""
    sorts = {key.sort for key in other.entries or ()}
    if sorts not in ({TEXT}, {INT}):
        return FALSE
    some = Bound(algebra.store)
    keys = (
        (guard, option)
        for case in function.domain.cases
        for guard, key in [case(some)]
        for _, option in options_of(key)
    )
    return some.exists(or_(*(guard for guard, key in keys if not (isinstance(key, Term) and key.sort in sorts))))


def _values_clash(algebra: Algebra, left: Function, right: Function) -> Term:
    """Values are compared only once the domains are found equal, and a tuple's only up to the first that differs."""
    if left.entries is not None and right.entries is not None:
        if left.entries.keys() != right.entries.keys():
            return FALSE
        clashes, earlier = [], list[tuple[Sym, Sym]]()
        for key, one in left.entries.items():
            if (clash := _clash(algebra, one, right.entries[key])) is not FALSE:
                clashes.append(and_(*(algebra.equal(*pair) for pair in earlier), clash))
            if key is numeral(len(earlier) + 1):
                earlier.append((one, right.entries[key]))
        return or_(*clashes)
    some = Bound(algebra.store)
    keys = [case(some) for case in left.domain.cases]
    clash = or_(*(and_(g, _clash(algebra, value_at(left, k), value_at(right, k))) for g, k in keys if g is not FALSE))
    return FALSE if clash is FALSE else and_(algebra.same_domains(left, right), some.exists(clash))
