"""The subsequence that a test selects from positions `1..n`, as a map from its positions to those.

Soundness: the map is the increasing one onto the selected positions, and `rank` is its inverse. Outside its length
both are arbitrary.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verifier.core.records import dataclass
from verifier.logic.arithmetic import ONE, ZERO, at_most, between, equals, greatest, less
from verifier.logic.axioms.meaning import Meaning, template_of
from verifier.logic.axioms.sums import total
from verifier.logic.quantifiers import forall
from verifier.logic.terms import INT, Term, and_, implies


def selected(variable: Term, test: Term, length: Term) -> tuple[Term, Callable[[Term], Term]]:
    """The length of the subsequence, and where each of its items comes from."""
    template, arguments = template_of([variable], [test])
    meaning = Selection(template)
    count = meaning.symbol("selected", INT)(*arguments, length)
    return count, lambda place: meaning.symbol("source", INT)(*arguments, length, place)


@dataclass(frozen=True)
class Selection(Meaning):
    about = "the axioms of SelectSeq"

    def axioms(self, application: Term) -> Iterator[Term]:
        arguments = application.args[: len(self.template.parameters) + 1]
        length, count = arguments[-1], self.symbol("selected", INT)(*arguments)
        if application is not count:  # a script that reads an item has its length too, and so the axioms
            yield at_most(ZERO, count)
            return
        [one], [other] = self.template.point(), self.template.point()

        def source(place: Term) -> Term:
            return self.symbol("source", INT)(*arguments, place)

        def rank(place: Term) -> Term:
            return self.helper("rank", INT)(*arguments, place)

        def is_kept(place: Term) -> Term:
            return and_(between(ONE, place, length), self.template.at(arguments, [place])[0])

        yield equals(count, total([one], is_kept(one), ONE))
        yield between(ZERO, count, greatest(ZERO, length))
        is_inverse = and_(is_kept(source(one)), equals(rank(source(one)), one), at_most(one, source(one)))
        yield forall([one], implies(between(ONE, one, count), is_inverse), [source(one)])
        yield forall([one], implies(is_kept(one), and_(between(ONE, rank(one), count), equals(source(rank(one)), one))))
        is_in_order = and_(at_most(ONE, one), less(one, other), at_most(other, count))
        yield forall([one, other], implies(is_in_order, less(source(one), source(other))), [source(one), source(other)])
