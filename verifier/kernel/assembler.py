"""LLVM IR under construction. Both the kernel language and the front ends write through this.

Every value is a 64-bit integer. A routine may use the registers of the routines around it: they become extra
parameters once the whole module is known (lambda lifting). No text of a model enters the IR.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple, TypeAlias

from verifier.kernel.language import I64, Kernel, View


class Register:
    """A value that never changes. One with a `recipe` is computed afresh in each routine that uses it."""

    __slots__ = ("flag", "name", "owner", "recipe")

    def __init__(self, name: str, owner: Routine | None, recipe: Callable[[], Operand] | None = None) -> None:
        self.name, self.owner, self.recipe = name, owner, recipe
        self.flag = ""  # for a comparison, the name of its one bit


Operand: TypeAlias = "int | Register"
Lines: TypeAlias = "list[str | Lines]"


class Cell(NamedTuple):
    """A variable of one routine."""

    name: str


class Routine:
    def __init__(self, name: str) -> None:
        self.name, self.is_exported, self.attributes = name, False, ""
        self.parameters: list[Register] = []
        self.entry: Lines = []
        self.body: Lines = []
        self.needs: dict[Register, None] = {}  # registers from outside, and in the end those of its callees too
        self.callees: dict[Routine, None] = {}
        self.computed: dict[Register, Operand] = {}  # by their recipes
        # If this is set, it gives the captured registers by their position, and they are no parameters.
        self.unpack: Callable[[int], Operand] | None = None

    @property
    def captured(self) -> list[Register]:
        return [register for register in self.needs if not register.recipe]


OWN = Register("%own", None)  # the address of the thread's own structure, which every function takes first


def _flattened(lines: Lines, into: list[str]) -> None:
    for line in lines:
        if isinstance(line, str):
            into.append(line)
        else:
            _flattened(line, into)


class Assembler:
    def __init__(self, reference: Callable[[Kernel], str]) -> None:
        """`reference` gives the IR that points to a kernel function."""
        self._reference = reference
        self.routines: dict[Routine, None] = {}
        self.current = Routine("")
        self._lines: Lines = []
        self._is_open = True  # the last block has no terminator yet
        self._numbers = count()
        self._later: list[tuple[Routine, Lines, Callable[[], object]]] = []

    # Routines

    @contextmanager
    def routine(self, arity: int = 0, name: str = "") -> Iterator[Routine]:
        """Writes another routine, and then goes on with this one. If its code does not return, it gives 0."""
        routine = Routine(name or f"f{next(self._numbers)}")
        routine.parameters = [Register(f"%v{next(self._numbers)}", routine) for _ in range(arity)]
        self.routines[routine] = None
        with self._at(routine, routine.body):
            yield routine
            if self._is_open:
                self.leave(0)

    @contextmanager
    def _at(self, routine: Routine, lines: Lines) -> Iterator[None]:
        saved = self.current, self._lines, self._is_open
        self.current, self._lines, self._is_open = routine, lines, True
        try:
            yield
        finally:
            self.current, self._lines, self._is_open = saved

    def call(self, function: Kernel, *arguments: Operand) -> Register:
        return self.value(self.call_text(self._reference(function), arguments))

    def call_text(self, callee: str, arguments: Sequence[Operand]) -> str:
        return f"call i64 {callee}(i64 %own{''.join([', i64 ' + self.text(each) for each in arguments])})"

    def enter(self, routine: Routine, *arguments: Operand) -> Register:
        """Calls a routine of this module."""
        self.current.callees[routine] = None
        for argument in arguments:
            self.text(argument)
        result = self._register()
        self._postpone(
            lambda: self.write(f"{result.name} = {self.call_text(f'@{routine.name}', [*arguments, *routine.captured])}")
        )
        return result

    def later(self, write: Callable[[], Operand]) -> Register:
        """Leaves room here for code without branches, which is written when every routine's needs are known."""
        result = self._register()
        self._postpone(lambda: self._name(result, write()))
        return result

    def _postpone(self, write: Callable[[], object]) -> None:
        lines: Lines = []
        self.write(lines)
        self._later.append((self.current, lines, write))

    def _name(self, register: Register, operand: Operand) -> None:
        self.write(f"{register.name} = add i64 {self.text(operand)}, 0")

    # Values

    def recomputed(self, recipe: Callable[[], Operand]) -> Register:
        return Register(f"%v{next(self._numbers)}", None, recipe)

    def text(self, operand: Operand) -> str:
        if isinstance(operand, int):
            return str(int(operand))
        routine = self.current
        if operand.owner is not routine and operand is not OWN:
            if self._lines is not routine.entry:  # what a recipe itself uses is no need of the routine
                routine.needs[operand] = None
            if operand.recipe:
                if operand not in routine.computed:
                    with self._at(routine, routine.entry):
                        routine.computed[operand] = operand.recipe()
                return self.text(routine.computed[operand])
        return operand.name

    def write(self, line: str | Lines) -> None:
        if not self._is_open:
            self.place(self.label())
        self._lines.append(line)

    def _register(self) -> Register:
        return Register(f"%v{next(self._numbers)}", self.current)

    def value(self, instruction: str) -> Register:
        """The result of an instruction. It is an operand only if its type is i64."""
        result = self._register()
        self.write(f"{result.name} = {instruction}")
        return result

    def binary(self, opcode: str, a: Operand, b: Operand) -> Register:
        return self.value(f"{opcode} i64 {self.text(a)}, {self.text(b)}")

    def compare(self, predicate: str, a: Operand, b: Operand) -> Register:
        """1 or 0."""
        flag = self.value(f"icmp {predicate} i64 {self.text(a)}, {self.text(b)}").name
        result = self.value(f"zext i1 {flag} to i64")
        result.flag = flag
        return result

    def select(self, condition: Operand, yes: Operand, no: Operand) -> Register:
        return self.value(f"select i1 {self._flag(condition)}, i64 {self.text(yes)}, i64 {self.text(no)}")

    def _flag(self, condition: Operand) -> str:
        if isinstance(condition, Register) and condition.flag and condition.owner is self.current:
            return condition.flag
        return self.value(f"icmp ne i64 {self.text(condition)}, 0").name

    def pointer(self, address: Operand, offset: int = 0) -> str:
        return self.value(
            f"inttoptr i64 {self.text(self.binary('add', address, offset) if offset else address)} to ptr"
        ).name

    def load(self, view: View, address: Operand, offset: int = 0, metadata: str = "") -> Register:
        loaded = self.value(f"load {view.type}, ptr {self.pointer(address, offset)}, align 1{metadata}")
        if view is I64:
            return loaded
        return self.value(f"{'sext' if view.is_signed else 'zext'} {view.type} {loaded.name} to i64")

    def store(self, view: View, address: Operand, offset: int, value: Operand, metadata: str = "") -> None:
        text = self.text(value)
        if view is not I64:
            text = self.value(f"trunc i64 {text} to {view.type}").name
        self.write(f"store {view.type} {text}, ptr {self.pointer(address, offset)}, align 1{metadata}")

    def cell(self, initial: Operand | None = None) -> Cell:
        cell = Cell(f"%c{next(self._numbers)}")
        self.current.entry.append(f"{cell.name} = alloca i64")
        if initial is not None:
            self.put(cell, initial)
        return cell

    def put(self, cell: Cell, value: Operand) -> None:
        self.write(f"store i64 {self.text(value)}, ptr {cell.name}")

    def get(self, cell: Cell) -> Register:
        return self.value(f"load i64, ptr {cell.name}")

    # Control

    def label(self) -> str:
        return f"b{next(self._numbers)}"

    def place(self, label: str) -> None:
        """Starts a block. The code before it runs on into it."""
        self.jump(label)
        self._lines.append(f"{label}:")
        self._is_open = True

    def end_block(self, terminator: str) -> None:
        self.write(terminator)
        self._is_open = False

    def jump(self, label: str) -> None:
        if self._is_open:
            self.end_block(f"br label %{label}")

    def branch(self, condition: Operand, yes: str, no: str) -> None:
        self.end_block(f"br i1 {self._flag(condition)}, label %{yes}, label %{no}")

    def jump_if(self, condition: Operand, label: str, truth: bool = True) -> None:
        """Goes to the label if the condition has this truth, and otherwise runs on."""
        if isinstance(condition, Register) or bool(condition) == truth:
            onward = self.label()
            self.branch(condition, *((label, onward) if truth else (onward, label)))
            self.place(onward)

    def switch(self, number: Operand, labels: Sequence[str]) -> None:
        """Goes to the label with this index."""
        cases = " ".join(f"i64 {index}, label %{label}" for index, label in enumerate(labels))
        self.end_block(f"switch i64 {self.text(number)}, label %{labels[0]} [{cases}]")

    def leave(self, value: Operand) -> None:
        self.end_block(f"ret i64 {self.text(value)}")

    # The whole

    def module(self) -> str:
        """The IR of all the routines. Nothing can be added afterwards."""
        self._spread_needs()
        for routine, lines, write in self._later:
            with self._at(routine, lines):
                write()
        texts: list[str] = []
        for routine in self.routines:
            parameters = [OWN, *routine.parameters]
            if routine.unpack:
                with self._at(routine, routine.entry):
                    for position, register in enumerate(routine.captured):
                        self._name(register, routine.unpack(position))
            else:
                parameters += routine.captured
            listed = ", ".join(f"i64 {each.name}" for each in parameters)
            linkage = "" if routine.is_exported else "internal"
            texts.append(f"define {linkage} i64 @{routine.name}({listed}) nounwind {routine.attributes} {{")
            _flattened([routine.entry, routine.body, "}"], texts)
        return "\n".join(texts)

    def _spread_needs(self) -> None:
        has_grown = True
        while has_grown:
            has_grown = False
            for routine in reversed(self.routines):  # a callee is usually begun after its caller
                size = len(routine.needs)
                for callee in routine.callees:
                    routine.needs.update({each: None for each in callee.needs if each.owner is not routine})
                has_grown |= len(routine.needs) > size
