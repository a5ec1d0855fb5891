"""A temporal formula as a symbolic generalised Büchi automaton.

After the tableau of Clarke, Grumberg and Hamaguchi (CAV 1994), but driven by demand: a bit is set only while its
subformula is owed, and guesses are inputs, so the next state is a function of the state, the atoms and the inputs.

Invariant: on an accepted run, a subformula is true wherever it is needed. Conversely, a run on which the formula
is true is accepted by always choosing an operand that is true, and ending each `until` as early as possible.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.properties import Edge, Formula
from verifier.core.terms import Term, Terms
from verifier.passes.normal_form import Kind, Node, NormalForm


class Automaton:
    """Accepts the runs on which `formula` is true. Its terms are over its variables, its inputs and the atoms."""

    def __init__(self, terms: Terms, formula: Formula[Term]) -> None:
        self.initial: dict[Term, int] = {}  # every variable, with its first value
        self.inputs: list[Term] = []
        self.updates: dict[Term, Term] = {}
        self.justice: list[Term] = []  # each is true at infinitely many positions
        self.done = terms.false  # where it accepts, whatever follows
        self._terms = terms
        self._forms = NormalForm(terms)
        self._conditions: list[Term] = []
        self._latches = {terms.true: terms.true}
        root = self._forms.of(formula)
        self._at_start = set(root.operands if root.kind is Kind.AND else (root,))
        self._start: Term | None = None
        self._needs: dict[Node, list[Term]] = {node: [] for node in self._at_start}
        while self._needs:
            node = max(self._needs, key=lambda node: node.number)  # so all its users have been expanded
            self._expand(node, terms.any(self._needs.pop(node)))
        self.guard = terms.all(self._conditions)  # true at every position
        self.justice = [term for term in dict.fromkeys(self.justice) if term is not terms.true]

    @property
    def variables(self) -> tuple[Term, ...]:
        return tuple(self.initial)

    def _expand(self, node: Node, need: Term) -> None:
        terms = self._terms
        if node.kind is Kind.ALWAYS:
            self._always(node.operands[0], terms.true if node in self._at_start else self._latch(need))
            return
        if node.kind in (Kind.UNTIL, Kind.WEAK_UNTIL):
            self._until(node, need)
            return
        if node in self._at_start and node is not self._forms.true:
            need = terms.or_(need, self._first_position())
        if node.test is not None:
            self._conditions.append(terms.implies(need, node.test))
        elif node.kind is Kind.NEXT:
            owed = self._bit("next")
            self.updates[owed] = need
            self._demand(node.operands[0], owed)
        elif node.kind is Kind.AND:
            for operand in node.operands:
                self._demand(operand, need)
        else:
            for operand in node.operands[:-1]:
                chosen = operand.test or self._input()
                self._demand(operand, terms.and_(need, chosen))
                need = terms.and_(need, terms.not_(chosen))
            self._demand(node.operands[-1], need)

    def _always(self, body: Node, active: Term) -> None:
        for part in body.operands if body.kind is Kind.AND else (body,):
            recurring = self._forms.awaited(part)
            if recurring and recurring.test:
                self.justice.append(self._terms.implies(active, recurring.test))
            else:
                self._demand(part, active)

    def _until(self, node: Node, need: Term) -> None:
        terms, (left, right) = self._terms, node.operands
        owed = self._bit("until", first=node in self._at_start)
        active = terms.or_(need, owed)
        if right.kind is Kind.AND and right.operands[1:] == (left,) and right.operands[0].test:
            ends = right.operands[0].test  # a release: the rest is needed either way
        else:
            ends = right.test or terms.and_(self._input(), *self._needed_at_once(right))
        ending = terms.and_(active, ends)
        self.updates[owed] = waiting = terms.and_(active, terms.not_(ends))
        self._demand(right, ending)
        self._demand(left, waiting)
        if node.kind is Kind.UNTIL:
            self.justice.append(terms.not_(waiting))
        if need is terms.false and node in self._at_start:  # it ends only once, so its own bit remembers that
            self._add_latch(ending, terms.not_(waiting))

    def _needed_at_once(self, node: Node) -> list[Term]:
        """Tests that are true wherever the formula is. A guess that heeds them seldom blocks a step."""
        if node.test is not None:
            return [node.test]
        parts = node.operands if node.kind in (Kind.AND, Kind.ALWAYS) else ()
        return [test for part in parts for test in self._needed_at_once(part)]

    def _demand(self, node: Node, need: Term) -> None:
        if need is not self._terms.false:
            self._needs.setdefault(node, []).append(need)

    def _latch(self, need: Term) -> Term:
        """True from the first position where `need` is."""
        if need not in self._latches:
            bit = self._bit("always")
            self.updates[bit] = self._terms.or_(bit, need)
            self._add_latch(need, self.updates[bit])
        return self._latches[need]

    def _add_latch(self, need: Term, latch: Term) -> None:
        self._latches[need] = self._latches[latch] = latch

    def _first_position(self) -> Term:
        if self._start is None:
            self._start = self._bit("start", first=True)
            self.updates[self._start] = self._terms.false
        return self._start

    def _bit(self, role: str, first: bool = False) -> Term:
        bit = self._terms.bool_var(f"ltl.{role}")
        self.initial[bit] = int(first)
        return bit

    def _input(self) -> Term:
        self.inputs.append(self._terms.bool_var("ltl.choice"))
        return self.inputs[-1]


class GivenAutomaton:
    """The automaton of a NEVER formula, in the same form. Its state is a binary number, and its inputs are the next."""

    def __init__(self, terms: Terms, formula: Formula[Term]) -> None:
        atoms, edges = list(formula.atoms()), formula.edges
        width = max((edge.target or 0 for edge in edges), default=0).bit_length()
        self.variables = tuple(terms.bool_var("never.state") for _ in range(width))
        self.inputs = [terms.bool_var("never.choice") for _ in range(width)]
        self.initial = dict.fromkeys(self.variables, 0)
        self.updates = dict(zip(self.variables, self.inputs, strict=True))

        def has_value(bits: Sequence[Term], number: int) -> Term:
            return terms.all(bit if number >> place & 1 else terms.not_(bit) for place, bit in enumerate(bits))

        def is_taken(edge: Edge) -> Term:
            tests = (atoms[index] if truth else terms.not_(atoms[index]) for index, truth in edge.condition)
            arrives = terms.true if edge.target is None else has_value(self.inputs, edge.target)
            return terms.and_(has_value(self.variables, edge.source), arrives, *tests)

        self.guard = terms.any(is_taken(edge) for edge in edges if edge.target is not None)
        self.justice = [terms.any(is_taken(edge) for edge in edges if edge.accepts)]
        self.done = terms.any(is_taken(edge) for edge in edges if edge.target is None)
