"""`--timeout` ends a command wherever it is stuck. The time runs out only once it is."""

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.proof.replay import Replay


@pytest.mark.parametrize(
    ("stuck", "words"),
    [
        ("verifier.proof.replay.Replay.as_run", "simulate"),
        ("verifier.export.smtlib.smt2", "export --format smt2"),
        ("verifier.tla.model.TlaModel.parts", "check"),
    ],
)
def test_the_timeout_holds_after_loading(verify, stuck, words):
    run = verify(*words.split(), "ewd840", "--timeout", AMPLE, setup=f"hang_in({stuck!r})")
    assert run.code == 3
    assert "the time limit was reached" in run.out + run.err


def test_simulate_keeps_the_beginning_that_was_replayed_in_time(write_tla, monkeypatch, clock):
    replay = Replay.as_run

    def stuck_the_third_time(self):
        calls.append(self)
        return replay(self) if len(calls) < 3 else clock.hang()

    calls = []
    model = api.load(write_tla("EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1"))
    monkeypatch.setattr(Replay, "as_run", stuck_the_third_time)
    run = api.simulate(model, limits=api.Limits(timeout=AMPLE))
    assert (len(run.trace.states), run.ending) == (9, "the time limit was reached")
