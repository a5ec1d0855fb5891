"""Between the interpreter's values and words, and what machine code asks Python to compute."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from verifier.core.errors import LocatedError
from verifier.kernel.runtime import Runtime, Trouble
from verifier.kernel.threads import UNSURE
from verifier.tla.display import format_value
from verifier.tla.interpreter import runtime as interpreted
from verifier.tla.interpreter.comparing import Strict
from verifier.tla.kinds import Kinds
from verifier.tla.native.kernel import words
from verifier.tla.native.kernel.words import FOREIGN, NUMBER_SHIFT, SEQUENCE_TAG, SET_TAG
from verifier.tla.outsiders import Outsider
from verifier.tla.specification import Specification
from verifier.tla.values import FALSE, TRUE, Function, ModelValue, Value

SMALL_INTEGERS = range(-(1 << 30), 1 << 30)
_MOST_FOREIGN = 1 << 25
_MOST_REMEMBERED = 100_000  # compound values, in each direction


def _atom(sort: int, number: int) -> int:
    return number << NUMBER_SHIFT | sort << 2 | 2


def _of_integers(function: Callable[[int, int], object], a: Value, b: Value) -> object:
    if type(a) is not int or type(b) is not int:
        raise Trouble(UNSURE)
    return function(a, b)


def _subsequence(text: Value, first: Value, last: Value) -> object:
    return _of_integers(partial(interpreted.subsequence, text), first, last)


class Codec:
    def __init__(self, specification: Specification, runtime: Runtime) -> None:
        self._runtime, self.order = runtime, specification.order
        self._kinds, self._strict = Kinds(self.order), Strict(self.order)
        self.model_values = self.order.ordered(each for each in specification.atoms if type(each) is ModelValue)
        self._words: dict[Value, int] = {FALSE: words.FALSE, TRUE: words.TRUE}
        self._words |= {each: _atom(words.MODEL_VALUE, number) for number, each in enumerate(self.model_values)}
        self._words |= {text: _atom(words.STRING, rank) for text, rank in self.order.ranks.items()}
        self._atoms = {word: value for value, word in self._words.items()}
        self._encoded: dict[Value, int] = {}
        self._decoded: dict[int, Value] = {}
        self._layout = lru_cache(maxsize=1 << 10)(self._keys_in_order)  # a log has many records of few forms
        self._has_outsider = False
        self.outsiders: list[Outsider] = []  # by the numbers that machine code knows them by
        letters = bytes(isinstance(each, ModelValue) and each.letter is not None for each in self.model_values)
        self.tables = runtime.memory.new(words.Model, service=runtime.service(self._answer), is_thorough=any(letters))
        self.tables.set(letters=runtime.memory.holding(letters), is_permuted=runtime.memory.block(len(letters)))
        runtime.configure(model=self.tables.address)
        arithmetic = {
            words.ADD: operator.add,
            words.SUBTRACT: operator.sub,
            words.MULTIPLY: operator.mul,
            words.DIVIDE: interpreted.divide,
            words.MODULO: interpreted.modulo,
            words.POWER: interpreted.power,
        }
        self._operators: dict[int, Callable[..., Any]] = {
            **{request: partial(_of_integers, function) for request, function in arithmetic.items()},
            words.LENGTH: interpreted.length,
            words.CONCATENATE: interpreted.concatenate,
            words.TAIL: interpreted.tail,
            words.SUBSEQUENCE: _subsequence,
            words.TO_STRING: partial(format_value, order=self.order),
            words.OUTSIDER_OF: lambda number, parts: self.outsiders[number].value(*map(self._as_set, parts)),
        }

    def encode(self, value: Value) -> int:
        """Raises Trouble if the heap is full while other threads run."""
        if type(value) is int and value in SMALL_INTEGERS:
            return 2 * value + 1
        if not isinstance(value, frozenset | tuple | Function):
            return self._words.get(value) or self._foreign(value)
        if value not in self._encoded:
            if len(self._encoded) > _MOST_REMEMBERED:
                self._encoded.clear()
            self._encoded[value] = self._vector(value)
        return self._encoded[value]

    def packed(self, values: Iterable[Value]) -> bytes:
        return array("i", map(self.encode, values)).tobytes()

    def _vector(self, value: frozenset[Value] | tuple[Value, ...] | Function) -> int:
        if isinstance(value, tuple):
            return self._runtime.interned(self.packed(value), SEQUENCE_TAG)
        if isinstance(value, Function):
            ordered, keys = self._layout(tuple(value.pairs))
            return self._runtime.interned(self.packed(map(value.pairs.__getitem__, ordered)), keys)
        try:
            self._strict.sortable(value)
        except LocatedError:
            self.tables.is_thorough = True
        return self._runtime.interned(self.packed(self.order.members(value)), SET_TAG)

    def _keys_in_order(self, keys: tuple[Value, ...]) -> tuple[list[Value], int]:
        return self.order.members(frozenset(keys)), self.encode(frozenset(keys))

    def _foreign(self, value: Value) -> int:
        if len(self._atoms) >= _MOST_FOREIGN:
            raise MemoryError
        sort = words.INTEGER if type(value) is int else words.STRING
        if isinstance(value, ModelValue):
            sort = words.MODEL_VALUE if value.avoids is None else words.OUTSIDER
            self.tables.is_thorough |= self._has_outsider or value.avoids is None
            self._has_outsider = True
        word = self._words[value] = _atom(sort, len(self._atoms)) | FOREIGN
        self._atoms[word] = value
        return word

    def decode(self, word: int) -> Value:
        if word & 3:
            return word >> 1 if word & 1 else self._atoms[word]
        if word not in self._decoded:
            if len(self._decoded) > _MOST_REMEMBERED:
                self._decoded.clear()
            tag, items = self._runtime.vector(word)
            values = map(self.decode, items)
            if tag in (SET_TAG, SEQUENCE_TAG):
                self._decoded[word] = frozenset(values) if tag == SET_TAG else tuple(values)
            else:
                keys = map(self.decode, self._runtime.vector(tag)[1])
                self._decoded[word] = Function(dict(zip(keys, values, strict=True)))
        return self._decoded[word]

    def learned(self) -> dict[str, Any]:
        from verifier.tla.native.saved_values import value_json

        atoms = [[word, value_json(value)] for word, value in self._atoms.items()]
        return {"atoms": atoms, "order": list(self.order.ranks), "is_thorough": self.tables.is_thorough}

    def relearn(self, learned: dict[str, Any]) -> bool:
        """Gives each foreign atom its word again. Returns whether all atoms have the saved words and order."""
        from verifier.tla.native.saved_values import value_from

        for _, saved in learned["atoms"][len(self._atoms) :]:
            self._foreign(value_from(saved))
        for text in learned["order"][len(self.order.ranks) :]:
            self.order.key(text)  # the first string that a run makes brings the others into the order
        self.tables.is_thorough |= learned["is_thorough"]
        now = self.learned()
        return bool(now["atoms"] == learned["atoms"] and now["order"] == learned["order"])

    @staticmethod
    def _as_set(value: Value) -> frozenset[Value]:
        if not isinstance(value, frozenset):
            raise Trouble(UNSURE)
        return value

    def _answer(self, request: int, *arguments: int) -> int:
        values = [self.decode(word) for word in arguments if word]
        try:
            match request:
                case words.COMPARE if self._kinds.clash(*values):
                    raise Trouble(UNSURE)
                case words.COMPARE:
                    return -1 if self.order.key(values[0]) < self.order.key(values[1]) else 1
                case words.IS_RECORD:
                    return values[0] in self.order.records
                case words.LESS:
                    return bool(_of_integers(operator.lt, *values))
            return self.encode(self._operators[request](*values))
        except LocatedError:
            raise Trouble(UNSURE) from None
