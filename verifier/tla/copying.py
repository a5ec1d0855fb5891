"""Copies of resolved expressions with some parts replaced. What is not affected is shared, and nothing is changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from verifier.tla import syntax as s
from verifier.tla.levels import Levels
from verifier.tla.rewriting import change_parts
from verifier.tla.specification import Specification
from verifier.tla.traversal import parts

_Node = s.Expr | s.Definition


class Copier:
    """Each part that is or reaches a target is copied, from the leaves up, and then given to `finish`.

    `finish` gets the copy and the original, and returns what takes their place. Within a recursive definition it is
    called before the definition has its new body. `finish_body` does the same for a whole definition. A part that
    `enters` rejects stays as it is.
    """

    def __init__(
        self,
        levels: Levels,
        is_target: Callable[[s.Expr], object],
        finish: Callable[[s.Expr, s.Expr], s.Expr],
        finish_body: Callable[[s.Definition], s.Expr] = lambda definition: definition.body,
        enters: Callable[[s.Expr], bool] | None = None,
    ) -> None:
        self._enters = enters
        self._levels, self._is_target, self._finish, self._finish_body = levels, is_target, finish, finish_body
        self._users: defaultdict[_Node, list[_Node]] = defaultdict(list)
        self._seen: set[_Node] = set()
        self._affected: set[_Node] = set()
        self._exprs: dict[s.Expr, s.Expr] = {}
        self._definitions: dict[s.Definition, s.Definition] = {}

    def __call__(self, expr: s.Expr) -> s.Expr:
        if not self.reaches_target(expr):
            return expr
        known = len(self._definitions)
        copy = self._expr(expr)
        self._levels.settle(list(self._definitions.values())[known:])
        return self._levels.annotate(copy)

    @property
    def has_met_target(self) -> bool:
        return bool(self._affected)

    def reaches_target(self, root: s.Expr) -> bool:
        pending, found = list[_Node]([root]), []
        while pending:
            if (node := pending.pop()) in self._seen:
                continue
            self._seen.add(node)
            if self._enters and isinstance(node, s.Expr) and not self._enters(node):
                continue
            below = _below(node)
            pending += below
            for each in below:
                self._users[each].append(node)
            if not self._affected.isdisjoint(below) or (isinstance(node, s.Expr) and self._is_target(node)):
                found.append(node)
        while found:
            if (node := found.pop()) not in self._affected:
                self._affected.add(node)
                found += self._users[node]
        return root in self._affected

    def _expr(self, expr: s.Expr) -> s.Expr:
        if expr in self._affected and expr not in self._exprs:
            copy = replace(expr)
            if isinstance(copy, s.Call):
                copy.definition = self._definition(copy.definition)
            elif isinstance(copy, s.Let):
                copy.definitions = tuple(map(self._definition, copy.definitions))
            self._exprs[expr] = self._finish(change_parts(copy, self._expr), expr)
        return self._exprs.get(expr, expr)

    def _definition(self, definition: s.Definition) -> s.Definition:
        if definition in self._affected and definition not in self._definitions:
            copy = self._definitions[definition] = replace(definition)
            copy.body = self._expr(definition.body)
            copy.body = self._finish_body(copy)
        return self._definitions.get(definition, definition)


def with_formulas(specification: Specification, change: Callable[[s.Expr], s.Expr]) -> Specification:
    """The specification with `change` applied to each formula of its runs, and to each that is asked for later."""
    expression = specification.expression
    return replace(
        specification,
        initial=specification.initial and change(specification.initial),
        next=specification.next and change(specification.next),
        temporal=tuple(map(change, specification.temporal)),
        constraints=tuple(map(change, specification.constraints)),
        action_constraints=tuple(map(change, specification.action_constraints)),
        expression=cache(lambda name: change(expression(name))),
    )


def _below(node: _Node) -> list[_Node]:
    if isinstance(node, s.Definition):
        return [node.body]
    named = [node.definition] if isinstance(node, s.Call) else node.definitions if isinstance(node, s.Let) else ()
    return [*parts(node), *named]
