"""CaDiCaL, through python-sat. It cannot be interrupted, so it runs for a few conflicts at a time."""

from __future__ import annotations

from collections.abc import Sequence
from time import monotonic

from verifier.core.limits import OUT_OF_MEMORY, Budget, Undecided, default_memory_gb

CONFLICTS_PER_CALL = 1000
BYTES_PER_CLAUSE = 200  # an estimate, with its share of the variables and of what is learned
DEFAULT_MEMORY_GB = 2


class Cadical:
    """Literals are signed variables, as in DIMACS."""

    true = 1

    def __init__(self, budget: Budget) -> None:
        from pysat.solvers import Cadical195  # type: ignore[import-untyped]

        self._budget = budget
        self._solver = Cadical195()
        self._solver.configure({"phase": 0})  # tuning: a command that nothing needs is not taken
        self._variables = 1
        self._room = (budget.memory_gb or min(DEFAULT_MEMORY_GB, default_memory_gb())) * 2**30 // BYTES_PER_CLAUSE
        self._model: list[int] = []
        self.add([[self.true]])

    def new_variables(self, count: int) -> range:
        self._variables += count
        return range(self._variables - count + 1, self._variables + 1)

    def add(self, clauses: Sequence[Sequence[int]]) -> None:
        """Adds the clauses. Raises Undecided, and adds none, if they would not fit in memory."""
        if len(clauses) > self._room:
            raise Undecided(OUT_OF_MEMORY)
        self._room -= len(clauses)
        self._solver.append_formula(clauses)

    def solve(self, assumptions: Sequence[int], until: float) -> bool | None:
        """Whether there is a solution, or None at the time `until`; a later call resumes. Raises Exhausted."""
        self._budget.statistics.count("SAT calls")
        while True:
            self._budget.seconds_left()
            self._solver.conf_budget(CONFLICTS_PER_CALL)
            answer: bool | None = self._solver.solve_limited(assumptions)
            if answer:
                self._model = self._solver.get_model()
            if answer is not None or monotonic() >= until:
                return answer

    @property
    def solution(self) -> Sequence[int]:
        """The last solution, as a literal for each variable that there was."""
        return self._model

    def prefer(self, literals: Sequence[int]) -> None:
        """From now on, these are tried before their negations."""
        self._solver.set_phases(literals)

    def core(self) -> Sequence[int]:
        """Those of the last assumptions that are enough for there to be no solution."""
        return self._solver.get_core() or ()

    def value(self, literal: int) -> bool:
        """The literal's value in the last solution. A variable that is in no clause is false."""
        variable = abs(literal)
        return (variable <= len(self._model) and self._model[variable - 1] > 0) == (literal > 0)
