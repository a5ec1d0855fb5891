"""Searches for a run of a given depth, in a slice of the system. What they find is a run of the whole system."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from time import monotonic

from verifier.core.choice import Choice
from verifier.core.limits import Budget
from verifier.core.system import Run, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Substitution
from verifier.engines.bad_states import Question
from verifier.engines.bmc.frames import BitFrames, Frames, WordFrames
from verifier.engines.bmc.round_circuit import Circuit
from verifier.engines.bmc.rounds import Round
from verifier.engines.bmc.swarm import Swarm
from verifier.passes.slicing import Slice
from verifier.proof.shortening import shorten
from verifier.solvers.choosing import SolverName

# Tuning: a swarm gets this share of the time that the solver took on its question, in turns of at least this long.
# At first it gets more: what it can find, it mostly finds soon.
SWARM_SHARE = 0.3
EARLY_SWARM_SHARE = 5
EARLY_ROUNDS = 200
SWARM_SECONDS = 0.01
LONGEST_SWARM_SECONDS = 0.05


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
        self._guesses = guesses or {}
        round = self._round = Round(system, chained=not method.shortest)
        is_bits = method.solver == SolverName.CADICAL or (
            method.solver == SolverName.AUTO and round.is_finite(questions)
        )
        circuit = Circuit(round) if is_bits else None
        self._frames: Frames = BitFrames(circuit, budget) if circuit else WordFrames(round, budget, method.solver)
        self._swarms: dict[Term, Swarm] = {}
        self._owed: dict[Term, float] = {}  # seconds, to each swarm
        self._swarm_circuit = circuit if method.any_depth and not method.shortest else None
        self._read, self._length = self._frames.read, 0  # of the run that was found last

    def is_possible(self, frame: int, term: Term, until: float) -> bool | None:
        """As `Frames.check`."""
        self._read, self._length = self._frames.read, frame
        return self._frames.check(frame, term, until)

    def search(self, frame: int, term: Term, until: float) -> bool | None:
        """As `is_possible`, but if the method allows it, the run may come from a swarm and have any length."""
        started, owed = monotonic(), self._owed.get(term, 0)
        if self._swarm_circuit and owed > SWARM_SECONDS and (swarm := self._swarm(self._swarm_circuit, term, until)):
            was_early, started = swarm.rounds < EARLY_ROUNDS, monotonic()
            length = swarm.search(started + min(owed, LONGEST_SWARM_SECONDS))
            is_over = was_early and swarm.rounds >= EARLY_ROUNDS  # what is left of the early share lapses
            self._owed[term] = 0 if is_over else owed - (monotonic() - started)
            if length is None:
                return None
            self._read, self._length = swarm.read, length
            return True
        answer = self.is_possible(frame, term, until)
        is_early = term not in self._swarms or self._swarms[term].rounds < EARLY_ROUNDS
        self._owed[term] = owed + (monotonic() - started) * (EARLY_SWARM_SHARE if is_early else SWARM_SHARE)
        return answer

    def found(self, inputs: Sequence[Term] = ()) -> tuple[Run, Assignment]:
        """The run that was found last, and the values of the question's inputs."""
        system = self._round.system
        steps = [step for number in range(self._length) for step in self._round.steps(partial(self._read, number))]
        states = [self._read(0, system.variables)]
        for step in steps:
            states.append(system.successor(states[-1], step))
        return Run(states, steps), self._read(self._length, inputs)

    def _swarm(self, circuit: Circuit, term: Term, until: float) -> Swarm | None:
        system = self._round.system
        if term not in self._swarms and self._frames.check(0, system.terms.true, until):
            self._swarms[term] = Swarm(circuit, self._frames.read(0, system.variables), term, self._guesses)
        return self._swarms.get(term)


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
