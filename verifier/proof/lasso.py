"""Temporal formulas and fairness, evaluated on one lasso straight from their definitions.

This shares nothing with the tableau, which it is there to check.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.model import Move, State, Test
from verifier.core.properties import Connective, Fairness, Formula


class Lasso:
    """`moves[i]` leaves `states[i]`, the last one for `states[loop]`. Some state of the loop is visible."""

    def __init__(self, states: Sequence[State], moves: Sequence[Move], loop: int, visible: Sequence[bool]) -> None:
        steps = list(zip(states, moves, strict=True))
        self._cycle = steps[loop:]
        self._positions = [step for step, is_visible in zip(steps, visible, strict=True) if is_visible]
        self._loop = sum(visible[:loop])

    def satisfies(self, formula: Formula[Test]) -> bool:
        return self._truth(formula)[0]

    def is_fair(self, fairness: Fairness[Test]) -> bool:
        enabled = [fairness.enabled(state, move) for state, move in self._positions[self._loop :]]
        is_owed = any(enabled) if fairness.strong else all(enabled)
        return not is_owed or any(fairness.taken(state, move) for state, move in self._cycle)

    def _truth(self, formula: Formula[Test]) -> list[bool]:
        """At each visible position."""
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
        """`forever` is the answer where `right` never comes. One pass back over the loop settles its first position."""
        truth, later = list(right), forever
        for i in reversed([*range(len(left)), *range(self._loop, len(left))]):
            truth[i] = later = right[i] or (left[i] and later)
        return truth
