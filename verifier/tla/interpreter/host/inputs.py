"""The files and the environment variables that a model reads. Each is read once, and is a premise of the report."""

from __future__ import annotations

import filecmp
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from verifier.core.confinement import environment, require_reachable
from verifier.core.errors import InputError, Unsupported
from verifier.core.files import read_source
from verifier.core.results import Premise, PremiseKind
from verifier.core.source import Location, Source
from verifier.tla.display import abbreviated, format_value, is_field
from verifier.tla.interpreter import lazy, runtime
from verifier.tla.interpreter.comparing import LOOSE, Loose
from verifier.tla.interpreter.host.json_values import JsonReader
from verifier.tla.interpreter.host.operations import NoSuchFile
from verifier.tla.specification import Specification
from verifier.tla.values import Function, Order, Value, function

MAX_DATA_BYTES = 256 * 2**20
_SHORTEST_PREFIX = 3


def as_string(value: Value) -> str:
    return value if type(value) is str else runtime.mismatch(value, "a string")


class _Names(lazy.LazySet):
    """The names in the environment. A listing has only those that the model writes, or whose start it does.

    So a model that copies the whole environment into a value does not carry unrelated secrets into a report.
    """

    is_exact = False

    def __init__(self, look_up: Callable[[str], str | None], listed: Iterable[str]) -> None:
        self._look_up, self._listed = look_up, frozenset(listed)
        self.bound = len(self._listed)

    def has(self, value: Value, compare: Loose) -> bool:
        return self._look_up(as_string(value)) is not None

    def generate(self, order: Order) -> Iterable[Value]:
        return [name for name in order.ordered(self._listed) if self.has(name, LOOSE)]


class Inputs:
    def __init__(self, specification: Specification) -> None:
        self._specification, self._order = specification, specification.order
        self._folder = specification.sources[0].path.parent
        self._reader = JsonReader(self._order.meet)
        self._environment = environment()
        self._premises: dict[str, None] = {}
        self._known: dict[tuple[Value, ...], Value] = {}
        self._logs: list[tuple[tuple[Value, ...], list[int], str]] = []  # the entries, their lines, and the file
        self.files: dict[str, Path] = {}  # by the names that the model gives

    @property
    def premises(self) -> list[Premise]:
        return [Premise(PremiseKind.INPUT, text) for text in self._premises]

    @property
    def warnings(self) -> list[str]:
        found = [f"{name} has no entries" for log, _, name in self._logs if not log]
        if fraction := self._reader.fraction:
            found.append(f"as in TLC, a fraction in JSON is cut off, so {fraction[:40]} is read as a whole number")
        return found

    def place_of(self, entry: Value) -> str:
        """The file and line that this very object was read from, or nothing."""
        for log, lines, name in self._logs if isinstance(entry, Function | tuple) and entry else ():
            for each, line in zip(log, lines, strict=True):
                if each is entry:
                    return f"{name}:{line}"
        return ""

    def environment(self) -> lazy.LazyFunction:
        strings = (atom for atom in self._specification.atoms if isinstance(atom, str))
        prefixes = tuple(text for text in strings if len(text) >= _SHORTEST_PREFIX)
        names = filter(is_field, self._environment)
        listed = [name for name in names if name in self._order.ranks or name.startswith(prefixes)]
        return lazy.LazyFunction(LOOSE, _Names(self._variable, listed), lambda name: self._variable(str(name)) or "")

    def _variable(self, name: str) -> str | None:
        value = self._environment.get(name)
        value = value and self._reader.string(value)
        self._premises[f"${name} is not set" if value is None else f"${name} = {format_value(value)}"] = None
        return value

    def document(self, file: Value) -> Value:
        return self._once(("document", file), lambda: self._parsed(source := self._source(file), source.text, 1))

    def documents(self, file: Value) -> Value:
        def read() -> Value:
            source = self._source(file)
            return self._log(source, {number: self._parsed(source, line, number) for number, line in _lines(source)})

        return self._once(("documents", file), read)

    def table(self, columns: Value, separator: Value, file: Value) -> Value:
        """As in TLC, every line is a row, quotes are characters like any other, and further columns are left out."""

        def row(source: Source, number: int, line: str) -> Value:
            cells = line.split(as_string(separator) or None)
            if len(cells) < len(names):
                raise InputError(f"this line has {len(cells)} of the {len(names)} columns", Location(source, number))
            return function(dict(zip(names, map(self._reader.string, cells), strict=False)))

        def read() -> Value:
            source = self._source(file)
            self._reader.fields.add(tuple(names))
            return self._log(source, {number: row(source, number, line) for number, line in _lines(source)})

        names = list(map(as_string, columns if type(columns) is tuple else runtime.mismatch(columns, "a sequence")))
        return self._once(("table", columns, separator, file), read)

    def line_count(self, file: Value) -> Value:
        return self._once(("count", file), lambda: len(list(_lines(self._source(file)))) if self._find(file) else 0)

    def text(self, file: Value, options: Value) -> Value:
        if (form := runtime.apply(options, "format")) != "TXT":
            raise Unsupported(f'Deserialize reads the format "TXT", and not {abbreviated(form)}')

        def read() -> Value:
            if not self._find(file):
                return Function({"exitValue": 1, "stdout": "", "stderr": "there is no such file"})
            return Function({"exitValue": 0, "stdout": self._reader.string(self._source(file).text), "stderr": ""})

        return self._once(("text", file), read)

    def _once(self, key: tuple[Value, ...], read: Callable[[], Value]) -> Value:
        if key not in self._known:
            self._known[key] = read()
            self._order.records |= {frozenset(map(str, fields)) for fields in self._reader.fields}
        return self._known[key]

    def _log(self, source: Source, entries: dict[int, Value]) -> Value:
        log = tuple(entries.values())
        self._logs.append((log, list(entries), source.path.name))
        return log

    def _parsed(self, source: Source, text: str, line: int) -> Value:
        try:
            return self._reader.value(text)
        except json.JSONDecodeError as problem:
            place = Location(source, line + problem.lineno - 1, problem.colno)
            raise InputError(f"this is not JSON: {problem.msg[0].lower()}{problem.msg[1:]}", place) from None
        except ValueError as problem:
            raise InputError(f"this JSON cannot be read: {problem}", Location(source, line)) from None

    def _find(self, file: Value) -> Path | None:
        """TLC looks in the working directory. People mostly run it beside the module, so we look there too."""
        name = as_string(file)
        require_reachable(self._folder / name)
        found = [path for path in (Path(name), self._folder / name) if os.path.isfile(path)]
        if len(found) == 2 and not (os.path.samefile(*found) or filecmp.cmp(found[0], found[1], shallow=False)):
            raise InputError(f"{name} is both in the working directory and beside the module, and the two differ")
        if not found:
            self._premises[f"there is no file {name}"] = None
        return found[0] if found else None

    def _source(self, file: Value) -> Source:
        if not (path := self._find(file)):
            raise NoSuchFile(f"there is no file {abbreviated(file)} in the working directory or beside the module")
        try:
            source = read_source(path, most_bytes=MAX_DATA_BYTES)
        except Unsupported as problem:  # no other engine would do better
            raise InputError(problem.message) from None
        self._premises[f"{file}, SHA-256 {hashlib.sha256(source.text.encode()).hexdigest()[:16]}"] = None
        self.files[str(file)] = path
        return source


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(source.text.split("\n"), 1) if line and not line.isspace())
