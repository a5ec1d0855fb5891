"""Part of a circuit as clauses (Tseitin, 1968), made once and then copied with other variables.

Tuning: a multiplexer or an exclusive or is one gate, and so is a tree of conjunctions that nothing else uses.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from operator import itemgetter
from typing import Protocol

from verifier.solvers.bits.aig import Aig


class Clauses(Protocol):
    """Where clauses go. Literals are signed variables, as in DIMACS."""

    true: int

    def new_variables(self, count: int) -> range: ...

    def add(self, clauses: Sequence[Sequence[int]]) -> None: ...


class Template:
    """Defines the circuit's literals `roots` from its inputs. It constrains nothing."""

    def __init__(self, aig: Aig, roots: Sequence[int], defined: Container[int] = ()) -> None:
        """The gates that are `defined` already count as inputs."""
        self._operands, self._defined = aig.operands, defined
        self._uses = aig.cone(roots)
        self._numbers: dict[int, int] = {0: 1}  # nodes are numbered from 1, so that negation can be the sign
        self._waiting: list[int] = []
        self._inputs: list[tuple[int, int]] = []  # each input node with its number
        self._roots = [self._literal(root) for root in roots]
        clauses: list[Sequence[int]] = []
        while self._waiting:
            clauses += self._define(self._waiting.pop())
        self._clauses = [itemgetter(*clause) for clause in clauses]

    def copy(self, solver: Clauses, inputs: dict[int, int]) -> list[int]:
        """Adds the clauses and returns the roots' literals. `inputs` has the input nodes' literals, and is extended."""
        literals = self._copied(solver, inputs)
        return [literals[root] for root in self._roots]

    def extend(self, solver: Clauses, defined: dict[int, int]) -> list[int]:
        """Like `copy`, but the gates' literals are kept too, for later templates to build on."""
        literals = self._copied(solver, defined)
        defined.update((node, literals[number]) for node, number in self._numbers.items())
        return [literals[root] for root in self._roots]

    def _copied(self, solver: Clauses, inputs: dict[int, int]) -> list[int]:
        literals = [0, -solver.true, *solver.new_variables(len(self._numbers) - 1)]
        for node, number in self._inputs:
            literals[number] = inputs.setdefault(node, literals[number])
        literals += [-literal for literal in literals[:0:-1]]  # for negative indices
        solver.add([clause(literals) for clause in self._clauses])
        return literals

    def _literal(self, literal: int) -> int:
        node = literal >> 1
        number = self._numbers.get(node)
        if number is None:
            number = self._numbers[node] = len(self._numbers) + 1
            if self._operands[node] and node not in self._defined:
                self._waiting.append(node)
            else:
                self._inputs.append((node, number))
        return -number if literal & 1 else number

    def _define(self, node: int) -> list[Sequence[int]]:
        gate = self._numbers[node]
        if choice := self._as_choice(node):
            condition, a, b = map(self._literal, choice)
            return [(-condition, -a, -gate), (-condition, a, gate), (condition, -b, -gate), (condition, b, gate)]
        parts, stack = [], list(self._operands[node] or ())
        while stack:
            part = stack.pop()
            inner = part >> 1
            is_private = self._uses[inner] == 1 and inner not in self._defined
            if not part & 1 and is_private and self._operands[inner] and not self._as_choice(inner):
                stack += self._operands[inner] or ()
            else:
                parts.append(self._literal(part))
        return [(gate, *[-part for part in parts]), *[(-gate, part) for part in parts]]

    def _as_choice(self, node: int) -> tuple[int, int, int] | None:
        """The condition and the two values, if the node is the negation of a choice."""
        x, y = self._operands[node] or (0, 0)
        if x & y & 1 and (first := self._operands[x >> 1]) and (second := self._operands[y >> 1]):
            for condition, a in (first, first[::-1]):
                if condition ^ 1 in second:
                    return condition, a, second[second[0] == condition ^ 1]
        return None
