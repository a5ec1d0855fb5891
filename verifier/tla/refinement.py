"""A specification as its obligations, each a property of its own, and the refinement mapping that it is under.

An obligation's formula is the specification with the other conjuncts cut out of its syntax, so the interpreter and
the compiler agree on what it says. Soundness: every conjunct belongs to exactly one obligation.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from typing import NamedTuple

from verifier.core.errors import InputError
from verifier.core.model import Part
from verifier.core.results import ObligationKind
from verifier.tla import syntax as s
from verifier.tla.actions import action_names
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import parts, reachable

INIT, STEP, IMPLIES, FAIRNESS = ObligationKind
_ROLES = {INIT: "the initial condition", STEP: "the step relation", IMPLIES: "the invariants"}
# `§` is no part of TLA+, so no formula ends like this.
_PART = re.compile(r"(?P<whole>.+) § (?P<kind>init|step|implies|fairness)(?: (?P<which>[\w!]+))?", re.DOTALL)

# Given a conjunct or disjunct and the definitions that lead to it, what to put in its place, if anything.
_Choose = Callable[[s.Expr, tuple[s.Definition, ...]], s.Expr | None]


class _Conjunct(NamedTuple):
    kind: ObligationKind
    name: str


def parts_of(specification: Specification, name: str) -> list[Part]:
    """The initial condition, the steps and the invariants each as one part, and then each other conjunct."""
    whole = specification.expression(name)
    if whole.level is Level.ACTION or specification.next is None:
        return []
    found: list[tuple[_Conjunct, s.Expr]] = []
    _cut(whole, Op.AND, lambda expr, route: found.append((_conjunct(expr, route), expr)))
    by_action = {action: f"{name} § {STEP} {action}" for action in action_names(specification.next)}
    return [
        Part(f"{name} § {kind}", kind, _stated(exprs) or f"{role} of {name}", by_action if kind is STEP else {})
        for kind, role in _ROLES.items()
        if (exprs := [expr for conjunct, expr in found if conjunct.kind is kind])
    ] + [
        Part(f"{name} § {FAIRNESS} {number}", FAIRNESS, conjunct.name, {})
        for number, (conjunct, _) in enumerate(found, 1)
        if conjunct.kind is FAIRNESS
    ]


def is_property(specification: Specification, name: str) -> bool:
    """Whether a state predicate of this name speaks of the initial state alone, as in a temporal formula."""
    is_only_property = name in specification.properties and name not in specification.invariants
    return is_only_property or _PART.fullmatch(name) is not None


def with_parts(specification: Specification) -> Specification:
    """The same, but it also resolves the names that `parts_of` gives."""

    @cache
    def expression(text: str) -> s.Expr:
        part = _PART.fullmatch(text)
        if part is None or specification.next is None:
            return specification.expression(text)
        numbers, which = count(1), part["which"]
        action = only_action(specification.next, which) if which and part["kind"] == STEP else None

        def choose(expr: s.Expr, route: tuple[s.Definition, ...]) -> s.Expr | None:
            number, (kind, name) = next(numbers), _conjunct(expr, route)
            if kind != part["kind"] or (kind is FAIRNESS and str(number) != which):
                return None
            return s.Labelled(expr.location, expr.level, name, _during(action, expr) if action else expr)

        if chosen := _cut(specification.expression(part["whole"]), Op.AND, choose):
            return chosen
        raise InputError(f"{part['whole']} has no such obligation")

    return replace(specification, expression=expression)


def refinement_mapping(specification: Specification, name: str) -> dict[str, s.Expr]:
    """The variables of other modules that the property mentions and the model does not, with their values."""
    part = _PART.fullmatch(name)
    mapped = list(_mapped(specification.expression(part["whole"] if part else name), set()))
    if not mapped or specification.next is None:
        return {}
    own = {expr.variable for expr in reachable(specification.next) if isinstance(expr, s.Mapped)}
    values = {expr.variable: expr.value for expr in mapped if expr.variable not in own}
    mapping: dict[str, s.Expr] = {}
    for variable in sorted(values, key=lambda variable: (variable.location.line, variable.location.column)):
        copies = (f"{variable.name} ({number})" if number > 1 else variable.name for number in count(1))
        mapping[next(copy for copy in copies if copy not in mapping)] = values[variable]
    return mapping


def _mapped(expr: s.Expr, seen: set[s.Expr]) -> Iterator[s.Mapped]:
    if isinstance(expr, s.Mapped):
        yield expr
    elif expr not in seen:
        seen.add(expr)
        for part in [*parts(expr), expr.definition.body] if isinstance(expr, s.Call) else parts(expr):
            yield from _mapped(part, seen)


def _conjunct(expr: s.Expr, route: Sequence[s.Definition]) -> _Conjunct:
    is_whole_body = route and route[-1].body is expr and not route[-1].parameters
    if isinstance(expr, s.Call) and not expr.arguments:
        name = expr.definition.name
    else:
        name = route[-1].name if is_whole_body else " ".join(expr.location.text.split())
    match expr:
        case s.Expr(level=Level.CONSTANT | Level.STATE):
            return _Conjunct(INIT, name)
        case s.Builtin(op=Op.ALWAYS, arguments=(s.Subscripted(must_change=False),)):
            return _Conjunct(STEP, name)
        case s.Builtin(op=Op.ALWAYS, arguments=(s.Expr(level=Level.CONSTANT | Level.STATE),)):
            return _Conjunct(IMPLIES, name)
    return _Conjunct(FAIRNESS, name)


def _stated(conjuncts: Sequence[s.Expr]) -> str | None:
    """What they ask of one state or step, in names that mean the same in the root module. None if it has no such."""

    def named(expr: s.Expr) -> str | None:
        match expr:
            case s.Call(arguments=(), definition=definition) if not definition.is_let:
                return definition.name
            case s.Builtin(op=Op.ALWAYS, arguments=(body,)):
                return named(body)
            case s.Subscripted() if (action := named(expr.action)) and (subscript := named(expr.subscript)):
                return f"[{action}]_{subscript}"
        return None

    names = list(filter(None, map(named, conjuncts)))
    return " /\\ ".join(names) if len(names) == len(conjuncts) else None


def only_action(relation: s.Expr, name: str) -> s.Expr | None:
    return _cut(relation, Op.OR, lambda expr, route: expr if (route[-1].name if route else "Next") == name else None)


def _during(action: s.Expr, always: s.Expr) -> s.Expr:
    """From `[][A]_v`, `[][action => A]_v`."""
    assert isinstance(always, s.Builtin)
    [box] = always.arguments
    assert isinstance(box, s.Subscripted)
    implied = s.Builtin(box.action.location, Level.ACTION, Op.IMPLIES, (action, box.action))
    return replace(always, arguments=(replace(box, action=implied),))


def _cut(whole: s.Expr, op: Op, choose: _Choose) -> s.Expr | None:
    """A temporal formula with only the chosen conjuncts, or an action with only the chosen disjuncts."""
    binder = Binder.FORALL if op is Op.AND else Binder.EXISTS
    copies: dict[s.Definition, list[s.Definition]] = {}  # for the LET that has to declare them

    def cut(expr: s.Expr, route: tuple[s.Definition, ...]) -> s.Expr | None:
        if op is Op.AND and expr.level < Level.TEMPORAL:
            return choose(expr, route)
        if isinstance(expr, s.Builtin) and expr.op is op:
            kept = tuple(filter(None, [cut(argument, route) for argument in expr.arguments]))
            return replace(expr, arguments=kept) if kept else None
        if isinstance(expr, s.Labelled) or (isinstance(expr, s.Quantified) and expr.binder is binder):
            body = cut(expr.body, route)
            return body and replace(expr, body=body)
        if isinstance(expr, s.Let):
            body = cut(expr.body, route)
            added = [copy for definition in expr.definitions for copy in copies.pop(definition, ())]
            return body and replace(expr, definitions=(*expr.definitions, *added), body=body)
        if isinstance(expr, s.Call) and not expr.definition.is_recursive:
            if op is Op.AND and any(argument.level > Level.STATE for argument in expr.arguments):
                return choose(expr, route)  # the levels inside it do not tell what kind each conjunct is
            if body := cut(expr.definition.body, (*route, expr.definition)):
                copies.setdefault(expr.definition, []).append(replace(expr.definition, body=body))
                return replace(expr, definition=copies[expr.definition][-1])
            return None
        return choose(expr, route)

    return cut(whole, ())
