"""Definitions, and how their arguments are passed.

TLA+ substitutes arguments. One is passed by value where that evaluates nothing that the interpreter would not. A
heavy operator whose arguments are all values is a routine with a memo, and any other is written in place.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from verifier.kernel import threads
from verifier.tla import syntax as s
from verifier.tla.native.scope import Closure, Code, Kind, Mode, Names, Scope
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import parts

if TYPE_CHECKING:
    from verifier.tla.native.expressions import Expressions

Meaning = Code | Closure

# Tuning. A node of the syntax weighs 1.
LOOP_WEIGHT, BUILDING_WEIGHT, WORTH_A_MEMO = 40, 4, 25
_MOST_COPIES = 16  # of a recursive operator, which gets one for each operator that it is given
_BUILDING = (Op.SET, Op.TUPLE, Op.CUP, Op.MINUS, Op.MERGE, Op.APPEND)


class Calls:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._facts, self._writer = expressions, expressions.facts, expressions.writer
        self._top_level: dict[s.Definition, Closure] = {}
        self._weights: dict[s.Expr, int] = {}
        self._has_priming_operator = False  # some LAMBDA primes its argument, so no argument is safe to evaluate
        self._nesting = 0

    # Names

    def level(self, expr: s.Expr, names: Names) -> Level:
        facts = self._facts.of(expr)
        level = facts.level
        for parameter in facts.free:
            if isinstance(meaning := names.get(parameter), Closure):
                inner = self._level_of(meaning)
                level = max(level, inner if parameter in facts.exposed else min(inner, Level.STATE))
        return level

    def _level_of(self, closure: Closure) -> Level:
        if closure.level is None:
            closure.level = self.level(closure.body, closure.names)
        return closure.level

    def meaning(self, expr: s.Call | s.ParameterRef, names: Names) -> Meaning:
        if isinstance(expr, s.ParameterRef):
            return names[expr.parameter]
        definition = expr.definition
        if definition not in names and definition not in self._top_level:
            self._facts.of_definition(definition)
            self._top_level[definition] = Closure(definition.parameters, definition.body, {}, definition.is_recursive)
        return names.get(definition) or self._top_level[definition]

    def declare(self, definitions: Sequence[s.Definition], scope: Scope) -> Scope:
        names = dict(scope.names)
        for each in definitions:
            self._facts.of_definition(each)
            names[each] = Closure(each.parameters, each.body, names, each.is_recursive)
        return scope.among(names)

    def by_name(self, argument: s.Expr, names: Names) -> Meaning:
        if isinstance(argument, s.ParameterRef) and not argument.arguments:
            return names[argument.parameter]
        if isinstance(argument, s.Literal):
            return self._expressions.literal(argument.value)
        if not isinstance(argument, s.Lambda):
            return Closure((), argument, names)
        inner = argument.body
        is_forward = isinstance(inner, s.ParameterRef) and argument.parameters == tuple(
            isinstance(each, s.ParameterRef) and not each.arguments and each.parameter for each in inner.arguments
        )
        if is_forward and isinstance(inner, s.ParameterRef) and inner.parameter in names:
            return names[inner.parameter]
        self.note_operator(argument.parameters, argument.body)
        return Closure(argument.parameters, argument.body, names, is_lambda=True)

    def note_operator(self, parameters: Sequence[s.Parameter], body: s.Expr) -> None:
        """Is told of each operator that may be passed as an argument."""
        self._has_priming_operator |= not self._facts.of(body).shifted.isdisjoint(parameters)

    def unfold(self, expr: s.Expr, scope: Scope) -> tuple[s.Expr, Scope] | None:
        """What a label, a LET, a parameter or a call without recursion stands for."""
        if isinstance(expr, s.Labelled):
            return expr.body, scope
        if isinstance(expr, s.Let):
            return expr.body, self.declare(expr.definitions, scope)
        if isinstance(expr, s.Call | s.ParameterRef):
            closure = self.meaning(expr, scope.names)
            if isinstance(closure, Closure) and not closure.is_recursive:
                arguments = [self.by_name(argument, scope.names) for argument in expr.arguments]
                return closure.body, scope.among(closure.given(arguments))
        return None

    # What the syntax tells

    def weight(self, expr: s.Expr) -> int:
        if expr not in self._weights:
            self._weights[expr] = LOOP_WEIGHT  # if it recurs
            facts, op = self._facts.of(expr), expr.op if isinstance(expr, s.Builtin) else None
            if facts.level is Level.CONSTANT and not facts.free:
                self._weights[expr] = 0
                return 0
            if isinstance(expr, s.Quantified | s.RecursiveFunction | s.Enabled) or op in (Op.FOLD_SET, Op.SELECT_SEQ):
                own = LOOP_WEIGHT
            elif isinstance(expr, s.Call):
                own = self.weight(expr.definition.body)
            else:
                own = BUILDING_WEIGHT if isinstance(expr, s.Record | s.Except) or op in _BUILDING else 1
            self._weights[expr] = min(own + sum(map(self.weight, parts(expr))), LOOP_WEIGHT)
        return self._weights[expr]

    def depends_on_mode(self, expr: s.Expr, names: Names, mode: Mode, seen: set[s.Expr] | None = None) -> bool:
        """Whether the expression may be evaluated otherwise than in the plain mode."""
        seen = set() if seen is None else seen
        if mode is Mode.PLAIN or expr in seen:
            return False
        inner: Sequence[s.Expr] = ()
        match expr:
            case s.Let() | s.Labelled() | s.Lambda():
                inner = [expr.body]
            case s.Call():
                inner = [expr.definition.body, *expr.arguments]
            case s.ParameterRef():
                closure, inner = names.get(expr.parameter), expr.arguments
                if isinstance(closure, Closure) and self.depends_on_mode(closure.body, closure.names, mode):
                    return True
            case s.Quantified() if mode is Mode.APPLIED:
                return expr.binder is Binder.FUNCTION
            case _ if mode is Mode.APPLIED:
                return False
            case s.Builtin(op=Op.OR) | s.Quantified(binder=Binder.EXISTS) | s.Subscripted():
                return True
            case s.Builtin(op=Op.AND | Op.IF | Op.IMPLIES) | s.Case() | s.Quantified(binder=Binder.FORALL):
                inner = parts(expr)
        seen.add(expr)
        return any(self.depends_on_mode(each, names, mode, seen) for each in inner)

    # Calls

    def call(self, closure: Closure, arguments: Sequence[Meaning], scope: Scope, mode: Mode) -> Code:
        expressions, known = self._expressions, self._writer.known
        if closure.is_recursive and (mode is Mode.APPLIED or self._level_of(closure) < expressions.assigns):
            mode = Mode.PLAIN
        if closure.is_lambda and mode is Mode.APPLIED:
            mode = Mode.PLAIN
        passed = [self._passed(closure, *each, scope, mode) for each in zip(closure.parameters, arguments, strict=True)]
        names = closure.given(passed)
        if not self.depends_on_mode(closure.body, names, mode):
            mode = Mode.PLAIN
        level = max([self._level_of(closure), *(self._level_of(each) for each in passed if isinstance(each, Closure))])
        states = (scope.now, scope.next)[: Level.ACTION if self._has_priming_operator else min(level, Level.ACTION)]
        key = (closure, mode, *states, *passed)
        if key not in known:
            is_heavy = all(isinstance(each, Code) for each in passed) and self.weight(closure.body) >= WORTH_A_MEMO
            if closure.is_recursive or is_heavy:
                code = self._called(closure, passed, scope, mode, (mode, *states))
            else:
                code = expressions.value(closure.body, scope.among(names), mode)
            is_listed = closure.is_lambda and code.kind is not Kind.TRUTH  # as the interpreter lists it
            known[key] = Code(expressions.convert(code, Kind.VALUE)) if is_listed else code
        result: Code = known[key]
        return result

    def _passed(self, closure: Closure, parameter: s.Parameter, argument: Meaning, scope: Scope, mode: Mode) -> Meaning:
        if isinstance(argument, Code) or argument.parameters:
            return argument
        facts, is_constant = self._facts.of(closure.body), self._level_of(argument) is Level.CONSTANT
        if not is_constant and (parameter in facts.shifted or self._has_priming_operator):
            return argument
        if mode is Mode.GUARD and self.depends_on_mode(argument.body, argument.names, mode):
            return self.call(argument, (), scope, mode) if closure.is_recursive else argument
        is_there = isinstance(argument.body, s.VariableRef) and argument.body.variable.index in scope.now.words
        is_known = (argument, Mode.PLAIN, *(scope.now, scope.next)[: self._level_of(argument)]) in self._writer.known
        if parameter in facts.strict or closure.is_recursive or is_there or is_known:
            return self.call(argument, (), scope, Mode.APPLIED)
        return self._expressions.folded(argument.body) or argument

    def _called(self, closure: Closure, passed: Sequence[Meaning], scope: Scope, mode: Mode, key: Hashable) -> Code:
        expressions, writer = self._expressions, self._writer
        passed = [expressions.in_one_operand(each) if isinstance(each, Code) else each for each in passed]
        key = (key, *(each.kind if isinstance(each, Code) else each for each in passed))
        operands = [each.operand for each in passed if isinstance(each, Code)]
        if key not in closure.routines:
            if closure.is_recursive and self._nesting >= _MOST_COPIES and len(closure.routines) >= _MOST_COPIES:
                expressions.has_gaps = True
                return Code(writer.refusal())
            self._nesting += 1
            with writer.remembered(len(operands)) as routine:
                kind = Kind.VALUE if closure.parameters else Kind.LAZY
                closure.routines[key], registers = (routine, kind), iter(routine.parameters)
                inner = [Code(next(registers), each.kind) if isinstance(each, Code) else each for each in passed]
                names = closure.given(inner)
                if closure.is_recursive:
                    writer.out.call(threads.descend)
                code = expressions.in_one_operand(expressions.bare(closure.body, scope.among(names), mode))
                if closure.is_recursive:
                    code = Code(expressions.convert(code, kind), kind)
                closure.routines[key] = routine, code.kind
                writer.give(code.operand)
            self._nesting -= 1
        routine, kind = closure.routines[key]
        return Code(writer.out.enter(routine, *operands), kind)
