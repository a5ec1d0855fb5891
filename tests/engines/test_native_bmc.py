"""The searches in machine code that `verify bmc` runs beside its solvers, and what it reports of them all."""

from textwrap import dedent
from threading import Event

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.checks import bmc_workers
from verifier.core.errors import Unsupported
from verifier.core.limits import OUT_OF_TIME, Exhausted, Limits
from verifier.core.results import Result, Verdict
from verifier.engines.bmc.search import NO_LONGER_RUN, NO_STEP, never_broken
from verifier.engines.enumeration import diving, levels
from verifier.engines.job import Job
from verifier.parametric import bounded

DEEP = """
    EXTENDS Naturals
    VARIABLES x, f
    Init == x = 0 /\\ f \\in [1..40 -> BOOLEAN]
    Next == x' = (x + 1) % 300 /\\ UNCHANGED f
    Spec == Init /\\ [][Next]_<<x, f>> /\\ WF_<<x, f>>(Next)
    Low == x < 299
    Settles == <>[](x > 0)
    Zero == x = 0
"""
RING = """
    EXTENDS Naturals
    VARIABLE x
    Next == x' = (x + 1) % 10
    Spec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)
    Small == x < 10
    Low == x < 9
    Settles == <>[](x > 0)
    Recurs == []<>(x = 0)
"""
# The reader misses its message only if both thieves wait until all the workers are done, and then go before it.
CROWD = """
    chan box = [1] of { bit };
    byte done, stolen, noise;
    bit is_sent;
    active [30] proctype Worker() { noise++; done++; is_sent; noise = noise * 3 + _pid }
    active proctype Sender() { done == 30; box ! 1; box ! 1; is_sent = 1 }
    active proctype Reader() { box ? _; noise = 0 }
    active [2] proctype Thief() { atomic { if :: box ? _ -> stolen++ :: empty(box) fi }; assert(stolen < 2) }
"""


def refuse(*_):
    raise Unsupported("no encoding")


@pytest.fixture
def model(write_tla):
    return api.load(write_tla(DEEP, "SPECIFICATION Spec"))


def test_dives_find_deep_states_and_lassos_from_drawn_starts(model):
    names = ["Low", "Settles"]
    diving.run(job := Job(model.asked(names), names))
    found = job.results
    assert [found[name].verdict for name in names] == ["violated", "violated"]
    assert len(found["Low"].trace.states) == 300
    assert found["Settles"].trace.loop is not None


def test_a_verdict_of_the_dives_ends_a_solver_that_would_never_answer(model, monkeypatch):
    monkeypatch.setattr(bmc_workers, "confronted_results", lambda *_: Event().wait())
    monkeypatch.setattr(levels, "run", refuse)
    (result,) = api.bmc(model, ["Low"], limits=api.Limits(timeout=10**6)).results
    assert (result.verdict, result.engine) == ("violated", "bmc")


def test_the_solvers_need_no_machine_code(model, monkeypatch):
    monkeypatch.setattr(diving, "run", refuse)
    monkeypatch.setattr(levels, "run", refuse)
    assert api.bmc(model, ["Zero"]).results[0].verdict == "violated"


def test_a_search_to_a_depth_does_not_dive(model):
    assert api.bmc(model, ["Low"], depth=3).results[0].verdict == "bounded"


@pytest.fixture
def ring(write_tla):
    return api.load(write_tla(RING, "SPECIFICATION Spec"))


@pytest.mark.parametrize("solve", [refuse, lambda *_: Event().wait()])
def test_the_levels_need_no_solver_and_no_dives(ring, monkeypatch, solve):
    monkeypatch.setattr(bmc_workers, "confronted_results", solve)
    monkeypatch.setattr(diving, "run", refuse)
    report = api.bmc(ring, ["Small", "Low", "Settles", "Recurs"])
    assert [result.verdict for result in report.results] == ["bounded", "violated", "violated", "bounded"]
    assert {(each.depth, each.reason) for each in report.results[::3]} == {(9, NO_LONGER_RUN)}


def test_a_refusal_stands_if_machine_code_finds_nothing_either(ring, monkeypatch):
    for module, function in [(bmc_workers, "confronted_results"), (diving, "run"), (levels, "run")]:
        monkeypatch.setattr(module, function, refuse)
    with pytest.raises(Unsupported, match="no encoding"):
        api.bmc(ring, ["Small"])


def reaching(depth):
    """A search that runs out of time after this depth."""

    def search(_, names, *__):
        yield from (Result(name, Verdict.BOUNDED, "bmc", depth=depth) for name in names)
        raise Exhausted(OUT_OF_TIME)

    return search


@pytest.mark.parametrize("values", [{}, {"any": ["N"]}], ids=["fixed", "open"])
@pytest.mark.parametrize(
    ("reached", "wanted", "verdict"), [(0, None, "unknown"), (1, None, "bounded"), (0, 0, "bounded")]
)
def test_a_search_that_finished_no_step_is_unknown(write_tla, monkeypatch, values, reached, wanted, verdict):
    monkeypatch.setattr(bmc_workers, "confronted_results", reaching(reached))
    monkeypatch.setattr(bounded, "_deepen", reaching(reached))
    monkeypatch.setattr(levels, "run", refuse)
    model = api.load(write_tla(f"{dedent(RING)}CONSTANT N", "SPECIFICATION Spec\nCONSTANT N = {a}"), **values)
    (result,) = api.bmc(model, ["Small"], wanted).results
    assert (result.verdict, result.depth) == (verdict, reached)
    assert (f"{OUT_OF_TIME}; {NO_STEP}" in result.reason) == (verdict == "unknown")


def test_a_property_that_nothing_can_break_is_bounded_beyond_the_initial_states(write_pml):
    (result,) = api.bmc(api.load(write_pml("bit x; init { x = 1 }")), ["assertions"], solver="cadical").results
    assert (result.verdict, result.depth, result.reason) == ("bounded", 1, NO_LONGER_RUN)


@pytest.mark.parametrize(("first", "last"), [(0, 1), (1, 0)])
def test_a_specification_has_the_depth_of_the_part_that_is_not_searched_in_full(ring, monkeypatch, first, last):
    def search(_, names, *__):
        yield never_broken(Result(names[first], Verdict.UNKNOWN, "bmc"), 1)
        yield from reaching(7)(_, [names[last]])

    monkeypatch.setattr(bmc_workers, "confronted_results", search)
    monkeypatch.setattr(levels, "run", refuse)
    (result,) = api.bmc(ring, ["x = 0 /\\ [][Next]_x"], limits=Limits(AMPLE, jobs=1)).results
    assert (result.verdict, result.depth, result.reason) == ("bounded", 7, OUT_OF_TIME)


def test_a_search_of_every_run_does_not_say_that_a_longer_one_may_reach_a_state(ring):
    (result,) = api.bmc(ring, reach=["x = 10"]).results
    assert result.verdict == "unknown" and "no run of any length" in result.reason


def test_walks_find_a_race_that_many_other_processes_hide(write_pml):
    job = Job(api.load(write_pml(CROWD)), ["assertions"], Limits(AMPLE).budget())
    job.is_open = lambda name: name not in job.results and job.budget.statistics.own.counts["dives"] < 100
    diving.run(job)
    assert job.results["assertions"].verdict == "violated"
