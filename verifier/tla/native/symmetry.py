"""The permutations of model values under which a search may identify states.

Soundness: model values enter a formula only through its constants. So if a permutation fixes every constant that the
steps, the constraints and the goals mention, only an operator that follows the order of values can tell a state from
its image. The search checks those in each state that it meets. The initial states need not be symmetric.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import factorial, prod
from typing import NamedTuple

from verifier.core.errors import LocatedError
from verifier.tla import syntax as s
from verifier.tla.interpreter import TlaMachine
from verifier.tla.syntax import Op
from verifier.tla.traversal import reachable
from verifier.tla.values import Function, ModelValue, Value, function, pairs_of

# Tuning: the most permutations in a group that was asked for, and in one that was not. A subgroup is as sound.
MOST_ASKED, MOST_FOUND = 5040, 120

Permutation = Mapping[Value, Value]


class Symmetry(NamedTuple):
    name: str
    group: Sequence[Permutation]  # the identity first
    is_asked: bool
    fixes_constants: bool


def symmetry_of(machine: TlaMachine, formulas: Iterable[s.Expr], values: Iterable[Value]) -> Symmetry | None:
    """The configuration's symmetry, or else one of these formulas, in which these values are bound to names."""
    specification = machine.specification
    atoms = specification.order.ordered(each for each in specification.atoms if isinstance(each, ModelValue))
    if len(atoms) < 2:
        return None
    constants = [each for each in {*values, *_constants(formulas)} if any(_atoms_in(each))]
    if generators := _asked(machine, atoms):
        is_sound = all(_fixes(each, constants) for each in generators)
        return Symmetry(f"SYMMETRY {specification.symmetry}", _group(generators, MOST_ASKED), True, is_sound)
    classes = _classes(atoms, constants)
    while prod(factorial(len(each)) for each in classes) > MOST_FOUND:
        max(classes, key=len).pop()
    classes = [each for each in classes if len(each) > 1]
    swaps = [{each[0]: other, other: each[0]} for each in classes for other in each[1:]]
    sets = " and ".join(f"{{{', '.join(map(str, each))}}}" for each in classes)
    return Symmetry(f"the symmetry of {sets}", _group(swaps, MOST_FOUND), False, True) if swaps else None


def _written(expr: s.Expr) -> Value | None:
    """The value of a literal, or of sets and tuples of them."""
    match expr:
        case s.Literal():
            return expr.value
        case s.Call(arguments=()) if not expr.definition.is_recursive:
            return _written(expr.definition.body)
        case s.Builtin(op=Op.SET | Op.TUPLE):
            items = [item for argument in expr.arguments if (item := _written(argument)) is not None]
            if len(items) == len(expr.arguments):
                return frozenset(items) if expr.op is Op.SET else tuple(items)
    return None


def _constants(formulas: Iterable[s.Expr]) -> set[Value]:
    found: set[Value] = set()

    def enters(expr: s.Expr) -> bool:
        if (value := _written(expr)) is not None:
            found.add(value)
        return value is None

    if listed := tuple(formulas):
        reachable(s.Builtin(listed[0].location, s.Level.ACTION, Op.AND, listed), enters)
    return found


def _atoms_in(value: Value) -> Iterator[ModelValue]:
    if isinstance(value, ModelValue):
        yield value
    elif isinstance(value, frozenset | tuple | Function):
        parts = [*value.pairs, *value.pairs.values()] if isinstance(value, Function) else value
        yield from (atom for part in parts for atom in _atoms_in(part))


def _image(value: Value, permutation: Permutation) -> Value:
    if isinstance(value, frozenset):
        return frozenset(_image(member, permutation) for member in value)
    if isinstance(value, tuple | Function):
        return function({_image(key, permutation): _image(item, permutation) for key, item in pairs_of(value).items()})
    return permutation.get(value, value)


def _letter(value: Value) -> str | None:
    return value.letter if isinstance(value, ModelValue) else None


def _fixes(permutation: Permutation, constants: Sequence[Value]) -> bool:
    keeps_types = all(_letter(atom) == _letter(image) for atom, image in permutation.items())
    return keeps_types and all(_image(each, permutation) == each for each in constants)


def _classes(atoms: Sequence[Value], constants: Sequence[Value]) -> list[list[Value]]:
    """The model values that the constants mention, in classes whose members they do not tell apart."""
    mentioned, classes = {atom for each in constants for atom in _atoms_in(each)}, list[list[Value]]()
    for atom in filter(mentioned.__contains__, atoms):
        if alike := next((each for each in classes if _fixes({each[0]: atom, atom: each[0]}, constants)), None):
            alike.append(atom)
        else:
            classes.append([atom])
    return classes


def _asked(machine: TlaMachine, atoms: Sequence[Value]) -> list[Permutation]:
    """The permutations that generate the configuration's group. Empty if it names none."""
    specification = machine.specification
    with suppress(LocatedError):
        named = specification.symmetry and machine.evaluate(specification.expression(specification.symmetry))
        if isinstance(named, frozenset) and all(isinstance(each, tuple | Function) for each in named):
            found = [each.pairs for each in specification.order.ordered(named) if isinstance(each, Function)]
            if all(each.keys() == set(each.values()) and each.keys() <= set(atoms) for each in found):
                return [each for each in found if any(key != image for key, image in each.items())]
    return []


def _group(generators: Sequence[Permutation], most: int) -> list[Permutation]:
    """The group that they generate, without any generator that would make it larger than `most`."""
    atoms = list(dict.fromkeys(atom for each in generators for atom in each))
    numbers = {atom: number for number, atom in enumerate(atoms)}
    group, kept = {tuple(range(len(atoms))): None}, list[tuple[int, ...]]()
    for generator in generators:
        if (listed := tuple(numbers[generator.get(atom, atom)] for atom in atoms)) in group:
            continue
        larger, pending = dict(group), list(group)
        while pending and len(larger) <= most:
            known = pending.pop()
            for product in (tuple(each[number] for number in known) for each in (*kept, listed)):
                if product not in larger:
                    larger[product] = None
                    pending.append(product)
        if len(larger) <= most:
            group, kept = larger, [*kept, listed]
    return [{atom: atoms[number] for atom, number in zip(atoms, each, strict=True)} for each in group]
