"""Saturation and sifting in machine code, on random systems, against a search that lists the states."""

from random import Random

import pytest

from tests.clock import AMPLE
from tests.passes import systems
from verifier import api
from verifier.core.limits import Budget
from verifier.engines.bdd import saturation, search
from verifier.engines.bdd.tuning import BddTuning

CASES = 150
# It saturates at once, in rounds that mostly stop short, and moves to every better order.
RESTLESS = BddTuning(
    most_gb=1 / 64,
    cache_bits=((0, 10),),
    chaining_seconds=0,
    first_work=8,
    work_growth=2,
    counting_nodes=4,
    untuned_nodes=0,
    sifting_share=10**6,
    worth_restarting=1,
)


def agrees(seed):
    system = systems.random_system(Random(seed), size=7)
    searching = search.Search(system, Budget(tunings=[RESTLESS]), shortest=False)
    *_, reached = searching.growth()
    found = {
        systems.frozen(state)
        for state in systems.assignments(system.variables)
        if searching.attempt.space.has(reached, state)
    }
    return found == set(systems.state_graph(system))


def test_saturation_and_sifting_give_the_reachable_states():
    assert [seed for seed in range(CASES) if not agrees(seed)] == []


def test_a_relation_that_ends_too_soon_is_caught(monkeypatch):
    monkeypatch.setattr(saturation, "_bottoms", lambda nodes: [0] * (len(nodes) // 4 + 1))
    assert not all(map(agrees, range(CASES)))


@pytest.mark.parametrize(
    ("name", "options"),
    [("ewd840", {"n": 4, "variant": "no-fairness"}), ("carousel", {"n": 2, "variant": "two-crashes"})],
)
def test_runs_are_found_to_the_states_that_saturation_reaches(name, options):
    model, limits = api.load(name, **options), api.Limits(tunings=[RESTLESS._replace(most_gb=None, first_work=4000)])
    verdicts = [each.verdict for each in api.check(model, engine="bdd", limits=limits).results]
    assert "violated" in verdicts
    assert verdicts == [each.verdict for each in api.check(model, engine="enumeration").results]
    assert api.states(model, "bdd", limits).states == api.states(model, "enumeration").states


@pytest.mark.parametrize("variables", ["a, bits", "bits, a"])
def test_a_count_without_end_starves_no_other_action(write_tla, variables):
    body = rf"""
        EXTENDS Integers
        VARIABLES {variables}
        Init == a = 0 /\ bits = [i \in 1..48 |-> FALSE]
        Count == bits' = [i \in 1..48 |-> bits[i] # \A j \in 1..i - 1 : bits[j]] /\ a' = a
        Next == (a < 9 /\ a' = a + 1 /\ bits' = bits) \/ Count
    """
    limits = api.Limits(AMPLE, tunings=[BddTuning(chaining_seconds=0, first_work=10_000)])
    (result,) = api.check(api.load(write_tla(body, "INIT Init NEXT Next")), ["a < 9"], "bdd", limits=limits).results
    assert result.verdict == "violated"
