"""What a number comes to if each member of a set takes one step on it: a sum, a maximum or a minimum.

Soundness: each step must have one of these forms as a term, with a weight that does not depend on the number so far.
The order of the members then makes no difference. A fold over an infinite set is a failure.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from verifier.logic.arithmetic import at_most, equals, minus, plus
from verifier.logic.axioms.choice import chosen
from verifier.logic.rewriting import substituted
from verifier.logic.terms import INT, Op, Sort, Term, and_, ite, not_, operands, or_
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.counting import is_finite, sum_over
from verifier.tla.quantified.failures import Checks, Failure
from verifier.tla.quantified.values import Set, Sym

Step = Callable[[Sym], Sym]  # the number after a member's step, in terms of the one before
Order = Callable[[Term, Term], Term]  # whether the first number is as good as the second


class Misfit(Exception):
    """The definition is not of the form that is being tried."""


def accumulated(algebra: Algebra, members: Set, step: Step, so_far: Term, start: Term) -> Term:
    """Raises Misfit."""
    step = _by_substitution(algebra, step)
    with suppress(Misfit):
        return plus(start, algebra.attempted(partial(sum_over, algebra, members, lambda x: _added(step(x), so_far))))
    with suppress(Misfit):
        return algebra.attempted(partial(_extreme, algebra, members, step, so_far, start, at_most))
    return _extreme(algebra, members, step, so_far, start, lambda one, other: at_most(other, one))


def _by_substitution(algebra: Algebra, step: Step) -> Step:
    """Tuning: a step is costly to work out, so for scalars that is done once, with a variable for the member."""

    @cache
    def general(sort: Sort, _: Checks) -> tuple[Term, Sym, Failure]:
        variable = algebra.store.variable(sort)
        return variable, *algebra.isolated(partial(step, variable))

    def taken(member: Sym) -> Sym:
        if not isinstance(member, Term):
            return step(member)
        variable, value, failure = general(member.sort, algebra.checks)
        if not isinstance(value, Term):
            return step(member)
        algebra.record(failure.changed(lambda condition: substituted(condition, {variable: member})))
        return substituted(value, {variable: member})

    return taken


def _extreme(algebra: Algebra, members: Set, step: Step, so_far: Term, start: Term, is_as_good: Order) -> Term:
    offer = algebra.total(members, lambda member: _offered(step(member), so_far, start, is_as_good))

    def is_best(number: Term) -> Term:
        is_offered = or_(equals(number, start), algebra.some(members, lambda each: equals(number, offer(each))))
        beats_all = algebra.every(members, lambda each: is_as_good(number, offer(each)))
        return and_(is_offered, is_as_good(number, start), beats_all)

    [best] = chosen([variable := algebra.store.variable(INT)], is_best(variable))
    if algebra.checks is not Checks.NONE:  # only an infinite set can lack a best offer
        is_infinite = not_(is_finite(algebra, members))
        algebra.record(Failure(is_infinite, or_(is_infinite, not_(is_best(best)))))
    return best


def _offered(value: Sym, so_far: Term, start: Term, is_as_good: Order) -> Term:
    """The number that replaces `so_far` if it is better. A step that offers nothing may as well offer the start."""
    if value is so_far:
        return start
    if not isinstance(value, Term) or value.op is not Op.ITE:
        raise Misfit
    condition, *arms = value.args
    if so_far not in condition.free:
        return ite(condition, *(_offered(each, so_far, start, is_as_good) for each in arms))
    for takes, (offer, kept) in (condition, arms), (not_(condition), arms[::-1]):
        others = [each for each in operands(Op.AND, takes) if so_far not in each.free]
        comparisons = is_as_good(offer, so_far), not_(is_as_good(so_far, offer))
        if kept is so_far and so_far not in offer.free and any(and_(*others, x) is takes for x in comparisons):
            return ite(and_(*others), offer, start)
    raise Misfit


def _added(value: Sym, so_far: Term) -> Term:
    """What is added to `so_far` to give the value."""
    if not isinstance(value, Term) or value.sort is not INT:
        raise Misfit
    if value.op is Op.ITE and so_far not in value.args[0].free:
        return ite(value.args[0], _added(value.args[1], so_far), _added(value.args[2], so_far))
    if so_far in (weight := minus(value, so_far)).free:
        raise Misfit
    return weight
