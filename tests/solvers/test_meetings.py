"""Two sets meet if together they outnumber a set that has both. The lemmas that say so add nothing false."""

import pytest
import z3

from tests.clock import AMPLE
from verifier import api
from verifier.core.limits import Limits
from verifier.core.results import Verdict
from verifier.logic.arithmetic import ONE, at_most, equals, less, plus
from verifier.logic.axioms.finiteness import finite
from verifier.logic.axioms.sums import total
from verifier.logic.printer import Printer, Section
from verifier.logic.problem import Axioms
from verifier.logic.quantifiers import forall
from verifier.logic.regions import Regions
from verifier.logic.terms import BOOL, Store, and_, not_, numeral
from verifier.parametric.induction import prove

VOTES = r"""
    EXTENDS Naturals, FiniteSets
    CONSTANT Node
    ASSUME IsFiniteSet(Node)
    VARIABLES yes, no
    Init == yes = {} /\ no = {}
    Next == \E n \in Node \ (yes \cup no) : \/ yes' = yes \cup {n} /\ no' = no
                                            \/ no' = no \cup {n} /\ yes' = yes
    Inv == yes \subseteq Node /\ no \subseteq Node /\ yes \cap no = {}
    Majorities == ~(2 * Cardinality(yes) > Cardinality(Node) /\ 2 * Cardinality(no) > Cardinality(Node))
    Halves == Node = {} \/ ~(2 * Cardinality(yes) >= Cardinality(Node) /\ 2 * Cardinality(no) >= Cardinality(Node))
"""


class Sets:
    """A set, and two parts of it."""

    def __init__(self):
        store = Store()
        self.x = x = store.variable(store.sort("node", "Node"))
        whole, one, other = (store.symbol(name, name, BOOL)(x) for name in ("whole", "one", "other"))
        tests = [whole, and_(whole, one), and_(whole, other)]
        self.sizes = [total([x], each, ONE) for each in tests]
        self.are_finite = and_(*(finite([x], each) for each in tests))
        self.are_apart = forall([x], not_(and_(*tests)))


def is_satisfiable(sections):
    solver = z3.Solver()
    solver.from_string(Printer().script(Axioms().completed(sections, is_instantiated=True)).text)
    return {"sat": True, "unsat": False}[str(solver.check())]


def with_meetings(*formulas):
    regions = Regions([Section("", list(formulas))])
    assert regions.add_meetings()
    return regions.sections


@pytest.mark.parametrize("whole", range(4))
def test_parts_can_be_apart_just_if_they_fit(whole):
    for one in range(whole + 1):
        for other in range(whole + 1):
            sets = Sets()
            sizes = map(equals, sets.sizes, map(numeral, (whole, one, other)))
            assert is_satisfiable(with_meetings(sets.are_finite, sets.are_apart, *sizes)) == (one + other <= whole)


def test_a_planted_fault_makes_halves_meet(monkeypatch):
    monkeypatch.setattr("verifier.logic.regions.at_most", less)
    with pytest.raises(AssertionError):
        test_parts_can_be_apart_just_if_they_fit(2)


def test_majorities_meet_by_the_lemma_and_not_without_it():
    sets = Sets()
    whole, one, other = sets.sizes
    formulas = [sets.are_finite, sets.are_apart, less(whole, plus(one, one)), less(whole, plus(other, other))]
    assert is_satisfiable([Section("", formulas)])
    assert not is_satisfiable(with_meetings(*formulas))


def test_large_parts_may_overlap():
    sets = Sets()
    whole, one, other = sets.sizes
    assert is_satisfiable(with_meetings(sets.are_finite, less(whole, plus(one, other))))


def test_nothing_is_said_of_sets_that_may_be_infinite():
    sets = Sets()
    whole, one, other = sets.sizes
    assert is_satisfiable(with_meetings(sets.are_apart, less(whole, plus(one, other))))


def test_there_is_no_lemma_without_a_set_that_has_both():
    sets = Sets()
    assert not Regions([Section("", [at_most(*sets.sizes[1:])])]).add_meetings()


def test_majorities_exclude_each_other_and_halves_do_not(write_tla):
    model = api.load(write_tla(VOTES, "CONSTANT Node = {a, b, c} INIT Init NEXT Next"), any="Node")
    results = prove(model, "Inv", ["Majorities", "Halves"], Limits(AMPLE).budget())
    assert [each.verdict for each in results] == [Verdict.HOLDS, Verdict.HOLDS, Verdict.UNKNOWN]
