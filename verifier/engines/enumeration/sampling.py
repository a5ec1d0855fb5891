"""Expands some of a search's states under the interpreter too. Any difference raises InternalFault."""

from __future__ import annotations

from itertools import islice
from random import Random
from time import monotonic

from verifier.core.errors import InternalFault, LocatedError
from verifier.core.model import Move, State
from verifier.engines.enumeration.program import Program
from verifier.engines.enumeration.states import States

SAMPLED = "the interpreter, in a sample of the states"
_STEPS_TESTED, _TESTS = 1, 2  # of each state; the interpreter has to translate each test before its first use
_INITIAL_STATES = 8


class Sampling:
    def __init__(self, program: Program) -> None:
        self._program, self._random = program, Random(0)
        self.count, self.seconds = 0, 0.0

    def compare_start(self, states: States) -> None:
        program, machine = self._program, self._program.machine
        if not program.native.initial or program.initial_states or program.examination.has_undefined_step:
            return
        try:
            for state in islice(machine.random_initial_states(self._random), _INITIAL_STATES):
                if machine.in_constraint(state) and states.number_of(program.row_of(state)) is None:
                    raise self._fault("machine code lacks an initial state", state)
        except LocatedError:
            return

    def compare_one(self, states: States) -> None:
        started, number = monotonic(), self._random.randrange(states.store.count)
        if states.mark(number):
            with self._program.job.budget.statistics.phase("confrontation"):
                self._compare(states.row(number))
            self.count += 1
        self.seconds += monotonic() - started

    def _compare(self, row: bytes) -> None:
        program, native = self._program, self._program.native
        if (successors := program.successors(row)) is None:
            return
        limits = [twin for twin in native.constraints if twin.is_of_step]
        if any(program.answer(twin, row, each.row) is None for twin in limits for each in successors):
            return
        state = native.decoded(row)
        try:
            if not native.agrees(state, successors):
                raise self._fault("machine code has other steps", state)
            steps = [each.row for each in successors if len(each.trail) == 1 and program.rules.always_stutters]
            self._compare_tests(state, row, None)
            for after in self._random.sample(steps, min(len(steps), _STEPS_TESTED)):
                self._compare_tests(state, row, after)
        except LocatedError as problem:
            raise self._fault(f"machine code passes over `{problem}`", state) from None

    def _compare_tests(self, state: State, row: bytes, after: bytes | None) -> None:
        program = self._program
        move = None if after is None else Move(program.native.decoded(after))
        twins = [(test, twin) for test, twin in program.native.twins.items() if twin and twin.is_of_step == bool(move)]
        for test, twin in self._random.sample(twins, min(len(twins), _TESTS)):
            answer = program.answer(twin, row, after or row)
            if answer is not None and answer != test(state, move):
                raise self._fault("machine code gives a property another value", state)

    def _fault(self, what: str, state: State) -> InternalFault:
        shown = ", ".join(f"{name} = {each.text}" for name, each in self._program.machine.show(state).items())
        return InternalFault(f"the interpreter disagrees: {what} ({shown})")
