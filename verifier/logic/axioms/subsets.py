"""Sets for the quantifiers over handles to be instantiated with.

A solver tries only the handles that a script names. So a quantifier that is asserted for all subsets also gets the
empty set, and the largest one that the denial of its body allows, as `{n : P(n)}` is for `\\A n \\in Q : P(n)`.

Soundness: each is an instance of what is asserted, and some handle stands for every set of values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from verifier.core.records import dataclass
from verifier.logic.arithmetic import all_equal, equals
from verifier.logic.axioms.meaning import Meaning, template_of
from verifier.logic.quantifiers import clauses, forall, opened
from verifier.logic.rewriting import substituted
from verifier.logic.terms import (
    BOOL,
    FALSE,
    Handles,
    Op,
    Sort,
    Symbol,
    Term,
    and_,
    implies,
    not_,
    operands,
    or_,
    store_of,
    subterms,
)


@dataclass(frozen=True)
class Comprehension(Meaning):
    membership: Symbol

    about = "there is a set of the values that satisfy any formula"

    def axioms(self, application: Term) -> Iterator[Term]:
        point = self.template.point()
        has = self.membership(application, *point)
        yield forall(point, equals(has, self.template.at(application.args, point)[0]))


def comprehension(membership: Symbol, sort: Sort, variables: Sequence[Term], formula: Term) -> Term:
    """The handle of the set of points at which the formula is true."""
    template, arguments = template_of(variables, [formula])
    return Comprehension(template, membership).symbol("set", sort)(*arguments)


def with_instances(formula: Term) -> Term:
    """An equivalent formula."""
    if not formula.height or not any(isinstance(part.sort, Handles) and part.free for part in subterms([formula])):
        return formula
    if formula.op in (Op.AND, Op.OR):
        return (and_ if formula.op is Op.AND else or_)(*map(with_instances, formula.args))
    if formula.op not in (Op.FORALL, Op.EXISTS) or len(formula.args) > 1:
        return formula
    variables, plain = opened(formula)
    body = with_instances(plain)
    if formula.op is Op.EXISTS:
        return not_(forall(variables, not_(body)))
    tests = {part.args[0]: part for part in subterms([plain]) if _is_membership(part) and part.args[0] in variables}
    empty = {handle: _set_like(test, lambda _: FALSE) for handle, test in tests.items()}
    largest = {handle: _largest(test, not_(plain), list(tests)) for handle, test in tests.items()}
    return and_(*(forall(variables, substituted(body, each)) for each in ({}, largest, empty)))


def _is_membership(term: Term) -> bool:
    return (
        term.op is Op.APPLY
        and term.sort is BOOL
        and len(term.args) > 1
        and not term.head.meaning
        and (isinstance(term.args[0].sort, Handles))
    )


def _set_like(test: Term, has: Callable[[Sequence[Term]], Term]) -> Term:
    point = [store_of([test]).variable(each.sort) for each in test.args[1:]]
    return comprehension(test.head, test.args[0].sort, point, has(point))


def _largest(test: Term, wanted: Term, handles: Sequence[Term]) -> Term:
    """The set of all that no clause of `wanted` keeps out of the handle."""

    def limits(clause: Term, variables: Sequence[Term], point: Sequence[Term]) -> Iterator[Term]:
        if clause.op is Op.FORALL:
            more, body = opened(clause)
            yield from limits(body, [*variables, *more], point)
            return
        parts = operands(Op.OR, clause)
        match [part for part in parts if not part.free.isdisjoint(handles)]:
            case [part] if part.op is Op.NOT and (has := part.args[0]).head is test.head:
                if has.args[0] is test.args[0] and all(each.free.isdisjoint(handles) for each in has.args[1:]):
                    rest = or_(*(each for each in parts if each is not part))
                    yield forall(variables, implies(all_equal(has.args[1:], point), rest))

    return _set_like(test, lambda point: and_(*(each for part in clauses(wanted) for each in limits(part, [], point))))
