"""The definitions that a report quotes for an obligation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from verifier.core.errors import LocatedError
from verifier.core.results import Name, Obligation, ObligationKind
from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.specification import Specification
from verifier.tla.structure import action_places
from verifier.tla.traversal import defined_at


def quoted(specification: Specification, obligations: Sequence[Obligation]) -> Iterator[Obligation]:
    actions = action_places(specification.next) if specification.next else {}
    initial = _places([specification.initial] if specification.initial else [])

    @cache
    def claim_at(subject: Name) -> tuple[Location, ...]:
        if subject == specification.assumptions_name:
            return _places(specification.assumptions)
        if subject not in ("", specification.deadlock_name):
            with suppress(LocatedError):  # it may be a formula that only the proof's own reading of the model has
                return _places([specification.expression(subject)])
        return ()

    for each in obligations:
        is_of_init = each.kind is ObligationKind.INIT and each.subject != specification.assumptions_name
        yield replace(
            each,
            action_at=each.action_at or actions.get(each.action),
            step_at=each.step_at or (initial if is_of_init and not each.action_at else ()),
            claim_at=each.claim_at or claim_at(each.subject),
        )


def _places(formulas: Sequence[s.Expr]) -> tuple[Location, ...]:
    return tuple(dict.fromkeys(place for each in formulas for place in _definitions(each)))


def _definitions(formula: s.Expr) -> Iterator[Location]:
    """The definition of each conjunct that is a name, and the other conjuncts themselves."""
    match formula:
        case s.Builtin(op=s.Op.AND | s.Op.ALWAYS):
            for each in formula.arguments:
                yield from _definitions(each)
        case s.Labelled() | s.Let():
            yield from _definitions(formula.body)
        case s.Subscripted():
            yield from _definitions(formula.action)
        case _:
            yield defined_at(formula)
