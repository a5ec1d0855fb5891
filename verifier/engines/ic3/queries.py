"""The questions that IC3 asks of SAT solvers, in terms of cubes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from verifier.core.limits import Budget
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.engines.ic3.encoding import Cube, Encoding
from verifier.solvers.bits.cnf import Template
from verifier.solvers.incremental import Incremental


class Problem:
    """The clauses for one set of bad states, from which any number of solvers are made."""

    def __init__(self, encoding: Encoding, bad: Term, budget: Budget) -> None:
        self.encoding, self.budget = encoding, budget
        self.bad_inputs = encoding.system.inputs_of(bad)
        inputs = dict.fromkeys([*encoding.steps.inputs, *self.bad_inputs])
        self.input_bits = [bit for variable in inputs for bit in encoding.bits(variable)]
        self.state_bits = [bit for variable in encoding.system.variables for bit in encoding.bits(variable)]
        self.bad = encoding.bit(bad)
        self.valid = encoding.aig.and_(encoding.is_state, encoding.in_range(inputs))
        self.roots = [self.valid, self.bad, encoding.initial, encoding.fires, *self.state_bits, *self.input_bits]
        self.roots += [*encoding.listed, *encoding.listed.values(), *encoding.next_bits.values()]
        self.template = Template(encoding.aig, self.roots)


class _Literals(dict[int, int]):
    """A map from the circuit's literals to a solver's. A missing literal is defined from the bits of the state."""

    def __init__(self, known: Iterable[tuple[int, int]], define: Callable[[int], int]) -> None:
        super().__init__(known)
        self._define = define

    def __missing__(self, literal: int) -> int:
        self[literal] = self._define(literal)
        return self[literal]


class States:
    """A solver that holds one state, in which the first of `roots` is true."""

    def __init__(self, encoding: Encoding, roots: Sequence[int], template: Template, budget: Budget) -> None:
        self.encoding = encoding
        sat = self.sat = Incremental(budget)
        self._nodes: dict[int, int] = {}
        self.now = self._literals(zip(roots, template.copy(sat, self._nodes), strict=True), self._nodes)
        sat.add([[self.now[roots[0]]], *([-self.now[each] for each in group] for group in encoding.one_false)])

    def _literals(self, known: Iterable[tuple[int, int]], nodes: dict[int, int]) -> _Literals:
        aig, sat = self.encoding.aig, self.sat
        return _Literals(known, lambda literal: Template(aig, [literal]).copy(sat, nodes)[0])

    def values(self, variables: Iterable[Term], solution: Sequence[int]) -> Assignment:
        return self.encoding.decode(variables, lambda node: solution[self._nodes[node] - 1] > 0)


class InitialStates(States):
    def __init__(self, encoding: Encoding, budget: Budget) -> None:
        variables = encoding.system.variables
        roots = [encoding.aig.and_(encoding.initial, encoding.in_range(variables)), *encoding.listed]
        roots += [bit for variable in variables for bit in encoding.bits(variable)]
        super().__init__(encoding, roots, Template(encoding.aig, roots), budget)
        self._never: set[int] = set()  # literals that no initial state meets

    def meet(self, cube: Cube) -> bool:
        return self._never.isdisjoint(cube) and self.apart(cube) is None

    def apart(self, cube: Cube) -> Cube | None:
        """Literals of the cube that no initial state satisfies together, or None if the cube has an initial state."""
        if self.sat.solve([self.now[literal] for literal in cube]):
            return None
        core = self.sat.core()
        needed = frozenset(literal for literal in cube if self.now[literal] in core)
        if len(needed) == 1:
            self._never |= needed
        return needed

    def state_in(self, cube: Cube) -> Assignment:
        """An initial state in the cube, which must contain one."""
        self.apart(cube)
        return self.values(self.encoding.system.variables, self.sat.solution())


class Steps(States):
    """A solver that holds a state and its successor, if `fires` is assumed."""

    def __init__(self, problem: Problem) -> None:
        encoding = problem.encoding
        super().__init__(encoding, problem.roots, problem.template, problem.budget)
        now = self.now
        self.next = self._literals(
            ((literal, now[after]) for literal, after in encoding.listed.items()),
            {node: now[after] for node, after in encoding.next_bits.items()},
        )
        self.fires, self.bad, self.initial = now[encoding.fires], now[problem.bad], now[encoding.initial]
        self._listed = [(literal, abs(now[literal]) - 1, now[literal]) for literal in encoding.listed]
        self._inputs = [now[bit] - 1 for bit in problem.input_bits]
        self._room = max(encoding.tuning.spent_clauses, self.sat.new_variables(1)[0] // 2)
        self._switch = 0

    @property
    def is_worn(self) -> bool:
        return self._room < 0

    def exclude(self, cube: Cube, switch: int) -> None:
        """Excludes the cube from the first state, wherever the switch is assumed."""
        self.sat.add_clause([-switch, *[-self.now[literal] for literal in cube]])

    def for_one_query(self, clause: list[int]) -> int:
        """Adds a clause that lasts until the next call, and returns the switch that turns it on."""
        if self._switch:
            self.sat.add_clause([-self._switch])
        self._room -= 1
        self._switch = self.sat.new_switch()
        self.sat.add_clause([-self._switch, *clause])
        return self._switch

    def state(self, solution: Sequence[int]) -> list[int]:
        """The first state, as a cube."""
        literals = [literal for literal, place, true in self._listed if solution[place] == true]
        for variable, value in self.values(self.encoding.wide, solution).items():
            literals += self.encoding.within(variable, value, value)
        return literals

    def inputs(self, solution: Sequence[int]) -> list[int]:
        """The solution's inputs as assumptions, which suit every solver of the same problem."""
        return [solution[place] for place in self._inputs]

    def decode_inputs(self, variables: Iterable[Term], inputs: Sequence[int]) -> Assignment:
        true = set(inputs)
        return self.encoding.decode(variables, lambda node: self._nodes[node] in true)

    def lift(self, state: Sequence[int], inputs: Sequence[int], into: Cube | None) -> Cube:
        """A cube around the state whose states all step into `into` with these inputs, or are bad if it is None."""
        escapes = [-self.bad] if into is None else [-self.fires, *[-self.next[literal] for literal in into]]
        now = self.now
        escaped = self.sat.solve([self.for_one_query(escapes), *inputs, *[now[literal] for literal in state]])
        assert not escaped, "a state and the inputs determine the step"
        core = self.sat.core()
        return frozenset([literal for literal in state if now[literal] in core])
