"""A state as entries, such as `pc[2]`, which can be read and replaced one at a time."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.tla.values import Function, Value, function, ordered, pairs_of

Place = tuple[Value, ...]  # a variable's number, from 1 as in a tuple, and then keys


def places_in(value: Value, place: Place = ()) -> Iterator[Place]:
    """Every function, before the entries inside it. A set is one entry."""
    yield place
    if isinstance(value, tuple | Function):
        pairs = pairs_of(value)
        yield from (each for key in ordered(pairs) for each in places_in(pairs[key], (*place, key)))


def value_at(whole: Value, place: Place) -> Value | None:
    for key in place:
        if not isinstance(whole, tuple | Function) or key not in pairs_of(whole):
            return None
        whole = pairs_of(whole)[key]
    return whole


def replaced(whole: Value, place: Place, value: Value) -> Value:
    if not place:
        return value
    assert isinstance(whole, tuple | Function)
    pairs = pairs_of(whole)
    return function({**pairs, place[0]: replaced(pairs[place[0]], place[1:], value)})
