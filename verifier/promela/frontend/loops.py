"""`for` and `select`, in the steps that SPIN gives them. Other processes can see each step."""

from __future__ import annotations

from verifier.core.errors import InputError
from verifier.core.source import Location
from verifier.promela.frontend.actions import always, increment
from verifier.promela.frontend.elements import Block, Choice, Element, Jump, Step
from verifier.promela.frontend.operators import constant_value
from verifier.promela.program import Assign, Binary, Condition, Constant, Expr, Ref

_WIDEST_DIRECT_SELECT = 32


def counting_loop(
    counter: Ref, low: Expr, test: Expr, body: list[Element] | None, location: Location, text: str
) -> list[Element]:
    """Without a body, the loop may stop at any count."""
    advance = [Step(location, Condition(test), text), *(body or ()), Step(location, increment(counter), text)]
    stop: list[Element] = [Jump(location, "break")]
    if body is not None:
        stop.insert(0, Step(location, always(location), f"end of {text}", is_else=True))
    return [
        Step(location, Assign(((counter, low),)), text),
        Choice(location, [stop, advance], repeats=True, counts=True),
    ]


def selection(counter: Ref, low: Expr, high: Expr, is_literal: bool, location: Location, text: str) -> list[Element]:
    loop = counting_loop(counter, low, Binary(location, "<", counter, high), None, location, text)
    if not is_literal:
        return loop
    first, last = constant_value(low), constant_value(high)
    if first > last:
        raise InputError("the range of this `select` is empty", location)
    if last - first > _WIDEST_DIRECT_SELECT:
        return [Block(location, loop, is_written=False)]
    assignments = (Assign(((counter, Constant(location, value)),)) for value in range(first, last + 1))
    return [Choice(location, [[Step(location, each, text)] for each in assignments], repeats=False)]
