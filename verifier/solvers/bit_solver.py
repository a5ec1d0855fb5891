"""Bounded terms in CaDiCaL, as one circuit that grows."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from verifier.core.limits import Budget
from verifier.core.terms import Term
from verifier.core.walk import support
from verifier.solvers.bits.circuit import Circuit
from verifier.solvers.bits.cnf import Template
from verifier.solvers.cadical import Cadical


class BitSolver:
    def __init__(self, budget: Budget) -> None:
        self._circuit = Circuit()
        self._solver = Cadical(budget)
        self._of_node: dict[int, int] = {}
        self._of_term: dict[Term, int] = {}

    def add(self, term: Term) -> None:
        self._solver.add([[self._literal(term)]])

    def check(self, *assumptions: Term) -> bool:
        return bool(self.check_until(inf, *assumptions))

    def check_until(self, until: float, *assumptions: Term) -> bool | None:
        return self._solver.solve([self._literal(term) for term in assumptions], until)

    def values(self, variables: Sequence[Term]) -> list[int]:
        literals, solver = self._of_node, self._solver
        found = self._circuit.decode(variables, lambda node: node in literals and solver.value(literals[node]))
        return [found[variable] for variable in variables]

    def _literal(self, term: Term) -> int:
        if term not in self._of_term:
            circuit = self._circuit
            roots = [circuit.bit(term), circuit.in_range(support([term]))]
            literal, in_range = Template(circuit.aig, roots, self._of_node).extend(self._solver, self._of_node)
            self._solver.add([[in_range]])
            self._of_term[term] = literal
        return self._of_term[term]
