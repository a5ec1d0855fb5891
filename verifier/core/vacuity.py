"""The warnings that a success says less than it seems to, in the same words from every engine."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from verifier.core.properties import Connective, Formula, GoalKind, Property
from verifier.core.results import Name, whole_of
from verifier.core.source import Location

A = TypeVar("A")
Line = tuple[str, int]  # a file's name and a line of it

NO_INITIAL_STATE = "the model has no initial state, so every property holds vacuously"
NO_FAIR_RUN = "no run satisfies the specification's fairness, so every liveness property holds vacuously"


def line_of(location: Location) -> Line:
    return location.source.path.name, location.line


def never_fires(action: str, location: Location) -> str:
    file, line = line_of(location)
    return f"{file}:{line}: the action {action} never fires"


def never_executed(lines: Iterable[Line], idle: Container[Line]) -> Iterator[str]:
    """A warning for each stretch of `idle` lines. `lines` are all the lines that have a statement."""
    for (file, is_idle), stretch in groupby(sorted(set(lines)), lambda line: (line[0], line in idle)):
        first, *others = (number for _, number in stretch)
        if is_idle and others:
            yield f"{file}:{first}-{others[-1]}: these lines are never executed"
        elif is_idle:
            yield f"{file}:{first}: this line is never executed"


def never_triggered(name: Name, premise: str) -> str:
    return f"{whole_of(name)}: `{premise}` never happens, so it leads to anything"


def premises(claim: Property[A]) -> dict[str, list[A]]:
    """The left sides of the property's leads-to conjuncts, by their text, which a quantifier's instances share."""
    found: dict[str, list[A]] = {}

    def visit(formula: Formula[A]) -> None:
        match formula:
            case Formula(Connective.AND, conjuncts):
                for conjunct in conjuncts:
                    visit(conjunct)
            case Formula(
                Connective.ALWAYS,
                (Formula(Connective.OR, (Formula(Connective.NOT, (premise,)), Formula(Connective.EVENTUALLY))),),
            ) if premise.atom is not None:
                found.setdefault(premise.text, []).append(premise.atom)

    for goal in claim.goals:
        if goal.kind is GoalKind.TEMPORAL:
            visit(goal.formula)
    return found
