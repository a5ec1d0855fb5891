"""A round as an and-inverter graph, from the bits of a state and of its inputs to the bits of the next state."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, reduce

from verifier.core.terms import Term
from verifier.core.walk import Assignment, support
from verifier.engines.bmc.rounds import Round
from verifier.solvers.bits.aig import Aig
from verifier.solvers.bits.bitblast import Blaster, decode, width


class Circuit:
    """Its methods raise Unsupported for an integer with no bound."""

    def __init__(self, round: Round) -> None:
        self.round = round
        aig = self.aig = Aig()
        self._blaster = Blaster(aig, lambda variable: [aig.new_input() for _ in range(width(variable))])
        self.state = [bit >> 1 for variable in round.system.variables for bit in self.bits(variable)]  # nodes
        for variable, term in round.definitions.items():
            self._blaster.define(variable, term)
        self.end = [bit for each in round.system.variables for bit in self.bits(round.end.get(each, each))]
        self.taken = [self.bit(variable) >> 1 for variable in support([round.moves])]  # nodes

    @cached_property
    def inputs(self) -> list[Term]:
        return self.inputs_of(list(self.round.definitions.values()))

    def inputs_of(self, roots: Sequence[Term]) -> list[Term]:
        state = set(self.round.system.variables)
        return [each for each in support(roots) if each not in state and each not in self.round.definitions]

    def bit(self, term: Term) -> int:
        return self._blaster.bit(term)

    def bits(self, variable: Term) -> Sequence[int]:
        return self._blaster.stored(variable, variable)

    def in_range(self, variables: Sequence[Term]) -> int:
        return reduce(self.aig.and_, map(self._blaster.in_range, variables), self.aig.true)

    def decode(self, variables: Sequence[Term], is_set: Callable[[int], bool]) -> Assignment:
        """`is_set` gives the value of a node."""
        return {each: decode(each, [is_set(bit >> 1) != bit & 1 for bit in self.bits(each)]) for each in variables}
