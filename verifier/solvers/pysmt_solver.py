"""Any solver of integer arithmetic that pySMT finds installed.

pySMT has no way to stop a solver, so a query runs until it is answered or its process is ended.
Its formulas consult the current environment, so each solver has its own and enters it for every call.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pysmt.environment import Environment  # type: ignore[import-untyped]
from pysmt.exceptions import NoSolverAvailableError, SolverReturnedUnknownResultError  # type: ignore[import-untyped]
from pysmt.logics import QF_LIA, QF_NIA  # type: ignore[import-untyped]
from pysmt.typing import BOOL, INT  # type: ignore[import-untyped]

from verifier.core.limits import Budget, Undecided
from verifier.core.terms import CONST, DIV, MOD, MUL, Term
from verifier.core.walk import default_value, postorder
from verifier.solvers.pysmt_terms import Translation


def installed() -> list[str]:
    with Environment() as environment:
        return sorted(environment.factory.all_solvers(logic=QF_LIA))


class _Defining(Translation):
    """A translation that gathers facts about its new symbols. A quotient gets one, since not every solver divides."""

    def __init__(self, manager: Any) -> None:
        super().__init__(manager)
        self.facts: list[Any] = []
        self._quotients: dict[tuple[Any, Any], Any] = {}

    def symbol(self, variable: Term) -> Any:
        symbol = self.manager.FreshSymbol(BOOL if variable.is_bool else INT)
        self.facts += self.in_range(variable, symbol)
        return symbol

    def quotient(self, dividend: Any, divisor: Any) -> Any:
        if (dividend, divisor) not in self._quotients:
            manager = self.manager
            quotient = self._quotients[dividend, divisor] = manager.FreshSymbol(INT)
            floor = manager.Times(quotient, divisor)
            self.facts += [manager.LE(floor, dividend), manager.LT(dividend, manager.Plus(floor, divisor))]
        return self._quotients[dividend, divisor]


class PysmtSolver:
    """A solver that uses linear arithmetic until a term is nonlinear, and then starts again with all its facts."""

    def __init__(self, name: str, budget: Budget) -> None:
        self._name = name
        self._budget = budget
        self._environment = Environment()
        self._translation = _Defining(self._environment.formula_manager)
        self._logic = QF_LIA
        self._solver: Any = None
        self._told = 0  # how many of the facts the solver has
        self._switches: dict[Term, Any] = {}

    def add(self, term: Term) -> None:
        with self._environment:
            formula = self._formula(term)
            self._translation.facts.append(formula)

    def check(self, *assumptions: Term) -> bool:
        self._budget.seconds_left()
        if any(term.op is CONST and not term.lo for term in assumptions):
            return False
        with self._environment:
            switches = [self._switch(term) for term in assumptions]
            try:
                return bool(self._informed().solve(switches))
            except SolverReturnedUnknownResultError:
                cause = ", on non-linear arithmetic" if self._logic is QF_NIA else ""
                raise Undecided(f"{self._name} gave up{cause}") from None

    def check_until(self, until: float, *assumptions: Term) -> bool | None:
        return self.check(*assumptions)

    def values(self, variables: Sequence[Term]) -> list[int]:
        known = self._translation.formulas
        with self._environment:
            return [int(self._solver.get_py_value(known[v])) if v in known else default_value(v) for v in variables]

    def _formula(self, root: Term) -> Any:
        if self._logic is QF_LIA and not all(map(is_linear, postorder([root], self._translation.formulas))):
            self._logic, self._solver = QF_NIA, None
        return self._translation(root)

    def _switch(self, term: Term) -> Any:
        """A symbol that implies the term: some solvers assume nothing else without forgetting what they learned."""
        if term not in self._switches:
            manager = self._translation.manager
            switch = self._switches[term] = manager.FreshSymbol(BOOL)
            formula = manager.Implies(switch, self._formula(term))
            self._translation.facts.append(formula)
        return self._switches[term]

    def _informed(self) -> Any:
        if self._solver is None:
            try:
                self._solver, self._told = self._environment.factory.get_solver(self._name, self._logic), 0
            except NoSolverAvailableError:
                raise Undecided(f"{self._name} has no non-linear integer arithmetic") from None
        for fact in self._translation.facts[self._told :]:
            self._solver.add_assertion(fact)
        self._told = len(self._translation.facts)
        return self._solver


def is_linear(term: Term) -> bool:
    return term.op not in (MUL, DIV, MOD) or term.args[1].op is CONST
