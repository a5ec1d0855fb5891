"""Declared data, and how structures and arrays come apart into the program's variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.promela.program import Assign, ChannelType, Constant, Expr, NewChannel, Ref, Type, Variable

BASIC_TYPES = {
    each.name: each
    for each in (
        Type("bit", 1),
        Type("bool", 1),
        Type("byte", 8),
        Type("pid", 8),
        Type("short", 16, signed=True),
        Type("int", 32, signed=True),
        Type("unsigned", 0),  # each declaration gives its width
        Type("mtype", 8),
        Type("chan", 8),
    )
}

FieldPath = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Structure:
    name: str
    fields: Mapping[str, Declarator]
    size: int  # in basic values


@dataclass(frozen=True, eq=False)
class Declarator:
    """A variable or a field, as declared."""

    name: str
    location: Location
    type: Type | Structure
    length: int | None = None
    initial: tuple[Expr, ...] | ChannelType = ()  # the last value also fills the rest of an array

    @property
    def size(self) -> int:
        return (self.length or 1) * (self.type.size if isinstance(self.type, Structure) else 1)

    def variables(
        self, name: str, is_global: bool, location: Location, dimensions: tuple[int, ...] = ()
    ) -> Iterator[tuple[FieldPath, Variable]]:
        if self.length:
            name, dimensions = f"{name}[]", (*dimensions, self.length)
        if isinstance(self.type, Structure):
            for field in self.type.fields.values():
                for path, variable in field.variables(f"{name}.{field.name}", is_global, location, dimensions):
                    yield (field.name, *path), variable
        else:
            stored = widened(self.type) if self.length else self.type
            yield (), Variable(name, stored, dimensions, is_global, location)


def widened(basic: Type) -> Type:
    """SPIN gives a whole byte to a bit in an array, and to a bit that is a message's only field."""
    return replace(basic, bits=8) if basic.name in ("bit", "bool") else basic


def message_fields(declared: Type | Structure) -> list[Type]:
    if isinstance(declared, Type):
        return [declared]
    return [each for field in declared.fields.values() for each in message_fields(field.type) * (field.length or 1)]


@dataclass(frozen=True, eq=False)
class Place:
    """A declared variable, or the part of it that some indices and fields select."""

    declarator: Declarator  # of the part
    variables: Mapping[FieldPath, Variable]  # of the whole
    location: Location
    path: FieldPath = ()
    indices: tuple[Expr, ...] = ()
    is_indexed: bool = False

    @property
    def is_array(self) -> bool:
        return self.declarator.length is not None and not self.is_indexed

    @property
    def structure(self) -> Structure | None:
        return self.declarator.type if isinstance(self.declarator.type, Structure) else None

    def at(self, index: Expr) -> Place:
        return Place(self.declarator, self.variables, self.location, self.path, (*self.indices, index), True)

    def field(self, field: Declarator) -> Place:
        return Place(field, self.variables, self.location, (*self.path, field.name), self.indices)

    def require_index(self) -> None:
        if self.is_array:
            raise InputError(f"`{self.declarator.name}` is an array, and needs an index here", self.location)

    def ref(self) -> Ref:
        self.require_index()
        if self.structure:
            raise InputError(f"`{self.declarator.name}` is a structure; name one of its fields here", self.location)
        return Ref(self.location, self.variables[self.path], self.indices)

    def refs(self) -> list[Ref]:
        """Its basic values, in the order that they have in a message."""
        return [place.ref() for place, _ in self._elements()]

    def initialisation(self) -> list[Assign | NewChannel]:
        channels: list[Assign | NewChannel] = []
        parts = []
        for place, position in self._elements():
            initial = place.declarator.initial
            if isinstance(initial, ChannelType):
                channels.append(NewChannel(place.ref(), initial))
            elif initial:
                parts.append((place.ref(), initial[min(position, len(initial) - 1)]))
        return [*channels, Assign(tuple(parts))] if parts else channels

    def _elements(self, position: int = 0) -> Iterator[tuple[Place, int]]:
        if self.is_array:
            for index in range(self.declarator.length or 0):
                yield from self.at(Constant(self.location, index))._elements(index)
        elif self.structure:
            for field in self.structure.fields.values():
                yield from self.field(field)._elements()
        else:
            yield self, position
