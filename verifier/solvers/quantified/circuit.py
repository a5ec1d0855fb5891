"""First-order formulas over small structures, as one circuit for an incremental SAT solver.

Nothing rests on it. Numbers stay within a window, so its answers may be wrong about the formulas, either way.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, reduce
from itertools import product
from math import inf
from random import Random
from typing import Any

from verifier.core.limits import Budget, Undecided
from verifier.logic.arithmetic import ONE, ZERO, plus
from verifier.logic.axioms.finiteness import Finiteness
from verifier.logic.axioms.subsets import Comprehension
from verifier.logic.axioms.sums import Sum
from verifier.logic.printer import Section
from verifier.logic.problem import Axioms
from verifier.logic.rewriting import substituted
from verifier.logic.sorting import sorts_of
from verifier.logic.terms import (
    BOOL,
    INT,
    Handles,
    Op,
    Sort,
    Store,
    Symbol,
    Term,
    ite,
    not_,
    numeral,
    operands,
    subterms,
)
from verifier.solvers.bits.aig import Aig
from verifier.solvers.bits.cnf import Template
from verifier.solvers.cadical import Cadical

MOST_TERMS = 3_000_000  # Tuning: with their values of variables, in one circuit
HANDLES = 3  # Tuning: sets that a quantifier over all sets tries, beside those that the formulas name

Element = Any  # a number, a truth value, an atom, or the application that gives a handle
Options = dict[Element, int]  # each value that a term may have, with the literal that says that it does
Point = Mapping[Term, Element]
Valuation = Callable[[int], bool]  # of any gate, even one made later. An input that the solver has not met is false.

_COMPUTED = (Sum.about, Finiteness.about, Comprehension.about)  # these need no axioms
_ARITHMETIC: dict[Op, Callable[[int, int], int]] = {
    Op.TIMES: operator.mul,
    Op.DIVIDE: lambda a, b: a // b if b > 0 else 0,
    Op.MODULO: lambda a, b: a % b if b > 0 else 0,
}


class Circuit:
    """Each sort has `size` elements beside its atoms. A symbol's numbers are among `numbers`."""

    def __init__(
        self,
        store: Store,
        formulas: Sequence[Term],
        size: int,
        numbers: Sequence[int],
        budget: Budget,
        is_weighted: bool = False,
    ) -> None:
        """The `formulas` tell which sorts are one, and which atoms they have.

        If it is weighted, an element may count as many. Two majorities still meet, but one may have a single member.
        """
        self._is_heavy = store.symbol(Circuit, "heavy", BOOL) if is_weighted else None
        self.aig, self.solver, self._budget = Aig(), Cadical(budget), budget
        self._store, self._size, self._sorts, self._axioms = store, size, sorts_of(formulas), Axioms()
        self._inner = frozenset(numbers)
        self.numbers = sorted({*numbers, *(each + 1 for each in numbers)})  # a step may count one further
        self._atoms = [each for each in subterms(formulas) if each.op is Op.APPLY and each.is_literal]
        self._universes: dict[Hashable, Sequence[Element]] = {}
        self._cells: dict[tuple[Symbol, tuple[Element, ...]], Options] = {}
        self._truths: dict[Hashable, int] = {}
        self._options: dict[Hashable, Options] = {}
        self._defined: dict[int, int] = {}
        self._inputs: list[int] = []
        self._asserted: set[Term] = set()
        self._expansion, self._stages = cache(self._expanded), cache(_stages)

    def universe(self, sort: Sort) -> Sequence[Element]:
        if sort is INT or sort is BOOL:
            return self.numbers if sort is INT else (False, True)
        if (root := self._sorts.root(sort)) not in self._universes:
            count = HANDLES if isinstance(sort, Handles) else self._size
            atoms = [each for each in self._atoms if self._sorts.root(each.sort) == root]
            self._universes[root] = [*atoms, *(self._store.constant("element", sort, True) for _ in range(count))]
        return self._universes[root]

    def points(self, variables: Sequence[Term]) -> Iterator[Point]:
        rows = product(*(self.universe(each.sort) for each in variables))
        return (dict(zip(variables, row, strict=True)) for row in rows)

    def prepared(self, formula: Term) -> Term:
        """The formula, ready for `truth`, once the axioms that it needs have been asserted."""
        *axioms, own = self._axioms.completed([Section("", [formula])])
        for section in (each for each in axioms if each.heading not in _COMPUTED):
            for axiom in (each for each in section.formulas if each not in self._asserted):
                self._asserted.add(axiom)
                self.solver.add([self.encoded([self.truth(axiom, {})])])
        return own.formulas[0] if own.formulas else formula

    def gate(self, formula: Term) -> int:
        """The circuit's literal for a closed formula."""
        return self.truth(self.prepared(formula), {})

    def gate_up_to_symmetry(self, formula: Term) -> int:
        """A literal that can be true if the formula's can, beside any closed formulas. A question may have one such.

        The elements that are no atoms are all alike, so the first witness may as well be the first of them, and so on.
        """
        return self._witnessed(self.prepared(formula), {}, ())

    def _witnessed(self, formula: Term, point: Point, unbound: Sequence[Term]) -> int:
        aig = self.aig
        if unbound:
            variable, rest = unbound[0], unbound[1:]
            values = self.universe(variable.sort)
            if variable.sort not in (INT, BOOL) and not isinstance(variable.sort, Handles):
                others = [each for each in values[-self._size :] if each not in point.values()]
                values = [each for each in values if each not in others[1:]]
            return self._either(self._witnessed(formula, {**point, variable: each}, rest) for each in values)
        if formula.op is Op.EXISTS and point.keys().isdisjoint(formula.head):
            return self._witnessed(formula.args[0], point, formula.head)
        if formula.op is Op.OR and formula.height:
            return self._either(self._witnessed(each, point, ()) for each in formula.args)
        if formula.op is Op.AND and (inner := next((x for x in formula.args if x.op is Op.EXISTS), None)):
            beside = self._any([each for each in formula.args if each is not inner], point, is_negated=True) ^ 1
            return beside and aig.and_(beside, self._witnessed(inner, point, ()))
        return self.truth(formula, point)

    def encoded(self, gates: Sequence[int]) -> list[int]:
        """The solver's literals for the circuit's."""
        return Template(self.aig, gates, self._defined).extend(self.solver, self._defined)

    def solve(self, literals: Sequence[int]) -> bool:
        return bool(self.solver.solve(literals, inf))

    def solution_with(self, literals: Sequence[int], share: float, random: Random) -> Valuation | None:
        """One in which the literals are true, and about this share of the inputs too, as far as they are free."""
        inputs = [self._defined[each] for each in self._inputs if each in self._defined]
        self.solver.prefer([each if random.random() < share else -each for each in inputs])
        found = self.solution() if self.solve(literals) else None
        self.solver.prefer([-each for each in inputs])
        return found

    def solution(self) -> Valuation:
        solution, operands, values = self.solver.solution, self.aig.operands, {0: False}

        def value(gate: int) -> bool:
            waiting = [gate >> 1]
            while waiting:
                if (node := waiting[-1]) in values:
                    waiting.pop()
                elif 0 < self._defined.get(node, 0) <= len(solution):
                    values[node] = solution[self._defined[node] - 1] > 0
                elif not (pair := operands[node]):
                    values[node] = False
                elif (first := values.get(pair[0] >> 1)) is None:
                    waiting.append(pair[0] >> 1)
                elif first == pair[0] & 1:
                    values[node] = False
                elif (second := values.get(pair[1] >> 1)) is None:
                    waiting.append(pair[1] >> 1)
                else:
                    values[node] = second != pair[1] & 1
            return values[gate >> 1] != gate & 1

        return value

    def reasons(self, gates: Sequence[int], value: Callable[[int], bool]) -> list[int]:
        """Literals of inputs that are true in a solution, and are enough to give the gates their values there."""
        waiting, seen, inputs = [each >> 1 for each in gates], {0}, []
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                if not (pair := self.aig.operands[node]):
                    inputs.append(2 * node + (not value(2 * node)))
                elif value(2 * node):
                    waiting += [each >> 1 for each in pair]
                else:
                    waiting.append(max((each >> 1 for each in pair if not value(each)), key=seen.__contains__))
        return self.encoded(inputs)

    def _input(self) -> int:
        self._inputs.append((gate := self.aig.new_input()) >> 1)
        return gate

    def truth(self, formula: Term, point: Point) -> int:
        key = (formula, *[point[each] for each in formula.free]) if formula.free else formula
        if (gate := self._truths.get(key)) is None:
            gate = self._truths[key] = self._truth(formula, point)
            if not len(self._truths) & 0xFFF:
                self._budget.seconds_left()
                if len(self._truths) > MOST_TERMS:
                    raise Undecided("the ground problem is too large")
        return gate

    def _truth(self, formula: Term, point: Point) -> int:
        aig, op = self.aig, formula.op
        if op is Op.NOT:
            return self.truth(formula.args[0], point) ^ 1
        if op is Op.OR or op is Op.AND:
            return self._any(formula.args, point, op is Op.AND) ^ (op is Op.AND)
        if op is Op.FORALL:
            return self._for_all(self._stages(formula), dict(point))
        if op is Op.EXISTS:
            return self.truth(not_(formula), point) ^ 1
        if op is Op.EQUALS or op is Op.AT_MOST:
            left, right = (self.options(each, point) for each in formula.args)
            if op is Op.EQUALS:
                pairs = ((gate, right.get(value, aig.false)) for value, gate in left.items())
            else:
                pairs = ((x, self._either(y for b, y in right.items() if a <= b)) for a, x in left.items())
            return self._either(aig.and_(*pair) for pair in pairs)
        return self._value(formula, point).get(True, aig.false)

    def _any(self, formulas: Sequence[Term], point: Point, is_negated: bool = False) -> int:
        gate, aig = 0, self.aig
        for each in formulas:
            if (gate := aig.or_(gate, self.truth(each, point) ^ is_negated)) == aig.true:
                break
        return gate

    def _either(self, gates: Iterator[int]) -> int:
        return reduce(self.aig.or_, gates, self.aig.false)

    def _for_all(self, stages: Sequence[tuple[Term, Sequence[Term]]], point: dict[Term, Element]) -> int:
        (variable, disjuncts), later, aig = stages[0], stages[1:], self.aig
        whole = aig.true
        for value in self.universe(variable.sort):
            point[variable] = value
            if (gate := self._any(disjuncts, point)) != aig.true and later:
                gate = aig.or_(gate, self._for_all(later, point))
            whole = aig.and_(whole, gate)
        return whole

    def options(self, term: Term, point: Point) -> Options:
        if term.op is Op.VARIABLE:
            return {point[term]: self.aig.true}
        if term.sort is BOOL:
            gate = self.truth(term, point)
            return {value: each for value, each in ((True, gate), (False, gate ^ 1)) if each}
        key = (term, *[point[each] for each in term.free]) if term.free else term
        if (found := self._options.get(key)) is None:
            found = self._options[key] = self._value(term, point)
        return found

    def _value(self, term: Term, point: Point) -> Options:
        aig = self.aig
        if term.op is Op.VARIABLE:
            return {point[term]: aig.true}
        if term.is_literal:
            return {term.head if term.op is Op.LITERAL else term: aig.true}
        if term.op is Op.APPLY and term.head.meaning and (meant := self._expansion(term)):
            return self.options(meant, point)
        if term.op is Op.ITE:
            test = self.truth(term.args[0], point)
            arms = ((gate, arm) for gate, arm in zip((test, test ^ 1), term.args[1:], strict=True) if gate)
            return self._merged((gate, self.options(arm, point)) for gate, arm in arms)
        arguments = [self.options(each, point) for each in term.args]
        if term.op is Op.APPLY:
            return self._merged((gate, self._cell(term.head, row)) for row, gate in self._rows(arguments))
        if term.op is Op.LINEAR:
            total: Options = {term.head[0]: aig.true}
            for factor, each in zip(term.head[1:], arguments, strict=True):
                total = self._computed(operator.add, total, {factor * value: x for value, x in each.items()})
            return total
        return self._computed(_ARITHMETIC[term.op], *arguments)

    def _computed(self, function: Callable[..., int], *arguments: Options) -> Options:
        return self._merged((gate, {function(*row): self.aig.true}) for row, gate in self._rows(arguments))

    def _rows(self, arguments: Sequence[Options]) -> list[tuple[tuple[Element, ...], int]]:
        rows: list[tuple[tuple[Element, ...], int]] = [((), self.aig.true)]
        for options in arguments:
            rows = [((*row, value), self.aig.and_(gate, x)) for row, gate in rows for value, x in options.items()]
        return rows

    def _merged(self, cases: Iterator[tuple[int, Options]]) -> Options:
        merged: Options = {}
        for gate, options in cases:
            if gate == self.aig.true:
                return options
            for value, each in options.items():
                if both := self.aig.and_(gate, each):
                    merged[value] = self.aig.or_(merged.get(value, 0), both)
        return merged

    def _cell(self, symbol: Symbol, row: tuple[Element, ...]) -> Options:
        if (found := self._cells.get((symbol, row))) is None:
            if symbol.sort is BOOL and row and type(row[0]) is tuple and isinstance(row[0][0].meaning, Comprehension):
                template = row[0][0].meaning.template
                point = dict(zip((*template.parameters, *template.variables), (*row[0][1], *row[1:]), strict=True))
                found = self.options(template.terms[0], point)
            elif isinstance(symbol.sort, Handles):  # a set of its own, since any two may differ
                found = {(symbol, row): self.aig.true}
            elif symbol.sort is BOOL:  # false beyond the window, so that sets are finite
                is_free = symbol.meaning or all(type(each) is not int or each in self._inner for each in row)
                found = {True: self._input()} if is_free else {}
            else:
                found = self._one_of(sorted(self._inner, key=abs) if symbol.sort is INT else self.universe(symbol.sort))
            self._cells[symbol, row] = found
        return found

    def _one_of(self, values: Sequence[Element]) -> Options:
        options, left = {}, self.aig.true
        for value in values[:-1]:
            goes_on = self._input()
            options[value], left = self.aig.and_(left, goes_on ^ 1), self.aig.and_(left, goes_on)
        return options | {values[-1]: left}

    def _expanded(self, application: Term) -> Term | None:
        def terms(variables: Sequence[Term]) -> Iterator[dict[Term, Term]]:
            for point in self.points(variables):
                yield {name: each if isinstance(each, Term) else numeral(each) for name, each in point.items()}

        meaning = application.head.meaning
        if self._is_heavy and type(meaning) is Sum:
            guard, weight = meaning.summand(application, point := meaning.template.point())
            if weight is ONE and len(point) == 1 and point[0].sort not in (INT, BOOL):
                share = ite(guard, ite(self._is_heavy(*point), numeral(self._size), ONE), ZERO)
                return plus(*(substituted(share, each) for each in terms(point)))
        meant: Term | None = meaning.expansion(application, terms)
        return meant


def _stages(universal: Term) -> list[tuple[Term, list[Term]]]:
    """Each variable with the disjuncts that need no later one. A true disjunct then saves a whole inner loop."""
    stages, left = [], list(operands(Op.OR, universal.args[0]))
    for variable in reversed(universal.head):
        stages.append((variable, [each for each in left if variable in each.free]))
        left = [each for each in left if variable not in each.free]
    stages[-1][1].extend(left)
    return stages[::-1]
