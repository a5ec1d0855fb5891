"""A temporal formula as a generalised Büchi automaton, built as it is run (after Couvreur, FM 1999).

A state is the set of subformulas that must be true from here on, and a transition says which `until`s it puts off.
A run is accepted if it puts none off for ever. Sets are bit masks over the numbers of subformulas.

Our departure: a state is expanded under one valuation of the atoms at a time, so no propositional reasoning is
needed. This shares nothing with the tableau of the symbolic engines, which it is there to check.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from verifier.core.model import Test
from verifier.core.properties import Connective, Formula

Choice = tuple[int, int]  # what must be true at the next position, and the `until`s that are put off
_ENDED = -1  # the state of a given automaton that has taken an edge with no target

_DUALS = {
    Connective.AND: Connective.OR,
    Connective.OR: Connective.AND,
    Connective.NEXT: Connective.NEXT,
    Connective.ALWAYS: Connective.EVENTUALLY,
    Connective.EVENTUALLY: Connective.ALWAYS,
    Connective.UNTIL: Connective.RELEASE,
    Connective.RELEASE: Connective.UNTIL,
}


class _Node(NamedTuple):
    """A subformula in negation normal form, where NOT stands for a negated atom."""

    connective: Connective
    operands: tuple[int, ...] = ()
    bit: int = 0  # an atom's bit in a label


def _least(choices: Iterable[Choice]) -> list[Choice]:
    """The minimal choices: a choice is dropped if it owes and puts off everything that another does."""
    kept: list[Choice] = []
    for owed, put_off in sorted(set(choices)):
        if not any(less & owed == less and fewer & put_off == fewer for less, fewer in kept):
            kept.append((owed, put_off))
    return kept


def _both(left: list[Choice], right: list[Choice]) -> list[Choice]:
    return _least((a | c, b | d) for a, b in left for c, d in right)


class GivenAutomaton:
    """The automaton of a NEVER formula. Its one acceptance condition is put off by each edge that does not accept."""

    initial, width = 0, 1

    def __init__(self, formula: Formula[Test], bits: Mapping[Test, int]) -> None:
        self._bits, self._edges = [bits[test] for test in formula.atoms()], formula.edges
        self.choices = cache(self._choices)

    def is_done(self, state: int, label: int) -> bool:
        """Whether the automaton accepts after this position, whatever follows."""
        return any(target == _ENDED for target, _ in self.choices(state, label))

    def _choices(self, state: int, label: int) -> list[Choice]:
        if state == _ENDED:
            return [(_ENDED, 0)]
        truths = [bool(label & bit) for bit in self._bits]
        taken = (edge for edge in self._edges if edge.source == state and edge.is_open(truths))
        return sorted({(_ENDED if edge.target is None else edge.target, int(not edge.accepts)) for edge in taken})


class Automaton:
    """Accepts the runs on which `formula` is true. A label has the `bits` of the atoms that are true."""

    def __init__(self, formula: Formula[Test], bits: Mapping[Test, int]) -> None:
        self._bits = bits
        self._nodes: list[_Node] = []
        self._numbers: dict[_Node, int] = {}
        self.initial = 1 << self._normal(formula, True)
        self.width = len(self._nodes)  # of its masks
        self.choices = cache(self._choices)

    def is_done(self, state: int, label: int) -> bool:
        """Whether the automaton accepts after this position, whatever follows."""
        return (0, 0) in self.choices(state, label)

    def _choices(self, state: int, label: int) -> list[Choice]:
        choices = [(0, 0)]
        for number in self._members(state):
            choices = _both(choices, self._expand(number, label))
        return _least((self._reduced(owed), put_off) for owed, put_off in choices)

    def _members(self, state: int) -> list[int]:
        return [number for number in range(state.bit_length()) if state >> number & 1]

    def _reduced(self, state: int) -> int:
        """Drops each `f` whose `[]f` is in the state, so that a conjunction of any number of `[]<>p` is one state."""
        for number in self._members(state):
            if self._nodes[number].connective is Connective.ALWAYS:
                state &= ~(1 << self._nodes[number].operands[0])
        return state

    def _expand(self, number: int, label: int) -> list[Choice]:
        connective, operands, bit = self._nodes[number]
        if bit:
            return [(0, 0)] if bool(label & bit) == (connective is Connective.ATOM) else []
        if connective is Connective.NEXT:
            return [(1 << operands[0], 0)]
        parts = [self._expand(operand, label) for operand in operands]
        again, put_off = [(1 << number, 0)], [(1 << number, 1 << number)]
        match connective:
            case Connective.AND:
                choices = [(0, 0)]
                for part in parts:
                    choices = _both(choices, part)
                return choices
            case Connective.OR:
                return _least(choice for part in parts for choice in part)
            case Connective.ALWAYS:
                return _both(parts[0], again)
            case Connective.EVENTUALLY:
                return _least(parts[0] + put_off)
            case Connective.UNTIL:
                return _least(parts[1] + _both(parts[0], put_off))
            case _:
                return _both(parts[1], parts[0] + again)

    def _normal(self, formula: Formula[Test], positive: bool) -> int:
        connective, operands = formula.connective, formula.operands
        assert connective is not Connective.NEVER
        if formula.atom is not None:
            return self._number(_Node(Connective.ATOM if positive else Connective.NOT, bit=self._bits[formula.atom]))
        if connective is Connective.NOT:
            return self._normal(operands[0], not positive)
        if connective is Connective.WEAK_UNTIL:  # `a W b` is `b V (a || b)`
            connective, operands = Connective.RELEASE, (operands[1], Formula(Connective.OR, operands))
        numbers = tuple(self._normal(operand, positive) for operand in operands)
        return self._compound(connective if positive else _DUALS[connective], numbers)

    def _compound(self, connective: Connective, operands: tuple[int, ...]) -> int:
        if connective is Connective.ALWAYS and (body := self._nodes[operands[0]]).connective is Connective.AND:
            return self._compound(Connective.AND, tuple(self._compound(connective, (part,)) for part in body.operands))
        return self._number(_Node(connective, operands))

    def _number(self, node: _Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]
