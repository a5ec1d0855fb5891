"""Quantifiers, in the forms that solvers instantiate best: narrow, without offsets, and with no pinned variable.

A caller binds new variables from the store. A binder renames them after its height, which exceeds that of every binder
inside it, so nothing is ever captured. To look inside one, open it with new variables again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from verifier.logic.arithmetic import bound_on, isolated, linear, minus, number_in
from verifier.logic.rewriting import substituted
from verifier.logic.terms import (
    BOOL,
    FALSE,
    INT,
    TRUE,
    Op,
    Term,
    and_,
    node,
    not_,
    numeral,
    operands,
    or_,
    store_of,
    subterms,
)

# Tuning: a variable with so few values is replaced by each of them, unless the copies would be too large.
MOST_VALUES, MOST_COPIED = 8, 40_000


def forall(variables: Sequence[Term], body: Term, triggers: Sequence[Term] = ()) -> Term:
    """A solver instantiates it where it meets all of the triggers, or else chooses its own."""
    if body.free.isdisjoint(variables):
        return body
    if triggers:
        return _closed(variables, body, triggers)
    variables = [variable for variable in variables if variable in body.free]
    if body.op is Op.AND:
        return and_(*(forall(variables, part) for part in body.args))
    inside = [part for part in operands(Op.OR, body) if not part.free.isdisjoint(variables)]
    if len(inside) < len(operands(Op.OR, body)):
        return or_(*(part for part in body.args if part not in inside), forall(variables, or_(*inside)))
    guards = [not_(part) for part in inside]
    choices = [(each, values) for each in variables if (values := few_values(each, guards)) is not None]
    if choices:
        variable, values = min(choices, key=lambda choice: len(choice[1]))
        if len(values) < 2 or len(values) * body.size <= MOST_COPIED:
            return and_(*(forall(variables, substituted(body, {variable: value})) for value in values))
    for variable in variables:
        if offset := common_offset(variable, [body], variables):
            body = substituted(body, {variable: minus(variable, offset)})
    return _closed(variables, body)


def exists(variables: Sequence[Term], body: Term) -> Term:
    return not_(forall(variables, not_(body)))


def _closed(variables: Sequence[Term], body: Term, triggers: Sequence[Term] = ()) -> Term:
    if not (variables := [each for each in variables if any(each in part.free for part in (body, *triggers))]):
        return body
    store, height = store_of(variables), max(each.height for each in (body, *triggers)) + 1
    names = {each: store.bound(height, place, each.sort) for place, each in enumerate(variables)}
    return node(Op.FORALL, BOOL, tuple(substituted(each, names) for each in (body, *triggers)), tuple(names.values()))


def opened(quantifier: Term) -> tuple[list[Term], Term]:
    """New variables, and the body with those."""
    variables = [store_of([each]).variable(each.sort) for each in quantifier.head]
    return variables, instance(quantifier, variables)


def instance(quantifier: Term, values: Sequence[Term]) -> Term:
    return substituted(quantifier.args[0], dict(zip(quantifier.head, values, strict=True)))


def is_outside(term: Term, variables: Collection[Term]) -> bool:
    """Whether a part of a formula mentions neither these variables nor one that is bound within the formula."""
    return not any(each in variables or type(each.head) is tuple for each in term.free)


def pinned(variable: Term, formula: Term) -> Term | None:
    """The value that an equation gives the variable."""
    if formula.op is Op.EQUALS and variable in formula.free:
        for one, other in formula.args, formula.args[::-1]:
            if one is variable and variable not in other.free:
                return other
        if variable.sort is INT and len(formula.free) == 1 and (found := isolated(variable, *formula.args)):
            return found[1]
    return None


def few_values(variable: Term, guards: Sequence[Term]) -> list[Term] | None:
    """All the values that the variable may have where the guards are true, if those show that there are few."""
    found = [[TRUE, FALSE]] if variable.sort is BOOL else []
    bounds: dict[bool, list[int]] = {False: [], True: []}
    for guard in guards:
        if variable not in guard.free:
            continue
        if (values := _pinned_in_each(variable, guard)) is not None:
            found.append(values)
        elif (bound := bound_on(variable, guard)) and (number := number_in(bound[1])) is not None:
            bounds[bound[0]].append(number)
    if all(bounds.values()) and min(bounds[True]) - max(bounds[False]) < MOST_VALUES:
        found.append(list(map(numeral, range(max(bounds[False]), min(bounds[True]) + 1))))
    return min((values for values in found if len(values) <= MOST_VALUES), key=len, default=None)


def _pinned_in_each(variable: Term, guard: Term) -> list[Term] | None:
    values: dict[Term, None] = {}
    for case in operands(Op.OR, guard):
        if not (value := next(filter(None, (pinned(variable, part) for part in operands(Op.AND, case))), None)):
            return None
        values[value] = None
    return list(values)


def common_offset(variable: Term, terms: Sequence[Term], variables: Collection[Term]) -> Term | None:
    """What is added to the variable wherever it is an argument. No trigger can match `f(x + 1)`."""
    if variable.sort is not INT:
        return None
    offsets = []
    for part in subterms(terms):
        for argument in part.args if part.op is Op.APPLY and variable in part.free else ():
            if argument is variable:
                return None
            if argument.op is Op.LINEAR and linear([(1, argument)]).factors.get(variable) == 1:
                offsets.append(minus(argument, variable))
    return next((offset for offset in offsets if is_outside(offset, variables)), None)


def clauses(formula: Term, is_thorough: bool = False) -> Iterator[Term]:
    """Smaller formulas that together say the same. Unless thorough, no quantifier is copied into several."""

    def split(part: Term, variables: Sequence[Term], beside: Sequence[Term]) -> Iterator[Term]:
        if part.op is Op.AND:
            for conjunct in part.args:
                yield from split(conjunct, variables, beside)
        elif part.op is Op.FORALL and len(part.args) == 1:
            more, body = opened(part)
            yield from split(body, [*variables, *more], beside)
        elif part.op is Op.OR and (inner := _worth_entering(part.args, is_thorough)):
            yield from split(inner, variables, [*beside, *(each for each in part.args if each is not inner)])
        else:
            yield from operands(Op.AND, forall(variables, or_(*beside, part)))

    return split(formula, [], [])


def _worth_entering(disjuncts: Sequence[Term], is_thorough: bool) -> Term | None:
    if not is_thorough and sum(bool(each.height) for each in disjuncts) > 1:
        return next((each for each in disjuncts if each.op is Op.FORALL and each.args[0].op is Op.OR), None)
    largest = max(disjuncts, key=lambda each: (bool(each.height), each.op in (Op.AND, Op.FORALL), each.size))
    return largest if largest.op in (Op.AND, Op.FORALL) else None


def skolemised(formula: Term, around: Sequence[Term] = ()) -> Term:
    """A formula that is satisfiable if and only if this one is, with a new function for each asserted `exists`."""
    if not formula.height:
        return formula
    if formula.op in (Op.AND, Op.OR):
        return (and_ if formula.op is Op.AND else or_)(*(skolemised(part, around) for part in formula.args))
    if formula.op is Op.FORALL and len(formula.args) == 1:
        variables, body = opened(formula)
        return _closed(variables, skolemised(body, [*around, *variables]))
    if formula.op is Op.EXISTS:
        store, arguments = store_of([formula]), [each for each in around if each in formula.free]
        witnesses = [store.symbol(object(), "witness", each.sort)(*arguments) for each in formula.head]
        return skolemised(instance(formula, witnesses), around)
    return formula
