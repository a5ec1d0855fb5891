"""What is particular to the BDD engine. Its verdicts are compared with explicit search elsewhere."""

import pytest

from verifier import api
from verifier.core.errors import InternalFault
from verifier.core.limits import Budget
from verifier.core.model import Purpose
from verifier.engines.bdd import gates, recheck, search
from verifier.engines.bdd.order import by_process
from verifier.engines.bdd.saturation import layers_of
from verifier.engines.bdd.tuning import BddTuning

MIRRORS = r"""EXTENDS Naturals
    VARIABLES left, right
    Init == left = [i \in 1..8 |-> FALSE] /\ right = left
    Next == \E i \in 1..8 : left' = [left EXCEPT ![i] = ~@] /\ right' = [right EXCEPT ![i] = ~@]"""


@pytest.fixture
def system(write_tla):
    return api.load(write_tla(MIRRORS)).compile(Purpose()).system


def finished(system, order, **tuning):
    attempt = search.Attempt(system, list(order), 12, Budget(tunings=[BddTuning(**tuning)]), shortest=False)
    attempt.forward.complete()
    return attempt


def test_the_first_order_keeps_a_process_together(system):
    grouped, declared = finished(system, by_process(system, BddTuning())), finished(system, system.variables)
    assert grouped.count(grouped.forward.reached) == declared.count(declared.forward.reached) == 256
    assert grouped.forward.reached.node_count() < 30 < 500 < declared.forward.reached.node_count()


def test_sifting_repairs_a_bad_order(system):
    bad = finished(system, system.variables)
    layers = layers_of(bad.space, bad.order, bad.forward.reached)
    before = layers.size
    layers.sift((1, 1), growth=1.2, seconds=60)
    assert before > 10 * layers.size
    assert finished(system, layers.order).forward.reached.node_count() < 30


def test_starting_again_loses_nothing(system):
    tuning = BddTuning(orders_by_process=False, untuned_nodes=40, untuned_seconds=-1, sifting_share=10**6)
    tuned = search.Search(system, Budget(tunings=[tuning]), shortest=True)
    first = tuned.attempt
    *_, reached = tuned.growth()
    assert tuned.attempt is not first
    assert tuned.attempt.count(reached) == 256


@pytest.mark.parametrize("limit", [0, 10_000], ids=["by relations", "by substitution"])
def test_the_recheck_refuses_a_wrong_set(system, limit):
    attempt = finished(system, by_process(system, BddTuning()), substituted_nodes=limit)
    reached, space, terms = attempt.forward.reached, attempt.space, system.terms

    def check(states, *bad):
        recheck.recheck(system, space, states, attempt.new_space(), bad)

    check(reached, terms.ne(system.variables[0], system.variables[8]))
    with pytest.raises(InternalFault, match="not closed"):
        check(reached & ~space.of(terms.all(system.variables)))
    with pytest.raises(InternalFault, match="initial"):
        check(reached & ~attempt.initial)
    with pytest.raises(InternalFault, match="bad one"):
        check(reached, system.variables[0])


def test_learning_from_the_states_met_changes_no_answer(monkeypatch):
    def refuse_all_but_the_smallest(self, result):
        if result.node_count() > 4:
            raise gates.TooLarge
        return result

    limits = api.Limits(tunings=[BddTuning(effect_nodes=0)])
    monkeypatch.setattr(gates.Everywhere, "_checked", refuse_all_but_the_smallest)
    model = api.load("ewd840", n=3)
    names = ["TerminationDetection", "Liveness", "FalseLiveness", "NeverChangeColor"]
    verdicts = [result.verdict.value for result in api.check(model, names, engine="bdd", limits=limits).results]
    assert verdicts == ["holds", "holds", "violated", "violated"]
    assert api.states(model, engine="bdd", limits=limits).states == 302
