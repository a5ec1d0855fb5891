"""Values as JSON, for the atoms that a checkpoint has to give the same words again."""

from __future__ import annotations

from typing import Any

from verifier.tla.values import Boolean, Function, ModelValue, Value, ordered


def value_json(value: Value) -> Any:
    match value:
        case str():
            return value
        case Boolean():
            return ["boolean", value.value]
        case int():
            return ["integer", hex(value)]  # Python limits the length of a decimal
        case ModelValue():
            return ["model value", value.name, value.rank, None if value.avoids is None else value_json(value.avoids)]
        case frozenset():
            return ["set", *map(value_json, ordered(value))]
        case tuple():
            return ["sequence", *map(value_json, value)]
    return ["function", *(value_json((key, value.pairs[key])) for key in ordered(value.pairs))]


def value_from(saved: Any) -> Any:
    match saved:
        case ["boolean", truth]:
            return Boolean(truth)
        case ["integer", digits]:
            return int(digits, 16)
        case ["model value", name, rank, avoids]:
            return ModelValue(name, rank, avoids and value_from(avoids))
        case ["set", *members]:
            return frozenset(map(value_from, members))
        case ["sequence", *items]:
            return tuple(map(value_from, items))
        case ["function", *pairs]:
            return Function(dict(map(value_from, pairs)))
    return saved
