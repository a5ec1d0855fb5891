"""Python source under construction, and the way back from its lines to places in the model.

No text of the model enters the source: names are generated, and values are passed by reference.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import field, replace
from itertools import count
from traceback import walk_tb
from typing import Any

from verifier.core.errors import LocatedError, Unsupported
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.tla.built_in import is_built_in
from verifier.tla.interpreter.nesting import compilable
from verifier.tla.values import FALSE, TRUE, Function

FRAME_LIMIT = 20_000  # as deep as Python can go on a common 8 MB stack, whatever the frames are
LOOP_LIMIT = 8  # Python nests at most 20 loops in a function; past this many we start another

Line = tuple[int, str, Location | None]


@dataclass
class Cursor:
    """A place to write at. It may be reserved now and filled later."""

    lines: list[Line | Cursor] = field(default_factory=list)
    indent: int = 0
    loops: int = 0

    def flattened(self) -> Iterator[Line]:
        for line in self.lines:
            if isinstance(line, Cursor):
                yield from line.flattened()
            else:
                yield line


class Program:
    def __init__(self) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), FRAME_LIMIT))
        self.namespace: dict[str, Any] = {"TRUE": TRUE, "FALSE": FALSE, "Function": Function}
        self.location: Location | None = None
        self._cursor = Cursor()
        self._pending: list[Cursor] = []
        self._numbers = count()
        self._references: dict[int, str] = {}
        self._locations: dict[str, list[Location | None]] = {}

    @property
    def is_deep(self) -> bool:
        return self._cursor.loops >= LOOP_LIMIT

    def fresh(self, prefix: str = "v") -> str:
        return f"{prefix}{next(self._numbers)}"

    def refer(self, thing: object) -> str:
        if id(thing) not in self._references:
            name = self._references[id(thing)] = self.fresh("g")
            self.namespace[name] = thing
        return self._references[id(thing)]

    def call(self, function: Callable[..., object], *arguments: str) -> str:
        return f"{self.refer(function)}({', '.join(arguments)})"

    def write(self, text: str) -> None:
        self._cursor.lines.append((self._cursor.indent, text, self.location))

    def store(self, text: str) -> str:
        name = self.fresh()
        self.write(f"{name} = {text}")
        return name

    def named(self, text: str) -> str:
        return text if text.isidentifier() else self.store(text)

    def require(self, condition: str) -> None:
        """Go on to the next alternative of the innermost choice, unless the condition is true."""
        self.write(f"if not {condition}: {'continue' if self._cursor.loops else 'return'}")

    def loop(self, target: str, iterable: str) -> None:
        """Start a loop that lasts to the end of the enclosing block."""
        self.write(f"for {target} in {iterable}:")
        self._cursor = replace(self._cursor, indent=self._cursor.indent + 1, loops=self._cursor.loops + 1)

    def reserve(self) -> Cursor:
        reserved = replace(self._cursor, lines=[])
        self._cursor.lines.append(reserved)
        return reserved

    def top_level(self) -> Cursor:
        cursor = Cursor()
        self._pending.append(cursor)
        return cursor

    @contextmanager
    def at(self, cursor: Cursor) -> Iterator[None]:
        saved, self._cursor = self._cursor, cursor
        try:
            yield
        finally:
            self._cursor = saved

    @contextmanager
    def block(self, header: str = "") -> Iterator[None]:
        if header:
            self.write(header)
        loops = 0 if header.startswith("def ") else self._cursor.loops
        with self.at(Cursor(self._cursor.lines, self._cursor.indent + bool(header), loops)):
            yield

    @contextmanager
    def function(self, *parameters: str, home: Cursor | None = None) -> Iterator[str]:
        name = self.fresh("f")
        with (
            self.at(home or self._cursor),
            self.at(self.reserve()),
            self.block(f"def {name}({', '.join(parameters)}):"),
        ):
            yield name

    def load(self, name: str) -> Any:
        """Run what was written at the top level, and return the function of this name."""
        pending, self._pending = self._pending, []
        for cursor in pending:
            self._run(list(cursor.flattened()))
        return self.namespace[name]

    def _run(self, lines: list[Line]) -> None:
        """Define one function. If Python cannot compile it, it is one that refuses to run."""
        filename = f"<{self.fresh('translation')}>"
        self._locations[filename] = [location for _, _, location in lines]
        try:
            code = compile(compilable([(indent, text) for indent, text, _ in lines]), filename, "exec")
        except SyntaxError as error:
            if not error.msg.startswith("too many"):
                raise
            refusal = self.call(Unsupported, "'this expression is nested too deeply'")
            self._run([lines[0], (1, f"raise {refusal}", lines[(error.lineno or 1) - 1][2])])
        else:
            exec(code, self.namespace)

    def place_of(self, error: BaseException) -> Location | None:
        """The place of the innermost line of the user's that the error passed through."""
        place = None
        for frame, line in walk_tb(error.__traceback__):
            found = (locations := self._locations.get(frame.f_code.co_filename)) and locations[line - 1]
            if found and not (place and is_built_in(found)):
                place = found
        return error.location or place if isinstance(error, LocatedError) else place
