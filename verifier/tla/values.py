"""TLA+ values as data: their representation and their order. No evaluation lives here.

Each value has one representation, so Python's equality and hash are TLA+'s. A function on `1..n`, the empty
one included, is a tuple; any other, a record included, is a `Function`. To Python, values of different kinds are
just unequal; `kinds` says where a model may not ask.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cached_property, lru_cache
from math import inf
from typing import Any, TypeAlias


class Boolean(Enum):
    """Not `bool`, which Python takes to be equal to 0 and 1."""

    FALSE = 0
    TRUE = 1

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return self.name


FALSE, TRUE = Boolean

OUTSIDER_RANK = -2  # of the values of unbounded CHOOSEs, which come before all others


class ModelValue:
    """`rank` is its place among the configuration's model values, which is how TLC orders them.

    One that is named like `A_1` has the type `A`, its `letter`. One that an unbounded CHOOSE gave is identified by
    the set that it `avoids`, whatever its name.
    """

    __slots__ = ("_hash", "_identity", "avoids", "is_plain", "letter", "name", "rank")

    def __init__(self, name: str, rank: int = -1, avoids: frozenset[Value] | None = None) -> None:
        self.name, self.rank, self.avoids = name, rank, avoids
        self.letter = name[0] if len(name) > 2 and name[1] == "_" else None
        self.is_plain = self.letter is None and avoids is None
        self._identity = name if avoids is None else avoids
        self._hash = hash(("model value", self._identity))

    def __eq__(self, other: object) -> bool:
        return type(other) is ModelValue and other._identity == self._identity and other.rank == self.rank

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[ModelValue], tuple[str, int, frozenset[Value] | None]]:
        return ModelValue, (self.name, self.rank, self.avoids)

    def __repr__(self) -> str:
        return self.name


class Function:
    """Build one with `function`, unless the keys are known not to be `1..n`. `pairs` is never changed."""

    __slots__ = ("_hash", "pairs")

    def __init__(self, pairs: dict[Value, Value]) -> None:
        self.pairs = pairs
        self._hash = 0

    def __eq__(self, other: object) -> bool:
        return type(other) is Function and other.pairs == self.pairs

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(frozenset(self.pairs.items()))
        return self._hash

    def __reduce__(self) -> tuple[type[Function], tuple[dict[Value, Value]]]:
        return Function, (self.pairs,)

    def __repr__(self) -> str:
        return f"Function({self.pairs!r})"


Value: TypeAlias = "Boolean | int | str | ModelValue | frozenset[Value] | tuple[Value, ...] | Function"


def function(pairs: dict[Value, Value]) -> tuple[Value, ...] | Function:
    indices = range(1, len(pairs) + 1)
    if all(index in pairs for index in indices):
        return tuple([pairs[index] for index in indices])
    return Function(pairs)


def pairs_of(value: tuple[Value, ...] | Function) -> Mapping[Value, Value]:
    return value.pairs if isinstance(value, Function) else dict(enumerate(value, 1))


class Order:
    """TLC's order of values, in which CHOOSE and the folds take them. Smaller sets and functions come first.

    TLC orders strings and model values by when it first met them, so each model has an order of its own. `names`
    lists them, and is called when the order is first needed. A string that it lacks comes after those that it has.
    `records` has the fields of each record that the model writes, since TLC compares those in a way of their own.
    """

    def __init__(self, names: Callable[[], Iterable[str]] = tuple, records: Iterable[frozenset[str]] = ()) -> None:
        self._names, self.records = names, frozenset(records)
        # Given the order of the model's text, lists the strings that a run makes. The interpreter supplies it.
        self.rehearse: Callable[[Iterable[str]], Iterable[str]] | None = None
        self.key = lru_cache(maxsize=1 << 16)(self._key)
        self.members = lru_cache(maxsize=1 << 14)(self.ordered)  # of a frozenset

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {name: rank for rank, name in enumerate(dict.fromkeys(self._names()))}

    def meet(self, value: Value) -> Value:
        """Gives a new string the next place. Returns the value."""
        if type(value) is str:
            self.ranks.setdefault(value, len(self.ranks))
        return value

    def ordered(self, values: Iterable[Value]) -> list[Value]:
        return sorted(values, key=self.key)

    def _string_key(self, text: str) -> tuple[Any, ...]:
        if text not in self.ranks and self.rehearse:
            rehearse, self.rehearse = self.rehearse, None
            for made in rehearse(self.ranks):
                self.meet(made)
        # Shorter ones first is the order in which a counter makes names such as "n9" and "n10".
        return (self.ranks.get(text, inf), len(text) if self.ranks else 0, text)

    def _key(self, value: Value) -> tuple[Any, ...]:
        if isinstance(value, Boolean):
            return (1, value.value)
        if isinstance(value, int):
            return (2, value)
        if isinstance(value, str):
            return (3, *self._string_key(value))
        if isinstance(value, ModelValue) and value.avoids is not None:
            return (0, value.rank, self.key(value.avoids))
        if isinstance(value, ModelValue):
            return (0, self.ranks.get(value.name, value.rank), value.name)
        if isinstance(value, frozenset):
            return (5, len(value), sorted(map(self.key, value)))
        pairs = sorted((self.key(key), self.key(item)) for key, item in pairs_of(value).items())
        return (4, len(pairs), *zip(*pairs, strict=True))  # the keys, then the values


# For whatever cannot change a verdict, such as display and layout. Strings go by character code.
PLAIN = Order()
sort_key, ordered = PLAIN.key, PLAIN.ordered
