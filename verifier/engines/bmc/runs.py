"""Searches for a run of a given depth, in a slice of the system. What they find is a run of the whole system."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from time import monotonic

from verifier.core.choice import Choice
from verifier.core.limits import Budget
from verifier.core.records import dataclass
from verifier.core.system import Run, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Substitution
from verifier.engines.bad_states import Question
from verifier.engines.bmc.frames import BitFrames, Frames, WordFrames
from verifier.engines.bmc.round_circuit import RoundCircuit
from verifier.engines.bmc.rounds import Round
from verifier.engines.bmc.schedule import schedule
from verifier.engines.bmc.swarm import Swarm
from verifier.engines.bmc.tuning import BmcTuning
from verifier.passes.slicing import Slice
from verifier.proof.shortening import shorten
from verifier.solvers.choosing import SolverName


@dataclass(frozen=True)
class Method:
    shortest: bool = False  # one command a step, and the answers in order of their length
    solver: str = SolverName.AUTO
    any_depth: bool = False  # random runs may answer too, from beyond the depth that is being searched


class Paths:
    """The finite runs of a system. `questions` are all that will be asked, and only choose the solver."""

    def __init__(
        self,
        system: System,
        questions: Sequence[Term],
        method: Method,
        budget: Budget,
        guesses: Mapping[Term, bool] | None = None,
    ) -> None:
        self._guesses, self._budget, self._tuning = guesses or {}, budget, budget.tuning(BmcTuning)
        round = self._round = Round(system, None if method.shortest else schedule(system, self._tuning.most_repeats))
        is_bits = method.solver == SolverName.CADICAL or (
            method.solver == SolverName.AUTO and round.is_finite(questions)
        )
        circuit = RoundCircuit(round) if is_bits else None
        self._frames: Frames = BitFrames(circuit, budget) if circuit else WordFrames(round, budget, method.solver)
        self._swarms: dict[Term, Swarm] = {}
        self._owed: dict[Term, float] = {}  # the seconds of search that each swarm is owed
        self._swarm_circuit = circuit if method.any_depth and not method.shortest else None
        self._read, self._length = self._frames.read, 0  # of the run that was found last

    def is_possible(self, frame: int, term: Term, until: float) -> bool | None:
        """Whether the term can be true in the frame, or None if the time `until` comes first. Raises Undecided."""
        self._read, self._length = self._frames.read, frame
        return self._frames.check(frame, term, until)

    def search(self, frame: int, term: Term, until: float) -> bool | None:
        """Answers like `is_possible`, but if the method allows, a swarm may supply a run of any length."""
        started, owed, tuning = monotonic(), self._owed.get(term, 0), self._tuning
        is_early = term not in self._swarms or self._swarms[term].is_young
        if owed > tuning.shortest_swarm_seconds and (swarm := self._swarm(term, until)):
            started = monotonic()
            with self._budget.statistics.phase("random runs"):
                length = swarm.search(started + min(owed, tuning.longest_swarm_seconds))
            is_over = is_early and not swarm.is_young  # what is left of the early share lapses
            self._owed[term] = 0 if is_over else owed - (monotonic() - started)
            if length is None:
                return None
            self._read, self._length = swarm.read, length
            return True
        answer = self.is_possible(frame, term, until)
        self._owed[term] = owed + (monotonic() - started) * (
            tuning.early_swarm_share if is_early else tuning.swarm_share
        )
        return answer

    def found(self, inputs: Sequence[Term] = ()) -> tuple[Run, Assignment]:
        """The run that was found last, and the values of the question's inputs."""
        system = self._round.system
        steps = [step for number in range(self._length) for step in self._round.steps(partial(self._read, number))]
        states = [self._read(0, system.variables)]
        for step in steps:
            states.append(system.successor(states[-1], step))
        return Run(states, steps), self._read(self._length, inputs)

    def _swarm(self, term: Term, until: float) -> Swarm | None:
        system, circuit = self._round.system, self._swarm_circuit
        if circuit and term not in self._swarms and self._frames.check(0, system.terms.true, until):
            self._swarms[term] = Swarm(
                circuit, self._frames.read(0, system.variables), term, self._guesses, self._tuning
            )
        return self._swarms.get(term)


class Safety:
    """Runs to bad states and bad steps. All questions share one solver, and what it learns."""

    def __init__(self, system: System, roots: Sequence[Term], method: Method, budget: Budget) -> None:
        self._slice = Slice(system, roots)
        self.system = self._slice.system
        self.steps = Choice(self.system, self.system.commands)
        self._roots = [*roots, self.steps.error, self.steps.overflow]
        self._method = method
        self._budget, self.tuning = budget, budget.tuning(BmcTuning)

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.system, self._roots, self._method, self._budget)

    def found(self, question: Question) -> Run:
        terms = self.system.terms
        run, inputs = self.paths.found(self.steps.inputs)
        if not self._method.shortest:
            chosen = Substitution(terms, {name: terms.constant_like(name, value) for name, value in inputs.items()})
            run = shorten(self.system, run, chosen(question.bad))
        if question.step:
            step = question.step.step(inputs)
            run = Run([*run.states, self.system.successor(run.states[-1], step)], [*run.steps, step])
        return self._slice.restore(run)
