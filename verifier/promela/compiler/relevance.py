"""The data that can affect a verdict. The rest is not stored.

This reads the text rather than the terms: those are simplified under guessed ranges, which hides what they
depend on, and a guess is only checked for data that is stored.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from math import prod

from verifier.promela import program as p
from verifier.promela.compiler.survey import statements_of
from verifier.promela.reads import about_the_trace, subexpressions, written


def _is_plain(part: object) -> bool:
    """Whether it is always defined, and reads nothing but variables."""
    if isinstance(part, p.Ref):
        limits = zip(part.indices, part.variable.dimensions, strict=True)
        return all(isinstance(index, p.Constant) and 0 <= index.value < size for index, size in limits)
    if isinstance(part, p.Binary) and part.operator in ("/", "%"):
        return isinstance(part.right, p.Constant) and part.right.value != 0
    return isinstance(part, p.Constant | p.Unary | p.Binary | p.Conditional | p.Predefined)


class Relevance:
    """Its items are variables, and fields of channels by the variable that declares them."""

    def __init__(self, program: p.Program, atoms: Iterable[p.Expr], checks_asserts: bool) -> None:
        statements = list(statements_of(program))
        self._declared = {each.place.variable for each in statements if isinstance(each, p.NewChannel)}
        watchers = (*atoms, *about_the_trace(program), *(proctype.provided for proctype in program.proctypes))
        self._is_aliased = any(self._copies_a_channel(each) for each in (*statements, *watchers))
        self._needed: set[Hashable] = set()
        self._sources: dict[Hashable, set[Hashable]] = {}
        self._need(watchers)
        for statement in statements:
            self._read(statement, checks_asserts)
        todo = list(self._needed)
        while todo:
            fresh = self._sources.get(todo.pop(), set()) - self._needed
            self._needed |= fresh
            todo += fresh

    def has_variable(self, variable: p.Variable) -> bool:
        return variable in self._needed

    def has_field(self, declared_as: p.Variable, index: int) -> bool:
        return self._field(declared_as, index) in self._needed

    def _copies_a_channel(self, statement: object) -> bool:
        """Whether a channel variable may come to mean anything but what it was declared as."""
        channels = (
            part.channel for part in subexpressions([statement]) if isinstance(part, p.Send | p.Receive | p.Poll)
        )
        if any(channel.variable not in self._declared for channel in channels):
            return True
        return any(place.variable in self._declared for place in written(statement))

    def _field(self, channel: p.Variable, index: int) -> Hashable:
        return None if self._is_aliased else channel, index

    def _need(self, root: object) -> None:
        for part in subexpressions([root]):
            if isinstance(part, p.Ref):
                self._needed.add(part.variable)
            elif isinstance(part, p.Poll):
                self._need_matched(part)

    def _need_matched(self, receive: p.Poll | p.Receive) -> None:
        for index, pattern in enumerate(receive.patterns):
            if isinstance(pattern, p.Match):
                self._needed.add(self._field(receive.channel.variable, index))
                self._need(pattern)

    def _flow(self, value: p.Expr, target: Hashable) -> None:
        inside = list(subexpressions([value]))
        # An element's index decides whether reading it is defined, but its value does not.
        indices = [part.indices for part in inside if isinstance(part, p.Ref)]
        self._need(tuple(indices))
        is_guarded = any(isinstance(x, p.Conditional) or getattr(x, "operator", "") in ("&&", "||") for x in inside)
        if any(not _is_plain(part) and (is_guarded or not isinstance(part, p.Ref)) for part in inside):
            self._need(value)
        self._sources.setdefault(target, set()).update(part.variable for part in inside if isinstance(part, p.Ref))

    def _read(self, statement: object, checks_asserts: bool) -> None:
        self._need(tuple(place.indices for place in written(statement)))
        if isinstance(statement, p.Send | p.Receive) and statement.traced:
            self._need(statement.traced)
            passed = (part.field for part in subexpressions([statement.traced]) if isinstance(part, p.Passed))
            self._needed.update(self._field(statement.channel.variable, index) for index in passed)
        match statement:
            case p.SetPriority():
                self._need(statement)
            case p.Condition():
                self._need(statement.test)
            case p.Reserve():
                self._need(statement.channel)
            case p.Assert():
                self._flow(statement.test, "asserts")
                self._needed |= {"asserts"} if checks_asserts else set()
            case p.Print():
                for argument in statement.arguments:
                    self._flow(argument, None)
            case p.Assign():
                for place, value in statement.parts:
                    self._flow(value, place.variable)
            case p.Send():
                self._need(statement.channel)
                fields = [self._field(statement.channel.variable, index) for index in range(len(statement.values))]
                for field, value in zip(fields, statement.values, strict=True):
                    self._flow(value, field)
                self._needed.update(fields if statement.is_sorted else ())
            case p.Receive():
                self._need(statement.channel)
                self._need_matched(statement)
                for index, pattern in enumerate(statement.patterns):
                    if isinstance(pattern, p.Ref):
                        field = self._field(statement.channel.variable, index)
                        self._sources.setdefault(pattern.variable, set()).add(field)
            case p.Run():
                elements = (each for each in statement.process.parameters for _ in range(prod(each.dimensions)))
                for parameter, value in zip(elements, statement.arguments, strict=True):
                    self._flow(value, parameter)
