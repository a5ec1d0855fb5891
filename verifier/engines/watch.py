"""The properties that are still open in a search over the interpreter, and the tests of their safety goals."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Machine, Move, Path, State, Test
from verifier.core.properties import GoalKind, Property
from verifier.core.results import Result, Verdict
from verifier.proof.replay import Confirmed, Replay


class Watch:
    """Each property gets one result. Whatever is refuted has been replayed."""

    def __init__(self, machine: Machine, names: Iterable[str], engine: str, report: Callable[[Result], None]) -> None:
        self._machine, self._engine, self._report = machine, engine, report
        self.open: dict[str, Property[Test]] = {}
        self.tests: dict[GoalKind, list[tuple[str, Test]]] = {kind: [] for kind in GoalKind}
        for name in names:
            try:
                self.open[name] = claim = machine.claim(name)
            except Unsupported as problem:
                self.give_up(name, problem)
                continue
            for goal in claim.goals:
                if goal.kind is not GoalKind.TEMPORAL:
                    self.tests[goal.kind].append((name, goal.test))

    def check(self, kind: GoalKind, state: State, move: Move | None, path: Callable[[], Path]) -> None:
        """`path` gives a run that ends in the state or, if there is one, with the move."""
        for name, test in self.tests[kind]:
            try:
                if name not in self.open or test(state, move):
                    continue
            except EvaluationError:
                pass
            except Unsupported as problem:
                self.give_up(name, problem)
                continue
            self.refute(name, kind, path())

    def refute(self, name: str, kind: GoalKind, path: Path) -> None:
        self._fail(name, Replay(self._machine, path).breaks(name, kind))

    def fail_all(self, undefined: Confirmed) -> None:
        for name, claim in list(self.open.items()):
            self._fail(name, undefined._replace(verdict=Verdict.VIOLATED) if claim.errors_violate else undefined)

    def give_up(self, name: str, problem: Unsupported) -> None:
        self.settle(Result(name, Verdict.UNKNOWN, self._engine, reason=str(problem)))

    def settle(self, result: Result) -> None:
        self.drop(result.name)
        self._report(result)

    def drop(self, name: str) -> None:
        self.open.pop(name, None)
        self.tests = {kind: [entry for entry in tests if entry[0] != name] for kind, tests in self.tests.items()}

    def _fail(self, name: str, found: Confirmed) -> None:
        self.settle(found.result(name, self._engine))
