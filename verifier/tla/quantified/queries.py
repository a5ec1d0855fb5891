"""What is asked of the encoding, and what it hands back. Every script is standalone SMT-LIB 2."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.values import Value


class Action(NamedTuple):
    """A step, or the initial condition. It is evaluated as TLC does, so it must give every variable a value."""

    name: str
    location: Location
    expr: s.Expr
    is_initial: bool = False


class Query(NamedTuple):
    """The goal is proved only if both scripts are unsatisfiable."""

    script: str  # what is given, and the goal denied
    defined: str | None  # the action or the goal is undefined; None if that plainly cannot be


class Batch(NamedTuple):
    """Many questions for one incremental solver: load `script`, then check under some of the Boolean constants."""

    script: str  # has no `check-sat`
    assumed: tuple[str, ...]  # for each hypothesis, a constant that implies it
    broken: tuple[str, ...]  # for each goal, a constant that implies that it is false or undefined


class Reading(NamedTuple):
    """Where a solver's model shows an open constant."""

    symbol: str  # an integer constant, or a set's membership predicate
    sort: str | None  # a set's size is the number of this sort's elements that satisfy the predicate


class Meetings(NamedTuple):
    """What the members of open sets are compared with, so that it may matter whether they are equal."""

    sets: Sequence[tuple[str, str]]  # two open sets
    values: Sequence[tuple[str, Value]]  # an open set and a value; the empty set stands for any set


def primed(expr: s.Expr) -> s.Expr:
    return s.Builtin(expr.location, s.Level.ACTION, s.Op.PRIME, (expr,))
