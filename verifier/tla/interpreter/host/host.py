"""The state behind the operations: what was read, the registers, and what a search tells of itself."""

from __future__ import annotations

import re
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from random import Random
from typing import TYPE_CHECKING, Any, NoReturn, cast

from verifier.core.errors import EvaluationError, LocatedError, Unsupported
from verifier.core.model import State
from verifier.core.properties import Census
from verifier.core.results import Premise
from verifier.tla.display import abbreviated, format_value
from verifier.tla.interpreter import runtime
from verifier.tla.interpreter.host.operations import OPERATIONS, Effect
from verifier.tla.interpreter.lazy import LazyFunction, LazySet
from verifier.tla.specification import Specification
from verifier.tla.values import Function, ModelValue, Value, function

if TYPE_CHECKING:
    from verifier.tla.interpreter.host.draws import Draws
    from verifier.tla.interpreter.host.inputs import Inputs

_INTEGER = re.compile(r"[-+]?[0-9]{1,4000}")
_NOT_HERE = "{} works only in the specification, and in what its configuration lists"
_METHODS = {name: attrgetter(operation.method) for name, operation in OPERATIONS.items()}
_SUBJECTS = {Effect.RANDOM: "a random choice", Effect.READ: "TLCGet", Effect.WRITE: "TLCSet"}


def is_register(key: Value) -> bool:
    return (type(key) is int and key >= 0) or (isinstance(key, str) and key.startswith("s:"))


class _Everything(LazySet):
    def has(self, value: Value, compare: object) -> bool:
        return True


class Host:
    """An operation whose effect is not `permitted` raises Unsupported, since no verdict would name what it rests on."""

    def __init__(self, specification: Specification) -> None:
        self._specification, self._order, self._started = specification, specification.order, time.monotonic()
        self.permitted = Effect.FIXED | Effect.OUTPUT
        self.registers: dict[Value, Value] = {}
        self.model_values = {atom.name: atom for atom in specification.atoms if isinstance(atom, ModelValue)}
        self.printed: list[str] = []
        self.entries: list[tuple[Value, Value, Value]] = []  # the name of a log, an index, and what is there
        # Whoever searches or shows a run sets those of these that it knows.
        self.census: Callable[[], Census] | None = None
        self.states_so_far: Callable[[], Sequence[State]] | None = None
        self._level, self._action = 0, cast("Value | None", None)

    @cached_property
    def inputs(self) -> Inputs:
        from verifier.tla.interpreter.host.inputs import Inputs

        return Inputs(self._specification)

    @cached_property
    def draws(self) -> Draws:
        from verifier.tla.interpreter.host.draws import Draws

        return Draws()

    @property
    def premises(self) -> list[Premise]:
        return self.inputs.premises if "inputs" in vars(self) else []

    @property
    def warnings(self) -> list[str]:
        return self.inputs.warnings if "inputs" in vars(self) else []

    def perform(self, name: str, *operands: Any) -> Any:
        if (effect := OPERATIONS[name].effect) not in self.permitted:
            raise Unsupported(_NOT_HERE.format(_SUBJECTS.get(effect, "a question about the search")))
        return _METHODS[name](self)(*operands)

    @contextmanager
    def lent(self) -> Iterator[Host]:
        """Permits everything, for an evaluation that is no part of a search and must leave no mark on one."""
        before, random = dict(vars(self)), self.draws.random
        self.permitted, self.registers, self.draws.random = ~Effect.NONE, dict(self.registers), Random(0)
        try:
            yield self
        finally:
            vars(self).update(before)
            self.draws.random = random

    def enter(self, level: int, states_so_far: Callable[[], Sequence[State]], action: Value) -> None:
        """Says which state of a run is being shown."""
        self._level, self.states_so_far, self._action = level, states_so_far, action

    # Values

    def everything(self) -> LazySet:
        return _Everything()

    def fingerprint(self, value: Value) -> int:
        """TLC's hash differs from run to run, so any will do."""
        return zlib.crc32(format_value(value).encode()) - 2**31

    def integer_of(self, text: Value) -> int:
        if isinstance(text, str) and _INTEGER.fullmatch(text):
            return int(text)
        runtime.mismatch(text, "a string of digits")

    def model_value(self, name: Value) -> Value:
        if not isinstance(name, str):
            runtime.mismatch(name, "a string")
        if name not in self.model_values:
            self._order.meet(name)
            self.model_values[name] = ModelValue(name, len(self.model_values))
        return self.model_values[name]

    def json_text(self, value: Value) -> Value:
        from verifier.tla.interpreter.host.json_values import to_data, to_text

        return to_text(to_data(value, self._order))

    def json_array(self, value: Value) -> Value:
        is_record = isinstance(value, Function) and all(type(key) is str for key in value.pairs)
        is_array = isinstance(value, tuple | frozenset | Function) and not is_record
        return self.json_text(value) if is_array else runtime.mismatch(value, "a sequence or a set")

    def json_object(self, value: Value) -> Value:
        if isinstance(value, tuple):
            return self.json_text(Function(dict(enumerate(value))))
        return self.json_text(value) if isinstance(value, Function) else runtime.mismatch(value, "a function")

    def refuse_command(self) -> NoReturn:
        raise Unsupported("this would run a command, which a model may never do")

    def print(self, value: Callable[[], Value]) -> bool:
        try:
            self.printed.append(format_value(value()))
        except LocatedError as problem:  # a search would not have met it
            self.printed.append(f"(cannot be printed: {problem.message})")
        return True

    def note_entry(self, name: Value, log: Value | LazyFunction, index: Value) -> Value:
        entry = runtime.apply(log, index)
        if type(log) is tuple:
            self.entries.append((name, index, entry))
        return entry

    # Registers

    def is_set(self, key: Value) -> bool:
        return self._checked(key) in self.registers

    def register(self, key: Value) -> Value:
        if not self.is_set(key):
            raise EvaluationError(f"TLCGet({abbreviated(key)}) comes before any TLCSet of that register")
        return self.registers[key]

    def set_register(self, key: Value, value: Value) -> bool:
        self.registers[self._checked(key)] = value
        return True

    def all_registers(self) -> Value:
        """TLC gives the value of each of its workers, and this search has one."""
        return function({key: (value,) for key, value in self.registers.items() if type(key) is int})

    def _checked(self, key: Value) -> Value:
        if isinstance(key, str) and not is_register(key):
            raise Unsupported(f"the register {abbreviated(key)} is not supported here")
        return key if is_register(key) else runtime.mismatch(key, "a natural number")

    # The search

    def level(self) -> int:
        """In a search, a counter has taken this operation's place."""
        return self._level

    def time(self) -> int:
        return int(time.time())

    def run(self) -> Value:
        if self.states_so_far is None:
            raise Unsupported("there is no run here for `Trace` to stand for")
        names = [variable.name for variable in self._specification.variables]  # without the counter of levels
        return tuple(Function(dict(zip(names, state, strict=False))) for state in self.states_so_far())

    def statistic(self, key: Value) -> Value:
        if key == "action" and self._action is not None:
            return self._action
        known: dict[Value, Value] = {"duration": int(time.monotonic() - self._started)}
        if self.census:
            known.update(self.census()._asdict().items())
            known["stats"] = Function(known | {"worker": 0})
        if key not in known:
            raise Unsupported(f"TLCGet({abbreviated(key)}) is not supported here")
        return known[key]
