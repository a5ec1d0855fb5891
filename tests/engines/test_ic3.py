"""IC3 agrees with a breadth-first search, and what it prints is an invariant that induction accepts."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engines.graphs import Graph, chain, invariant
from tests.engines.test_against_enumeration import first_failure, graphs, quick
from verifier import api
from verifier.core.errors import InternalFault
from verifier.core.limits import Budget
from verifier.core.model import Purpose
from verifier.core.results import Verdict
from verifier.engines.ic3 import engine
from verifier.engines.ic3.invariant import CHECKED_BY, Recheck
from verifier.engines.ic3.tuning import Ic3Tuning
from verifier.engines.job import Job
from verifier.proof.agreement import also_checked_by


def decide(model, *names, shortest=False, **tuning):
    job = Job(model, list(names or model.property_names), Budget(tunings=[Ic3Tuning(**tuning)]), shortest)
    engine.run(job)
    return job.results


@quick
@given(graphs, st.sampled_from([2, 40]), st.booleans())
def test_agrees_with_breadth_first_search(graph, few_values, shortest):
    results = decide(graph, shortest=shortest, few_values=few_values)
    for name in graph.claims:
        failure, result = first_failure(graph, name), results[name]
        assert result.verdict in ((Verdict.VIOLATED, Verdict.ERROR) if failure else (Verdict.HOLDS,))
        if shortest and failure and result.verdict is failure[0]:
            assert len(result.trace.states) == failure[1] + 1


def test_finds_its_own_invariant_for_termination_detection():
    model = api.load("ewd840", n=6)
    result = decide(model, "TerminationDetection")["TerminationDetection"]
    assert (result.verdict, result.checked_by) == (Verdict.HOLDS, also_checked_by(CHECKED_BY))
    assert_round_trip(model, result)


def assert_round_trip(model, result):
    found, implied = api.induct(model, result.invariant, [result.name]).results
    assert (found.verdict, found.k, implied.verdict) == (Verdict.HOLDS, 1, Verdict.HOLDS), result.invariant
    assert not found.inferred_types


MODELS = {
    "sets and model values": (
        r"""
        CONSTANTS Clients, Nobody
        VARIABLES owner, granted, inside
        Init == owner = Nobody /\ granted = {} /\ inside = [c \in Clients |-> FALSE]
        Next == \E c \in Clients :
            \/ owner = Nobody /\ owner' = c /\ granted' = granted \cup {[to |-> c]} /\ UNCHANGED inside
            \/ [to |-> c] \in granted /\ granted' = granted \ {[to |-> c]} /\ inside' = [inside EXCEPT ![c] = TRUE]
               /\ UNCHANGED owner
            \/ inside[c] /\ inside' = [inside EXCEPT ![c] = FALSE] /\ owner' = Nobody /\ UNCHANGED granted
        Safe == \A c, d \in Clients : inside[c] /\ inside[d] => c = d
        """,
        "CONSTANTS Clients = {c, d, e} Nobody = Nobody",
    ),
    "a queue of records": (
        r"""
        EXTENDS Naturals, Sequences
        VARIABLES queue, sent, seen
        Init == queue = <<>> /\ sent = 0 /\ seen = 0
        Next == \/ sent < 3 /\ sent' = sent + 1 /\ queue' = Append(queue, [n |-> sent', ok |-> TRUE]) /\ seen' = seen
                \/ queue # <<>> /\ seen' = Head(queue).n /\ queue' = Tail(queue) /\ sent' = sent
        Safe == seen <= sent
        """,
        "",
    ),
    "alternatives and optional fields": (
        r"""
        EXTENDS Integers
        CONSTANT Nil
        VARIABLES slot, done
        Init == slot = Nil /\ done = FALSE
        Next == \/ slot = Nil /\ slot' = [kind |-> "ask"] /\ done' = done
                \/ slot # Nil /\ slot.kind = "ask" /\ \E n \in {-2, 1} : slot' = [kind |-> "answer", n |-> n]
                   /\ done' = done
                \/ slot # Nil /\ slot.kind = "answer" /\ done' = (slot.n = 0) /\ slot' = Nil
        Safe == ~done
        """,
        "CONSTANT Nil = Nil",
    ),
    "counters under a constraint": (
        r"""
        EXTENDS Naturals
        VARIABLES x, late
        Init == x = 0 /\ late = FALSE
        Next == x' = x + 1 /\ late' = (x > 50)
        Small == x < 90
        Safe == late => x > 20
        """,
        "CONSTRAINT Small",
    ),
    "functions as members, with no standard module": (
        r"""
        CONSTANT Keys
        VARIABLES tables, mode
        All(v) == [k \in Keys |-> v]
        Init == tables = {} /\ mode = 0
        Next == \/ mode = 0 /\ tables' = {All(1)} /\ mode' = 1
                \/ All(1) \in tables /\ tables' = {All(2)} /\ mode' = 2
                \/ All(2) \in tables /\ tables' = {} /\ mode' = IF mode = 2 THEN 0 ELSE 3
        Safe == mode # 3
        """,
        "CONSTANT Keys = {a, b}",
    ),
    "names that shapes would bind": (
        r"""
        EXTENDS Naturals, Sequences
        VARIABLES n, f, domain
        Init == n = <<>> /\ f = 0 /\ domain = TRUE
        Next == f < 8 /\ f' = f + 1 /\ domain' = (Len(n) = f) /\ \E item \in 1..4 : n' = Append(n, item)
        Safe == domain
        """,
        "",
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_induction_accepts_the_printed_invariant(write_tla, name):
    body, settings = MODELS[name]
    model = api.load(write_tla(body, f"INIT Init NEXT Next {settings}"))
    result = decide(model, "Safe")["Safe"]
    assert result.verdict is Verdict.HOLDS
    assert_round_trip(model, result)


def test_finds_a_deep_violation_and_leaves_liveness_alone(write_tla):
    body = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 200\nLow == x < 150\nLive == <>(x = 3)"
    results = decide(api.load(write_tla(body)), "Low", "Live")
    assert (results["Low"].verdict, len(results["Low"].trace.states)) == (Verdict.VIOLATED, 151)
    assert results["Live"].verdict is Verdict.UNKNOWN


def test_words_a_promela_invariant_with_remote_references(write_pml):
    text = """
    bool locked; byte inside
    active [2] proctype user() {
        do
        :: atomic { !locked -> locked = true }
           inside++
    critical:
           assert(inside == 1); inside--; locked = false
        od
    }
    """
    result = decide(api.load(write_pml(text)), "assertions")["assertions"]
    assert result.verdict is Verdict.HOLDS
    assert "user[0]@" in result.invariant
    assert "locked" in result.invariant


@pytest.mark.parametrize(
    ("states", "fault"), [({1, 2}, "fails initially"), ({0, 1}, "Step breaks"), ({0, 1, 2, 3}, "admits a bad state")]
)
def test_the_recheck_refuses_a_wrong_invariant(states, fault):
    compiled = Graph(frozenset({0}), chain(0, 1, 2), {}).compile(Purpose())
    recheck, bad = Recheck(compiled.system, Budget()), [compiled.among({3})]
    recheck.invariant([compiled.among({0, 1, 2})], bad)
    with pytest.raises(InternalFault, match=fault):
        recheck.invariant([compiled.among(states)], bad)


def test_the_recheck_passes_over_only_lemmas_whose_whole_proof_is_included():
    compiled = Graph(frozenset({0}), [*chain(0, 1), *chain(2, 3)], {}).compile(Purpose())
    recheck, (not_2, not_3) = Recheck(compiled.system, Budget()), (compiled.among({0, 1, each}) for each in (3, 2))
    recheck.invariant([not_2, not_3], [])
    with pytest.raises(InternalFault, match="Step breaks"):
        recheck.invariant([not_3], [])


def test_a_lost_lemma_is_a_fault_and_not_a_proof():
    graph = Graph(frozenset({0}), [*chain(0, 1), *chain(2, 3)], {"Safe": invariant(0, 1, 2)})
    assert decide(graph)["Safe"].verdict is Verdict.HOLDS
    with patch.object(engine, "minimised", lambda _, cubes, __: []), pytest.raises(InternalFault):
        decide(graph)
