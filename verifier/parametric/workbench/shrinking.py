"""Makes a counterexample to induction small, and finds the entries of its first state that the failure depends on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import cast

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget
from verifier.core.model import State
from verifier.parametric.workbench.entries import Place, places_in, replaced, value_at
from verifier.tla.display import format_value, selector
from verifier.tla.values import FALSE, TRUE, Boolean, Function, Value, ordered

MOST_ALTERNATIVES = 8  # values that are tried in one entry
JOINT_TRIALS = 12


def _changed(state: State, place: Place, value: Value) -> State:
    return cast("State", replaced(cast("Value", state), place, value))


def smallest(state: State, initial: State | None, still_fails: Callable[[State], bool], budget: Budget) -> State:
    """No member can be dropped from it, no number brought nearer to 0, and no entry reset to its initial value."""
    is_smaller, seen = True, {state}
    while is_smaller:
        is_smaller = False
        for place in list(places_in(cast("Value", state)))[1:]:
            budget.seconds_left()
            while (value := value_at(cast("Value", state), place)) is not None:
                options = (
                    _changed(state, place, each) for each in _smaller(value, initial and value_at(initial, place))
                )
                if (found := next((x for x in options if x not in seen and still_fails(x)), None)) is None:
                    break
                seen.add(state := found)
                is_smaller = True
    return state


def _smaller(value: Value, at_first: Value | None) -> Iterator[Value]:
    if value == at_first:
        return
    if at_first is not None:
        yield at_first
    if isinstance(value, frozenset):
        yield from (
            value - {each} for each in ordered(value) if not (isinstance(at_first, frozenset) and each in at_first)
        )
    elif type(value) is int and value:
        yield from dict.fromkeys([0, int(value / 2), value - (1 if value > 0 else -1)])
    elif isinstance(value, tuple) and not (isinstance(at_first, tuple) and len(at_first) >= len(value)):
        yield from (value[:place] + value[place + 1 :] for place in range(len(value)))


class Relevance:
    """An entry matters if another value in it can make the failure go away. `others` are states to take values from."""

    def __init__(self, state: State, others: Sequence[State], fails: Callable[[State], bool], budget: Budget) -> None:
        self._state, self._fails, self._budget = cast("Value", state), fails, budget
        self._alike: dict[Place, dict[Value, None]] = {}
        for other in cast("Sequence[Value]", [state, *others]):
            for place in places_in(other):
                self._alike.setdefault(_pattern(place), {})[cast("Value", value_at(other, place))] = None
        self.entries = list(self._entries(()))

    def _entries(self, place: Place) -> Iterator[Place]:
        """A function whose domain varies, as a sequence's does, is one entry."""
        value = value_at(self._state, place)
        domains = {frozenset(x[0] for x in places_in(each) if len(x) == 1) for each in self._alike[_pattern(place)]}
        if place and not (isinstance(value, tuple | Function) and len(domains) == 1 and all(domains)):
            yield place
            return
        for inner in (each for each in places_in(cast("Value", value)) if len(each) == 1):
            yield from self._entries(place + inner)

    def _alternatives(self, place: Place) -> list[Value]:
        value = cast("Value", value_at(self._state, place))
        near: list[Value] = [TRUE, FALSE] if isinstance(value, Boolean) else []
        near += [value - 1, value + 1] if type(value) is int else []
        if isinstance(value, frozenset):
            every = frozenset[object]().union(*(x for x in self._alike[_pattern(place)] if isinstance(x, frozenset)))
            near += cast("list[Value]", [frozenset(), value | every])
        others = (each for each in dict.fromkeys([*near, *self._alike[_pattern(place)]]) if each != value)
        return list(islice(others, MOST_ALTERNATIVES))

    def _goes_away(self, state: Value) -> bool:
        self._budget.seconds_left()
        with suppress(LocatedError):
            return not self._fails(cast("State", state))
        return True

    def that_matter(self) -> list[Place]:
        options, random = {each: self._alternatives(each) for each in self.entries}, Random(0)
        found = {
            x for x, own in options.items() if not own or any(self._goes_away(replaced(self._state, x, y)) for y in own)
        }
        # Either of two entries may be reason enough, and then neither matters alone.
        for _ in range(JOINT_TRIALS):
            state = self._state
            for place in (each for each in self.entries if each not in found):
                if self._goes_away(other := replaced(state, place, random.choice(options[place]))):
                    found.add(place)
                else:
                    state = other
        return [each for each in self.entries if each in found]

    def shown(self, places: Sequence[Place], names: Sequence[str], within: Place = ()) -> Iterator[tuple[str, str]]:
        """Each with its value. A function is shown whole if all of it is among them."""
        inside = [each for each in self.entries if each[: len(within)] == within]
        if within and all(each in places for each in inside):
            name = names[cast("int", within[0]) - 1] + "".join(map(selector, within[1:]))
            yield name, format_value(cast("Value", value_at(self._state, within)))
            return
        for key in dict.fromkeys(each[len(within)] for each in inside if each in places):
            yield from self.shown(places, names, (*within, key))


def _pattern(place: Place) -> Place:
    """Entries of one function hold like values, but the fields of a record do not."""
    return tuple(key if not depth or type(key) is str else "" for depth, key in enumerate(place))
