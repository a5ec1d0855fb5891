"""Rounds, one after another, in an incremental solver. Frame n is the state after n rounds, and the next round.

Rounds constrain nothing, so any frame may be asked about at any time. A question is asked of the runs that take
a step in every round before its frame: the others were covered at an earlier frame.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from verifier.core.limits import Budget
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Substitution, support
from verifier.engines.bmc.round_circuit import RoundCircuit
from verifier.engines.bmc.rounds import Round
from verifier.solvers.bits.cnf import Template
from verifier.solvers.cadical import Cadical
from verifier.solvers.choosing import open_solver


class Frames(Protocol):
    def check(self, frame: int, term: Term, until: float) -> bool | None:
        """Whether the term can be true in the frame, or None if the time `until` comes first. Raises Undecided."""

    def read(self, frame: int, variables: Sequence[Term]) -> Assignment:
        """The variables' values in the frame, in the solution that the last check found."""


class BitFrames:
    def __init__(self, circuit: RoundCircuit, budget: Budget) -> None:
        self._circuit = circuit
        self._budget = budget
        self._solver = Cadical(budget)
        self._templates: dict[Term, Template] = {}
        self._asked: dict[tuple[int, Term], int] = {}
        self._moved: list[int] = []
        first = dict(zip(circuit.state, self._solver.new_variables(len(circuit.state)), strict=True))
        self._frames = [first]  # the solver's literal for each node that was given one
        system = circuit.round.system
        initial = [circuit.bit(system.initial), circuit.in_range([*system.variables, *support([system.initial])])]
        # The frame is copied, since the initial condition must not share its inputs with the first round.
        self._solver.add([[literal] for literal in Template(circuit.aig, initial).copy(self._solver, dict(first))])

    def check(self, frame: int, term: Term, until: float) -> bool | None:
        circuit = self._circuit
        while len(self._frames) <= frame:
            self._budget.seconds_left()
            self._extend()
        if term not in self._templates:
            roots = [circuit.bit(term), circuit.in_range(circuit.inputs_of([term]))]
            self._templates[term] = Template(circuit.aig, roots)
        if (frame, term) not in self._asked:
            asked, in_range = self._templates[term].copy(self._solver, self._frames[frame])
            self._solver.add([[in_range]])
            self._asked[frame, term] = asked
        assumptions = [self._asked[frame, term], *self._moved[frame - 1 : frame]]
        answer = self._solver.solve(assumptions, until)
        if answer is False:
            self._solver.add([[-literal for literal in assumptions]])
        return answer

    def read(self, frame: int, variables: Sequence[Term]) -> Assignment:
        literals, solver = self._frames[frame], self._solver
        return self._circuit.decode(variables, lambda node: node in literals and solver.value(literals[node]))

    @cached_property
    def _step(self) -> Template:
        circuit = self._circuit
        conditions = [circuit.in_range(circuit.inputs), circuit.bit(circuit.round.moves)]
        return Template(circuit.aig, [*conditions, *circuit.end, *(2 * node for node in circuit.taken)])

    def _extend(self) -> None:
        circuit = self._circuit
        in_range, moves, *rest = self._step.copy(self._solver, self._frames[-1])
        [moved] = self._solver.new_variables(1)  # implies a step in this round and in every earlier one
        self._solver.add([[in_range], [-moved, moves], *[[-moved, earlier] for earlier in self._moved[-1:]]])
        self._moved.append(moved)
        self._frames[-1].update(zip(circuit.taken, rest[len(circuit.state) :], strict=True))
        self._frames.append(dict(zip(circuit.state, rest, strict=False)))


class WordFrames:
    def __init__(self, round: Round, budget: Budget, solver: str) -> None:
        self._round = round
        self._budget = budget
        self._terms = round.system.terms
        self._solver = open_solver(solver, budget)
        self._step = self._terms.all(self._terms.eq(*definition) for definition in round.definitions.items())
        self._moved = [self._terms.true]
        first = {variable: variable for variable in round.system.variables}
        self._frames = [first]
        self._solver.add(self._copy(round.system.initial, dict(first)))

    def check(self, frame: int, term: Term, until: float) -> bool | None:
        while len(self._frames) <= frame:
            self._budget.seconds_left()
            self._extend()
        asked = self._terms.and_(self._moved[frame], self._copy(term, self._frames[frame]))
        answer = self._solver.check_until(until, asked)
        if answer is False:
            self._solver.add(self._terms.not_(asked))
        return answer

    def read(self, frame: int, variables: Sequence[Term]) -> Assignment:
        copies = [self._copy(variable, self._frames[frame]) for variable in variables]
        return dict(zip(variables, self._solver.values(copies), strict=True))

    def _copy(self, term: Term, frame: dict[Term, Term]) -> Term:
        variables = support([term])
        for variable in variables:
            if variable not in frame:
                frame[variable] = self._terms.var_like(variable, variable.name)
        return Substitution(self._terms, {variable: frame[variable] for variable in variables})(term)

    def _extend(self) -> None:
        round, frame = self._round, self._frames[-1]
        self._solver.add(self._copy(self._step, frame))
        self._moved.append(self._terms.bool_var("moved"))
        moved = self._terms.and_(self._moved[-2], self._copy(round.moves, frame))
        self._solver.add(self._terms.implies(self._moved[-1], moved))
        self._frames.append({each: self._copy(round.end.get(each, each), frame) for each in round.system.variables})
