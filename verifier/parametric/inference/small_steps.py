"""Counterexamples to induction in small structures, whose constants may have any values that the ASSUMEs allow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import product
from random import Random
from typing import NamedTuple

from verifier.core.limits import Budget
from verifier.core.properties import GoalKind
from verifier.logic.system import Truth
from verifier.logic.terms import Term, and_, not_, or_
from verifier.parametric.inference.formulas import INTEGERS, Family, Sort, Symbol
from verifier.parametric.inference.meanings import Meaning, Member, is_numeric_function
from verifier.parametric.inference.structures import Row, Rows, Structures
from verifier.parametric.inference.vocabulary import Vocabulary
from verifier.parametric.inference.windows import Size
from verifier.solvers.quantified.circuit import Circuit, Point
from verifier.tla.quantified.closures import World
from verifier.tla.syntax import Expr

VARIANTS = (0.9, 0.0, 0.5, 0.1, 0.5, 0.3)  # Tuning: the share of its facts that each variant would like to be true

Cells = list[tuple[Row, int]]  # the arguments at which a symbol may be true, each with its gate


class Goal(NamedTuple):
    """A formula that has to follow from the invariant, or with no kind, one that each step has to keep true."""

    formula: Expr | None  # without one, the goal is that the actions are defined
    kind: GoalKind | None = None


class Counterexample(NamedTuple):
    before: Structures
    after: Callable[[], Structures]
    variants: Callable[[], Structures]  # first states that differ from `before` in what the failure does not need


class _Branch(NamedTuple):
    guard: int
    step: World
    after: World


class SmallSteps:
    def __init__(self, vocabulary: Vocabulary, size: Size, budget: Budget, is_weighted: bool) -> None:
        meanings, constraints = vocabulary.meanings, vocabulary.model.specification.constraints
        self._meanings, self._sorts, self._families = meanings, vocabulary.sorts, list(vocabulary.families)
        symbols = [*vocabulary.symbols, *(membership_in(each) for each in self._families if not each.is_majority)]
        self._random, self._most_count = Random(0), size.members**2 if is_weighted else size.members
        encoding = self._encoding = meanings.encoding
        known = [*(truth.holds for _, truth in encoding.assumed), encoding.typed(has_next=False)]
        taken, guards, afters = meanings.taken, meanings.guards, meanings.afters
        # The symbols tell which sorts are one, and those of the next states tell which atoms the steps assign.
        said = [x for each in symbols for x in meanings.at_present(each)]
        typing = (encoding.truth_in(each.expr, world, False).holds for world in afters for each in encoding.built_in)
        formulas = [
            *known,
            *guards,
            *typing,
            *(x for each in said for x in (each.term, *(y.guard for y in each.arguments))),
        ]
        circuit = self._circuit = Circuit(encoding.store, formulas, *size, budget, is_weighted)
        circuit.solver.add([[each] for each in circuit.encoded([circuit.gate(each) for each in known])])
        steps = (world for each in taken for _, world in each.worlds)
        branches = list(map(_Branch, map(circuit.gate, guards), steps, afters))
        self._initial, self._steps = branches[: len(taken[0].worlds)], branches[len(taken[0].worlds) :]
        self._undefined = or_(*(each.step.undefined for each in taken[1:]))
        self.assumed, self._breaches = cache(self._assumed), cache(self._breaches_of)
        self._constraints = list(map(self.assumed, constraints))
        self._cells: dict[tuple[Symbol, int], Cells] = {}
        self._shared_cells = cache(self._cells_of)
        self._elements = cache(self._elements_of)

    @cached_property
    def _is_full(self) -> int:
        """The literal that the sorts are as large as can be. A sort with no members, or one, suggests odd lemmas."""
        circuit, whole = self._circuit, self._circuit.aig.true
        gates = [gate for sort in self._sorts for _, gate in reversed(self._elements(sort))]
        gates += [gate for each in self._families if each.text for _, gate in self._elements(Sort(each.text))[:1]]
        for gate in gates:
            if gate != circuit.aig.true and circuit.solve(circuit.encoded([whole, gate])):
                whole = circuit.aig.and_(whole, gate)
        return circuit.encoded([whole])[0]

    def _assumed(self, predicate: Expr) -> int:
        """The solver's literal that the predicate is true before the step."""
        truth = self._encoding.truth(predicate, None, is_goal=False)
        return self._circuit.encoded([self._circuit.gate(and_(truth.holds, truth.implied))])[0]

    def _breaches_of(self, goal: Goal) -> tuple[int, list[tuple[int, World]]]:
        """The solver's literal that the goal fails, and each way in which it can, with the state that that leads to."""
        aig, now, formula = self._circuit.aig, self._meanings.now, goal.formula

        def fails(world: World) -> Term:
            assert formula
            return _failure(self._encoding.truth_in(formula, world, is_goal=True))

        if formula is None:
            ways = [(aig.true, self._undefined, now)]
        elif goal.kind in (GoalKind.INVARIANT, GoalKind.DEADLOCK):
            ways = [(aig.true, fails(now), now)]
        elif goal.kind is GoalKind.STEP:
            ways = [(each.guard, fails(each.step), each.after) for each in self._steps]
        elif goal.kind is GoalKind.INITIAL:
            ways = [(each.guard, fails(each.after), each.after) for each in self._initial]
        else:
            ways = [(each.guard, x, each.after) for each in self._steps if (x := fails(each.after)) is not fails(now)]
        gates = [
            (aig.and_(guard, self._circuit.gate_up_to_symmetry(failure)), world)
            for guard, failure, world in ways
            if guard
        ]
        some = aig.false
        for gate, _ in gates:
            some = aig.or_(some, gate)
        return self._circuit.encoded([some])[0], gates

    def breaking(self, goal: Goal, literals: Sequence[int]) -> Counterexample | set[int]:
        """A counterexample in which the literals are true, or else those of them that leave none."""
        broken, ways = self._breaches(goal)
        constraints = [] if goal.kind in (GoalKind.INVARIANT, GoalKind.INITIAL) else self._constraints
        asked, solver = [broken, *constraints, *literals, self._is_full], self._circuit.solver
        if not self._circuit.solve(asked) and not (
            self._is_full in solver.core() and self._circuit.solve(asked := asked[:-1])
        ):
            return set(literals).intersection(solver.core())
        value = self._circuit.solution()
        gate, after = next((gate, world) for gate, world in ways if value(gate))
        before, later = (partial(self._structures, each, [value]) for each in (self._meanings.now, after))
        return Counterexample(before(), later, partial(self._variants, asked, gate, value))

    def _variants(self, asked: Sequence[int], failure: int, value: Callable[[int], bool]) -> Structures:
        circuit, now, values = self._circuit, self._meanings.now, [value]
        families = [each for each in self._families if not each.is_majority]
        sorts = [*self._sorts, *(Sort(each.text) for each in families)]
        gates = [gate for each in sorts for _, gate in self._elements(each)]
        gates += [gate for each in families for _, gate in self._cells_in(membership_in(each), now)]
        literals = [*asked, *circuit.reasons([failure, *gates], value)]
        values += filter(None, (circuit.solution_with(literals, share, self._random) for share in VARIANTS))
        return self._structures(now, values)

    def can_be_undefined(self, symbol: Symbol) -> bool:
        """Whether it is undefined in some state that has the types."""
        circuit, gate = self._circuit, 0
        for meaning in self._meanings.at_present(symbol):
            if meaning.undefined.store or meaning.undefined.head:
                failure = circuit.prepared(and_(*(each.guard for each in meaning.arguments), meaning.undefined))
                for _, point in self._points(meaning.arguments):
                    gate = circuit.aig.or_(gate, circuit.truth(failure, point))
        return bool(gate) and circuit.solve(circuit.encoded([gate]))

    def _cells_in(self, symbol: Symbol, world: World) -> Cells:
        if (key := (symbol, id(world))) not in self._cells:
            own = self._meanings.at_present(symbol) if world is self._meanings.now else self._meanings.of(symbol, world)
            self._cells[key] = [x for each in own for x in self._shared_cells(_Key(each), is_numeric_function(symbol))]
        return self._cells[key]

    def _structures(self, world: World, values: Sequence[Callable[[int], bool]]) -> Structures:
        """The states of some solutions that agree on the sorts."""

        def rows_of(symbol: Symbol) -> Rows:
            rows = defaultdict(list)
            for (place, value), (row, gate) in product(enumerate(values), self._cells_in(symbol, world)):
                if value(gate):
                    rows[row].append(place)
            return rows

        value = values[0]
        members = {sort: [each for each, gate in self._elements(sort) if value(gate)] for sort in self._sorts}
        numbers = self._circuit.numbers
        most = max(2 * numbers[len(numbers) // 2] + 2, self._most_count)
        members[INTEGERS] = sorted({*numbers, *range(-numbers[-1] - 1, most + 1)})
        quorums = {}
        for family in (each for each in self._families if not each.is_majority):
            sets: dict[Hashable, set[Hashable]] = {
                x: set() for x, gate in self._elements(Sort(family.text)) if value(gate)
            }
            for quorum, member in rows_of(membership_in(family)):
                sets.get(quorum, set()).add(member)
            quorums[family] = [frozenset(each.intersection(members[family.sort])) for each in sets.values()]
        return Structures(len(values), members, quorums, rows_of)

    def _elements_of(self, sort: Sort) -> list[tuple[Hashable, int]]:
        ways = ((each, self._circuit.prepared(each.guard)) for each in self._meanings.members(sort, 0))
        found = (
            (row[0], self._circuit.truth(guard, point)) for each, guard in ways for row, point in self._points([each])
        )
        return [(element, gate) for element, gate in found if gate]

    def _points(self, members: Sequence[Member]) -> Iterator[tuple[Row, Point]]:
        columns = []
        for member in members:
            points = [x for x in self._circuit.points(member.variables) if self._circuit.truth(member.guard, x)]
            columns.append(
                [(x[member.variables[0]] if member.is_number else (member.way, *x.values()), x) for x in points]
            )
        for row in product(*columns):
            yield tuple(element for element, _ in row), {name: x for _, point in row for name, x in point.items()}

    def _cells_of(self, key: _Key, is_number: bool) -> Cells:
        circuit, (arguments, term, _) = self._circuit, key.meaning
        if is_number:
            points = self._points(arguments)
            return [((*row, value), gate) for row, at in points for value, gate in circuit.options(term, at).items()]
        # A quantifier over sets gets its best instances only where it is asserted, so both sides are prepared.
        true, false = circuit.prepared(term), circuit.prepared(not_(term))
        return [
            (row, gate)
            for row, point in self._points(arguments)
            if (gate := circuit.truth(true, point) if false is not_(term) else circuit.truth(false, point) ^ 1)
        ]


class _Key:
    """Meanings with the same term share their cells, as they do where a step leaves a variable alone."""

    def __init__(self, meaning: Meaning) -> None:
        self.meaning, self._parts = meaning, (meaning.term, *map(id, meaning.arguments))

    def __hash__(self) -> int:
        return hash(self._parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and other._parts == self._parts


def membership_in(family: Family) -> Symbol:
    return Symbol((1, " \\in ", 0), (Sort(family.text), family.sort))


def _failure(truth: Truth) -> Term:
    return or_(not_(truth.holds), truth.undefined)
