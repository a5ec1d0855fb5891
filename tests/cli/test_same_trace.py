"""With `--jobs 1`, a trace depends on neither the clock, nor the hash seed, nor the engine that wins."""

import pytest

from verifier import api
from verifier.core.limits import Undecided
from verifier.core.results import Result
from verifier.portfolio.retracing import MAY_VARY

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
