"""A system's runs of a growing length, in an incremental solver.

Each step is asserted when it is added, which drops the runs that end sooner. So every question about the
last state must be asked before the next step is added.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.core.choice import Choice
from verifier.core.limits import Budget
from verifier.core.system import Run, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Substitution, support
from verifier.engines.bad_states import Question
from verifier.solvers.choosing import SolverName, first_of, open_solver
from verifier.solvers.sums import Sums
from verifier.solvers.turns import Turns


class Unrolling:
    def __init__(
        self, system: System, steps: Choice, first: Term, budget: Budget, solver: str = SolverName.AUTO
    ) -> None:
        """`first` is true of the first state, whose variables are the system's own."""
        self._system = system
        self._steps = steps
        is_finite = all(variable.is_bounded for variable in (*system.variables, *steps.inputs))
        self._solver = Turns(budget) if is_finite and solver == SolverName.AUTO else open_solver(solver, budget)
        self._name = first_of(solver)
        self._simplified: Callable[[Term], Term] = (lambda term: term) if is_finite else Sums(system.terms)
        self._frames: list[dict[Term, Term]] = [{}]  # each state's copies of the variables and the inputs
        self._rename: Substitution | None = None
        # The inputs of `first` are independent of the first step's, even if they are the same variables.
        own = set(support([first])).intersection(steps.inputs)
        copies = {
            variable: system.terms.var_like(variable, variable.name) for variable in steps.inputs if variable in own
        }
        self._assume(Substitution(system.terms, copies)(first) if copies else first)

    @property
    def depth(self) -> int:
        return len(self._frames) - 1

    @property
    def answered_by(self) -> str:
        return str(self._solver.answered_by if isinstance(self._solver, Turns) else self._name)

    def at_end(self, term: Term) -> Term:
        """The term, renamed to speak of the last state and the step that would leave it."""
        return self._rename(term) if self._rename else term

    def assume_at_end(self, term: Term) -> None:
        self._assume(self.at_end(term))

    def extend(self) -> None:
        terms, steps = self._system.terms, self._steps
        frame = {
            variable: terms.var_like(variable, f"{variable.name}@{self.depth + 1}")
            for variable in (*self._system.variables, *steps.inputs)
        }
        effects = [
            terms.eq(frame[variable], self.at_end(steps.updates.get(variable, variable)))
            for variable in self._system.variables
        ]
        self._assume(terms.and_(self.at_end(steps.fires), *effects))
        self._frames.append(frame)
        self._rename = Substitution(terms, frame)

    def assume_end_is_new(self) -> None:
        terms, (*earlier, last) = self._system.terms, self._frames
        for frame in earlier:
            variables = self._system.variables
            self._assume(terms.any(terms.ne(frame.get(variable, variable), last[variable]) for variable in variables))

    def is_possible(self, term: Term) -> bool:
        """Whether the term can be true in the last state. Raises Undecided."""
        return self._solver.check(self._simplified(self.at_end(term)))

    def is_impossible(self, until: float, *terms: Term) -> bool | None:
        """Whether the terms cannot all be true in the first state. None if there is no answer in time."""
        answer = self._solver.check_until(until, *map(self._simplified, terms))
        return None if answer is None else not answer

    def find(self, question: Question) -> Run | None:
        """A run whose last state answers the question, with the bad step if there is one. Raises Undecided."""
        if not self.is_possible(question.bad):
            return None
        states = [self._read(frame, self._system.variables) for frame in self._frames]
        steps = [self._steps.step(self._read(frame, self._steps.inputs)) for frame in self._frames[:-1]]
        if question.step:
            steps.append(question.step.step(self._read(self._frames[-1], question.step.inputs)))
            states.append(self._system.successor(states[-1], steps[-1]))
        return Run(states, steps)

    def _assume(self, term: Term) -> None:
        self._solver.add(self._simplified(term))

    def _read(self, frame: dict[Term, Term], variables: Sequence[Term]) -> Assignment:
        values = self._solver.values([frame.get(variable, variable) for variable in variables])
        return dict(zip(variables, values, strict=True))
