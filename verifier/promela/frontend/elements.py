"""A body as a tree of statements, before its jumps are resolved."""

from __future__ import annotations

from dataclasses import dataclass, field

from verifier.core.source import Location
from verifier.promela.program import Hold, Statement

Scope = tuple[int, ...]  # the enclosing blocks, each by a number of its own


@dataclass(eq=False)
class Element:
    """Used as it is for the end of a body."""

    location: Location
    labels: list[str] = field(default_factory=list, init=False)
    # Set once the whole body is read.
    following: Element | None = field(default=None, init=False, repr=False)  # for a jump, where it leads
    is_observed: bool = field(default=False, init=False)  # by one of its labels
    is_atomic: bool = field(default=False, init=False)
    ends_atomic: bool = field(default=False, init=False)
    d_step: Element | None = field(default=None, init=False, repr=False)
    escapes: tuple[Element, ...] = field(default=(), init=False, repr=False)  # the innermost first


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


@dataclass(eq=False)
class Block(Element):
    body: list[Element]
    hold: Hold = Hold.NOTHING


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
