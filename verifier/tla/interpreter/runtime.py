"""The operations that translated expressions call. Their errors get a place from the line that called them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.display import abbreviated
from verifier.tla.interpreter.comparing import Loose
from verifier.tla.interpreter.lazy import Collection, LazyFunction, LazySet, force, sorted_members
from verifier.tla.values import Function, Value, function, pairs_of

_POWER_BITS = 1 << 13
_RECENT_STATES = 32


def per_state(compute: Callable[[object, object], object]) -> Callable[[object, object], object]:
    """A state function that remembers its value in the last few complete states."""
    recent: dict[int, tuple[object, object]] = {}  # holding a state keeps its identity from being reused

    def remembering(state: object, successor: object) -> object:
        if type(state) is not tuple:
            return compute(state, successor)
        if id(state) not in recent:
            if len(recent) >= _RECENT_STATES:
                recent.clear()
            recent[id(state)] = state, compute(state, successor)
        return recent[id(state)][1]

    return remembering


def undefined(message: str) -> NoReturn:
    raise EvaluationError(message)


def some_defined(members: Iterable[Any], test: Callable[[Any], bool]) -> bool:
    """Whether some member passes. One that is undefined matters only if none does."""
    failures = []
    for member in members:
        try:
            if test(member):
                return True
        except EvaluationError as failure:
            failures.append(failure)
    if failures:
        raise failures[0]
    return False


def is_defined(compute: Callable[[], object]) -> bool:
    try:
        compute()
    except EvaluationError:
        return False
    return True


def refuse(message: str) -> NoReturn:
    raise Unsupported(message)


def mismatch(value: Value | LazySet | LazyFunction, expected: str) -> NoReturn:
    found = "a set" if isinstance(value, LazySet) else "a function" if isinstance(value, LazyFunction) else ""
    raise EvaluationError(f"expected {expected}, but found {found or abbreviated(force(value))}")


def as_collection(value: Value | LazySet | LazyFunction) -> Collection:
    return value if isinstance(value, (frozenset, LazySet)) else mismatch(value, "a set")


def _as_function(value: Value) -> tuple[Value, ...] | Function:
    return value if isinstance(value, (tuple, Function)) else mismatch(value, "a function")


def _as_sequence(value: Value) -> tuple[Value, ...]:
    return value if type(value) is tuple else mismatch(value, "a sequence")


def _as_text_or_sequence(value: Value) -> str | tuple[Value, ...]:
    return value if isinstance(value, (tuple, str)) else mismatch(value, "a sequence")


def components(value: Value, count: int) -> tuple[Value, ...]:
    return value if type(value) is tuple and len(value) == count else mismatch(value, f"a tuple of {count}")


def divide(dividend: int, divisor: int) -> int:
    return dividend // divisor if divisor else undefined("division by zero")


def modulo(dividend: int, divisor: int) -> int:
    return dividend % divisor if divisor > 0 else mismatch(divisor, "a positive divisor")


def power(base: int, exponent: int) -> int:
    if exponent < 0 or base == exponent == 0:
        undefined(f"{base}^{exponent} is undefined")
    if (abs(base).bit_length() - 1) * exponent > _POWER_BITS:
        refuse(f"this power is too large: it has more than {_POWER_BITS:,} bits")
    return int(base**exponent)


def lookup(mapping: Value, key: Value) -> Value | None:
    if type(mapping) is Function:
        return mapping.pairs.get(key)
    if type(mapping) is tuple:
        return mapping[key - 1] if type(key) is int and 0 < key <= len(mapping) else None
    mismatch(mapping, "a function")


def apply(mapping: Value | LazyFunction, key: Value) -> Value:
    if isinstance(mapping, LazyFunction):
        return mapping.at(key)
    value = lookup(mapping, key)
    if value is None:
        undefined(f"{abbreviated(key)} is outside the domain of {abbreviated(mapping)}")
    return value


def replace(mapping: Any, key: Any, value: Value) -> Value:
    """The key is known to be in the domain."""
    if type(mapping) is tuple:
        items = list(mapping)
        items[key - 1] = value
        return tuple(items)
    pairs = mapping.pairs.copy()
    pairs[key] = value
    return Function(pairs)


class Replacement:
    """Tests `target = replace(mapping, key, value)` in constant time, while mapping and target stay the same."""

    def __init__(self) -> None:
        self._mapping: Value | None = None
        self._target: Value | None = None
        self._differing: list[Value] | None = None

    def gives(self, target: Value, mapping: tuple[Value, ...] | Function, key: Value, value: Value) -> bool:
        if mapping is not self._mapping or target is not self._target:
            self._mapping, self._target, self._differing = mapping, target, None
            if isinstance(target, tuple | Function):
                old, new = pairs_of(mapping), pairs_of(target)
                if old.keys() == new.keys():
                    self._differing = [place for place in old if old[place] != new[place]]
        return self._differing in ([], [key]) and lookup(target, key) == value


def domain(mapping: Value) -> frozenset[Value]:
    mapping = _as_function(mapping)
    return frozenset(mapping.pairs if isinstance(mapping, Function) else range(1, len(mapping) + 1))


def lazy_domain(mapping: Value | LazyFunction) -> Collection:
    return mapping.domain if isinstance(mapping, LazyFunction) else domain(mapping)


def maps_to(key: Value, value: Value) -> Value:
    return function({key: value})


def merge(compare: Loose, left: Value, right: Value) -> Value:
    compare.across(domain(left), domain(right))
    return function({**pairs_of(_as_function(right)), **pairs_of(_as_function(left))})


def union_of(compare: Loose, sets: frozenset[Value]) -> frozenset[Value]:
    parts = [part if type(part) is frozenset else mismatch(part, "a set") for part in sets]
    return compare.sortable(frozenset().union(*parts))


def length(sequence: Value) -> int:
    return len(_as_text_or_sequence(sequence))


def concatenate(left: Value, right: Value) -> Value:
    if type(left) is str:
        return left + right if type(right) is str else mismatch(right, "a string")
    return _as_sequence(left) + _as_sequence(right)


def append(sequence: Value, item: Value) -> Value:
    return (*_as_sequence(sequence), item)


def head(sequence: Value) -> Value:
    return (_as_sequence(sequence) or undefined("Head of the empty sequence"))[0]


def tail(sequence: Value) -> Value:
    return (_as_text_or_sequence(sequence) or undefined("Tail of the empty sequence"))[1:]


def subsequence(sequence: Value, first: int, last: int) -> Value:
    items = _as_text_or_sequence(sequence)
    if first > last:
        return items[:0]
    if first < 1 or last > len(items):
        undefined(f"SubSeq from {first} to {last} of a sequence of length {len(items)}")
    return items[first - 1 : last]


def select(sequence: Value, keeps: Callable[[Value], bool]) -> Value:
    return tuple([item for item in _as_sequence(sequence) if keeps(item)])


def fold(compare: Loose, step: Callable[[Value, Value], Value], result: Value, values: Collection) -> Value:
    for value in sorted_members(compare, values):
        result = step(value, result)
    return result


def fail_assertion(message: Value) -> NoReturn:
    undefined(f"Assert failed: {abbreviated(message, 200)}")
