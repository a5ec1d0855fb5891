"""What names stand for during translation, and what is known of the value that a piece of Python gives."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import field, replace
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from verifier.core.records import dataclass
from verifier.tla.interpreter.program import Cursor
from verifier.tla.syntax import Definition, Expr, Parameter


class Kind(Enum):
    BOOL = auto()  # a Python bool, which is not a value
    INT = auto()
    SET = auto()  # a frozenset
    VALUE = auto()
    COLLECTION = auto()  # a frozenset or a lazy set
    LAZY = auto()  # a value, a lazy set or a lazy function


class Code(NamedTuple):
    """A Python expression without effects, which relies on the statements written before it."""

    text: str
    kind: Kind


class Passed(NamedTuple):
    """A Python function for an argument: a thunk if it has no parameters, otherwise an operator."""

    text: str
    kind: Kind  # of its result
    takes_thunks: bool = False


@dataclass(eq=False)
class Operator:
    """A definition, or an argument that is passed by name. Its Python functions are written when they are needed."""

    parameters: tuple[Parameter, ...]
    body: Expr
    scope: Scope
    home: Cursor | None  # where they go; None for the top level
    definition: Definition | None = None
    siblings: tuple[Definition, ...] = ()  # those of the same LET
    is_stable: bool = True  # false if it reads variables that an action is still assigning
    functions: dict[Hashable, Code] = field(default_factory=dict)

    @property
    def is_recursive(self) -> bool:
        return self.definition is not None and self.definition.is_recursive


Meaning: TypeAlias = "Code | Passed | Operator"


@dataclass(frozen=True, eq=False)
class Scope:
    names: Mapping[Parameter | Definition, Meaning] = field(default_factory=dict)
    now: str = "s"  # the Python names of the current and the next state
    next: str = "t"
    is_loose: bool = False  # inside the text of a `Loosely`

    def bind(self, names: Mapping[Parameter, Meaning]) -> Scope:
        merged = dict(self.names)
        merged.update(names.items())
        return replace(self, names=merged)

    def primed(self) -> Scope:
        return replace(self, now=self.next, next="NOWHERE")

    def in_step_of(self, other: Scope) -> Scope:
        return replace(self, now=other.now, next=other.next)

    def has_step_of(self, other: Scope) -> bool:
        return (self.now, self.next) == (other.now, other.next)
