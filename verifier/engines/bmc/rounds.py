"""One step of a bounded search: a round of stages, each of which may take one command or do nothing.

Chained, there is a stage for each command of the schedule, so one round covers many steps. Otherwise one
stage chooses among all commands. Since a round may stop anywhere, every state inside it is also a state at its
end, and questions need only be asked there. A round constrains nothing: its end is a function of its start and
its inputs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from verifier.core.choice import Choice
from verifier.core.system import Command, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Substitution, support


class _Stage(NamedTuple):
    taken: Term
    inputs: Mapping[Term, Term]  # the stage's own copy of each input
    step: Callable[[Assignment], Step]


class Round:
    def __init__(self, system: System, schedule: Sequence[Command] | None) -> None:
        self.system = system
        # Variables that stand for terms, in order. Each is in its range, since a command that overflows never fires.
        self.definitions: dict[Term, Term] = {}
        self.end: dict[Term, Term] = {}  # the final value of each variable that can change
        self.wanted: dict[Term, str] = {}  # the input that says to take a stage where possible, with its process
        self._stages: list[_Stage] = []
        if schedule is not None:
            for command in schedule:
                self._add(system.fires(command), command.updates, command.inputs, partial(Step, command), command.group)
        else:
            choice = Choice(system, system.commands)
            self._add(choice.fires, choice.updates, choice.inputs, choice.step)
        self.moves = system.terms.any(stage.taken for stage in self._stages)

    def copies(self, variable: Term) -> list[Term]:
        """The stages' copies of an input variable."""
        return [stage.inputs[variable] for stage in self._stages if variable in stage.inputs]

    def is_finite(self, questions: Sequence[Term]) -> bool:
        roots = [*self.system.variables, self.system.initial, *self.definitions.values(), *questions]
        return all(variable.is_bounded for variable in support(roots))

    def steps(self, read: Callable[[Sequence[Term]], Assignment]) -> Iterator[Step]:
        """The steps of one round, given a way to read its variables."""
        taken = read([stage.taken for stage in self._stages])
        for stage in self._stages:
            if taken[stage.taken]:
                values = read(list(stage.inputs.values()))
                yield stage.step({variable: values[copy] for variable, copy in stage.inputs.items()})

    def _add(
        self,
        fires: Term,
        updates: Mapping[Term, Term],
        inputs: Sequence[Term],
        step: Callable[[Assignment], Step],
        group: str = "",
    ) -> None:
        terms, number = self.system.terms, len(self._stages)
        if fires is terms.false:
            return
        copies = {variable: terms.var_like(variable, f"{variable.name}.{number}") for variable in inputs}
        here = Substitution(terms, self.end | copies)
        taken = terms.bool_var(f"taken.{number}")
        wanted = terms.bool_var(f"wanted.{number}")
        self.wanted[wanted] = group or wanted.name
        self.definitions[taken] = terms.and_(wanted, here(fires))
        for variable, value in updates.items():
            if value is not variable:
                after = self.end[variable] = terms.var_like(variable, f"{variable.name}.{number}")
                self.definitions[after] = terms.ite(taken, here(value), here(variable))
        self._stages.append(_Stage(taken, copies, step))
