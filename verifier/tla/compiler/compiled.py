"""The compiler's entry points, and the compiled model that they return."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.limits import tuning_in
from verifier.core.model import CanReach, History, Move, Path, Purpose, State
from verifier.core.properties import Connective, GoalKind, Property, atom, connect
from verifier.core.regions import Region
from verifier.core.results import Name
from verifier.core.system import Assumptions, Run, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.tla.compiler import inference
from verifier.tla.compiler.actions import Evaluators, Expansion
from verifier.tla.compiler.claims import Claims
from verifier.tla.compiler.encoding import Encoding, Shapes
from verifier.tla.compiler.invariant_text import Wording, type_of
from verifier.tla.compiler.opening import Opening
from verifier.tla.compiler.shapes import Shape
from verifier.tla.interpreter import TlaMachine
from verifier.tla.syntax import Variable
from verifier.tla.vacuity import idle_actions

# A search gains from one command for each process; an induction from one formula for each action.
FOR_SEARCH = Expansion(scalars=256)
FOR_INDUCTION = Expansion(scalars=4, described=4)
MOST_SUCCESSORS = 2000  # a widening makes room for this many successors of the state that overflows
UNORDERED_CHOICES = "an ENABLED has too many choices to tell if an undefined one comes first; try --engine enumeration"


class TlaCompilerTuning(NamedTuple):
    sample_work: int = 2000  # of the first sample; each widening takes four times that of the one before
    most_sample_work: int = 32_000
    type_growth: int = inference.GROWTH  # how much larger than the sample a declared type may be; a widening triples it
    most_type_growth: int = 27
    closing_rounds: int = 4  # in which an induction makes room for the successors of its states


class CompiledTla:
    """A compiled TLA+ model. It uses the interpreter only to guess shapes, so no verdict rests on the samples."""

    reductions: Sequence[str] = ()
    history: History | None = None

    def __init__(
        self,
        machine: TlaMachine,
        encoding: Encoding,
        tuning: TlaCompilerTuning,
        inferred: Sequence[Variable] = (),
        opening: Opening | None = None,
    ) -> None:
        self._tuning, self._opening = tuning, opening
        self._machine, self._encoding, self._inferred = machine, encoding, inferred
        self.system: System = encoding.system
        self._claims = Claims(encoding)
        self._properties: dict[Name, Property[Term]] = {}

    @property
    def inferred_types(self) -> Sequence[str]:
        return [type_of(variable.name, self._encoding.shapes[variable]) for variable in self._inferred]

    @property
    def doubt(self) -> str:
        return UNORDERED_CHOICES if self._encoding.algebra.overstates_failures else ""

    def claim(self, name: Name) -> Property[Term]:
        if name not in self._properties:
            self._properties[name] = self._claims.claim(name)
        return self._properties[name]

    def assumptions(self) -> Assumptions:
        assumed, terms = self._claims.assumptions(), self.system.terms
        undefined = self._encoding.constraint[1]
        if undefined is terms.false:
            return assumed
        # No run goes on from a state whose CONSTRAINT is undefined, not even by stuttering.
        return replace(assumed, formulas=[*assumed.formulas, connect(Connective.ALWAYS, atom(terms.not_(undefined)))])

    def idle_parts(self, can_reach: CanReach) -> Sequence[str]:
        system, relation = self.system, self._encoding.specification.next

        @cache
        def fires(action: str) -> bool:
            return can_reach([system.fires(command) for command in system.commands if command.action == action])

        return idle_actions(relation, fires) if relation else []

    def excluding(self, regions: Sequence[Region]) -> Sequence[str]:
        return Wording(self._encoding.layouts, self._encoding.shapes).excluding(regions)

    def follow(self, run: Run) -> Path:
        states = [self._encoding.decode(state) for state in run.states]
        encoding, first = self._encoding, run.states[0]
        hints = [encoding.hints(state, step.inputs) for state, step in zip(run.states, run.steps, strict=False)]
        if chosen := encoding.initial_choices(first):
            self._machine.witnesses.of_initial[states[0]] = encoding.hints(first, chosen)
        return Path(states, [None] * len(run.steps), run.loop, hints)

    def encoded(self, state: State) -> Assignment | None:
        return self._encoding.encode(state)

    def settled(self, state: State, move: Move | None, random: Random) -> State | None:
        return move.state if move else state

    def past_errors(self) -> CompiledTla:
        old = self._encoding
        if old.past_errors:
            return self
        encoding = Encoding(old.specification, old.shapes, old.evaluators, past_errors=True)
        return CompiledTla(self._machine, encoding, self._tuning, self._inferred, self._opening)

    def widened(self, run: Run) -> CompiledTla:
        old = self._encoding
        # Each widening loses more of a search, so more sampling is worth while, and so is a larger type.
        work = min(4 * self._tuning.sample_work, self._tuning.most_sample_work)
        tuning = self._tuning._replace(sample_work=work, type_growth=3 * self._tuning.type_growth)
        shapes = inference.with_slots(old) or self._guessed_from(old.decode(run.states[-1]), tuning)
        if inference.same_shapes(shapes, old.shapes):
            shapes = inference.with_successors(old, everything=True)
        if inference.same_shapes(shapes, old.shapes):
            raise Unsupported("cannot find room for the values that a step assigns")
        opening = self._opening and self._opening.after(shapes, old.shapes)
        return _compiled(self._machine, old.with_shapes(shapes), tuning, self._inferred, opening)

    def _guessed_from(self, overflowing: State, tuning: TlaCompilerTuning) -> dict[Variable, Shape]:
        old, successors = self._encoding, self._successors(overflowing)
        shapes = inference.with_successors(old, everything=False)
        inference.add_states(shapes, successors)
        typed = set[Variable]()
        if tuning.type_growth <= tuning.most_type_growth:
            types = inference.declared_types(old.specification, old.evaluators)
            typed = inference.add_declared_types(types.values(), shapes, tuning.type_growth)
        if len(typed) < len(shapes):
            inference.add_samples(shapes, list(self._machine.sample_states(tuning.sample_work, successors[:64])))
        for variable, shape in shapes.items():
            inference.overshoot(shape, old.shapes[variable])
            inference.share_between_keys(shape)
            shape.cover(old.shapes[variable])
        return shapes

    def _successors(self, state: State) -> list[State]:
        found: list[State] = []
        with suppress(Unsupported):  # the abstract step makes room for the rest
            try:
                found.extend(move.state for move in islice(self._machine.moves(state), MOST_SUCCESSORS))
            except EvaluationError:
                found.extend(move.state for move in self._machine.defined_moves(state))
        return found


def _compiled(
    machine: TlaMachine,
    encoding: Encoding,
    tuning: TlaCompilerTuning,
    inferred: Sequence[Variable],
    opening: Opening | None,
) -> CompiledTla:
    """Compiles with the unbounded integers of `opening`, unless the model or a property has to list their values."""
    if opening and not inference.same_shapes(shapes := opening.opened(encoding.shapes), encoding.shapes):
        with suppress(Unsupported):
            compiled = CompiledTla(machine, encoding.with_shapes(shapes), tuning, inferred, opening)
            claims = [compiled.claim(name) for name in opening.properties]
            if any(claim.of_kind(GoalKind.TEMPORAL) for claim in claims):
                compiled.assumptions()
            return compiled
        opening = None
    return CompiledTla(machine, encoding, tuning, inferred, opening)


def _sampled(machine: TlaMachine, shapes: Shapes, evaluators: Evaluators, work: int) -> Shapes:
    """The shapes with room for a sample and for the types. Small types that the invariants state need no sample."""
    specification = machine.specification
    types, typed = inference.declared_types(specification, evaluators), {x: y.copy() for x, y in shapes.items()}
    stated = (types[name] for name in specification.invariants if name in types)
    if len(inference.add_declared_types(stated, typed)) == len(shapes):
        return typed
    inference.add_samples(shapes, list(machine.sample_states(work)))
    for shape in shapes.values():
        inference.share_between_keys(shape)
    inference.add_declared_types(types.values(), shapes)
    return shapes


def compile_for_search(machine: TlaMachine, purpose: Purpose) -> CompiledTla:
    specification, evaluators = machine.specification, Evaluators(FOR_SEARCH, machine.specification.order)
    tuning = tuning_in(purpose.tunings, TlaCompilerTuning)
    shapes = _sampled(machine, inference.initial_shapes(specification, evaluators), evaluators, tuning.sample_work)
    opening = Opening(purpose.properties) if purpose.unbounded else None
    return _compiled(machine, Encoding(specification, shapes, evaluators), tuning, (), opening)


def compile_for_induction(machine: TlaMachine, candidate: str, tunings: Sequence[object]) -> CompiledTla:
    tuning = tuning_in(tunings, TlaCompilerTuning)
    specification, evaluators = machine.specification, Evaluators(FOR_INDUCTION, machine.specification.order)
    limits = inference.declared_limits(specification.expression(candidate), evaluators)
    inferred = [v for v in specification.variables if v not in limits or not limits[v].is_complete]
    shapes = inference.initial_shapes(specification, evaluators)
    copies = {variable: shape.copy() for variable, shape in shapes.items()}
    guessed = _sampled(machine, copies, evaluators, tuning.sample_work) if inferred else {}
    for variable, shape in shapes.items():
        if variable in inferred:
            inference.generalise(shape.include(guessed[variable]), specification.atoms)
        if variable in limits:
            shape.include(limits[variable].shape)
    encoding = Encoding(specification, shapes, evaluators)
    # Successors get room too, so that a step which breaks a type conjunct fails that conjunct's obligation.
    for round_number in range(tuning.closing_rounds if inferred else 1):
        wider = inference.with_successors(encoding, everything=False)
        if round_number == 0:
            stated = inference.with_successors(encoding, everything=True)
            wider |= {variable: stated[variable] for variable in stated if variable not in inferred}
        if inference.same_shapes(wider, encoding.shapes):
            break
        encoding = encoding.with_shapes(wider)
    return CompiledTla(machine, encoding, tuning, inferred)
