"""Transition systems as guarded commands, and runs of them."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence, Sized
from dataclasses import field
from enum import Enum
from functools import cache, cached_property

from verifier.core.properties import Fairness, Formula
from verifier.core.quantify import exists
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.core.terms import Term, Terms
from verifier.core.walk import Assignment, Evaluation, Substitution, dependents, support


class Stuttering(Enum):
    """When a run may repeat its state. Such a step has no events, and matters only to temporal goals."""

    ALWAYS = "always"
    WHEN_STUCK = "when stuck"

    def lets_prefixes_refute(self, assumed_formulas: Sized) -> bool:
        """Whether every finite run is the start of one that counts, so that it can be a counterexample by itself.

        That is so of processes, whose fairness any run can still meet, and whose formulas speak of states. A
        specification that may always stutter can have fairness that rules a prefix out, so it needs a whole lasso, as
        in TLC. If it has none, stuttering makes any prefix a lasso.
        """
        return self is Stuttering.WHEN_STUCK and not len(assumed_formulas)


@dataclass(frozen=True, eq=False)
class Command:
    """One kind of step. Its terms are over the state and its own inputs, which take any value in range.

    Commands may share inputs, since only one command is taken in a step.
    """

    action: str  # commands of one action share their proof obligations
    location: Location | None
    inputs: tuple[Term, ...]
    guard: Term
    updates: Mapping[Term, Term]  # simultaneous; other variables keep their values
    error: Term  # evaluating the command is undefined, whatever the guard says
    overflow: Term  # the guard is true, but the successor is outside the guessed ranges
    events: Mapping[Term, Term] = field(default_factory=dict)  # other events are false
    group: str = ""  # the process that it belongs to, as a hint for ordering and partitioning
    key: Hashable = None  # lets the front end follow a run; engines do not read it


@dataclass(frozen=True, eq=False)
class System:
    terms: Terms
    variables: tuple[Term, ...]
    primed: Mapping[Term, Term]  # each variable's value in the next state, for formulas about steps
    initial: Term
    commands: tuple[Command, ...]  # in control-flow order where there is one
    initial_error: Term  # over inputs of its own: satisfiable if the initial condition is undefined
    constraint: Term  # states outside it are checked, but neither counted nor left
    visible: Term  # temporal goals skip other states, and count only runs that are visible infinitely often
    wellformed: Term  # the assignments that encode a state; initial states and successors always do
    stuttering: Stuttering
    events: tuple[Term, ...] = ()  # Boolean variables that say something about the step taken

    def fires(self, command: Command) -> Term:
        """Where the command is taken, and its updates are within the variables' ranges."""
        terms = self.terms
        return terms.and_(self.constraint, command.guard, terms.not_(command.error), terms.not_(command.overflow))

    def overflows(self, command: Command) -> Term:
        """Where the command would be taken, but its updates are outside the variables' ranges."""
        return self.terms.and_(self.constraint, command.overflow, self.terms.not_(command.error))

    def happens(self, event: Term, command: Command) -> Term:
        """Where a step of the command has the event. Every step has the event `true`."""
        return event if event is self.terms.true else command.events.get(event, self.terms.false)

    def inputs_of(self, term: Term) -> list[Term]:
        return [variable for variable in support([term]) if variable not in self.primed]

    def stuck(self) -> Term:
        """The states with no successor. Raises Unsupported if the inputs cannot be eliminated."""
        terms = self.terms
        return terms.all(terms.not_(exists(terms, command.inputs, command.guard)) for command in self.commands)

    def after(self, command: Command) -> Substitution:
        """Turns a term about a state into the same term about its successor by `command`."""
        return Substitution(self.terms, command.updates)

    def during(self, command: Command | None) -> Substitution:
        """Turns a term about a step into one over the state and the inputs. `None` is stuttering."""
        updates, events = (command.updates, command.events) if command else ({}, {})
        replacements = {self.primed[variable]: updates.get(variable, variable) for variable in self.variables}
        replacements |= {event: events.get(event, self.terms.false) for event in self.events}
        return Substitution(self.terms, replacements)

    def during_each(self, roots: Collection[Term]) -> Mapping[Command | None, Mapping[Term, Term]]:
        """What `during` makes of these terms for each command. Most commands treat most parts of a term alike."""
        known = self._known_during
        new = [root for root in roots if root not in known[None]]
        order, rebuild = dependents(new, [*self.primed.values(), *self.events]), cache(self.terms.rebuild)
        for command, results in known.items() if new else ():
            substitution = self.during(command)
            substitution.apply_in_order(order, rebuild)
            results.update(zip(new, map(substitution, new), strict=True))
        return known

    @cached_property
    def _known_during(self) -> dict[Command | None, dict[Term, Term]]:
        """Tuning: each temporal property asks about the same fairness."""
        return {command: {} for command in (*self.commands, None)}

    def with_inputs(self, term: Term, inputs: Assignment) -> Term:
        values = {name: self.terms.constant_like(name, value) for name, value in inputs.items()}
        return Substitution(self.terms, values)(term)

    def successor(self, state: Assignment, step: Step) -> Assignment:
        if step.command is None:
            return state
        value = Evaluation(state | step.inputs)
        return state | {variable: value(term) for variable, term in step.command.updates.items()}


@dataclass(frozen=True)
class Assumptions:
    """Which infinite runs count. Only temporal goals need them, so they are compiled on demand."""

    fairness: Sequence[Fairness[Term]] = ()
    formulas: Sequence[Formula[Term]] = ()


@dataclass(frozen=True)
class FairSystem:
    """A system whose infinite runs count only if they meet conditions on their events. It never stutters."""

    system: System
    justice: tuple[Term, ...]  # each of these events happens infinitely often
    compassion: tuple[
        tuple[Term, Term], ...
    ]  # if the first event (which depends on the state alone) happens infinitely often, so does the second


@dataclass(frozen=True)
class Step:
    command: Command | None  # None is stuttering
    inputs: Assignment = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """`steps[i]` leaves `states[i]`. In a lasso there is one for the last state too, back to `states[loop]`."""

    states: Sequence[Assignment]
    steps: Sequence[Step]
    loop: int | None = None
