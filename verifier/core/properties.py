"""What a model claims about its runs.

Everything here is generic in its atoms. A compiler's atoms are terms over the state, the next state and
events; an interpreter's are functions of a concrete state and move. The two are built independently.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any, Generic, NamedTuple, TypeVar

from verifier.core.records import dataclass
from verifier.core.results import Name, Shown
from verifier.core.source import Location

A = TypeVar("A")
B = TypeVar("B")


class Connective(Enum):
    ATOM = "atom"
    NOT = "!"
    AND = "&&"  # any number of operands; with no operands it is true
    OR = "||"
    NEXT = "X"
    ALWAYS = "[]"
    EVENTUALLY = "<>"
    UNTIL = "U"
    WEAK_UNTIL = "W"
    RELEASE = "V"
    # No run of the automaton in `edges` accepts. Its operands are atoms about a state, and it is a whole goal.
    NEVER = "never"


class Edge(NamedTuple):
    """A step of an automaton, which starts at 0 and takes one at each position, from the first.

    The automaton accepts by taking infinitely many accepting edges or, whatever follows, an edge with no target.
    """

    source: int
    target: int | None
    condition: tuple[tuple[int, bool], ...] = ()  # the truth that it needs of some operands, by their index
    accepts: bool = False
    text: str = ""  # what has gone wrong, if there is no target
    location: Location | None = None

    def is_open(self, truths: Sequence[bool]) -> bool:
        return all(truths[index] == truth for index, truth in self.condition)


@dataclass(frozen=True)
class Formula(Generic[A]):
    """Linear temporal logic. An atom at a position speaks of that state and of the step that leaves it."""

    connective: Connective
    operands: tuple[Formula[A], ...] = ()
    atom: A | None = None
    text: str = ""  # how the model writes it, where that helps a message
    edges: tuple[Edge, ...] = ()
    sees_invisible: bool = False  # whether a whole goal's positions are all states of a run, not only the visible ones

    def translated(self, translate: Callable[[A], B]) -> Formula[B]:
        operands = tuple(operand.translated(translate) for operand in self.operands)
        test = None if self.atom is None else translate(self.atom)
        return Formula(self.connective, operands, test, self.text, self.edges, self.sees_invisible)

    def atoms(self) -> Iterator[A]:
        if self.atom is not None:
            yield self.atom
        for operand in self.operands:
            yield from operand.atoms()


def atom(test: A, text: str = "") -> Formula[A]:
    return Formula(Connective.ATOM, (), test, text)


def connect(connective: Connective, *operands: Formula[A]) -> Formula[A]:
    return Formula(connective, operands)


def implies(premise: Formula[A], conclusion: Formula[A]) -> Formula[A]:
    return connect(Connective.OR, connect(Connective.NOT, premise), conclusion)


def infinitely_often(formula: Formula[A]) -> Formula[A]:
    return connect(Connective.ALWAYS, connect(Connective.EVENTUALLY, formula))


@dataclass(frozen=True)
class Fairness(Generic[A]):
    """`taken` happens infinitely often if `enabled` is true from some point on or, if strong, infinitely often."""

    name: str
    strong: bool
    enabled: A  # of a state
    taken: A  # of a step

    def formula(self) -> Formula[A]:
        disabled = connect(Connective.NOT, atom(self.enabled))
        if self.strong:
            return implies(infinitely_often(atom(self.enabled)), infinitely_often(atom(self.taken)))
        return infinitely_often(connect(Connective.OR, disabled, atom(self.taken)))


class GoalKind(Enum):
    INITIAL = "initial"  # the atom is true of every initial state
    INVARIANT = "invariant"  # ... of every reachable state, those outside the constraint included
    STEP = "step"  # ... of every step that a command takes from a reachable state
    DEADLOCK = "deadlock"  # ... of every reachable state inside the constraint that has no successor
    TEMPORAL = "temporal"  # the formula is true of every fair run that stays inside the constraint


@dataclass(frozen=True)
class Goal(Generic[A]):
    """One conjunct of a property. Unless it is temporal, its formula is one atom."""

    kind: GoalKind
    name: str  # its label, the name of its definition, or its text
    formula: Formula[A]
    location: Location | None = None
    # Compilers only. Such a goal says that evaluating the property is defined: where it fails the verdict is
    # `error`, and the property's other goals are true. Interpreters raise EvaluationError instead.
    is_definedness: bool = False

    @property
    def test(self) -> A:
        assert self.formula.atom is not None
        return self.formula.atom


class Census(NamedTuple):
    """What a breadth-first search has found so far. Only states inside the constraint are distinct ones."""

    distinct: int
    initial: int
    generated: int  # the initial states, and one for each step
    diameter: int  # the number of states on the longest of the shortest runs
    queue: int = 0  # the states that are yet to be expanded


class Final(NamedTuple):
    """What a property says once every state has been visited."""

    is_true: bool
    location: Location
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Property(Generic[A]):
    name: Name
    goals: tuple[Goal[A], ...]
    errors_violate: bool = False  # an undefined step is a violation of this property, not an `error`
    # Compilers only. These say that the atoms of the temporal goals and assumptions are defined, in states and steps.
    # `goals` imply them. After an error, a lasso must keep to these, whatever else is undefined along it.
    atoms_defined: tuple[Goal[A], ...] = ()
    # Interpreters only. For a property of another module's variables, their values in a state.
    abstraction: Callable[[Any], dict[str, Shown]] | None = None
    # Interpreters only. A property that has this speaks of a complete search, so only one can decide it.
    # It is given the states that the search has stored.
    at_end: Callable[[Census, Iterable[Any]], Final] | None = None

    def of_kind(self, kind: GoalKind) -> list[Goal[A]]:
        return [goal for goal in self.goals if goal.kind is kind]

    def without_definedness(self) -> Property[A]:
        """Only the goals whose failure is a violation. They are true wherever the property is undefined."""
        return replace(self, goals=tuple(goal for goal in self.goals if not goal.is_definedness))
