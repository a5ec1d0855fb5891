"""Takes an algorithm's tokens in order, and finds where an expression ends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from verifier.core.source import Origin
from verifier.tla.frontend.pluscal.tokens import (
    CLOSING,
    OPENING,
    Expression,
    Malformed,
    Token,
    expression_of,
    is_name,
)

_Item = TypeVar("_Item")

BECOMES = (":=", "\N{COLON EQUALS}")
AT_ONCE = ("||", "\N{DOUBLE VERTICAL LINE}")
_QUANTIFIERS = ("\\A", "\\E", "\N{FOR ALL}", "\N{THERE EXISTS}")
_KEYWORDS = (
    "do then begin variable variables end else elsif if either or while with call return goto print assert skip "
    "procedure define process fair"
)
_ENDS_EXPRESSION = frozenset([";", *BECOMES, *AT_ONCE, *_KEYWORDS.split()])
_NEEDS_NO_SEMICOLON = "end begin else elsif or do macro procedure process fair define { }"


class Reader:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = list(tokens[::-1])
        self._last = tokens[0]

    @property
    def here(self) -> Origin | None:
        return (self._tokens[-1] if self._tokens else self._last).origin

    def peek(self, ahead: int = 1) -> str:
        return self._tokens[-ahead].text if ahead <= len(self._tokens) else ""

    def take(self) -> str:
        if not self._tokens:
            raise self.missing("more")
        self._last = self._tokens.pop()
        return self._last.text

    def accept(self, *texts: str) -> bool:
        return self.peek() in texts and bool(self.take())

    def expect(self, *texts: str) -> None:
        if not self.accept(*texts):
            raise self.missing(f"`{texts[0]}`")

    def missing(self, wanted: str) -> Malformed:
        found = f"found `{self.peek()[:40]}`" if self._tokens else "the algorithm's comment ends here"
        return Malformed(f"expected {wanted}, but {found}", self.here)

    def name(self, wanted: str = "a name") -> str:
        if not is_name(self.peek()):
            raise self.missing(wanted)
        return self.take()

    def variable(self, wanted: str = "a variable") -> str:
        """Unlike another name, it cannot be a keyword, since it would end an expression."""
        if self.peek() in _ENDS_EXPRESSION:
            raise self.missing(wanted)
        return self.name(wanted)

    def semicolon(self) -> None:
        if not self.accept(";") and self.peek() not in _NEEDS_NO_SEMICOLON.split():
            problem = self.missing("`;`")
            if self.peek() in BECOMES:  # the next statement has been taken for a part of an expression
                raise Malformed("a `;` is missing before this assignment", self._last.origin)
            raise Malformed(problem.message, self._last.origin) if self.peek().isalnum() else problem

    def listed(self, item: Callable[[], _Item]) -> list[_Item]:
        self.expect("(")
        items: list[_Item] = []
        while not self.accept(")"):
            if items:
                self.expect(",")
            items.append(item())
        return items

    def operand(self) -> Expression:
        if expression := self.expression():
            return expression
        raise self.missing("an expression")

    def expression(self) -> Expression:
        """It may be empty."""
        tokens: list[Token] = []
        opened: list[Token] = []
        awaits_colon = False
        while text := self.peek():
            may_be_field = text.isalpha() and bool(tokens) and tokens[-1].text in (".", "[", ",")
            is_outside = not opened and (text in (")", "}") or (text == "," and not awaits_colon))
            if is_outside or (text in _ENDS_EXPRESSION and not may_be_field):
                break
            self.take()
            tokens.append(self._last)
            if text in OPENING:
                opened.append(self._last)
            elif text == '"' or (text in CLOSING and not opened):
                problem = "this string is never closed" if text == '"' else f"this `{text}` closes nothing"
                raise Malformed(problem, self._last.origin)
            elif text in CLOSING:
                opened.pop()
            elif not opened and text in (":", *_QUANTIFIERS):
                awaits_colon = text != ":"
        if opened:
            raise self._left_open(opened[-1])
        return expression_of(tokens)

    def _left_open(self, bracket: Token) -> Malformed:
        message = f"this `{bracket.text}` is still open at " + (f"`{self.peek()}`" if self._tokens else "the end")
        if self.peek() in AT_ONCE:
            message += "; in an expression, `or` is written `\\/`"
        elif bracket.text == "{":
            message += "; is a `;` missing before it?"
        return Malformed(message, bracket.origin)
