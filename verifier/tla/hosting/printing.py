"""What `Print` and `PrintT` print along one run. A search never evaluates what they are given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from verifier.core.errors import LocatedError
from verifier.core.model import Move, State
from verifier.core.results import StepDescription
from verifier.tla import syntax as s
from verifier.tla.built_in import called
from verifier.tla.copying import Copier, with_formulas
from verifier.tla.hosting.uses import operation
from verifier.tla.interpreter import TlaMachine
from verifier.tla.interpreter.host.host import Host
from verifier.tla.interpreter.search import Partial
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Level, Op


def _is_print(expr: Expr) -> bool:
    return called(expr) in ("Print", "PrintT")


def printing(specification: Specification, enters: Callable[[Expr], bool] | None = None) -> Copier:
    """Makes formulas that tell the host what they print."""

    def finish(copy: Expr, _: Expr) -> Expr:
        if not (isinstance(copy, s.Call) and _is_print(copy)):
            return copy
        shown, *value = copy.arguments
        printed = operation(copy, "print", shown)
        return Builder(copy.location).op(Op.IF, printed, *value, *value) if value else printed

    return Copier(specification.levels, _is_print, finish, enters=enters)


def _varies(expr: Expr) -> bool:
    """TLC evaluates a constant definition once, before any run."""
    return not isinstance(expr, s.Call) or bool(expr.arguments or expr.definition.is_let or expr.level)


class Printer(TlaMachine):
    """A step prints what its own branch does, and then what the constraints and invariants do in the new state."""

    def __init__(self, specification: Specification, host: Host) -> None:
        copier = printing(specification, _varies)
        tests = [*specification.constraints, *map(specification.expression, specification.invariants)]
        self._tests = [copier(test) for test in tests if test.level <= Level.STATE and copier.reaches_target(test)]
        self._printing = {
            level
            for level, formula in [(Level.STATE, specification.initial), (Level.ACTION, specification.next)]
            if formula and copier.reaches_target(formula)
        }
        self.has_output = bool(self._tests or self._printing)
        super().__init__(with_formulas(specification, copier), host)

    def at_start(self, state: State) -> str:
        def branch() -> Iterator[list[str]]:
            self.host.printed = []
            search = self._search(Level.STATE, is_given=True, dice=self._branches)
            return (self.host.printed for _ in search(state, Partial()))

        return self._first(branch, Level.STATE)

    def in_step(self, state: State, successor: State, step: StepDescription) -> str:
        def is_it(move: Move) -> bool:
            return self.describe(state, move) == step

        def branch() -> Iterator[list[str]]:
            self.host.printed = []
            return (self.host.printed for x in self._between(self._given_branch_steps, state, successor) if is_it(x))

        return self._first(branch, Level.ACTION)

    def in_state(self, state: State) -> str:
        self.host.printed = []
        for test in self._tests:
            with suppress(LocatedError):
                self.evaluate(test, state)
        return _text(self.host.printed)

    def _first(self, branch: Callable[[], Iterator[list[str]]], level: Level) -> str:
        with suppress(LocatedError):
            if level in self._printing and (found := self._branches.defined(branch)):
                return _text(found[0])
        return ""


def _text(printed: list[str]) -> str:
    return "".join(f"{text}\n" for text in printed)
