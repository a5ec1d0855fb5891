"""Who may move: interleaving, atomic sequences, rendezvous and timeout.

The rules are those of the verifier that SPIN generates (Holzmann, The SPIN Model Checker, 2003, chapter 7). It makes
a rendezvous in two halves and backs out of an offer that nobody takes; here a handshake is one move of the sender.
Code is generated for a point when a process first gets there.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from verifier.core.errors import EvaluationError
from verifier.core.model import Move
from verifier.core.source import Location
from verifier.promela import program as p
from verifier.promela.calls import called_from
from verifier.promela.holding import asserted
from verifier.promela.interpreter.effects import Effects
from verifier.promela.interpreter.expressions import UNPACK, Expressions
from verifier.promela.interpreter.guards import Guards, Step
from verifier.promela.interpreter.layout import (
    HOLDER,
    PRIORITY,
    PROCESSES,
    TIMED_OUT,
    Layout,
    State,
    Values,
    holder_of,
    is_timed_out,
)
from verifier.promela.interpreter.runtime import Function, Namespace, fail
from verifier.promela.reads import everything_evaluated, system_values, traced_by

NO_PROCESS = -1  # the pid that evaluates a formula


def _with_holder(state: State, holder: int) -> State:
    values, frames, queues, kinds, _, last = state
    return values, frames, queues, kinds, holder, last


class Stepper:
    def __init__(self, layout: Layout) -> None:
        read = system_values(everything_evaluated(layout.program))
        self.keeps_last = "_last" in read
        self._reads_timeout = "timeout" in read
        self._layout = layout
        self._names = Namespace(layout, self.settled, self.handshakes, self.is_enabled, self.is_outranked, self.inspect)
        self._expressions = Expressions(layout, self._names)
        self._effects = Effects(layout, self._names, self._expressions, self.keeps_last)
        guards = Guards(layout, self._names, self._expressions, self._effects)
        self._steps_at = cache(guards.steps)
        self._receipts_at = cache(guards.receipts)
        self._is_ready_at = cache(guards.is_ready)
        self._announcement = cache(self._effects.announcement)
        self._asserted = cache(asserted)
        self._asking: set[int] = set()  # the processes whose `enabled` is being decided
        self.initial_state = cache(self._effects.initial_state)
        self.evaluator = cache(self._evaluator)
        self.message_reader = cache(self._message_reader)

    def moves(self, state: State) -> list[Move]:
        new = tuple.__new__  # several times faster than Move(...)
        moves: list[Move] = []
        for timeout in (0, 1) if self._reads_timeout and not state[HOLDER] else (int(is_timed_out(state)),):
            for pid, frame in self.candidates(state):
                try:
                    for effect, key in self._steps_at(frame[0])(state, pid, timeout):
                        moves.append(new(Move, (effect(state, pid, timeout), (pid, *key), True)))
                    if not moves and state[HOLDER] < 0:
                        fail("a d_step blocks after its first statement", self._layout.points[frame[0]][1].location)
                except EvaluationError as error:
                    name = self._layout.points[frame[0]][0].name
                    message = f"{error.message}, in a step of {name}({pid}){called_from(error.location)}"
                    raise EvaluationError(message, error.location) from None
            if moves:
                break
        return moves

    def moves_of(self, state: State, pid: int) -> list[Move]:
        if state[HOLDER]:
            return self.moves(state) if holder_of(state) == pid + 1 else []
        timeout = self.timeout(state)
        steps = self._steps_at(state[PROCESSES][pid][0])(state, pid, timeout)
        return [Move(effect(state, pid, timeout), (pid, *key)) for effect, key in steps]

    def take(self, state: State, key: Any) -> Move | None:
        """Evaluates no more than this move depends on, so that an error in another does not hide it."""
        pid, transition, *_ = key
        frames = state[PROCESSES]
        if not 0 <= pid < len(frames) or holder_of(state) not in (0, pid + 1):
            return None
        proctype, node = self._layout.points[frames[pid][0]]
        if not (transition in node.transitions if transition else node is proctype.end):
            return None
        timeout = self.timeout(state)
        for effect, rest in self._steps_at(frames[pid][0], transition)(state, pid, timeout):
            if rest == key[1:]:
                return Move(effect(state, pid, timeout), key)
        return None

    def keys(self, state: State) -> Iterator[Hashable]:
        """The keys of the executable moves, without those whose guards are undefined."""
        timeout = self.timeout(state)
        for pid, frame in self.candidates(state):
            transitions: Sequence[p.Transition | None] = self._layout.points[frame[0]][1].transitions
            for transition in transitions or [None]:
                try:
                    steps = self._steps_at(frame[0], transition)(state, pid, timeout)
                except EvaluationError:
                    continue
                yield from ((pid, *rest) for _, rest in steps)

    def movers(self, state: State) -> set[int]:
        """The pids that can start a move, be it an undefined one."""
        timeout = self.timeout(state)
        return {pid for pid, _ in self.candidates(state) if self._goes_on(state, pid, timeout)}

    def timeout(self, state: State) -> int:
        """A d_step keeps the value that it began with, and under a claim so does an atomic sequence."""
        if not self._reads_timeout or state[HOLDER]:
            return int(is_timed_out(state))
        return int(not any(self._goes_on(state, pid) for pid in range(len(state[PROCESSES]))))

    def settled(self, state: State, pid: int) -> State:
        """A process that blocks in an atomic sequence lets go of it."""
        return state if self._goes_on(state, pid, int(state[HOLDER] > TIMED_OUT)) else _with_holder(state, 0)

    def held_by(self, state: State, pid: int, timed_out: bool) -> State:
        holder = pid + 1 + TIMED_OUT * timed_out
        proctype, node = self._layout.points[state[PROCESSES][pid][0]]
        holds = {each.hold for source in proctype.nodes for each in source.transitions if each.target is node}
        if p.Hold.D_STEP in holds and p.Hold.ATOMIC not in holds:
            return _with_holder(state, -holder)
        return self.settled(_with_holder(state, holder), pid)

    def handshakes(
        self, state: State, sender: int, timeout: int, send: p.Transition, channel: int, message: Values
    ) -> list[Step]:
        if send.hold is p.Hold.D_STEP or (state[HOLDER] < 0 and holder_of(state) == sender + 1):
            raise EvaluationError("a d_step cannot send on a rendezvous channel", send.location)
        timeout = timeout and int(self._layout.runs_claim(state))
        return [
            (partial(self._shake, send, deliver, (receiver, timeout, message)), (send, receiver, receive))
            for receiver, frame in enumerate(state[PROCESSES])
            if receiver != sender and (receipts := self._receipts_at(frame[0]))
            for deliver, receive in receipts(state, receiver, timeout, channel, message)
        ]

    def is_outranked(self, state: State, priority: int, timeout: int) -> bool:
        higher = ((pid, frame) for pid, frame in enumerate(state[PROCESSES]) if frame[PRIORITY] > priority)
        return any(self._is_ready_at(frame[0])(state, pid, timeout) for pid, frame in higher)

    def is_enabled(self, state: State, pid: int, asker: int, timeout: int, location: Location) -> bool:
        if not 0 <= pid < len(state[PROCESSES]):
            return False
        if pid == asker or pid in self._asking:
            raise EvaluationError(f"whether process {pid} is enabled depends on itself", location)
        self._asking.add(pid)
        try:
            # SPIN's `enabled` does not look at a `provided` clause, and stops at the first option that can be taken.
            point = state[PROCESSES][pid][0]
            options: Sequence[p.Transition | None] = self._layout.points[point][1].transitions
            return any(self._steps_at(point, each, False)(state, pid, timeout) for each in options or [None])
        finally:
            self._asking.remove(pid)

    def inspect(self, state: State, asked: p.Inspection, number: int) -> int:
        if asked.part is p.Internal.ASSERTS:
            places = ((pid, *self._layout.points[frame[0]]) for pid, frame in enumerate(state[PROCESSES]))
            tests = ((pid, test) for pid, proctype, node in places for test in self._asserted(proctype).get(node, ()))
            return int(all(self.evaluator(test)(state, pid, 0) for pid, test in tests))
        return self._layout.internal(state, asked, number)

    def candidates(self, state: State) -> Iterable[tuple[int, Values]]:
        if holder := holder_of(state):
            return ((holder - 1, state[PROCESSES][holder - 1]),)
        return enumerate(state[PROCESSES])

    def _goes_on(self, state: State, pid: int, timeout: int = 0) -> bool:
        try:
            return bool(self._steps_at(state[PROCESSES][pid][0])(state, pid, timeout))
        except EvaluationError:
            return True  # into the error, which belongs to the step from this state

    def _shake(
        self,
        send: p.Transition,
        deliver: Function,
        receipt: tuple[int, int, Values],
        state: State,
        sender: int,
        timeout: int,
    ) -> State:
        values, frames = state[0], list(state[PROCESSES])
        if traced_by(send.statement):
            values = self._announcement(send.statement)(state, sender, timeout, receipt[2])
        frames[sender] = (self._layout.point_of[send.target], *frames[sender][1:])
        successor: State = deliver((values, tuple(frames), *state[2:]), *receipt)
        return successor

    def _reader(self, result: str) -> Function:
        return self._names.define("s, pid, t", [UNPACK, "l = ps[pid] if pid >= 0 else None", f"return {result}"])

    def _evaluator(self, expr: p.Expr) -> Function:
        """`(s, pid, t)` to the value."""
        return self._reader(self._expressions.value(expr).text)

    def _message_reader(self, statement: p.Send | p.Receive) -> Function:
        """`(s, pid, t)` to the index of the channel and the message that an executable statement passes."""
        channel, n = self._expressions.channel(statement.channel)
        if isinstance(statement, p.Send):
            return self._reader(f"{channel}, {self._effects.message(statement, n)}")
        return self._reader(f"{channel}, qs[{n}][{self._expressions.position(f'qs[{n}]', statement)} - 1]")
