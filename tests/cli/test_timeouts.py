"""`--timeout` ends a command wherever it is stuck. Each of these would otherwise take 1,000 seconds."""

import subprocess
import sys

import pytest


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
