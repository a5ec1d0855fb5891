"""What generated code calls, and the namespace that it lives in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any, NoReturn

from verifier.core.errors import EvaluationError
from verifier.core.source import Location
from verifier.promela.interpreter.layout import PRIORITY, Layout, Queue, Values
from verifier.promela.program import MAX_PRIORITY, Ref, Type

Function = Callable[..., Any]


def cut(value: int, type_: Type) -> int:
    """What is left of a value once it is stored."""
    half = 1 << (type_.bits - 1) if type_.signed else 0
    return (value + half) % (1 << type_.bits) - half


def fail(message: str, location: Location) -> NoReturn:
    raise EvaluationError(message, location)


def bad_index(index: int, length: int, place: Ref) -> NoReturn:
    name = place.variable.name.removesuffix("[]")
    fail(f"index {index} is outside {name}, whose indices are 0 to {length - 1}", place.location)


def bad_channel(slot: int, place: Ref) -> NoReturn:
    why = "is not initialised" if slot < 0 else "has ended with the process that declared it"
    fail(f"the channel {place.variable.name.removesuffix('[]')} {why}", place.location)


def bad_fields(given: int, declared: int, location: Location) -> NoReturn:
    fail(f"this channel's messages have {declared} field{'s' * (declared != 1)}, not {given}", location)


def divide(left: int, right: int, location: Location) -> int:
    if not right:
        fail("division by zero", location)
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def remainder(left: int, right: int, location: Location) -> int:
    return left - right * divide(left, right, location)


def find(queue: Queue, wanted: Sequence[tuple[int, int]], location: Location) -> int:
    """The position, from 1, of the first message with these values in these fields; 0 if there is none."""
    for position, message in enumerate(queue, 1):
        for field, value in wanted:
            if field >= len(message):
                bad_fields(field + 1, len(message), location)
            if message[field] != value:
                break
        else:
            return position
    return 0


def inserted(queue: Queue, values: Values, message: Values) -> Queue:
    """A sorted send. SPIN compares the values as they are before they are cut to the fields' types."""
    position = next((index for index, other in enumerate(queue) if values < other), len(queue))
    return (*queue[:position], message, *queue[position:])


def first_instance(frames: Sequence[Values], points: frozenset[int]) -> int:
    return next((pid for pid, frame in enumerate(frames) if frame[0] in points), -1)


def reranked(frames: tuple[Values, ...], pid: int, priority: int, location: Location) -> tuple[Values, ...]:
    if not 0 <= pid < len(frames):
        return frames
    if not 0 < priority <= MAX_PRIORITY:
        fail(f"a priority is from 1 to {MAX_PRIORITY}, not {priority}", location)
    frame = frames[pid]
    return (*frames[:pid], (*frame[:PRIORITY], priority, *frame[PRIORITY + 1 :]), *frames[pid + 1 :])


class Namespace:
    """Generated source holds only numbers and our own names. Whatever comes from the model is passed by `name`."""

    def __init__(self, layout: Layout, *services: Function) -> None:
        helpers = (
            fail,
            bad_index,
            bad_channel,
            bad_fields,
            divide,
            remainder,
            find,
            inserted,
            first_instance,
            reranked,
        )
        self._names: dict[str, Any] = {helper.__name__: helper for helper in (*helpers, *services)}
        self._names["capacities"] = [kind.capacity for kind in layout.channel_types]
        self._numbers = count()

    def fresh(self) -> str:
        return f"v{next(self._numbers)}"

    def name(self, value: object) -> str:
        name = self.fresh()
        self._names[name] = value
        return name

    def define(self, parameters: str, body: Iterable[str]) -> Function:
        source = "\n ".join([f"def generated({parameters}):", *body])
        exec(compile(source, "<promela>", "exec"), self._names)
        function: Function = self._names.pop("generated")
        return function
