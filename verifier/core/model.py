"""What a front end offers: a concrete interpreter and a compiler, which are independent of each other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Protocol

from verifier.core.properties import Fairness, Formula, Property
from verifier.core.regions import Region
from verifier.core.results import Change, Name, Part, Premise, Shown, StepDescription
from verifier.core.source import Source
from verifier.core.system import Assumptions, Run, Stuttering, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment

MAX_WIDENINGS = 200  # of one model's guessed ranges, before an engine gives up

State = Any  # hashable; each language has its own


class Move(NamedTuple):
    state: State  # the successor
    key: Hashable = None  # which step this is, for the machine that made it; None is stuttering
    allowed: bool = True  # false outside an action constraint: the successor is checked, but not explored


# The move is None for a test of a state alone. Raises EvaluationError.
Test = Callable[[State, Move | None], bool]

# Whether one of the terms is true in some reachable state, for some inputs.
CanReach = Callable[[Sequence[Term]], bool]


@dataclass(frozen=True)
class Path:
    """A concrete run, yet to be checked. `keys[i]` says which move leaves `states[i]`; None is any move.

    A lasso has one more step, from its last state to `states[loop]`.
    """

    states: Sequence[State]
    keys: Sequence[Hashable]
    loop: int | None = None
    hints: Sequence[Collection[int]] = ()  # for `Machine.moves_between`: one for each step, or none at all


class Machine(Protocol):
    """A model under its concrete interpreter. Whatever evaluates the model may raise EvaluationError."""

    @property
    def stuttering(self) -> Stuttering: ...

    def initial_states(self) -> Iterator[State]: ...

    def is_initial(self, state: State) -> bool: ...

    def moves(self, state: State) -> Iterator[Move]:
        """Every step of the model from `state`, without the stuttering that temporal goals add."""

    def defined_moves(self, state: State) -> Iterator[Move]:
        """Where `moves` raises: the steps on whose own branch nothing is undefined."""

    def moves_between(self, state: State, successor: State, hints: Collection[int] | None = None) -> Iterator[Move]:
        """It may go past another step that is undefined.

        `hints` are integers to try where a step chooses from a set that is too large to run through.
        """

    def random_initial_states(self, random: Random) -> Iterator[State]:
        """Some of them, perhaps none, in random order, and quickly however many there are."""

    def random_moves(self, state: State, random: Random) -> Iterator[Move]:
        """Some steps from the state, chosen as random initial states are. Their keys may be None."""

    def in_constraint(self, state: State) -> bool: ...

    def is_visible(self, state: State) -> bool: ...

    def fairness(self) -> Sequence[Fairness[Test]]: ...

    def assumed_formulas(self) -> Sequence[Formula[Test]]: ...

    def claim(self, name: Name) -> Property[Test]:
        """The property of this name, or the one that this text states in the model's language."""

    def show(self, state: State) -> dict[str, Shown]: ...

    def changes(self, state: State, successor: State) -> list[Change]: ...

    def describe(self, state: State, move: Move) -> StepDescription: ...

    def explain_stuck(self, state: State) -> list[str]:
        """For a deadlock: where each process waits, if the language has processes."""

    def idle_parts(self, keys: Collection[Hashable]) -> Sequence[str]:
        """A warning for each action or stretch of lines that none of the moves with these keys takes."""

    def warnings(self) -> Sequence[str]:
        """About what is legal but suspicious, among all that this process has evaluated so far."""


