"""The values in a saved trace, and how they compare with a model's. Both languages use TLA+'s values for this."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from verifier.replay.reading import MAX_NESTING, TOO_DEEP, Malformed
from verifier.tla.display import format_value
from verifier.tla.values import FALSE, PLAIN, TRUE, Function, ModelValue, Order, Value, function, pairs_of

ANY = ModelValue("(anything)", -3)  # what the trace could not write down
ABSENT = ModelValue("(absent)", -3)  # a process or a local that does not exist in this state

VARIANT_FIELDS = frozenset({"tag", "value"})  # of a variant in ITF; in a model, its one field is its tag

_INTEGER = re.compile(r"-?[0-9]{1,4000}")
_APALACHE_PREFIX = "ModelValue_"


class Decoder:
    """A string stands for the model value of that name, if the model has one."""

    def __init__(self, model_values: Collection[ModelValue] = (), reads_variants: bool = False) -> None:
        self._reads_variants = reads_variants
        self._named = {prefix + each.name: each for each in model_values for prefix in (_APALACHE_PREFIX, "")}

    def __call__(self, data: Any, room: int = MAX_NESTING) -> Value:
        """Raises Malformed."""
        kind = type(data)
        if kind is str:
            return self._named.get(data) or data.encode(errors="backslashreplace").decode()
        if kind is int:
            return int(data)
        if kind is bool:
            return TRUE if data else FALSE
        if not room:
            raise Malformed(TOO_DEEP)
        if kind is list:
            return tuple([self(item, room - 1) for item in data])
        if kind is not dict:
            raise Malformed(f"{'null' if data is None else data} is not a value")
        if len(data) == 1 and (tag := next(iter(data))).startswith("#"):
            return self._tagged(tag, data[tag], room - 1)
        record = function({key: self(item, room - 1) for key, item in data.items()})
        return (self._reads_variants and _as_variant(record)) or record

    def _tagged(self, tag: str, content: Any, room: int) -> Value:
        if tag == "#bigint" and type(content) is str and _INTEGER.fullmatch(content):
            return int(content)
        if tag == "#unserializable":
            return ABSENT if content == "absent" else ANY
        if tag in ("#set", "#tup", "#map") and type(content) is list:
            items = [self(item, room) for item in content]
            if tag != "#map":
                return frozenset(items) if tag == "#set" else tuple(items)
            pairs = {item[0]: item[1] for item in items if type(item) is tuple and len(item) == 2}
            if len(pairs) == len(items):
                return function(pairs)
            raise Malformed("#map takes pairs with distinct keys")
        raise Malformed(f"this {tag[:40]} is not one that ITF defines")


def _as_variant(record: Value) -> Function | None:
    if isinstance(record, Function) and record.pairs.keys() == VARIANT_FIELDS:
        tag = record.pairs["tag"]
        return Function({str(tag): record.pairs["value"]}) if isinstance(tag, str | ModelValue) else None
    return None


def leaves(value: Value) -> Iterator[Value]:
    pending = [value]
    for part in pending:
        if isinstance(part, Function):
            pending += (*part.pairs, *part.pairs.values())
        elif isinstance(part, tuple | frozenset):
            pending += part
        else:
            yield part


class Matcher:
    """Whether a model's value is one that a recorded value may stand for. `order` is that of a loose trace's keys."""

    def __init__(self, is_loose: bool = False, order: Order = PLAIN, tries_variants: bool = False) -> None:
        self._is_loose, self._order, self._tries_variants = is_loose, order, tries_variants

    def fits(self, value: Value, recorded: Value) -> bool:
        if value == recorded or recorded is ANY:
            return True
        if self._tries_variants and (variant := _as_variant(recorded)) and self.fits(value, variant):
            return True
        if isinstance(value, str | ModelValue):
            return isinstance(recorded, str | ModelValue) and str(value) == str(recorded)
        if isinstance(value, frozenset):
            is_set = isinstance(recorded, frozenset) or (self._is_loose and isinstance(recorded, tuple))
            return is_set and _pair_off(value, recorded, self.fits)  # type: ignore[arg-type]
        if isinstance(value, tuple | Function) and isinstance(recorded, tuple | Function):
            ours, theirs = self._keyed_alike(value, recorded)
            if ours.keys() == theirs.keys():
                return all(self.fits(item, theirs[key]) for key, item in ours.items())
            return _pair_off(ours.items(), theirs.items(), self.fits)
        return False

    def misfits(self, place: str, value: Value, recorded: Value) -> Iterator[tuple[str, Value, Value]]:
        """The smallest parts that do not fit, each with the model's value and the recorded one."""
        if self.fits(value, recorded):
            return
        if isinstance(value, tuple | Function) and isinstance(recorded, tuple | Function):
            ours, theirs = self._keyed_alike(value, recorded)
            if ours.keys() == theirs.keys():
                for key, own in zip(ours, pairs_of(value), strict=True):
                    yield from self.misfits(place + self.selector(own), ours[key], theirs[key])
                return
        yield place, value, recorded

    def selector(self, key: Value) -> str:
        return f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{format_value(key)}]"

    def _keyed_alike(
        self, value: tuple[Value, ...] | Function, recorded: tuple[Value, ...] | Function
    ) -> tuple[Mapping[Value, Value], Mapping[Value, Value]]:
        ours = pairs_of(value)
        if self._is_loose and isinstance(recorded, Function):
            ours = {key if type(key) is str else format_value(key, self._order): item for key, item in ours.items()}
        return ours, pairs_of(recorded)


def _pair_off(ours: Collection[Value], theirs: Collection[Value], fits: Callable[[Value, Value], bool]) -> bool:
    if len(ours) != len(theirs):
        return False
    return all(any(fits(each, other) for other in theirs) for each in set(ours).difference(theirs)) and all(
        any(fits(each, other) for each in ours) for other in set(theirs).difference(ours)
    )
