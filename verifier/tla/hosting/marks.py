"""A register that keeps the greatest value of an expression, such as how far into a log any run has got.

Soundness: a greatest value depends neither on the order of the states nor on how often each is met. The register is
raised in just the states that a search stores, and nothing but a postcondition reads it. So any search may leave it
out, and work out its last value from the stored states.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from verifier.tla import syntax as s
from verifier.tla.built_in import called
from verifier.tla.excerpts import all_of, conjuncts
from verifier.tla.hosting.folding import Folding
from verifier.tla.hosting.uses import effects, of_runs
from verifier.tla.interpreter.host.host import Host, is_register
from verifier.tla.interpreter.host.operations import Effect, effect_of
from verifier.tla.levels import Levels
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.substitution import inlined, is_same, revealed
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import Closedness, reachable
from verifier.tla.values import TRUE, Value

_COMPARISONS = {Op.LT: operator.lt, Op.LE: operator.le, Op.GT: operator.gt, Op.GE: operator.ge}
_TRIALS = (-1, 0, 1)  # heights, where the register is 0


class Mark(NamedTuple):
    register: Value
    start: int
    height: Expr


class _NoMark(Exception):
    pass


def without_mark(specification: Specification, folding: Folding, host: Host) -> tuple[Specification, Mark] | None:
    """If the only register that runs use is such a mark, the same runs without it."""
    last = specification.constraints[-1:]
    # An invariant is evaluated outside the constraints too, so it serves only if there are none.
    for name in [None] if last else () if specification.action_constraints else specification.invariants:
        *before, raising = (x.expr for x in conjuncts(specification.expression(name) if name else last[0]))
        try:
            reading = _Raising(raising, folding, specification.levels)
            initial, start = _started(specification, reading.register, folding, host)
        except _NoMark:
            continue
        build = Builder(raising.location)
        height = build.op(Op.ADD, reading.height, build.literal(0))  # undefined unless it is an integer
        is_integer = build.op(Op.OR, build.op(Op.LT, height, build.literal(0)), build.literal(TRUE))
        plain = _replaced(replace(specification, initial=initial), name, all_of([*before, is_integer]))
        if not (name and before) and not _uses_registers([initial, *of_runs(plain)]):
            return plain, Mark(reading.register, start, height)
    return None


def _replaced(specification: Specification, invariant: str | None, formula: Expr) -> Specification:
    """With another formula for the invariant, or else for the last constraint."""
    if invariant is None:
        return replace(specification, constraints=(*specification.constraints[:-1], formula))
    return replace(specification, expression=lambda x: formula if x == invariant else specification.expression(x))


def _uses_registers(formulas: Iterable[Expr]) -> bool:
    """Even in what is only printed."""
    return any(effect_of(part) & (Effect.READ | Effect.WRITE) for each in formulas for part in reachable(each))


def _started(specification: Specification, register: Value, folding: Folding, host: Host) -> tuple[Expr, int]:
    """The initial condition without its TLCSet of the register, and the register's first value."""
    start, rest = host.registers.get(register), []
    for _, _, each in conjuncts(specification.initial) if specification.initial else ():
        call = revealed(each)
        if isinstance(call, s.Call) and called(call) == "TLCSet" and folding.constant(call.arguments[0]) == register:
            start = folding.constant(call.arguments[1])
        else:
            rest.append(each)
    if type(start) is not int or not rest:
        raise _NoMark
    return all_of(rest), start


class _Raising:
    """Raises _NoMark unless the formula is true, and leaves one register at the greater of itself and one height.

    Both may only be compared and stored, so it is enough to try a height below, at and above the register's value.
    """

    def __init__(self, formula: Expr, folding: Folding, levels: Levels) -> None:
        self._folding, self._levels = folding, levels
        self._keys, self._heights = set["Value | None"](), list[Expr]()
        for self._trial in _TRIALS:
            if self._after(formula) != max(self._trial, 0):
                raise _NoMark
        register = self._keys.pop()
        if self._keys or register is None or not is_register(register):
            raise _NoMark
        self.register, self.height = register, self._heights[0]

    def _after(self, formula: Expr) -> int:
        match expr := self._unfolded(formula):
            case s.Literal() if expr.value is TRUE:
                return 0
            case s.Call(arguments=(key, value)) if called(expr) == "TLCSet":
                self._keys.add(self._folding.constant(key))
                return self._number(value)
            case s.Builtin(op=Op.IF, arguments=(condition, then, otherwise)):
                return self._after(then if self._is_true(condition) else otherwise)
            case s.Builtin(op=Op.IMPLIES | Op.OR, arguments=(condition, then)):
                return self._after(then) if self._is_true(condition) == (expr.op is Op.IMPLIES) else 0
        raise _NoMark

    def _is_true(self, condition: Expr) -> bool:
        if isinstance(expr := self._unfolded(condition), s.Builtin) and expr.op in _COMPARISONS:
            return bool(_COMPARISONS[expr.op](*map(self._number, expr.arguments)))
        raise _NoMark

    def _number(self, value: Expr) -> int:
        match expr := self._unfolded(value):
            case s.Call(arguments=(key,)) if called(expr) == "TLCGet":
                self._keys.add(self._folding.constant(key))
                return 0
            case s.Call(arguments=(s.Builtin(op=Op.SET, arguments=(one, other)),)) if called(expr) == "Max":
                return max(self._number(one), self._number(other))
            case s.Builtin(op=Op.IF, arguments=(condition, then, otherwise)) if effects(expr):
                return self._number(then if self._is_true(condition) else otherwise)
        self._heights.append(expr)
        is_plain = not effects(expr) and expr.level <= Level.STATE and Closedness().is_closed(expr)
        if not (is_plain and is_same(expr, self._heights[0])):
            raise _NoMark
        return self._trial

    def _unfolded(self, expr: Expr) -> Expr:
        """Through the user's own definitions."""
        while isinstance(expr, s.Call) and not called(expr) and not expr.definition.is_recursive:
            expr = inlined(expr, expr.arguments, self._levels)
        return expr
