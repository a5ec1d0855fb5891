"""An engine's invariant as TLA+.

Each conjunct is defined wherever the variables have their shapes: a part of a value is read only after the
tests that it is there. A part that is not there has its default in the layout, which decides how it is guarded.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from verifier.core.regions import Region, Values
from verifier.core.terms import VAR, Term
from verifier.core.walk import default_value
from verifier.tla.compiler.layout import Layout
from verifier.tla.compiler.shapes import Shape
from verifier.tla.compiler.symbolic import Kind
from verifier.tla.display import format_value
from verifier.tla.syntax import Variable
from verifier.tla.values import Value

_FIELD = re.compile(r"[a-z]\w*", re.ASCII)
_OPPOSITES = {"=": "#", "<=": ">", ">=": "<", "\\in": "\\notin"}
_OPPOSITES |= {opposite: relation for relation, opposite in _OPPOSITES.items()}


class _Fact(NamedTuple):
    text: str
    opposite: str

    def negated(self) -> _Fact:
        return _Fact(self.opposite, self.text)


class _Meaning(NamedTuple):
    guards: tuple[_Fact, ...]
    facts: Callable[[Values], list[_Fact]]


def _relation(left: str, relation: str, right: object) -> _Fact:
    return _Fact(f"{left} {relation} {right}", f"{left} {_OPPOSITES[relation]} {right}")


def _selector(key: Value) -> str:
    """Reserved words are in capitals, and cannot follow a dot."""
    return f".{key}" if isinstance(key, str) and _FIELD.fullmatch(key) else f"[{format_value(key)}]"


def _conjunction(facts: Sequence[_Fact]) -> str:
    return " /\\ ".join(fact.text for fact in facts)


def _flag(fact: _Fact, values: Values) -> list[_Fact]:
    return [fact if values.lo else fact.negated()]


def _number(place: str, variable: Term, values: Values) -> list[_Fact]:
    return [_relation(place, relation, number) for relation, number in values.comparisons(variable)]


def _among(place: str, numbers: Sequence[int], values: Values) -> list[_Fact]:
    allowed = frozenset(number for code, number in enumerate(numbers) if values.has(code))
    return [_relation(place, "\\in", format_value(allowed))]


def _kinds(place: str, shape: Shape, kinds: Sequence[Hashable], values: Values) -> list[_Fact]:
    allowed = [kind for code, kind in enumerate(kinds) if values.has(code)]
    others = [kind for kind in kinds if kind not in allowed]

    def cost(some: list[Hashable]) -> tuple[bool, int]:
        return any(isinstance(kind, Kind) for kind in some), len(some)

    if len(kinds) == len(shape.atoms) == 2:
        return [
            _Fact(
                *(
                    f"{place} = {format_value(atom)}"
                    for some in (allowed, others)
                    for atom in shape.atoms
                    if atom in some
                )
            )
        ]
    named = min(allowed, others, key=cost)
    part = Shape(atoms={atom for atom in shape.atoms if atom in named}, booleans=Kind.BOOLEAN in named)
    if Kind.INTEGER in named:
        part.integers, part.points = shape.integers, shape.points
    if Kind.SET in named:
        part.members = shape.members
    if Kind.FUNCTION in named:
        part.fields, part.required, part.is_sequence = shape.fields, shape.required, shape.is_sequence
    if len(named) == len(part.atoms) == 1:
        fact = _relation(place, "=", format_value(*part.atoms))
    else:
        fact = _relation(place, "\\in", part.as_tla())
    return [fact if named is allowed else fact.negated()]


class Wording:
    def __init__(self, layouts: Mapping[Variable, Layout], shapes: Mapping[Variable, Shape]) -> None:
        self._types = [f"{variable.name} \\in {shape.as_tla()}" for variable, shape in shapes.items()]
        self._meanings: dict[Term, _Meaning] = {}
        for variable, layout in layouts.items():
            self._learn(layout, shapes[variable], variable.name, ())

    def excluding(self, regions: Sequence[Region]) -> list[str]:
        """Empty if a region depends on more than the model's variables."""
        if any(variable not in self._meanings for region in regions for variable in region):
            return []
        return [*self._types, *map(self._lemma, regions)]

    def _learn(self, layout: Layout, shape: Shape, place: str, guards: tuple[_Fact, ...]) -> None:
        meanings, kinds = self._meanings, partial(_kinds, place, shape, list(layout.codes))
        if layout.tag.op is VAR:
            meanings[layout.tag] = _Meaning(guards, kinds)
        for kind, code in layout.codes.items():
            own = (*guards, *kinds(Values(code, code))) if len(layout.codes) > 1 else guards
            if kind is Kind.BOOLEAN:
                meanings[layout.owned[kind][0]] = _Meaning(own, partial(_flag, _Fact(place, f"~{place}")))
            elif kind is Kind.INTEGER and layout.scattered:
                meanings[layout.owned[kind][0]] = _Meaning(own, partial(_among, place, layout.scattered))
            elif kind is Kind.INTEGER:
                meanings |= {each: _Meaning(own, partial(_number, place, each)) for each in layout.owned[kind]}
            elif kind is Kind.SET:
                for member, bit in layout.bits.items():
                    meanings[bit] = _Meaning(own, partial(_flag, _relation(format_value(member), "\\in", place)))
            elif kind is Kind.FUNCTION:
                self._learn_function(layout, shape, place, own)

    def _learn_function(self, layout: Layout, shape: Shape, place: str, guards: tuple[_Fact, ...]) -> None:
        if layout.length is not None and layout.length.op is VAR:
            self._meanings[layout.length] = _Meaning(guards, partial(_number, f"Len({place})", layout.length))
        for key, (present, inner) in layout.fields.items():
            if layout.length is None:
                there = _relation(format_value(key), "\\in", f"DOMAIN {place}")
                self._meanings[present] = _Meaning(guards, partial(_flag, there))
            else:
                there = _relation(f"Len({place})", ">=", key)
            self._learn(
                inner, shape.at(key), place + _selector(key), guards if key in shape.required else (*guards, there)
            )

    def _lemma(self, region: Region) -> str:
        facts: list[_Fact] = []
        for variable, values in region.items():
            guards, own = self._meanings[variable].guards, self._meanings[variable].facts(values)
            missing = [guard for guard in guards if guard not in facts]
            if missing and values.has(default_value(variable)):
                implication = f"({_conjunction(missing)} => {_conjunction(own)})"
                facts.append(_Fact(implication, f"~{implication}"))
            else:
                facts += [*missing, *own]
        if len(facts) < 2:
            return facts[0].opposite if facts else "FALSE"
        return f"{_conjunction(facts[:-1])} => {facts[-1].opposite}"
