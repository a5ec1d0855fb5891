"""Searches for a run of a given depth, in a slice of the system. What they find is a run of the whole system."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from verifier.core.properties import Formula
from verifier.core.system import Assumptions, FairSystem, Run, System
from verifier.core.terms import Term
from verifier.core.walk import Substitution
from verifier.engines.choice import Choice
from verifier.engines.frames import Frames, SolverName, open_frames
from verifier.engines.questions import Question
from verifier.engines.rounds import Round
from verifier.passes.looping import Looping
from verifier.passes.shortening import shorten, shorten_lasso
from verifier.passes.slicing import Slice
from verifier.passes.tableau import Product
from verifier.solvers.solver import Budget


@dataclass(frozen=True)
class Method:
    shortest: bool = False  # one command a step, and the answers in order of their length
    solver: SolverName = SolverName.AUTO


class Paths:
    """The finite runs of a system. `questions` are all that will be asked, and only choose the solver."""

    def __init__(self, system: System, questions: Sequence[Term], method: Method, budget: Budget) -> None:
        self._round = Round(system, chained=not method.shortest)
        self.frames: Frames = open_frames(self._round, questions, method.solver, budget)

    def found(self, frame: int) -> Run:
        """The run of the last check, which was of this frame."""
        system = self._round.system
        steps = [step for number in range(frame) for step in self._round.steps(partial(self.frames.read, number))]
        states = [self.frames.read(0, system.variables)]
        for step in steps:
            states.append(system.successor(states[-1], step))
        return Run(states, steps)


class Safety:
    """Runs to bad states and bad steps. All questions share one solver, and what it learns."""

    def __init__(self, system: System, roots: Sequence[Term], method: Method, budget: Budget) -> None:
        self._slice = Slice(system, roots)
        self.system = self._slice.system
        self.steps = Choice(self.system, self.system.commands)
        self._roots = [*roots, self.steps.error, self.steps.overflow]
        self._method = method
        self._budget = budget

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.system, self._roots, self._method, self._budget)

    def is_possible(self, frame: int, term: Term, until: float) -> bool | None:
        return self._paths.frames.check(frame, term, until)

    def found(self, frame: int, question: Question) -> Run:
        terms, run = self.system.terms, self._paths.found(frame)
        inputs = self._paths.frames.read(frame, self.steps.inputs)
        if not self._method.shortest:
            chosen = Substitution(terms, {name: terms.constant_like(name, value) for name, value in inputs.items()})
            run = shorten(self.system, run, chosen(question.bad))
        if question.step:
            step = question.step.step(inputs)
            run = Run([*run.states, self.system.successor(run.states[-1], step)], [*run.steps, step])
        return self._slice.restore(run)


class Lassos:
    """Fair lassos that break a formula. The step that closes one does not count towards its depth."""

    def __init__(
        self, system: System, assumptions: Assumptions, formula: Formula[Term], method: Method, budget: Budget
    ) -> None:
        self._product = Product(system, assumptions, formula)
        fair = self._product.fair
        roots = [*fair.justice, *(event for pair in fair.compassion for event in pair)]
        # The shortest loop of a slice may have to be repeated before the whole state recurs.
        self._slice = Slice(fair.system, [*roots, *(fair.system.variables if method.shortest else ())])
        self._fair = FairSystem(self._slice.system, fair.justice, fair.compassion)
        self._looping = Looping(self._fair)
        self._paths = Paths(self._looping.system, [], method, budget)
        self._shortest = method.shortest
        self._extra = 2 if method.shortest else 1  # chained, opening the loop shares a round with its first step

    def is_possible(self, depth: int, until: float) -> bool | None:
        return self._paths.frames.check(depth + self._extra, self._looping.closed, until)

    def found(self, depth: int) -> Run:
        run = self._looping.restore(self._paths.found(depth + self._extra))
        return self._product.restore(self._slice.restore(run if self._shortest else shorten_lasso(self._fair, run)))
