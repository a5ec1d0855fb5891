"""Invariants such as `\\A n \\in Nat : P(n)`, for a search that cannot run through all integers.

The bound name becomes a variable, which starts at any member and never changes. That is exact, since the quantifier is
passed only by what it commutes with. A counterexample then shows the member.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from verifier.core.results import Name
from verifier.tla import syntax as s
from verifier.tla.excerpts import all_of
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.substitution import in_each_action, keeping, revealed, settled, substituted, with_body, with_parts
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import Closedness, parts, reachable

_PRODUCTS = (Op.PRODUCT, Op.FUNCTION_SET, Op.POWERSET)


def with_witnesses(specification: Specification, names: Sequence[str]) -> Specification:
    """The same specification, unless one of these properties has such a quantifier."""
    if not specification.initial or not specification.next:
        return specification
    opening, restated = _Opening(specification.variables), dict[Name, Expr]()
    for name in names:
        known, formula = len(opening.added), specification.expression(name)
        if formula.level < Level.TEMPORAL and any(map(_is_over_endless_set, reachable(formula))):
            opened = opening.opened(formula, Binder.FORALL)
            restated |= {name: settled(opened, specification.levels)} if len(opening.added) > known else {}
    if not (added := opening.added):
        return specification
    return replace(
        specification,
        variables=(*specification.variables, *added),
        initial=all_of([*opening.starts, specification.initial]),
        next=settled(in_each_action(specification.next, partial(keeping, added)), specification.levels),
        expression=lambda name: restated.get(name) or specification.expression(name),
    )


class _Opening:
    def __init__(self, variables: Sequence[s.Variable]) -> None:
        self._variables, self.added = variables, list[s.Variable]()
        self.starts: list[Expr] = []

    def opened(self, expr: Expr, universal: Binder) -> Expr:
        """`universal` is the quantifier that means "for all" here, which is `\\E` under a negation."""
        same = partial(self.opened, universal=universal)
        opposite = partial(self.opened, universal=Binder.EXISTS if universal is Binder.FORALL else Binder.FORALL)
        if not any(map(_is_over_endless_set, reachable(expr))):
            return expr
        match expr:
            case s.Builtin(op=Op.AND | Op.OR) | s.Labelled() | s.Let():
                return with_parts(expr, same)
            case s.Builtin(op=Op.NOT):
                return with_parts(expr, opposite)
            case s.Builtin(op=Op.IMPLIES | Op.IF, arguments=(first, *rest)):
                return replace(expr, arguments=(opposite(first) if expr.op is Op.IMPLIES else first, *map(same, rest)))
            case s.Call() if not expr.definition.is_recursive and not expr.definition.is_let:
                if not any(isinstance(each, s.Lambda) and _chooses_a_state(each) for each in expr.arguments):
                    return with_body(expr, same(expr.definition.body))
            case s.Quantified() if expr.binder is universal:
                return self._without_endless_sets(replace(expr, body=same(expr.body)))
        return expr

    def _without_endless_sets(self, expr: s.Quantified) -> Expr:
        build, body, kept = Builder(expr.location), expr.body, []
        if _chooses_a_state(body):
            return expr
        for binding in expr.bindings:
            if binding.is_tuple or not binding.domain or not _is_endless(binding.domain):
                kept.append(binding)
                continue
            witness = s.VariableRef(expr.location, Level.STATE, self._variable(binding.names[0].name, expr))
            is_member, body = build.op(Op.IN, witness, binding.domain), substituted(body, {binding.names[0]: witness})
            if _has_all_integers(binding.domain):
                self.starts.append(build.op(Op.IN, witness, build.op(Op.INT)))
            else:  # the other start keeps the runs if the set is empty
                self.starts.append(build.op(Op.OR, is_member, build.op(Op.EQ, witness, build.literal(()))))
                is_member = build.op(Op.LOOSELY, is_member)
            body = build.op(Op.IMPLIES if expr.binder is Binder.FORALL else Op.AND, is_member, body)
        return replace(expr, bindings=tuple(kept), body=body) if kept else body

    def _variable(self, name: str, expr: Expr) -> s.Variable:
        known = [*self._variables, *self.added]
        while any(each.name == name for each in known):
            name += "_"
        self.added.append(s.Variable(name, expr.location, len(known)))
        return self.added[-1]


def _chooses_a_state(expr: Expr) -> bool:
    """An ENABLED or a `\\cdot` might give the new variable another value in the state that it chooses."""
    return any(isinstance(each, s.Enabled | s.Composed) for each in reachable(expr))


def _is_over_endless_set(expr: Expr) -> bool:
    bindings = expr.bindings if isinstance(expr, s.Quantified) and expr.binder in (Binder.FORALL, Binder.EXISTS) else ()
    return any(each.domain and _is_endless(each.domain) for each in bindings)


def _is_endless(domain: Expr) -> bool:
    """Whether it is a set of integers, or a constant set of tuples, records, functions or sets of them."""
    if _has_all_integers(domain):
        return True
    shown = revealed(domain)
    if isinstance(shown, s.Quantified) and shown.binder is Binder.FILTER and Closedness().is_closed(shown):
        return shown.level is Level.CONSTANT and _is_endless(parts(shown)[0])
    is_product = shown.op in _PRODUCTS if isinstance(shown, s.Builtin) else isinstance(shown, s.Record) and shown.is_set
    if not is_product or shown.level is not Level.CONSTANT or not Closedness().is_closed(shown):
        return False
    return any(map(_is_endless, parts(shown)))


def _has_all_integers(domain: Expr) -> bool:
    """Whether it is `Nat` or `Int`, or is cut out of one."""
    match domain := revealed(domain):
        case s.Builtin(op=Op.MINUS):
            return _has_all_integers(domain.arguments[0])
        case s.Quantified(binder=Binder.FILTER, bindings=(s.Binding(domain=s.Expr() as base),)):
            return _has_all_integers(base)
    return isinstance(domain, s.Builtin) and domain.op in (Op.NAT, Op.INT)
