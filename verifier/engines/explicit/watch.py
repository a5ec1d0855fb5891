"""The properties that are still open in a search over the interpreter, and the tests of their safety goals."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Machine, Move, Path, State, Test
from verifier.core.properties import Census, GoalKind, Property
from verifier.core.results import Name, Result, Trace, Verdict
from verifier.core.source import Location
from verifier.proof.replay import Confirmed, Replay

_LONGEST_SHOWN = 1000  # steps; replaying a whole log would take longer than the search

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
        self.refutations: dict[tuple[Name, Verdict], tuple[GoalKind, Path]] = {}  # for a checkpoint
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

    @property
    def awaits_end(self) -> list[Name]:
        return [name for name, claim in self.open.items() if claim.at_end]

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
            found = Replay(self._machine, path).breaks(name, kind)
            self.refutations[name, found.verdict] = kind, path
            self._fail(name, found)

    def fail_all(self, undefined: Confirmed) -> None:
        for name, claim in list(self.open.items()):
            self._fail(name, undefined.as_violation() if claim.errors_violate else undefined)

    def give_up(self, name: Name, problem: Unsupported | str) -> None:
        self._close(Result(name, Verdict.UNKNOWN, self._engine, reason=str(problem)))

    def settle(self, name: Name) -> None:
        """Reports the property's verdict. Call this when no further search can change the verdict."""
        found = self.withheld.get(name) or self.errors.get(name)
        assert found or not self.open[name].at_end
        self._close(found.result(name, self._engine) if found else Result(name, Verdict.HOLDS, self._engine))

    def conclude(
        self, census: Census, states: Callable[[], Iterable[State]], end_of_longest: Callable[[int], Path]
    ) -> None:
        """Decides the postconditions. `end_of_longest` gives so many states of a run to the last level."""

        @cache
        def longest() -> Trace:
            if not (count := min(census.diameter, _LONGEST_SHOWN + 1)):
                return Trace((), remarks=("There is no initial state.",))
            run = Replay(self._machine, end_of_longest(count), skipped=census.diameter - count).as_run().trace
            length = f"No state is more than {census.diameter - 1:,} steps from the start, and this run goes that far."
            length += f" The trace has its last {_LONGEST_SHOWN:,} steps." * bool(run.skipped)
            return replace(run, remarks=(length, *run.remarks))

        def fail(name: Name, verdict: Verdict, what: str, at: Location | None, *remarks: str) -> None:
            trace = replace(longest(), broken=what, broken_at=at, remarks=(*remarks, *longest().remarks))
            self._close(replace(Confirmed(verdict, trace).result(name, self._engine), checked_by=""))

        for name, claim in list(self.open.items()):
            if claim.at_end and name not in self.errors:
                try:
                    final = claim.at_end(census, states())
                except Unsupported as problem:
                    self.give_up(name, problem)
                except EvaluationError as error:
                    fail(name, Verdict.ERROR, error.message, error.location)
                else:
                    if final.is_true:
                        self._close(Result(name, Verdict.HOLDS, self._engine))
                    else:
                        fail(name, Verdict.VIOLATED, str(name), final.location, *final.remarks)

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
