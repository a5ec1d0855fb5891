"""Process priorities. Each process holds its own as its first parameter, and is stopped as by a `provided` clause."""

from __future__ import annotations

from collections.abc import Iterable

from verifier.core.errors import InputError
from verifier.promela import program as p
from verifier.promela.frontend.storage import BASIC_TYPES, Declarator, Place
from verifier.promela.frontend.tokens import Cursor, Token

WORDS = ("priority", "_priority", "get_priority", "set_priority")
DEFAULT = 1


def priority_place(tokens: Iterable[Token]) -> Place | None:
    """The variable that all proctypes share as `_priority`, if the model speaks of priorities at all."""
    if (use := next((token.location for token in tokens if token.text in WORDS), None)) is None:
        return None
    declarator = Declarator("_priority", use, BASIC_TYPES["byte"])
    return Place(declarator, dict(declarator.variables(declarator.name, False, use)), use)


def stated_priority(cursor: Cursor) -> int:
    """Reads `priority N`, if that comes next. As in SPIN, 0 stands for the default."""
    if not cursor.accept("priority"):
        return DEFAULT
    text = cursor.token.text
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) <= p.MAX_PRIORITY):
        raise InputError(f"a priority is a number from 1 to {p.MAX_PRIORITY}", cursor.token.location)
    return int(cursor.take().text) or DEFAULT


def starting_with(own: p.Ref, priority: int) -> p.Assign:
    """For a process of the initial state, whose parameters are 0. A `run` always passes a priority of its own."""
    return p.Assign(((own, p.Conditional(own.location, own, own, p.Constant(own.location, priority))),))


def unless_outranked(own: p.Ref, process: p.Proctype) -> p.Expr:
    is_first = p.Unary(process.location, "!", p.Outranked(process.location, own))
    return p.Binary(process.clause.location, "&&", process.clause, is_first) if process.clause else is_first
