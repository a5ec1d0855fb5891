"""TLC's configuration files."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import field
from typing import NamedTuple

from verifier.core.errors import InputError, Unsupported
from verifier.core.records import dataclass
from verifier.core.source import Location, Source
from verifier.core.spelling import suggestion
from verifier.tla.display import format_value
from verifier.tla.frontend.disguising import STRING
from verifier.tla.frontend.expressions import MAX_NESTING, number, unquote
from verifier.tla.frontend.operators import operator_named
from verifier.tla.frontend.parsing import comment_end
from verifier.tla.values import FALSE, TRUE, ModelValue, Value

REDUCTIONS = ("SYMMETRY", "VIEW")
UNUSED = ("_PERIODIC", "_RL_REWARD")  # they steer TLC's search
UNCHECKED = ("_POSSIBLE",)  # TLC fails if one of these does
_SINGLE = ("SPECIFICATION", "INIT", "NEXT", "CHECK_DEADLOCK", "ALIAS", *REDUCTIONS, *UNUSED)
_LISTS = ("CONSTANT", "INVARIANT", "PROPERTY", "CONSTRAINT", "ACTION_CONSTRAINT", "POSTCONDITION", *UNCHECKED)
_KEYWORDS = {
    **{word: word for word in (*_SINGLE, *_LISTS)},
    **{word + "S": word for word in ("CONSTANT", "INVARIANT", "CONSTRAINT", "ACTION_CONSTRAINT", "POSTCONDITION")},
    "PROPERTIES": "PROPERTY",
}
_SYMBOL = r"\((?:[-+./]|\\X)\)|\\[a-zA-Z]+|(?:(?!<-)[-+*/^<>|&%$#@:.?!~])(?:(?!<-)[-+*/^<>=|&%$#@:.?!])*|=[<|]"
_TOKEN = re.compile(rf"\s+|\\\*.*|\(\*|{STRING}|<-|-?\w+(?:!\w+)*|{_SYMBOL}|.")
_SECTION = re.compile(r"^-{4,}[ \t]*CONFIG[ \t]+(\w+)[ \t]*-{4,}[ \t]*$", re.MULTILINE)
_SECTION_END = re.compile(r"^====|\Z", re.MULTILINE)
_NAME = re.compile(r"\w*[A-Za-z]\w*(!\w+)*", re.ASCII)


class Word(NamedTuple):
    text: str
    location: Location


@dataclass(frozen=True)
class Setting:
    """`name = value`, `name(arguments) = value`, or `name <- replacement`."""

    name: Word
    arguments: tuple[Value, ...]
    module: Word | None
    value: Value | None
    replacement: Word | None
    text: str

    def __str__(self) -> str:
        arguments = f"({', '.join(map(format_value, self.arguments))})" if self.arguments else ""
        module = f"[{self.module.text}]" if self.module else ""
        return f"{self.name.text}{arguments} {'<-' if self.replacement else '='} {module}{self.text}"


@dataclass
class Configuration:
    settings: list[Setting] = field(default_factory=list)
    sections: defaultdict[str, list[Word]] = field(default_factory=lambda: defaultdict(list))
    atoms: set[object] = field(default_factory=set)

    def in_force(self) -> dict[Setting, Setting]:
        """For each setting, the one that counts for its name. As in TLC, that is the last, but `<-` wins over `=`."""

        def subject(setting: Setting) -> tuple[object, ...]:
            return setting.name.text, setting.module and setting.module.text, setting.arguments and setting

        winners = {subject(each): each for each in sorted(self.settings, key=lambda each: bool(each.replacement))}
        return {setting: winners[subject(setting)] for setting in self.settings}


def parse_configuration(source: Source) -> Configuration:
    configuration = Configuration()
    bounds = section_in(source)
    if not bounds and source.path.suffix.lower() == ".tla":
        message = (
            f"{source.path.name} has no configuration in it: one starts with `---- CONFIG {source.path.stem} ----`"
        )
        raise InputError(message, source.span(1))
    # TLC reads no escapes here.
    reader = _Reader(_words(source, *bounds or ()), configuration.atoms, lambda literal: literal[1:-1])
    while reader.next.text:
        word = reader.take()
        if word.text not in _KEYWORDS:
            hint = keyword_hint(word)
            raise InputError(f"expected a keyword such as CONSTANT, but found `{word.text}`{hint}", word.location)
        keyword = _KEYWORDS[word.text]
        section = configuration.sections[keyword]
        if keyword in _SINGLE:
            if section:
                raise InputError(f"{keyword} is given twice", word.location)
            section.append(reader.name())
            if keyword == "CHECK_DEADLOCK" and section[0].text not in ("TRUE", "FALSE"):
                raise InputError("CHECK_DEADLOCK is either TRUE or FALSE", section[0].location)
        while keyword in _LISTS and reader.next.text and reader.next.text not in _KEYWORDS:
            if keyword == "CONSTANT":
                configuration.settings.append(reader.setting())
            else:
                section.append(reader.name())
            reader.accept(",")
    return configuration


def section_in(source: Source) -> tuple[int, int] | None:
    """Where the configuration lies in a module's file: in the CONFIG section of the file's name, or the only one."""
    headers = list(_SECTION.finditer(source.text))
    named = [header for header in headers if header[1] == source.path.stem or len(headers) == 1]
    end = named and _SECTION_END.search(source.text, named[0].end())
    return (named[0].end(), end.start()) if end else None


def keyword_hint(word: Word) -> str:
    return suggestion(word.text, _KEYWORDS)


def starts_like_configuration(source: Source) -> bool:
    return _words(source)[0].text in _KEYWORDS


def parse_value(source: Source, atoms: set[object]) -> Value | None:
    """None unless the whole text is a value as a configuration would write it. Its strings are as in a module."""
    found = set(atoms)
    try:
        reader = _Reader(_words(source), found, unquote)
        value = reader.value()
    except InputError:
        return None
    if reader.next.text:
        return None
    atoms |= found
    return value


class _Reader:
    def __init__(self, words: list[Word], atoms: set[object], string_of: Callable[[str], str]) -> None:
        self._atoms, self._string_of = atoms, string_of
        self._model_values = {atom.name: atom for atom in atoms if isinstance(atom, ModelValue)}
        self._words = words[::-1]
        self._taken: list[str] = []

    @property
    def next(self) -> Word:
        return self._words[-1]

    def take(self) -> Word:
        self._taken.append(self.next.text)
        return self._words.pop()

    def accept(self, text: str) -> bool:
        return self.next.text == text and bool(self.take())

    def _expected(self, what: str) -> InputError:
        found = f"`{self.next.text}`" if self.next.text else "the end of the file"
        return InputError(f"expected {what}, but found {found}", self.next.location)

    def name(self, what: str = "a name") -> Word:
        if not _NAME.fullmatch(self.next.text) or self.next.text in _KEYWORDS:
            raise self._expected(what)
        return self.take()

    def _operator(self, what: str) -> Word:
        """A name, or the symbol of an operator in any of its spellings."""
        symbol = None if _NAME.fullmatch(self.next.text) else operator_named(self.next.text)
        return self.take()._replace(text=symbol) if symbol else self.name(what)

    def setting(self) -> Setting:
        name = self._operator("a name")
        arguments = self._values(")", 0) if self.accept("(") else []
        is_value = self.accept("=")
        if arguments and not is_value:
            raise self._expected("`=`")
        if not is_value and not self.accept("<-"):
            raise InputError(f"expected `=` or `<-` after `{name.text}`{keyword_hint(name)}", name.location)
        module = None
        if self.accept("["):
            module = self.name("a module's name")
            if not self.accept("]"):
                raise self._expected("`]`")
        self._taken.clear()
        value, replacement = (self.value(), None) if is_value else (None, self._operator("a definition's name"))
        text = "".join(", " if each == "," else each for each in self._taken)
        return Setting(name, tuple(arguments), module, value, replacement, text)

    def _values(self, closing: str, depth: int) -> list[Value]:
        values: list[Value] = []
        while not self.accept(closing):
            if values and not self.accept(","):
                raise self._expected(f"`,` or `{closing}`")
            values.append(self.value(depth))
        return values

    def value(self, depth: int = 0) -> Value:
        text, at = self.next
        if depth > MAX_NESTING:
            raise Unsupported(f"this value is nested deeper than the limit of {MAX_NESTING}", at)
        if self.accept("{"):
            return frozenset(self._values("}", depth + 1))
        if re.fullmatch("-?[0-9]+", text):
            return number(self.take().text, 10, at)
        if self.accept("TRUE") or self.accept("FALSE"):
            return TRUE if text == "TRUE" else FALSE
        is_string = len(text) > 1 and text[0] == '"'
        wanted = "a number, a string, a model value or a set (for anything else, use `Name <- Definition`)"
        atom = self._string_of(self.take().text) if is_string else self._model_value(self.name(wanted).text)
        self._atoms.add(atom)
        return atom

    def _model_value(self, name: str) -> ModelValue:
        return self._model_values.setdefault(name, ModelValue(name, len(self._model_values)))


def _words(source: Source, position: int = 0, limit: int = sys.maxsize) -> list[Word]:
    words, line, line_start = [], source.text.count("\n", 0, position) + 1, source.text.rfind("\n", 0, position) + 1
    while token := _TOKEN.match(source.text, position, limit):
        end = comment_end(source, position) if token[0] == "(*" else token.end()
        if not token[0].isspace() and not token[0].startswith(("(*", "\\*")):
            words.append(Word(token[0], Location(source, line, position - line_start + 1, line, end - line_start + 1)))
        elif breaks := source.text.count("\n", position, end):
            line, line_start = line + breaks, source.text.rfind("\n", position, end) + 1
        position = end
    return [*words, Word("", words[-1].location if words else Location(source, 1))]
