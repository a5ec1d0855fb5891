"""Sets and functions that are not built until they must be. None of them is ever stored inside a value.

Every set gives its members in the order of `values.ordered`.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import TypeAlias

from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.display import abbreviated
from verifier.tla.values import Function, Value, function, ordered, pairs_of

BUILD_LIMIT = 2_000_000  # members of a set that is held in memory
SCAN_LIMIT = 20_000_000  # members of a set that a quantifier runs through
SMALL = 4096  # a set up to this size is cheap enough to build in full
_HUGE = 2**62  # finite sizes saturate here


class LazySet:
    bound: float = math.inf  # on the number of members
    is_exact = True  # the bound is the number of members
    _built: frozenset[Value] | None = None

    def __contains__(self, value: Value) -> bool:
        raise NotImplementedError

    def generate(self) -> Iterable[Value]:
        """The members, provided that the bound is finite."""
        raise NotImplementedError

    def draw(self, random: Random) -> Value | None:
        """A random member, if one is found at the first attempt."""
        raise NotImplementedError

    def build(self) -> frozenset[Value]:
        if self._built is None:
            self.require(BUILD_LIMIT if self.is_exact else SCAN_LIMIT)
            self._built = frozenset(self.generate())
        return self._built

    def require(self, limit: float) -> None:
        if self.bound == math.inf:
            raise Unsupported("cannot enumerate an infinite set")
        if self.bound > limit:
            raise Unsupported(f"cannot enumerate a set of more than {limit:,} members")


Collection: TypeAlias = "frozenset[Value] | LazySet"


@lru_cache(maxsize=1 << 14)
def in_order(values: frozenset[Value]) -> Sequence[Value]:
    return ordered(values)


def members(values: Collection, limit: float = SCAN_LIMIT) -> Iterable[Value]:
    if isinstance(values, frozenset):
        return in_order(values)
    if not values.is_exact and (values.bound <= SMALL or values._built is not None):
        return in_order(values.build())
    values.require(limit)
    return values.generate()


def built(values: Collection) -> frozenset[Value]:
    return values if isinstance(values, frozenset) else values.build()


def bound_of(values: Collection) -> float:
    return len(values) if isinstance(values, frozenset) else values.bound


def is_exact(values: Collection) -> bool:
    return isinstance(values, frozenset) or values.is_exact


def draw(values: Collection, random: Random) -> Value | None:
    if isinstance(values, frozenset):
        return random.choice(in_order(values)) if values else None
    values.require(_HUGE)
    return values.draw(random) if values.bound else None


def _has(values: Collection, value: Value) -> bool:
    return value in values


def _power(base: float, exponent: float) -> float:
    if exponent == 0 or base <= 1:
        return base if exponent else 1
    if math.inf in (base, exponent):
        return math.inf
    return min(int(base) ** int(min(exponent, 62)), _HUGE)


class Infinite(LazySet):
    def __init__(self, kind: type, is_natural: bool = False) -> None:
        self.kind, self.is_natural = kind, is_natural

    def __contains__(self, value: Value) -> bool:
        return type(value) is self.kind and not (self.is_natural and isinstance(value, int) and value < 0)


class Range(LazySet):
    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high
        self.bound = min(high - low + 1, _HUGE) if high >= low else 0

    def __contains__(self, value: Value) -> bool:
        return type(value) is int and self.low <= value <= self.high

    def generate(self) -> Iterable[Value]:
        return range(self.low, self.high + 1)

    def draw(self, random: Random) -> Value:
        return random.randint(self.low, self.high)


class Powerset(LazySet):
    def __init__(self, base: Collection) -> None:
        self.base = base
        self.bound, self.is_exact = _power(2, bound_of(base)), is_exact(base)

    def __contains__(self, value: Value) -> bool:
        return type(value) is frozenset and is_subset(value, self.base)

    def generate(self) -> Iterator[Value]:
        base = in_order(built(self.base))
        for size in range(len(base) + 1):
            yield from map(frozenset, itertools.combinations(base, size))

    def draw(self, random: Random) -> Value:
        base = in_order(built(self.base))
        return frozenset(random.sample(base, random.randint(0, len(base))))


class Sequences(LazySet):
    def __init__(self, base: Collection) -> None:
        self.base = base
        self.bound, self.is_exact = math.inf if bound_of(base) else 1, is_exact(base)

    def __contains__(self, value: Value) -> bool:
        return type(value) is tuple and is_subset(frozenset(value), self.base)

    def generate(self) -> Iterable[Value]:
        return [()]

    def draw(self, random: Random) -> Value:
        return ()


class Product(LazySet):
    """A set of records with these sorted fields or, without fields, of tuples."""

    def __init__(self, fields: Sequence[Value] | None, *factors: Collection) -> None:
        self.fields, self.factors = fields, factors
        bounds = [bound_of(factor) for factor in factors]
        self.bound = 0 if 0 in bounds else math.inf if math.inf in bounds else min(math.prod(bounds), _HUGE)
        self.is_exact = all(map(is_exact, factors))

    def __contains__(self, value: Value) -> bool:
        if self.fields is None:
            items: Sequence[Value] = value if type(value) is tuple else ()
        elif type(value) is Function and value.pairs.keys() == set(self.fields):
            items = list(map(value.pairs.__getitem__, self.fields))
        else:
            return False
        return len(items) == len(self.factors) and all(map(_has, self.factors, items))

    def _assemble(self, items: tuple[Value, ...]) -> Value:
        return items if self.fields is None else Function(dict(zip(self.fields, items, strict=True)))

    def generate(self) -> Iterable[Value]:
        if not self.bound:
            return ()
        rows = itertools.product(*map(in_order, map(built, self.factors)))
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

    def __contains__(self, value: Value) -> bool:
        if not isinstance(value, tuple | Function):
            return False
        pairs = pairs_of(value)
        if is_exact(self.domain) and len(pairs) != bound_of(self.domain):
            return False
        return pairs.keys() == built(self.domain) and is_subset(frozenset(pairs.values()), self.codomain)

    def _product(self) -> Product:
        keys = in_order(built(self.domain))
        is_sequence = list(keys) == list(range(1, len(keys) + 1))
        return Product(None if is_sequence else keys, *[self.codomain] * len(keys))

    def generate(self) -> Iterable[Value]:
        return self._product().generate() if self.bound else ()

    def draw(self, random: Random) -> Value | None:
        return self._product().draw(random)


class Filtered(LazySet):
    is_exact = False

    def __init__(self, base: Collection, keeps: Callable[[Value], bool]) -> None:
        self.base, self.keeps = base, keeps
        self.bound = bound_of(base)

    def __contains__(self, value: Value) -> bool:
        if self._built is not None:
            return value in self._built
        return value in self.base and self.keeps(value)

    def generate(self) -> Iterable[Value]:
        return filter(self.keeps, members(self.base))

    def draw(self, random: Random) -> Value | None:
        value = draw(self.base, random)
        return value if value is not None and self.keeps(value) else None


class Union(LazySet):
    is_exact = False

    def __init__(self, *parts: Collection) -> None:
        self.parts = parts
        total = sum(map(bound_of, parts))
        self.bound = total if total == math.inf else min(total, _HUGE)

    def __contains__(self, value: Value) -> bool:
        return any(value in part for part in self.parts)

    def build(self) -> frozenset[Value]:
        if self._built is None:
            self._built = frozenset().union(*map(built, self.parts))
        return self._built

    def generate(self) -> Iterable[Value]:
        return in_order(self.build())

    def draw(self, random: Random) -> Value | None:
        return draw(random.choice(self.parts), random)


def is_subset(left: Collection, right: Collection) -> bool:
    if isinstance(right, frozenset) and isinstance(left, frozenset):
        return left <= right
    return all(map(right.__contains__, members(left)))


def union(left: Collection, right: Collection) -> Collection:
    return left | right if isinstance(left, frozenset) and isinstance(right, frozenset) else Union(left, right)


def intersection(left: Collection, right: Collection) -> Collection:
    if isinstance(left, frozenset) and isinstance(right, frozenset):
        return left & right
    smaller, larger = sorted((left, right), key=bound_of)
    return Filtered(smaller, larger.__contains__)


def difference(left: Collection, right: Collection) -> Collection:
    if isinstance(left, frozenset) and isinstance(right, frozenset):
        return left - right
    return Filtered(left, lambda value: value not in right)


def cardinality(values: Collection) -> int:
    bound = bound_of(values)
    return int(bound) if is_exact(values) and bound < _HUGE else len(built(values))


def is_finite(values: Collection) -> bool:
    if bound_of(values) == math.inf and not is_exact(values):
        raise Unsupported("cannot tell whether this set is finite")
    return bound_of(values) < math.inf


class LazyFunction:
    """Each value is computed when it is first asked for."""

    def __init__(self, domain: Collection, compute: Callable[[Value], Value]) -> None:
        self.domain, self.compute = domain, compute
        self._values: dict[Value, Value] = {}
        self._built: Value | None = None

    def at(self, key: Value) -> Value:
        value = self._values.get(key)
        if value is None:
            if key not in self.domain:
                raise EvaluationError(f"{abbreviated(key)} is outside the function's domain")
            value = self._values[key] = self.compute(key)
        return value

    def build(self) -> Value:
        if self._built is None:
            self._built = function({key: self.at(key) for key in members(self.domain, BUILD_LIMIT)})
        return self._built


def force(value: Value | LazySet | LazyFunction) -> Value:
    return value.build() if isinstance(value, (LazySet, LazyFunction)) else value
