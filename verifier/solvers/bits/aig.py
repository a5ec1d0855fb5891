"""An and-inverter graph with structural hashing (Kuehlmann, Paruthi, Krohm and Ganai, IEEE TCAD 2002).

Literals are numbered as in AIGER: twice the node, plus one if negated. Node 0 is false, and a gate comes after
its operands.
"""

from __future__ import annotations

from collections.abc import Iterable


class Aig:
    false = 0
    true = 1

    def __init__(self) -> None:
        self.operands: list[tuple[int, int] | None] = [None]  # by node; None for an input and for false
        self._shared: dict[tuple[int, int], int] = {}

    def new_input(self) -> int:
        self.operands.append(None)
        return 2 * len(self.operands) - 2

    def not_(self, a: int) -> int:
        return a ^ 1

    def and_(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a < 2:
            return b if a else 0
        if a ^ b < 2:
            return a if a == b else 0
        key = (a, b)
        gate = self._shared.get(key)
        if gate is None:
            gate = self._shared[key] = 2 * len(self.operands)
            self.operands.append(key)
        return gate

    def or_(self, a: int, b: int) -> int:
        return self.and_(a ^ 1, b ^ 1) ^ 1

    def xor(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a < 2:
            return a ^ b
        return self.ite(a & ~1, b | 1, b & ~1) ^ (a ^ b) & 1

    def ite(self, condition: int, a: int, b: int) -> int:
        if a == b:
            return a
        if a == 1 or a == condition:
            return self.or_(condition, b)
        if b == 1 or b == condition ^ 1:
            return self.or_(condition ^ 1, a)
        if b == condition:
            return self.and_(condition, a)
        if a == condition ^ 1:
            return self.and_(a, b)
        return self.or_(self.and_(condition, a), self.and_(condition ^ 1, b))

    def cone(self, roots: Iterable[int]) -> dict[int, int]:
        """The nodes under these literals, each with the number of its uses, which include being a root."""
        operands = self.operands
        uses: dict[int, int] = {}
        stack = list(roots)
        while stack:
            node = stack.pop() >> 1
            if node in uses:
                uses[node] += 1
            else:
                uses[node] = 1
                stack += operands[node] or ()
        return uses
