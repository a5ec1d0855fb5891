"""The backtracking search that translated actions run.

An action is a generator that assigns variables in a `Partial` state and yields at each solution. Nothing is undone
on failure: each choice point drops what was assigned after it before it tries its next alternative.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import NoReturn

from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.interpreter.comparing import Loose
from verifier.tla.interpreter.lazy import Collection, has, members
from verifier.tla.syntax import Variable
from verifier.tla.values import Value

Slot = int | Variable  # a state variable's index, or a variable that ENABLED frees
Search = Callable[[], Iterator[None]]


class Unassigned(EvaluationError):
    def __init__(self, slot: Slot) -> None:
        super().__init__("a variable is read before it has a value")
        self.slot = slot


class Partial(dict[Slot, Value]):
    __slots__ = ()

    def __missing__(self, slot: Slot) -> NoReturn:
        raise Unassigned(slot)


class Freed(Partial):
    """The next state under an ENABLED, which also gives values to the variables of instances that it `frees`."""

    __slots__ = ("frees",)

    def __init__(self, frees: frozenset[Variable]) -> None:
        self.frees = frees

    @classmethod
    def middle_of(cls, end: object) -> Freed:
        """The middle state of an `A \\cdot B`, which has the same variables as the state where the step ends."""
        return cls(end.frees if isinstance(end, Freed) else frozenset())

    def __missing__(self, slot: Slot) -> NoReturn:
        """The formula has a meaning all the same, so this is a limit of ours and no error of the model."""
        raise Unsupported("cannot tell which steps this action allows: no equation gives this variable its next value")


def assign_each(
    compare: Loose,
    state: Partial,
    slot: Slot,
    values: Collection,
    choose: Callable[[Collection], Iterable[Value]] | None,
) -> Iterator[None]:
    if slot in state:
        if has(compare, state[slot], values):
            yield None
        return
    size = len(state)
    for value in choose(values) if choose else members(values, compare.order, math.inf):
        while len(state) > size:
            state.popitem()
        state[slot] = value
        yield None


def without_repeats(state: Sized, solutions: Iterator[None]) -> Iterator[None]:
    """The solutions that assign nothing are all the same: only the first is passed on."""
    size, is_new = len(state), True
    for _ in solutions:
        if len(state) > size:
            yield None
        elif is_new:
            is_new = False
            yield None


def conjoin(state: Sized, conjuncts: Sequence[Search]) -> Iterator[None]:
    stack: list[Iterator[None]] = [iter([None])]
    while stack:
        if next(stack[-1], stack) is stack:
            stack.pop()
        elif len(stack) > len(conjuncts):
            yield None
        else:
            stack.append(without_repeats(state, conjuncts[len(stack) - 1]()))
