"""`CHOOSE v : v \\notin S`, the usual way to name a value such as "nobody". TLC needs a model value in its place.

We give it a model value too, which is identified by `S`: TLA+ says that CHOOSEs with equal sets are equal. It does
not say that two with different sets differ, unless one is in the other's set, so any other pair cannot be compared.
A part of `S` that may be too large to list is identified by its form, with definitions unfolded and names dropped.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.syntax import Op
from verifier.tla.traversal import parts, reachable
from verifier.tla.values import OUTSIDER_RANK, ModelValue, Value

NEEDS_SEVERAL = "this CHOOSE would need more than one new value: give it a set to choose from"
_UNLISTED = frozenset({Op.NAT, Op.INT, Op.STRING, Op.SEQ, Op.POWERSET, Op.FUNCTION_SET, Op.PRODUCT})

# Maps a bound name to its depth, and a parameter to its argument and the names in scope at that argument.
_Names = Mapping[s.Parameter, "int | tuple[s.Expr, Any]"]


class Outsider(NamedTuple):
    name: str
    listed: tuple[s.Expr, ...]  # the parts of the set that an evaluator has to list
    described: tuple[ModelValue, ...]  # a token for each of the others

    def value(self, *members: Iterable[Value]) -> ModelValue:
        """The model value that stands for the CHOOSE, given the members of each listed part."""
        avoids = frozenset(self.described).union(*members)
        if any(type(member) is ModelValue and member.name == self.name for member in avoids):
            raise Unsupported(NEEDS_SEVERAL)
        return ModelValue(self.name, OUTSIDER_RANK, avoids)


def outsider_of(expr: s.Quantified) -> Outsider | None:
    """The outsider of `CHOOSE v : v \\notin S`, or of `v # e`, or of a negated `\\in` or `=`. Otherwise None."""
    binding, test, wanted = expr.bindings[0], expr.body, (Op.NOT_IN, Op.NE)
    if expr.binder is not s.Binder.CHOOSE or binding.domain or binding.is_tuple:
        return None
    if type(test) is s.Builtin and test.op is Op.NOT:
        test, wanted = test.arguments[0], (Op.IN, Op.EQ)
    if type(test) is not s.Builtin or test.op not in wanted:
        return None
    subject, avoided = test.arguments
    mentions = {part for part in reachable(test) if type(part) is s.ParameterRef and part.parameter in binding.names}
    if mentions != {subject}:
        return None
    if test.op is wanted[1]:
        avoided = s.Builtin(avoided.location, avoided.level, Op.SET, (avoided,))
    listed, described = [], []
    for part in _united(avoided):
        if _may_be_huge(part, set()) and (form := _Forms().of(part, {}, 0)):
            described.append(ModelValue(form))
        else:
            listed.append(part)
    return Outsider(f"({expr.text})", tuple(listed), tuple(described))


def incomparable(one: ModelValue, other: ModelValue) -> Unsupported:
    return Unsupported(
        f"TLA+ does not say whether {one} equals {other}; "
        "give each a model value in the configuration, or put one into the other's set"
    )


def _united(expr: s.Expr) -> Iterator[s.Expr]:
    if type(expr) is s.Builtin and expr.op is Op.CUP:
        for argument in expr.arguments:
            yield from _united(argument)
    elif type(expr) is s.Call and not (expr.arguments or expr.definition.is_let or expr.definition.is_recursive):
        yield from _united(expr.definition.body)
    else:
        yield expr


def _may_be_huge(expr: s.Expr, seen: set[s.Expr]) -> bool:
    if expr in seen or (type(expr) is s.Quantified and not expr.bindings[0].domain):
        return False
    seen.add(expr)
    match expr:
        case s.OpenConstant() | s.Record(is_set=True):
            return True
        case s.Builtin() if expr.op in _UNLISTED:
            return True
        case s.Call() if _may_be_huge(expr.definition.body, seen):
            return True
    return any(_may_be_huge(part, seen) for part in parts(expr))


class _Forms:
    """Digests that are equal only for constant expressions of equal value."""

    def __init__(self) -> None:
        self._definitions: dict[s.Definition, str | None] = {}

    def of(self, expr: s.Expr, names: _Names, depth: int) -> str | None:
        """The expression's digest. None if its value depends on a state, or on a name that is bound further out."""
        bound: Iterable[s.Parameter] = ()
        details: object = None
        match expr:
            case s.Let() | s.Labelled():
                return self.of(expr.body, names, depth)
            case s.Call() if not expr.definition.is_recursive:
                return self._call(expr, names, depth)
            case s.Call() if not expr.definition.is_let:
                details = expr.definition.name, str(expr.definition.location), expr.definition.location.column
            case s.ParameterRef() if expr.parameter in names:
                meaning = names[expr.parameter]
                details = depth - meaning if isinstance(meaning, int) else self.of(*meaning, depth)
                if details is None or not (isinstance(meaning, int) or expr.arguments):
                    return None if details is None else str(details)
            case s.Literal():
                details = format_value(expr.value)
            case s.OpenConstant():
                details = expr.name
            case s.Builtin():
                details = expr.op.name
            case s.Record():
                details = expr.is_set, [name for name, _ in expr.fields]
            case s.Quantified():
                bound = [name for binding in expr.bindings for name in binding.names]
                details = expr.binder.name, [(len(b.names), b.is_tuple, bool(b.domain)) for b in expr.bindings]
            case s.Lambda():
                bound, details = expr.parameters, len(expr.parameters)
            case s.Except():
                bound = [expr.old]
            case s.Case():
                pass
            case _:
                return None
        from hashlib import sha256  # slow to import, and few models get here

        inner = {name: depth + place for place, name in enumerate(bound)}
        forms = [self.of(part, {**names, **inner}, depth + len(inner)) for part in parts(expr)]
        return None if None in forms else sha256(repr((type(expr).__name__, details, forms)).encode()).hexdigest()

    def _call(self, call: s.Call, names: _Names, depth: int) -> str | None:
        definition = call.definition
        if call.arguments or definition.is_let:
            given = {
                name: (argument, names) for name, argument in zip(definition.parameters, call.arguments, strict=True)
            }
            return self.of(definition.body, {**names, **given}, depth)
        if definition not in self._definitions:
            self._definitions[definition] = self.of(definition.body, {}, 0)
        return self._definitions[definition]
