"""A model in machine code, as a front end offers it to the search.

The code may fail in any state, and the interpreter then takes that state over. Where it does not fail, the
interpreter would meet nothing undefined, and would give the same answers.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

from verifier.core.model import Move, State, Test


class Merging(IntEnum):
    """Which states a step of the search may pass through without storing them."""

    NONE = 0
    INVISIBLE = 1
    PRIVATE = 2  # also those where a process is about to do what nothing else can observe


class Wanted(NamedTuple):
    """What a model is compiled for."""

    goals: Sequence[Test]  # the machine's tests of safety
    atoms: Sequence[Test]  # and those of temporal formulas and fairness
    exact: bool = False  # every state is kept whole and apart, so that the states can be counted


class Twin(NamedTuple):
    """A test in machine code. It is called with its argument, and reads `own.now` and, for a step, `own.next`."""

    code: int
    argument: int = 0
    is_of_step: bool = False


class Successor(NamedTuple):
    """One way out of a state, as machine code has found it."""

    row: bytes
    trail: Sequence[tuple[int, int]]  # the part and the actor of each step


class Reduction(NamedTuple):
    """A key under which states count as one. It preserves safety, unless some of it is `unproved`."""

    names: tuple[str, ...]  # such as `SYMMETRY Perms`
    code: int  # takes the address of a state and that of its key
    width: int
    unproved: tuple[str, ...] = ()
    # The size of a symmetry's group, if the search has to finish the proof: see `engines/enumeration/expansion.py`.
    permutations: int = 0
    permute: int = 0  # takes the address of a state, that of its image, and the number of a permutation
    is_asked: bool = True
    is_trusted: bool = False  # the user takes it to be sound
    orbit: float = 0  # how many states one key may stand for, if `permutations` does not say
    keeps_runs: bool = False  # it can also prove the temporal properties that are watched, but not refute them
    fills_row: bool = False  # the key is as wide as a row, and `width` is the least that a row must have


class Native(Protocol):
    initial: int  # the code that adds the initial states as entries, or 0 if the interpreter lists them
    successors: int  # the code that adds the successors of `own.now`
    is_visible: int  # the code that takes the address of a state, or 0 if all are visible
    trailer: int  # the bytes that the model keeps for itself at the end of each entry
    is_literal: bool  # a row holds its whole state, and a step is one move

    @property
    def width(self) -> int:
        """The bytes that a state needs at first. If one needs more, the others are padded with zeros."""

    @property
    def sites(self) -> int:
        """How many memo sites there are."""

    @property
    def parts(self) -> int:
        """How many actions or statements a step may name."""

    @property
    def twins(self) -> Mapping[Test, Twin | None]:
        """For each wanted test. None means that a step which breaks the test fails, while the test is watched."""

    @property
    def constraints(self) -> Sequence[Twin]:
        """Those of states, and those of steps."""

    @property
    def reductions(self) -> Sequence[Reduction]:
        """The strongest first."""

    def sought_reduction(self, counts_steps: bool) -> Reduction | None:
        """One that is proved for the tests that are watched, and that takes too long to find for a short search.

        With `counts_steps`, it must also keep how often a run repeats what the tests see. It need not keep fairness.
        """

    def encoded(self, state: State) -> bytes:
        """States that differ only in what nothing reads again may be encoded alike. Raises Trouble."""

    def decoded(self, row: bytes) -> State: ...

    def watch(self, tests: Collection[Test], merging: Merging) -> None:
        """Says which tests are still asked, and how much merging the properties allow."""

    def takes_back(self, everything: bool = False) -> bool:
        """Whether steps have been merged on an assumption that has proved false. The search must then start again.

        With `everything`, no assumption is kept.
        """

    def learned(self) -> Any:
        """What the searches so far have added to the model's tables and rely on, as JSON for a checkpoint."""

    def relearn(self, learned: Any) -> bool:
        """Takes that over, just after compiling. False if the saved rows would mean something else here."""

    def route(self, state: State, successor: Successor) -> Sequence[Move]:
        """The interpreter's moves that make up a step from this state. Empty if it cannot take them."""

    def agrees(self, state: State, successors: Sequence[Successor]) -> bool:
        """Whether the interpreter takes these ways out of the state, and no others."""

    def parts_of(self, key: Hashable) -> Iterable[int]:
        """The parts that the interpreter's move with this key executes."""

    def coverage(self, counts: Sequence[int]) -> dict[str, int]:
        """How often each action or line was taken, given how often each part was."""

    def idle_parts(self, counts: Sequence[int]) -> Sequence[str]:
        """A warning for each action or stretch of lines that was never taken."""
