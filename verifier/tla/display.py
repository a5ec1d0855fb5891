"""Values as people and other tools read them: TLA+ text, ITF's JSON, and what differs between two values."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from verifier.core.errors import Unsupported
from verifier.core.results import Change, Shape, Shown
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
        return _set_text(format_value(member, order) for member in order.ordered(value))
    if isinstance(value, tuple):
        return _sequence_text(format_value(item, order) for item in value)
    return _function_text({key: format_value(value.pairs[key], order) for key in order.ordered(value.pairs)}, order)


def _set_text(members: Iterable[str]) -> str:
    return "{" + ", ".join(members) + "}"


def _sequence_text(items: Iterable[str]) -> str:
    return "<<" + ", ".join(items) + ">>"


def _function_text(items: Mapping[Value, str], order: Order = PLAIN) -> str:
    if _is_written_as_record(items):
        return "[" + ", ".join(f"{key} |-> {item}" for key, item in items.items()) + "]"
    return "(" + " @@ ".join(f"{format_value(key, order)} :> {item}" for key, item in items.items()) + ")"


def _is_written_as_record(keys: Iterable[Value]) -> bool:
    return all(is_field(key) and not str(key).startswith(("WF_", "SF_")) for key in keys)


def abbreviated(value: Value, width: int = 80) -> str:
    text = format_value(value)
    return text if len(text) <= width else text[: width - 3] + "..."


@lru_cache(maxsize=1 << 14)  # most parts of a long run's values are those of the step before
def shown(value: Value) -> Shown:
    if isinstance(value, frozenset):
        parts = tuple(map(shown, ordered(value)))
        return Shown(_set_text(x.text for x in parts), {"#set": [x.json for x in parts]}, Shape.SET, parts)
    if isinstance(value, tuple):
        parts = tuple(map(shown, value))
        return Shown(_sequence_text(x.text for x in parts), [x.json for x in parts], Shape.SEQUENCE, parts)
    if not isinstance(value, Function):
        return Shown(format_value(value), _atom_json(value))
    items = {key: shown(value.pairs[key]) for key in ordered(value.pairs)}
    keys, parts = tuple(map(shown, items)), tuple(items.values())
    pairs = [[key.json, part.json] for key, part in zip(keys, parts, strict=True)]
    json = dict(pairs) if all(map(is_field, items)) else {"#map": pairs}
    shape = Shape.RECORD if _is_written_as_record(items) else Shape.FUNCTION
    return Shown(_function_text({key: part.text for key, part in items.items()}), json, shape, parts, keys)


def _atom_json(value: Boolean | ModelValue | int | str) -> Any:
    if isinstance(value, Boolean):
        return value is TRUE
    if isinstance(value, ModelValue):
        return value.name
    return {"#bigint": str(value)} if isinstance(value, int) and abs(value) > _LARGEST_JSON_INTEGER else value


def differences(variable: str, before: Value, after: Value, place: str = "") -> Iterator[Change]:
    """The JSON's `changes`: the smallest parts that differ, going into functions whose domain stays the same."""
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
    yield Change(variable, place, shown(before).text, shown(after).text)
