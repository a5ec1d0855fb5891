"""Moves a name for a `Guess` in towards its uses, so that the set is not evaluated on a path that has none.

Soundness: the name stays one guess. It is copied only into arms of which one is taken, and into the operands of the
connective or the quantifier that its own quantifier distributes over.
"""

from __future__ import annotations

from dataclasses import replace

from verifier.tla import syntax as s
from verifier.tla.built_in import called
from verifier.tla.levels import Levels
from verifier.tla.rewriting import Builder
from verifier.tla.substitution import substituted, with_parts
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import parts, reachable, spans_step

_PARTIAL = (Op.DIVIDE, Op.MODULO, Op.POWER, Op.APPLY, Op.HEAD, Op.TAIL, Op.SUBSEQ, Op.ASSERT, Op.HOST)
_COMMUTING = ((Binder.EXISTS, Op.OR), (Binder.FORALL, Op.AND))


def is_plain(members: Expr) -> bool:
    """Whether it is the same set wherever it is evaluated, and is defined, so that it needs no guard."""
    return not any(map(_may_fail, reachable(members)))


def _may_fail(expr: Expr) -> bool:
    match expr:
        case s.Builtin():
            return expr.op in _PARTIAL
        case s.Quantified():
            return expr.binder is Binder.CHOOSE
    return isinstance(expr, s.VariableRef | s.ParameterRef | s.Case | s.Refused)


def needs_guard(expr: Expr) -> bool:
    return any(called(each) == "Guess" and not is_plain(parts(each)[0]) for each in reachable(expr))


def sunk(expr: Expr, splits: Op | None, levels: Levels) -> Expr:
    """A LET with its guesses moved in. The quantifier that they will get distributes over `splits`."""
    if not isinstance(expr, s.Let) or any(each.is_recursive for each in expr.definitions):
        return expr
    if not any(needs_guard(each.body) for each in expr.definitions):
        return expr
    body, build = sunk(expr.body, splits, levels), Builder(expr.location)
    for each in reversed(expr.definitions):
        body = _placed(each, body, splits, levels) if needs_guard(each.body) else build.let(each, body)
    return body


def with_named_guesses(call: s.Call, levels: Levels) -> Expr | None:
    """A call of a copy of the operator, in which a LET names each argument that guesses from a doubtful set."""
    old, build = call.definition, Builder(call.location)
    passed = dict(zip(old.parameters, call.arguments, strict=True))
    moved = {name: x for name, x in passed.items() if _is_one_value(call, x, levels) and needs_guard(x)}
    if not moved:
        return None
    names = {name: s.Definition(name.name, (), x, x.location, is_let=True) for name, x in moved.items()}
    kept = {name: replace(name) for name in passed if name not in moved}
    body = substituted(old.body, {**kept, **{name: build.call(each, ()) for name, each in names.items()}})
    body = s.Let(call.location, call.level, tuple(names.values()), body)
    copy = replace(old, parameters=tuple(kept.values()), body=body, is_let=True)
    return build.let(copy, replace(call, definition=copy, arguments=tuple(passed[name] for name in kept)))


def _is_one_value(call: s.Call, argument: Expr, levels: Levels) -> bool:
    parameter = call.definition.parameters[call.arguments.index(argument)]
    is_opened = not (called(call) or call.definition.is_recursive)
    return is_opened and argument.level <= Level.STATE and not (parameter.arity or levels.is_primed(parameter))


def _placed(name: s.Definition, body: Expr, splits: Op | None, levels: Levels) -> Expr:
    def uses(expr: Expr) -> bool:
        return any(isinstance(each, s.Call) and each.definition is name for each in reachable(expr))

    def inside(splits: Op | None) -> Expr:
        return with_parts(body, lambda part: _placed(name, part, splits, levels))

    build, users = Builder(body.location), [each for each in parts(body) if uses(each)]
    match body:
        case _ if not uses(body):
            return body
        case _ if body.level is Level.TEMPORAL or spans_step(body):
            pass
        case s.Labelled():
            return inside(splits)
        case s.Let() if not any(uses(each.body) for each in body.definitions):
            return inside(splits)
        case s.Builtin(op=Op.IF) if not uses(body.arguments[0]):
            return inside(splits)
        case s.Case() if not any(uses(test) for test, _ in body.arms):
            return inside(splits)
        case s.Quantified() if users == [body.body] and (body.binder, splits) in _COMMUTING:
            return inside(splits)
        case s.Builtin(op=Op.AND | Op.OR) if body.op is splits or len(users) == 1:
            return inside(splits)
        case s.Builtin(op=Op.AND | Op.OR) if first := body.arguments.index(users[0]):
            rest = _placed(name, build.op(body.op, *body.arguments[first:]), splits, levels)
            return replace(body, arguments=(*body.arguments[:first], rest))
        case s.Builtin() | s.Record() if len(users) == 1 and not isinstance(users[0], s.Lambda):
            return inside(None)
        case s.Except() if len(users) == 1:
            return inside(None)
        case s.Call() if len(users) == 1 and not uses(body.definition.body) and _is_one_value(body, users[0], levels):
            return inside(None)
    return substituted(build.let(name, body), {})
