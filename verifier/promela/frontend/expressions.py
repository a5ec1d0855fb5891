"""Promela's expressions, parsed and resolved in one pass."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from verifier.core.errors import InputError, Unsupported
from verifier.core.spelling import suggestion
from verifier.promela import program as p
from verifier.promela.frontend.mistakes import FOREIGN_WORDS, for_operand
from verifier.promela.frontend.operators import OperatorParser, character_code
from verifier.promela.frontend.scopes import KEYWORDS, PREDEFINED, Frame, Message, Model, Use, take_name
from verifier.promela.frontend.storage import Place
from verifier.promela.frontend.tokens import Cursor, Token, span

T = TypeVar("T")

_TRUTH = {"true": 1, "skip": 1, "false": 0}
_CHANNEL_QUERIES = ("len", "empty", "nempty", "full", "nfull")
MISPLACED_RUN = "`run` inside an expression is not supported; write it as a statement, or assign its result"


class ExpressionParser(OperatorParser):
    def __init__(self, cursor: Cursor, model: Model, frame: Frame) -> None:
        super().__init__(cursor, model.limits)
        self.model = model
        self.frame = frame
        self.lines_separate = not frame.is_global

    def continues(self) -> bool:
        """In a body and outside brackets, a new line starts a new statement if it can."""
        token = self.cursor.token
        return not (token.starts_line and self.lines_separate and token.text in ("-", "!", "!!", "("))

    @contextmanager
    def enclosed(self, opening: str = "(", closing: str = ")") -> Iterator[None]:
        outside, self.lines_separate = self.lines_separate, False
        with self.limits.nested(self.cursor.expect(opening).location):
            yield
        self.cursor.expect(closing)
        self.lines_separate = outside

    def operand(self) -> p.Expr:
        cursor, token = self.cursor, self.cursor.token
        text, location = token.text, token.location
        if text == "(":
            with self.enclosed():
                return self.parenthesised()
        if (value := self._literal(token)) is not None:
            return p.Constant(cursor.take().location, value)
        if text in PREDEFINED:
            if text == "_pid" and self.frame.is_global:
                raise InputError("`_pid` has a value only inside a process", location)
            return p.Predefined(cursor.take().location, text)
        if cursor.accept(*_CHANNEL_QUERIES):
            with self.enclosed():
                return p.ChannelQuery(location, text, self.channel(self.place()))
        if text == "get_priority" and not self.model.priority:
            raise InputError("the model gives no process a priority", location)
        if text == "_priority" and not self.find(text):
            raise InputError("`_priority` has a value only inside a process; write `get_priority(pid)`", location)
        if cursor.accept("enabled", "pc_value", "get_priority"):
            if text == "pc_value":
                self.model.pc_values.append(location)
            with self.enclosed():
                return p.ProcessQuery(location, text, self.inner())
        if text == "run":
            raise Unsupported(MISPLACED_RUN, location)
        if not token.is_word or text in KEYWORDS:
            raise cursor.unexpected("an expression", for_operand(cursor))
        if text in self.model.proctypes and not self.find(text):
            return self.remote(self.model.proctypes[text])
        return self.value_of(self.place())

    def parenthesised(self) -> p.Expr:
        inner = self.expression()
        if not self.cursor.accept("->"):
            return inner
        then = self.expression()
        self.cursor.expect(":")
        return p.Conditional(inner.location, inner, then, self.expression())

    def _literal(self, token: Token) -> int | None:
        text = token.text
        if text.isdigit() and text.isascii():
            if len(text) > 20 or int(text) >= 2**32:
                raise InputError("this number does not fit in 32 bits", token.location)
            return (int(text) + 2**31) % 2**32 - 2**31
        return _TRUTH.get(text, self.model.mtype_values.get(text, character_code(text)))

    def value_of(self, place: Place) -> p.Expr:
        """The place itself, or a poll of it."""
        if self.cursor.token.text not in ("?", "??") or self.cursor.peek().text != "[":
            return place.ref()
        channel, anywhere = self.channel(place), self.cursor.take().text == "??"
        with self.enclosed("[", "]"):
            return p.Poll(place.location, channel, self.fields(channel, self.pattern, Use.POLL), anywhere)

    def find(self, name: str) -> Place | None:
        return self.frame.find(name) or self.model.globals.find(name)

    def place(self) -> Place:
        name = take_name(self.cursor)
        if whole := self.find(name.text):
            return self._select(whole, name)
        model = self.model
        if name.text in model.mtype_values:
            raise InputError(f"`{name.text}` is an mtype constant, but a variable is needed here", name.location)
        if name.text in self.frame.declared:
            where = self.frame.declared[name.text].location
            raise InputError(
                f"`{name.text}` is known only inside the block that declares it, at {where}", name.location
            )
        known = [*self.frame.declared, *model.globals.declared, *model.mtype_values, *model.inlines, *model.structures]
        example = f"inline {name.text}() {{ ... }}" if self.cursor.token.text == "(" else f"byte {name.text}"
        hint = suggestion(name.text, [*known, *model.proctypes]) or f"; declare it first, as in `{example}`"
        raise InputError(FOREIGN_WORDS.get(name.text, f"`{name.text}` is not declared{hint}"), name.location)

    def _select(self, place: Place, name: Token) -> Place:
        cursor = self.cursor
        while True:
            location = span(name.location, cursor.peek(-1).location)
            place = Place(place.declarator, place.variables, location, place.path, place.indices, place.is_indexed)
            if cursor.token.text == "[":
                if place.declarator.length is None and (cursor.peek().text, cursor.peek(2).text) == ("0", "]"):
                    for _ in "[0]":  # SPIN takes a scalar for an array of one
                        cursor.take()
                    continue
                if not place.is_array:
                    problem = "has only one index" if place.is_indexed else "is not an array"
                    raise InputError(f"`{place.declarator.name}` {problem}", location)
                with self.enclosed("[", "]"):
                    place = place.at(self.inner())
            elif cursor.accept("."):
                place.require_index()
                if not place.structure:
                    raise InputError(f"`{place.declarator.name}` is not a structure", location)
                field, fields = take_name(cursor), place.structure.fields
                if field.text not in fields:
                    hint = suggestion(field.text, fields)
                    raise InputError(f"`{place.structure.name}` has no field `{field.text}`{hint}", field.location)
                place = place.field(fields[field.text])
            else:
                return place

    def inner(self) -> p.Expr:
        """An index or an argument, which is a number even within a temporal formula."""
        return self.plain(self.expression())

    def plain(self, expr: p.Expr) -> p.Expr:
        return expr

    def channel(self, place: Place) -> p.Ref:
        ref = place.ref()
        if ref.variable.type.name != "chan":
            raise InputError(f"`{place.declarator.name}` is not a channel", place.location)
        return ref

    def remote(self, process: p.Proctype) -> p.Expr:
        cursor, name, pid = self.cursor, self.cursor.take(), None
        if cursor.token.text == "[":
            with self.enclosed("[", "]"):
                pid = self.inner()
        if cursor.accept("@"):
            return self.at_place(name, process, pid)
        if not cursor.accept(":"):
            raise cursor.unexpected(f"`@label` or `:variable` after the proctype `{name.text}`")
        if process not in self.model.frames:
            raise InputError(f"the variables of `{name.text}` cannot be read before it is declared", name.location)
        local, declared = self.local_name(), self.model.frames[process].declared
        if local.text not in declared:
            hint = suggestion(local.text, declared)
            raise InputError(f"`{name.text}` has no variable `{local.text}`{hint}", local.location)
        place = self._select(declared[local.text], local).ref()
        return p.RemoteVariable(span(name.location, place.location), process, pid, place)

    def at_place(self, name: Token, process: p.Proctype, pid: p.Expr | None) -> p.Expr:
        label = take_name(self.cursor)
        reference = p.RemoteLabel(span(name.location, label.location), process, pid, label.text)
        self.model.remote_labels.append(reference)
        return reference

    def local_name(self) -> Token:
        return take_name(self.cursor)

    def fields(self, channel: p.Ref, item: Callable[[], list[T]], use: Use) -> tuple[T, ...]:
        fields = self.field_list(item)
        self.model.messages.append(Message(channel, len(fields), use))
        return tuple(fields)

    def field_list(self, item: Callable[[], list[T]]) -> list[T]:
        """`a, b, c` or `a(b, c)`."""
        fields = [field for each in self.cursor.separated(item) for field in each]
        if self.cursor.token.text == "(" and self.continues():
            with self.enclosed():
                fields += self.field_list(item)
        return fields

    def argument(self) -> list[p.Expr]:
        """An expression, or every value of a structure."""
        if not self.find(self.cursor.token.text):
            return [self.inner()]
        start, place = self.cursor.position, self.place()
        return [*self.values(place)] if place.structure else [self.plain(self.extend(self.value_of(place), start, 1))]

    def pattern(self) -> list[p.Pattern]:
        cursor = self.cursor
        if cursor.accept("_"):
            return [None]
        if cursor.accept("eval"):
            with self.enclosed():
                return [p.Match(value) for values in cursor.separated(self.argument) for value in values]
        if cursor.token.text == "(":
            with self.enclosed():
                return self.field_list(self.pattern)
        if cursor.token.text == "-" or self._literal(cursor.token) is not None:
            value = self.unary()
            if not isinstance(value, p.Constant):
                raise InputError("to match a field against an expression, write `eval(...)`", value.location)
            return [p.Match(value)]
        if cursor.token.text in PREDEFINED:
            text = cursor.token.text
            raise InputError(f"cannot receive into `{text}`; to match it, write `eval({text})`", cursor.token.location)
        return [*self.targets(self.place())]

    def values(self, place: Place) -> list[p.Ref]:
        """One for a basic variable, and all those of a structure."""
        place.require_index()
        refs = place.refs()
        self.limits.spend(len(refs) - 1, place.location)
        return refs

    def targets(self, place: Place) -> list[p.Ref]:
        refs = self.values(place)
        self.model.written.update(ref.variable for ref in refs)
        return refs
