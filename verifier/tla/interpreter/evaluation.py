"""The boundary of the translated code: expressions as Python callables, whose errors have a place and a name."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from verifier.core.errors import EvaluationError, LocatedError, Unsupported
from verifier.core.model import Move, State, Test
from verifier.tla.interpreter.scope import Kind, Scope
from verifier.tla.interpreter.search import Partial, Unassigned
from verifier.tla.interpreter.translator import Translator
from verifier.tla.syntax import Expr, Level, Variable
from verifier.tla.values import Value

FAILURES = (LocatedError, RecursionError)


class Closed(NamedTuple):
    """An expression, with the values of the bound names that are in scope around it."""

    expr: Expr
    scope: Scope = Scope()
    names: tuple[str, ...] = ()  # in Python
    values: tuple[Value, ...] = ()

    def at(self, expr: Expr) -> Closed:
        return self._replace(expr=expr)


class Evaluator:
    def __init__(self, variables: Sequence[Variable], translator: Translator) -> None:
        self.translator = translator
        self._variables = variables
        self._functions: dict[tuple[Expr, Scope, Kind], Callable[..., Any]] = {}
        self.meanings: WeakKeyDictionary[Test, Closed] = WeakKeyDictionary()

    def explained(self, error: LocatedError | RecursionError) -> LocatedError:
        place = self.translator.out.place_of(error)
        if isinstance(error, RecursionError):
            return Unsupported(
                f"recursion goes deeper than the limit of {sys.getrecursionlimit():,} nested evaluations", place
            )
        if isinstance(error, Unassigned):
            variable = self._variables[error.slot] if isinstance(error.slot, int) else error.slot
            return EvaluationError(f"{variable.name} is read before it is given a value", place)
        return type(error)(error.message, place)

    def _function(self, closed: Closed, kind: Kind) -> Callable[..., Any]:
        key = (closed.expr, closed.scope, kind)
        if key not in self._functions:
            self._functions[key] = self.translator.function(closed.expr, closed.scope, kind, closed.names)
        return self._functions[key]

    def value(
        self, closed: Closed, state: State | None = None, kind: Kind = Kind.VALUE, successor: State | None = None
    ) -> Any:
        try:
            now, then = (Partial() if each is None else each for each in (state, successor))
            return self._function(closed, kind)(now, then, *closed.values)
        except FAILURES as error:
            raise self.explained(error) from None

    def is_action(self, closed: Closed) -> bool:
        return self.translator.calls.level(closed.expr, closed.scope) > Level.STATE

    def test(self, closed: Closed) -> Test:
        """A test that is translated on first use. Only an action reads the move; without a move, the step stutters."""
        function, values = None, closed.values
        is_action = self.is_action(closed)

        def test(state: State, move: Move | None) -> bool:
            nonlocal function
            try:
                if function is None:
                    function = self._function(closed, Kind.BOOL)
                truth: bool = function(state, move.state if is_action and move is not None else state, *values)
            except FAILURES as error:
                raise self.explained(error) from None
            return truth

        self.meanings[test] = closed
        return test
