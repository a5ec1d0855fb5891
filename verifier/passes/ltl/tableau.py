"""A temporal formula as a symbolic generalised Büchi automaton.

After the tableau of Clarke, Grumberg and Hamaguchi (CAV 1994), but driven by demand: a bit is set only while its
subformula is owed, and guesses are inputs, so the next state is a function of the state, the atoms and the inputs.

Invariant: on an accepted run, a subformula is true wherever it is needed. Conversely, a run on which the formula
is true is accepted by always choosing an operand that is true, and ending each `until` as early as possible.

On a lasso the bits may need several laps to repeat. A tight automaton needs one (Schuppan and Biere, TACAS 2005):
where the loop opens it takes on any further obligations, and it may close with fewer. That is sound, since more
obligations accept no more runs. It is complete, since the obligations that are true there are true after each lap.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from verifier.core.properties import Formula
from verifier.core.terms import Term, Terms
from verifier.passes.ltl.normal_form import Kind, Node, NormalForm


class _Latch(NamedTuple):
    is_set: Term
    was_set: Term  # whether the latch was set before this position


class Seam(NamedTuple):
    """How an automaton's variables join the end of a loop to its start, in place of being equal there."""

    variables: Sequence[Term]
    inputs: Sequence[Term]
    opening: Mapping[Term, Term]  # the updates where the loop starts
    closed: Term  # the condition where the loop ends


class Reader:
    """An automaton that takes one step at each position. Its terms are over its variables, inputs and the atoms."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self.initial: dict[Term, int] = {}  # every variable, with its first value
        self.inputs: list[Term] = []
        self.updates: dict[Term, Term] = {}
        self.guard = terms.true  # true at every position
        self.justice: list[Term] = []  # each is true at infinitely many positions
        self.done = terms.false  # true where the automaton accepts, whatever follows
        self.seam = Seam((), (), {}, terms.true)

    @property
    def variables(self) -> tuple[Term, ...]:
        return tuple(self.initial)

    def _bit(self, name: str, first: bool = False) -> Term:
        bit = self._terms.bool_var(name)
        self.initial[bit] = int(first)
        return bit


class Acceptor(Reader, ABC):
    @abstractmethod
    def accepts_repetition(self) -> Term:
        """The condition under which the automaton accepts if this position repeats for ever."""


class Automaton(Acceptor):
    """Accepts the runs on which `formula` is true."""

    def __init__(self, terms: Terms, formula: Formula[Term], tight: bool = False) -> None:
        super().__init__(terms)
        self._tight = tight
        self._owed: list[tuple[Term, Node]] = []  # each subformula that the variables can ask for, and where they do
        self._forms = NormalForm(terms)
        self._conditions: list[Term] = []
        self._latches = {terms.true: _Latch(terms.true, terms.true)}
        root = self._forms.of(formula)
        self._at_start = set(root.operands if root.kind is Kind.AND else (root,))
        self._start: Term | None = None
        self._needs: dict[Node, list[Term]] = {node: [] for node in self._at_start}
        while self._needs:
            node = max(self._needs, key=lambda node: node.number)  # so all its users have been expanded
            self._expand(node, terms.any(self._needs.pop(node)))
        self.guard = terms.all(self._conditions)
        self.justice = [term for term in dict.fromkeys(self.justice) if term is not terms.true]
        self.done = self._discharged(repeats=False)
        if tight:
            self.seam = self._raising_seam()

    def accepts_repetition(self) -> Term:
        return self._discharged(repeats=True)

    def _discharged(self, repeats: bool) -> Term:
        terms = self._terms
        return terms.all(terms.implies(owed, self._forms.at_one_position(node, repeats)) for owed, node in self._owed)

    def _raising_seam(self) -> Seam:
        terms, bits = self._terms, self.variables
        more = {bit: terms.bool_var("ltl.more") for bit in bits if bit is not self._start}
        copies = {bit: self._bit("ltl.loop") for bit in bits}
        raised = {bit: terms.or_(bit, more.get(bit, terms.false)) for bit in bits}
        closed = terms.all(terms.implies(bit, copies[bit]) for bit in bits)
        return Seam(self.variables, list(more.values()), raised | {copies[bit]: raised[bit] for bit in bits}, closed)

    def _expand(self, node: Node, need: Term) -> None:
        terms = self._terms
        if node.kind is Kind.ALWAYS:
            latch = self._latch(terms.true if node in self._at_start else need)
            self._owed.append((latch.was_set, node))
            self._always(node.operands[0], latch.is_set)
            return
        if node.kind in (Kind.UNTIL, Kind.WEAK_UNTIL):
            self._until(node, need)
            return
        if node in self._at_start and node is not self._forms.true:
            self._owed.append((self._first_position(), node))
            need = terms.or_(need, self._first_position())
        if node.test is not None:
            self._conditions.append(terms.implies(need, node.test))
        elif node.kind is Kind.NEXT:
            owed = self._bit("ltl.next")
            self._owed.append((owed, node.operands[0]))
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
        owed = self._bit("ltl.until", first=node in self._at_start)
        self._owed.append((owed, node))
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
        # This `until` ends only once, so its own bit is the latch. In a tight automaton a clear bit may owe nothing.
        if need is terms.false and node in self._at_start and not self._tight:
            self._add_latch(ending, _Latch(terms.not_(waiting), terms.not_(owed)))

    def _needed_at_once(self, node: Node) -> list[Term]:
        """Tests that are true wherever the formula is. A guess that heeds them seldom blocks a step."""
        if node.test is not None:
            return [node.test]
        parts = node.operands if node.kind in (Kind.AND, Kind.ALWAYS) else ()
        return [test for part in parts for test in self._needed_at_once(part)]

    def _demand(self, node: Node, need: Term) -> None:
        if need is not self._terms.false:
            self._needs.setdefault(node, []).append(need)

    def _latch(self, need: Term) -> _Latch:
        """A latch that is set from the first position where `need` is true."""
        if need not in self._latches:
            bit = self._bit("ltl.always")
            self.updates[bit] = self._terms.or_(bit, need)
            self._add_latch(need, _Latch(self.updates[bit], bit))
        return self._latches[need]

    def _add_latch(self, need: Term, latch: _Latch) -> None:
        self._latches[need] = self._latches[latch.is_set] = latch

    def _first_position(self) -> Term:
        if self._start is None:
            self._start = self._bit("ltl.start", first=True)
            self.updates[self._start] = self._terms.false
        return self._start

    def _input(self) -> Term:
        self.inputs.append(self._terms.bool_var("ltl.choice"))
        return self.inputs[-1]
