"""The properties that are still open in a search over the interpreter, and the tests of their safety goals."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Machine, Move, Path, State, Test
from verifier.core.properties import GoalKind, Property
from verifier.core.results import Name, Result, Verdict
from verifier.proof.replay import Confirmed, Replay

Report = Callable[[Result], None]
PathTo = Callable[..., Path]  # a run to the state in hand, and on through the moves that it is given


class Watch:
    """The open properties. Each gets one call of `report`, and every refutation has been replayed.

    A property's first error goes to `report_undefined` and leaves it open, since a violation would count for more.
    """

    def __init__(
        self, machine: Machine, names: Iterable[Name], engine: str, report: Report, report_undefined: Report
    ) -> None:
        self._machine, self._engine = machine, engine
        self._report, self._report_undefined = report, report_undefined
        self.open: dict[Name, Property[Test]] = {}
        self.errors: dict[Name, Confirmed] = {}
        # The shortest violation of each property in `patient` waits in `withheld`, until the search settles it.
        self.patient: set[Name] = set()
        self.withheld: dict[Name, Confirmed] = {}
        self.tests: dict[GoalKind, dict[Name, list[Test]]] = {kind: {} for kind in GoalKind}
        for name in names:
            try:
                self.open[name] = claim = machine.claim(name)
            except Unsupported as problem:
                self.give_up(name, problem)
                continue
            for goal in claim.goals:
                if goal.kind is not GoalKind.TEMPORAL:
                    self.tests[goal.kind].setdefault(name, []).append(goal.test)

    def check(self, kind: GoalKind, state: State, move: Move | None, path: Callable[[], Path]) -> None:
        """Tests the goals of one kind. `path` gives a run that ends in the state or, if there is one, with the move."""
        for name, tests in self.tests[kind].items():
            try:
                for test in tests:
                    if not test(state, move):
                        break
                else:
                    continue
            except EvaluationError:
                if name in self.errors:
                    continue
            except Unsupported as problem:
                self.give_up(name, problem)
                continue
            self.refute(name, kind, path())

    def refute(self, name: Name, kind: GoalKind, path: Path) -> None:
        if name not in self.withheld or len(path.states) < len(self.withheld[name].trace.states):
            self._fail(name, Replay(self._machine, path).breaks(name, kind))

    def fail_all(self, undefined: Confirmed) -> None:
        for name, claim in list(self.open.items()):
            self._fail(name, undefined.as_violation() if claim.errors_violate else undefined)

    def give_up(self, name: Name, problem: Unsupported | str) -> None:
        self._close(Result(name, Verdict.UNKNOWN, self._engine, reason=str(problem)))

    def settle(self, name: Name) -> None:
        """Reports the property's verdict. Call this when no further search can change the verdict."""
        found = self.withheld.get(name) or self.errors.get(name)
        self._close(found.result(name, self._engine) if found else Result(name, Verdict.HOLDS, self._engine))

    def drop(self, name: Name) -> None:
        self.open.pop(name, None)
        self.tests = {kind: {n: each for n, each in tests.items() if n != name} for kind, tests in self.tests.items()}

    def _close(self, result: Result) -> None:
        self.drop(result.name)
        self._report(result)

    def _fail(self, name: Name, found: Confirmed) -> None:
        if found.verdict is not Verdict.ERROR:
            self.withheld[name] = found
            if name not in self.patient:
                self.settle(name)
        elif name not in self.errors:
            self.errors[name] = found
            self._report_undefined(found.result(name, self._engine))
