"""Names the entry of a log that a run cannot get past.

A model may step through its log in any way, so we watch which entries it looks at. Those that it looks at in the last
state, and did not in the one before, are what it was trying to match.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verifier.core.errors import LocatedError
from verifier.core.model import State
from verifier.tla import syntax as s
from verifier.tla.copying import Copier, with_formulas
from verifier.tla.display import abbreviated
from verifier.tla.hosting.preparation import Prepared
from verifier.tla.hosting.uses import operation
from verifier.tla.interpreter import TlaMachine
from verifier.tla.rewriting import Builder
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import Closedness, reachable
from verifier.tla.values import Value

_MOST_ENTRIES = 5
_LONGEST_ENTRY = 1000


def mismatches(prepared: Prepared, states: Sequence[State]) -> list[str]:
    """Nothing unless the run's last state has no step to another state."""
    machine, own = _watching(prepared), len(prepared.specification.variables) - prepared.has_counter

    def looked_at(state: State) -> tuple[bool, dict[tuple[Value, Value], Value]]:
        prepared.host.entries = []
        moves = [move for move in machine.moves(state) if move.allowed and machine.in_constraint(move.state)]
        goes_on = any(prepared.is_level_in_view or move.state[:own] != state[:own] for move in moves)
        return goes_on, {(name, index): entry for name, index, entry in prepared.host.entries}

    with suppress(LocatedError):
        before = looked_at(states[-2])[1] if len(states) > 1 else {}
        goes_on, now = looked_at(states[-1])
        remarks: dict[int, str] = {}  # an entry may be reached by several names
        for (name, index), entry in {} if goes_on else now.items():
            place = prepared.host.inputs.place_of(entry)
            if (name or place) and (name, index) not in before:
                which = f"{name}[{index}] ({place})" if name and place else place or f"{name}[{index}]"
                text = f"No step from the last state matches {which}: {abbreviated(entry, _LONGEST_ENTRY)}"
                remarks.setdefault(id(entry), text)
            if len(remarks) == _MOST_ENTRIES:
                break
        return list(remarks.values())
    return []


def _watching(prepared: Prepared) -> TlaMachine:
    closedness = Closedness()

    def is_constant(expr: Expr) -> bool:
        return expr.level is Level.CONSTANT and closedness.is_closed(expr) and not isinstance(expr, s.Lambda)

    def is_lookup(expr: Expr) -> bool:
        return isinstance(expr, s.Builtin) and expr.op is Op.APPLY and not isinstance(expr.arguments[1], s.Literal)

    def finish(copy: Expr, _: Expr) -> Expr:
        if not (isinstance(copy, s.Builtin) and is_lookup(copy)):
            return copy
        log, index = copy.arguments
        is_input = is_constant(log) and not prepared.inputs.isdisjoint(reachable(log))
        return operation(copy, "entry", Builder(copy.location).literal(log.text if is_input else ""), log, index)

    copier = Copier(prepared.specification.levels, is_lookup, finish, enters=lambda expr: not is_constant(expr))
    return TlaMachine(with_formulas(prepared.specification, copier), prepared.host)
