"""A function of one number that is defined by recursion, with its unfolding as the axiom.

Soundness: in the axiom a recursive call is the function itself only if it moves towards one of the bounds without
passing it, and is arbitrary otherwise. So the recursion is well-founded, and the axiom has a model that agrees with the
definition wherever that ends. Two such functions that differ somewhere have a first point at which they do.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verifier.core.records import dataclass
from verifier.logic.arithmetic import ONE, ZERO, at_most, between, equals, isolated, less, minus, number_in, plus
from verifier.logic.axioms.meaning import Meaning, template_of
from verifier.logic.quantifiers import exists, forall, is_outside
from verifier.logic.rewriting import rewritten, substituted
from verifier.logic.terms import BOOL, INT, Op, Symbol, Term, and_, implies, ite, not_, or_, store_of, subterms

MOST_BOUNDS = 4  # Tuning


@dataclass(frozen=True)
class Recursion:
    """A definition in the variable `at`. In its terms, `call(at, m)` is its own value at m."""

    at: Term
    call: Symbol
    body: Term
    lowest: Term | None = None  # where it stops, if that is known

    def value(self, argument: Term) -> Term:
        is_upward, bounds = self._direction
        template, arguments = template_of([self.at], [self.body, or_(*(self._is_inside(b, self.at) for b in bounds))])
        return Unfolding(template, self.call, is_upward).symbol(self.call.name, self.body.sort)(*arguments, argument)

    def may_fail(self, argument: Term, is_allowed: Term, fails: Term, strays: Symbol) -> Term:
        """A condition without which evaluation at the argument ends and is defined, by induction from some bound.

        `fails` says that the body is undefined, and in it `strays(at, m)` that the call at m is. Only points that
        are `is_allowed` are ever called.
        """
        is_upward, bounds = self._direction

        def without_induction_from(bound: Term) -> Term:
            def rule(part: Term) -> Term | None:
                if part.op is not Op.APPLY or part.head not in (self.call, strays):
                    return None
                at, other = (rewritten(each, rule) for each in part.args)
                is_closer = and_(self._is_inside(bound, other), less(at, other) if is_upward else less(other, at))
                return self.value(other) if part.head is self.call else not_(is_closer)

            ends = (argument, self.at, bound) if is_upward else (bound, self.at, argument)
            is_reached = or_(equals(self.at, argument), between(*ends))
            return exists([self.at], and_(is_reached, is_allowed, rewritten(fails, rule)))

        return and_(*map(without_induction_from, bounds))

    def _is_inside(self, bound: Term, number: Term) -> Term:
        return at_most(number, bound) if self._direction[0] else at_most(bound, number)

    @property
    def _direction(self) -> tuple[bool, list[Term]]:
        """A guess at whether the argument grows, and at where it stops."""
        if self.lowest:
            return False, [self.lowest]
        parts = list(subterms([self.body]))
        steps = [number_in(minus(x.args[1], self.at)) for x in parts if x.op is Op.APPLY and x.head is self.call]
        is_upward = any(step and step > 0 for step in steps)
        comparisons = (x for x in parts if x.op in (Op.EQUALS, Op.AT_MOST) and x.args[0].sort is INT)
        solved = filter(None, (isolated(self.at, *each.args) for each in comparisons))
        named = [term for _, term in solved if is_outside(term, [self.at])]
        bounds = [*named, *(plus(each, ONE) for each in named)] if is_upward else [ZERO, ONE, *named]
        return is_upward, list(dict.fromkeys(bounds))[:MOST_BOUNDS] or [ZERO]


@dataclass(frozen=True)
class Unfolding(Meaning):
    """The template's terms are the body, and whether the variable has not passed the bounds."""

    call: Symbol
    is_upward: bool

    about = "a recursive definition unfolds, and induction over its argument is valid"

    def is_before(self, arguments: Sequence[Term], one: Term, other: Term) -> Term:
        return and_(self.template.at(arguments, [one])[1], less(other, one) if self.is_upward else less(one, other))

    def axioms(self, application: Term) -> Iterator[Term]:
        *arguments, at = application.args

        def rule(part: Term) -> Term | None:
            if part.op is not Op.APPLY or part.head is not self.call:
                return None
            other = rewritten(part.args[1], rule)
            arbitrary = self.helper("elsewhere", application.sort)(*arguments, other)
            return ite(self.is_before(arguments, other, at), application.head(*arguments, other), arbitrary)

        yield equals(application, rewritten(self.template.at(arguments, [at])[0], rule))


def relations(applications: Sequence[Term]) -> Iterator[Term]:
    """Induction, for each two versions of one definition, such as those before and after a step."""
    versions = {each.head: each for each in applications if isinstance(each.head.meaning, Unfolding)}.values()
    for first, second in product(versions, repeat=2):
        meaning: Unfolding = first.head.meaning
        if meaning.call is not second.head.meaning.call or first is second:
            continue
        store = store_of([first])
        own, others = ([store.variable(each.sort) for each in version.args[:-1]] for version in (first, second))
        at, earlier = store.variable(INT), store.variable(INT)
        one, other = first.head(*own, at), second.head(*others, at)
        differs_at = and_(one, not_(other)) if first.sort is BOOL else not_(equals(one, other))
        start = meaning.helper("first difference", INT, second.head)(*own, *others)
        agrees = forall(
            [earlier], not_(and_(meaning.is_before(own, earlier, start), substituted(differs_at, {at: earlier})))
        )
        is_first = and_(substituted(differs_at, {at: start}), not_(meaning.is_before(own, at, start)), agrees)
        yield forall(
            [*own, *others, at], implies(and_(differs_at, meaning.template.at(own, [at])[1]), is_first), [one, other]
        )
