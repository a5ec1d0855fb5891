"""Where everything is in a state.

A state is a plain tuple, since millions are built and hashed:

    GLOBALS    the elements of the global variables. Then whether a claim runs, if there are two searches. Then, if
               the program has `xr` or `xs`, the one that was last refused and the owners of each channel's two ends
    PROCESSES  by pid: the process's point (its node, numbered across the program), then the elements of its locals
    QUEUES     by channel number - 1: the messages, oldest first
    KINDS      by channel number - 1: an index into `Layout.channel_types`
    HOLDER     0, or pid + 1 of the only process that may move: positive in an atomic sequence, negative in a d_step,
               and further from 0 by TIMED_OUT while `timeout` stays true
    LAST       `_last`, or 0 if nothing reads it
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import prod
from typing import Final, NamedTuple

from verifier.promela.program import (
    ChannelType,
    End,
    Inspection,
    Internal,
    NewChannel,
    Node,
    Proctype,
    Program,
    SetupStep,
    Variable,
)
from verifier.promela.reservations import reservations
from verifier.promela.searches import Searches

Values = tuple[int, ...]
Queue = tuple[Values, ...]
State = tuple[Values, tuple[Values, ...], tuple[Queue, ...], bytes, int, int]
PROCESSES: Final = 1
HOLDER: Final = 4
TIMED_OUT: Final = 256
PRIORITY: Final = 1  # in the frame of a process, if the program has priorities


class ProcessView(NamedTuple):
    proctype: Proctype
    node: Node
    locals: Mapping[Variable, Values]


class ChannelView(NamedTuple):
    type: ChannelType
    messages: Sequence[Values]
    owners: Values  # by End: 0, or the pid + 1 that has reserved it; empty if the program reserves none


class Snapshot(NamedTuple):
    globals: Mapping[Variable, Values]  # the elements in row-major order
    processes: Sequence[ProcessView]  # by pid
    channels: Sequence[ChannelView]  # by number - 1
    holder: int | None  # the pid of the only process that may move
    timed_out: bool  # whether `timeout` stays true for the holder
    last: int
    has_claim: bool
    refused: int  # 0, or 1 + the index of an `xr` or `xs` that was refused


def holder_of(state: State) -> int:
    """The pid + 1 of the only process that may move, or 0."""
    return abs(state[HOLDER]) % TIMED_OUT


def is_timed_out(state: State) -> bool:
    """Whether `timeout` stays true for that process."""
    return abs(state[HOLDER]) > TIMED_OUT


def size(variable: Variable) -> int:
    return prod(variable.dimensions)


def new_channels(setup: Iterable[SetupStep]) -> list[NewChannel]:
    return [part for part in setup if isinstance(part, NewChannel)]


def _joined(variables: Iterable[Variable], values: Mapping[Variable, Values]) -> Values:
    return tuple(element for variable in variables for element in values[variable])


class Layout:
    def __init__(self, program: Program, searches: Searches) -> None:
        self.program, self.searches = program, searches
        self.reservations = reservations(program)
        self.offsets: dict[Variable, int] = {}
        self.global_size = self._place(program.globals, 0)
        # Source for whether a claim runs.
        self.has_claim = f"g[{self.global_size}]" if len(searches) > 1 else str(int(searches[0]))
        self.refused_at = self.global_size + (len(searches) > 1)
        self.owners_from = self.refused_at + 1
        self.frame_sizes = {proctype: self._place(proctype.locals, 1) for proctype in program.proctypes}
        self.points = [(proctype, node) for proctype in program.proctypes for node in proctype.nodes]
        self.point_of = {node: point for point, (_, node) in enumerate(self.points)}
        setups = [program.setup, *(proctype.setup for proctype in program.proctypes)]
        self.channel_types = list(dict.fromkeys(new.type for setup in setups for new in new_channels(setup)))
        self._process_view = lru_cache(4096)(self._viewed)  # a step changes few frames

    def points_of(self, proctype: Proctype) -> frozenset[int]:
        return frozenset(self.point_of[node] for node in proctype.nodes)

    def points_labelled(self, prefix: str) -> frozenset[int]:
        return frozenset(point for node, point in self.point_of.items() if node.has_label(prefix))

    def snapshot(self, state: State) -> Snapshot:
        values, frames, queues, kinds, _, last = state
        processes = list(map(self._process_view, frames))
        owners = values[self.owners_from :]
        channels = [
            ChannelView(self.channel_types[kind], queue, owners[len(End) * index : len(End) * (index + 1)])
            for index, (kind, queue) in enumerate(zip(kinds, queues, strict=True))
        ]
        holder, timed_out = holder_of(state) - 1 if state[HOLDER] else None, is_timed_out(state)
        variables = self._split(self.program.globals, values)
        refused = values[self.refused_at] if self.reservations else 0
        return Snapshot(variables, processes, channels, holder, timed_out, last, self.runs_claim(state), refused)

    def pieces(self, state: State) -> tuple[Hashable, tuple[Hashable, ...]]:
        """What tells how many pieces the state has, and those: each global value, process and queue."""
        values, frames, queues, kinds, *_ = state
        return (len(frames), kinds), (*values, *frames, *queues)

    def _viewed(self, frame: Values) -> ProcessView:
        proctype, node = self.points[frame[0]]
        return ProcessView(proctype, node, self._split(proctype.locals, frame))

    def runs_claim(self, state: State) -> bool:
        return bool(state[0][self.global_size]) if len(self.searches) > 1 else self.searches[0]

    def internal(self, state: State, asked: Inspection, channel: int) -> int:
        values, queues = state[0], state[2]
        match asked.part, asked.numbers:
            case Internal.ATOMIC, _:
                return holder_of(state)
            case Internal.TIMED_OUT, _:
                return int(is_timed_out(state))
            case Internal.CLAIM, _:
                return int(self.runs_claim(state))
            case Internal.REFUSED, _ if self.reservations:
                return values[self.refused_at]
            case _ if not 0 < channel <= len(queues):
                return 0
            case Internal.LENGTH, _:
                return len(queues[channel - 1])
            case Internal.FIELD, (position, field):
                with suppress(IndexError):
                    return queues[channel - 1][position][field]
            case Internal.OWNER, (end,) if self.reservations and end < len(End):
                return values[self.owners_from + len(End) * (channel - 1) + end]
        return 0

    def state_of(self, snapshot: Snapshot) -> State:
        """With no holder."""
        frames = tuple(
            (self.point_of[node], *_joined(proctype.locals, values)) for proctype, node, values in snapshot.processes
        )
        queues = tuple(tuple(map(tuple, channel.messages)) for channel in snapshot.channels)
        kinds = bytes(self.channel_types.index(channel.type) for channel in snapshot.channels)
        owners = (owner for channel in snapshot.channels for owner in channel.owners)
        rest = self.after_globals(snapshot.has_claim, snapshot.refused)
        values = (*_joined(self.program.globals, snapshot.globals), *rest, *owners)
        return values, frames, queues, kinds, 0, snapshot.last

    def after_globals(self, has_claim: bool, refused: int = 0) -> Values:
        """What a state stores between its global variables and the owners."""
        return (int(has_claim),) * (len(self.searches) > 1) + (refused,) * bool(self.reservations)

    def _place(self, variables: Iterable[Variable], offset: int) -> int:
        for variable in variables:
            self.offsets[variable] = offset
            offset += size(variable)
        return offset

    def _split(self, variables: Iterable[Variable], values: Values) -> dict[Variable, Values]:
        return {each: values[(start := self.offsets[each]) : start + size(each)] for each in variables}
