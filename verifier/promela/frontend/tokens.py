"""Tokens, which the preprocessor and the parsers share, and a cursor over them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple, TypeVar

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location, Source
from verifier.promela.calls import Inlined, inlined

T = TypeVar("T")

MAX_NESTING = 200
MAX_EXPANDED_TOKENS = 500_000

_LEXEME = re.compile(
    r"""(?P<newline>\n)
      | (?P<blank>[^\S\n]+ | \\[ \t]*\n | //(?:\\\n|[^\n])* | /\*.*?\*/)
      | (?P<unclosed>/\*)
      | \w+ | "(?:\\.|[^"\\\n])*" | '(?:\\[^\n]|[^'\\\n])'
      | <-> | <> | --?> | :: | \.\.\.? | \+\+ | -- | << | >> | [<>=!]= | && | \|\| | !! | \?\? | \#\# | /\\(?!\n)
      | \\/ | .
    """,
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {"-->": "->"}


class Token(NamedTuple):
    text: str  # empty at the end of the input
    location: Location  # the tokens of a macro's expansion share that of its use
    starts_line: bool = False  # a line ends between the previous token and this one, perhaps within a comment
    spaced: bool = False
    use: str = ""  # the macro use that it comes from, as written
    expanded_from: frozenset[str] = frozenset()  # these macros do not apply to it again
    site: Location | None = None  # for an inline's argument, the parameter that it replaces

    @property
    def is_word(self) -> bool:
        return self.text.isidentifier() and self.text.isascii()


def logical_lines(source: Source) -> Iterator[list[Token]]:
    """The tokens of each line that has any. A comment or a backslash can carry a line on."""
    tokens: list[Token] = []
    line, line_start, starts_line, spaced = 1, 0, True, True
    for found in _LEXEME.finditer(source.text):
        text, kind = found.group(), found.lastgroup
        column = found.start() - line_start + 1
        if kind is None:
            location = Location(source, line, column, line, column + len(text))
            tokens.append(Token(_SPELLINGS.get(text, text), location, starts_line, spaced))
            starts_line = False
        elif kind == "unclosed":
            raise InputError("this comment is never closed", Location(source, line, column))
        elif kind == "newline" and tokens:
            yield tokens
            tokens = []
        spaced = kind is not None
        if "\n" in text:
            line += text.count("\n")
            line_start = found.start() + text.rindex("\n") + 1
            starts_line |= text[0] in "\n/"
    if tokens:
        yield tokens


def tokenize(source: Source) -> list[Token]:
    return [token for line in logical_lines(source) for token in line]


def spell(tokens: Sequence[Token]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens).strip()


def span(first: Location, last: Location) -> Location:
    if first.source is not last.source or (last.line, last.column) <= (first.line, first.column):
        return first
    whole = Location(first.source, first.line, first.column, last.end_line, last.end_column)
    return inlined(whole, first.call) if isinstance(first, Inlined) else whole


class Limits:
    """What one model has used of the limits on expansion and nesting."""

    def __init__(self) -> None:
        self._tokens = 0
        self._depth = 0

    def spend(self, tokens: int, location: Location) -> None:
        self._tokens += tokens
        if self._tokens > MAX_EXPANDED_TOKENS:
            raise Unsupported(
                f"macros, inlines, includes and structures expand past the limit of {MAX_EXPANDED_TOKENS:,} tokens",
                location,
            )

    @contextmanager
    def nested(self, location: Location) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            raise Unsupported(f"this is nested deeper than the limit of {MAX_NESTING} levels", location)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1


class Cursor:
    def __init__(self, tokens: Sequence[Token], fallback: Location) -> None:
        self.tokens = [*tokens, Token("", tokens[-1].location if tokens else fallback, starts_line=True)]
        self.position = 0
        self.token = self.tokens[0]

    def peek(self, offset: int = 1) -> Token:
        return self.tokens[min(self.position + offset, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.token
        if token.text:
            self.position += 1
            self.token = self.tokens[self.position]
        return token

    def accept(self, *texts: str) -> bool:
        if self.token.text not in texts:
            return False
        self.take()
        return True

    def expect(self, text: str) -> Token:
        if self.token.text != text:
            raise self.unexpected(f"`{text}`" if text else "nothing more")
        return self.take()

    def unexpected(self, wanted: str, hint: str = "") -> InputError:
        found = f"`{self.token.text}`" if self.token.text else "the end of the text"
        within = f" (in the expansion of `{self.token.use}`)" if self.token.use else ""
        return InputError(f"expected {wanted}, found {found}{within}{hint and f'; {hint}'}", self.token.location)

    def separated(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def braced(self) -> list[Token]:
        """Passes over `{ ... }`, and returns it with its braces."""
        start, opening, depth = self.position, self.expect("{"), 1
        while depth:
            text = self.take().text
            if not text:
                raise InputError("this `{` is never closed", opening.location)
            depth += (text == "{") - (text == "}")
        return self.tokens[start : self.position]

    def location_since(self, start: int) -> Location:
        first, last = self.tokens[start], self.peek(-1)
        return span(first.site or first.location, last.site or last.location)

    def text_since(self, start: int, end: int | None = None) -> str:
        """The tokens on one line. A macro's use stands for its expansion if all of that is among them."""
        end = self.position if end is None else end
        cut = (id(self.tokens[start - 1].location) if start else 0, id(self.tokens[end].location))
        shown: list[Token] = []
        for place, group in groupby(self.tokens[start:end], lambda token: id(token.location)):
            tokens = list(group)
            is_whole = place != cut[0] and (place != cut[1] or not self.tokens[end].text)
            shown += [tokens[0]._replace(text=tokens[0].use)] if tokens[0].use and is_whole else tokens
        return spell(shown)
