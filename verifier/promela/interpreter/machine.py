"""A Promela program as a `Machine`."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from random import Random
from typing import Any

from verifier.core.errors import EvaluationError
from verifier.core.model import Move, State, Test
from verifier.core.properties import Fairness, Formula, Property
from verifier.core.results import Change, Name, Shown, StepDescription, Trace
from verifier.core.system import Stuttering
from verifier.promela.interpreter.claims import Claims
from verifier.promela.interpreter.display import Views
from verifier.promela.interpreter.layout import HOLDER, PROCESSES, Layout, Snapshot
from verifier.promela.interpreter.narration import Narrator
from verifier.promela.interpreter.sampling import sample_states
from verifier.promela.interpreter.steps import Stepper
from verifier.promela.lines import idle_lines, lines_of
from verifier.promela.meanings import CanMove, TakesPart
from verifier.promela.program import MAX_PROCESSES, Program, Run
from verifier.promela.searches import PLAIN, Searches


class PromelaMachine:
    """A move is one transition, one handshake, or the removal of one finished process. Its key is, in that order,
    `(pid, transition)`, `(sender, send, receiver, receive)` or `(pid, None)`.
    """

    stuttering = Stuttering.WHEN_STUCK

    def __init__(self, program: Program, fair: bool = False, searches: Searches = PLAIN) -> None:
        self._fair, self.searches = fair, searches
        self.layout = Layout(program, searches)
        self._stepper = Stepper(self.layout)
        self._claims = claims = Claims(self.layout, self._stepper)
        self.meanings, self.valid_ends, self.keeps_last = claims.meanings, claims.valid_ends, self._stepper.keeps_last
        self._claim = cache(claims.claim)
        self._views = Views(self.layout)
        self._narrator = Narrator(self._views, self._stepper, claims)

    def initial_states(self) -> Iterator[State]:
        return map(self._stepper.initial_state, self.searches)

    def is_initial(self, state: State) -> bool:
        return state in self.initial_states()

    def moves(self, state: State) -> Iterator[Move]:
        return iter(self._stepper.moves(state))

    def take(self, state: State, key: Hashable) -> Move | None:
        """The move with this key, if it is one here. Raises EvaluationError only if that very move is undefined."""
        return None if key is None else self._stepper.take(state, key)

    def defined_moves(self, state: State) -> Iterator[Move]:
        with suppress(EvaluationError):
            return self.moves(state)
        moves = []
        for key in self._stepper.keys(state):
            with suppress(EvaluationError):
                moves.append(self.take(state, key))
        return filter(None, moves)

    def moves_between(self, state: State, successor: State, hints: Collection[int] | None = None) -> Iterator[Move]:
        """A run may go past a state in which some other move is undefined."""
        return (move for move in self.defined_moves(state) if move.state == successor)

    def random_initial_states(self, random: Random) -> Iterator[State]:
        return map(self._stepper.initial_state, random.sample(self.searches, len(self.searches)))

    def random_moves(self, state: State, random: Random) -> Iterator[Move]:
        moves = self._stepper.moves(state)
        return iter(random.sample(moves, len(moves)))

    def in_constraint(self, state: State) -> bool:
        return True

    def is_visible(self, state: State) -> bool:
        return not state[HOLDER]

    def fairness(self) -> Sequence[Fairness[Test]]:
        return self._weak_fairness if self._fair else ()

    @cached_property
    def _weak_fairness(self) -> list[Fairness[Test]]:
        """Weak fairness for each pid, as in `pan -f`: a handshake enables only its sender, but is a move of both."""
        program = self.layout.program
        statements = (each.statement for _, node in self.layout.points for each in node.transitions)
        grows = any(isinstance(statement, Run) for statement in statements)

        ready = lru_cache(1)(self._stepper.movers)

        def of(pid: int) -> Fairness[Test]:
            def is_enabled(state: State, _: Move | None) -> bool:
                return pid < len(state[PROCESSES]) and pid in ready(state)

            def is_taken(_: State, move: Move | None) -> bool:
                key: Any = move and move.key
                return bool(key and pid in key[::2])

            tests = self._claims.meant(CanMove(pid), is_enabled), self._claims.meant(TakesPart(pid), is_taken)
            return Fairness(f"weak fairness for process {pid}", False, *tests)

        return [of(pid) for pid in range(MAX_PROCESSES if grows else len(program.initial_processes))]

    def assumed_formulas(self) -> Sequence[Formula[Test]]:
        return ()

    def claim(self, name: Name) -> Property[Test]:
        return self._claim(str(name))

    def warnings(self) -> Sequence[str]:
        return ()

    def moves_of(self, state: State, pid: int) -> list[Move]:
        """The moves that this process starts. Raises EvaluationError only if one of them is undefined."""
        return self._stepper.moves_of(state, pid)

    def snapshot(self, state: State) -> Snapshot:
        return self.layout.snapshot(state)

    def state_of(self, snapshot: Snapshot) -> State:
        """The inverse of `snapshot`."""
        state = self.layout.state_of(snapshot)
        return state if snapshot.holder is None else self._stepper.held_by(state, snapshot.holder, snapshot.timed_out)

    def sample_states(self, budget: int, starts: Iterable[State] = ()) -> Iterator[State]:
        """A repeatable sample of distinct states, within `budget` steps of `starts` or else of the initial states."""
        try:
            origins = list(starts) or list(self.initial_states())
        except EvaluationError:
            return iter(())
        return sample_states(self.defined_moves, origins, budget)

    def show(self, state: State) -> dict[str, Shown]:
        return self._views.of(state).shown()

    def changes(self, state: State, successor: State) -> list[Change]:
        return list(self._views.of(state).changes_to(self._views.of(successor)))

    def describe(self, state: State, move: Move) -> StepDescription:
        return self._narrator.describe(state, move)

    def shaped(self, trace: Trace, states: Sequence[State]) -> Trace:
        return trace

    def explain_stuck(self, state: State) -> list[str]:
        return self._narrator.explain_stuck(state)

    def idle_parts(self, keys: Collection[Hashable]) -> Sequence[str]:
        executed = {line for key in keys for line in lines_of(key)}
        return idle_lines(self.layout.program, executed.__contains__)
