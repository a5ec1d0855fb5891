"""On random graphs, every certificate is valid, and none can be written for what is false."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.graphs import Graph, chain, invariant
from tests.engines.test_against_enumeration import first_failure, graphs, quick
from tests.logic_helpers import is_satisfiable
from verifier.core.limits import Budget
from verifier.core.model import Purpose
from verifier.core.results import Result, Verdict
from verifier.engines.bdd import engine as bdd
from verifier.engines.bdd.witness.search import NO_INVARIANT
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.engines.ic3 import engine as ic3
from verifier.engines.induction import engine as houdini
from verifier.engines.induction.k_induction import prove
from verifier.engines.job import Job
from verifier.proof import argument
from verifier.proof.argument import Argument, Conjunct
from verifier.proof.steps import by_action_or_process
from verifier.solvers.scripts import Checker

few = settings(quick, max_examples=25)


def is_valid(result):
    assert result.certificate
    return not any(is_satisfiable(each.script, Checker.CVC5) for each in result.certificate)


@pytest.mark.parametrize(("engine", "small_nodes"), [(bdd, 100), (bdd, 0), (ic3, 0), (houdini, 0)])
@few
@given(graphs)
def test_what_an_engine_proves_has_a_valid_certificate(engine, small_nodes, graph):
    job = Job(graph, graph.property_names, Budget(tunings=[WitnessTuning(small_nodes)]), certify=True)
    engine.run(job)
    for result in job.results.values():
        assert is_valid(result) if result.verdict is Verdict.HOLDS else not result.certificate


@settings(quick, max_examples=150)
@given(graphs, st.integers(1, 3), st.sampled_from(["Inv", "Other", "Start", "Steps", "deadlock"]))
def test_a_valid_certificate_is_never_of_something_false(graph, k, name):
    compiled = graph.compile(Purpose())
    conjuncts = [Conjunct(goal.name, goal.test) for goal in compiled.claim("Inv").goals]
    claimed = Argument(compiled, conjuncts, by_action_or_process(compiled.system), "nobody", k)
    if first_failure(graph, "Inv") or first_failure(graph, name):
        assert not is_valid(claimed.certified(Result(name, Verdict.HOLDS, "nobody"), compiled.claim(name)))


@few
@given(graphs)
def test_an_induction_over_several_steps_has_a_valid_certificate(graph):
    for result in prove(graph, "Inv", ["Other", "Steps"], 4, Budget(), certify=True):
        assert result.verdict is not Verdict.HOLDS or is_valid(result)


def test_there_is_a_base_case_for_each_step():
    graph = Graph({0}, [*chain(0, 1, 0), *chain(2, 3, 4)], {"Inv": invariant(0, 1, 2, 3)})
    [result] = prove(graph, "Inv", [], 3, Budget(), certify=True)
    assert result.k == sum(each.kind == "init" for each in result.certificate) == 3
    assert is_valid(result)


def decided_with(tuning):
    graph = Graph({0}, [*chain(0, 1, 0), *chain(2, 3)], {"Inv": invariant(0, 1, 2)})
    job = Job(graph, ["Inv"], Budget(tunings=[tuning]), certify=True)
    bdd.run(job)
    assert job.results["Inv"].verdict is Verdict.HOLDS
    return job.results["Inv"]


def test_past_the_limit_on_size_the_verdict_stands_without_a_certificate(monkeypatch):
    monkeypatch.setattr(argument, "MAX_CERTIFICATE_MB", 0)
    result = decided_with(WitnessTuning())
    assert (result.certificate, result.uncertified) == ((), argument.TOO_LARGE)


def test_with_no_time_for_lemmas_the_diagram_is_the_invariant_unless_it_is_too_large():
    assert is_valid(decided_with(WitnessTuning(small_nodes=0, search_seconds=0)))
    result = decided_with(WitnessTuning(small_nodes=0, most_nodes=0, search_seconds=0))
    assert not result.certificate and result.uncertified.startswith(NO_INVARIANT)
