"""Many small SAT solvers that each hold one state, and share a growing list of clauses about it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from verifier.core.limits import Budget
from verifier.core.regions import Region
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.solvers.bits.circuit import Circuit
from verifier.solvers.bits.cnf import Template
from verifier.solvers.incremental import Incremental


class Shared:
    """What every solver has: the variables of a well-formed state, a literal for each of few values, and `clauses`."""

    def __init__(self, system: System, budget: Budget, few_values: int) -> None:
        self.system, self.budget, self.clauses = system, budget, list[Sequence[Term]]()
        terms = system.terms
        self._tests = {
            variable: {value: terms.eq(variable, terms.integer(value)) for value in range(lo, hi + 1)}
            for variable in system.variables
            if not variable.is_bool and (hi := int(variable.hi)) - (lo := int(variable.lo)) < few_values
        }
        self.clauses += [list(tests.values()) for tests in self._tests.values()]
        circuit = self.circuit = Circuit()
        is_state = circuit.aig.and_(circuit.in_range(system.variables), circuit.bit(system.wellformed))
        bits = (bit for variable in system.variables for bit in circuit.bits(variable))
        tests = (circuit.bit(test) for clause in self.clauses for test in clause)
        self.template = Template(circuit.aig, [is_state, *bits, *tests])

    def literals(self, region: Region) -> list[Term]:
        """Terms whose conjunction is the region. Most are known to every solver."""
        terms, parts = self.system.terms, []
        for variable, values in region.items():
            if values.lo == values.hi:
                parts.append(terms.eq(variable, terms.constant_like(variable, values.lo)))
            elif variable in self._tests:
                parts += [terms.not_(test) for value, test in self._tests[variable].items() if not values.has(value)]
            else:
                parts += [
                    terms.within(variable, values.lo, variable.hi),
                    terms.within(variable, variable.lo, values.hi),
                ]
        return [part for part in parts if part is not terms.true]


class Solver:
    def __init__(self, shared: Shared) -> None:
        self._shared, self._circuit, self._sat = shared, shared.circuit, Incremental(shared.budget)
        self._nodes: dict[int, int] = {}
        self._literals = cache(self._literal)
        self._terms: dict[int, Term] = {}
        self._clauses_taken = 0
        self._sat.add_clause(shared.template.extend(self._sat, self._nodes)[:1])
        # For each variable, the weight of each of its bits and where a solution has it.
        self._places: dict[Term, list[tuple[int, int]]] = {}
        self._place(shared.system.variables)

    def admit(self, inputs: Iterable[Term]) -> None:
        """Keeps these inputs in their ranges, so that `solution` can give their values."""
        if new := [each for each in inputs if each not in self._places]:
            self._sat.add_clause([self._of_bit(self._circuit.in_range(new))])
            self._place(new)

    def add(self, clause: Sequence[Term]) -> None:
        self._sat.add_clause(list(map(self._literals, clause)))

    def can_meet(self, conditions: Sequence[Term]) -> bool:
        return self._sat.solve(self._assumptions(conditions))

    def attempt(self, conditions: Sequence[Term]) -> bool | None:
        """Answers like `can_meet`, or with None after a fixed amount of work."""
        return self._sat.attempt(self._assumptions(conditions))

    def _assumptions(self, conditions: Sequence[Term]) -> list[int]:
        clauses = self._shared.clauses
        for clause in clauses[self._clauses_taken :]:
            self.add(clause)
        self._clauses_taken = len(clauses)
        return list(map(self._literals, conditions))

    def core(self) -> list[Term]:
        """Conditions that no state meets, among those of the last query, or else terms that are equivalent to them."""
        return [self._terms[literal] for literal in self._sat.core()]

    def solution(self) -> Assignment:
        """The state and the inputs that `can_meet` has just found."""
        found = self._sat.solution()
        return {
            variable: int(variable.lo) + sum([weight for weight, place in places if found[place] > 0])
            for variable, places in self._places.items()
        }

    def _place(self, variables: Iterable[Term]) -> None:
        for variable in variables:
            bits = enumerate(self._circuit.bits(variable))
            self._places[variable] = [(1 << power, self._of_bit(bit) - 1) for power, bit in bits]

    def _literal(self, term: Term) -> int:
        self._terms[literal := self._of_bit(self._circuit.bit(term))] = term
        return literal

    def _of_bit(self, bit: int) -> int:
        if bit >> 1 not in self._nodes:
            Template(self._circuit.aig, [bit], self._nodes).extend(self._sat, self._nodes)
        return -self._nodes[bit >> 1] if bit & 1 else self._nodes[bit >> 1]
