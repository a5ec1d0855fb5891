"""An arbitrary member of a set, as a function of fresh inputs."""

from __future__ import annotations

from verifier.core.terms import Term
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.lazy_sets import Filtered, Functions, Interval, Powerset
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.symbolic import Guarded, Kind, LazySet, Sym, kind_of
from verifier.tla.values import FALSE, TRUE


def has_scalar_members(algebra: Algebra, container: Sym) -> bool:
    if type(container) is Filtered:
        return has_scalar_members(algebra, container.base)
    if isinstance(container, LazySet):
        return type(container) is Interval
    return all(kind_of(member) not in (Kind.SET, Kind.FUNCTION) for _, member in algebra.members(container))


def is_structured(container: Sym) -> bool:
    """Whether `pick` can build a member part by part, without listing the set."""
    return is_structured(container.base) if type(container) is Filtered else type(container) in (Powerset, Functions)


def pick(algebra: Algebra, container: Sym, name: str, inputs: list[Term]) -> Guarded:
    """A value and the condition that it is a member; every member is that value for some inputs.

    The new inputs are added to `inputs`. The value is None if the set is plainly empty.
    """
    terms = algebra.terms

    def fresh(lo: float, hi: float) -> Term:
        inputs.append(terms.int_var(f"?{name}", lo, hi))
        return inputs[-1]

    def flag() -> Term:
        inputs.append(terms.bool_var(f"?{name}"))
        return inputs[-1]

    if algebra.size(container) == 0:
        return terms.false, None
    if type(container) is Filtered:
        held, member = pick(algebra, container.base, name, inputs)
        return terms.and_(held, algebra.under(held, container.test, member) or terms.false), member
    if type(container) is Powerset:
        members = [(held, flag(), member) for held, member in algebra.members(container.base)]
        return terms.true, algebra.make_set((terms.and_(held, chosen), member) for held, chosen, member in members)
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
