"""Sets and functions that are not built until they must be. None of them is ever stored inside a value.

A lazy set gives its members in the order that it is asked for. `has` tests membership as TLC does, which may stop at
values of different kinds, and Python's `in` takes those to be unequal.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TypeAlias

from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.display import abbreviated
from verifier.tla.interpreter.comparing import LOOSE, Loose
from verifier.tla.values import PLAIN, Function, Order, Value, function, pairs_of

BUILD_LIMIT = 2_000_000  # members of a set that is held in memory
SCAN_LIMIT = 20_000_000  # members of a set that a quantifier runs through
SMALL = 4096  # a set up to this size is cheap enough to build in full
HUGE = 2**62  # finite sizes saturate here


class LazySet:
    bound: float = math.inf  # on the number of members
    is_exact = True  # the bound is the number of members
    _built: frozenset[Value] | None = None

    def __contains__(self, value: Value) -> bool:
        return has(LOOSE, value, self)

    def has(self, value: Value, compare: Loose) -> bool:
        raise NotImplementedError

    def generate(self, order: Order) -> Iterable[Value]:
        """The members, provided that the bound is finite."""
        raise NotImplementedError

    def draw(self, random: Random) -> Value | None:
        """A random member, if one is found at the first attempt."""
        raise NotImplementedError

    def build(self) -> frozenset[Value]:
        if self._built is None:
            self.require(BUILD_LIMIT if self.is_exact else SCAN_LIMIT)
            self._built = frozenset(self.generate(PLAIN))
        return self._built

    def require(self, limit: float) -> None:
        if self.bound == math.inf:
            raise Unsupported("cannot enumerate an infinite set")
        if self.bound > limit:
            raise Unsupported(f"cannot enumerate a set of more than {limit:,} members")


Collection: TypeAlias = "frozenset[Value] | LazySet"


in_order = PLAIN.members  # where the order cannot change a result


def members(values: Collection, order: Order = PLAIN, limit: float = SCAN_LIMIT) -> Iterable[Value]:
    if isinstance(values, frozenset):
        return order.members(values)
    is_small, is_built = values.bound <= SMALL, values._built is not None
    if (is_small and is_built) if values.is_exact else (is_small or is_built):
        return order.members(values.build())
    values.require(limit)
    return values.generate(order)


def sorted_members(compare: Loose, values: Collection) -> Iterable[Value]:
    """For CHOOSE and the folds, where TLC sorts the set first."""
    if isinstance(values, frozenset | Union):
        compare.sortable(built(values))
    return members(values, compare.order)


def has(compare: Loose, value: Value, values: Collection) -> bool:
    if isinstance(values, frozenset):
        return value in values or compare.absent(value, values)
    return (values.is_exact and value in (values._built or ())) or values.has(value, compare)


def listed(values: Collection) -> frozenset[Value] | None:
    """The members of a set that TLC holds as a list, so that an operator on it does all its work at once."""
    if isinstance(values, frozenset):
        return values
    return values.build() if type(values) is Range and values.bound <= SMALL else None


def built(values: Collection) -> frozenset[Value]:
    return values if isinstance(values, frozenset) else values.build()


def bound_of(values: Collection) -> float:
    return len(values) if isinstance(values, frozenset) else values.bound


def is_exact(values: Collection) -> bool:
    return isinstance(values, frozenset) or values.is_exact


def draw(values: Collection, random: Random) -> Value | None:
    if isinstance(values, frozenset):
        return random.choice(in_order(values)) if values else None
    values.require(HUGE)
    return values.draw(random) if values.bound else None


def _power(base: float, exponent: float) -> float:
    if exponent == 0 or base <= 1:
        return base if exponent else 1
    if math.inf in (base, exponent):
        return math.inf
    return min(int(base) ** int(min(exponent, 62)), HUGE)


class Infinite(LazySet):
    def __init__(self, kind: type, is_natural: bool = False) -> None:
        self.kind, self.is_natural = kind, is_natural

    def has(self, value: Value, compare: Loose) -> bool:
        if type(value) is not self.kind:
            return compare.misfit(value, "integers" if self.kind is int else "strings")
        return not (self.is_natural and isinstance(value, int) and value < 0)


class Range(LazySet):
    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high
        self.bound = min(high - low + 1, HUGE) if high >= low else 0

    def has(self, value: Value, compare: Loose) -> bool:
        if type(value) is int:
            return self.low <= value <= self.high
        return self.low <= self.high and compare.misfit(value, "integers")

    def generate(self, order: Order) -> Iterable[Value]:
        return range(self.low, self.high + 1)

    def draw(self, random: Random) -> Value:
        return random.randint(self.low, self.high)


class Powerset(LazySet):
    def __init__(self, base: Collection) -> None:
        self.base = base
        self.bound, self.is_exact = _power(2, bound_of(base)), is_exact(base)

    def has(self, value: Value, compare: Loose) -> bool:
        return is_subset(compare, value, self.base) if type(value) is frozenset else compare.misfit(value, "sets")

    def generate(self, order: Order) -> Iterator[Value]:
        base = order.members(built(self.base))
        for size in range(len(base) + 1):
            yield from map(frozenset, itertools.combinations(base, size))

    def draw(self, random: Random) -> Value:
        base = in_order(built(self.base))
        return frozenset(random.sample(base, random.randint(0, len(base))))


class Sequences(LazySet):
    def __init__(self, base: Collection) -> None:
        self.base = base
        self.bound, self.is_exact = math.inf if bound_of(base) else 1, is_exact(base)

    def has(self, value: Value, compare: Loose) -> bool:
        return _all_in(compare, value, self.base) if type(value) is tuple else compare.misfit(value, "sequences")

    def generate(self, order: Order) -> Iterable[Value]:
        return [()]

    def draw(self, random: Random) -> Value:
        return ()


class Product(LazySet):
    """A set of records with these fields, which are in order, or, without fields, of tuples."""

    def __init__(self, fields: Sequence[Value] | None, *factors: Collection) -> None:
        self.fields, self.factors = fields, factors
        bounds = [bound_of(factor) for factor in factors]
        self.bound = 0 if 0 in bounds else math.inf if math.inf in bounds else min(math.prod(bounds), HUGE)
        self.is_exact = all(map(is_exact, factors))

    def has(self, value: Value, compare: Loose) -> bool:
        if self.fields is None and type(value) is tuple:
            items: Sequence[Value] = value
        elif self.fields is not None and type(value) is Function and value.pairs.keys() == set(self.fields):
            items = list(map(value.pairs.__getitem__, self.fields))
        else:
            key_type, noun = (int, "tuples") if self.fields is None else (str, "records")
            is_alike = isinstance(value, tuple | Function) and all(type(key) is key_type for key in pairs_of(value))
            return not is_alike and compare.misfit(value, noun)
        return len(items) == len(self.factors) and all(map(partial(has, compare), items, self.factors))

    def _assemble(self, items: tuple[Value, ...]) -> Value:
        return items if self.fields is None else Function(dict(zip(self.fields, items, strict=True)))

    def generate(self, order: Order) -> Iterable[Value]:
        if not self.bound:
            return ()
        rows = itertools.product(*map(order.members, map(built, self.factors)))
        return rows if self.fields is None else map(self._assemble, rows)

    def draw(self, random: Random) -> Value | None:
        items = tuple(item for factor in self.factors if (item := draw(factor, random)) is not None)
        return self._assemble(items) if len(items) == len(self.factors) else None


class Functions(LazySet):
    def __init__(self, domain: Collection, codomain: Collection) -> None:
        self.domain = built(domain) if bound_of(domain) <= SMALL else domain
        self.codomain = codomain
        self.bound = _power(bound_of(codomain), bound_of(self.domain))
        self.is_exact = is_exact(self.domain) and is_exact(codomain)
        if not self.bound and not is_exact(self.domain):
            self.bound = 1  # the domain may turn out to be empty

    def has(self, value: Value, compare: Loose) -> bool:
        if not isinstance(value, tuple | Function):
            return compare.misfit(value, "functions")
        pairs = pairs_of(value)
        if is_exact(self.domain) and len(pairs) != bound_of(self.domain):
            return False
        keys = built(self.domain)
        if pairs.keys() != keys:
            return compare.unequal(frozenset(pairs), keys)
        return _all_in(compare, map(pairs.__getitem__, compare.order.members(keys)), self.codomain)

    def _product(self, order: Order) -> Product:
        keys = order.members(built(self.domain))
        is_sequence = list(keys) == list(range(1, len(keys) + 1))
        return Product(None if is_sequence else keys, *[self.codomain] * len(keys))

    def generate(self, order: Order) -> Iterable[Value]:
        return self._product(order).generate(order) if self.bound else ()

    def draw(self, random: Random) -> Value | None:
        return self._product(PLAIN).draw(random)


class Filtered(LazySet):
    is_exact = False

    def __init__(self, base: Collection, keeps: Callable[[Value], bool]) -> None:
        self.base, self.keeps = base, keeps
        self.bound = bound_of(base)

    def has(self, value: Value, compare: Loose) -> bool:
        return has(compare, value, self.base) and (self.keeps(value) if self._built is None else value in self._built)

    def generate(self, order: Order) -> Iterable[Value]:
        return filter(self.keeps, members(self.base, order))

    def draw(self, random: Random) -> Value | None:
        value = draw(self.base, random)
        return value if value is not None and self.keeps(value) else None


class Union(LazySet):
    is_exact = False

    def __init__(self, *parts: Collection) -> None:
        self.parts = parts
        total = sum(map(bound_of, parts))
        self.bound = total if total == math.inf else min(total, HUGE)

    def has(self, value: Value, compare: Loose) -> bool:
        return any(has(compare, value, part) for part in self.parts)

    def build(self) -> frozenset[Value]:
        if self._built is None:
            self._built = frozenset().union(*map(built, self.parts))
        return self._built

    def generate(self, order: Order) -> Iterable[Value]:
        return order.members(self.build())

    def draw(self, random: Random) -> Value | None:
        return draw(random.choice(self.parts), random)


def _all_in(compare: Loose, items: Iterable[Value], values: Collection) -> bool:
    distinct = dict.fromkeys(items)
    if isinstance(values, frozenset) and values.issuperset(distinct):
        return True
    return all(has(compare, item, values) for item in distinct)


def is_subset(compare: Loose, left: Collection, right: Collection) -> bool:
    if isinstance(right, frozenset) and isinstance(left, frozenset) and left <= right:
        return True
    if bound_of(left) > SMALL and (known := _is_subset_by_parts(compare, left, right)) is not None:
        return known
    return all(has(compare, member, right) for member in members(left, compare.order))


def _is_subset_by_parts(compare: Loose, left: Collection, right: Collection) -> bool | None:
    """Decides an inclusion from what the two sets are made of, without listing them. None if that does not tell."""
    match left, right:
        case (Powerset(base=small), Powerset(base=large)) | (Sequences(base=small), Sequences(base=large)):
            return is_subset(compare, small, large)
        case Range(), Range() | Infinite():
            return has(compare, left.low, right) and has(compare, left.high, right)
        case Infinite(), Infinite() if left.kind is right.kind:
            return left.is_natural or not right.is_natural
        case Functions(), Functions() if isinstance(left.domain, frozenset) and left.domain == right.domain:
            return is_subset(compare, left.codomain, right.codomain)
        case Product(), Product() if left.is_exact and left.fields == right.fields:
            is_alike = len(left.factors) == len(right.factors)
            return is_alike and all(map(partial(is_subset, compare), left.factors, right.factors))
        case Union(), _:
            return all(is_subset(compare, part, right) for part in left.parts)
    return None


class LazyFunction:
    """Each value is computed when it is first asked for."""

    def __init__(self, compare: Loose, domain: Collection, compute: Callable[[Value], Value]) -> None:
        self.domain, self.compute, self._compare = domain, compute, compare
        self._values: dict[Value, Value] = {}
        self._built: Value | None = None

    def at(self, key: Value, is_member: bool = False) -> Value:
        value = self._values.get(key)
        if value is None:
            if not is_member and not has(self._compare, key, self.domain):
                raise EvaluationError(f"{abbreviated(key)} is outside the function's domain")
            value = self._values[key] = self.compute(key)
        return value

    def build(self) -> Value:
        if self._built is None:
            keys = members(self.domain, self._compare.order, BUILD_LIMIT)
            self._built = function({key: self.at(key, is_member=True) for key in keys})
        return self._built


def force(value: Value | LazySet | LazyFunction) -> Value:
    return value.build() if isinstance(value, (LazySet, LazyFunction)) else value
