"""Two ways to turn terms into BDDs without ever building a huge one.

A term such as `a[i]` has a diagram that is exponential when the index is below the array. The first gates notice
that and stop. The second compute a term only on given states, where no diagram can be much larger than theirs.
"""

from __future__ import annotations

from verifier.solvers.bdd import Bdd, Manager


class TooLarge(Exception):
    pass


class Everywhere:
    def __init__(self, manager: Manager, most_nodes: int) -> None:
        self._manager, self._most_nodes = manager, most_nodes
        self.true, self.false = manager.true, manager.false
        self._nodes = 0

    def _checked(self, result: Bdd) -> Bdd:
        nodes, self._nodes = self._nodes, self._manager.nodes()
        if self._nodes != nodes and result.node_count() > self._most_nodes:  # counting is slow, so only after growth
            raise TooLarge
        return result

    def not_(self, a: Bdd) -> Bdd:
        return ~a

    def and_(self, a: Bdd, b: Bdd) -> Bdd:
        return self._checked(a & b)

    def or_(self, a: Bdd, b: Bdd) -> Bdd:
        return self._checked(a | b)

    def xor(self, a: Bdd, b: Bdd) -> Bdd:
        return self._checked(a ^ b)

    def ite(self, condition: Bdd, a: Bdd, b: Bdd) -> Bdd:
        return self._checked(condition.ite(a, b))


class Within:
    """Gates that compute only on `states`. Every result is false outside that set, as every operand must be."""

    def __init__(self, manager: Manager, states: Bdd) -> None:
        self.true, self.false = states, manager.false

    def not_(self, a: Bdd) -> Bdd:
        return self.true ^ a

    def and_(self, a: Bdd, b: Bdd) -> Bdd:
        return a & b

    def or_(self, a: Bdd, b: Bdd) -> Bdd:
        return a | b

    def xor(self, a: Bdd, b: Bdd) -> Bdd:
        return a ^ b

    def ite(self, condition: Bdd, a: Bdd, b: Bdd) -> Bdd:
        return condition.ite(a, b)
