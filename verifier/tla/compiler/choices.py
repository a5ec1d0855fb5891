"""An arbitrary member of a set, as a function of fresh inputs."""

from __future__ import annotations

from math import inf

from verifier.core.terms import Term
from verifier.tla.compiler.algebra import MAX_CASES, MAX_MEMBERS, Algebra
from verifier.tla.compiler.lazy_sets import Filtered, Functions, Interval, Joined, Maps, Powerset, Sequences
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.symbolic import Guarded, Kind, LazySet, Sym, SymMap, kind_of
from verifier.tla.values import FALSE, TRUE


def has_scalar_members(algebra: Algebra, container: Sym) -> bool:
    if type(container) is Filtered:
        return has_scalar_members(algebra, container.base)
    if isinstance(container, LazySet):
        return type(container) is Interval
    return all(kind_of(member) not in (Kind.SET, Kind.FUNCTION) for _, member in algebra.members(container))


def is_structured(container: Sym) -> bool:
    """Whether `pick` can build a member part by part, without listing the set."""
    return (
        is_structured(container.base) if type(container) is Filtered else type(container) in (Powerset, Functions, Maps)
    )


def pick(algebra: Algebra, container: Sym, name: str, inputs: list[Term]) -> Guarded:
    """A value and the condition that it is a member; every member is that value for some inputs.

    The new inputs are added to `inputs`. The value is None if the set is plainly empty.
    """
    held, member = _pick(algebra, container, name, inputs)
    if member is not None and type(member) is not Term and algebra.size(container) > MAX_MEMBERS:
        algebra.large_choices.append(member)
    return held, member


def _some_members(
    algebra: Algebra, container: Powerset | Sequences, most: int, name: str, inputs: list[Term]
) -> Guarded:
    """A set or a sequence of at most this many members of a set that is too large to list."""
    terms, (_, length) = algebra.terms, pick(algebra, frozenset(range(most + 1)), name, inputs)
    picks = [pick(algebra, container.base, name, inputs) for _ in range(most)]
    counts = [terms.lt(terms.integer(place), algebra.number(length)) for place in range(most)]
    possible = terms.all(terms.implies(is_used, held) for is_used, (held, _) in zip(counts, picks, strict=True))
    items = [item for _, item in picks if item is not None]
    if type(container) is Sequences:
        return possible, algebra.make_sequence(algebra.number(length), items)
    return possible, algebra.make_set(zip(counts, items, strict=False))


def _from_some_part(algebra: Algebra, union: Joined, name: str, inputs: list[Term]) -> Guarded:
    terms, (_, number) = algebra.terms, pick(algebra, frozenset(range(len(union.parts))), name, inputs)
    possible, members = [], []
    for place, (is_part, part) in enumerate(union.parts):
        held, member = algebra.under(is_part, pick, algebra, part, name, inputs) or (terms.false, None)
        possible.append(terms.and_(chosen := algebra.equal(number, place), is_part, held))
        members.append((chosen, member))
    return terms.any(possible), merge(algebra, members)


def _pick(algebra: Algebra, container: Sym, name: str, inputs: list[Term]) -> Guarded:
    terms = algebra.terms

    def fresh(lo: float, hi: float) -> Term:
        algebra.has_wide_choice |= hi - lo >= MAX_CASES
        inputs.append(terms.int_var(f"?{name}", lo, hi))
        return inputs[-1]

    def flag() -> Term:
        inputs.append(terms.bool_var(f"?{name}"))
        return inputs[-1]

    if algebra.size(container) == 0:
        return terms.false, None
    if type(container) is Filtered:
        base, most = container.base, container.most
        if most is not None and type(base) is Powerset and algebra.size(base.base) > MAX_CASES:
            held, member = _some_members(algebra, base, most, name, inputs)
        else:
            held, member = pick(algebra, base, name, inputs)
        return terms.and_(held, algebra.under(held, container.test, member) or terms.false), member
    if isinstance(container, Powerset | Sequences) and algebra.collection_bound and algebra.size(container) == inf:
        return _some_members(algebra, container, algebra.collection_bound, name, inputs)
    if type(container) is Joined and algebra.size(container) > MAX_MEMBERS:
        return _from_some_part(algebra, container, name, inputs)
    if type(container) is Powerset:
        members = [(held, flag(), member) for held, member in algebra.members(container.base)]
        return terms.true, algebra.make_set((terms.and_(held, chosen), member) for held, chosen, member in members)
    if type(container) is Maps:
        keyed = [
            (held, key, *pick(algebra, container.values, name, inputs)) for held, key in algebra.members(container.keys)
        ]
        possible = terms.all(terms.implies(present, held) for present, _, held, _ in keyed)
        return possible, SymMap([(present, key, item) for present, key, _, item in keyed if item is not None])
    if type(container) is Functions:
        picks = {
            key: (present, *pick(algebra, values, name, inputs)) for key, (present, values) in container.ranges.items()
        }
        possible = terms.all(terms.implies(present, held) for present, held, _ in picks.values())
        entries = {key: (present, item) for key, (present, _, item) in picks.items() if item is not None}
        return possible, algebra.make_function(entries)
    if type(container) is Interval and algebra.size(container) > 1:
        number = fresh(*container.bounds)
        return container.contains(algebra, number), number
    listed = algebra.members(container)
    if len(listed) < 2:
        return listed[0] if listed else (terms.false, None)
    if type(container) is frozenset and container == {FALSE, TRUE}:
        return terms.true, flag()
    if all(type(member) is int for _, member in listed) and listed[-1][1] - listed[0][1] < 2 * len(listed):
        number = fresh(listed[0][1], listed[-1][1])
        return algebra.contains(container, number), number
    if len(listed) == 2:
        second = flag()
        selected = [terms.not_(second), second]
    else:
        selector = fresh(0, len(listed) - 1)
        selected = [terms.eq(selector, terms.integer(index)) for index in range(len(listed))]
    pairs = list(zip(selected, listed, strict=True))
    possible = terms.all(terms.implies(chosen, held) for chosen, (held, _) in pairs)
    return possible, merge(algebra, [(chosen, member) for chosen, (_, member) in pairs])
