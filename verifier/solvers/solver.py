"""What engines ask of a solver, and what it raises when it has no answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from verifier.core.limits import Undecided
from verifier.core.terms import Term

__all__ = ["Solver", "Undecided"]


class Solver(Protocol):
    """An incremental solver, which assumes that every variable is within its range."""

    def add(self, term: Term) -> None: ...

    def check(self, *assumptions: Term) -> bool:
        """Whether all that was added can be true together with `assumptions`. Raises Undecided."""

    def check_until(self, until: float, *assumptions: Term) -> bool | None:
        """Answers like `check`, or with None if the solver can be stopped and has no answer by the time `until`."""

    def values(self, variables: Sequence[Term]) -> list[int]:
        """The variables' values in the solution that the last `check` found."""
