"""Declarations of variables, typedefs and mtypes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verifier.core.errors import InputError
from verifier.core.source import remark_at
from verifier.core.spelling import suggestion
from verifier.promela.frontend.expressions import ExpressionParser
from verifier.promela.frontend.operators import constant_value
from verifier.promela.frontend.scopes import check_size, take_name
from verifier.promela.frontend.storage import BASIC_TYPES, Declarator, Structure, message_fields, widened
from verifier.promela.frontend.tokens import Token
from verifier.promela.program import ChannelType, Expr, Ref, Type

MAX_MTYPES = 255
_VISIBILITIES = ("hidden", "show", "local")


class DeclarationParser(ExpressionParser):
    def starts_declaration(self, token: Token) -> bool:
        return token.text in BASIC_TYPES or token.text in _VISIBILITIES or token.text in self.model.structures

    def declarators(self) -> Iterator[Declarator]:
        """One by one, because each may use those before it."""
        cursor = self.cursor
        is_hidden = cursor.token.text == "hidden"
        cursor.accept(*_VISIBILITIES)
        declared = self._type()
        while True:
            declarator = self._declarator(declared)
            if is_hidden:
                self.model.notes.append(
                    remark_at(
                        declarator.location,
                        f"`{declarator.name}` is hidden, but is checked as an ordinary variable; "
                        "SPIN may differ if a step reads what an earlier step left in it",
                    )
                )
            yield declarator
            if not cursor.accept(",") or self.starts_declaration(cursor.token):
                return

    def constant(self) -> int:
        """A size. As in SPIN, a variable alone stands for its initial value."""
        named, expr = self.find(self.cursor.token.text), self.expression()
        if named and isinstance(expr, Ref) and not expr.indices:
            initial = named.declarator.initial
            if isinstance(initial, tuple) and initial:
                expr = initial[0]
        return constant_value(expr)

    def _type(self) -> Type | Structure:
        cursor, model, text = self.cursor, self.model, self.cursor.token.text
        if text not in BASIC_TYPES and text not in model.structures:
            error = cursor.unexpected("a type")
            raise InputError(error.message + suggestion(text, [*BASIC_TYPES, *model.structures]), error.location)
        cursor.take()
        if text == "mtype" and cursor.accept(":"):
            return replace(BASIC_TYPES[text], family=take_name(cursor).text)
        return BASIC_TYPES.get(text) or model.structures[text]

    def _declarator(self, declared: Type | Structure) -> Declarator:
        cursor, name, length = self.cursor, take_name(self.cursor), None
        self.model.check_is_new(name)
        if declared is BASIC_TYPES["unsigned"]:
            cursor.expect(":")
            bits = self.constant()
            if not 0 < bits < 32:
                raise InputError(f"an `unsigned` must have 1 to 31 bits, not {bits}", name.location)
            declared = Type("unsigned", bits)
        elif cursor.token.text == "[":
            with self.enclosed("[", "]"):
                length = self.constant()
            if length < 1:
                raise InputError(f"the array `{name.text}` needs at least one element, not {length}", name.location)
        initial = self._initial(name, declared, length) if cursor.accept("=") else ()
        if initial and isinstance(declared, Structure):
            initial = ()
            self.model.notes.append(
                remark_at(
                    name.location,
                    f"as in SPIN, the initial value of `{name.text}` is ignored; "
                    "a structure takes its values from its typedef",
                )
            )
        return Declarator(name.text, name.location, declared, length, initial)

    def _initial(self, name: Token, declared: Type | Structure, length: int | None) -> tuple[Expr, ...] | ChannelType:
        if self.cursor.token.text == "[":
            if declared.name != "chan":
                raise InputError(f"`{name.text}` is not a channel", name.location)
            return self._channel_type(name)
        if self.cursor.token.text != "{":
            return (self.expression(),)
        with self.enclosed("{", "}"):
            values = self.cursor.separated(self.expression)
        if length is None:
            why = "takes its values from its typedef" if isinstance(declared, Structure) else "is not an array"
            raise InputError(f"`{name.text}` {why}, so it takes no list of values", name.location)
        return tuple(values)

    def _channel_type(self, name: Token) -> ChannelType:
        with self.enclosed("[", "]"):
            capacity = self.constant()
        if capacity < 0:
            raise InputError(f"the capacity of `{name.text}` is negative", name.location)
        self.cursor.expect("of")
        with self.enclosed("{", "}"):
            types = self.cursor.separated(self._type)
        if BASIC_TYPES["unsigned"] in types:
            raise InputError("`unsigned` cannot be the type of a message field", name.location)
        size = sum(each.size if isinstance(each, Structure) else 1 for each in types)
        check_size(size * max(capacity, 1), name.location)
        fields = [field for each in types for field in message_fields(each)]
        self.model.has_rendezvous |= capacity == 0
        return ChannelType(capacity, tuple(fields) if len(fields) > 1 else (widened(fields[0]),))

    def typedef(self) -> None:
        cursor, name = self.cursor, take_name(self.cursor)
        self.model.check_is_new(name)
        fields: dict[str, Declarator] = {}
        cursor.expect("{")
        while not fields or not cursor.accept("}"):
            for field in self.declarators():
                if fields.setdefault(field.name, field) is not field:
                    raise InputError(f"`{name.text}` already has a field `{field.name}`", field.location)
            while cursor.accept(";"):
                pass
        size = sum(field.size for field in fields.values())
        check_size(size, name.location)
        self.model.structures[name.text] = Structure(name.text, fields, size)

    def starts_mtypes(self) -> bool:
        after = self.cursor.peek(3 if self.cursor.peek().text == ":" else 1)
        return self.cursor.token.text == "mtype" and after.text in ("=", "{")

    def mtypes(self) -> None:
        """Each declaration is numbered from its last name, and goes on from the earlier ones of its family."""
        cursor, model = self.cursor, self.model
        cursor.expect("mtype")
        family = model.mtypes.setdefault(take_name(cursor).text if cursor.accept(":") else "", {})
        cursor.accept("=")
        cursor.expect("{")
        names: list[Token] = []
        while not names or not cursor.accept("}"):
            names.append(take_name(cursor))
            cursor.accept(",")
        for name in reversed(names):
            model.check_is_new(name)
            if self.find(name.text):
                raise InputError(f"`{name.text}` is already the name of a variable", name.location)
            if len(family) == MAX_MTYPES:
                raise InputError(f"an mtype has at most {MAX_MTYPES} names", name.location)
            model.mtype_values[name.text] = value = len(family) + 1
            family[value] = name.text
