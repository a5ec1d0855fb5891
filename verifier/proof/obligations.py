"""What each proof obligation is called, and how it is stated for a reader."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from verifier.core.properties import GoalKind
from verifier.core.results import Name, Obligation, ObligationKind, Status
from verifier.core.source import Location

INIT, STEP, IMPLIES, FAIRNESS = ObligationKind


class Title(NamedTuple):
    name: str
    kind: ObligationKind
    formula: str
    action: str = ""
    conjunct: str = ""
    subject: Name = ""

    def outcome(
        self, status: Status, action_at: Location | None = None, conjunct_at: Location | None = None
    ) -> Obligation:
        obligation = Obligation(self.name, self.kind, status, self.action, self.conjunct, subject=self.subject)
        return replace(obligation, formula=self.formula, action_at=action_at, conjunct_at=conjunct_at)


def assumptions_defined(name: str) -> Title:
    return Title("The ASSUMEs are defined", INIT, "The ASSUMEs evaluate nothing undefined", subject=name)


def initial_defined() -> Title:
    return Title("Init is defined", INIT, "Init evaluates nothing undefined")


def base_case(states: int, invariant: str = "") -> Title:
    if states == 1:
        return Title("Init establishes the invariant", INIT, "Init => Invariant", subject=invariant)
    formula = f"Init /\\ (up to {states - 1} steps of Next) => Invariant"
    return Title(f"The first {states} states satisfy the invariant", INIT, formula, subject=invariant)


def preserved_by(title: Title | Obligation) -> str:
    """The conjunct that the obligation may assume of the state before because it is its own, or nothing."""
    return title.conjunct if title.name == preserves(title.action, title.conjunct).name else ""


def preserves(action: str, conjunct: str) -> Title:
    return Title(f"{action} preserves {conjunct}", STEP, f"Invariant /\\ {action} => ({conjunct})'", action, conjunct)


def defined(action: str) -> Title:
    formula = f"Invariant => {action} evaluates nothing undefined"
    return Title(f"{action} is defined", STEP, formula, action, "step defined")


def in_range(action: str) -> Title:
    formula = f"Invariant /\\ {action} => (every variable is within its type)'"
    return Title(f"{action} stays within the variables' types", STEP, formula, action, "in range")


def follows(kind: GoalKind, name: Name, action: str = "") -> Title:
    """The title of the obligation that a property's safety goals of this kind follow from the invariant."""
    match kind:
        case GoalKind.INITIAL:
            return Title(f"Init satisfies {name}", INIT, f"Init => {name}", "", str(name), name)
        case GoalKind.STEP:
            return Title(
                f"{action} satisfies {name}", STEP, f"Invariant /\\ {action} => {name}", action, str(name), name
            )
        case GoalKind.DEADLOCK:
            return Title(f"The invariant excludes {name}", IMPLIES, f"Invariant => no {name}", "", str(name), name)
        case _:
            return Title(f"The invariant implies {name}", IMPLIES, f"Invariant => {name}", "", str(name), name)


def product_starts(goal: str) -> Title:
    formula = "Init /\\ (the automaton starts) => (the rank's invariant)"
    return Title(f"Init establishes the invariant of the rank for {goal}", FAIRNESS, formula, "", goal)


def product_stays(action: str, goal: str) -> Title:
    formula = f"(the rank's invariant) /\\ {action} /\\ (the automaton's step) => (the rank's invariant)'"
    return Title(f"{action} preserves the invariant of the rank for {goal}", FAIRNESS, formula, action, goal)


def ranked(action: str, goal: str) -> Title:
    formula = f"(the rank's invariant) /\\ {action} /\\ (the automaton's step) => (the rank falls, or stays unfairly)"
    return Title(f"{action} respects the rank for {goal}", FAIRNESS, formula, action, goal)
