"""The questions of a bounded search. Each is asked at one depth after another, in slices of time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from functools import cached_property

from verifier.core.limits import Budget
from verifier.core.properties import GoalKind
from verifier.core.results import Name
from verifier.core.system import Run, System
from verifier.engines.bad_states import Question
from verifier.engines.bmc.lassos import Lassos
from verifier.engines.bmc.runs import Method, Paths, Safety


class Phase(IntEnum):
    """The order of the questions about one depth."""

    INITIAL_ERROR = 0
    INITIAL = 1
    OVERFLOW = 2
    STEP = 3
    INVARIANT = 4
    ERROR = 5
    DEADLOCK = 6  # after errors, since a state whose step is undefined is not stuck
    TEMPORAL = 7

    @property
    def kind(self) -> GoalKind:
        return GoalKind[self.name]


class Task(ABC):
    def __init__(self, name: Name | None, phase: Phase) -> None:
        self.name = name  # the task's property, or None if every property rests on the task
        self.phase = phase
        self.depth = 0  # the least depth that is not answered
        self.is_complete = False  # no depth has a run
        self.stopped = ""  # why the task can go no deeper
        self.seconds = 0.0

    @property
    def position(self) -> tuple[int, Phase]:
        return self.depth, self.phase

    @abstractmethod
    def advance(self, until: float) -> Run | None:
        """Works on the current depth until it is answered or `until` comes. Raises Undecided or Unsupported."""


class InitialErrorTask(Task):
    def __init__(self, system: System, method: Method, budget: Budget) -> None:
        super().__init__(None, Phase.INITIAL_ERROR)
        self.is_complete = system.initial_error is system.terms.false
        self._system = replace(system, initial=system.initial_error, commands=())
        self._method = method
        self._budget = budget

    def advance(self, until: float) -> Run | None:
        paths = Paths(self._system, [], self._method, self._budget)
        answer = paths.is_possible(0, self._system.terms.true, self._budget.deadline)  # other tasks wait for this
        self.is_complete = answer is False
        return Run([], []) if answer else None


class SafetyTask(Task):
    def __init__(self, name: Name | None, phase: Phase, safety: Safety, question: Question) -> None:
        super().__init__(name, phase)
        self._safety = safety
        self._question = question
        self._lead = int(phase in (Phase.OVERFLOW, Phase.STEP))  # these ask about the step that leaves a frame
        self.depth = self._lead
        self.is_complete = question.bad is safety.system.terms.false

    def advance(self, until: float) -> Run | None:
        safety, frame = self._safety, self.depth - self._lead
        # Tuning: a swarm would find overflows that no counterexample needs, and each costs a compilation.
        ask = safety.paths.is_possible if self.phase in (Phase.INITIAL, Phase.OVERFLOW) else safety.paths.search
        answer = ask(frame, self._question.bad, until)
        if answer:
            return safety.found(self._question)
        if answer is False:
            self.depth += 1
            if self.phase is Phase.INITIAL:
                self.is_complete = True
            elif frame >= safety.tuning.length_check_from and frame.bit_count() == 1:
                self.is_complete = safety.paths.is_possible(frame, safety.system.terms.true, until) is False
        return None


class LassoTask(Task):
    def __init__(self, name: Name, build: Callable[[], Lassos]) -> None:
        super().__init__(name, Phase.TEMPORAL)
        self._build = build

    @cached_property
    def _lassos(self) -> Lassos:
        return self._build()

    def advance(self, until: float) -> Run | None:
        answer = self._lassos.search(self.depth, until)
        if answer is False:
            self.depth += 1
        return answer if isinstance(answer, Run) else None
