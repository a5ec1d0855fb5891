"""Explicit search: its traces, its warnings, and what it does with models that have no end."""

from pathlib import Path

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core import vacuity
from verifier.core.components import components
from verifier.core.limits import Exhausted, Limits, Undecided
from verifier.core.properties import Connective, atom, connect, infinitely_often
from verifier.engines.explicit.automaton import Automaton
from verifier.engines.explicit.engine import run
from verifier.engines.job import Job

MODELS = Path(__file__).parents[1] / "models"
COUNTER = """
    EXTENDS Integers
    VARIABLE x
    Next == x' = x + 1 \\/ x' = x + 7 \\/ (x = 500 /\\ x' = 499)
    Spec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)
"""


def search(path, *names, **options):
    job = Job(api.load(path), names, **options)
    run(job)
    return job


def values(result):
    return [state.values["x"].json for state in result.trace.states]


def test_an_infinite_model_is_refuted_by_a_shortest_trace(write_tla):
    [result] = search(write_tla(COUNTER), "x # 23").results.values()
    assert (result.verdict, len(values(result))) == ("violated", 6)


def test_an_infinite_model_is_refuted_by_a_short_lasso(write_tla):
    [result] = search(write_tla(COUNTER), "<>(x < 0)").results.values()
    assert sorted(values(result)[result.trace.loop :]) == [499, 500]
    assert result.trace.loop == 73


def test_nothing_holds_of_part_of_a_graph(write_tla, clock):
    class Hurried(Job):
        def progress(self, status):
            if int(status.split()[0].replace(",", "")) > 5000:
                clock.run_out()

    job = Hurried(api.load(write_tla(COUNTER)), ["x >= 0", "<>(x > 0)"], budget=Limits(AMPLE).budget())
    with pytest.raises(Exhausted):
        run(job)
    assert job.results == {}


def test_an_unsupported_property_costs_only_itself(write_tla):
    path = write_tla("EXTENDS Integers\nVARIABLE x\nInit == x = 0\nNext == x' = 1 - x")
    results = search(path, "\\A n \\in Nat : n + x >= 0", "\\A n \\in {x} : <>(x = n)", "x < 2").results
    assert sorted(result.verdict for result in results.values()) == ["holds", "unknown", "unknown"]
    assert results["x < 2"].verdict == "holds"


def test_states_are_not_counted_past_an_undefined_step():
    with pytest.raises(Undecided, match="undefined"):
        search(MODELS / "UndefinedStep.tla")


def test_vacuous_successes_are_named(write_tla):
    assert search(MODELS / "StrongFairness.tla", "Enters").warnings == []
    assert search(MODELS / "Constraint.tla", "Absurd", "x = 9 ~> x = 0").warnings == [
        vacuity.never_triggered("x = 9 ~> x = 0", "x = 9"),
        vacuity.NO_FAIR_RUN,
    ]
    [idle] = search(MODELS / "ActionConstraint.tla", "NoLanding").warnings
    assert "Land never fires" in idle
    empty = write_tla("VARIABLE x\nInit == x \\in {}\nNext == x' = x")
    assert search(empty, "deadlock").warnings == [vacuity.NO_INITIAL_STATE]


def test_lines_never_executed_are_named(write_pml):
    path = write_pml("byte x;\nactive proctype P() {\nif\n:: x == 0\n:: x == 1 -> x = 2\nfi\n}")
    assert search(path, "deadlock").warnings == ["model.pml:5: this line is never executed"]


def test_many_recurrences_make_one_automaton_state():
    bits = {object(): 1 << index for index in range(40)}
    automaton = Automaton(connect(Connective.AND, *(infinitely_often(atom(test)) for test in bits)), bits)
    [(state, _)] = automaton.choices(automaton.initial, 0)
    assert {after for label in bits.values() for after, _ in automaton.choices(state, label)} == {state}


def test_components_need_no_recursion():
    size = 100_000
    found = components(range(size + 1), lambda node: [(node + 1) % size])
    assert sorted(map(len, found)) == [1, size]


def test_the_shortest_failure_may_be_an_undefined_step_met_after_a_failed_assertion(write_pml):
    model = write_pml("byte i, a[2]; active proctype P() { if :: i = 1; assert(false) :: i = 2; a[i] = 1 fi }")
    assert len(search(model, "assertions", shortest=True).results["assertions"].trace.states) == 2
