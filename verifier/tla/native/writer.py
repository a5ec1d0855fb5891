"""Code under construction: constants are folded, nothing is computed twice on one path, and routines get memos."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from verifier.core.errors import Unsupported
from verifier.kernel import memos, tables, threads
from verifier.kernel.assembler import Operand, Register, Routine
from verifier.kernel.language import Kernel
from verifier.kernel.machine_code import code_of, model_assembler
from verifier.kernel.runtime import MOST_SITES, Runtime, Trouble, address_in
from verifier.tla.native.kernel import lazy, words

_GATHERED = 6  # words that one call pushes


def _padded(operands: Sequence[Operand], count: int) -> list[Operand]:
    return [*operands, *[0] * (count - len(operands))]


class Writer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.out = runtime, model_assembler()
        self.known: dict[Hashable, Any] = {}  # what has been computed on every path to here
        self.sites = memos.FIRST_FICKLE_SITE
        self.closures: list[Routine] = []
        self._folded: dict[Hashable, int | None] = {}

    def pure(self, function: Kernel, *operands: Operand) -> Operand:
        """A call whose result depends on its operands alone."""
        key = (function, *operands)
        if key not in self.known:
            folded = self._fold(key, function, *operands) if all(type(each) is int for each in operands) else None
            if folded is not None:
                return folded
            self.known[key] = self.out.call(function, *operands)
        result: Operand = self.known[key]
        return result

    def _fold(self, key: Hashable, function: Kernel, *numbers: Any) -> int | None:
        """None if it fails or raises a doubt, which it must then do wherever it is evaluated."""
        if key not in self._folded:
            doubts = self._runtime.own.doubts
            try:
                result = self._runtime.call(function, *numbers)
                self._folded[key] = result if self._runtime.own.doubts == doubts else None
            except Trouble:
                self._folded[key] = None
        return self._folded[key]

    def assembled(self, finish: Kernel, operands: Sequence[Operand], argument: Operand = 0) -> Operand:
        """Pushes the operands, and calls a function that takes their address and one more argument."""
        key = (finish, argument, *operands)
        if key not in self.known:
            if numbers := [each for each in (argument, *operands) if isinstance(each, int)]:
                content = array("i", numbers[1:]).tobytes()
                is_constant = len(numbers) == len(operands) + 1
                call = (words.finish_copy, code_of(finish), address_in(content), len(content), argument)
                if is_constant and (folded := self._fold(key, *call)) is not None:
                    return folded
            self.known[key] = self._finished(finish, operands, argument)
        result: Operand = self.known[key]
        return result

    def _finished(self, finish: Kernel, operands: Sequence[Operand], argument: Operand) -> Register:
        groups = [operands[first : first + _GATHERED] for first in range(0, len(operands) or 1, _GATHERED)]
        starts = [self.out.call(words.gather, len(group), *_padded(group, _GATHERED)) for group in groups]
        return self.out.call(finish, starts[0], argument)

    def refusal(self) -> Register:
        """A state that gets here is left to the interpreter."""
        return self.out.call(threads.give_up)

    def same(self, a: Operand, b: Operand) -> Operand:
        if a is b or (isinstance(a, int) and isinstance(b, int)):
            return int(a == b)
        return self.out.compare("eq", a, b)

    def negated(self, truth: Operand) -> Operand:
        return 1 - truth if isinstance(truth, int) else self.out.compare("eq", truth, 0)

    # Control

    @contextmanager
    def branch(self) -> Iterator[None]:
        """Code that is not on every path to what follows."""
        size = len(self.known)
        yield
        while len(self.known) > size:
            self.known.popitem()

    @contextmanager
    def skippable(self) -> Iterator[str]:
        """Yields a label at the end of the code."""
        end = self.out.label()
        with self.branch():
            yield end
        self.out.place(end)

    @contextmanager
    def counting(self, first: Operand, last: Operand, step: int, predicate: str) -> Iterator[Register]:
        """A loop, which goes on while the comparison of its counter with `last` is true."""
        out = self.out
        counter, head = out.cell(first), out.label()
        out.place(head)
        with self.skippable() as end:
            number = out.get(counter)
            out.jump_if(out.compare(predicate, number, last), end, truth=False)
            out.put(counter, out.binary("add", number, step))
            yield number
            out.jump(head)

    # Routines

    @contextmanager
    def routine(self, arity: int = 0, known: dict[Hashable, Any] | None = None) -> Iterator[Routine]:
        """`known` must hold wherever the routine will be called."""
        saved, self.known = self.known, {} if known is None else known
        with self.out.routine(arity) as routine, self.branch():
            yield routine
        self.known = saved

    @contextmanager
    def remembered(self, arity: int = 0, known: dict[Hashable, Any] | None = None) -> Iterator[Routine]:
        """A routine with a memo, whose key is all that it reads. It must end with `give`."""
        out, self.sites = self.out, self.sites + 1
        if self.sites >= MOST_SITES:
            raise Unsupported("the model is too large for machine code")
        with self.routine(arity, known) as routine:
            found = out.later(partial(self._recall, routine, self.sites - 1))
            with self.skippable() as end:
                out.jump_if(out.compare("eq", found, memos.MISSING), end)
                out.leave(found)
            yield routine

    def give(self, result: Operand) -> None:
        self.out.leave(self.out.call(memos.remember, result))

    def _recall(self, routine: Routine, site: int) -> Operand:
        out, keys = self.out, [*routine.parameters, *routine.needs]
        if len(keys) <= 2:
            return out.call(memos.recall2, site, *_padded(keys, 2))
        if len(keys) <= 6:
            return out.call(memos.recall6, site, *_padded(keys, 6))
        if len(keys) <= 14:
            padded = _padded(keys, 14)
            return out.call(memos.recall14, site, out.call(memos.start_key, *padded[:8]), *padded[8:])
        return out.call(memos.recall_nothing)

    def closure(self, write: Callable[[Register, Register], Operand]) -> Operand:
        """A closure whose code `write` gives, from the lazy value that owns it and an argument."""
        with self.routine(2, self.known) as routine:
            routine.is_exported, (owner, argument) = True, routine.parameters
            routine.unpack = partial(self.out.call, lazy.captured, owner)
            self.out.leave(write(owner, argument))
        self.closures.append(routine)
        self.out.current.callees[routine] = None
        number = len(self.closures) - 1

        def packed() -> Operand:
            read = [each for each in routine.needs if each.recipe]
            return self._finished(tables.finish, [number, *routine.captured, *read], lazy.CLOSURE)

        return self.out.later(packed)
