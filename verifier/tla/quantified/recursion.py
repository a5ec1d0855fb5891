"""Recursive definitions and folds, in the first of these ways that fits:

1. One that takes a set or a sequence apart for a sum, a maximum or a minimum is what `folds.py` makes of it.
2. One whose arguments are small literals is unfolded.
3. One with a scalar value, whose calls change one number and nothing else, is a symbol of `logic/axioms/recursion.py`.

Soundness: each checks its condition on the terms of the body, evaluated for an arbitrary argument.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from verifier.logic.arithmetic import ONE, ZERO, between, less, linear, minus, plus
from verifier.logic.axioms.recursion import Recursion
from verifier.logic.quantifiers import exists
from verifier.logic.rewriting import rewritten
from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Term, and_, not_
from verifier.logic.terms import Op as Operation
from verifier.tla import syntax as s
from verifier.tla.quantified import sets
from verifier.tla.quantified.algebra import MOST_LISTED, Algebra
from verifier.tla.quantified.closures import Closure, Recursing, World
from verifier.tla.quantified.failures import Checks
from verifier.tla.quantified.folds import Misfit, accumulated
from verifier.tla.quantified.sequences import window_of
from verifier.tla.quantified.supplies import Bound
from verifier.tla.quantified.values import NOTHING, Function, Set, Sym, Union, contains, merge, refusal
from verifier.tla.traversal import reachable, spans_step

if TYPE_CHECKING:
    from verifier.tla.quantified.evaluator import Evaluator

MOST_UNFOLDED = 200  # calls

Call = Callable[[Sequence[Sym]], Sym]


class _Definition(NamedTuple):
    key: object
    name: str
    body: Callable[[Sequence[Sym], Call], Sym]  # given the arguments, and what a recursive call comes to
    is_allowed: Callable[[Sequence[Sym]], Term] = lambda _: TRUE  # whether the arguments are in its domain


def of_operator(evaluator: Evaluator, part: Closure, world: World) -> Sym:
    expr = part.expr
    assert isinstance(expr, s.Call)
    definition = expr.definition
    # Arguments are passed by value here, which a prime could tell from passing them by name.
    if any(each.arity for each in definition.parameters) or any(map(spans_step, reachable(definition.body))):
        raise refusal("recursion with operators as arguments, or with primes,")
    arguments = [evaluator.value(part.at(each), world) for each in expr.arguments]
    if isinstance(recursing := part.scope.get(definition), Recursing):
        return recursing.call(arguments)

    def body(given: Sequence[Sym], call: Call) -> Sym:
        inner = part.at(definition.body).binding([definition, *definition.parameters], [Recursing(call), *given])
        return evaluator.value(inner, world)

    return _value(evaluator, _Definition(definition, definition.name, body), arguments)


def of_function(evaluator: Evaluator, function: Closure, key: Closure, world: World) -> Sym | None:
    """`f[x]`, if `f` names a recursive function. Like the interpreter, this asks nothing of its other keys."""
    while isinstance(function.expr, s.Call | s.Let | s.Labelled) and (inner := function.opened(world)):
        function = inner
    expr = function.expr
    if isinstance(expr, s.ParameterRef) and isinstance(recursing := function.scope[expr.parameter], Recursing):
        return recursing.call([evaluator.value(key, world)])
    if isinstance(expr, s.RecursiveFunction):
        return _applier(evaluator, function, world)[1](evaluator.value(key, world))
    return None


def whole_function(evaluator: Evaluator, part: Closure, world: World) -> Function:
    domain, apply = _applier(evaluator, part, world)
    return Function(domain, evaluator.algebra.total(domain, apply))


def _applier(evaluator: Evaluator, part: Closure, world: World) -> tuple[Set, Callable[[Sym], Sym]]:
    expr, algebra = part.expr, evaluator.algebra
    assert isinstance(expr, s.RecursiveFunction)
    domain = evaluator.domain(expr, part, world)

    def checked(call: Call, given: Sequence[Sym]) -> Sym:
        algebra.fail(not_(contains(domain, given[0])))
        return call(given)

    def body(given: Sequence[Sym], call: Call) -> Sym:
        inner = part.binding([expr.itself], [Recursing(partial(checked, call))])
        return evaluator.value(evaluator.body(expr, inner, given[0]), world)

    definition = _Definition(expr, expr.itself.name, body, lambda given: contains(domain, given[0]))
    return domain, lambda key: checked(partial(_value, evaluator, definition), [key])


def folded(algebra: Algebra, combine: Callable[[Sym, Sym], Sym], start: Sym, members: Set) -> Sym:
    """`combine` takes a member and what the smaller members have come to."""
    if isinstance(start, Term) and start.sort is INT:
        so_far = algebra.store.variable(INT)

        def step(member: Sym) -> Sym:
            combined, failure = algebra.isolated(lambda: combine(member, so_far))
            algebra.record(failure.changed(partial(exists, [so_far]))._replace(certain=FALSE))
            return combined

        with suppress(Misfit):
            return algebra.attempted(partial(accumulated, algebra, members, step, so_far, start))
    if not members.bounds:
        raise refusal("a fold that is no sum, maximum or minimum, over a set that is no range of numbers,")
    low, high = members.bounds

    def body(given: Sequence[Sym], call: Call) -> Sym:
        last = algebra.as_number(given[0])
        if (is_empty := less(last, low)) is TRUE:
            return start
        rest = algebra.under(not_(is_empty), lambda: combine(last, call([minus(last, ONE)])))
        return merge([(is_empty, start), (not_(is_empty), rest)])

    return _on_numbers(algebra, _Definition(folded, "fold", body), [high], bound=minus(low, ONE))


def _value(evaluator: Evaluator, definition: _Definition, arguments: Sequence[Sym]) -> Sym:
    algebra = evaluator.algebra
    for place, argument in enumerate(arguments):
        if isinstance(argument, Union):
            options = (([*arguments[:place], x, *arguments[place + 1 :]], guard) for guard, x in argument.options)
            return merge([(g, algebra.under(g, partial(_value, evaluator, definition, each))) for each, g in options])
    for place, argument in enumerate(arguments):
        with suppress(Misfit):
            if isinstance(argument, Set):
                return algebra.attempted(partial(_over_set, evaluator, definition, arguments, place, argument))
            if isinstance(argument, Function) and argument.entries is None:
                return algebra.attempted(partial(_over_sequence, algebra, definition, arguments, place, argument))
    return _on_numbers(algebra, definition, arguments)


def _on_numbers(algebra: Algebra, definition: _Definition, arguments: Sequence[Sym], bound: Term | None = None) -> Sym:
    places = [place for place, each in enumerate(arguments) if isinstance(each, Term) and each.sort is INT]
    attempts: list[Callable[[], Sym]] = [
        partial(_by_symbol, algebra, definition, arguments, place, bound) for place in places
    ]
    is_small = all(
        isinstance(x := arguments[at], Term) and x.is_literal and abs(x.head) <= MOST_LISTED for at in places
    )
    if places or not any(_is_endless(algebra, each) for each in arguments):
        attempts.insert(0 if is_small else len(attempts), partial(_unfolded, definition, arguments))
    for attempt in attempts:
        with suppress(Misfit):
            return algebra.attempted(attempt)
    raise refusal(f"the recursion of `{definition.name}`, which is no sum, maximum, minimum or count of one number,")


def _is_endless(algebra: Algebra, argument: Sym) -> bool:
    """Whether it is a set whose members are not listed. Taking that apart never ends, and grows fast."""
    unknowns = Bound(algebra.store)
    for case in argument.cases if isinstance(argument, Set) else ():
        case(unknowns)
    return bool(unknowns.variables)


def _unfolded(definition: _Definition, arguments: Sequence[Sym]) -> Sym:
    calls = count()

    def call(given: Sequence[Sym]) -> Sym:
        if next(calls) > MOST_UNFOLDED:
            raise Misfit
        return definition.body(given, call)

    return call(arguments)


def _changing(algebra: Algebra, arguments: Sequence[Sym], place: int, call: Callable[[Sym], Sym]) -> Call:
    """A recursive call that may change only the argument at this place."""

    def checked(given: Sequence[Sym]) -> Sym:
        if any(at != place and algebra.equal(each, given[at]) is not TRUE for at, each in enumerate(arguments)):
            raise Misfit
        return call(given[place])

    return checked


def _with(arguments: Sequence[Sym], place: int, value: Sym) -> list[Sym]:
    return [*arguments[:place], value, *arguments[place + 1 :]]


def _by_symbol(
    algebra: Algebra, definition: _Definition, arguments: Sequence[Sym], place: int, bound: Term | None
) -> Term:
    store, at, start = algebra.store, algebra.store.variable(INT), arguments[place]
    general = _with(arguments, place, at)
    with algebra.checking(Checks.NONE):
        base = definition.body(general, _changing(algebra, arguments, place, lambda _: NOTHING))
    if not isinstance(base, Term) or not isinstance(start, Term):
        raise Misfit
    itself = store.symbol((definition.key, place, base.sort), definition.name, base.sort)
    strays = store.symbol((definition.key, place, "strays"), "strays", BOOL)

    def call(argument: Sym) -> Term:
        if not (isinstance(argument, Term) and argument.sort is INT):
            raise Misfit
        algebra.fail(strays(at, argument))
        return itself(at, argument)

    body, failure = algebra.isolated(partial(definition.body, general, _changing(algebra, arguments, place, call)))
    if not isinstance(body, Term) or body.sort is not base.sort:
        raise Misfit
    recursion = Recursion(at, itself, body, bound)
    algebra.fail(recursion.may_fail(start, definition.is_allowed(general), failure.possible, strays))
    return recursion.value(start)


def _over_set(evaluator: Evaluator, definition: _Definition, arguments: Sequence[Sym], place: int, whole: Set) -> Sym:
    """The body takes a step for the member that `CHOOSE x \\in S : TRUE` gives, and goes on without it."""
    algebra = evaluator.algebra
    so_far = algebra.store.variable(INT)

    def step(member: Sym) -> Term:
        _, others = sets.subsets(algebra, whole).cases[0](unknowns := Bound(algebra.store))
        assert isinstance(others, Set)
        rest = sets.filtered(others, lambda each: not_(algebra.equal(each, member)))
        current = sets.union(algebra.listed([member]), rest)

        def call(argument: Sym) -> Term:
            if not isinstance(argument, Set) or not _are_alike(algebra, whole, argument, rest):
                raise Misfit
            return so_far

        outer, evaluator.chooser = evaluator.chooser, lambda domain: member if domain is current else outer(domain)
        try:
            given = _with(arguments, place, current), _changing(algebra, arguments, place, call)
            value, failure = algebra.isolated(partial(definition.body, *given))
        finally:
            evaluator.chooser = outer
        algebra.record(failure.changed(partial(exists, [*unknowns.variables, so_far]))._replace(certain=FALSE))
        return _independent(value, unknowns.variables)

    base = _base(algebra, definition, _with(arguments, place, algebra.listed([])))
    return accumulated(algebra, whole, step, so_far, base)


def _are_alike(algebra: Algebra, whole: Set, one: Set, other: Set) -> bool:
    """Whether two subsets of `whole` are plainly equal."""
    members = [case(Bound(algebra.store)) for case in (*whole.cases, *one.cases)]
    return all(and_(guard, contains(one, each)) is and_(guard, contains(other, each)) for guard, each in members)


def _over_sequence(
    algebra: Algebra, definition: _Definition, arguments: Sequence[Sym], place: int, function: Function
) -> Term:
    """The body takes a step for the head, and goes on with the tail."""
    is_sequence, (offset, length, item, _) = window_of(algebra, function)
    so_far, more = algebra.store.variable(INT), algebra.store.variable(INT)
    algebra.fail(not_(is_sequence))

    def step(position: Sym) -> Term:
        assert isinstance(position, Term)
        start, fits = plus(offset, position), between(ZERO, more, minus(length, position))

        def call(argument: Sym) -> Term:
            window = argument.window if isinstance(argument, Function) else None
            if not window or window.item is not item or (window.offset, known(window.length)) != (start, more):
                raise Misfit
            return so_far

        def known(term: Term) -> Term:
            return rewritten(term, lambda part: _sign_of(part, more))

        current = algebra.sequence(plus(more, ONE), item, minus(start, ONE))
        given = _with(arguments, place, current), _changing(algebra, arguments, place, call)
        value, failure = algebra.isolated(partial(definition.body, *given))
        algebra.record(failure.when(fits).changed(partial(exists, [more, so_far]))._replace(certain=FALSE))
        return _independent(known(value) if isinstance(value, Term) else value, [more])

    base = _base(algebra, definition, _with(arguments, place, algebra.tuple_of([])))
    return accumulated(algebra, algebra.interval(ONE, length), step, so_far, base)


def _sign_of(formula: Term, natural: Term) -> Term | None:
    """The truth of a comparison that is the same for every natural number."""
    if formula.op not in (Operation.EQUALS, Operation.AT_MOST) or formula.args[0].sort is not INT:
        return None
    constant, factors = linear([(1, formula.args[0]), (-1, formula.args[1])])
    if factors.keys() != {natural}:
        return None
    if factors[natural] > 0 and constant > 0:
        return FALSE
    is_at_most = formula.op is Operation.AT_MOST
    if factors[natural] < 0 and constant < is_at_most:
        return TRUE if is_at_most else FALSE
    return None


def _base(algebra: Algebra, definition: _Definition, arguments: Sequence[Sym]) -> Term:
    def call(_: Sequence[Sym]) -> Sym:
        raise Misfit

    algebra.fail(not_(definition.is_allowed(arguments)))
    if not isinstance(value := definition.body(arguments, call), Term) or value.sort is not INT:
        raise Misfit
    return value


def _independent(value: Sym, variables: Sequence[Term]) -> Term:
    if not isinstance(value, Term) or not value.free.isdisjoint(variables):
        raise Misfit
    return value
