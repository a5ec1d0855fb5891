"""A system as a circuit, and the literals of which cubes are made.

A literal is one of the circuit's, and says something of one variable: a Boolean's value, `x # c` for an integer
with few values, and `x <= c` or `x >= c` for any other. So a cube is a `Region`, which a front end can print.
"""

from __future__ import annotations

from collections.abc import Iterable

from verifier.core.choice import Choice
from verifier.core.regions import Region, Values
from verifier.core.system import System
from verifier.core.terms import ITE, Term
from verifier.engines.ic3.tuning import Ic3Tuning
from verifier.solvers.bits.circuit import Circuit

Cube = frozenset[int]


class Encoding(Circuit):
    def __init__(self, system: System, tuning: Ic3Tuning) -> None:
        super().__init__()
        self.system, self._terms, self.tuning = system, system.terms, tuning
        self.steps = Choice(system, system.commands)
        self.variable_of: dict[int, Term] = {}
        self.bounds: dict[int, tuple[int, int]] = {}  # the values that a literal of a wide variable allows
        self._excluded: dict[int, int] = {}  # the value that any other literal rules out
        self.listed: dict[int, int] = {}  # each literal of a variable with few values, and its next-state form
        self.one_false: list[list[int]] = []  # of each variable's listed literals, one is false
        self.wide: list[Term] = []
        for variable in system.variables:
            if variable.hi - variable.lo >= tuning.few_values:
                self.wide.append(variable)
            elif variable.lo < variable.hi:
                self._list_literals(variable)
        self.next_bits = {
            bit >> 1: after
            for each in self.wide
            for bit, after in zip(self.bits(each), self._blaster.stored(self._next(each), each), strict=True)
        }
        self.initial, self.fires = self.bit(system.initial), self.bit(self.steps.fires)
        self.is_state = self.aig.and_(self.in_range(system.variables), self.bit(system.wellformed))

    def _next(self, variable: Term) -> Term:
        return self.steps.updates.get(variable, variable)

    def _list_literals(self, variable: Term) -> None:
        choices = _choices_in(self._next(variable))
        literals = []
        for value in range(int(variable.lo), int(variable.hi) + 1):
            constant = self._terms.constant_like(variable, value)
            # Tuning: testing each arm of a choice propagates better than testing the bits chosen.
            equal: dict[Term, int] = {}
            for term in choices:
                if term.op is ITE:
                    equal[term] = self.aig.ite(self.bit(term.args[0]), equal[term.args[1]], equal[term.args[2]])
                else:
                    equal[term] = self.bit(self._terms.eq(term, constant))
            literal = self.bit(self._terms.ne(variable, constant))
            self.variable_of[literal], self._excluded[literal] = variable, value
            self.listed[literal] = equal[choices[-1]] ^ 1
            literals.append(literal)
        if len(literals) > 2:
            self.one_false.append(literals)

    def within(self, variable: Term, lo: int, hi: int) -> list[int]:
        """The literals that keep a wide variable between these values."""
        literals = []
        for bounds in ((lo, int(variable.hi)), (int(variable.lo), hi)):
            if bounds != (variable.lo, variable.hi):
                literals.append(self.bit(self._terms.within(variable, *bounds)))
                self.variable_of[literals[-1]], self.bounds[literals[-1]] = variable, bounds
        return literals

    def by_variable(self, cube: Iterable[int]) -> dict[Term, list[int]]:
        groups: dict[Term, list[int]] = {}
        for literal in sorted(cube):
            groups.setdefault(self.variable_of[literal], []).append(literal)
        return groups

    def region(self, cube: Cube) -> Region:
        """The cube as a region. The cube must contain some state."""
        region = {}
        for variable, literals in self.by_variable(cube).items():
            bounds = [self.bounds[each] for each in literals if each in self.bounds]
            holes = {self._excluded[each] for each in literals if each in self._excluded}
            lo = max([int(variable.lo), *(lo for lo, _ in bounds)])
            hi = min([int(variable.hi), *(hi for _, hi in bounds)])
            while lo in holes:
                lo += 1
            while hi in holes:
                hi -= 1
            region[variable] = Values(lo, hi, frozenset(hole for hole in holes if lo < hole < hi))
        return dict(sorted(region.items(), key=lambda item: item[0].id))


def _choices_in(root: Term) -> list[Term]:
    """The term and the arms of its if-then-elses, nested to any depth. Arms come first."""
    seen, stack = {root}, [root]
    while stack:
        term = stack.pop()
        arms = [arm for arm in term.args[1:] if arm not in seen] if term.op is ITE else []
        seen.update(arms)
        stack += arms
    return sorted(seen, key=lambda term: term.id)
