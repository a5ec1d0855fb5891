"""With `--jobs 1`, a trace depends on neither the clock, nor the hash seed, nor the engine that wins."""

import time

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.limits import Undecided
from verifier.core.results import Result
from verifier.engines.induction import k_induction
from verifier.parametric import fixed_size
from verifier.portfolio.retracing import MAY_VARY, patience

GRID = r"""
EXTENDS Naturals
CONSTANTS Goal, Starts
VARIABLES x, y, z, who
Init == x = 0 /\ y = 0 /\ z \in 0..Starts /\ who = "nobody"
Next == /\ who' \in {"ann", "bob"}
        /\ \/ x < 1000 /\ x' = x + 1 /\ UNCHANGED <<y, z>>
           \/ y < 1000 /\ y' = y + 1 /\ UNCHANGED <<x, z>>
Near == x + y < Goal
"""
CONFIG = "INIT Init NEXT Next INVARIANT Near CHECK_DEADLOCK FALSE CONSTANTS Goal = 6 Starts = 1"


@pytest.fixture
def grid(write_tla):
    return write_tla(GRID, CONFIG)


@pytest.mark.parametrize(
    "words",
    ["check", "check -D Goal=400", "check -D Starts=9000", "bmc -D Goal=400"],
    ids=["interpreter", "dives", "bdd", "bmc"],
)
def test_at_any_speed_and_hash_seed(verify, grid, words):
    runs = [
        verify(*words.split(), grid, "--jobs", 1, "--json", setup=setup, env={"PYTHONHASHSEED": seed})
        for seed, setup in [("1", "run_clocks_at(0.5)"), ("2", "run_clocks_at(5)")]
    ]
    first, second = (run.results[0]["trace"] for run in runs)
    assert first == second
    assert not any("may differ" in run.out for run in runs)


def test_whichever_engine_decides(grid):
    model, events = api.load(grid), []

    def traces(jobs):
        limits = api.Limits(jobs=jobs)
        reports = [api.check(model, engine=x, limits=limits, on_event=events.append) for x in ("enumeration", "bdd")]
        return [report.results[0].trace for report in reports]

    first, second = traces(jobs=1)
    assert first == second
    assert [event.trace for event in events if isinstance(event, Result)] == [first, first]
    first, second = traces(jobs=2)
    assert first != second


def test_a_trace_that_may_vary_is_named(grid, monkeypatch):
    def gives_up(*_):
        raise Undecided

    monkeypatch.setattr("verifier.engines.steady.search", gives_up)
    report = api.check(api.load(grid), engine="bdd", limits=api.Limits(jobs=1))
    assert report.results[0].trace and report.notes == [MAY_VARY.format("Near")]


@pytest.fixture
def finite_induction_loses(monkeypatch):
    """The finite encoding hangs in the race. What it does on its second start is up to the test."""
    monkeypatch.setattr(fixed_size, "HEAD_START_SECONDS", 0)
    waits = []
    monkeypatch.setattr("verifier.portfolio.retracing.patience", lambda *given: waits.append(given) or patience(*given))

    def with_second_start(again):
        def prove(*arguments):
            if not waits:
                time.sleep(AMPLE)
            return again(*arguments)

        monkeypatch.setattr(k_induction, "prove", prove)

    return with_second_start


def induction_of(grid):
    invariant = r'x \in Nat /\ y \in Nat /\ z \in 0..1 /\ who \in {"nobody", "ann", "bob"} /\ Near'
    return api.induct(api.load(grid), invariant, limits=api.Limits(jobs=1))


def test_whichever_encoding_wins_an_induction(grid, request):
    [first] = induction_of(grid).results
    request.getfixturevalue("finite_induction_loses")(k_induction.prove)
    report = induction_of(grid)
    [second] = report.results
    assert first.trace and first.run and not report.notes
    assert (second.engine, second.trace, second.run) == (k_induction.ENGINE, first.trace, first.run)


def test_a_counterexample_to_induction_that_may_vary_is_named(grid, finite_induction_loses):
    def gives_up(*_):
        raise Undecided

    finite_induction_loses(gives_up)
    report = induction_of(grid)
    [result] = report.results
    assert result.trace and result.engine != k_induction.ENGINE and report.notes == [MAY_VARY.format(result.name)]
