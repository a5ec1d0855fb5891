"""Z3 and CaDiCaL by turns. Z3 is at home with wide integers, and CaDiCaL is many times faster at counting members."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Exhausted, Undecided
from verifier.core.terms import Term
from verifier.solvers.bit_solver import BitSolver
from verifier.solvers.choosing import SolverName
from verifier.solvers.solver import Solver
from verifier.solvers.z3_solver import Z3Solver


class TurnsTuning(NamedTuple):
    first_seconds: float = 0.25  # doubled after each round
    favour: float = 4.0  # how much longer a turn is for the solver that answered last


class Turns:
    """CaDiCaL is given the terms only once Z3 has used up a turn."""

    def __init__(self, budget: Budget) -> None:
        self._tuning = budget.tuning(TurnsTuning)
        self._budget = budget
        self._solvers: dict[SolverName, Solver] = {SolverName.Z3: Z3Solver(budget)}
        self._added: list[Term] = []
        self._given = {SolverName.Z3: 0, SolverName.CADICAL: 0}  # for those in play, how much of it each has
        self.answered_by = SolverName.Z3

    def add(self, term: Term) -> None:
        self._added.append(term)

    def check(self, *assumptions: Term) -> bool:
        return bool(self.check_until(inf, *assumptions))

    def check_until(self, until: float, *assumptions: Term) -> bool | None:
        seconds = self._tuning.first_seconds
        while True:
            for name in sorted(self._given, key=lambda name: name is not self.answered_by):
                is_favoured = name is self.answered_by and len(self._solvers) > 1
                turn = seconds * (self._tuning.favour if is_favoured else 1) if len(self._given) > 1 else inf
                if (answer := self._turn(name, min(until, monotonic() + turn), assumptions)) is not None:
                    self.answered_by = name
                    return answer
                if monotonic() >= until:
                    return None
            seconds *= 2

    def values(self, variables: Sequence[Term]) -> list[int]:
        return self._solvers[self.answered_by].values(variables)

    def _turn(self, name: SolverName, until: float, assumptions: Sequence[Term]) -> bool | None:
        if name not in self._solvers:
            self._solvers[name] = BitSolver(self._budget)
        solver = self._solvers[name]
        try:
            for term in self._added[self._given[name] :]:
                solver.add(term)
            self._given[name] = len(self._added)
            return solver.check_until(until, *assumptions)
        except (Unsupported, Undecided) as problem:  # an integer with no bound, or too many clauses
            if name is SolverName.Z3 or isinstance(problem, Exhausted):
                raise
            del self._given[name], self._solvers[name]
            return None
