"""A SAT solver for very many easy queries under assumptions: MiniSat, through python-sat.

Tuning: on IC3's queries CaDiCaL is no faster, and Glucose is slower.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.limits import Budget

CONFLICTS_PER_CALL = 5000  # between looks at the clock


class Incremental:
    """Literals are signed variables, as in DIMACS."""

    true = 1

    def __init__(self, budget: Budget) -> None:
        from pysat.solvers import Minisat22  # type: ignore[import-untyped]

        self._budget = budget
        self._solver = Minisat22()
        self._variables = 1
        self.add_clause = self._solver.add_clause
        self.add_clause([self.true])

    def new_variables(self, count: int) -> range:
        self._variables += count
        self.add_clause([self._variables, -self._variables])  # so that every solution covers the new variables
        return range(self._variables - count + 1, self._variables + 1)

    def new_switch(self) -> int:
        """A variable that the caller is about to use in a clause."""
        self._variables += 1
        return self._variables

    def add(self, clauses: Sequence[Sequence[int]]) -> None:
        self._solver.append_formula(clauses)

    def solve(self, assumptions: Sequence[int]) -> bool:
        """Whether the clauses have a solution under the assumptions. Raises Exhausted."""
        while (answer := self.attempt(assumptions)) is None:
            pass
        return answer

    def attempt(self, assumptions: Sequence[int]) -> bool | None:
        """Answers like `solve`, or with None after a fixed amount of work, which the next attempt builds on."""
        self._budget.statistics.count("SAT calls")
        self._budget.seconds_left()
        self._solver.conf_budget(CONFLICTS_PER_CALL)
        return self._solver.solve_limited(assumptions)  # type: ignore[no-any-return]

    def solution(self) -> list[int]:
        """The last solution, in which the true literal of variable `v` is at index `v - 1`."""
        return self._solver.get_model()  # type: ignore[no-any-return]

    def core(self) -> set[int]:
        """Assumptions that suffice for the last query to have no solution."""
        return set(self._solver.get_core() or ())
