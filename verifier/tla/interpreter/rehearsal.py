"""TLC sorts a string that a run makes by when it is first made, so we play the start of TLC's run to find that out.

TLC evaluates the constant definitions and the assumptions, and then searches breadth first. Steps are counted, never
timed, so every process finds the same order. This runs only once such a string has to be sorted.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from verifier.core.errors import LocatedError
from verifier.core.model import State
from verifier.tla.syntax import Builtin, Expr, Level, Op
from verifier.tla.traversal import reachable

if TYPE_CHECKING:
    from verifier.tla.interpreter.machine import TlaMachine

STRING_MAKERS = frozenset({Op.TO_STRING, Op.CONCAT, Op.TAIL, Op.SUBSEQ})
MOST_STEPS = 2000


def _may_make_strings(expr: Expr | None) -> bool:
    return expr is not None and any(type(part) is Builtin and part.op in STRING_MAKERS for part in reachable(expr))


def rehearse(machine: TlaMachine) -> Iterable[str]:
    """The strings in the machine's order, which grows as it runs."""
    specification = machine.specification
    named = [specification.expression(name) for name in specification.defined_names]
    for expr in [*named, *specification.assumptions]:
        if expr.level is Level.CONSTANT and _may_make_strings(expr):
            with suppress(LocatedError):
                machine.evaluate(expr)
    invariants = list(filter(_may_make_strings, map(specification.expression, specification.invariants)))
    if invariants or _may_make_strings(specification.initial) or _may_make_strings(specification.next):
        with suppress(LocatedError):
            _search(machine, invariants)
    return specification.order.ranks


def _search(machine: TlaMachine, invariants: list[Expr]) -> None:
    steps, seen = 0, set()
    queue: list[Iterable[State]] = [machine.initial_states()]
    for states in queue:
        for state in islice(states, MOST_STEPS - steps):
            steps += 1
            if state not in seen:
                seen.add(state)
                for expr in invariants:
                    with suppress(LocatedError):
                        machine.evaluate(expr, state)
                if machine.in_constraint(state):
                    queue.append(move.state for move in machine.moves(state) if move.allowed)