class Compiled(Protocol):
    """A model as a system, under one guess of its variables' ranges."""

    @property
    def system(self) -> System: ...

    @property
    def inferred_types(self) -> Sequence[str]:
        """For an induction: what the system's ranges assume beyond the candidate, in the model's language."""

    @property
    def reductions(self) -> Sequence[str]:
        """For a certificate: how the system is smaller than the model, in ways that no property in hand can tell."""

    def claim(self, name: Name) -> Property[Term]:
        """As `Machine.claim`. Raises Unsupported for this property alone."""

    def assumptions(self) -> Assumptions: ...

    def idle_parts(self, can_reach: CanReach) -> Sequence[str]:
        """A warning for each action or stretch of lines that no run takes."""

    def excluding(self, regions: Sequence[Region]) -> Sequence[str]:
        """Conjuncts in the model's language, which say that a state is in none of the regions. Empty if it cannot."""

    def follow(self, run: Run) -> Path: ...

    def encoded(self, state: State) -> Assignment | None:
        """A state of the interpreter as the system stores it. None if it is outside the guessed ranges."""

    def settled(self, state: State, move: Move | None, random: Random) -> State | None:
        """The interpreter's state at the end of the system's step that begins with `move`, or with None at its start.

        The interpreter runs on through what the compiler merges. None if it meets something undefined there.
        """

    def past_errors(self) -> Compiled:
        """The model for a search that goes on after it has met something undefined.

        Its commands fire for exactly the defined steps, and a state with an undefined step is not stuck.
        """

    def widened(self, run: Run) -> Compiled:
        """The model with wider ranges, given a run to a state where some command overflows."""


@dataclass(frozen=True)
class Purpose:
    """What a system is compiled for."""

    # Only these may be claimed, since the compiler leaves out data and steps that they cannot tell apart.
    properties: Sequence[Name] = ()
    # Keeps all data and all steps, for counting states and for exports.
    exact: bool = False
    # As `exact`, and a step of the system is one move of the interpreter, so that their shortest runs are the same.
    shortest: bool = False
    # For an induction on this invariant, the well-formed states include every state that satisfies it and
    # `inferred_types`, reachable or not. An overflow from one means that the inferred types are not inductive.
    candidate: str | None = None
    # The solver takes unbounded integers, so a range that looks endless need not be guessed again and again.
    unbounded: bool = False
    # As in `Limits`. A compiler has a tuning too, which says how hard it tries to guess the ranges.
    tunings: Sequence[object] = ()


@dataclass(frozen=True)
class Defaults:
    """What to prove about a model when the caller does not say."""

    invariant: str | None = None
    goals: Sequence[str] = ()  # what `invariant` should imply
    target: str | None = None  # of a refinement


class Model(Protocol):
    defaults: Defaults

    @property
    def name(self) -> str: ...

    @property
    def parameters(self) -> Mapping[str, str]: ...

    @property
    def open_constants(self) -> Sequence[str]:
        """Those with no value, so that a verdict is about all values. No engine runs a model that has any."""

    @property
    def sources(self) -> Sequence[Source]: ...

    @property
    def property_names(self) -> Sequence[str]:
        """What the model asks to have checked."""

    @property
    def invariant_names(self) -> Sequence[str]:
        """Those of its properties that are state invariants."""

    @property
    def restricted_by(self) -> Sequence[str]:
        """The constraints and finite overrides under which every verdict is reached."""

    @property
    def premises(self) -> Sequence[Premise]:
        """What else every verdict rests on: the configuration, the specification, overrides and options."""

    @property
    def warnings(self) -> Sequence[str]:
        """What makes a success say less than it seems to, known from the text alone."""

    @property
    def notes(self) -> Sequence[str]:
        """What a report should say about the model, such as parts of its configuration that are not used."""

    def conjunction(self, formulas: Sequence[str]) -> str:
        """The text of a state predicate that is true where all of these are."""

    def negation(self, predicate: str) -> str:
        """The invariant that this state predicate is false. Raises InputError if the text is anything else."""

    def parts(self, name: str) -> Sequence[Part]:
        """A temporal property as the obligations of a refinement. None if it does not split so."""

    def asked(self, names: Sequence[Name]) -> Model:
        """The model as it is searched for these properties. SPIN searches differently while it checks a claim."""

    def machine(self) -> Machine: ...

    def compile(self, purpose: Purpose) -> Compiled:
        """Raises Unsupported."""
