"""Between JSON and values, as the module Json has it. An array is a sequence, and an object is a record."""

from __future__ import annotations

import json
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

from verifier.tla.display import format_value
from verifier.tla.values import FALSE, TRUE, Boolean, Function, ModelValue, Order, Value

MAX_NESTING = 200
MAX_DIGITS = 4000


def _refuse(text: str) -> NoReturn:
    raise ValueError(f"TLA+ has no value for {text[:40]}; write a whole number or a string")


class JsonReader:
    """`meet` is told of each string once, in the order of the text."""

    def __init__(self, meet: Callable[[str], object]) -> None:
        self._meet = meet
        self._strings: dict[str, str] = {}
        self.fields: set[tuple[Value, ...]] = set()  # of each record
        self.fraction = ""  # the first that was cut off
        self._decoder = json.JSONDecoder(parse_float=self._whole, parse_constant=_refuse)

    def value(self, text: str) -> Value:
        """Raises ValueError."""
        try:
            return self._converted(self._decoder.decode(text), MAX_NESTING)
        except RecursionError:
            raise ValueError(f"it is nested deeper than the limit of {MAX_NESTING}") from None

    def string(self, text: str) -> str:
        """Equal strings share their memory, since a log repeats few."""
        if text not in self._strings:
            self._strings[text] = text.encode(errors="backslashreplace").decode()  # half a surrogate pair is no text
            self._meet(self._strings[text])
        return self._strings[text]

    def _whole(self, text: str) -> int:
        """As in TLC, so that a log may have times with fractions."""
        try:
            number = Decimal(text)
        except InvalidOperation:  # an exponent beyond what a decimal holds
            _refuse(text)
        if abs(number.adjusted()) > MAX_DIGITS:
            _refuse(text)
        if not self.fraction and number != int(number):
            self.fraction = text
        return int(number)

    def _converted(self, data: Any, room: int) -> Value:
        kind = type(data)
        if kind is str:
            return self._strings.get(data) or self.string(data)
        if kind is int:
            return data  # type: ignore[no-any-return]
        if kind is bool:
            return TRUE if data else FALSE
        if data is None:
            _refuse("null")
        if not room:
            raise RecursionError
        if kind is list or not data:
            return tuple([self._converted(item, room - 1) for item in data])
        known = self._strings.get
        pairs: dict[Value, Value] = {
            known(key) or self.string(key): item if type(item) is int else self._converted(item, room - 1)
            for key, item in data.items()
        }
        self.fields.add(tuple(pairs))
        return Function(pairs)


def to_data(value: Value, order: Order) -> Any:
    if isinstance(value, Boolean):
        return value is TRUE
    if isinstance(value, ModelValue):
        return value.name
    if isinstance(value, int | str):
        return value
    if isinstance(value, Function):
        keys = order.ordered(value.pairs)
        return {key if type(key) is str else format_value(key, order): to_data(value.pairs[key], order) for key in keys}
    return [to_data(item, order) for item in (value if isinstance(value, tuple) else order.ordered(value))]


def to_text(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
