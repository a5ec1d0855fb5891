"""Apalache's `VariantGetUnsafe`, which gives some value for a variant of another tag. Its TLA+ text is undefined there.

An evaluator that cannot leave a value open passes over it instead: `\\/` and `\\E` are true if any operand is, whatever
the others lack. That is sound, because the result is then the same for every value.
"""

from __future__ import annotations

from functools import lru_cache

from verifier.tla import syntax as s
from verifier.tla.traversal import parts, reachable


def is_unsafe_getter(definition: s.Definition) -> bool:
    return _is_named(definition, "VariantGetUnsafe")


def makes_variants(expr: s.Expr) -> bool:
    return any(isinstance(part, s.Call) and _is_named(part.definition, "Variant") for part in reachable(expr))


def _is_named(definition: s.Definition, name: str) -> bool:
    is_named = definition.name.rpartition("!")[2] == name and len(definition.parameters) == 2
    return is_named and definition.location.source.path.stem == "Variants"


@lru_cache(maxsize=1 << 16)
def may_miss_tag(expr: s.Expr) -> bool:
    called = expr.definition if type(expr) is s.Call and not expr.definition.is_recursive else None
    if called and (is_unsafe_getter(called) or may_miss_tag(called.body)):
        return True
    return any(map(may_miss_tag, parts(expr)))
