"""A formula that is given from outside the model. It can name every part of a state, as a printed invariant must."""

from __future__ import annotations

from verifier.core.errors import InputError
from verifier.promela import program as p
from verifier.promela.frontend.formulas import FormulaParser
from verifier.promela.frontend.tokens import Token, span

_INTERNALS = {each.value: each for each in p.Internal}
_NUMBERS = {p.Internal.LENGTH: 0, p.Internal.OWNER: 1, p.Internal.FIELD: 2}  # after the channel
_AFTER_A_VARIABLE = ("==", "!=", "<", "<=", ">", ">=", ".", "@", ")")


class InvariantParser(FormulaParser):
    def unary(self) -> p.Expr:
        """A variable may be called `X` or `next`, where no formula could follow."""
        cursor, following = self.cursor, self.cursor.peek().text
        is_declared = self.find(cursor.token.text) or cursor.token.text in self.model.proctypes
        if is_declared and (following in _AFTER_A_VARIABLE or (following == "[" and cursor.peek(2).text != "]")):
            return self.operand()
        return super().unary()

    def operand(self) -> p.Expr:
        cursor, token = self.cursor, self.cursor.token
        if token.text == "init" and (process := next((x for x in self.model.frames if x.name == "init"), None)):
            return self.remote(process)
        if self.find(token.text):
            return super().operand()
        if token.text == "_trace" and (state := self.find("(trace)") or self.find("(notrace)")):
            return p.Ref(cursor.take().location, state.ref().variable)
        if token.text not in _INTERNALS:
            return super().operand()
        part = _INTERNALS[cursor.take().text]
        if part not in _NUMBERS:
            return p.Inspection(token.location, part)
        with self.enclosed():
            channel, numbers = self.inner(), []
            for _ in range(_NUMBERS[part]):
                cursor.expect(",")
                numbers.append(self._number())
        return p.Inspection(token.location, part, channel, tuple(numbers))

    def _number(self) -> int:
        text = self.cursor.token.text
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise self.cursor.unexpected("a number")
        return int(self.cursor.take().text)

    def at_place(self, name: Token, process: p.Proctype, pid: p.Expr | None) -> p.Expr:
        cursor, location = self.cursor, span(name.location, self.cursor.token.location)
        if cursor.token.text == "none" and not any("none" in node.labels for node in process.nodes):
            cursor.take()
            return p.Unary(location, "!", p.RemoteLabel(location, process, pid, p.ANYWHERE))
        if not cursor.token.text.isdigit():
            return super().at_place(name, process, pid)
        place = f"{self._number()}{f'.{self._number()}' if cursor.accept('.') else ''}"
        if not any(node.is_at(place) for node in process.nodes):
            raise InputError(f"`{process.name}` has no place `{place}`", location)
        return p.RemoteLabel(location, process, pid, place)

    def local_name(self) -> Token:
        """`x#2` is the second variable of that name, and `for` counts the messages of a `for` over a channel."""
        name = self.cursor.take() if self.cursor.token.text == "for" else super().local_name()
        return name._replace(text=f"{name.text}#{self._number()}") if self.cursor.accept("#") else name
