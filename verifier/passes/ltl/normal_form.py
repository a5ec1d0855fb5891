"""Temporal formulas in negation normal form, shared, with every propositional part folded into one term."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto

from verifier.core.properties import Connective, Formula
from verifier.core.records import dataclass
from verifier.core.terms import Term, Terms


class Kind(Enum):
    TEST = auto()
    AND = auto()
    OR = auto()
    NEXT = auto()
    ALWAYS = auto()
    UNTIL = auto()
    WEAK_UNTIL = auto()


@dataclass(frozen=True, eq=False)
class Node:
    """Equal nodes are one object. A conjunction or disjunction has at most one test, as its first operand."""

    kind: Kind
    operands: tuple[Node, ...]
    test: Term | None
    number: int  # greater than its operands'


class NormalForm:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._nodes: dict[tuple[Kind, tuple[Node, ...], Term | None], Node] = {}
        self._converted: dict[tuple[int, bool], tuple[Node, Formula[Term]]] = {}  # keeping the formula reserves its id
        self._truths: dict[tuple[Node, bool], Term] = {}
        self.true, self.false = self._test(terms.true), self._test(terms.false)

    def of(self, formula: Formula[Term], positive: bool = True) -> Node:
        key = (id(formula), positive)
        if key not in self._converted:
            self._converted[key] = self._convert(formula, positive), formula
        return self._converted[key][0]

    def awaited(self, node: Node) -> Node | None:
        """The `f` of a node `<>f`."""
        return node.operands[1] if node.kind is Kind.UNTIL and node.operands[0] is self.true else None

    def at_one_position(self, node: Node, repeats: bool) -> Term:
        """A test that this position makes the formula true: if it `repeats` for ever, or else whatever follows it."""
        if (node, repeats) not in self._truths:
            parts = [self.at_one_position(operand, repeats) for operand in node.operands]
            if node.test is not None:
                truth = node.test
            elif node.kind is Kind.AND:
                truth = self._terms.all(parts)
            elif node.kind is Kind.OR or (node.kind is Kind.WEAK_UNTIL and repeats):
                truth = self._terms.any(parts)
            elif node.kind in (Kind.NEXT, Kind.ALWAYS) and not repeats:
                truth = self._terms.false
            else:
                truth = parts[-1]
            self._truths[node, repeats] = truth
        return self._truths[node, repeats]

    def _convert(self, formula: Formula[Term], positive: bool) -> Node:
        connective = formula.connective
        assert connective is not Connective.NEVER
        if formula.atom is not None:
            return self._test(formula.atom if positive else self._terms.not_(formula.atom))
        if connective is Connective.NOT:
            return self.of(formula.operands[0], not positive)
        operands = [self.of(operand, positive) for operand in formula.operands]
        if connective in (Connective.AND, Connective.OR):
            return self._junction(Kind.AND if (connective is Connective.AND) == positive else Kind.OR, operands)
        if connective is Connective.NEXT:
            return self._unary(Kind.NEXT, operands[0])
        if connective in (Connective.ALWAYS, Connective.EVENTUALLY):
            if (connective is Connective.ALWAYS) == positive:
                return self._unary(Kind.ALWAYS, operands[0])
            return self._until(Kind.UNTIL, self.true, operands[0])
        kind = Kind.UNTIL if (connective is Connective.UNTIL) == positive else Kind.WEAK_UNTIL
        if (connective is Connective.RELEASE) == positive:  # `a V b` is `b W (a && b)`
            return self._until(kind, operands[1], self._junction(Kind.AND, operands))
        return self._until(kind, *operands)

    def _node(self, kind: Kind, *operands: Node, test: Term | None = None) -> Node:
        return self._nodes.setdefault((kind, operands, test), Node(kind, operands, test, len(self._nodes)))

    def _test(self, test: Term) -> Node:
        return self._node(Kind.TEST, test=test)

    def _unary(self, kind: Kind, operand: Node) -> Node:
        """Keeps `X true` and `[]true`: no finite run shows them, and replay cannot tell that a test is constant."""
        if operand is self.false or kind is operand.kind is Kind.ALWAYS:
            return operand
        return self._node(kind, operand)

    def _until(self, kind: Kind, left: Node, right: Node) -> Node:
        if kind is Kind.WEAK_UNTIL and right is self.false:
            return self._unary(Kind.ALWAYS, left)
        if right in (self.true, self.false) or left is self.false or (self.awaited(right) and kind is Kind.UNTIL):
            return right
        return self._node(kind, left, right)

    def _junction(self, kind: Kind, operands: Iterable[Node]) -> Node:
        parts = [part for node in operands for part in (node.operands if node.kind is kind else (node,))]
        unit, zero = (self.true, self.false) if kind is Kind.AND else (self.false, self.true)
        join = self._terms.all if kind is Kind.AND else self._terms.any
        test = self._test(join(part.test for part in parts if part.test is not None))
        if test is zero:
            return zero
        temporal = self._merged(kind, [part for part in dict.fromkeys(parts) if part.test is None])
        parts = sorted({test, *temporal} - {unit}, key=lambda part: (part.test is None, part.number))
        if zero in parts:
            return zero
        return self._node(kind, *parts) if len(parts) > 1 else parts[0] if parts else unit

    def _merged(self, kind: Kind, parts: list[Node]) -> list[Node]:
        """Tuning: `<>a || <>b` is `<>(a || b)`, and `<>[]a && <>[]b` is `<>([]a && []b)`, which is one obligation."""
        awaited = {
            part: goal
            for part in parts
            if (goal := self.awaited(part)) and (kind is Kind.OR or goal.kind is Kind.ALWAYS)
        }
        if len(awaited) < 2:
            return parts
        merged = self._until(Kind.UNTIL, self.true, self._junction(kind, awaited.values()))
        return [merged, *(part for part in parts if part not in awaited)]
