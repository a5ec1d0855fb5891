"""Merges commands into one, whose extra inputs choose among them. Its size is the sum of the commands' sizes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from verifier.core.system import Command, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment


class Choice:
    def __init__(self, system: System, commands: Sequence[Command]) -> None:
        terms = self._terms = system.terms
        self._commands = commands
        self._bits = [terms.bool_var(f"choice{bit}") for bit in range(max(len(commands) - 1, 0).bit_length())]
        self._chosen = [terms.true]  # when each command is chosen, by its index, lowest bit first
        for bit in self._bits:
            self._chosen = [terms.and_(low, value) for value in (terms.not_(bit), bit) for low in self._chosen]
        inputs = dict.fromkeys(variable for command in commands for variable in command.inputs)
        self.inputs = (*self._bits, *inputs)
        self.fires = self._of_chosen(system.fires)
        self.error = terms.and_(system.constraint, self._of_chosen(lambda command: command.error))
        self.overflow = terms.and_(
            system.constraint, self._of_chosen(lambda command: terms.and_(command.overflow, terms.not_(command.error)))
        )
        self.updates = self._merge([command.updates for command in commands], lambda variable: variable)
        events = self._merge([command.events for command in commands], lambda _: terms.false)
        merged = replace(commands[0], updates=self.updates, events=events) if commands else None
        self.during = system.during(merged)
        self.after = system.after(merged) if merged else self.during

    def step(self, inputs: Assignment) -> Step:
        """The step that these values of `self.inputs` stand for."""
        command = self._commands[sum(inputs[bit] << place for place, bit in enumerate(self._bits))]
        return Step(command, {variable: inputs[variable] for variable in command.inputs})

    def _of_chosen(self, part: Callable[[Command], Term]) -> Term:
        pairs = zip(self._chosen, self._commands, strict=False)
        return self._terms.any(self._terms.and_(chosen, part(command)) for chosen, command in pairs)

    def _merge(self, effects: Sequence[Mapping[Term, Term]], otherwise: Callable[[Term], Term]) -> dict[Term, Term]:
        terms = self._terms
        cases: dict[Term, dict[Term, list[Term]]] = {}
        for chosen, effect in zip(self._chosen, effects, strict=False):
            for variable, value in effect.items():
                if value is not otherwise(variable):
                    cases.setdefault(variable, {}).setdefault(value, []).append(chosen)
        merged = {}
        for variable, by_value in cases.items():
            options = [(terms.any(choosers), value) for value, choosers in by_value.items()]
            if sum(map(len, by_value.values())) < len(effects):
                options.append((terms.true, otherwise(variable)))
            merged[variable] = terms.select(options)
        return merged
