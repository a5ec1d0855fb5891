"""A property as what must be true of initial states, of all states, of steps, and of whole runs."""

from __future__ import annotations

from verifier.core.properties import GoalKind
from verifier.core.results import Name
from verifier.tla import syntax as s
from verifier.tla.excerpts import Excerpts, all_of
from verifier.tla.specification import Specification
from verifier.tla.syntax import Level

OF_RUNS = {GoalKind.INITIAL, GoalKind.INVARIANT, GoalKind.STEP}  # a finite run can break these, and no horizon can


def goals_of(specification: Specification, name: Name) -> dict[GoalKind, s.Expr]:
    """The property's formula for each kind of goal. Only the temporal goal has temporal operators."""
    if name == specification.assumptions_name:
        return {}
    if name == specification.deadlock_name:
        assert specification.next
        return {GoalKind.DEADLOCK: s.Enabled(specification.next.location, Level.STATE, specification.next, frozenset())}
    reader = Excerpts(specification.levels)
    found = [(kind, reader.closed(piece)) for kind, _, piece in reader.clauses(specification, name)]
    by_kind = {kind: [expr for of, expr in found if of is kind] for kind in GoalKind}
    return {kind: all_of(formulas) for kind, formulas in by_kind.items() if formulas}
