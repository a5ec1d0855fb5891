"""Whether a formula is true at only finitely many points.

Soundness: `finite` is exact. A set stays finite or infinite if one point changes, and a union is finite if its parts
are. An infinite set of tuples has a member outside finitely many finite sets, and one with a component outside them.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from verifier.core.records import dataclass
from verifier.logic.arithmetic import equals, less
from verifier.logic.axioms.meaning import Expand, Meaning, template_of
from verifier.logic.axioms.supports import outer_condition, outlier_in, range_of
from verifier.logic.quantifiers import exists, few_values, forall, is_outside
from verifier.logic.rewriting import assuming, substituted
from verifier.logic.sorting import Classes
from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Op, Term, and_, implies, ite, not_, operands, or_, store_of

# Tuning
MOST_CONDITIONS = 3  # that are taken out of one formula, since each doubles it
MOST_NAMED = 24  # terms of a script that the witness of an infinite set is said to differ from


def finite(variables: Sequence[Term], formula: Term, conditions: int = MOST_CONDITIONS) -> Term:
    if formula is FALSE or all(range_of(each, formula, variables) for each in variables):
        return TRUE
    if formula.op is Op.OR:
        return and_(*(finite(variables, part, conditions) for part in formula.args))
    for variable in variables:
        values = few_values(variable, operands(Op.AND, formula))
        if values is not None and (len(values) == 1 or all(is_outside(each, variables) for each in values)):
            others = [each for each in variables if each is not variable]
            return and_(*(finite(others, substituted(formula, {variable: each}), conditions) for each in values))
    if outlier := outlier_in(variables, [formula]):
        return finite(variables, assuming(formula, outlier.formula, outlier.usual), conditions)
    if conditions and (condition := outer_condition(variables, [formula])):
        cases = (finite(variables, assuming(formula, condition, truth), conditions - 1) for truth in (TRUE, FALSE))
        return ite(condition, *cases)
    template, arguments = template_of(variables, [formula])
    return Finiteness(template).symbol("finite", BOOL)(*arguments)


@dataclass(frozen=True)
class Finiteness(Meaning):
    about = "the axioms of finite sets"

    def axioms(self, application: Term) -> Iterator[Term]:
        point = self.template.point()
        yield or_(application, exists(point, _has(application, point)))

    def expansion(self, application: Term, expand: Expand) -> Term:
        return TRUE


def relations(applications: Sequence[Term], sorts: Classes[Hashable], named: Sequence[Term]) -> Iterator[Term]:
    """What ties the sets of one script together. `named` are its terms without variables."""
    sets = [each for each in applications if isinstance(each.head.meaning, Finiteness)]
    closed = [each for each in sets if not each.free]
    general = {each.head: each for each in sets if each.free}.values()

    def signature(application: Term) -> list[Hashable]:
        return [sorts.root(each.sort) for each in application.head.meaning.template.variables]

    def avoids(point: Sequence[Term]) -> Term:
        alike = (each for each in closed if signature(each) == [sorts.root(x.sort) for x in point])
        return and_(*(implies(each, not_(_has(each, point))) for each in alike))

    def is_far(component: Term) -> Term:
        near = list(islice((each for each in named if sorts.root(each.sort) == sorts.root(component.sort)), MOST_NAMED))
        if component.sort is INT:
            return or_(and_(*(less(each, component) for each in near)), and_(*(less(component, x) for x in near)))
        return and_(*(not_(equals(component, each)) for each in near))

    for first in (*closed, *general):
        one = _general(first) if first.free else first
        point = one.head.meaning.template.point()
        has, variables = _has(one, point), [each for each in one.args if first.free]
        is_new = and_(avoids(point), or_(*(and_(avoids([each]), is_far(each)) for each in point)))
        yield forall(variables, or_(one, exists(point, and_(has, is_new))), [one])
        for other in (_general(each) for each in general if signature(each) == signature(one)):
            outside = exists(point, and_(has, not_(_has(other, point))))
            yield forall([*variables, *other.args], or_(one, not_(other), outside), [one, other][not variables :])


def _general(application: Term) -> Term:
    generalised: Term = application.head(*(store_of([application]).variable(each.sort) for each in application.args))
    return generalised


def _has(application: Term, point: Sequence[Term]) -> Term:
    meaning: Finiteness = application.head.meaning
    return meaning.template.at(application.args, point)[0]
