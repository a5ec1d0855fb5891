"""Keeps an instance's ENABLED from freeing the instance's variables in what is passed to it from outside.

`I!Can(I!Step)` means `Can` and `Step`, each with the substitution made, and only then the one applied to the other. So
the ENABLED in `Can` binds the variables that `Step` was given, not those of the module. Since evaluators tell freed
variables by identity, such an argument gets a copy with variables of its own, as a bound name is renamed in logic.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from verifier.tla import syntax as s
from verifier.tla.frontend.scopes import Instantiation
from verifier.tla.traversal import reachable


class Captures:
    def __init__(self) -> None:
        self.are_possible = False  # once some ENABLED frees a variable
        self._sites: dict[s.Expr, Instantiation] = {}

    def watch(self, call: s.Call, written_in: Instantiation) -> None:
        if not all(isinstance(each, s.Literal | s.VariableRef) for each in call.arguments):
            self._sites[call] = written_in

    def avoid(self) -> list[s.Definition]:
        """Changes the calls watched so far, all of whose definitions must be resolved. Returns the new definitions."""
        copies: list[s.Definition] = []
        while self.are_possible and self._sites:
            self._separate(next(iter(self._sites)), copies)
        return copies

    def _separate(self, call: s.Expr, copies: list[s.Definition]) -> None:
        assert isinstance(call, s.Call)
        own = self._sites.pop(call).variables_in_reach()
        if all(_Uses([argument]).all <= own for argument in call.arguments):
            return
        within = reachable(call)
        for inner in [each for each in self._sites if each in within]:  # first, so that no copy has a capture in it
            if inner in self._sites:
                self._separate(inner, copies)
        arguments = list(call.arguments)
        for place, argument in enumerate(arguments):
            here, rest = _Uses([argument]), _Uses([call.definition.body, *arguments[:place], *arguments[place + 1 :]])
            if clashing := (here.mapped & rest.freed | here.freed & rest.mapped) - own:
                renaming = _Renaming(clashing)
                arguments[place] = renaming.of(argument)
                copies += renaming.definitions.values()
        call.arguments = tuple(arguments)


class _Uses:
    def __init__(self, exprs: Iterable[s.Expr]) -> None:
        parts = [part for expr in exprs for part in reachable(expr)]
        self.mapped = {part.variable for part in parts if isinstance(part, s.Mapped)}
        self.freed = {variable for part in parts if isinstance(part, s.Enabled) for variable in part.frees}
        self.all = self.mapped | self.freed


class _Renaming:
    def __init__(self, variables: set[s.Variable]) -> None:
        self.definitions: dict[s.Definition, s.Definition] = {}
        self._variables = {variable: replace(variable) for variable in variables}
        self._exprs: dict[s.Expr, s.Expr] = {}
        self._declared: set[s.Definition] = set()

    def of(self, argument: s.Expr) -> s.Expr:
        if isinstance(argument, s.Lambda):
            return replace(argument, body=self.of(argument.body))
        copy: s.Expr = self._copy(argument)
        # The LET of these definitions lies around the call, and does not declare their copies.
        outer = tuple(new for old, new in self.definitions.items() if old.is_let and old not in self._declared)
        return s.Let(copy.location, copy.level, outer, copy) if outer else copy

    def _copy(self, part: Any) -> Any:
        match part:
            case s.Variable():
                return self._variables.get(part, part)
            case s.Definition():
                return self._definition(part)
            case s.Literal():
                return part
            case s.Expr():
                if isinstance(part, s.Let):
                    self._declared.update(part.definitions)
                if part not in self._exprs:
                    self._exprs[part] = self._rebuilt(part)
                return self._exprs[part]
            case s.Binding():
                return self._rebuilt(part)
        return type(part)(map(self._copy, part)) if type(part) in (tuple, frozenset) else part

    def _rebuilt(self, part: Any) -> Any:
        return replace(part, **{field.name: self._copy(getattr(part, field.name)) for field in fields(part)})

    def _definition(self, definition: s.Definition) -> s.Definition:
        if definition not in self.definitions and not _Uses([definition.body]).all.isdisjoint(self._variables):
            self.definitions[definition] = copy = replace(definition)
            copy.body = self._copy(definition.body)
        return self.definitions.get(definition, definition)
