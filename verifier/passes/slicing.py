"""Cone-of-influence reduction (Clarke, Grumberg and Peled, Model Checking, chapter 13).

Soundness requires that every guard, error and overflow stays, so the slice takes a step exactly where the system
does. A variable that only the initial condition depends on stays too, but is never updated.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from verifier.core.system import Command, Run, Step, System
from verifier.core.terms import AND, CONST, EQ, NOT, VAR, Term
from verifier.core.walk import cone, default_value, support
from verifier.passes.looping import played


def conjuncts(term: Term) -> list[Term]:
    seen: dict[Term, None] = {}
    stack = [term]
    while stack:
        if (part := stack.pop()) not in seen:
            seen[part] = None
            stack += part.args if part.op is AND else ()
    return [part for part in seen if part.op is not AND]


def pin_of(term: Term) -> tuple[Term, int] | None:
    """The variable and the value, if the term says no more than that they are equal."""
    if term.op is VAR:
        return term, 1
    if term.op is NOT and term.args[0].op is VAR:
        return term.args[0], 0
    if term.op is EQ and term.args[0].op is VAR and term.args[1].op is CONST:
        return term.args[0], term.args[1].value
    return None


class Slice:
    """The part of a system that `roots` depend on. They are terms over variables, primed or not, events and inputs."""

    def __init__(self, system: System, roots: Iterable[Term]) -> None:
        self._whole = system
        terms, commands = system.terms, system.commands
        conditions = [term for command in commands for term in (command.guard, command.error, command.overflow)]
        self._needed = cone(
            [*roots, *conditions, system.constraint, system.visible],
            [
                {primed: variable for variable, primed in system.primed.items()},
                *(command.updates for command in commands),
                *(command.events for command in commands),
            ],
        )
        self._first = {variable: default_value(variable) for variable in system.variables}
        initial = self._sliced_initial()
        kept = self._needed.union(support([initial]))
        variables = tuple(variable for variable in system.variables if variable in kept)
        self._originals = {self._sliced(command): command for command in commands}
        self.system = replace(
            system,
            variables=variables,
            primed={variable: system.primed[variable] for variable in variables},
            initial=initial,
            commands=tuple(self._originals),
            wellformed=terms.all(
                part for part in conjuncts(system.wellformed) if self._needed.issuperset(support([part]))
            ),
            events=tuple(event for event in system.events if event in self._needed),
        )

    def restore(self, run: Run) -> Run:
        """Restores a run from an initial state, repeating a loop until the whole state recurs. Raises Unsupported."""
        return played(self._whole, self._first | run.states[0], self.original_steps(run.steps), run.loop)

    def original_steps(self, steps: Iterable[Step]) -> list[Step]:
        return [Step(step.command and self._originals[step.command], step.inputs) for step in steps]

    def _sliced_initial(self) -> Term:
        """The initial condition, less the conjuncts that only fix an unneeded variable. `_first` gets those values."""
        kept: list[Term] = []
        pins: dict[Term, Term] = {}
        for part in conjuncts(self._whole.initial):
            pin = pin_of(part)
            if pin and pin[0] in self._first and pin[0] not in pins:
                pins[pin[0]], self._first[pin[0]] = part, pin[1]
            else:
                kept.append(part)
        read = self._needed.union(support(kept))
        return self._whole.terms.all([*kept, *(part for variable, part in pins.items() if variable in read)])

    def _sliced(self, command: Command) -> Command:
        needed = self._needed
        return replace(
            command,
            inputs=tuple(name for name in command.inputs if name in needed),
            updates={variable: value for variable, value in command.updates.items() if variable in needed},
            events={event: value for event, value in command.events.items() if event in needed},
        )
