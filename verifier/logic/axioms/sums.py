"""Sums over the points at which a formula is true. A cardinality is a sum of ones.

Soundness: a sum means something only where its formula is `finite`, and every axiom has that as a premise or is about a
range of numbers. Elsewhere its value is arbitrary, and the caller must not rest on it. `regions.py` relates sums.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verifier.core.records import dataclass
from verifier.logic.arithmetic import ONE, ZERO, at_most, between, equals, greatest, minus, plus, times
from verifier.logic.axioms.finiteness import MOST_CONDITIONS, finite
from verifier.logic.axioms.meaning import Expand, Meaning, template_of
from verifier.logic.axioms.supports import outer_condition, outlier_in, range_of
from verifier.logic.quantifiers import common_offset, exists, few_values, forall, is_outside
from verifier.logic.rewriting import assuming, substituted
from verifier.logic.terms import FALSE, INT, TRUE, Op, Term, and_, implies, ite, not_, operands, or_


def total(variables: Sequence[Term], guard: Term, weight: Term, conditions: int = MOST_CONDITIONS) -> Term:
    """What a step changes is taken out, so that the sum after a step is the sum before it and a difference."""
    if guard is FALSE or weight is ZERO:
        return ZERO
    if not variables:
        return ite(guard, weight, ZERO)
    if (listed := _listed(variables, guard, weight, conditions)) is not None:
        return listed
    if outlier := outlier_in(variables, [guard, weight]):
        usual = [assuming(each, outlier.formula, outlier.usual) for each in (guard, weight)]
        there, instead = (substituted(ite(a, b, ZERO), outlier.point) for a, b in ((guard, weight), usual))
        return plus(total(variables, usual[0], usual[1], conditions), minus(there, instead))
    if conditions and (condition := outer_condition(variables, [guard, weight])):
        cases = [[assuming(each, condition, truth) for each in (guard, weight)] for truth in (TRUE, FALSE)]
        return ite(condition, *(total(variables, within, each, conditions - 1) for within, each in cases))
    if weight is not ONE and is_outside(weight, variables):
        return times(weight, total(variables, guard, ONE, conditions))
    if len(variables) == 1 and range_of(variables[0], guard, variables):
        return _over_range(variables[0], guard, weight)
    template, arguments = template_of(variables, [guard, weight])
    return Sum(template).symbol("count" if weight is ONE else "sum", INT)(*arguments)


def _listed(variables: Sequence[Term], guard: Term, weight: Term, conditions: int) -> Term | None:
    for variable in variables:
        values = few_values(variable, operands(Op.AND, guard))
        if values is not None and (len(values) == 1 or all(is_outside(each, variables) for each in values)):
            others, parts = [each for each in variables if each is not variable], []
            for place, value in enumerate(values):
                is_new = and_(*(not_(equals(value, earlier)) for earlier in values[:place]))
                within, each = (substituted(term, {variable: value}) for term in (guard, weight))
                parts.append(ite(is_new, total(others, within, each, conditions), ZERO))
            return plus(*parts)
    return None


def _over_range(variable: Term, guard: Term, weight: Term) -> Term:
    if offset := common_offset(variable, [guard, weight], [variable]):
        guard, weight = (substituted(each, {variable: minus(variable, offset)}) for each in (guard, weight))
    found = range_of(variable, guard, [variable])
    assert found
    low, high, rest = found
    if rest is TRUE and weight is ONE:
        return greatest(ZERO, plus(minus(high, low), ONE))
    template, arguments = template_of([variable], [rest, weight])
    return RangeSum(template).symbol("count" if weight is ONE else "sum", INT)(*arguments, low, high)


@dataclass(frozen=True)
class Sum(Meaning):
    about = "the axioms of sums and cardinalities over finite sets"

    def summand(self, application: Term, point: Sequence[Term]) -> tuple[Term, Term]:
        """Whether the point counts, and its weight."""
        guard, weight = self.template.at(application.args, point)
        return guard, weight

    def is_finite(self, application: Term) -> Term:
        point = self.template.point()
        return finite(point, self.summand(application, point)[0])

    def axioms(self, application: Term) -> Iterator[Term]:
        point, is_finite = self.template.point(), self.is_finite(application)
        guard, weight = self.summand(application, point)
        is_zero = equals(application, ZERO)
        yield implies(is_finite, or_(is_zero, exists(point, and_(guard, not_(equals(weight, ZERO))))))
        if weight is ONE:
            yield implies(is_finite, at_most(ZERO, application))
            yield implies(and_(is_finite, is_zero), forall(point, not_(guard)))

    def expansion(self, application: Term, expand: Expand) -> Term:
        point = self.template.point()
        each = ite(*self.summand(application, point), ZERO)
        return plus(*(substituted(each, values) for values in expand(point)))


@dataclass(frozen=True)
class RangeSum(Sum):
    """Its last two arguments are the bounds. It is a difference of prefix sums, which all its ranges share."""

    def summand(self, application: Term, point: Sequence[Term]) -> tuple[Term, Term]:
        guard, weight = super().summand(application, point)
        return and_(between(application.args[-2], point[0], application.args[-1]), guard), weight

    def axioms(self, application: Term) -> Iterator[Term]:
        *arguments, low, high = application.args

        def before(number: Term) -> Term:
            return self.helper("prefix", INT)(*arguments, number)

        yield from super().axioms(application)
        yield equals(application, ite(at_most(low, high), minus(before(plus(high, ONE)), before(low)), ZERO))
        for end in low, high:
            guard, weight = self.template.at(arguments, [end])
            yield equals(before(plus(end, ONE)), plus(before(end), ite(guard, weight, ZERO)))
