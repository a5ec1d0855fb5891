"""The next-state relation, split into named actions through disjunctions, existential quantifiers and definitions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from verifier.core.errors import LocatedError
from verifier.core.records import dataclass
from verifier.core.results import StepDescription
from verifier.core.source import Location
from verifier.tla import syntax as ast
from verifier.tla.display import format_value
from verifier.tla.interpreter import binders
from verifier.tla.interpreter.actions import Actions, Choices, choices_of
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.values import Value

Key = tuple[Any, ...]  # the number of the action, the values of its arguments, and those of its choices


@dataclass(frozen=True)
class _Action:
    name: str
    location: Location
    arguments: Sequence[Expr] = ()
    scope: Scope | None = None  # of the arguments
    choices: Sequence[tuple[ast.Parameter, str]] = ()


def _value_if_defined(compute: Callable[[], Value]) -> Value | None:
    try:
        return compute()
    except LocatedError:
        return None


class Steps:
    """`solutions(state, successor)` yields the key of each step. Keys do not depend on whether a successor is given."""

    def __init__(self, actions: Actions, relation: Expr) -> None:
        self._actions = actions
        self._translator = actions.translator
        self._out = out = actions.translator.out
        self._leaves: list[_Action] = []
        with out.function("s", "t", home=out.top_level()) as name:
            self._split(relation, Scope(), _Action("Next", relation.location))
            out.write("yield from ()")
        self.solutions: Callable[[Any, Any], Iterator[Key]] = out.load(name)

    def action_of(self, key: Key) -> str:
        return self._leaves[int(key[0])].name

    def describe(self, key: Key) -> StepDescription:
        action = self._leaves[key[0]]
        count = len(action.arguments)
        texts = [
            argument.text if value is None else format_value(value)
            for argument, value in zip(action.arguments, key[1:], strict=False)
        ]
        details = tuple(
            f"{name.name} = {format_value(value)}"
            for (name, _), value in zip(action.choices, key[1 + count :], strict=True)
        )
        return StepDescription(f"{action.name}({', '.join(texts)})" if count else action.name, action.location, details)

    def _split(self, expr: Expr, scope: Scope, action: _Action) -> None:
        out, dice = self._out, self._actions.dice
        out.location = expr.location
        if out.is_deep:
            with out.function() as name:
                self._split(expr, scope, action)
            out.write(f"yield from {name}()")
        elif unfolded := self._translator.calls.unfold(expr, scope, Level.ACTION):
            if isinstance(expr, ast.Call):
                passed = frozenset().union(*(self._translator.facts.of(argument).free for argument in expr.arguments))
                choices = [choice for choice in action.choices if choice[0] not in passed]
                action = _Action(expr.definition.name, expr.definition.location, expr.arguments, scope, choices)
            self._split(*unfolded, action)
        elif isinstance(expr, ast.Builtin) and expr.op is Op.OR:
            chosen = dice and out.store(f"next({out.call(dice.shuffled, f'range({len(expr.arguments)})')})")
            for index, disjunct in enumerate(expr.arguments):
                with out.block(f"if {chosen} == {index}:" if chosen else ""):
                    self._split(disjunct, scope, action)
        elif isinstance(expr, ast.Quantified) and expr.binder is Binder.EXISTS:
            with out.block():
                choose = dice.some_members if dice else self._actions.members
                _, inner = binders.loop(self._translator, expr.bindings, scope, choose)
                choices = [*action.choices, *choices_of(expr.bindings, inner)]
                self._split(expr.body, inner, replace(action, choices=choices))
        else:
            self._leaf(expr, scope, action)

    def _leaf(self, expr: Expr, scope: Scope, action: _Action) -> None:
        with self._actions.attempt():
            choices: Choices = [*action.choices, *self._actions.solve(expr, scope)]
            arguments = [self._argument(argument, action.scope or scope) for argument in action.arguments]
            parts = [str(len(self._leaves)), *arguments, *(text for _, text in choices)]
            self._out.write(f"yield ({', '.join(parts)},)")
        if not self._actions.is_given:
            self._out.write("t.clear()")
        self._leaves.append(replace(action, choices=choices))

    def _argument(self, argument: Expr, scope: Scope) -> str:
        """Code for the argument's value if it is constant and defined, or else for None, which shows it as written."""
        translator = self._translator
        if isinstance(argument, ast.Lambda) or translator.calls.level(argument, scope) > Level.CONSTANT:
            return "None"
        if isinstance(argument, ast.Literal) or (
            isinstance(argument, ast.ParameterRef) and isinstance(scope.names[argument.parameter], Code)
        ):
            return translator.expect(argument, scope, Kind.VALUE)
        with self._out.function() as name:
            self._out.write(f"return {translator.expect(argument, scope, Kind.VALUE)}")
        return self._out.call(_value_if_defined, name)
