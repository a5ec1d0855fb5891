"""Expressions into Python statements. Whatever can fail gets a line of its own, which gives the error its place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from verifier.tla import syntax as ast
from verifier.tla.interpreter import actions, binders, lazy, primitives, runtime
from verifier.tla.interpreter.calls import Calls
from verifier.tla.interpreter.comparing import SIMPLE, Loose, Strict
from verifier.tla.interpreter.facts import Analysis
from verifier.tla.interpreter.host.host import Host
from verifier.tla.interpreter.program import Program
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.interpreter.search import Freed, Partial
from verifier.tla.interpreter.warnings import Warnings
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.values import TRUE, Boolean, Order, Value

_LONGEST_INLINE = 120  # Python's parser limits how deeply parentheses nest
_WIDER = {
    Kind.VALUE: (Kind.INT, Kind.SET),
    Kind.COLLECTION: (Kind.SET,),
    Kind.LAZY: (Kind.INT, Kind.SET, Kind.VALUE, Kind.COLLECTION),
}


class _Constants(dict[Callable[[], object], object]):
    """The value of each constant expression, computed when it is first used."""

    def __missing__(self, compute: Callable[[], object]) -> object:
        value = compute()
        if isinstance(value, lazy.LazySet) and value.is_exact and value.bound <= lazy.SMALL:
            members = value.build()  # any but a range stays lazy, which decides where it compares kinds
            value = members if type(value) is lazy.Range else value
        self[compute] = value
        return value


class Translator:
    def __init__(self, order: Order, host: Host, is_rehearsal: bool = False) -> None:
        self.order, self.host = order, host
        self.is_rehearsal = is_rehearsal  # each string that is made takes the next place in the order
        self._strict, self._loose = Strict(order), Loose(order)
        self.out = Program()
        self.out.namespace.update(CONSTANTS=_Constants(), NOWHERE=Partial(), SIMPLE=SIMPLE)
        self.facts = Analysis()
        self.warnings = Warnings()
        self.calls = Calls(self)
        self._constants: dict[Expr, Code] = {}

    def function(self, expr: Expr, scope: Scope, kind: Kind, parameters: Sequence[str] = ()) -> Any:
        """A Python function of the current state, the next state and the parameters."""
        with self.out.function("s", "t", *parameters, home=self.out.top_level()) as name:
            self.out.location = expr.location
            self.out.write(f"return {self.expect(expr, scope, kind)}")
        return self.out.load(name)

    def comparer(self, scope: Scope) -> Loose:
        return self._loose if scope.is_loose else self._strict

    def expect(self, expr: Expr, scope: Scope, kind: Kind) -> str:
        code = self.translate(expr, scope)
        saved, self.out.location = self.out.location, expr.location
        code = self.convert(code, kind)
        self.out.location = saved
        return code.text

    def as_set(self, expr: Expr, scope: Scope) -> Code:
        """Translates an expression as a set. A lazy set stays lazy."""
        code = self.translate(expr, scope)
        return self.convert(code, Kind.COLLECTION if code.kind in (Kind.COLLECTION, Kind.LAZY) else Kind.SET)

    def convert(self, code: Code, kind: Kind) -> Code:
        out = self.out
        if code.kind is kind or code.kind in _WIDER.get(kind, ()):
            return Code(code.text, kind)
        if code.kind is Kind.BOOL:
            return self.convert(Code(f"(TRUE if {code.text} else FALSE)", Kind.VALUE), kind)
        if kind is Kind.COLLECTION and code.kind is Kind.LAZY:
            return Code(out.store(out.call(runtime.as_collection, code.text)), kind)
        if code.kind in (Kind.LAZY, Kind.COLLECTION):
            forced = Kind.SET if code.kind is Kind.COLLECTION else Kind.VALUE
            return self.convert(Code(out.store(out.call(lazy.force, code.text)), forced), kind)
        name = out.named(code.text)
        if kind is Kind.BOOL:
            complaint = out.call(runtime.mismatch, name, "'a Boolean'")
            return Code(out.store(f"{name} is TRUE or ({name} is not FALSE and {complaint})"), kind)
        python_type, noun = ("int", "an integer") if kind is Kind.INT else ("frozenset", "a set")
        out.write(f"if type({name}) is not {python_type}: {out.call(runtime.mismatch, name, repr(noun))}")
        return Code(name, kind)

    def refuse(self, message: str) -> Code:
        return Code(self.out.store(self.out.call(runtime.refuse, self.out.refer(message))), Kind.VALUE)

    def literal(self, value: Value) -> Code:
        if isinstance(value, Boolean):
            return Code(str(value is TRUE), Kind.BOOL)
        kind = Kind.INT if isinstance(value, int) else Kind.SET if isinstance(value, frozenset) else Kind.VALUE
        return Code(self.out.refer(value), kind)

    def translate(self, expr: Expr, scope: Scope, is_applied: bool = False) -> Code:
        """`is_applied` says that a function may be needed at only some of its arguments."""
        if isinstance(expr, ast.Literal):
            return self.literal(expr.value)
        out = self.out
        saved, out.location = out.location, expr.location
        facts = self.facts.of(expr)
        if isinstance(expr, ast.Call) and isinstance(expr.definition.body, ast.Literal):
            code = self.literal(expr.definition.body.value)
        elif facts.level is Level.CONSTANT and not facts.free:
            code = self._constant(expr, Scope(is_loose=scope.is_loose), is_applied)
        elif out.is_deep and isinstance(expr, ast.Quantified):
            with out.function() as name:
                code = self._dispatch(expr, scope, is_applied)
                out.write(f"return {code.text}")
            code = Code(out.store(f"{name}()"), code.kind)
        else:
            code = self._dispatch(expr, scope, is_applied)
        if len(code.text) > _LONGEST_INLINE:
            code = Code(out.store(code.text), code.kind)
        out.location = saved
        return code

    def _constant(self, expr: Expr, scope: Scope, is_applied: bool) -> Code:
        if isinstance(expr, ast.Call) and not expr.arguments and not expr.definition.is_recursive:
            closed = Scope(is_loose=expr.definition in self.calls.loose)
            return self.translate(expr.definition.body, closed, is_applied=True)
        if expr not in self._constants:
            with self.out.function("s=NOWHERE", "t=NOWHERE", home=self.out.top_level()) as name:
                self._constants[expr] = Code(name, Kind.LAZY)  # for a recursive operator that comes back here
                code = self._dispatch(expr, scope, is_applied)
                if isinstance(expr, ast.Call) and expr.definition.is_recursive:
                    code = self.convert(code, Kind.LAZY)
                self.out.write(f"return {code.text}")
            self._constants[expr] = Code(name, code.kind)
        name, kind = self._constants[expr]
        return Code(self.out.store(f"CONSTANTS[{name}]"), kind)

    def _dispatch(self, expr: Expr, scope: Scope, is_applied: bool) -> Code:
        match expr:
            case ast.VariableRef():
                return Code(self.out.store(f"{scope.now}[{expr.variable.index}]"), Kind.VALUE)
            case ast.Call() | ast.ParameterRef():
                return self.calls.translate(expr, scope)
            case ast.Case() | ast.Builtin(op=Op.IF):
                return self._conditional(expr, scope)
            case ast.Builtin():
                return primitives.translate(self, expr, scope)
            case ast.Quantified() | ast.RecursiveFunction():
                return binders.translate(self, expr, scope, is_applied)
            case ast.Let():
                return self.translate(expr.body, self.calls.declare(expr.definitions, scope), is_applied)
            case ast.Labelled():
                return self.translate(expr.body, scope, is_applied)
            case ast.Record():
                return primitives.record(self, expr, scope)
            case ast.Except():
                return primitives.update(self, expr, scope)
            case ast.Mapped():
                return self._mapped(expr, scope)
            case ast.Subscripted():
                return self.translate(expr.expanded(), scope)
            case ast.Enabled():
                return actions.enabled(self, expr, scope)
            case ast.Composed():
                return actions.composed(self, expr, scope)
            case ast.OpenConstant():
                return self.refuse(f"the constant {expr.name} has no value")
            case ast.Refused():
                return self.refuse(f"{expr.construct} is not supported")
        return self.refuse("a temporal formula has no value in a state or a step")

    def _mapped(self, expr: ast.Mapped, scope: Scope) -> Code:
        out, variable = self.out, self.out.refer(expr.variable)
        with out.block(f"if type({scope.now}) is {out.refer(Freed)} and {variable} in {scope.now}.frees:"):
            result = out.store(f"{scope.now}[{variable}]")
        with out.block("else:"):
            out.write(f"{result} = {self.expect(expr.value, scope, Kind.VALUE)}")
        return Code(result, Kind.VALUE)

    def _conditional(self, expr: Expr, scope: Scope) -> Code:
        out = self.out
        arms, other = actions.arms_of(expr)
        result = out.store("None")
        outcomes = []
        for index, (condition, value) in enumerate(arms):
            with out.block(f"if {result} is None:" if index else ""):
                applies = self.expect(condition, scope, Kind.BOOL)
                with out.block(f"if {applies}:"):
                    outcomes.append((self.translate(value, scope), out.reserve()))
        with out.block(f"if {result} is None:"):
            if other:
                outcomes.append((self.translate(other, scope), out.reserve()))
            else:
                self.no_arm()
        kinds = {code.kind for code, _ in outcomes}
        if len(kinds) == 1:
            (kind,) = kinds
        else:
            kind = Kind.LAZY if kinds & {Kind.LAZY, Kind.COLLECTION} else Kind.VALUE
        for code, end in outcomes:
            with out.at(end):
                out.write(f"{result} = {self.convert(code, kind).text}")
        return Code(result, kind)

    def no_arm(self) -> None:
        self.out.write(self.out.call(runtime.undefined, "'no arm of this CASE applies'"))
