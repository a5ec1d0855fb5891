"""Which of a model's states and steps an entry of a trace may stand for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Machine, Move, State
from verifier.replay.outcome import Difference
from verifier.replay.reading import Malformed, Recording, Step
from verifier.replay.values import Decoder
from verifier.tla.values import Value

MAX_OPTIONS = 100_000  # the most initial states, or steps from one state, that are listed


class Target(NamedTuple):
    values: Mapping[str, Value]  # by the model's names; a variable that is left out may have any value
    step: Step


class Options(NamedTuple):
    moves: Sequence[Move]
    doubt: str = ""  # why there may be more


class Guide(ABC):
    """Where a method takes a state, None stands for the start, whose moves lead to the initial states."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.targets: list[Target] = []
        self.notes: list[str] = []
        self.warnings: list[str] = []

    @abstractmethod
    def matching(self, state: State | None, target: Target) -> Options:
        """The moves that the target may stand for, the likeliest first."""

    @abstractmethod
    def differences(self, state: State, target: Target) -> list[Difference]: ...

    def is_named(self, state: State | None, move: Move, step: Step) -> bool:
        """Whether the move is the action that the trace names. TLC and Quint leave its arguments out."""
        if state is None:
            return False
        ours = self.machine.describe(state, move)
        is_same_process = step.pid is None or (ours.actor is not None and ours.actor.pid == step.pid)
        return is_same_process and step.action in (ours.action, ours.action.partition("(")[0])

    def every(self, state: State | None) -> Options:
        """The defined moves, whatever the trace says."""
        machine = self.machine
        if state is None:
            return listed(lambda: map(Move, machine.initial_states()))
        with suppress(EvaluationError):
            return listed(lambda: machine.moves(state), (Unsupported,))
        return listed(lambda: machine.defined_moves(state))


def listed(
    moves: Callable[[], Iterator[Move]], doubted: tuple[type[Exception], ...] = (Unsupported, EvaluationError)
) -> Options:
    found: list[Move] = []
    try:
        found.extend(islice(moves(), MAX_OPTIONS + 1))
    except doubted as problem:
        return Options(found, str(problem))
    return Options(found, f"there are more than {MAX_OPTIONS:,} to try" if len(found) > MAX_OPTIONS else "")


def decoded(recording: Recording, names: Mapping[str, str], decode: Decoder) -> Iterator[Target]:
    """The entries, with the variables that `names` translates to the model's."""
    for index, entry in enumerate(recording.entries):
        values = {}
        for name in [name for name in entry.values if name in names]:
            try:
                values[names[name]] = decode(entry.values[name])
            except Malformed as problem:
                raise Malformed(f"state {index}, {name}: {problem}") from None
        yield Target(values, entry.step)


def names_in(recording: Recording) -> list[str]:
    return list(dict.fromkeys(name for entry in recording.entries for name in entry.values))
