"""What names stand for while a module is resolved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import field, replace
from typing import TypeAlias

from tree_sitter import Node

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.core.spelling import suggestion
from verifier.tla.frontend.mistakes import hint_for_name
from verifier.tla.frontend.parsing import Text
from verifier.tla.syntax import Definition, Expr, Op, Parameter, Variable

Meaning: TypeAlias = "tuple[tuple[Parameter, ...], Expr]"


@dataclass(eq=False)
class Operator:
    """A definition, a constant, or what an INSTANCE substitutes for a constant or a variable."""

    definition: Definition
    arities: tuple[int, ...]  # of its own parameters
    leading: int = 0  # how many parameters of enclosing instances come before those
    resolve: Callable[[], Meaning] | None = None  # makes a new copy of the parameters and the body
    primitive: Op | None = None
    is_refused: bool = False
    is_declared: bool = False  # by CONSTANT or VARIABLE
    # Community modules gain names from release to release, so what comes through one gives way to a user's definition.
    gives_way: bool = False
    mapped: Variable | None = None
    # As in TLC, `Name <- Other` does not reach across an INSTANCE, which changes this; `Name <- [Module]Other` does.
    imported_by: tuple[Location, ...] = ()
    is_closed: bool = False  # its module declares nothing, so an INSTANCE without a name imports it as it is

    @property
    def location(self) -> Location:
        return self.definition.location


@dataclass(eq=False)
class Instance:
    location: Location
    arities: tuple[int, ...]
    leading: int
    members: dict[str, Symbol]


Symbol: TypeAlias = "Operator | Instance | Variable | Parameter"


@dataclass(eq=False)
class Module:
    exports: dict[str, Symbol]
    assumptions: list[Operator]
    scope: Scope
    theorems: list[Operator] = field(default_factory=list)  # with those of the user's modules that it extends


@dataclass(eq=False)
class Instantiation:
    """The root module, or one INSTANCE statement, with everything that it EXTENDS."""

    prefix: str = ""
    leading: tuple[Parameter, ...] = ()
    substitute: Callable[[Parameter, Location, Variable | None], Operator] | None = None
    let_definitions: list[Operator] | None = None  # gathers the definitions of an instance inside a LET
    outer: Instantiation | None = None  # in which the INSTANCE statement is written
    variables: list[Variable] = field(default_factory=list)
    modules: dict[Location, Module] = field(default_factory=dict)

    def variables_in_reach(self) -> frozenset[Variable]:
        """Those that are yet to be substituted when this module's text is read: its own and those further out."""
        return frozenset(self.variables) | self.outer.variables_in_reach() if self.outer else frozenset()


@dataclass(frozen=True)
class Substitution:
    declared_at: Location
    value: Operator
    instantiation: Instantiation


@dataclass(eq=False)
class Scope:
    """Each name comes with the offset in the text from which it is visible, as bodies are resolved late."""

    text: Text
    instantiation: Instantiation
    is_library: bool = False
    parent: Scope | None = None
    leading: tuple[Parameter, ...] = ()  # the current definition's own copies of the instances' parameters
    names: dict[str, tuple[Symbol, int]] = field(default_factory=dict)
    submodules: dict[str, Node] = field(default_factory=dict)

    def child(self, parameters: Iterable[Parameter] = ()) -> Scope:
        return replace(self, parent=self, names={each.name: (each, 0) for each in parameters}, submodules={})

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def find(self, name: str, offset: int) -> Symbol | None:
        for scope in self.outwards():
            entry = scope.names.get(name)
            if entry and entry[1] <= offset:
                return entry[0]
        return None

    def unknown(self, name: str, location: Location) -> InputError:
        known = [each for scope in self.outwards() for each in scope.names]
        if name in known:
            return InputError(f"`{name}` is used before it is defined; move it up, or declare it RECURSIVE", location)
        hint = f"; {advice}" if (advice := hint_for_name(name)) else suggestion(name, known)
        return InputError(f"unknown name `{name}`{hint}", location)


def fresh(parameters: Iterable[Parameter]) -> tuple[Parameter, ...]:
    return tuple(Parameter(each.name, each.arity) for each in parameters)
