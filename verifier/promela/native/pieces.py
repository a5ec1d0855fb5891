"""Small pieces of generated code. Many share one routine, since LLVM takes longer over a routine than over a piece."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from verifier.kernel import threads
from verifier.kernel.assembler import Operand, Register, Routine
from verifier.kernel.machine_code import ModelCode, model_assembler
from verifier.kernel.memory import Memory
from verifier.promela import program as p
from verifier.promela.native.kernel.program import Piece

_GROUP = 32


class Context(NamedTuple):
    """What a piece is given."""

    state: Register
    frame: Register
    process: Register
    undefined: str  # the label at which it fails


def form_of(part: object) -> Hashable:
    """Equal for statements and expressions that differ only in where they are written."""
    if isinstance(part, tuple):
        return tuple(map(form_of, part))
    if isinstance(part, p.Expr | p.Match | p.Statement):
        return (type(part).__name__, *(form_of(value) for name, value in vars(part).items() if name != "location"))
    return part


class Pieces:
    def __init__(self, memory: Memory) -> None:
        self._memory, self.out = memory, model_assembler()
        self._pieces: dict[Hashable, Piece] = {}
        self._writers: list[tuple[Piece, Callable[[Context], Operand | None]]] = []

    def add(self, key: Hashable, write: Callable[[Context], Operand | None]) -> int:
        """The address of a piece, which can be run once all are loaded. Those with equal keys are one."""
        if key not in self._pieces:
            self._pieces[key] = self._memory.new(Piece)
            self._writers.append((self._pieces[key], write))
        return self._pieces[key].address

    def loaded(self) -> ModelCode:
        groups = [self._writers[first : first + _GROUP] for first in range(0, len(self._writers), _GROUP)]
        routines = [self._routine([write for _, write in group]) for group in groups]
        code = ModelCode(self.out)
        for group, address in zip(groups, map(code.address, routines), strict=True):
            for number, (piece, _) in enumerate(group):
                piece.set(code=address, number=number)
        return code

    def _routine(self, writers: list[Callable[[Context], Operand | None]]) -> Routine:
        out = self.out
        with out.routine(4) as routine:
            routine.is_exported, (number, state, frame, process) = True, routine.parameters
            context, labels = Context(state, frame, process, out.label()), [out.label() for _ in writers]
            out.switch(number, labels)
            for label, write in zip(labels, writers, strict=True):
                out.place(label)
                out.leave(write(context) or 0)
            out.place(context.undefined)
            out.call(threads.give_up)
        return routine
