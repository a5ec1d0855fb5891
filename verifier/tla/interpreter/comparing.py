"""Stops a comparison where TLC does. Python's `==` and `in` come first, and these checks follow where they say no."""

from __future__ import annotations

from typing import NoReturn

from verifier.core.errors import EvaluationError
from verifier.tla.display import abbreviated
from verifier.tla.kinds import Kinds
from verifier.tla.outsiders import incomparable
from verifier.tla.values import PLAIN, Boolean, Function, ModelValue, Order, Value

SIMPLE = frozenset({int, str, Boolean})  # two values of one of these types can always be compared

_NOUNS = {Boolean: "a Boolean", int: "an integer", str: "a string", frozenset: "a set", tuple: "a sequence"}


def _noun(value: Value) -> str:
    if type(value) is Function:
        return "a record" if all(type(key) is str for key in value.pairs) else "a function"
    return f"a model value of type {value.letter}" if type(value) is ModelValue else _NOUNS[type(value)]


class Loose:
    """Takes values of different kinds to be just unequal. The methods that follow a failed test return False."""

    def __init__(self, order: Order) -> None:
        self.order = order

    def unequal(self, a: Value, b: Value) -> bool:
        return False

    def absent(self, value: Value, members: frozenset[Value]) -> bool:
        return False

    def misfit(self, value: Value, members: str) -> bool:
        """The value is not even of the kind that a set's members are of."""
        return False

    def across(self, left: frozenset[Value], right: frozenset[Value]) -> None:
        """Each member of one set is looked up in the other."""

    def sortable(self, members: frozenset[Value]) -> frozenset[Value]:
        return members


LOOSE = Loose(PLAIN)


class Strict(Loose):
    def __init__(self, order: Order) -> None:
        super().__init__(order)
        self._kinds = Kinds(order)

    def unequal(self, a: Value, b: Value) -> bool:
        if type(a) is ModelValue and a.is_plain:
            return False
        if self._may_clash(a, b) and self._kinds.clash(a, b, True):
            self._stop(a, b)
        return False

    def _may_clash(self, a: Value, b: Value) -> bool:
        if isinstance(a, tuple | Function) and isinstance(b, tuple | Function):
            if len(a.pairs if isinstance(a, Function) else a) != len(b.pairs if isinstance(b, Function) else b):
                return self._kinds.is_record_against_other(a, b)
            if type(a) is tuple and type(b) is tuple:
                return next((self._may_clash(x, y) for x, y in zip(a, b, strict=True) if x != y), False)
        elif type(a) is frozenset and type(b) is frozenset and len(a) != len(b):
            return False
        return self._kinds.is_mixed(self._kinds.outline(a) | self._kinds.outline(b))

    def absent(self, value: Value, members: frozenset[Value]) -> bool:
        if not members or (type(value) is ModelValue and value.is_plain):
            return False
        kinds = self._kinds
        if kinds.is_mixed(kinds.outline(value) | kinds.outline_of_members(members)):
            for member in self.order.members(members):
                if kinds.clash(value, member):
                    self._stop(value, member)
        return False

    def misfit(self, value: Value, members: str) -> bool:
        if type(value) is ModelValue and value.letter is None:
            return False
        raise EvaluationError(f"cannot tell whether {abbreviated(value)}, {_noun(value)}, is in a set of {members}")

    def across(self, left: frozenset[Value], right: frozenset[Value]) -> None:
        kinds = self._kinds
        if not (left and right and kinds.is_mixed(kinds.outline_of_members(left) | kinds.outline_of_members(right))):
            return
        few, many = sorted((left, right), key=len)
        if len(few) == 1:
            self.absent(next(iter(few)), many)
            return
        for groups in kinds.rivals(self.order.members(left | right)):
            for one, other in (groups, groups[::-1]):
                if not (left.isdisjoint(one) or right.isdisjoint(other)):
                    self._stop(next(filter(left.__contains__, one)), next(filter(right.__contains__, other)))

    def sortable(self, members: frozenset[Value]) -> frozenset[Value]:
        kinds = self._kinds
        if len(members) > 1 and kinds.is_mixed(kinds.outline_of_members(members)):
            for one, other in kinds.rivals(self.order.members(members)):
                self._stop(one[0], other[0])
        return members

    def _stop(self, a: Value, b: Value) -> NoReturn:
        x, y = self._kinds.clash(a, b) or self._kinds.clash(a, b, True) or (a, b)
        if type(x) is ModelValue and type(y) is ModelValue and x.avoids is not None:
            raise incomparable(x, y)
        why = f"{abbreviated(x, 40)} is {_noun(x)} and {abbreviated(y, 40)} is {_noun(y)}"
        if x == a:
            why = f"one is {_noun(x)} and the other {_noun(y)}"
        raise EvaluationError(f"cannot compare {abbreviated(a)} with {abbreviated(b)}: {why}")
