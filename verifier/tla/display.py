"""Values as people and other tools read them: TLA+ text, ITF's JSON, and what differs between two values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from verifier.core.errors import Unsupported
from verifier.core.results import Change, Shown
from verifier.tla.values import PLAIN, TRUE, Boolean, Function, ModelValue, Order, Value, ordered, pairs_of

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r", "\f": "\\f"})
_FIELD = re.compile(r"\w*[A-Za-z]\w*", re.ASCII)
_LARGEST_JSON_INTEGER = 2**53 - 1


def is_field(key: Value) -> bool:
    return isinstance(key, str) and _FIELD.fullmatch(key) is not None


def selector(key: Value) -> str:
    """The text that selects a key. A word in capitals may be reserved, so it gets no dot."""
    is_plain = is_field(key) and not (str(key).isupper() or str(key).startswith(("WF_", "SF_")))
    return f".{key}" if is_plain else f"[{format_value(key)}]"


def format_value(value: Value, order: Order = PLAIN) -> str:
    """Under a model's own order, this is TLC's ToString."""
    if isinstance(value, ModelValue) and value.avoids is not None and order is not PLAIN:
        raise Unsupported(f"TLA+ does not say what ToString makes of {value}")
    if isinstance(value, Boolean | ModelValue):
        return value.name
    if isinstance(value, int):
        return str(value)
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, frozenset):
        return "{" + ", ".join(format_value(member, order) for member in order.ordered(value)) + "}"
    if isinstance(value, tuple):
        return "<<" + ", ".join(format_value(item, order) for item in value) + ">>"
    items = {key: format_value(value.pairs[key], order) for key in order.ordered(value.pairs)}
    if all(is_field(key) and not str(key).startswith(("WF_", "SF_")) for key in items):
        return "[" + ", ".join(f"{key} |-> {item}" for key, item in items.items()) + "]"
    return "(" + " @@ ".join(f"{format_value(key, order)} :> {item}" for key, item in items.items()) + ")"


def abbreviated(value: Value, width: int = 80) -> str:
    text = format_value(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def to_itf(value: Value) -> Any:
    if isinstance(value, Boolean):
        return value is TRUE
    if isinstance(value, ModelValue):
        return value.name
    if isinstance(value, int):
        return value if abs(value) <= _LARGEST_JSON_INTEGER else {"#bigint": str(value)}
    if isinstance(value, str):
        return value
    if isinstance(value, frozenset):
        return {"#set": [to_itf(member) for member in ordered(value)]}
    if isinstance(value, tuple):
        return [to_itf(item) for item in value]
    keys = ordered(value.pairs)
    if all(map(is_field, keys)):
        return {key: to_itf(value.pairs[key]) for key in keys}
    return {"#map": [[to_itf(key), to_itf(value.pairs[key])] for key in keys]}


def shown(value: Value) -> Shown:
    return Shown(format_value(value), to_itf(value))


def differences(variable: str, before: Value, after: Value, place: str = "") -> Iterator[Change]:
    """The smallest parts that differ, going into functions whose domain stays the same."""
    if before == after:
        return
    place = place or variable
    if isinstance(before, tuple | Function) and isinstance(after, tuple | Function):
        old, new = pairs_of(before), pairs_of(after)
        if old.keys() == new.keys():
            is_record = all(map(is_field, old))
            for key in ordered(key for key in old if old[key] != new[key]):
                step = f".{key}" if is_record else f"[{format_value(key)}]"
                yield from differences(variable, old[key], new[key], place + step)
            return
    yield Change(variable, place, format_value(before), format_value(after))
