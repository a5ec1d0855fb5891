"""Terms as an and-inverter graph, with one input for each bit of a variable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.solvers.bits.aig import Aig
from verifier.solvers.bits.bitblast import Blaster, decode, width


class Circuit:
    """A growing circuit for terms. Its methods raise Unsupported for an integer with no bound."""

    def __init__(self) -> None:
        aig = self.aig = Aig()
        self._blaster = Blaster(aig, lambda variable: [aig.new_input() for _ in range(width(variable))])
        self.bit = self._blaster.bit

    def bits(self, variable: Term) -> Sequence[int]:
        return self._blaster.stored(variable, variable)

    def in_range(self, variables: Iterable[Term]) -> int:
        return reduce(self.aig.and_, map(self._blaster.in_range, variables), self.aig.true)

    def decode(self, variables: Iterable[Term], is_set: Callable[[int], bool]) -> Assignment:
        """The variables' values, where `is_set` gives the value of a node."""
        return {each: decode(each, [is_set(bit >> 1) != bit & 1 for bit in self.bits(each)]) for each in variables}
