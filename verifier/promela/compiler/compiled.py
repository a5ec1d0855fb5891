"""The compiler's entry point, and the compiled model that it returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from verifier.core.errors import EvaluationError, InternalFault, Unsupported
from verifier.core.limits import tuning_in
from verifier.core.model import CanReach, History, Move, Path, Purpose, State
from verifier.core.properties import GoalKind, Property
from verifier.core.regions import Region
from verifier.core.results import Name
from verifier.core.system import Assumptions, Run
from verifier.core.terms import Term
from verifier.core.vacuity import Line
from verifier.core.walk import Assignment, Evaluation
from verifier.promela import program as p
from verifier.promela.compiler import inference
from verifier.promela.compiler.claims import Claims, counts_steps, expressions_of, formula_of, readings_of
from verifier.promela.compiler.detail import Detail
from verifier.promela.compiler.encoding import Encoding, trail_of
from verifier.promela.compiler.fairness import with_fairness
from verifier.promela.compiler.guess import Guess
from verifier.promela.compiler.invariant_text import InvariantText, can_be_stated
from verifier.promela.compiler.relevance import Relevance
from verifier.promela.compiler.states import States
from verifier.promela.compiler.survey import Survey, live_variables
from verifier.promela.compiler.walk import Walk
from verifier.promela.holding import loops_while_holding
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.lines import idle_lines, lines_of
from verifier.promela.properties import ACCEPT, AtLabel, BuiltIn, about_runs, built_ins, labelled, transitions_of
from verifier.promela.reads import inspections, looks_inside_atomics, traced_by
from verifier.promela.reservations import trespasses
from verifier.promela.searches import reads_timeout_again


class PromelaCompilerTuning(NamedTuple):
    sample_work: int = 1500
    closing_rounds: int = 3  # in which the guess makes room for what the compiled steps assign
    most_unrolling: int = 1024  # of a loop inside one step


def _has_d_step_under_provided(program: p.Program) -> bool:
    nodes = (node for proctype in program.proctypes if proctype.provided for node in proctype.nodes)
    return any(each.hold is p.Hold.D_STEP for node in nodes for each in node.transitions)


def _inferred_by_induction(program: p.Program) -> list[p.Expr]:
    """The variables whose guessed ranges an induction keeps, and has to prove."""
    variables = [*program.globals, *(variable for each in program.proctypes for variable in each.locals)]
    parameters = {variable for each in program.proctypes for variable in each.parameters}
    return [p.Ref(each.location, each) for each in variables if each.type.name == "chan" or each in parameters]


class Compiler:
    def __init__(self, program: p.Program, machine: PromelaMachine, purpose: Purpose) -> None:
        self.program, self.machine, self.tuning = program, machine, tuning_in(purpose.tunings, PromelaCompilerTuning)
        self.is_induction = purpose.candidate is not None
        self.names = {*map(str, purpose.properties), *([purpose.candidate] if purpose.candidate else [])}
        self.refused: dict[str, Unsupported] = {}
        for name in sorted(self.names):
            try:
                machine.claim(name)
            except Unsupported as problem:  # the other properties are still compiled
                self.refused[name] = problem
                self.names.remove(name)
        kinds = {name: kind for name, kind in built_ins(program).items() if name in self.names}
        self.checks_asserts = BuiltIn.ASSERTIONS in kinds.values()
        self.checks_reservations = BuiltIn.RESERVATIONS in kinds.values()
        self.formulas = {name: formula_of(program, name) for name in sorted(self.names) if name not in kinds}
        self.runs = {name: about_runs(program, name) for name in kinds}
        self.is_fair = bool(machine.fairness()) and any(
            goal.kind is GoalKind.TEMPORAL for name in self.names for goal in machine.claim(name).goals
        )
        self.detail = self._detail(purpose)

    def _detail(self, purpose: Purpose) -> Detail:
        program, atoms = self.program, expressions_of(self.formulas, self.runs)
        inspected = inspections(atoms)
        exact = purpose.exact or purpose.shortest or self.is_induction or bool(inspected)
        # Where a loop pauses depends on the guess, so an invariant that is to be printed covers every statement.
        has_loops = purpose.states_invariant and any(map(loops_while_holding, program.proctypes))
        states_invariant = purpose.states_invariant and not (has_loops and _has_d_step_under_provided(program))
        is_stepwise = (states_invariant and has_loops) or looks_inside_atomics(atoms)
        survey = Survey(program, atoms)
        labels = {each for each in readings_of(self.runs) if isinstance(each, AtLabel)}
        watched = frozenset(node for label in labels for node in labelled(program, label))
        every_step = (
            exact
            or states_invariant
            or survey.watches_control
            or any(map(counts_steps, self.formulas.values()))
            or any(counts_steps(each) for formulas in self.runs.values() for each in formulas)
            # A private statement makes `timeout` false for a moment, so fairness owes nothing to its waiters.
            or (self.is_fair and "timeout" in survey.predefined)
        )
        inferred = _inferred_by_induction(program) if states_invariant else []
        relevance = None if exact else Relevance(program, [*atoms, *inferred], self.checks_asserts)
        # Under fairness, a finished process must in the end be removed.
        sees_removal = self.is_fair or any(proctype.end in watched for proctype in program.proctypes)
        within = labelled(program, ACCEPT) if ACCEPT in labels else set()
        if purpose.shortest or is_stepwise:  # the length of a shortest run is the number of its statements
            within |= {each.target for each in transitions_of(program) if each.hold is not p.Hold.NOTHING}
        searches, reads_owners = self.machine.searches, p.Internal.OWNER in inspected or p.Internal.REFUSED in inspected
        return Detail(
            survey,
            searches,
            every_step,
            relevance,
            whole_types=self.is_induction,
            checks_asserts=self.checks_asserts,
            checks_reservations=self.checks_reservations,
            keeps_owners=self.checks_reservations or reads_owners or not self.names,  # or states are counted
            watched=watched,
            watched_within=frozenset(within),
            sees_removal=sees_removal,
            most_unrolling=self.tuning.most_unrolling,
            keeps_timeout=("timeout" in survey.predefined and reads_timeout_again(program, True in searches))
            or p.Internal.TIMED_OUT in inspected,
            is_stepwise=is_stepwise,
            states_invariant=states_invariant,
        )

    def first(self) -> CompiledPromela:
        live: dict[p.Node, frozenset[p.Variable]] = {}
        is_read = self.detail.relevance is None or self.detail.states_invariant  # as an export or an invariant is
        for proctype in self.program.proctypes:
            live |= live_variables(proctype, set(proctype.locals) if is_read else self.detail.survey.read_remotely)
        samples = list(self.machine.sample_states(self.tuning.sample_work))
        return self.compile(Guess(self.program, live, may_list=not is_read), self.detail, samples, set())

    def compile(self, guess: Guess, detail: Detail, samples: list[State], resting: set[p.Node]) -> CompiledPromela:
        inference.observe(guess, self.machine, samples, resting)
        for _ in range(self.tuning.closing_rounds):
            encoding = Encoding(self.program, guess, detail)
            claims = Claims(encoding, self.formulas, self.runs)
            encoding.compile_steps()
            wider = guess.copy()
            if not encoding.interrupted_at <= resting:
                resting = resting | encoding.interrupted_at
                inference.observe(wider, self.machine, samples, resting)
            inference.admit_assignments(wider, encoding, computed_too=False)
            if wider.extent() == guess.extent():
                break
            guess = wider
        return CompiledPromela(self, encoding, claims)


class CompiledPromela:
    history: History | None = None
    doubt = ""

    def __init__(self, compiler: Compiler, encoding: Encoding, claims: Claims) -> None:
        self._compiler, self._machine, self._encoding, self._claims = compiler, compiler.machine, encoding, claims
        self.system, self._finish = encoding.assemble()
        self._states = States(encoding, self.system, compiler.machine)
        self._assumptions = Assumptions()
        if compiler.is_fair:
            self.system, fairness = with_fairness(self.system)
            self._assumptions = Assumptions(fairness)

    @property
    def inferred_types(self) -> Sequence[str]:
        if not self._compiler.is_induction:
            return []
        layout = self._encoding.layout
        limited = [f"{name} in {lo}..{hi}" if lo < hi else f"{name} == {lo}" for name, lo, hi in layout.limited]
        return [f"the processes are among {', '.join(each.name for each in layout.processes.values())}", *limited]

    @property
    def reductions(self) -> Sequence[str]:
        detail = self._encoding.detail
        made = {
            "data that cannot affect the properties is left out": detail.relevance is not None,
            "statements that the properties cannot tell apart are merged": not detail.every_step,
            "finished processes are not removed": not detail.removes_processes,
        }
        return [text for text, is_made in made.items() if is_made]

    def claim(self, name: Name) -> Property[Term]:
        assert isinstance(name, str), "a Promela property has no parts"
        if name in self._compiler.refused:
            raise self._compiler.refused[name]
        if name not in self._compiler.names:
            raise InternalFault(f"the model was not compiled for {name}")
        return self._claims.claim(name, self.system, self._finish)

    def assumptions(self) -> Assumptions:
        return self._assumptions

    def idle_parts(self, can_reach: CanReach) -> Sequence[str]:
        cases: dict[Line, list[Term]] = {}
        for command in self.system.commands:
            for held, move in trail_of(command):
                for line in lines_of(move):
                    cases.setdefault(line, []).append(self.system.terms.and_(command.guard, held))
        reachable = cache(can_reach)  # the lines of a straight step share their cases
        return idle_lines(self._compiler.program, lambda line: reachable(tuple(cases.get(line, ()))))

    def excluding(self, regions: Sequence[Region]) -> Sequence[str]:
        return InvariantText(self._encoding).lemmas(regions) if can_be_stated(self._encoding) else []

    def follow(self, run: Run) -> Path:
        moves = []
        for state, step in zip(run.states, run.steps, strict=False):
            value = Evaluation(state | step.inputs)
            moves.append([key for held, key in trail_of(step.command) if value(held)] if step.command else [None])
        walk = Walk(self._machine, self._first_state(run.states[0]), self._encoding.detail.removes_processes)
        return walk.path(moves, run.loop)

    def _first_state(self, assignment: Assignment) -> State:
        """Only the interpreter knows what an initial state holds beyond the system's variables."""
        value = Evaluation(assignment)
        if self._compiler.is_induction and not value(self.system.initial):
            return self._states.decoded(assignment)
        has_claim = bool(value(self._encoding.layout.claim.value))
        return list(self._machine.initial_states())[self._machine.searches.index(has_claim)]

    def encoded(self, state: State) -> Assignment | None:
        return self._states.encoded(state)

    def settled(self, state: State, move: Move | None, random: Random) -> State | None:
        try:
            return self._states.settled(state, move, random)
        except EvaluationError:
            return None

    def past_errors(self) -> CompiledPromela:
        old, terms = self._encoding, self.system.terms
        if old.detail.past_errors or all(command.error is terms.false for command in self.system.commands):
            return self
        # An `xr`, `xs` or trace that is broken inside an atomic sequence counts even if the rest of that is undefined.
        tried = trespasses(old.program) if old.detail.checks_reservations else {}
        traced = {each.target for each in transitions_of(old.program) if traced_by(each.statement)}
        detail = replace(old.detail, past_errors=True, watched_within=old.detail.watched_within.union(tried, traced))
        return self._compiler.compile(old.guess.copy(), detail, [], old.interrupted_at)

    def widened(self, run: Run) -> CompiledPromela:
        old, machine, work = self._encoding, self._machine, self._compiler.tuning.sample_work
        guess = old.guess.copy()
        samples = list(machine.sample_states(2 * work, self.follow(run).states[-1:]))
        inference.observe(guess, machine, samples, old.interrupted_at)
        if guess.extent() == old.guess.extent():
            inference.admit_assignments(guess, old, computed_too=True)
            guess.process_counts.clear()
        if guess.extent() == old.guess.extent():
            raise Unsupported("cannot find room for what a step does")
        inference.cover(guess, old)
        return self._compiler.compile(guess, old.detail, samples, old.interrupted_at)
