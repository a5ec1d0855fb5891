"""What a front end offers: a concrete interpreter and a compiler, which are independent of each other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from verifier.core.properties import Fairness, Formula, Property
from verifier.core.records import dataclass
from verifier.core.regions import Region
from verifier.core.results import Change, Name, Obligation, Part, Premise, Shown, StepDescription, Trace
from verifier.core.source import Source
from verifier.core.system import Assumptions, Run, Stuttering, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment

if TYPE_CHECKING:
    from verifier.core.native import Native, Wanted
    from verifier.kernel.runtime import Runtime

MAX_WIDENINGS = 200  # how often an engine widens one model's guessed ranges before it gives up
MAX_UNROLLED_STEPS = 20_000  # how long a cycle is repeated for the values that a search left out to recur

State = Any  # hashable; each language has its own


class Move(NamedTuple):
    state: State  # the successor
    key: Hashable = None  # which step this is, for the machine that made it; None is stuttering
    allowed: bool = True  # false outside an action constraint: the successor is checked, but not explored


# A test of a state and a move, or of a state alone if the move is None. It may raise EvaluationError.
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
    hints: Sequence[Collection[Any]] = ()  # for `Machine.moves_between`: one for each step, or none at all


class Machine(Protocol):
    """A model under its concrete interpreter. Whatever evaluates the model may raise EvaluationError."""

    @property
    def stuttering(self) -> Stuttering: ...

    def initial_states(self) -> Iterator[State]: ...

    def is_initial(self, state: State) -> bool: ...

    def moves(self, state: State) -> Iterator[Move]:
        """Every step of the model from `state`, without the stuttering that temporal goals add."""

    def defined_moves(self, state: State) -> Iterator[Move]:
        """The steps on whose own branch nothing is undefined, for a state where `moves` raises."""

    def moves_between(self, state: State, successor: State, hints: Collection[Any] | None = None) -> Iterator[Move]:
        """The moves from `state` to `successor`. The search for them may skip another step that is undefined.

        `hints` are values to try where a step chooses from a set that is too large to run through.
        """

    def random_initial_states(self, random: Random) -> Iterator[State]:
        """Some initial states, perhaps none, in random order. This is quick however many there are."""

    def random_moves(self, state: State, random: Random) -> Iterator[Move]:
        """Some steps from the state, perhaps none, found quickly and in random order. Their keys may be None."""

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
        """Says where each process waits in a deadlock, if the language has processes."""

    def shaped(self, trace: Trace, states: Sequence[State]) -> Trace:
        """The trace of a run through these states, with whatever the model itself asks to have shown."""

    def idle_parts(self, keys: Collection[Hashable]) -> Sequence[str]:
        """A warning for each action or stretch of lines that none of the moves with these keys takes."""

    def warnings(self) -> Sequence[str]:
        """Warnings about what is legal but suspicious, among all that this process has evaluated so far."""


class Compiled(Protocol):
    """A model as a system, under one guess of its variables' ranges."""

    history: History | None  # `engines/job.py` keeps it

    @property
    def system(self) -> System: ...

    @property
    def inferred_types(self) -> Sequence[str]:
        """What an induction's ranges assume beyond the candidate invariant, in the model's language."""

    @property
    def reductions(self) -> Sequence[str]:
        """How the system is smaller than the model, in ways no asked property can tell. Certificates list these."""

    @property
    def doubt(self) -> str:
        """Why the system may be undefined where the model is not, if it may. The reverse never happens."""

    def claim(self, name: Name) -> Property[Term]:
        """The property of this name or text, as terms. Raises Unsupported for this property alone."""

    def assumptions(self) -> Assumptions: ...

    def idle_parts(self, can_reach: CanReach) -> Sequence[str]:
        """A warning for each action or stretch of lines that no run takes."""

    def excluding(self, regions: Sequence[Region]) -> Sequence[str]:
        """Conjuncts in the model's language that exclude the regions. Empty if the language cannot express them."""

    def follow(self, run: Run) -> Path: ...

    def encoded(self, state: State) -> Assignment | None:
        """A state of the interpreter as the system stores it. None if it is outside the guessed ranges."""

    def settled(self, state: State, move: Move | None, random: Random) -> State | None:
        """The interpreter's state after the system's step that begins with `move`, or before any step if that is None.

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

    # Only these properties may be claimed, since the compiler leaves out data and steps that they cannot tell apart.
    properties: Sequence[Name] = ()
    # The compiler keeps all data and all steps, for counting states and for exports.
    exact: bool = False
    # The system is `exact`, and each of its steps is one move of the interpreter, so their shortest runs agree.
    shortest: bool = False
    # An invariant of the system is to be printed, so it must be one of the model too, which `induct` can prove.
    states_invariant: bool = False
    # For an induction on this invariant, the well-formed states include every state that satisfies it and
    # `inferred_types`, reachable or not. An overflow from one means that the inferred types are not inductive.
    candidate: str | None = None
    # The solver takes unbounded integers, so a range that looks endless need not be guessed again and again.
    unbounded: bool = False
    # The tunings from `Limits`. A compiler has a tuning too, which says how hard it tries to guess the ranges.
    tunings: Sequence[object] = ()


class History(NamedTuple):
    """What it takes to compile the same system again."""

    purpose: Purpose
    widenings: tuple[str, ...] = ()  # the run that led to each


@dataclass(frozen=True)
class Defaults:
    """What to prove about a model when the caller does not say."""

    invariant: str | None = None
    goals: Sequence[str] = ()  # what `invariant` should imply
    target: str | None = None  # of a refinement
    caveat: Callable[[], str] = str  # what to say if only the model's own properties are checked


class Model(Protocol):
    defaults: Defaults
    origin: Mapping[str, Any]  # how it was loaded, as JSON

    @property
    def name(self) -> str: ...

    @property
    def parameters(self) -> Mapping[str, str]: ...

    @property
    def open_constants(self) -> Sequence[str]:
        """The constants with no value, so that a verdict is about all values. No engine runs a model that has any."""

    @property
    def sources(self) -> Sequence[Source]: ...

    @property
    def property_names(self) -> Sequence[str]:
        """What the model asks to have checked."""

    @property
    def invariant_names(self) -> Sequence[str]:
        """The names of the model's properties that are state invariants."""

    @property
    def restricted_by(self) -> Sequence[str]:
        """The constraints and finite overrides under which every verdict is reached."""

    @property
    def premises(self) -> Sequence[Premise]:
        """The choices that every verdict rests on: the configuration, the specification, overrides and options."""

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
        """Splits a temporal property into the obligations of a refinement. Empty if the property does not split so."""

    def quoted(self, obligations: Sequence[Obligation]) -> Iterator[Obligation]:
        """The obligations, each with the places in the model that a report quotes for it."""

    def asked(self, names: Sequence[Name]) -> Model:
        """The model as it is searched for these properties. SPIN searches differently while it checks a claim."""

    def machine(self) -> Machine: ...

    def compile(self, purpose: Purpose) -> Compiled:
        """Compiles the model to a system. Raises Unsupported for a model that the compiler cannot handle."""

    def native(self, runtime: Runtime, wanted: Wanted) -> Native:
        """Compiles the model to machine code."""
