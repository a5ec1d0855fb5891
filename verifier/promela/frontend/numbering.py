"""The numbers that SPIN gives to control points: those that `pan -d` prints and `pc_value` reads.

A body is numbered from 1, each statement after those inside it. A choice or an `unless` takes one more number for the
point where its branches meet, and a loop yet another for its exit.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from verifier.core.source import Location
from verifier.promela.frontend.elements import Block, Body, Choice, Element, Jump, Step, Unless
from verifier.promela.program import Condition, Constant, Hold, Print, Statement


def _unlabelled(element: Element) -> Statement | None:
    return element.statement if isinstance(element, Step) and not element.is_else and not element.labels else None


def _is_skip(element: Element) -> bool:
    statement = _unlabelled(element)
    return isinstance(statement, Condition) and isinstance(statement.test, Constant) and statement.test.value == 1


class Numbering:
    """Made before the body's jumps are resolved. `doubts` are where SPIN's automaton is not the one that we build."""

    def __init__(self, body: Body) -> None:
        self.doubts: list[tuple[Location, str]] = []
        self._next = 1
        self._sequence([*body.elements, body.end])

    def _sequence(self, elements: Sequence[Element]) -> None:
        for element in elements:
            self._inside(element)
            self._itself(element)

    def _inside(self, element: Element) -> None:
        match element:
            case Choice():
                for option in reversed(element.options) if element.counts else element.options:
                    self._sequence(option)
                    for first, second in pairwise(option[:-1]):
                        if _is_skip(second) and (_is_skip(first) or isinstance(_unlabelled(first), Print)):
                            self.doubts.append((second.location, "a `skip` that SPIN removes"))
            case Block():
                self._sequence(element.body)
                if element.labels and _is_escape_from_atomic(element.body[0]):
                    self.doubts.append((element.location, "an `unless` after a labelled `atomic`"))
            case Unless(is_braced=True):
                self._sequence([*element.body, *element.escape])
            case Unless():
                self._inside(element.body[0])
                self._sequence(element.escape)
                self._itself(element.body[0])

    def _itself(self, element: Element) -> None:
        if isinstance(element, Block) and not element.is_written:
            element.number = element.body[0].number
            return
        # The label of a marked jump moves to a `skip`, which is numbered after the jump.
        element.number = self._next + (isinstance(element, Jump) and bool(element.marks))
        is_loop = isinstance(element, Choice) and element.repeats
        self._next = element.number + 1 + isinstance(element, Choice | Unless) + is_loop


def _is_escape_from_atomic(element: Element) -> bool:
    first = element.body[0] if isinstance(element, Unless) else None
    return isinstance(first, Block) and first.hold is Hold.ATOMIC
