"""What an ASSUME shows by having a value at all: the open members that it compares are of comparable kinds.

Soundness: only comparisons that are made wherever the ASSUME is true are followed.
"""

from __future__ import annotations

from contextlib import suppress

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.frontend.parts import reachable
from verifier.tla.quantified import kinds
from verifier.tla.quantified.evaluator import NO_STATE, Closure, Evaluator
from verifier.tla.quantified.formulas import TRUE, and_
from verifier.tla.quantified.operators import ON_MEMBERS, ON_NUMBERS
from verifier.tla.syntax import Binder, Op

_EAGER = {*ON_NUMBERS, *ON_MEMBERS, Op.NOT, Op.EQ, Op.NE, Op.IN, Op.NOT_IN, Op.CARDINALITY}
_DESCRIBED = {Op.NAT, Op.INT, Op.POWERSET, Op.FUNCTION_SET, Op.PRODUCT}


def compared_by(evaluator: Evaluator, part: Closure, is_true: bool = True) -> str:
    """A formula that holds if `part` is true, or else if it is merely evaluated."""
    algebra, part = evaluator.algebra, part.unfolded(NO_STATE)
    match expr := part.expr:
        case s.Builtin(op=Op.AND) if is_true:
            return and_(*(compared_by(evaluator, part.at(each)) for each in expr.arguments))
        case s.Quantified(binder=Binder.FORALL) if is_true:
            with suppress(Unsupported):
                domain = evaluator.domain(expr, part, NO_STATE)
                return algebra.every(domain, lambda member: compared_by(evaluator, evaluator.body(expr, part, member)))
        case s.Builtin() if expr.op in _EAGER and (is_true or expr.op is not Op.SUBSET_EQ):
            listed = expr.arguments[:1] if expr.op in (Op.IN, Op.NOT_IN, Op.SUBSET_EQ) else expr.arguments
            inner = (compared_by(evaluator, part.at(each), is_true=False) for each in listed)
            return and_(*inner, _operands_compared(evaluator, expr, part))
    return TRUE


def _operands_compared(evaluator: Evaluator, expr: s.Builtin, part: Closure) -> str:
    algebra = evaluator.algebra
    if expr.op in {*ON_MEMBERS, Op.EQ, Op.NE, Op.IN, Op.NOT_IN} and not any(map(_is_described, reachable(expr))):
        with suppress(Unsupported):
            left, right = (evaluator.value(part.at(each), NO_STATE) for each in expr.arguments)
            sought = algebra.as_set(left) if expr.op in ON_MEMBERS else algebra.listed([left])
            among = algebra.listed([right]) if expr.op in (Op.EQ, Op.NE) else algebra.as_set(right)
            return kinds.are_comparable(algebra, sought, among)
    return TRUE


def _is_described(expr: s.Expr) -> bool:
    """An operation on such a set is put off, and may never compare anything."""
    return (isinstance(expr, s.Builtin) and expr.op in _DESCRIBED) or (isinstance(expr, s.Record) and expr.is_set)
