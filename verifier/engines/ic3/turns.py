"""Searches that run for a turn at a time, so that several can share one process."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterable
from functools import cached_property
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Generic, TypeVar

from verifier.core.limits import Budget
from verifier.core.properties import GoalKind
from verifier.core.records import dataclass
from verifier.core.regions import Region
from verifier.core.system import System
from verifier.engines.prover import Target

if TYPE_CHECKING:
    from verifier.engines.local.search import LocalSearch

_Outcome = TypeVar("_Outcome")


@dataclass
class Task(Generic[_Outcome]):
    work: Generator[None, None, _Outcome]
    seconds: float = 0.0

    def take_turn(self, seconds: float) -> _Outcome | None:
        started = monotonic()
        try:
            while monotonic() < started + seconds:
                next(self.work)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        finally:
            self.seconds += monotonic() - started
        return None


class LocalTurns:
    """The search for local invariants, which takes the targets in turn and keeps its lemmas from one to the next."""

    def __init__(self, system: System, with_predicates: bool, budget: Budget) -> None:
        self._system, self._with_predicates, self._budget = system, with_predicates, budget
        self._spent: defaultdict[Target, float] = defaultdict(float)
        self._current: tuple[Target, Task[list[Region] | bool]] | None = None
        self.seconds = 0.0

    @cached_property
    def _search(self) -> LocalSearch:
        from verifier.engines.local.search import LocalSearch  # slow to import, and easy proofs do without it

        return LocalSearch(self._system, self._with_predicates, self._budget)

    def hopeful(self, targets: Iterable[Target]) -> list[Target]:
        return [each for each in targets if each.kind is not GoalKind.INITIAL and self._spent[each] < inf]

    def take_turn(self, targets: Iterable[Target], seconds: float) -> tuple[Target, list[Region]] | None:
        started = monotonic()
        if self._current is None:
            target = min(self.hopeful(targets), key=self._spent.__getitem__)
            self._current = target, Task(self._search.advance(target.cases))
        target, task = self._current
        outcome = task.take_turn(seconds)
        self.seconds += monotonic() - started
        if outcome is not None:
            self._current = None
            self._spent[target] += inf if outcome is False else task.seconds
        return (target, outcome) if isinstance(outcome, list) else None
