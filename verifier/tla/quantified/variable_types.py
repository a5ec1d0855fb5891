"""Finds, by syntax alone, a set that each variable is taken from.

Soundness: the conjuncts that are given with a set imply that the variable is in it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from verifier.tla import syntax as s
from verifier.tla.excerpts import Conjunct, conjuncts
from verifier.tla.quantified import spelt
from verifier.tla.quantified.declarations import memberships, named
from verifier.tla.substitution import is_same
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import reachable


class Typed(NamedTuple):
    conjuncts: tuple[Conjunct, ...]
    collection: s.Expr  # it may mention variables that come earlier
    is_exact: bool = False  # the conjuncts say no more than that


def variables_in(expr: s.Expr) -> set[s.Variable]:
    return {each.variable for each in reachable(expr) if isinstance(each, s.VariableRef)}


def stated_types(typing: Sequence[s.Expr], known: Collection[s.Variable] = ()) -> dict[s.Variable, Typed]:
    """For each variable not yet known, the first constant set, or else the first that needs only known variables."""
    parts = [each for predicate in typing for each in conjuncts(predicate)]
    offers = [
        (variable, Typed((each,), collection, is_exact))
        for each in parts
        for variable, collection, is_exact in _sets_of(each.expr)
    ]
    offers += _functions(parts)
    found: dict[s.Variable, Typed] = {}
    for variable, typed in offers:
        if typed.collection.level is Level.CONSTANT and variable not in known:
            found.setdefault(variable, typed)
    while later := next(
        (
            (variable, typed)
            for variable, typed in offers
            if variable not in (*found, *known) and variables_in(typed.collection) <= {*found, *known}
        ),
        None,
    ):
        found[later[0]] = later[1]
    return found


def _sets_of(expr: s.Expr) -> Iterator[tuple[s.Variable, s.Expr, bool]]:
    left = named(expr.arguments[0]) if isinstance(expr, s.Builtin) and expr.op in (Op.IN, Op.SUBSET_EQ) else None
    for subject, collection in memberships(expr):
        if isinstance(subject, s.VariableRef):
            yield subject.variable, collection, subject is left
    match expr:
        case s.Quantified(binder=Binder.EXISTS) if all(each.domain for each in expr.bindings):
            inner = conjuncts(expr.body)
            for variable, collection, is_exact in (x for each in inner for x in _alternatives(each.expr)):
                family = spelt.image(collection, expr.bindings)
                yield variable, spelt.applying(Op.UNION, family), is_exact and len(inner) == 1
        case s.Builtin(op=Op.OR, arguments=(first, *others)):
            for variable, collection, _ in _alternatives(first):
                rest = [next((x for its, x, _ in _alternatives(each) if its is variable), None) for each in others]
                if all(rest):
                    for each in filter(None, rest):
                        collection = spelt.applying(Op.CUP, collection, each)
                    yield variable, collection, False


def _alternatives(expr: s.Expr) -> Iterator[tuple[s.Variable, s.Expr, bool]]:
    """Within a choice, an equation gives a type too."""
    parts = conjuncts(expr)
    for part in parts:
        yield from ((variable, x, is_exact and len(parts) == 1) for variable, x, is_exact in _sets_of(part.expr))
        match part.expr:
            case s.Builtin(op=Op.EQ, arguments=(left, right)) if isinstance(subject := named(left), s.VariableRef):
                yield subject.variable, spelt.applying(Op.SET, right), len(parts) == 1


def _functions(parts: Sequence[Conjunct]) -> Iterator[tuple[s.Variable, Typed]]:
    """Types that are written as the domain and the values of a function."""
    domains = {variable: (each, keys, is_all) for each in parts[::-1] for variable, keys, is_all in _domains(each.expr)}
    ranges = {variable: (each, keys, x) for each in parts[::-1] for variable, keys, x in _ranges(each.expr)}
    for variable in dict.fromkeys([*ranges, *domains]):
        of_keys, keys, is_all = domains.get(variable, (None, spelt.anything(), False))
        of_values, ranged, values = ranges.get(variable, (None, None, spelt.anything()))
        if ranged and _is_indices_of(ranged, variable):
            collection = spelt.applying(Op.SEQ, values)
        elif ranged and _function_of(ranged) is not variable and not (is_all and is_same(ranged, keys)):
            continue
        else:
            collection = (
                spelt.applying(Op.FUNCTION_SET, keys, values) if is_all else spelt.partial_functions(keys, values)
            )
        if of_values:  # a function of any values is of less use than an inferred type
            yield variable, Typed(tuple(filter(None, [of_keys, of_values])), collection)


def _domains(expr: s.Expr) -> Iterator[tuple[s.Variable, s.Expr, bool]]:
    """A function, a set of keys, and whether it has all of them."""
    if isinstance(expr, s.Builtin) and expr.op in (Op.EQ, Op.SUBSET_EQ):
        for domain, keys in [expr.arguments, expr.arguments[::-1]][: 1 + (expr.op is Op.EQ)]:
            if (variable := _function_of(domain)) and variable not in variables_in(keys):
                yield variable, keys, expr.op is Op.EQ


def _ranges(expr: s.Expr) -> Iterator[tuple[s.Variable, s.Expr, s.Expr]]:
    """A function, some keys, and a set that has its values there."""
    match expr:
        case s.Builtin(op=Op.IN, arguments=(subject, s.Builtin(op=Op.FUNCTION_SET, arguments=(keys, values)))):
            if isinstance(subject := named(subject), s.VariableRef) and _function_of(keys) is subject.variable:
                yield subject.variable, keys, values
        case s.Quantified(binder=Binder.FORALL, bindings=(s.Binding((name,), False, s.Expr() as keys),)):

            def is_key(part: s.Expr) -> bool:
                return isinstance(part, s.ParameterRef) and part.parameter is name

            for item, values in (pair for each in conjuncts(expr.body) for pair in memberships(each.expr)):
                match item:
                    case s.Builtin(op=Op.APPLY, arguments=(function, key)) if is_key(key):
                        if isinstance(function := named(function), s.VariableRef) and not any(
                            map(is_key, reachable(values))
                        ):
                            yield function.variable, keys, values


def _operand_of(expr: s.Expr, op: Op) -> s.Variable | None:
    if isinstance(expr := named(expr), s.Builtin) and expr.op is op:
        return subject.variable if isinstance(subject := named(expr.arguments[0]), s.VariableRef) else None
    return None


def _function_of(domain: s.Expr) -> s.Variable | None:
    return _operand_of(domain, Op.DOMAIN)


def _is_indices_of(keys: s.Expr, variable: s.Variable) -> bool:
    match named(keys):
        case s.Builtin(op=Op.RANGE, arguments=(s.Literal(value=1), last)):
            return _operand_of(last, Op.LEN) is variable
    return False
