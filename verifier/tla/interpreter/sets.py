"""The operators that make a set from others. As in TLC, the result is lazy only if an operand is."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from verifier.core.errors import Unsupported
from verifier.tla.interpreter.comparing import Loose
from verifier.tla.interpreter.lazy import HUGE, Collection, Filtered, Union, bound_of, built, has, is_exact, listed
from verifier.tla.values import Value


def filtered(compare: Loose, base: Collection, keeps: Callable[[Value], bool]) -> Collection:
    members = listed(base)
    return Filtered(base, keeps) if members is None else frozenset(filter(keeps, compare.order.members(members)))


def union(compare: Loose, left: Collection, right: Collection) -> Collection:
    first, second = listed(left), listed(right)
    if first is None or second is None:
        return Union(left, right) if second is None else Union(right, left)  # TLC looks in the list first
    compare.across(first, second)
    return first | second


def union_of(compare: Loose, *parts: Collection) -> Collection:
    lists = [members for part in parts if (members := listed(part)) is not None]
    if len(lists) == len(parts):
        return compare.sortable(frozenset().union(*lists))
    return Union(*sorted(parts, key=lambda part: listed(part) is None))


def intersection(compare: Loose, left: Collection, right: Collection) -> Collection:
    first, second = listed(left), listed(right)
    if first is None or second is None:
        base, other = sorted((left, right), key=lambda part: (listed(part) is None, bound_of(part)))
        return filtered(compare, base, partial(has, compare, values=other))
    compare.across(first, second)
    return first & second


def difference(compare: Loose, left: Collection, right: Collection) -> Collection:
    first, second = listed(left), listed(right)
    if first is None or second is None:
        return filtered(compare, left, lambda value: not has(compare, value, right))
    compare.across(first, second)
    return first - second


def cardinality(compare: Loose, values: Collection) -> int:
    if isinstance(values, frozenset | Union):
        return len(compare.sortable(built(values)))
    return int(values.bound) if values.is_exact and values.bound < HUGE else len(built(values))


def is_finite(values: Collection) -> bool:
    if isinstance(values, Union):
        return all(map(is_finite, sorted(values.parts, key=is_exact, reverse=True)))
    if bound_of(values) == math.inf and not is_exact(values):
        raise Unsupported("cannot tell whether this set is finite")
    return bound_of(values) < math.inf
