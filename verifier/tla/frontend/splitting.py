"""Splitting a specification formula into its initial condition, its step and the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from verifier.core.errors import InputError, Unsupported
from verifier.tla import syntax as s
from verifier.tla.excerpts import Excerpt, Excerpts, all_of
from verifier.tla.levels import Levels
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import parts, reachable

MAX_CONJUNCTS = 10_000


@dataclass
class Behaviour:
    initial: Expr | None = None
    next: Expr | None = None
    temporal: list[Expr] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def split(formula: Expr, variables: Sequence[s.Variable], levels: Levels) -> Behaviour:
    behaviour, initial, reader = Behaviour(), [], Excerpts(levels, enters_quantifiers=False)
    place = formula.definition.location if isinstance(formula, s.Call) else formula.location
    for count, (name, excerpt) in enumerate(reader.conjuncts(Excerpt(formula), "", Level.TEMPORAL)):
        piece, closed = excerpt.expr, reader.closed(excerpt)
        if count > MAX_CONJUNCTS:
            raise Unsupported(f"the specification has more conjuncts than the limit of {MAX_CONJUNCTS}", piece.location)
        if closed.level <= Level.STATE:
            initial.append(closed)
        elif closed.level is Level.ACTION:
            message = "an action cannot be a conjunct of a specification; write `[][A]_vars`"
            raise InputError(message, place if piece is formula else piece.location)
        elif isinstance(piece, s.Refused):
            raise Unsupported(f"{piece.construct} is not supported", piece.location)
        elif isinstance(box := (step := reader.clause(name, excerpt).piece).expr, s.Subscripted):
            if behaviour.next:
                message = "the specification has more than one conjunct `[][A]_v`; join them into one action"
                raise Unsupported(message, piece.location)
            behaviour.next, subscript = (reader.closed(step.at(each)) for each in (box.action, box.subscript))
            kept = {each.variable for each in reachable(subscript, _keeps_parts) if isinstance(each, s.VariableRef)}
            if omitted := ", ".join(each.name for each in variables if each not in kept):
                behaviour.notes.append(
                    f"{piece.location}: the subscript of [][Next]_v omits {omitted}; "
                    "as in TLC, only steps of the action itself are explored"
                )
        else:
            _refuse_safety(reader, excerpt)
            behaviour.temporal.append(closed)
    if not initial or not behaviour.next:
        missing = "conjunct `[][Next]_vars`" if initial else "initial condition"
        raise InputError(f"the specification has no {missing}", place)
    behaviour.initial = all_of(initial, formula.location)
    return behaviour


def _keeps_parts(expr: Expr) -> bool:
    """Whether the parts of `expr` are unchanged if `expr` is, as those of `<<x, y>>` are and of `x + y` are not."""
    if isinstance(expr, s.Builtin):
        return expr.op in (Op.TUPLE, Op.CONCAT, Op.APPEND)
    return isinstance(expr, s.Call | s.Let | s.Labelled | s.Mapped | s.Record)


def _refuse_safety(reader: Excerpts, piece: Excerpt) -> None:
    """`[]P` and `\\A x : [][A]_v` rule out finite runs, which a search that follows only Next would still report."""
    expr = piece.expr
    if isinstance(expr, s.Quantified):
        for _, inner in reader.conjuncts(piece.at(expr.body), "", Level.TEMPORAL):
            _refuse_safety(reader, inner)
        return
    is_always = isinstance(expr, s.Builtin) and expr.op is Op.ALWAYS
    if reader.level(piece.at(parts(expr)[0]) if is_always else piece) < Level.TEMPORAL:
        message = "a specification's only safety conjuncts can be an initial condition and one `[][Next]_vars`"
        raise Unsupported(f"{message}; move this one into them", expr.location)
