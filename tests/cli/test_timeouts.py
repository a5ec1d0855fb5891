"""`--timeout` ends a command wherever it is stuck. Each of these would otherwise take 1,000 seconds."""

import subprocess
import sys
import time

import pytest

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
def test_the_timeout_holds_after_loading(stuck, words):
    program = f"""
import pkgutil, time, verifier.cli
owner, _, name = {stuck!r}.rpartition(".")
setattr(pkgutil.resolve_name(owner), name, lambda *_: time.sleep(1000))
verifier.cli.main()
"""
    command = [sys.executable, "-c", program, *words.split(), "ewd840", "--timeout", "1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 3
    assert "the time limit was reached" in done.stdout + done.stderr


def test_simulate_keeps_the_beginning_that_was_replayed_in_time(write_tla, monkeypatch):
    replay = Replay.as_run

    def stuck_the_third_time(self):
        calls.append(self)
        return replay(self) if len(calls) < 3 else time.sleep(1000)

    calls = []
    model = api.load(write_tla("EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1"))
    monkeypatch.setattr(Replay, "as_run", stuck_the_third_time)
    run = api.simulate(model, limits=api.Limits(timeout=1.5))
    assert (len(run.trace.states), run.ending) == (9, "the time limit was reached")
