"""Temporal formulas and fairness, evaluated on one lasso straight from their definitions.

This shares nothing with the tableau, which it is there to check.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from verifier.core.model import Move, Path, State, Test
from verifier.core.properties import Connective, Edge, Fairness, Formula


def folded(path: Path) -> Path:
    """The same endless run as the least lasso. An automaton, or a compiled step, may have gone round it many times."""
    loop = path.loop
    if loop is None:
        return path
    steps = list(zip(path.states, path.keys, strict=True))
    cycle = steps[loop:]
    periods = (period for period in range(1, len(cycle) + 1) if len(cycle) % period == 0)
    end = loop + next(period for period in periods if cycle[period:] == cycle[:-period])
    while loop and steps[loop - 1] == steps[end - 1]:
        loop, end = loop - 1, end - 1
    return Path(path.states[:end], path.keys[:end], loop, path.hints[:end])


def _open_edges(formula: Formula[Test], state: State) -> list[Edge]:
    truths = [bool(test(state, None)) for test in formula.atoms()]
    return [edge for edge in formula.edges if edge.is_open(truths)]


def first_end(formula: Formula[Test], states: Sequence[State]) -> tuple[int, Edge] | None:
    """The first of these positions at which a NEVER formula's automaton takes an edge with no target."""
    places: set[int | None] = {0}
    for position, state in enumerate(states):
        taken = [edge for edge in _open_edges(formula, state) if edge.source in places]
        if last := next((edge for edge in taken if edge.target is None), None):
            return position, last
        places = {edge.target for edge in taken}
    return None


def first_refutation(formula: Formula[Test], states: Sequence[State]) -> int | None:
    """The first of these positions by which the formula is false, whatever follows (Kupferman and Vardi, CAV 1999)."""
    position = _settled(formula, False, states)[0]
    return None if position == inf else int(position)


def _settled(formula: Formula[Test], truth: bool, states: Sequence[State]) -> list[float]:
    """For each position and one more, how far one has to read to see that the formula has this truth there."""
    size, connective = len(states), formula.connective
    if formula.atom is not None:
        return [*(i if bool(formula.atom(each, None)) == truth else inf for i, each in enumerate(states)), inf]
    if connective is Connective.NOT:
        return _settled(formula.operands[0], not truth, states)
    operands = [_settled(operand, truth, states) for operand in formula.operands]
    now: list[float] = [*range(size), inf]
    if connective in (Connective.AND, Connective.OR):
        combine, unit = (max, now) if (connective is Connective.AND) == truth else (min, [inf] * (size + 1))
        return [combine(each) for each in zip(unit, *operands, strict=True)]
    if connective is Connective.NEXT:
        return [*operands[0][1:], inf]
    if connective in (Connective.ALWAYS, Connective.EVENTUALLY):
        if (connective is Connective.ALWAYS) == truth:
            return [inf] * (size + 1)
        waiting, ending = now, operands[0]
    elif (connective is Connective.RELEASE) == truth:
        waiting, ending = operands[1], list(map(max, *operands))
    else:
        waiting, ending = operands
    found = list(ending)
    for i in reversed(range(size)):
        found[i] = min(ending[i], max(waiting[i], found[i + 1]))
    return found


class Lasso:
    """A run that ends in a loop. `moves[i]` leaves `states[i]`, and the last move leads back to `states[loop]`.

    Some state must be visible. If none in the loop is, the last visible position repeats for ever, and the run is fair.
    """

    def __init__(self, states: Sequence[State], moves: Sequence[Move], loop: int, visible: Sequence[bool]) -> None:
        steps = list(zip(states, moves, strict=True))
        self._cycle = steps[loop:]
        self._positions = [step for step, is_visible in zip(steps, visible, strict=True) if is_visible]
        self.vanishes = not any(visible[loop:])
        self._loop = sum(visible[:loop]) - self.vanishes

    def satisfies(self, formula: Formula[Test]) -> bool:
        if formula.connective is Connective.NEVER:
            return not self._is_accepted(formula)
        return self._truth(formula)[0]

    def _is_accepted(self, formula: Formula[Test]) -> bool:
        """Whether the automaton accepts the lasso. A way is its start, its end, and whether it accepted in between."""
        edges = [_open_edges(formula, state) for state, _ in self._positions]

        def through(stretch: Sequence[list[Edge]]) -> set[tuple[int, int | None, bool]]:
            ways: set[tuple[int, int | None, bool]] = {(edge.source, edge.source, False) for edge in formula.edges}
            for each in stretch:
                ended = {way for way in ways if way[1] is None}
                ways = ended | {(a, e.target, seen or e.accepts) for a, b, seen in ways for e in each if e.source == b}
            return ways

        lap = through(edges[self._loop :])
        laps = set(lap)
        while longer := {(a, d, x or y) for a, b, x in laps for c, d, y in lap if b == c} - laps:
            laps |= longer
        entries = {b for a, b, _ in through(edges[: self._loop]) if a == 0}
        return None in entries or any(b is None or (b, b, True) in laps for a, b, _ in laps if a in entries)

    def is_fair(self, fairness: Fairness[Test]) -> bool:
        if self.vanishes:
            return True
        enabled = [fairness.enabled(state, move) for state, move in self._positions[self._loop :]]
        is_owed = any(enabled) if fairness.strong else all(enabled)
        return not is_owed or any(fairness.taken(state, move) for state, move in self._cycle)

    def _truth(self, formula: Formula[Test]) -> list[bool]:
        """The formula's truth at each visible position."""
        if formula.atom is not None:
            return [bool(formula.atom(state, move)) for state, move in self._positions]
        operands = [self._truth(operand) for operand in formula.operands]
        size = len(self._positions)
        match formula.connective:
            case Connective.NOT:
                return [not value for value in operands[0]]
            case Connective.AND:
                return [all(operand[i] for operand in operands) for i in range(size)]
            case Connective.OR:
                return [any(operand[i] for operand in operands) for i in range(size)]
            case Connective.NEXT:
                return [*operands[0][1:], operands[0][self._loop]]
            case Connective.ALWAYS:
                return self._until(operands[0], [False] * size, forever=True)
            case Connective.EVENTUALLY:
                return self._until([True] * size, operands[0], forever=False)
            case Connective.RELEASE:
                return self._until(operands[1], [a and b for a, b in zip(*operands, strict=True)], forever=True)
            case connective:
                return self._until(operands[0], operands[1], forever=connective is Connective.WEAK_UNTIL)

    def _until(self, left: list[bool], right: list[bool], forever: bool) -> list[bool]:
        """The truth of `left U right`, or `forever` if `right` never comes. A first pass settles the loop's start."""
        truth, later = list(right), forever
        for i in reversed([*range(len(left)), *range(self._loop, len(left))]):
            truth[i] = later = right[i] or (left[i] and later)
        return truth
