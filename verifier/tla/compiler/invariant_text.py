"""An engine's invariant as TLA+.

Each conjunct is defined wherever the variables have their shapes: a part of a value is read only after the
tests that it is there. A part that is not there has its default in the layout, which decides how it is guarded.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from verifier.core.regions import Region, Values
from verifier.core.terms import VAR, Term
from verifier.core.walk import default_value
from verifier.tla.compiler.layout import Layout
from verifier.tla.compiler.shapes import Shape
from verifier.tla.compiler.symbolic import Kind
from verifier.tla.display import format_value, selector
from verifier.tla.kinds import Kinds, Step
from verifier.tla.syntax import Variable
from verifier.tla.values import PLAIN, TRUE, Value

_OPPOSITES = {"=": "#", "<=": ">", ">=": "<", "\\in": "\\notin"}
_OPPOSITES |= {opposite: relation for relation, opposite in _OPPOSITES.items()}


class Fact(NamedTuple):
    text: str
    opposite: str

    def negated(self) -> Fact:
        return Fact(self.opposite, self.text)


class _Meaning(NamedTuple):
    guards: tuple[Fact, ...]
    facts: Callable[[Values], list[Fact]]


def relation_of(left: str, relation: str, right: object) -> Fact:
    return Fact(f"{left} {relation} {right}", f"{left} {_OPPOSITES[relation]} {right}")


def _conjunction(facts: Sequence[Fact]) -> str:
    return " /\\ ".join(fact.text for fact in facts)


def denial(facts: Sequence[Fact]) -> str:
    """The formula that the facts are not all true."""
    if len(facts) < 2:
        return facts[0].opposite if facts else "FALSE"
    return f"{_conjunction(facts[:-1])} => {facts[-1].opposite}"


def _flag(fact: Fact, values: Values) -> list[Fact]:
    return [fact if values.lo else fact.negated()]


def _number(place: str, variable: Term, values: Values) -> list[Fact]:
    return [relation_of(place, relation, number) for relation, number in values.comparisons(variable)]


def _among(place: str, numbers: Sequence[int], values: Values) -> list[Fact]:
    allowed = frozenset(number for code, number in enumerate(numbers) if values.has(code))
    return [relation_of(place, "\\in", format_value(allowed))]


def _kinds(place: str, shape: Shape, kinds: Sequence[Hashable], values: Values) -> list[Fact]:
    allowed = [kind for code, kind in enumerate(kinds) if values.has(code)]
    others = [kind for kind in kinds if kind not in allowed]

    def cost(some: list[Hashable]) -> tuple[bool, int]:
        return any(isinstance(kind, Kind) for kind in some), len(some)

    if len(kinds) == len(shape.atoms) == 2:
        return [
            Fact(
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
        part.members, part.others, part.room = shape.members, shape.others, shape.room
    if Kind.FUNCTION in named:
        part.fields, part.required, part.is_sequence = shape.fields, shape.required, shape.is_sequence
        part.graph = shape.graph
    if len(named) == len(part.atoms) == 1:
        fact = relation_of(place, "=", format_value(next(iter(part.atoms))))
    else:
        fact = relation_of(place, "\\in", part.as_tla())
    return [fact if named is allowed else fact.negated()]


def _is_mixed(shape: Shape) -> bool:
    """Whether the text of this shape, or a test of one of its values, may compare values of different kinds."""
    kinds = Kinds(PLAIN)

    def outline(part: Shape) -> int:
        examples: list[Value] = [*part.atoms, *([TRUE] if part.booleans else []), *([0] if part.integers else [])]
        if part.members is not None:
            examples.append(frozenset(part.members))
        found = kinds.outline_of_members(frozenset(examples))
        if part.fields is not None:
            found |= kinds.outline(())
            is_record = len(part.required) == len(part.fields) and all(map(_is_name, part.fields))
            for key, item in part.fields.items():  # the text of any but a record unites the values of all keys
                found |= kinds.entry(key, 0) | kinds.nested(key if is_record else Step.ITEM, outline(item))
        return found

    return kinds.is_mixed(outline(shape))


def _is_name(key: Value) -> bool:
    return type(key) is str and key.isidentifier()


def type_of(name: str, shape: Shape) -> str:
    """The formula that a variable has a value of this shape."""
    text = f"{name} \\in {shape.as_tla()}"
    return f"Loosely({text})" if _is_mixed(shape) else text


class Wording:
    def __init__(self, layouts: Mapping[Variable, Layout], shapes: Mapping[Variable, Shape]) -> None:
        self._types = [type_of(variable.name, shape) for variable, shape in shapes.items()]
        self._is_mixed = any(map(_is_mixed, shapes.values()))
        self._meanings: dict[Term, _Meaning] = {}
        for variable, layout in layouts.items():
            self._learn(layout, shapes[variable], variable.name, ())

    def excluding(self, regions: Sequence[Region]) -> list[str]:
        """The conjuncts that exclude the regions. Empty if a region depends on more than the model's variables."""
        if not all(variable in self._meanings for region in regions for variable in region):
            return []
        denials = [denial(self._facts(region)) for region in regions]
        return [*self._types, *(f"Loosely({text})" if self._is_mixed else text for text in denials)]

    def _learn(self, layout: Layout, shape: Shape, place: str, guards: tuple[Fact, ...]) -> None:
        meanings, kinds = self._meanings, partial(_kinds, place, shape, list(layout.codes))
        if layout.tag.op is VAR:
            meanings[layout.tag] = _Meaning(guards, kinds)
        for kind, code in layout.codes.items():
            own = (*guards, *kinds(Values(code, code))) if len(layout.codes) > 1 else guards
            if kind is Kind.BOOLEAN:
                meanings[layout.owned[kind][0]] = _Meaning(own, partial(_flag, Fact(place, f"~{place}")))
            elif kind is Kind.INTEGER and layout.scattered:
                meanings[layout.owned[kind][0]] = _Meaning(own, partial(_among, place, layout.scattered))
            elif kind is Kind.INTEGER:
                meanings |= {each: _Meaning(own, partial(_number, place, each)) for each in layout.owned[kind]}
            elif kind is Kind.SET:
                for member, bit in layout.bits.items():
                    meanings[bit] = _Meaning(own, partial(_flag, relation_of(format_value(member), "\\in", place)))
            elif kind is Kind.FUNCTION:
                self._learn_function(layout, shape, place, own)

    def _learn_function(self, layout: Layout, shape: Shape, place: str, guards: tuple[Fact, ...]) -> None:
        if layout.length is not None and layout.length.op is VAR:
            self._meanings[layout.length] = _Meaning(guards, partial(_number, f"Len({place})", layout.length))
        for key, (present, inner) in layout.fields.items():
            if layout.length is None:
                there = relation_of(format_value(key), "\\in", f"DOMAIN {place}")
                self._meanings[present] = _Meaning(guards, partial(_flag, there))
            else:
                there = relation_of(f"Len({place})", ">=", key)
            self._learn(
                inner, shape.at(key), place + selector(key), guards if key in shape.required else (*guards, there)
            )

    def _facts(self, region: Region) -> list[Fact]:
        """The facts that are true in the region. Each is defined where those before it are true."""
        facts: list[Fact] = []
        for variable, values in region.items():
            guards, own = self._meanings[variable].guards, self._meanings[variable].facts(values)
            missing = [guard for guard in guards if guard not in facts]
            if missing and values.has(default_value(variable)):
                implication = f"({_conjunction(missing)} => {_conjunction(own)})"
                facts.append(Fact(implication, f"~{implication}"))
            else:
                facts += [*missing, *own]
        return facts
