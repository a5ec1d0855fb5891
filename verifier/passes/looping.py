"""Lassos as reachable states (Biere, Artho and Schuppan, Liveness Checking as Safety Checking, FMICS 2002).

One extra command, the first, opens the loop by taking a copy of the state; if it is taken again, the loop starts
anew. Every command notes the fairness events that it raises, so the notes are right however
commands are chained. Soundness: a system with infinitely many states can have a fair run and no lasso.
"""

from __future__ import annotations

from dataclasses import replace

from verifier.core.system import Command, FairSystem, Run, Step
from verifier.core.terms import Term


class Looping:
    """`system` reaches a state where `closed` is true, in one more step than a fair lasso has."""

    def __init__(self, fair: FairSystem) -> None:
        whole = self._whole = fair.system
        terms = whole.terms
        changing = dict.fromkeys(variable for command in whole.commands for variable in command.updates)
        copies = {variable: terms.var_like(variable, f"{variable.name}.loop") for variable in changing}
        at_copy = terms.all(terms.eq(variable, copy) for variable, copy in copies.items())
        is_open = terms.bool_var("loop")
        justice = (terms.true, *fair.justice)  # a loop has at least one step
        events = dict.fromkeys([*justice, *(event for pair in fair.compassion for event in pair)])
        seen = self._seen = {event: terms.bool_var("seen") for event in events}
        self.closed = terms.and_(
            is_open,
            at_copy,
            *(seen[event] for event in justice),
            *(terms.implies(seen[first], seen[second]) for first, second in fair.compassion),
        )
        reset = {is_open: terms.true} | dict.fromkeys(seen.values(), terms.false)
        opens = reset | {copy: variable for variable, copy in copies.items()}
        self._opening = Command("open the loop", None, (), terms.true, opens, error=terms.false, overflow=terms.false)
        self._originals = {self._noting(command): command for command in whole.commands}
        added = (*copies.values(), *reset)
        self.system = replace(
            whole,
            variables=(*whole.variables, *added),
            primed={**whole.primed, **{variable: terms.var_like(variable, f"{variable.name}'") for variable in added}},
            initial=terms.and_(whole.initial, *map(terms.not_, reset)),
            commands=(self._opening, *self._originals),
        )

    def restore(self, run: Run) -> Run:
        """The lasso, from a run to a state where `closed` is true."""
        openings = [index for index, step in enumerate(run.steps) if step.command is self._opening]
        kept = [index for index, step in enumerate(run.steps) if step.command is not self._opening]
        loop = openings[-1] - len(openings) + 1
        states = [{variable: run.states[index][variable] for variable in self._whole.variables} for index in kept]
        steps = [run.steps[index] for index in kept]
        return Run(states, [Step(step.command and self._originals[step.command], step.inputs) for step in steps], loop)

    def _noting(self, command: Command) -> Command:
        terms = self._whole.terms
        raised: dict[Term, Term] = {terms.true: terms.true, **command.events}
        notes = {flag: terms.or_(flag, raised[event]) for event, flag in self._seen.items() if event in raised}
        return replace(command, updates={**command.updates, **notes})
