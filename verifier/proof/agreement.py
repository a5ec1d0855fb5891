"""Checks an encoding against the interpreter. A proof trusts the compiler, and this check can tell if that is wrong.

On random runs of the interpreter, each first state must be initial in the encoding, each step one of its steps, and
each state inside the proof's invariant. Any mismatch raises InternalFault.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from random import Random
from time import process_time

from verifier.core.errors import InternalFault, LocatedError, Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.model import Compiled, Machine, Move, State
from verifier.core.quantify import exists
from verifier.core.system import Command, System
from verifier.core.terms import CONST, Term, Terms
from verifier.core.vacuity import NO_INITIAL_STATE
from verifier.core.walk import Assignment, Evaluation, Substitution, postorder
from verifier.solvers.z3_solver import Z3Solver

CONFRONTED = "a sample of the interpreter's runs"

# Tuning. The interpreter gets a tenth of the time: half here, and half in `portfolio/confrontation.py`.
SHARE = 0.05
LEAST_STEPS = 3  # however short the proof was
MOST_STEPS = 5000
RUN_STEPS = (*[3] * 10, 15, 15, 60)  # in turn: short runs try many first choices, and long ones go deep
MOST_CASES = 20_000  # the work of looking for the inputs of one step, before that step is passed over

Invariant = Callable[[Assignment], bool]


def invariant_of(term: Term) -> Invariant:
    order = postorder([term])

    def holds(state: Assignment) -> bool:
        value = Evaluation(state)
        value.compute_in_order(order)
        return bool(value(term))

    return holds


def also_checked_by(checked_by: str) -> str:
    return checked_by if CONFRONTED in checked_by else "; ".join(filter(None, [checked_by, CONFRONTED]))


class Agreement:
    """One engine's confrontation. Create it before compiling, since it gets a share of the time since its creation."""

    def __init__(self, machine: Machine, budget: Budget) -> None:
        self._machine, self._budget, self._random = machine, budget, Random(0)
        self._started, self._spent = process_time(), 0.0
        self._compiled: Compiled | None = None
        self._seen: list[tuple[State, Assignment]] = []
        self._walk: Iterator[None] = iter(())
        self._steps = 0
        self._is_proof = False

    def confront_proof(self, compiled: Compiled, invariants: Sequence[Invariant]) -> bool:
        """Tests a proof that no run leaves the ranges or the `invariants`. Returns whether any state was compared."""
        self._is_proof = True
        self.confront(compiled)
        started = process_time()
        for number, (state, assignment) in enumerate(self._seen):
            if number >= LEAST_STEPS and self._is_spent(started):
                break
            if not all(invariant(assignment) for invariant in invariants):
                raise self._fault("a reachable state is outside the invariant that was proved", state)
        self._spent += process_time() - started
        return bool(self._seen)

    def confront(self, compiled: Compiled) -> bool:
        """Follows random runs for half of the time that is due, which leaves the rest for testing invariants."""
        if compiled is not self._compiled:
            self._compiled, self._seen, self._steps, self._walk = compiled, [], 0, self._runs(compiled)
        started = process_time()
        with self._budget.statistics.phase("confrontation"):
            while self._steps < LEAST_STEPS or (self._steps < MOST_STEPS and not self._is_spent(started, SHARE / 2)):
                self._steps += 1
                next(self._walk)
        self._spent += process_time() - started
        return bool(self._seen)

    def warnings(self) -> list[str]:
        """The warnings that qualify a success on the last system that was confronted."""
        found, system = list(self._machine.warnings()), self._compiled and self._compiled.system
        if system and not self._seen and (system.variables or system.commands):
            with suppress(Undecided):
                found += [] if Z3Solver(self._budget).check(system.initial) else [NO_INITIAL_STATE]
        return found

    def _is_spent(self, started: float, share: float = SHARE) -> bool:
        now = process_time()
        return self._spent + now - started >= share * (now - self._started)

    def _runs(self, compiled: Compiled) -> Iterator[None]:
        for steps in cycle(RUN_STEPS):
            with suppress(LocatedError):  # whether something is undefined is a question for the engines
                yield from self._run(compiled, steps)
            yield

    def _run(self, compiled: Compiled, steps: int) -> Iterator[None]:
        machine, system = self._machine, compiled.system
        state = next(machine.random_initial_states(self._random), None)
        if state is None or (state := compiled.settled(state, None, self._random)) is None:
            return
        before = compiled.encoded(state)
        if before is None or _is_possible(before, system.initial) is False:
            if system.initial_error is not system.terms.false and not self._is_proof:
                return
            raise self._fault("the encoding lacks an initial state", state)
        for _ in range(steps):
            self._seen.append((state, before))
            yield
            move = self._random_move(state)
            if move is None or (successor := compiled.settled(state, move, self._random)) is None:
                return
            after = compiled.encoded(successor)
            if after is None and self._is_proof:
                raise self._fault("a reachable state is outside the ranges that were proved", successor)
            if after is None:
                return
            if not any(_may_lead(system, command, before, after) for command in system.commands):
                if not self._is_proof and any(_may_stop(command, before) for command in system.commands):
                    return
                raise self._fault("the encoding lacks a step", state, successor)
            state, before = successor, after

    def _random_move(self, state: State) -> Move | None:
        machine = self._machine
        move = next(machine.random_moves(state, self._random), None) if machine.in_constraint(state) else None
        return move if move and move.allowed else None

    def _fault(self, what: str, *states: State) -> InternalFault:
        shown = (", ".join(f"{name} = {each.text}" for name, each in self._machine.show(s).items()) for s in states)
        return InternalFault(f"the interpreter disagrees: {what} ({' to '.join(shown)})")


def _may_stop(command: Command, state: Assignment) -> bool:
    return any(_is_possible(state, term) is not False for term in (command.error, command.overflow))


def _may_lead(system: System, command: Command, before: Assignment, after: Assignment) -> bool:
    if any(value != after[variable] and variable not in command.updates for variable, value in before.items()):
        return False
    wanted = [(system.constraint, 1), (command.guard, 1), (command.error, 0), (command.overflow, 0)]
    wanted += [(update, after[variable]) for variable, update in command.updates.items()]
    if not command.inputs:
        value = Evaluation(before)
        return all(value(term) == result for term, result in wanted)
    return _has_inputs(before, wanted) is not False


def _is_possible(state: Assignment, term: Term) -> bool | None:
    return _has_inputs(state, [(term, 1)])


def _has_inputs(state: Assignment, wanted: Sequence[tuple[Term, int]]) -> bool | None:
    """Whether some inputs give each term its value in this state. None if that takes too long to tell.

    The test uses its own term store, since new terms in the system's would change the text of its certificates.
    """
    terms, order = Terms(), postorder(term for term, _ in wanted)
    values = state | {term: term.value for term in order if term.op is CONST}
    leaves = [term for term in order if not term.args]
    inputs = {term: terms.var_like(term, term.name) for term in leaves if term not in values}
    known = {term: terms.constant_like(term, values[term]) for term in leaves if term in values}
    in_state = Substitution(terms, known | inputs)
    in_state.apply_in_order(term for term in order if term.args)
    goal = terms.all(terms.eq(in_state(term), terms.constant_like(term, value)) for term, value in wanted)
    try:
        return exists(terms, inputs.values(), goal, MOST_CASES) is not terms.false
    except Unsupported:
        return None
