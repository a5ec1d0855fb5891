"""What engines ask of a solver, and the resources that it may use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from time import monotonic
from typing import Protocol

from verifier.core.terms import Term

OUT_OF_TIME = "the time limit was reached"
OUT_OF_MEMORY = "the memory limit was reached"


class Undecided(Exception):
    """No answer was found. The message says why."""


class Exhausted(Undecided):
    """The budget is spent, so no other question will be answered either."""


@dataclass(frozen=True)
class Budget:
    deadline: float = inf  # on the monotonic clock
    memory_gb: float | None = None

    @staticmethod
    def starting_now(seconds: float | None, memory_gb: float | None = None) -> Budget:
        return Budget(inf if seconds is None else monotonic() + seconds, memory_gb)

    def at_most(self, seconds: float) -> Budget:
        return replace(self, deadline=min(self.deadline, monotonic() + seconds))

    def seconds_left(self) -> float:
        """Raises Exhausted once there are none."""
        left = self.deadline - monotonic()
        if left <= 0:
            raise Exhausted(OUT_OF_TIME)
        return left


class Solver(Protocol):
    """An incremental solver, which assumes that every variable is within its range."""

    def add(self, term: Term) -> None: ...

    def check(self, *assumptions: Term) -> bool:
        """Whether all that was added can be true together with `assumptions`. Raises Undecided."""

    def check_until(self, until: float, *assumptions: Term) -> bool | None:
        """As `check`, or None if the solver can be stopped and has no answer by the time `until`."""

    def values(self, variables: Sequence[Term]) -> list[int]:
        """Their values in the solution that the last `check` found."""
