"""Some point at which a formula is true, if there is one.

Soundness: the choice may be any that fits, and depends only on the formula and the terms that `describe` a point.
A finite set that is not empty has a greatest member in any total preorder, and a set of naturals has a least one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from verifier.core.records import dataclass
from verifier.logic.arithmetic import ZERO, at_most
from verifier.logic.axioms.finiteness import finite
from verifier.logic.axioms.meaning import Meaning, template_of
from verifier.logic.quantifiers import exists, forall
from verifier.logic.rewriting import substituted
from verifier.logic.terms import FALSE, INT, Term, and_, implies, or_, store_of


def chosen(
    variables: Sequence[Term], formula: Term, describe: Sequence[Term] = (), is_certain: bool = False
) -> list[Term]:
    """A value for each variable. `is_certain` says that the caller knows that some point fits."""
    template, arguments = template_of(variables, [formula, *describe])
    return (CertainChoice if is_certain else Choice)(template).point(arguments)


@dataclass(frozen=True)
class Choice(Meaning):
    about = "CHOOSE gives some value that fits, and the same one for the same condition"

    def point(self, arguments: Sequence[Term]) -> list[Term]:
        return [self.symbol("CHOOSE", each.sort, each)(*arguments) for each in self.template.variables]

    def axioms(self, application: Term) -> Iterator[Term]:
        point, arguments = self.template.point(), application.args
        fits, is_met = (self.template.at(arguments, each)[0] for each in (point, self.point(arguments)))
        yield implies(exists(point, fits), is_met)


@dataclass(frozen=True)
class CertainChoice(Choice):
    about = "a CHOOSE without a set is a model value outside the set that it avoids"

    def axioms(self, application: Term) -> Iterator[Term]:
        yield self.template.at(application.args, self.point(application.args))[0]


def has_greatest(
    variables: Sequence[Term], guard: Term, beats: Callable[[Sequence[Term], Sequence[Term]], Term]
) -> Term:
    """A condition under which some point of the guard beats every point of it."""
    store = store_of(variables)
    first, second, third = ([store.variable(each.sort) for each in variables] for _ in range(3))

    def within(*points: Sequence[Term]) -> Term:
        return and_(*(substituted(guard, dict(zip(variables, point, strict=True))) for point in points))

    is_total = forall(
        [*first, *second], implies(within(first, second), or_(beats(first, second), beats(second, first)))
    )
    chain = and_(within(first, second, third), beats(first, second), beats(second, third))
    is_transitive = forall([*first, *second, *third], implies(chain, beats(first, third)))
    is_least = len(variables) == 1 and first[0].sort is INT and beats(first, second) is at_most(first[0], second[0])
    is_natural = forall(first, implies(within(first), at_most(ZERO, first[0]))) if is_least else FALSE
    return and_(exists(first, within(first)), or_(is_natural, and_(finite(variables, guard), is_total, is_transitive)))
