"""A body as a tree of statements, before its jumps are resolved."""

from __future__ import annotations

from dataclasses import field

from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.promela.program import Hold, Statement

Scope = tuple[int, ...]  # the enclosing blocks, each by a number of its own
MARKS = ("end", "accept", "progress")


@dataclass(eq=False)
class Element:
    """Used as it is for the end of a body."""

    location: Location
    labels: list[str] = field(default_factory=list, init=False)
    # Set once the whole body is read.
    number: int = field(default=0, init=False)
    following: Element | None = field(default=None, init=False, repr=False)  # for a jump, where it leads
    is_observed: bool = field(default=False, init=False)  # by one of its labels
    is_atomic: bool = field(default=False, init=False)
    ends_atomic: bool = field(default=False, init=False)
    d_step: Element | None = field(default=None, init=False, repr=False)
    escapes: tuple[Element, ...] = field(default=(), init=False, repr=False)  # the innermost first

    @property
    def marks(self) -> tuple[str, ...]:
        return tuple(label for label in self.labels if label.startswith(MARKS))


@dataclass(eq=False)
class Step(Element):
    statement: Statement
    text: str
    is_else: bool = False


@dataclass(eq=False)
class Jump(Element):
    """`break`, or the point where the branches of a statement meet again."""

    text: str


@dataclass(eq=False)
class Goto(Jump):
    label: str
    scope: Scope


@dataclass(eq=False)
class Choice(Element):
    options: list[list[Element]]
    repeats: bool
    counts: bool = False  # it stands for a `for` or a `select`


@dataclass(eq=False)
class Block(Element):
    body: list[Element]
    hold: Hold = Hold.NOTHING
    is_written: bool = True  # if not, it only keeps the steps of a `select` behind its labels


@dataclass(eq=False)
class Unless(Element):
    body: list[Element]
    escape: list[Element]
    is_braced: bool = True  # the body is a plain block


@dataclass
class Body:
    elements: list[Element]
    end: Element
    labels: dict[str, dict[Scope, Element]]
