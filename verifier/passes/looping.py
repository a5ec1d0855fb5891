"""Lassos as reachable states (Biere, Artho and Schuppan, Liveness Checking as Safety Checking, FMICS 2002).

One extra command, the first, opens the loop by taking a copy of the state; if it is taken again, the loop starts
anew. Every command notes the fairness events that it raises, so the notes are right however
commands are chained. Soundness: a system with infinitely many states can have a fair run and no lasso.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.core.errors import Unsupported
from verifier.core.model import MAX_UNROLLED_STEPS
from verifier.core.system import Command, FairSystem, Run, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.passes.ltl.tableau import Seam


def played(system: System, first: Assignment, steps: Sequence[Step], loop: int | None) -> Run:
    """The run of these steps. Steps from `loop` on repeat until the whole state recurs, or Unsupported is raised."""
    states, taken = [first], list(steps[:loop])
    for step in taken:
        states.append(system.successor(states[-1], step))
    if loop is None:
        return Run(states, taken)
    starts: dict[tuple[int, ...], int] = {}
    while (start := tuple(states[-1].values())) not in starts:
        if starts and len(taken) > MAX_UNROLLED_STEPS:
            raise Unsupported(f"a run breaks the property, but does not repeat within {MAX_UNROLLED_STEPS} steps")
        starts[start] = len(taken)
        for step in steps[loop:]:
            taken.append(step)
            states.append(system.successor(states[-1], step))
    return Run(states[:-1], taken, starts[start])


class Looping:
    """`system` reaches a state where `closed` is true, in one more step than a fair lasso has."""

    def __init__(self, fair: FairSystem, seam: Seam) -> None:
        whole = self._whole = fair.system
        terms, joined = whole.terms, set(seam.variables)
        changing = dict.fromkeys(variable for command in whole.commands for variable in command.updates)
        copies = {each: terms.var_like(each, f"{each.name}.loop") for each in changing if each not in joined}
        at_copy = terms.all(terms.eq(variable, copy) for variable, copy in copies.items())
        is_open = terms.bool_var("loop")
        justice = (terms.true, *fair.justice)  # a loop has at least one step
        events = dict.fromkeys([*justice, *(event for pair in fair.compassion for event in pair)])
        seen = self._seen = {event: terms.bool_var("seen") for event in events}
        self.closed = terms.and_(
            is_open,
            at_copy,
            seam.closed,
            *(seen[event] for event in justice),
            *(terms.implies(seen[first], seen[second]) for first, second in fair.compassion),
        )
        reset = {is_open: terms.true} | dict.fromkeys(seen.values(), terms.false)
        opens = reset | {copy: variable for variable, copy in copies.items()} | dict(seam.opening)
        self._opening = Command("open the loop", None, tuple(seam.inputs), terms.true, opens, terms.false, terms.false)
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
        """The lasso, from a run to a state where `closed` is true. The seam's variables need not recur in it."""
        openings = [index for index, step in enumerate(run.steps) if step.command is self._opening]
        steps = [
            Step(step.command and self._originals[step.command], step.inputs)
            for step in run.steps
            if step.command is not self._opening
        ]
        first = {variable: run.states[0][variable] for variable in self._whole.variables}
        return replace(played(self._whole, first, steps[:-1], None), steps=steps, loop=openings[-1] - len(openings) + 1)

    def _noting(self, command: Command) -> Command:
        terms = self._whole.terms
        raised: dict[Term, Term] = {terms.true: terms.true, **command.events}
        notes = {flag: terms.or_(flag, raised[event]) for event, flag in self._seen.items() if event in raised}
        return replace(command, updates={**command.updates, **notes})
