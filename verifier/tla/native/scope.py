"""What names stand for while code is written, and what is known of a piece of it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from verifier.core.records import dataclass
from verifier.kernel.assembler import Operand, Routine
from verifier.tla.syntax import Definition, Expr, Level, Parameter, Variable


class Kind(Enum):
    TRUTH = auto()  # 0 or 1, which is not a word
    VALUE = auto()
    LAZY = auto()  # a value, or a lazy set or function
    RANGE = auto()  # two small integers


class Mode(Enum):
    """Where an expression stands."""

    PLAIN = auto()
    APPLIED = auto()  # a function may be needed at only some of its arguments
    GUARD = auto()  # in an action that is not complete, where TLC evaluates every alternative


class Code(NamedTuple):
    operand: Operand
    kind: Kind = Kind.VALUE
    high: Operand = 0  # of a range


Slot: TypeAlias = "int | Variable"  # a state variable's index, or a variable that ENABLED frees


@dataclass(frozen=True, eq=False)
class Values:
    """The variables that have a value in a state, which may be under construction."""

    words: Mapping[Slot, Operand] = field(default_factory=dict)
    frees: frozenset[Variable] = frozenset()

    def given(self, words: Mapping[Slot, Operand]) -> Values:
        return Values({**self.words, **words}, self.frees)


NOWHERE = Values()
Names: TypeAlias = "Mapping[Parameter | Definition, Code | Closure]"


@dataclass(eq=False)
class Closure:
    """A definition, a LAMBDA, or an argument that is passed by name."""

    parameters: Sequence[Parameter]
    body: Expr
    names: Names
    is_recursive: bool = False
    is_lambda: bool = False
    level: Level | None = None  # once it is known
    routines: dict[Hashable, tuple[Routine, Kind]] = field(default_factory=dict)

    def given(self, arguments: Sequence[Code | Closure]) -> Names:
        """The names in its body."""
        return dict([*self.names.items(), *zip(self.parameters, arguments, strict=True)]) if arguments else self.names


class Scope(NamedTuple):
    names: Names
    now: Values = NOWHERE
    next: Values = NOWHERE

    def bind(self, names: Names) -> Scope:
        return Scope({**self.names, **names}, self.now, self.next)

    def primed(self) -> Scope:
        return Scope(self.names, self.next, NOWHERE)

    def among(self, names: Names) -> Scope:
        """Other names, in the same step."""
        return Scope(names, self.now, self.next)
