"""Apalache's `@type` comments. They are read only where a value has to be made up: for `Gen`, and for `--cinit`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NoReturn, TypeVar

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.source import Location, Source

T = TypeVar("T")

MAX_TOKENS = 10_000  # of one type, with its aliases written out

_LEXEME = re.compile(r'\(\*|\*\)|\\\*[^\n]*?(?=\*\)|\n|$)|"(?:[^"\\\n]|\\.)*"|\w+|\S')
_INTRODUCTIONS = frozenset({"LOCAL", "VARIABLE", "VARIABLES", "CONSTANT", "CONSTANTS"})
_TYPE = re.compile(r'@type\s*(?::([^;]*);|\(\s*"([^"]*)"\s*\))')
_ALIAS = re.compile(r"@typeAlias\s*:\s*(\w+)\s*=([^;]*);")
_DECORATION = re.compile(r"//[^\n]*|\\\*|\*")
_TOKEN = re.compile(r"<<|>>|->|=>|\$?\w+|\S")


class Form(Enum):
    BOOL = auto()
    INT = auto()
    STR = auto()
    NAMED = auto()  # uninterpreted, with values such as "a_OF_NAME"
    VARIABLE = auto()  # any type
    SET = auto()
    SEQ = auto()
    FUNCTION = auto()
    TUPLE = auto()
    RECORD = auto()
    VARIANT = auto()


@dataclass(frozen=True)
class Type:
    form: Form
    parts: tuple[Type, ...] = ()
    names: tuple[str, ...] = ()  # of the fields, of the tags, or of the type itself


_SCALARS = {"Bool": Form.BOOL, "Int": Form.INT, "Str": Form.STR}
_COLLECTIONS = {"Set": Form.SET, "Seq": Form.SEQ}


class Annotations:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return {name: text for source in self._sources for name, text in _ALIAS.findall(source.text)}

    def type_at(self, declaration: Location) -> Type | None:
        """The type in the comments just before a declaration. That of an operator is the type of its result."""
        if "@type" not in declaration.source.text or not (found := _TYPE.findall(_comments_before(declaration))):
            return None
        return _Parser("".join(found[-1]), self._aliases, declaration).whole()


def _comments_before(declaration: Location) -> str:
    lines = declaration.source.text.split("\n")[: declaration.line]
    text = "\n".join([*lines[:-1], lines[-1][: declaration.column - 1]])
    depth = start = 0
    for lexeme in _LEXEME.finditer(text):
        word = lexeme.group()
        if word in ("(*", "*)"):
            depth = max(depth + (1 if word == "(*" else -1), 0)
        elif not depth and not word.startswith("\\*") and word not in _INTRODUCTIONS:
            start = lexeme.end()
    return text[start:]


def _tokens(text: str) -> list[str]:
    """The tokens, last first."""
    return _TOKEN.findall(_DECORATION.sub(" ", text))[::-1]


class _Parser:
    def __init__(self, text: str, aliases: dict[str, str], at: Location) -> None:
        self._rest, self._aliases, self._at, self._taken = _tokens(text), aliases, at, 0

    def whole(self) -> Type:
        found = self._type()
        return self._fail(f"`{self._rest[-1]}` is unexpected") if self._rest else found

    def _fail(self, why: str) -> NoReturn:
        raise InputError(f"cannot read the @type of this declaration: {why}", self._at)

    def _next(self) -> str:
        self._taken += 1
        if self._taken > MAX_TOKENS:
            self._fail(f"with its aliases it is longer than the limit of {MAX_TOKENS:,} words")
        return self._rest.pop() if self._rest else self._fail("it ends too soon")

    def _takes(self, token: str) -> bool:
        return self._rest[-1:] == [token] and bool(self._next())

    def _expect(self, token: str) -> None:
        if not self._takes(token):
            self._fail(f"`{token}` is missing")

    def _listed(self, item: Callable[[], T], end: str) -> list[T]:
        items: list[T] = []
        while not self._takes(end):
            if items:
                self._expect(",")
            items.append(item())
        return items

    def _type(self) -> Type:
        left = self._simple()
        while left.form is Form.VARIANT and self._takes("|"):
            right = self._simple()
            is_open = right.form is not Form.VARIANT
            left = right if is_open else Type(Form.VARIANT, left.parts + right.parts, left.names + right.names)
        if self._takes("->"):
            return Type(Form.FUNCTION, (left, self._type()))
        return self._type() if self._takes("=>") else left

    def _field(self) -> tuple[str, Type]:
        name = self._next()
        return name, self._type() if self._takes(":") else Type(Form.VARIABLE, names=(name,))

    def _simple(self) -> Type:
        token = self._next()
        if token == "(":  # several are the parameters of an operator, which do not matter
            return (self._listed(self._type, ")") or [Type(Form.TUPLE)])[0]
        if token == "<<":
            return Type(Form.TUPLE, tuple(self._listed(self._type, ">>")))
        if token in ("{", "["):
            fields = dict(self._listed(self._field, "}" if token == "{" else "]"))
            return Type(Form.RECORD, tuple(fields.values()), tuple(fields))
        if token in _SCALARS:
            return Type(_SCALARS[token])
        name = token.removeprefix("$")
        if not name.isidentifier():
            self._fail(f"`{token}` is unexpected")
        if self._takes("("):
            inner = self._type()
            self._expect(")")
            return Type(_COLLECTIONS[name], (inner,)) if name in _COLLECTIONS else Type(Form.VARIANT, (inner,), (name,))
        if name in self._aliases and (name != token or name.isupper()):
            self._rest += _tokens(f"({self._aliases[name]})")
            return self._simple()
        if name != token:
            self._fail(f"there is no @typeAlias `{name}`")
        return Type(Form.NAMED if name.isupper() else Form.VARIABLE, names=(name,))
