"""Definitions, and how their arguments are passed.

TLA+ substitutes arguments. We pass one by value if the operator is sure to evaluate it, and otherwise as a thunk that
remembers its value. Only if it is read in another state, as under a prime, is the operator's body written in place.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from verifier.tla import syntax as ast
from verifier.tla.interpreter import runtime
from verifier.tla.interpreter.scope import Code, Kind, Meaning, Operator, Passed, Scope
from verifier.tla.syntax import Definition, Expr, Level, Op, Parameter

if TYPE_CHECKING:
    from verifier.tla.interpreter.translator import Translator

_MOST_NESTED_COPIES, _MOST_COPIES = 8, 32  # of one recursive action, beyond which its arguments are only tested
_ASSIGNING = (Op.AND, Op.OR, Op.EQ, Op.IN, Op.UNCHANGED, Op.PRIME)


def _may_assign(argument: Expr) -> bool:
    """Whether this looks like a variable that is to be assigned, or like an action."""
    if isinstance(argument, ast.Builtin):
        return argument.op in _ASSIGNING
    return isinstance(argument, ast.ParameterRef | ast.VariableRef)


class Calls:
    def __init__(self, translator: Translator) -> None:
        self.translator = translator
        self.out = translator.out
        self.facts = translator.facts
        self._top_level: dict[Definition, Operator] = {}
        self._special = defaultdict[Definition | None, list[Operator]](list)  # the copies that `by_name` is writing
        self._copies_left = 0
        self.loose: set[Definition] = set()  # the definitions of a LET inside a `Loosely`

    def level(self, expr: Expr, scope: Scope) -> Level:
        facts = self.facts.of(expr)
        level = facts.level
        for parameter in facts.free:
            if isinstance(meaning := scope.names.get(parameter), Operator):
                inner = self.level(meaning.body, meaning.scope)
                level = max(level, inner if parameter in facts.exposed else min(inner, Level.STATE))
        return level

    def meaning(self, expr: ast.Call | ast.ParameterRef, scope: Scope) -> Meaning:
        if isinstance(expr, ast.ParameterRef):
            return scope.names[expr.parameter]
        definition = expr.definition
        if definition in scope.names:
            return scope.names[definition]
        if definition not in self._top_level:
            closed = Scope(is_loose=definition in self.loose)
            self._top_level[definition] = Operator(definition.parameters, definition.body, closed, None, definition)
        return self._top_level[definition]

    def declare(self, definitions: tuple[Definition, ...], scope: Scope, changing: Level = Level.TEMPORAL) -> Scope:
        """The scope inside a LET. Whatever has the level `changing` may take several values within it."""
        self.loose.update(definitions if scope.is_loose else ())
        names = dict(scope.names)
        inner, home = replace(scope, names=names), self.out.reserve()
        for definition in definitions:
            self.facts.of_definition(definition)
            is_stable = self.level(definition.body, scope) < changing
            names[definition] = Operator(
                definition.parameters, definition.body, inner, home, definition, definitions, is_stable
            )
        return inner

    def unfold(self, expr: Expr, scope: Scope, changing: Level) -> tuple[Expr, Scope] | None:
        """What a label, a LET, a parameter or a call without recursion stands for."""
        if isinstance(expr, ast.Labelled):
            return expr.body, scope
        if isinstance(expr, ast.Let):
            return expr.body, self.declare(expr.definitions, scope, changing)
        if isinstance(expr, ast.Call | ast.ParameterRef):
            operator = self.meaning(expr, scope)
            if isinstance(operator, Operator) and not operator.is_recursive:
                return operator.body, self._substitute(operator, expr.arguments, scope, changing)
        return None

    def _substitute(self, operator: Operator, arguments: Sequence[Expr], scope: Scope, changing: Level) -> Scope:
        names: dict[Parameter, Meaning] = {}
        for parameter, argument in zip(operator.parameters, arguments, strict=True):
            if isinstance(argument, ast.ParameterRef) and not argument.arguments:
                names[parameter] = scope.names[argument.parameter]
            elif isinstance(argument, ast.Lambda):
                names[parameter] = Operator(argument.parameters, argument.body, scope, self.out.reserve())
            else:
                is_stable = self.level(argument, scope) < changing
                names[parameter] = Operator((), argument, scope, self.out.reserve(), is_stable=is_stable)
        return operator.scope.in_step_of(scope).bind(names)

    @contextmanager
    def by_name(
        self, operator: Operator, arguments: Sequence[Expr], scope: Scope, changing: Level
    ) -> Iterator[tuple[Operator, Sequence[Expr]]]:
        """A copy of a recursive action with the arguments that may assign put in place, and the other arguments.

        The calls inside it use the same copy, if they pass those arguments on unchanged, and otherwise get their own.
        """
        given = dict(zip(operator.parameters, arguments, strict=True))
        named = {name: argument for name, argument in given.items() if self.level(argument, scope) >= changing}
        others = {name: argument for name, argument in given.items() if name not in named}
        inner = self._substitute(replace(operator, parameters=tuple(named)), list(named.values()), scope, changing)
        copies = self._special[operator.definition]
        for special in copies:
            is_same = special.parameters == tuple(others) and special.scope.has_step_of(scope)
            if is_same and all(inner.names[name] is special.scope.names[name] for name in named):
                yield special, list(others.values())
                return
        self._copies_left = self._copies_left - 1 if copies else _MOST_COPIES
        is_wanted = not copies or (any(map(_may_assign, named.values())) and len(copies) < _MOST_NESTED_COPIES)
        if not (named and is_wanted and self._copies_left > 0):
            yield operator, arguments
            return
        copies.append(replace(operator, parameters=tuple(others), scope=inner, home=self.out.reserve(), functions={}))
        try:
            yield copies[-1], list(others.values())
        finally:
            copies.pop()

    def translate(self, expr: ast.Call | ast.ParameterRef, scope: Scope) -> Code:
        meaning = self.meaning(expr, scope)
        if isinstance(meaning, Code):
            return meaning
        if isinstance(meaning, Passed):
            texts = [
                self._thunk(argument, scope, Kind.LAZY).text
                if meaning.takes_thunks
                else self.translator.expect(argument, scope, Kind.VALUE)
                for argument in expr.arguments
            ]
            return Code(self.out.store(f"{meaning.text}({', '.join(texts)})"), meaning.kind)
        if self.is_written_in_place(meaning, expr.arguments, scope):
            if meaning.is_recursive:
                return self.translator.refuse("a recursive operator that primes its argument is not supported")
            inner = self._substitute(meaning, expr.arguments, scope, Level.TEMPORAL)
            return self.translator.translate(meaning.body, inner, is_applied=True)
        call = self.invoke(meaning, expr.arguments, scope)
        return Code(self.out.store(call.text), call.kind)

    def is_written_in_place(self, operator: Operator, arguments: Sequence[Expr], scope: Scope) -> bool:
        if not arguments:
            is_trivial = isinstance(operator.body, ast.Literal | ast.VariableRef)
            return not operator.is_recursive and (is_trivial or not operator.is_stable)
        shifted = self.facts.of(operator.body).shifted
        return any(
            (parameter in shifted and self.level(argument, scope) > Level.CONSTANT)
            or (isinstance(argument, ast.Lambda) and self.facts.shifts_own(argument))
            or self._uses_priming_operator(argument, scope)
            for parameter, argument in zip(operator.parameters, arguments, strict=True)
        ) or self._uses_priming_operator(operator.body, operator.scope)

    def _uses_priming_operator(self, expr: Expr, scope: Scope) -> bool:
        meanings = (scope.names.get(parameter) for parameter in self.facts.of(expr).free if parameter.arity)
        return any(
            not self.facts.of(meaning.body).shifted.isdisjoint(meaning.parameters)
            or self._uses_priming_operator(meaning.body, meaning.scope)
            for meaning in meanings
            if isinstance(meaning, Operator)
        )

    def invoke(
        self,
        operator: Operator,
        arguments: Sequence[Expr],
        scope: Scope,
        search: tuple[object, Callable[[Expr, Scope], None]] | None = None,
    ) -> Code:
        """A call of the operator's Python function. `search`, a key and a writer, makes that function a generator."""
        if operator.home and not operator.scope.has_step_of(scope):
            operator = self._moved(operator, scope)
        strict = self.facts.of(operator.body).strict
        passed = [
            self._pass(argument, scope, parameter in strict)
            for parameter, argument in zip(operator.parameters, arguments, strict=True)
        ]
        key = (search and search[0], *((type(argument), *argument[1:]) for argument in passed))
        if key not in operator.functions:
            names = {
                parameter: argument._replace(text=self.out.fresh())
                for parameter, argument in zip(operator.parameters, passed, strict=True)
            }
            self._define(operator, key, names, search and search[1])
        function = operator.functions[key]
        texts = ([] if operator.home else [scope.now, scope.next]) + [argument.text for argument in passed]
        return Code(f"{function.text}({', '.join(texts)})", function.kind)

    def _moved(self, operator: Operator, scope: Scope) -> Operator:
        """A copy of a local operator, for use in another state than the one that it was declared in."""
        shifted = operator.scope.in_step_of(scope)
        if operator.definition is None:
            return Operator(operator.parameters, operator.body, shifted, self.out.reserve())
        moved = self.declare(operator.siblings, shifted).names[operator.definition]
        assert isinstance(moved, Operator)
        return moved

    def _define(
        self,
        operator: Operator,
        key: tuple[object, ...],
        names: dict[Parameter, Code | Passed],
        search: Callable[[Expr, Scope], None] | None,
    ) -> None:
        scope = operator.scope.bind(names)
        home = operator.home or self.out.top_level()

        kind = self._result_kind(operator.body) if names else Kind.LAZY

        def body() -> Code:
            if operator.is_recursive and names:
                return Code(self.translator.expect(operator.body, scope, kind), kind)
            return self.translator.translate(operator.body, scope, is_applied=True)

        if operator.home and not (names or search or operator.is_recursive):
            with self.out.at(home):
                operator.functions[key] = self._remembered(body)
            return
        parameters = ([] if operator.home else ["s", "t"]) + [name.text for name in names.values()]
        with self.out.function(*parameters, home=home) as function:
            operator.functions[key] = Code(function, kind)
            if search:
                search(operator.body, scope)
                return
            result = body()
            if operator.is_recursive:
                result = self.translator.convert(result, operator.functions[key].kind)
            self.out.write(f"return {result.text}")
            operator.functions[key] = Code(function, result.kind)
        is_costly = isinstance(operator.body, ast.Quantified | ast.Let) and result.kind is not Kind.BOOL
        if is_costly and not (operator.home or names) and self.facts.of(operator.body).level is Level.STATE:
            with self.out.at(home):
                self.out.write(f"{function} = {self.out.call(runtime.per_state, function)}")

    def _result_kind(self, body: Expr) -> Kind:
        return Kind.LAZY if self.facts.of(body).is_infinite else Kind.VALUE

    def _remembered(self, body: Callable[[], Code]) -> Code:
        with self.out.at(self.out.reserve()):
            memory = self.out.store("None")
            with self.out.function() as function:
                self.out.write(f"nonlocal {memory}")
                with self.out.block(f"if {memory} is None:"):
                    result = body()
                    self.out.write(f"{memory} = {result.text}")
                self.out.write(f"return {memory}")
        return Code(function, result.kind)

    def _thunk(self, expr: Expr, scope: Scope, kind: Kind | None = None) -> Passed:
        def body() -> Code:
            code = self.translator.translate(expr, scope, is_applied=True)
            return self.translator.convert(code, kind or code.kind)

        return Passed(*self._remembered(body))

    def _pass(self, argument: Expr, scope: Scope, is_strict: bool) -> Code | Passed:
        if isinstance(argument, ast.Lambda):
            takes_thunks = not self.facts.of(argument.body).strict.issuperset(argument.parameters)
            return self.closure(argument, scope, self._result_kind(argument.body), takes_thunks)
        if isinstance(argument, ast.ParameterRef) and not argument.arguments:
            meaning = scope.names[argument.parameter]
            if not isinstance(meaning, Operator):
                return meaning
        if is_strict or isinstance(argument, ast.Literal):
            return self.translator.translate(argument, scope, is_applied=True)
        return self._thunk(argument, scope)

    def closure(self, operator: Expr, scope: Scope, result: Kind, takes_thunks: bool = False) -> Passed:
        assert isinstance(operator, ast.Lambda)
        names: dict[Parameter, Code | Passed] = {
            parameter: Passed(self.out.fresh(), Kind.LAZY) if takes_thunks else Code(self.out.fresh(), Kind.VALUE)
            for parameter in operator.parameters
        }
        with self.out.function(*(name.text for name in names.values())) as function:
            self.out.write(f"return {self.translator.expect(operator.body, scope.bind(names), result)}")
        return Passed(function, result, takes_thunks)
