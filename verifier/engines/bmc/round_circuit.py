"""A round as an and-inverter graph, from the bits of a state and of its inputs to the bits of the next state."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from verifier.core.terms import Term
from verifier.core.walk import support
from verifier.engines.bmc.rounds import Round
from verifier.solvers.bits.circuit import Circuit


class RoundCircuit(Circuit):
    def __init__(self, round: Round) -> None:
        super().__init__()
        self.round = round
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
