"""The C preprocessor's directives. It works on tokens, so that each keeps its place in the user's own file."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from verifier.core.errors import InputError, Unsupported
from verifier.core.files import read_source
from verifier.core.records import dataclass
from verifier.core.source import Location, Source
from verifier.core.spelling import suggestion
from verifier.promela.frontend.macros import VARIADIC, Expander, Macro
from verifier.promela.frontend.operators import OperatorParser, character_code, constant_value
from verifier.promela.frontend.tokens import Cursor, Limits, Token, logical_lines, spell, tokenize
from verifier.promela.program import Conditional, Constant, Expr

MAX_INCLUDE_DEPTH = 50
MAX_INCLUDES = 5_000

_DIRECTIVES = ("define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "error")
_WITHOUT_EFFECT = ("", "pragma", "warning", "line", "ident")
_INTEGER = re.compile(r"(?:0[xX]([0-9a-fA-F]{1,16})|(0[0-7]{0,22})|([1-9][0-9]{0,19}))[uUlL]*")


class _ConditionParser(OperatorParser):
    """The expression of an `#if`, after expansion."""

    def condition(self) -> Expr:
        with self.limits.nested(self.cursor.token.location):
            test = self.expression()
            if not self.cursor.accept("?"):
                return test
            then = self.condition()
            self.cursor.expect(":")
            return Conditional(test.location, test, then, self.condition())

    def operand(self) -> Expr:
        token = self.cursor.token
        if self.cursor.accept("("):
            inner = self.condition()
            self.cursor.expect(")")
            return inner
        value = 0 if token.is_word else character_code(token.text)
        if digits := _INTEGER.fullmatch(token.text):
            value = int(digits[1], 16) if digits[1] else int(digits[2], 8) if digits[2] else int(digits[3])
        if value is None:
            raise self.cursor.unexpected("an integer")
        return Constant(self.cursor.take().location, value)


@dataclass
class _Branching:
    """An open `#if`."""

    location: Location
    is_active: bool
    is_settled: bool  # no later branch can be taken
    has_else: bool = False


class Preprocessor:
    def __init__(self, defines: Mapping[str, str], include: Sequence[Path], limits: Limits) -> None:
        self._given = {name: Macro(None, tokenize(Source(Path(f"-D {name}"), text))) for name, text in defines.items()}
        self.macros = dict(self._given)
        self.sources: dict[Path, Source] = {}
        self._lines: dict[Path, list[list[Token]]] = {}
        self._read_once: set[Path] = set()
        self._include = include
        self._includes = 0
        self._limits = limits
        self._expander = Expander(self.macros, limits)

    def read(self, path: Path, included_at: tuple[Location, ...] = ()) -> list[Token]:
        key = path.resolve()
        if key in self._read_once:
            return []
        if key not in self.sources:
            self.sources[key] = read_source(path, included_at[-1] if included_at else None)
            self._lines[key] = list(logical_lines(self.sources[key]))
        elif included_at:
            self._limits.spend(sum(map(len, self._lines[key])), included_at[-1])
        done: list[Token] = []
        text: list[Token] = []
        branchings: list[_Branching] = []
        for line in self._lines[key]:
            is_active = not branchings or branchings[-1].is_active
            if line[0].text != "#":
                text += line if is_active else []
                continue
            cursor = Cursor(line[1:], line[0].location)
            directive = cursor.take()
            if directive.text in ("if", "ifdef", "ifndef"):
                holds = is_active and self._holds(directive, cursor)
                branchings.append(_Branching(directive.location, holds, holds or not is_active))
            elif directive.text in ("elif", "else", "endif"):
                self._next_branch(directive, cursor, branchings)
            elif is_active and directive.text == "include":
                done += self._expander.expand(text)
                done += self._read_included(line[2:], (*included_at, directive.location))
                text = []
            elif is_active:
                before, text = text, []
                done += self._expander.expand(before, unfinished=text)
                self._obey(directive, cursor)
        if branchings:
            raise InputError("this `#if` has no `#endif`", branchings[-1].location)
        return done + self._expander.expand(text)

    def check_defines_are_mentioned(self) -> None:
        if not self._given:
            return
        words = {token.text for lines in self._lines.values() for line in lines for token in line if token.is_word}
        words |= {token.text for name, macro in self._given.items() for token in macro.body if token.text != name}
        for name in self._given:
            if name not in words:
                raise InputError(f"-D {name}: the model never mentions `{name}`{suggestion(name, sorted(words))}")

    def _next_branch(self, directive: Token, cursor: Cursor, branchings: list[_Branching]) -> None:
        if not branchings:
            raise InputError(f"`#{directive.text}` without `#if`", directive.location)
        branching = branchings[-1]
        if directive.text == "endif":
            branchings.pop()
            return
        if branching.has_else:
            raise InputError(f"`#{directive.text}` after `#else`", directive.location)
        branching.has_else = directive.text == "else"
        branching.is_active = not branching.is_settled and (branching.has_else or self._holds(directive, cursor))
        branching.is_settled |= branching.is_active

    def _holds(self, directive: Token, cursor: Cursor) -> bool:
        if directive.text in ("ifdef", "ifndef"):
            return (_macro_name(cursor) in self.macros) == (directive.text == "ifdef")
        tokens = []
        while (token := cursor.take()).text:
            if token.text == "defined":
                is_enclosed = cursor.accept("(")
                token = token._replace(text=str(int(_macro_name(cursor) in self.macros)))
                if is_enclosed:
                    cursor.expect(")")
            tokens.append(token)
        cursor = Cursor(self._expander.expand(tokens), directive.location)
        condition = _ConditionParser(cursor, self._limits).condition()
        cursor.expect("")
        return constant_value(condition) != 0

    def _obey(self, directive: Token, cursor: Cursor) -> None:
        if directive.text == "define":
            name = _macro_name(cursor)
            parameters = _parameters(cursor) if not cursor.token.spaced and cursor.accept("(") else None
            self.macros[name] = self._given.get(name) or Macro(parameters, cursor.tokens[cursor.position : -1])
        elif directive.text == "undef":
            self.macros.pop(_macro_name(cursor), None)
        elif directive.text == "error":
            raise InputError(f"#{spell(cursor.tokens)}", directive.location)
        elif directive.text == "pragma" and cursor.accept("once"):
            self._read_once.add(directive.location.source.path.resolve())
        elif directive.text not in _WITHOUT_EFFECT and not directive.text.isdigit():
            hint = suggestion(directive.text, _DIRECTIVES)
            raise InputError(f"unknown directive `#{directive.text}`{hint}", directive.location)

    def _read_included(self, tokens: list[Token], included_at: tuple[Location, ...]) -> list[Token]:
        location = included_at[-1]
        written = spell(self._expander.expand(tokens) if tokens and tokens[0].is_word else tokens)
        quoted = re.match(r'"([^"]+)"|<([^>]+)>', written)
        if not quoted:
            raise InputError('`#include` needs a file name in quotes, as in #include "file.h"', location)
        name = quoted[1] or quoted[2]
        self._includes += 1
        if len(included_at) > MAX_INCLUDE_DEPTH:
            message = f"includes nest past the limit of {MAX_INCLUDE_DEPTH}; does {name} include itself?"
            raise Unsupported(message, location)
        if self._includes > MAX_INCLUDES:
            raise Unsupported(f"the model is past the limit of {MAX_INCLUDES:,} includes", location)
        for folder in (location.source.path.parent, *self._include):
            try:
                if (folder / name).is_file():
                    return self.read(folder / name, included_at)
            except OSError as problem:
                raise InputError(f"cannot read {name}: {problem.strerror}", location) from None
        raise InputError(f"cannot find the included file {name}", location)


def _macro_name(cursor: Cursor) -> str:
    if not cursor.token.is_word:
        raise cursor.unexpected("a name")
    return cursor.take().text


def _parameters(cursor: Cursor) -> tuple[str, ...]:
    if cursor.accept(")"):
        return ()
    names = cursor.separated(lambda: VARIADIC if cursor.accept("...") else _macro_name(cursor))
    cursor.expect(")")
    return tuple(names)
