"""The dives in machine code that `verify bmc` runs beside its solvers."""

from threading import Event

import pytest

from verifier import api
from verifier.checks import bmc_workers
from verifier.core.errors import Unsupported
from verifier.engines.enumeration import diving
from verifier.engines.job import Job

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
    (result,) = api.bmc(model, ["Low"], limits=api.Limits(timeout=10**6)).results
    assert (result.verdict, result.engine) == ("violated", "bmc")


def test_the_solvers_need_no_dives(model, monkeypatch):
    def refuse(*_):
        raise Unsupported("no machine code")

    monkeypatch.setattr(diving, "run", refuse)
    assert api.bmc(model, ["Zero"]).results[0].verdict == "violated"


def test_a_search_to_a_depth_does_not_dive(model):
    assert api.bmc(model, ["Low"], depth=3).results[0].verdict == "bounded"
