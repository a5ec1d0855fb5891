"""Where symbolic values cannot be compared: the conditions under which they clash, as `kinds` defines it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, combinations, product
from operator import or_

from verifier.core.terms import Term
from verifier.tla.compiler import function_operators, set_operators
from verifier.tla.compiler.algebra import Algebra, TooMany
from verifier.tla.compiler.lazy_sets import (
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
from verifier.tla.compiler.ordering import precedes, where_least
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
)
from verifier.tla.kinds import ITEM_STEPS, Step, sort_of, sorts_clash
from verifier.tla.outsiders import incomparable
from verifier.tla.values import Boolean, Function, ModelValue

_SORTS: dict[Hashable, Hashable] = {
    Kind.BOOLEAN: Boolean,
    Kind.INTEGER: int,
    Kind.SET: frozenset,
    Kind.FUNCTION: Function,
}
_FAMILIES: dict[type, Hashable] = {
    Interval: int,
    Strings: str,
    Powerset: frozenset,
    Sequences: Function,
    Functions: Function,
    Maps: Function,
}


class Clashes:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra, self._terms = algebra, algebra.terms
        self._kinds = kinds = algebra.kinds
        self._unknown = kinds.bit(int) | kinds.bit(str)  # an outline that rules nothing out

    # Outlines, which spare most comparisons the exact answer

    def _outline(self, value: Sym) -> int:
        kinds, kind = self._kinds, type(value)
        if kind in CONCRETE:
            return kinds.outline(value)
        if kind is Term:
            return kinds.bit(Boolean if value.is_bool else int)
        if kind is SymSet or isinstance(value, LazySet):
            return kinds.bit(frozenset) | kinds.nested(Step.MEMBER, self._outline_of_members(value))
        if kind is LazyFunction:
            return self._unknown
        if value.outline is None:
            if kind is Mixed:
                value.outline = _union(self._outline(part) for _, part in value.options.values())
            elif kind is SymMap:
                value.outline = kinds.bit(Function) | _union(
                    self._entry(self._outline(key), self._outline(item)) for _, key, item in value.entries
                )
            else:
                items = (
                    enumerate(value.items, 1) if kind is SymSequence else ((k, e[1]) for k, e in value.entries.items())
                )
                value.outline = kinds.bit(Function) | _union(
                    kinds.entry(key, self._outline(item)) for key, item in items
                )
        return int(value.outline)

    def _entry(self, key: int, item: int) -> int:
        """What a key that is no field name, and its value, add to the outline of a function."""
        kinds = self._kinds
        items = _union(kinds.nested(step, item) for step in ITEM_STEPS)
        return kinds.bit(False, (Step.HAS_FIELD,)) | kinds.nested(Step.KEY, key) | items

    def _outline_of_members(self, values: Sym) -> int:
        if type(values) is frozenset:
            return self._kinds.outline_of_members(values)
        if values.outline is None:
            values.outline = self._kinds.bit(_FAMILIES.get(type(values))) | _union(self._inner_outlines(values))
        return int(values.outline)

    def _inner_outlines(self, values: Sym) -> Iterable[int]:
        kinds, inner = self._kinds, self._outline_of_members
        match values:
            case SymSet():
                yield from map(kinds.outline, values.known)
                yield from (self._outline(member) for _, member in values.loose)
            case Filtered():
                yield inner(values.base)
            case Joined():
                yield from (inner(part) for _, part in values.parts)
            case Powerset():
                yield kinds.nested(Step.MEMBER, inner(values.base))
            case Sequences():
                yield from (kinds.nested(step, inner(values.base)) for step in ITEM_STEPS)
                yield kinds.entry(1, 0)
            case Maps():
                yield self._entry(inner(values.keys), inner(values.values))
            case Functions():
                yield from (kinds.entry(key, inner(items)) for key, (_, items) in values.ranges.items())

    def may_clash(self, left: Sym, right: Sym) -> bool:
        """False if no two members of these sets can clash."""
        return self._kinds.is_mixed(self._outline_of_members(left) | self._outline_of_members(right))

    # Two values

    def between(self, a: Sym, b: Sym, is_equation: bool = False) -> Term:
        algebra, terms = self._algebra, self._terms
        if a is b or not self._kinds.is_mixed(self._outline(a) | self._outline(b)):
            return terms.false
        if type(a) in CONCRETE and type(b) in CONCRETE:
            if parts := self._kinds.clash(a, b, is_equation):
                _refuse_unrelated(*map(sort_of, parts))
            return terms.boolean(parts is not None)
        found = []
        for sort, (held, x) in self._by_sort(a).items():
            for other, (other_held, y) in self._by_sort(b).items():
                both = terms.and_(held, other_held)
                if sort is other and sort in (frozenset, Function):
                    inside = algebra.under(
                        both, self._sets if sort is frozenset else self._functions, x, y, is_equation
                    )
                    found.append(terms.and_(both, inside or terms.false))
                elif both is not terms.false and sorts_clash(sort, other):
                    _refuse_unrelated(sort, other)
                    found.append(both)
        return terms.any(found)

    def _by_sort(self, value: Sym) -> dict[Hashable, Guarded]:
        """Where it is of each sort, and what it is there if that is a set or a function."""
        alike: dict[Hashable, list[Guarded]] = {}
        for kind, option in self._algebra.options(value).items():
            alike.setdefault(_SORTS.get(kind) or sort_of(option[1]), []).append(option)
        return {sort: (self._terms.any(held for held, _ in found), found[0][1]) for sort, found in alike.items()}

    def _sets(self, a: Sym, b: Sym, is_equation: bool = False) -> Term:
        """Sets of one size are told apart by the first members at which they differ."""
        algebra, terms = self._algebra, self._terms
        if not self.may_clash(a, b):
            return terms.false
        a, b = algebra.settle(a), algebra.settle(b)
        first, other_first = self._first_differing(a, b)
        if is_equation and self._kinds.mixes_fields_and_keys(self._outline(a) | self._outline(b)):
            clash = self._pairwise(product(first, other_first), is_equation)
        else:
            clash = self._across(first, other_first)
        if clash is terms.false:
            return clash
        return terms.and_(clash, algebra.equal(*(set_operators.cardinality(algebra, side) for side in (a, b))))

    def _first_differing(self, a: Sym, b: Sym) -> Iterator[list[Guarded]]:
        """For each set, its least member after those with which both begin."""
        algebra, terms = self._algebra, self._terms
        sides = [(algebra.members(a), b), (algebra.members(b), a)]
        alone = [(terms.and_(held, terms.not_(self._has(other, m))), m) for side, other in sides for held, m in side]
        loose = [entry for entry in alone if type(entry[1]) not in CONCRETE]
        known = sorted((entry for entry in alone if type(entry[1]) in CONCRETE), key=lambda e: algebra.order.key(e[1]))
        by_then = dict(zip((m for _, m in known), accumulate((held for held, _ in known), terms.or_), strict=True))

        def have_differed(member: Sym) -> Term:
            earlier, rivals = (by_then[member], loose) if type(member) in CONCRETE else (terms.false, alone)
            at_or_after = (terms.and_(held, terms.not_(precedes(algebra, member, m))) for held, m in rivals)
            return terms.or_(earlier, *at_or_after)

        for side, _ in sides:
            rest = [(terms.and_(held, have_differed(member)), member) for held, member in side]
            yield list(zip(where_least(algebra, rest), (member for _, member in side), strict=True))

    def _has(self, values: Sym, element: Sym) -> Term:
        """It records no failure, as the operator in hand does that."""
        return self._algebra.isolated(self._algebra.contains, values, element)[0] or self._terms.false

    def _functions(self, a: Sym, b: Sym, is_equation: bool) -> Term:
        algebra, terms = self._algebra, self._terms
        left, right = algebra.table(a), algebra.table(b)
        domains = [function_operators.domain(algebra, side) for side in (a, b)]
        found, same_so_far = [self._sets(domains[0], domains[1], is_equation)], algebra.equal(*domains)
        if is_equation:
            records = sorted((fields for fields in algebra.order.records if fields <= left.keys()), key=sorted)
            has_other_key = terms.any(present for key, (present, _) in right.items() if type(key) is not str)
            found += [terms.and_(has_other_key, algebra.equal(domains[0], fields)) for fields in records]
        for key in algebra.order.ordered(left.keys() & right.keys()):
            (present, x), (_, y) = left[key], right[key]
            reached = terms.and_(same_so_far, present)
            found.append(terms.and_(reached, algebra.under(reached, self.between, x, y, is_equation) or terms.false))
            same_so_far = terms.and_(same_so_far, terms.implies(present, algebra.equal_if(reached, x, y)))
        return terms.any(found)

    # Many values

    def among(self, values: Sym) -> Term:
        """Where two members of a set clash."""
        if not self.may_clash(values, values):
            return self._terms.false
        return self._across(members := self._listed(values), members)

    def across(self, left: Sym, right: Sym) -> Term:
        """Where a member of one set clashes with a member of the other."""
        if not self.may_clash(left, right):
            return self._terms.false
        return self._across(self._listed(left), self._listed(right))

    def _listed(self, values: Sym) -> list[Guarded]:
        """Its members, but for those that are described sets: only UNION has a use for them, and compares none."""
        members = self._algebra.members(values)
        return [entry for entry in members if not isinstance(entry[1], LazySet) or is_listed(entry[1])]

    def _across(self, left: Sequence[Guarded], right: Sequence[Guarded]) -> Term:
        terms = self._terms
        one, other = (
            {m: held for held, m in side if type(m) in CONCRETE and held is not terms.false} for side in (left, right)
        )
        found = []
        for groups in self._kinds.rivals(one | other) if one and other else ():
            for first, second in (groups, groups[::-1]):
                both = terms.and_(
                    terms.any(one[m] for m in first if m in one), terms.any(other[m] for m in second if m in other)
                )
                if both is not terms.false and self.between(first[0], second[0]) is terms.true:
                    found.append(both)
        pairs = combinations(left, 2) if left is right else product(left, right)
        if len(one) < len(left) or len(other) < len(right):
            found.append(self._pairwise(pair for pair in pairs if any(type(m) not in CONCRETE for _, m in pair)))
        return terms.any(found)

    def _pairwise(self, pairs: Iterable[tuple[Guarded, Guarded]], is_equation: bool = False) -> Term:
        terms, found = self._terms, []
        for (held, x), (other_held, y) in pairs:
            both = terms.and_(held, other_held)
            found.append(terms.and_(both, self._algebra.under(both, self.between, x, y, is_equation) or terms.false))
        return terms.any(found)

    # Membership

    def in_set(self, element: Sym, values: Sym) -> Term:
        """Where TLC stops when it looks for the element in the set."""
        algebra, terms = self._algebra, self._terms
        outline = self._outline(element) | self._outline_of_members(values)
        if is_listed(values) and not self._kinds.is_mixed(outline):
            return terms.false
        if type(values) is Joined:
            return self._in_turn([(held, element, part) for held, part in values.parts], until_found=True)
        if type(values) is Filtered and not is_listed(values):
            return self.in_set(element, values.base)
        if type(values) not in _FAMILIES:
            clash = self._across([(terms.true, element)], algebra.members(values))
            return clash if clash is terms.false else terms.and_(clash, terms.not_(self._has(values, element)))
        family, found = _FAMILIES[type(values)], []
        for sort, (held, part) in self._by_sort(element).items():
            if sort is family:
                found.append(terms.and_(held, algebra.under(held, self._in_family, part, values) or terms.false))
            elif sorts_clash(sort, family):
                found.append(held)
        if type(values) is Interval and values.lo and values.hi:
            return terms.and_(terms.le(values.lo, values.hi), terms.any(found))
        return terms.any(found)

    def _in_family(self, element: Sym, values: LazySet) -> Term:
        """For an element of the same kind as the members of a described set."""
        algebra, terms = self._algebra, self._terms
        if type(values) is Powerset:
            return self.within(element, values.base)
        if type(values) is Sequences:
            is_sequence, sequence = algebra.sequence_view(element)
            items = [(present, item, values.base) for present, item in algebra.table(sequence).values()]
            return terms.implies(is_sequence, self._in_turn(items))
        if type(values) is Maps or (type(values) is Functions and type(element) is SymMap):
            if self._kinds.is_mixed(self._outline(element) | self._outline_of_members(values)):
                raise TooMany("cannot compare values of different kinds inside a function whose keys are not listed")
            return terms.false
        if type(values) is not Functions:
            return terms.false
        table, ranges = algebra.table(element), values.ranges
        domains = [algebra.make_set((present, key) for key, (present, _) in side.items()) for side in (table, ranges)]
        if values.key_type:
            by_keys = terms.any(present for key, (present, _) in table.items() if type(key) is not values.key_type)
        else:
            by_keys = self._sets(domains[0], domains[1], is_equation=True)
        items = [(*table[key], ranges[key][1]) for key in algebra.order.ordered(table.keys() & ranges.keys())]
        return terms.or_(by_keys, terms.and_(algebra.equal(*domains), self._in_turn(items)))

    def _in_turn(self, lookups: Sequence[tuple[Term, Sym, Sym]], until_found: bool = False) -> Term:
        """Looks for each element in its set, where its condition is true, until one is missing or is found."""
        algebra, terms = self._algebra, self._terms
        stops = [algebra.under(held, self.in_set, element, values) or terms.false for held, element, values in lookups]
        while stops and stops[-1] is terms.false:
            stops.pop()
        found, reached = [], terms.true
        for stop, (held, element, values) in zip(stops, lookups, strict=False):
            found.append(terms.and_(reached, held, stop))
            is_there = self._has(values, element)
            reached = terms.and_(reached, terms.implies(held, terms.not_(is_there) if until_found else is_there))
        return terms.any(found)

    def within(self, small: Sym, large: Sym) -> Term:
        """Where `\\subseteq` stops. It looks for one member after the other, until one is missing."""
        algebra, terms = self._algebra, self._terms
        if is_listed(large) and not self.may_clash(small, large):
            return terms.false
        members = algebra.members(small)
        stops = [algebra.under(held, self.in_set, member, large) or terms.false for held, member in members]
        if all(stop is terms.false for stop in stops):
            return terms.false
        ends = [
            (terms.and_(held, terms.or_(stop, terms.not_(self._has(large, member)))), member)
            for (held, member), stop in zip(members, stops, strict=True)
        ]
        return terms.any(where_least(algebra, ends, stops))


def _union(outlines: Iterable[int]) -> int:
    return reduce(or_, outlines, 0)


def _refuse_unrelated(sort: Hashable, other: Hashable) -> None:
    """Two unbounded CHOOSEs that may be equal are no error, but are beyond us."""
    if type(sort) is ModelValue and type(other) is ModelValue:
        raise incomparable(sort, other)
