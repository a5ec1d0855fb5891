"""Where everything is in a row, and the interpreter's states as rows. `kernel/program.py` has the plan.

A global variable that no statement changes is a constant, and is not in the row. Nor is one that never matters.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from verifier.core.errors import EvaluationError, Unsupported
from verifier.promela import program as p
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.interpreter.layout import State, Values, new_channels, size
from verifier.promela.native.kernel.channels import LENGTH_BYTES
from verifier.promela.native.kernel.program import HEADER, POINT_BYTES
from verifier.promela.native.usage import Usage

_HEADER = struct.Struct("=BBhBBB")
_LARGEST = 0xFFFF  # point, and length of a queue
_MOST_RESERVATIONS = 0xFF


def bytes_of(kind: p.Type) -> int:
    return 1 if kind.bits <= 8 else 2 if kind.bits <= 16 else 4


def format_of(kind: p.Type) -> str:
    letter = {1: "B", 2: "H", 4: "I"}[bytes_of(kind)]
    return letter.lower() if kind.signed else letter


@cache
def _packer(letters: str) -> struct.Struct:
    return struct.Struct(f"={letters}")


@lru_cache(4096)
def variable_packer(variable: p.Variable) -> struct.Struct:
    return _packer(f"{size(variable)}{format_of(variable.type)}")


def message_packer(kind: p.ChannelType) -> struct.Struct:
    return _packer("".join(map(format_of, kind.fields)))


class Part(NamedTuple):
    """The globals, or a frame."""

    variables: Sequence[p.Variable]  # those that are stored
    channels: Sequence[tuple[int, p.ChannelType]]  # with their offsets
    size: int


class Layout:
    def __init__(self, machine: PromelaMachine, usage: Usage) -> None:
        self._interpreted, self._usage = machine.layout, usage
        self.program, self.points = machine.layout.program, machine.layout.points
        program, capacities = self.program, [kind.capacity for kind in machine.layout.channel_types]
        if max([len(self.points), *capacities]) > _LARGEST or len(machine.layout.reservations) > _MOST_RESERVATIONS:
            raise Unsupported(f"machine code takes at most {_LARGEST:,} statements, or messages in a channel")
        self.constants: dict[p.Variable, Values] = {}
        self.starts: list[State] = []
        with suppress(EvaluationError):
            self.starts = list(machine.initial_states())
            first, *others = (machine.snapshot(state).globals for state in self.starts)
            unchanged = (each for each in program.globals if each not in usage.changed)
            self.constants = {each: first[each] for each in unchanged if all(x[each] == first[each] for x in others)}
        self.queue_header = LENGTH_BYTES + len(p.End) * bool(machine.layout.reservations)
        self.offsets: dict[p.Variable, int] = {}
        self.globals = self._placed(program.globals, program.setup, HEADER)
        self.frames = {each: self._placed(each.locals, each.setup, POINT_BYTES) for each in program.proctypes}

    def _placed(self, variables: Iterable[p.Variable], setup: Iterable[p.SetupStep], offset: int) -> Part:
        stored, channels = [each for each in variables if each in self._usage.stored and each not in self.constants], []
        for variable in stored:
            self.offsets[variable], offset = offset, offset + variable_packer(variable).size
        for new in new_channels(setup):
            channels.append((offset, new.type))
            offset += new.type.capacity and self.queue_header + new.type.capacity * message_packer(new.type).size
        return Part(stored, channels, offset)

    def rendezvous_channels(self, ref: p.Ref) -> frozenset[int]:
        """The numbers of the rendezvous channels that this may name."""
        numbers = self.constants.get(ref.variable, range(p.MAX_CHANNELS + 1)) if self.program.has_rendezvous else ()
        buffered = {number for number, (_, kind) in enumerate(self.globals.channels, 1) if kind.capacity}
        return frozenset(numbers) - buffered

    def encoded(self, state: State) -> bytes:
        interpreted, (values, frames, queues, kinds, holder, last) = self._interpreted, state
        parts = [self.frames[self.points[frame[0]][0]] for frame in frames]
        row = bytearray(self.globals.size + sum(part.size for part in parts))
        refused = values[interpreted.refused_at] if interpreted.reservations else 0
        _HEADER.pack_into(row, 0, len(frames), len(kinds), holder, last, interpreted.runs_claim(state), refused)
        self._pack(row, 0, self.globals.variables, values)
        base, channels = self.globals.size, list(self.globals.channels)
        for frame, part in zip(frames, parts, strict=True):
            live = self._usage.live[self.points[frame[0]][1]]
            _packer("H").pack_into(row, base, frame[0])
            self._pack(row, base, filter(live.__contains__, part.variables), frame)
            channels += [(base + offset, kind) for offset, kind in part.channels]
            base += part.size
        for index, ((at, kind), queue) in enumerate(zip(channels, queues, strict=True)):
            if kind.capacity:
                owners = values[interpreted.owners_from + len(p.End) * index :][: self.queue_header - LENGTH_BYTES]
                content = _packer("H").pack(len(queue)) + bytes(owners)
                content += b"".join(message_packer(kind).pack(*message) for message in queue)
                row[at : at + len(content)] = content
        return bytes(row)

    def _pack(self, row: bytearray, base: int, variables: Iterable[p.Variable], values: Values) -> None:
        for variable in variables:
            start = self._interpreted.offsets[variable]
            variable_packer(variable).pack_into(
                row, base + self.offsets[variable], *values[start : start + size(variable)]
            )

    def decoded(self, row: bytes) -> State:
        interpreted = self._interpreted
        count, _, holder, last, has_claim, refused = _HEADER.unpack_from(row)
        values = self._unpacked(row, 0, self.program.globals) + interpreted.after_globals(has_claim, refused)
        base, channels, frames, queues = self.globals.size, list(self.globals.channels), [], []
        for _ in range(count):
            (point,) = _packer("H").unpack_from(row, base)
            proctype = self.points[point][0]
            frames.append((point, *self._unpacked(row, base, proctype.locals)))
            channels += [(base + offset, kind) for offset, kind in self.frames[proctype].channels]
            base += self.frames[proctype].size
        for at, kind in channels:
            header = row[at : at + self.queue_header] if kind.capacity else bytes(self.queue_header)
            packer, first = message_packer(kind), at + self.queue_header
            length = _packer("H").unpack_from(header)[0]
            queues.append(tuple(packer.unpack_from(row, first + index * packer.size) for index in range(length)))
            values += tuple(header[LENGTH_BYTES:])
        kinds = bytes(interpreted.channel_types.index(kind) for _, kind in channels)
        return values, tuple(frames), tuple(queues), kinds, holder, last

    def _unpacked(self, row: bytes, base: int, variables: Iterable[p.Variable]) -> Values:
        values: list[int] = []
        for variable in variables:
            if variable in self.offsets:
                values += variable_packer(variable).unpack_from(row, base + self.offsets[variable])
            else:
                values += self.constants.get(variable) or [0] * size(variable)
        return tuple(values)
