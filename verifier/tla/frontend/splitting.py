"""Splitting a specification formula into its initial condition, its step and the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from verifier.core.errors import InputError, Unsupported
from verifier.tla import syntax as s
from verifier.tla.frontend.levels import Levels
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import reachable

MAX_CONJUNCTS = 10_000
_Frames: TypeAlias = "tuple[s.Let | s.Call, ...]"  # what a piece lies within, outermost first


@dataclass
class Behaviour:
    initial: Expr | None = None
    next: Expr | None = None
    temporal: list[Expr] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def split(formula: Expr, variables: Sequence[s.Variable], levels: Levels) -> Behaviour:
    behaviour, initial = Behaviour(), []
    place = formula.definition.location if isinstance(formula, s.Call) else formula.location
    for count, (piece, frames) in enumerate(_conjuncts(formula, (), levels)):
        if count > MAX_CONJUNCTS:
            raise Unsupported(f"the specification has more conjuncts than the limit of {MAX_CONJUNCTS}", piece.location)
        closed = _close(piece, frames, levels)
        if closed.level <= Level.STATE:
            initial.append(closed)
        elif closed.level is Level.ACTION:
            message = "an action cannot be a conjunct of a specification; write `[][A]_vars`"
            raise InputError(message, place if piece is formula else piece.location)
        elif isinstance(piece, s.Refused):
            raise Unsupported(f"{piece.construct} is not supported", piece.location)
        elif step := _step(piece, frames, levels):
            if behaviour.next:
                message = "the specification has more than one conjunct `[][A]_v`; join them into one action"
                raise Unsupported(message, piece.location)
            behaviour.next, subscript = step
            kept = {each.variable for each in reachable(subscript, _keeps_parts) if isinstance(each, s.VariableRef)}
            if omitted := ", ".join(each.name for each in variables if each not in kept):
                behaviour.notes.append(
                    f"{piece.location}: the subscript of [][Next]_v omits {omitted}; "
                    "as in TLC, only steps of the action itself are explored"
                )
        else:
            _refuse_safety(piece, frames, levels)
            behaviour.temporal.append(closed)
    if not initial or not behaviour.next:
        missing = "conjunct `[][Next]_vars`" if initial else "initial condition"
        raise InputError(f"the specification has no {missing}", place)
    level = max(each.level for each in initial)
    behaviour.initial = initial[0] if len(initial) == 1 else s.Builtin(formula.location, level, Op.AND, tuple(initial))
    return behaviour


def _keeps_parts(expr: Expr) -> bool:
    """Whether its parts are unchanged if it is, as those of `<<x, y>>` are and those of `x + y` are not."""
    if isinstance(expr, s.Builtin):
        return expr.op in (Op.TUPLE, Op.CONCAT, Op.APPEND)
    return isinstance(expr, s.Call | s.Let | s.Labelled | s.Mapped | s.Record)


def _conjuncts(expr: Expr, frames: _Frames, levels: Levels) -> Iterator[tuple[Expr, _Frames]]:
    if _close(expr, frames, levels).level is Level.TEMPORAL:
        expr, frames = _unfold(expr, frames)
        if isinstance(expr, s.Builtin) and expr.op is Op.AND:
            for operand in expr.arguments:
                yield from _conjuncts(operand, frames, levels)
            return
    yield expr, frames


def _unfold(expr: Expr, frames: _Frames) -> tuple[Expr, _Frames]:
    while True:
        match expr:
            case s.Labelled():
                expr = expr.body
            case s.Builtin(op=Op.AND | Op.OR, arguments=[only]):
                expr = only
            case s.Let():
                frames = (*frames, expr)
                expr = expr.body
            case s.Call() if not expr.definition.is_recursive:
                outer = frames if expr.definition.is_let or expr.arguments else ()
                frames = (*outer, expr) if expr.arguments else outer
                expr = expr.definition.body
            case s.ParameterRef(arguments=[]) if found := _argument(expr.parameter, frames):
                expr, frames = found
            case _:
                return expr, frames


def _argument(parameter: s.Parameter, frames: _Frames) -> tuple[Expr, _Frames] | None:
    for depth, frame in reversed(list(enumerate(frames))):
        if isinstance(frame, s.Call) and parameter in frame.definition.parameters:
            return frame.arguments[frame.definition.parameters.index(parameter)], frames[:depth]
    return None


def _close(expr: Expr, frames: _Frames, levels: Levels) -> Expr:
    while isinstance(expr, s.ParameterRef) and not expr.arguments and (found := _argument(expr.parameter, frames)):
        expr, frames = found
    for frame in reversed(frames):
        if isinstance(expr, s.Call) and not expr.arguments and not expr.definition.is_let:
            break
        if isinstance(frame, s.Let):
            expr = s.Let(expr.location, expr.level, frame.definitions, expr)
            continue
        called = frame.definition
        piece = s.Definition(called.name, called.parameters, expr, called.location, called.is_let)
        levels.settle([piece])
        expr = s.Call(expr.location, expr.level, piece, frame.arguments)
        if piece.is_let:
            expr = s.Let(expr.location, expr.level, (piece,), expr)
    return levels.annotate(expr) if frames else expr


def _step(piece: Expr, frames: _Frames, levels: Levels) -> tuple[Expr, Expr] | None:
    if isinstance(piece, s.Builtin) and piece.op is Op.ALWAYS:
        inner, frames = _unfold(piece.arguments[0], frames)
        if isinstance(inner, s.Subscripted) and not inner.must_change:
            return _close(inner.action, frames, levels), _close(inner.subscript, frames, levels)
    return None


def _refuse_safety(piece: Expr, frames: _Frames, levels: Levels) -> None:
    """`[]P` and `\\A x : [][A]_v` rule out finite runs, which a search that follows only Next would still report."""
    if isinstance(piece, s.Quantified):
        for inner, within in _conjuncts(piece.body, frames, levels):
            _refuse_safety(inner, within, levels)
    elif _is_safety(piece, frames, levels):
        message = "a specification's only safety conjuncts can be an initial condition and one `[][Next]_vars`"
        raise Unsupported(f"{message}; move this one into them", piece.location)


def _is_safety(piece: Expr, frames: _Frames, levels: Levels) -> bool:
    if isinstance(piece, s.Builtin) and piece.op is Op.ALWAYS:
        piece = piece.arguments[0]
    return _close(piece, frames, levels).level < Level.TEMPORAL
