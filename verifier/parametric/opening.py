"""Leaves open the constants of a model that has values for them, so that a proof for every size is about it too.

Soundness: the open model is read from the same text with the same options, and all that it assumes of the constants is
evaluated, and true, of their configured values. Which constants and which facts are chosen is only a guess.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from verifier.core.errors import LocatedError, Unsupported
from verifier.core.results import Name
from verifier.parametric.model import OpenModel
from verifier.tla import syntax as s
from verifier.tla.hosting.preparation import Ordering
from verifier.tla.model import TlaModel
from verifier.tla.specification import Specification
from verifier.tla.traversal import reachable
from verifier.tla.values import TRUE, ModelValue, Value

LEAST_SIZE = 2  # a smaller number is mostly a switch, and a proof may need a smaller set to be just what it is


def opened(model: TlaModel, names: Sequence[Name]) -> OpenModel:
    """The model for every size, with these properties in mind. Raises Unsupported if it would not cover `model`."""
    original = model.machine().prepared.original
    formulas = [original.initial, original.next, *original.temporal, *original.constraints]
    for name in (*names, *original.invariants):
        with suppress(LocatedError):  # a built-in property has no formula
            formulas.append(original.expression(name))
    values, mentioned = _to_open(model, list(filter(None, formulas)))
    facts = [text for text in _facts(values, mentioned) if model.value_of(text) is TRUE]
    return left_open(model, list(values), facts)


def left_open(model: TlaModel, constants: Sequence[str], facts: Sequence[str]) -> OpenModel:
    """The model for all values of the constants that satisfy the ASSUMEs and the facts, as the configured ones must."""
    prepared, load = model.machine().prepared, model.load
    if not (constants and load):
        raise Unsupported("no constant can be left open")
    if prepared.ordering is not Ordering.NEVER or prepared.has_counter or prepared.is_sampled or prepared.mark:
        raise Unsupported("the model depends on the search, or on chance")

    def read(names: Sequence[str], values: Mapping[str, str]) -> Specification:
        specification = load(names, values)
        # A CHOOSE among fixed values must choose as before, although a -D that gave them their order may be gone.
        return specification if values else replace(specification, order=prepared.original.order)

    other = OpenModel(read, constants).assuming(facts)
    if _basis(other) != _basis(model):
        raise Unsupported("with open constants it would be another model")
    other.own_instance()  # it raises unless the interpreter finds every assumption true
    return other


def _basis(model: TlaModel) -> tuple[object, ...]:
    """What else a verdict rests on. A file may have been edited since, and opening a name drops its overrides."""
    return tuple(model.restricted_by), tuple(model.premises), [each.text for each in model.sources]


def _to_open(model: TlaModel, formulas: Sequence[s.Expr]) -> tuple[dict[str, Value], list[ModelValue]]:
    """The constants to leave open with their values, and the model values that the formulas then still mention.

    They are the sizes and what is made of their members, unless it is defined from a size and so follows that.
    """
    definitions, values = _constants(model)
    sizes = [name for name, value in values.items() if _is_size(value)]

    def called(parts: set[s.Expr]) -> set[s.Definition]:
        return {each.definition for each in parts if isinstance(each, s.Call)}

    free = [x for x in values if called(reachable(definitions[x].body)).isdisjoint(map(definitions.get, sizes))]
    sets = [value for name in free if name in sizes and isinstance(value := values[name], frozenset)]
    chosen = {definitions[x]: x for x in free if x in sizes or any(_relation(values[x], each) for each in sets)}

    def is_closed(expr: s.Expr) -> bool:
        return not (isinstance(expr, s.Call) and expr.definition in chosen)

    parts = set().union(*(reachable(each, is_closed) for each in formulas))
    literals = (each.value for each in parts if isinstance(each, s.Literal))
    mentioned = {x for each in literals for x in (each if isinstance(each, frozenset) else [each])}
    return (
        {name: values[name] for definition, name in chosen.items() if definition in called(parts)},
        sorted((each for each in mentioned if isinstance(each, ModelValue)), key=lambda each: each.name),
    )


def _constants(model: TlaModel) -> tuple[dict[str, s.Definition], dict[str, Value]]:
    """The definition and the value of each declared constant that takes no arguments."""
    original = model.machine().prepared.original
    overridden, definitions, values = {each.name for each in original.replaced}, {}, {}
    for name in original.parameters:
        value = None if name in overridden else model.value_of(name)
        if value is not None and isinstance(reference := original.expression(name), s.Call):
            definitions[name], values[name] = reference.definition, value
    return definitions, values


def _is_size(value: Value) -> bool:
    if isinstance(value, frozenset):
        return len(value) >= LEAST_SIZE and all(isinstance(each, ModelValue) for each in value)
    return type(value) is int and value >= LEAST_SIZE


def _relation(value: Value, members: frozenset[Value]) -> str:
    """The operator that says how a value is made of these members, or nothing if it is not."""
    if value in members:
        return "\\in"
    if not (value and isinstance(value, frozenset)):
        return ""
    if all(isinstance(each, frozenset) and each <= members for each in value):
        return "\\subseteq SUBSET"
    return "\\subseteq" if value <= members else ""


def _facts(values: Mapping[str, Value], mentioned: Sequence[ModelValue]) -> Iterator[str]:
    """What a model that is written for TLC takes for granted. The caller keeps those that are true."""
    sets = {name: value for name, value in values.items() if isinstance(value, frozenset) and _is_size(value)}
    for name, value in values.items():
        if type(value) is int:
            yield f"{name} >= {LEAST_SIZE}"
        elif isinstance(value, frozenset):
            yield from (f"IsFiniteSet({name})", f"{name} # {{}}")
            if all(isinstance(each, frozenset) for each in value):
                yield f"\\A one, other \\in {name} : one \\cap other # {{}}"
    for within, members in sets.items():
        yield from (f"{each.name} \\notin {within}" for each in mentioned)
        for name, value in values.items():
            if name != within and (relation := _relation(value, members)):
                yield f"{name} {relation} {within}"
    yield from (f"{one} \\cap {other} = {{}}" for one, other in combinations(sets, 2))
    singles = [name for name, value in values.items() if isinstance(value, ModelValue)]
    yield from (f"{one} # {other}" for one, other in combinations(singles, 2))
