"""How the interpreter's states and moves correspond to a system's assignments and steps."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any

from verifier.core.model import Move, State
from verifier.core.system import System
from verifier.core.walk import Assignment, Evaluation
from verifier.promela.compiler.encoding import Encoding
from verifier.promela.compiler.guess import Seat, seats_of
from verifier.promela.compiler.layout import Cell, Process
from verifier.promela.compiler.steps import Reason, Route, Stage
from verifier.promela.interpreter import ChannelView, ProcessView, PromelaMachine, Snapshot


class States:
    def __init__(self, encoding: Encoding, system: System, machine: PromelaMachine) -> None:
        self._encoding, self._layout, self._machine = encoding, encoding.layout, machine
        self._variables = system.variables

    def decoded(self, assignment: Assignment) -> State:
        """Only for a system that leaves out none of the program's data."""
        layout, evaluate = self._layout, Evaluation(assignment)

        def read(cells: Sequence[Cell]) -> tuple[int, ...]:
            return tuple(evaluate(cell.value) for cell in cells)

        alive = {
            each: list(each.codes)[code - 1] for each in layout.processes.values() if (code := evaluate(each.pc.value))
        }
        holder, timed_out, last, has_claim, refused = read(
            [layout.holder, layout.timed_out, layout.last, layout.claim, layout.refused]
        )
        snapshot = Snapshot(
            {variable: read(cells) for variable, cells in layout.globals.items()},
            [
                ProcessView(each.seat.proctype, node, {v: read(c) for v, c in each.locals.items()})
                for each, node in alive.items()
            ],
            [
                ChannelView(
                    each.type,
                    [read(message) for message in each.messages[: evaluate(each.length.value)]],
                    read(each.owners),
                )
                for each in layout.channels
                if each.owner is None or each.owner in alive
            ],
            holder - 1 if holder else None,
            bool(timed_out),
            last,
            bool(has_claim),
            refused,
        )
        return self._machine.state_of(snapshot)

    def encoded(self, state: State) -> Assignment | None:
        """None if a process, a resting place or a value is one that the system has no room for."""
        snapshot = self._machine.snapshot(state)
        present = self._present(snapshot)
        if present is None or (snapshot.holder is not None and not self._encoding.interrupted_at):
            return None
        assignment = dict(self._at_rest)
        for cell, value in self._contents(snapshot, present):
            if cell.is_stored:
                if (code := cell.code(value)) is None:
                    return None
                if cell.variable in assignment:
                    assignment[cell.variable] = code
        return assignment

    def settled(self, state: State, move: Move | None, random: Random) -> State:
        """Raises EvaluationError. Removals that the system leaves out are taken as soon as they can be."""
        if move is not None:
            state = self._end_of_step(state, move, random)
        while not self._encoding.detail.removes_processes and (removal := self._removal(state)):
            state = removal.state
        return state

    def _end_of_step(self, start: State, move: Move, random: Random) -> State:
        key: Any = move.key
        seats = self._seats(self._machine.snapshot(start))
        stage: Stage | None = None
        # Processes that can have the same pid share a move's key, so a handshake may have several commands.
        routes = self._routes.get((seats[key[0]], key), ())
        route = next((each for each in routes if not each or each[None, key].process.seat in seats), {})
        while stage := route.get((stage, move.key)):
            has_let_go = stage.reason is not Reason.PRIVATE and self._machine.is_visible(move.state)
            moves = [] if has_let_go else self._machine.moves_of(move.state, stage.process.seat.pid)
            if not moves:
                break
            move = random.choice(moves)
        return move.state

    def _removal(self, state: State) -> Move | None:
        return self._machine.take(state, (len(self._machine.snapshot(state).processes) - 1, None))

    @cached_property
    def _routes(self) -> dict[tuple[Seat, Hashable], list[Route]]:
        routes: dict[tuple[Seat, Hashable], list[Route]] = {}
        for draft in self._encoding.drafts:
            for _, key in draft.trail[:1]:
                routes.setdefault((draft.process.seat, key), []).append(draft.route)
        return routes

    @cached_property
    def _at_rest(self) -> Assignment:
        return {variable: int(variable.lo) for variable in self._variables}

    def _seats(self, snapshot: Snapshot) -> list[Seat]:
        return seats_of(self._encoding.program, (each.proctype for each in snapshot.processes))

    def _present(self, snapshot: Snapshot) -> dict[Process, ProcessView] | None:
        processes = self._layout.processes
        views = dict(zip(self._seats(snapshot), snapshot.processes, strict=True))
        if not self._encoding.detail.removes_processes:
            for seat in self._encoding.guess.initial_seats[len(views) :]:
                assert seat.proctype.end
                views[seat] = ProcessView(seat.proctype, seat.proctype.end, {})
        if any(seat not in processes or view.node not in processes[seat].codes for seat, view in views.items()):
            return None
        return {processes[seat]: view for seat, view in views.items()}

    def _contents(self, snapshot: Snapshot, present: dict[Process, ProcessView]) -> Iterator[tuple[Cell, int]]:
        """The cells that are in use, with their values."""
        layout = self._layout
        yield layout.holder, 0 if snapshot.holder is None else snapshot.holder + 1
        yield layout.timed_out, int(snapshot.timed_out)
        yield layout.claim, int(snapshot.has_claim)
        yield layout.refused, snapshot.refused
        if layout.last.variable in self._at_rest:
            yield layout.last, snapshot.last
        for variable, values in snapshot.globals.items():
            yield from zip(layout.globals[variable], values, strict=True)
        for process, view in present.items():
            yield process.pc, process.codes[view.node]
            for variable in self._encoding.guess.live[view.node] & view.locals.keys():
                yield from zip(process.locals[variable], view.locals[variable], strict=True)
        channels = (each for each in layout.channels if each.owner is None or each.owner in present)
        for channel, contents in zip(channels, snapshot.channels, strict=True):
            yield channel.length, len(contents.messages)
            yield from zip(channel.owners, contents.owners, strict=True)
            for cells, message in zip(channel.messages, contents.messages, strict=False):
                yield from zip(cells, message, strict=True)
