"""The warnings that a success says less than it seems to, in the same words from every engine."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from itertools import groupby
from typing import TypeVar

from verifier.core.properties import Connective, Formula, GoalKind, Property
from verifier.core.results import Name, whole_of
from verifier.core.source import Location, remark_at

A = TypeVar("A")
Line = tuple[str, int]  # a file's name and a line of it

NO_INITIAL_STATE = "the model has no initial state, so every property holds vacuously"
NO_FAIR_RUN = "no run satisfies the specification's fairness, so every liveness property holds vacuously"


def line_of(location: Location) -> Line:
    return location.source.path.name, location.line


def never_fires(action: str, location: Location) -> str:
    return remark_at(location, f"the action {action} never fires")


def never_executed(lines: Mapping[Line, Location], idle: Container[Line]) -> Iterator[str]:
    """A warning for each stretch of `idle` lines. `lines` are all the lines that have a statement, with its place."""
    for (_, is_idle), stretch in groupby(sorted(lines), lambda line: (line[0], line in idle)):
        first, *others = (lines[line] for line in stretch)
        if is_idle and others:
            yield remark_at(first, "these lines are never executed", others[-1].line)
        elif is_idle:
            yield remark_at(first, "this line is never executed")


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
