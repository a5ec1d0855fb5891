"""A value as flat facts, such as that a set has a certain record. Their arguments are numbers and members of sorts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from verifier.parametric.inference.formulas import INTEGERS, Sort
from verifier.tla.display import format_value, is_field, selector
from verifier.tla.values import Function, Value, ordered, pairs_of

LONGEST_TUPLE = 4  # that is one member of a set, or one key

Pattern: TypeAlias = tuple[str | Sort, ...]  # a value as TLA+, with a gap for each argument
Arguments: TypeAlias = tuple[Hashable, ...]


class Kind(Enum):
    SUBJECT = auto()  # a variable, a constant or a definition
    AT = auto()  # the value at a key
    SOME = auto()  # a member that has a set or a function inside; the pattern is about its other parts
    IS = auto()
    HAS = auto()  # a member
    HAS_KEY = auto()
    LENGTH = auto()

    __hash__ = object.__hash__


class Step(NamedTuple):
    kind: Kind
    pattern: Pattern = ()


Path: TypeAlias = tuple[Step, ...]


class Fact(NamedTuple):
    path: Path
    arguments: Arguments


class Facts:
    """Those of one instance, by number."""

    def __init__(self, sort_of: Mapping[Value, Sort], names: Mapping[Value, str], member: str) -> None:
        """`names` are for model values, and `member` is an unused name."""
        self._sort_of, self._names, self.member = sort_of, names, member
        self.all: list[Fact] = []
        self.domains: dict[Path, set[frozenset[tuple[Pattern, Arguments]]]] = defaultdict(set)
        self._numbers: dict[Fact, int] = {}
        self._of_value: dict[tuple[Path, Arguments, Value], tuple[int, ...]] = {}
        self._of_member: dict[tuple[Path, Arguments], dict[Value, tuple[int, ...]]] = defaultdict(dict)

    @property
    def numbers(self) -> set[int]:
        return {each for fact in self.all for each in fact.arguments if type(each) is int}

    def of(self, path: Path, value: Value, arguments: Arguments = ()) -> tuple[int, ...]:
        if (found := self._of_value.get(key := (path, arguments, value))) is None:
            found = self._of_value[key] = tuple(self._within(path, value, arguments))
        return found

    def _fact(self, path: Path, step: Step, arguments: Arguments) -> int:
        if (fact := Fact((*path, step), arguments)) not in self._numbers:
            self._numbers[fact] = len(self.all)
            self.all.append(fact)
        return self._numbers[fact]

    def _within(self, path: Path, value: Value, arguments: Arguments) -> Iterator[int]:
        if isinstance(value, frozenset):
            known = self._of_member[path, arguments]
            for member in value:
                if member not in known:
                    known[member] = tuple(self._as_member(path, member, arguments))
                yield from known[member]
        elif isinstance(value, tuple | Function):
            entries = {flat: item for key, item in pairs_of(value).items() if (flat := self._flat(key))}
            self.domains[path].add(frozenset(entries))
            if isinstance(value, tuple):
                yield self._fact(path, Step(Kind.LENGTH, (INTEGERS,)), (*arguments, len(value)))
            for (pattern, own), item in entries.items():
                yield self._fact(path, Step(Kind.HAS_KEY, pattern), arguments + own)
                yield from self.of((*path, Step(Kind.AT, pattern)), item, arguments + own)
        elif flat := self._flat(value):
            yield self._fact(path, Step(Kind.IS, flat[0]), arguments + flat[1])

    def _as_member(self, path: Path, member: Value, arguments: Arguments) -> Iterator[int]:
        if flat := self._flat(member):
            yield self._fact(path, Step(Kind.HAS, flat[0]), arguments + flat[1])
        elif _is_record(member) and not any(each.kind is Kind.SOME for each in path):
            assert isinstance(member, tuple | Function)
            fields = {key: self._flat(item) for key, item in _in_order(member)}
            # A tag comes first, since it tells which other fields there are.
            flats = sorted(((key, x) for key, x in fields.items() if x), key=lambda field: len(field[1][1]))
            tests = (x for key, (own, _) in flats for x in (f" /\\ {self.member}{selector(key)} = ", *own))
            step, arguments = Step(Kind.SOME, tuple(tests)), arguments + tuple(x for _, (_, own) in flats for x in own)
            yield self._fact(path, step, arguments)
            for key in (key for key, flat in fields.items() if not flat):
                yield from self.of((*path, step, Step(Kind.AT, (format_value(key),))), pairs_of(member)[key], arguments)

    def _flat(self, value: Value) -> tuple[Pattern, Arguments] | None:
        """The pattern of a value that is a fixed number of scalars."""
        if type(value) is int or value in self._sort_of:
            return (self._sort_of.get(value, INTEGERS),), (value,)
        if not isinstance(value, frozenset | tuple | Function):
            return (self._names.get(value) or format_value(value),), ()
        if not isinstance(value, tuple | Function) or not _is_record(value):
            return None
        pattern: list[str | Sort] = []
        arguments: list[Hashable] = []
        for key, item in _in_order(value):
            if not (flat := self._flat(item)):
                return None
            pattern += [", " * bool(pattern) + f"{key} |-> " * isinstance(key, str), *flat[0]]
            arguments += flat[1]
        return (("<<", *pattern, ">>") if isinstance(value, tuple) else ("[", *pattern, "]")), tuple(arguments)


def _is_record(value: Value) -> bool:
    if isinstance(value, tuple):
        return len(value) <= LONGEST_TUPLE
    return isinstance(value, Function) and all(map(is_field, value.pairs))


def _in_order(value: tuple[Value, ...] | Function) -> list[tuple[Value, Value]]:
    """Strings first, as people write a record's tag."""
    pairs = pairs_of(value)
    keys = ordered(pairs)
    return [(key, pairs[key]) for key in sorted(keys, key=lambda key: type(key) is str and type(pairs[key]) is not str)]
