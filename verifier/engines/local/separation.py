"""Widens a state into a region that still misses a set of states.

The region's variables must tell the state from every member of the set. Few are found by choosing greedily against
the members met so far; the set then confirms the choice, or gives one more member.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from verifier.core.regions import Region, Values
from verifier.core.terms import Term

State = Callable[[Term], int]


class Separator(ABC):
    """A subclass has the set. Wherever it gives their values, other terms may stand in place of variables."""

    def __init__(self) -> None:
        self._members: list[State] = []
        # The members have a bit each. For a variable: how many were looked at, and the bits of those with each value.
        self._having: dict[Term, tuple[int, dict[int, int]]] = {}

    @abstractmethod
    def member(self, region: Region, near: State) -> State | None:
        """A member of the set in the region, if there is one. The more it is like `near`, the better."""

    @abstractmethod
    def freedom(self, region: Region, variable: Term) -> Callable[[Values], bool]:
        """Tests that no member of the set in the region has one of the given values of another variable."""

    @abstractmethod
    def has_few_values(self, variable: Term) -> bool:
        """Whether a region may have any set of the variable's values, and not only an interval."""

    def telling(self, state: State, variables: Sequence[Term]) -> list[Term] | None:
        """Few of the variables, whose values in this state no member of the set has together."""
        while (chosen := self._telling_known(state, variables)) is not None:
            if self._confirms(state, chosen):
                break
        return chosen

    def _confirms(self, state: State, variables: Sequence[Term]) -> bool:
        if member := self.member(point(state, variables), state):
            self._members.append(member)
        return not member

    def widened(self, state: State, telling: Sequence[Term]) -> Region:
        """A wide region around the state, over no other variables than those that tell it from the set."""
        region = point(state, telling)
        for variable in telling:
            del region[variable]
            values = self._free_values(variable, state(variable), self.freedom(region, variable))
            if values != Values(int(variable.lo), int(variable.hi)):
                region[variable] = values
        return region

    def _telling_known(self, state: State, variables: Sequence[Term]) -> list[Term] | None:
        alike, chosen = list(map(partial(self._alike, state), variables)), []
        members = (1 << len(self._members)) - 1
        while members:
            counts = [(members & each).bit_count() for each in alike]
            if (least := min([*counts, members.bit_count()])) == members.bit_count():
                return None
            chosen.append(variables[at := counts.index(least)])
            members &= alike[at]
        return chosen

    def _alike(self, state: State, variable: Term) -> int:
        count, having = self._having.get(variable) or (0, {})
        for at in range(count, len(self._members)):
            value = self._members[at](variable)
            having[value] = having.get(value, 0) | 1 << at
        self._having[variable] = len(self._members), having
        return having.get(state(variable), 0)

    def _free_values(self, variable: Term, value: int, are_free: Callable[[Values], bool]) -> Values:
        """This value, and others that are free too."""
        values = range(int(variable.lo), int(variable.hi) + 1)
        if self.has_few_values(variable):
            free = [each for each in values if are_free(Values(each, each))]
            return Values(free[0], free[-1], frozenset(range(free[0], free[-1])).difference(free))
        at = values.index(value)
        first = bisect_left(values, True, hi=at, key=lambda lo: are_free(Values(lo, value)))
        beyond = bisect_left(values, True, lo=at, key=lambda hi: not are_free(Values(value, hi)))
        return Values(values[first], values[beyond - 1])


def point(state: State, variables: Iterable[Term]) -> dict[Term, Values]:
    return {variable: Values(state(variable), state(variable)) for variable in variables}
