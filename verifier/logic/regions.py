"""Lemmas that relate sums and cardinalities, chosen by what a solver's candidate model gets wrong.

All have one form. For signs c, finite sums s with summands t, and some points P:

    c . s >= (c . t(p), added over the different p of P), or c . t(w) < 0 for some w outside P

Soundness: the left side is the right side plus the sum of `c . t(w)` over all w outside P. The witness is a new
constant. With three signs this is the intersection of quorums, and with four that of Byzantine ones.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from verifier.logic.arithmetic import ONE, ZERO, all_equal, at_most, equals, less, minus, plus, weighted
from verifier.logic.axioms.sums import RangeSum, Sum
from verifier.logic.printer import Section
from verifier.logic.problem import Axiomatic
from verifier.logic.quantifiers import opened, skolemised
from verifier.logic.rewriting import substituted
from verifier.logic.sorting import Classes, sorts_of
from verifier.logic.terms import BOOL, INT, TRUE, Op, Term, and_, implies, ite, not_, operands, or_, store_of, subterms

# Tuning
MOST_SIGNS, MOST_LEMMAS = 5, 12  # in one lemma; of one round
MOST_INSTANCES, MOST_SUMS, MOST_POINTS = 48, 16, 12  # of one sum with variables; in one group; named in one group
MOST_COMBINATIONS, MOST_MEETINGS = 30_000, 45

Point = tuple[Term, ...]
Value = Callable[[Term], Term]


class _Counted(NamedTuple):
    """A ground sum. The size of a range of numbers is one too, although it has no symbol."""

    value: Term
    summand: Callable[[Point], Term]
    is_finite: Term
    is_wanted: Term  # some asserted formula is about it


class _Group:
    """The sums over points of the same sorts."""

    def __init__(self, like: Sequence[Term]) -> None:
        self.like = like
        self.sums: dict[Term, _Counted] = {}
        self.points: list[Point] = []
        self.lemmas: set[Hashable] = set()


class Regions:
    """`sections` grow with each `refine`, and stay satisfiable if the problem is."""

    def __init__(self, problem: Sequence[Section]) -> None:
        self._given = [type(each)(each.heading, list(map(skolemised, each.formulas))) for each in problem]
        formulas = [each for section in self._given[::-1] for each in section.formulas]
        self._sorts = sorts_of([*formulas, *(x for each in formulas for its in _sums_in(each) for x in _body(its))])
        self._groups: dict[tuple[Hashable, ...], _Group] = {}
        self._names: dict[Term, Term] = {}
        self._definitions: list[Term] = []
        self._lemmas: list[Term] = []
        ground = _GroundTerms(formulas, self._sorts)
        for application, is_wanted in ground.sums():
            self._add(application, is_wanted)
        for group in self._groups.values():
            group.points = list(
                islice(ground.points(group.like, [x.summand for x in group.sums.values()]), MOST_POINTS)
            )

    @property
    def sections(self) -> list[Section]:
        return [Axiomatic(Sum.about, list(self._lemmas)), *self._given]

    @property
    def naming(self) -> Section:
        """Gives the terms that `refine` asks about a value in the model. It only defines new constants."""
        return Section("Names", list(self._definitions))

    def _add(self, application: Term, is_wanted: Term) -> None:
        meaning: Sum = application.head.meaning
        like = meaning.template.variables
        group = self._groups.setdefault(tuple(self._sorts.root(each.sort) for each in like), _Group(like))
        if known := group.sums.get(application):
            is_wanted = or_(known.is_wanted, is_wanted)
        summand = lambda point: ite(*meaning.summand(application, point), ZERO)  # noqa: E731
        group.sums[application] = _Counted(application, summand, meaning.is_finite(application), is_wanted)
        if isinstance(meaning, RangeSum) and meaning.template.terms[1] is ONE:
            low, high = application.args[-2:]
            size = ite(at_most(low, high), plus(minus(high, low), ONE), ZERO)
            within = lambda point: ite(and_(at_most(low, point[0]), at_most(point[0], high)), ONE, ZERO)  # noqa: E731
            group.sums.setdefault(size, _Counted(size, within, TRUE, is_wanted))

    def _named(self, term: Term) -> Term:
        if term.is_literal or (term.op is Op.APPLY and not term.args):
            return term
        if term not in self._names:
            self._names[term] = store_of([term]).constant("value", term.sort)
            self._definitions.append(equals(self._names[term], term))
        return self._names[term]

    def add_meetings(self) -> bool:
        """Adds that two sets meet if together they outnumber a set that has both. Returns whether there are such.

        This is all that most arguments about majorities need, and candidate models are slow to lead to it.
        """
        for group in self._groups.values():
            point = tuple(store_of(group.like).variable(each.sort) for each in group.like)
            summands = ((each, each.summand(point)) for each in islice(group.sums.values(), MOST_SUMS))
            tests = {each: set(operands(Op.AND, x.args[0])) for each, x in summands if x.args[1:] == (ONE, ZERO)}
            for whole in tests:
                parts = [each for each in tests if tests[each] > tests[whole]]
                for one, other in islice(combinations(parts, 2), MOST_MEETINGS):
                    witness = tuple(store_of(group.like).constant("region", each.sort) for each in group.like)
                    self._lemmas.append(_lemma([(1, whole), (-1, one), (-1, other)], [], witness))
        return bool(self._lemmas)

    def refine(self, model: Value | None) -> bool:
        """Adds lemmas that the model breaks, or names for what it does not show. Returns whether there were any."""
        size = len(self._definitions) + len(self._lemmas)
        for group in self._groups.values():
            self._refine(group, model)
        return len(self._definitions) + len(self._lemmas) > size

    def _refine(self, group: _Group, model: Value | None) -> None:
        named = len(self._definitions)
        marks = [self._named(and_(each.is_wanted, each.is_finite)) for each in group.sums.values()]
        is_sure = [each.is_wanted is TRUE for each in group.sums.values()]
        live = [
            x
            for x, mark, sure in zip(group.sums.values(), marks, is_sure, strict=True)
            if (model(mark) is TRUE if model else sure)
        ]
        values = [self._named(each.value) for each in live[:MOST_SUMS]]
        live = live[:MOST_SUMS]
        columns = {point: self._column(live, point) for point in group.points}
        if not model or len(self._definitions) > named:
            return
        different = {tuple(model(self._named(each)) for each in point): point for point in group.points[::-1]}
        known = {point: [model(each).head for each in columns[point]] for point in different.values()}
        totals = [model(each).head for each in values]
        for signs, points in islice(
            _broken(totals, known, lambda *lemma: _key(live, *lemma) in group.lemmas), MOST_LEMMAS
        ):
            group.lemmas.add(_key(live, signs, points))
            witness = tuple(store_of(group.like).constant("region", each.sort) for each in group.like)
            self._lemmas.append(_lemma([(sign, live[place]) for place, sign in signs], points, witness))
            group.points.append(witness)
            self._column(live, witness)

    def _column(self, live: Sequence[_Counted], point: Point) -> list[Term]:
        for each in point:
            self._named(each)
        return [self._named(each.summand(point)) for each in live]


Signs = Sequence[tuple[int, int]]  # the place of a sum, and its sign


def _key(live: Sequence[_Counted], signs: Signs, points: Sequence[Point]) -> Hashable:
    return frozenset((live[place].value, sign) for place, sign in signs), frozenset(points)


def _broken(
    totals: Sequence[int], columns: dict[Point, list[int]], is_known: Callable[[Signs, Sequence[Point]], bool]
) -> Iterator[tuple[Signs, list[Point]]]:
    """The simplest lemmas that no known point is a witness for. Those with a point that counts against come last."""
    later = []
    for count in range(1, MOST_SIGNS + 1):
        rows = product(combinations(range(len(totals)), count), product((1, -1), repeat=count))
        is_found = False
        for places, factors in islice(rows, MOST_COMBINATIONS):
            signs = list(zip(places, factors, strict=True))
            shares = {point: sum(sign * column[at] for at, sign in signs) for point, column in columns.items()}
            against = [point for point, share in shares.items() if share < 0]
            lack = sum(shares[point] for point in against) - sum(sign * totals[at] for at, sign in signs)
            if len(against) > 2 or lack + sum(share for share in shares.values() if share > 0) <= 0:
                continue
            points = list(against)
            for point in sorted(shares, key=lambda point: -shares[point]):
                if lack <= 0:
                    points.append(point)
                    lack += shares[point]
            if is_known(signs, points):
                continue
            if against:
                later.append((signs, points))
            else:
                is_found = True
                yield signs, points
        if is_found and count > 1:  # those about one sum alone would name its members for ever
            yield from later[:2]
            return
    yield from sorted(later, key=lambda lemma: len(lemma[0]) + len(lemma[1]))


def _lemma(sums: Sequence[tuple[int, _Counted]], points: Sequence[Point], witness: Point) -> Term:
    def share(point: Point) -> Term:
        return weighted((sign, each.summand(point)) for sign, each in sums)

    def is_new(point: Point, others: Sequence[Point]) -> Term:
        return and_(*(not_(all_equal(point, other)) for other in others))

    shown = plus(*(ite(is_new(point, points[:place]), share(point), ZERO) for place, point in enumerate(points)))
    is_enough = at_most(shown, weighted((sign, each.value) for sign, each in sums))
    is_witness = and_(is_new(witness, points), less(share(witness), ZERO))
    return implies(and_(*(each.is_finite for _, each in sums)), or_(is_enough, is_witness))


class _GroundTerms:
    """The ground terms that a variable is likely to be instantiated with, by the places in which both occur."""

    def __init__(self, formulas: Sequence[Term], sorts: Classes[Hashable]) -> None:
        self._sorts, self._places = sorts, Classes[Hashable]()
        self._terms: dict[Term, None] = {}
        self._uses: list[tuple[Term, Term]] = []
        for formula in formulas:
            self._visit(formula, TRUE)

    def _visit(self, formula: Term, context: Term) -> None:
        """`context` is what has to be true for the formula to matter, as far as that is quick to say."""
        if formula.op is Op.FORALL:
            self._visit(opened(formula)[1], context)
        elif formula.op in (Op.AND, Op.OR):
            plain = [each for each in formula.args if formula.op is Op.OR and not each.height and not _sums_in(each)]
            for part in formula.args:
                self._visit(part, and_(context, *(not_(each) for each in plain if each is not part)))
        else:
            self._note(formula)
            self._uses += [(each, context) for each in _sums_in(formula)]

    def _note(self, formula: Term) -> None:
        for term in subterms([formula]):
            if not term.free and term.sort is not BOOL and term.op is not Op.ITE:
                self._terms[term] = None
            numbers = [(place, each) for place, each in enumerate(term.args) if each.sort is INT]
            for place, each in numbers if term.op is Op.APPLY else ():
                self._places.unite((term.head, place), each)
            if term.op is Op.EQUALS and numbers and any(each.op is Op.VARIABLE for each in term.args):
                self._places.unite(*term.args)

    def _like(self, variable: Term) -> list[Term]:
        if variable.sort is INT:
            return [x for x in self._terms if x.sort is INT and self._places.root(x) == self._places.root(variable)]
        return [each for each in self._terms if self._sorts.root(each.sort) == self._sorts.root(variable.sort)]

    def sums(self) -> Iterator[tuple[Term, Term]]:
        """Ground sums, each with the condition under which it matters."""
        for application, context in self._uses:
            if any(type(each.head) is tuple for each in application.free):
                continue
            variables = [
                each for each in subterms([application]) if each.op is Op.VARIABLE and each in application.free
            ]
            known = and_(*(each for each in operands(Op.AND, context) if each.free <= application.free))
            for row in islice(product(*map(self._like, variables)), MOST_INSTANCES):
                values = dict(zip(variables, row, strict=True))
                yield substituted(application, values), substituted(known, values)

    def points(self, like: Sequence[Term], summands: Sequence[Callable[[Point], Term]]) -> Iterator[Point]:
        """The ground points at which the formulas say something that these summands depend on."""
        point = tuple(store_of(like).variable(each.sort) for each in like)
        for summand in summands:
            self._note(summand(point))
        return product(*map(self._like, point))


def _body(application: Term) -> tuple[Term, Term]:
    meaning: Sum = application.head.meaning
    return meaning.summand(application, meaning.template.point())


def _sums_in(formula: Term) -> list[Term]:
    return [each for each in subterms([formula]) if each.op is Op.APPLY and isinstance(each.head.meaning, Sum)]
