"""SIGTERM and SIGHUP end a run as Ctrl-C does."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

from tests.cli.workers import are_gone

# With N = 2 the counter never repeats, and no engine can decide `Endless`.
COUNTER = """
    EXTENDS Naturals
    CONSTANT N
    VARIABLES x, on
    Init == x = 0 /\\ on = FALSE
    Next == x' = x + N - 1 /\\ on' = ~on
    Spec == Init /\\ [][Next]_<<x, on>> /\\ WF_x(Next)
    Typed == on \\in BOOLEAN
    Endless == <>(x >= (N - 1) * 1000000000)
"""


def stopped(folder, words, is_ready, stop):
    """Runs `verify` until a line on standard error shows it ready, and stops it. No worker may be left."""
    command = [sys.executable, "-m", "verifier", *map(str, words), "--json", "--out", "d", "--timeout", "100"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    heed_hangup = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with subprocess.Popen(command, cwd=folder, start_new_session=True, preexec_fn=heed_hangup, **pipes) as process:
        assert any(map(is_ready, process.stderr))
        workers = psutil.Process(process.pid).children(recursive=True)
        stop(process.pid)
        report = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, report["interrupted"]) == (130, True)
    assert are_gone(workers)
    return report


def as_timeout_does(pid):
    os.kill(pid, signal.SIGTERM)
    os.killpg(pid, signal.SIGTERM)


@pytest.mark.parametrize("stop", [as_timeout_does, lambda pid: os.killpg(pid, signal.SIGHUP)], ids=["TERM", "HUP"])
def test_decided_verdicts_are_kept(write_tla, tmp_path, stop):
    words = ["check", write_tla(COUNTER), "--n", 2, "-p", "Typed", "-p", "Endless"]
    report = stopped(tmp_path, words, lambda line: "1 open (Endless)" in line, stop)
    typed, endless = report["results"]
    assert (typed["verdict"], endless["verdict"]) == ("holds", "unknown")
    assert "interrupted" in endless["reason"] and "killed" not in endless["reason"]
    assert json.loads((tmp_path / "d/report.json").read_text()) == report


def test_a_sweep_keeps_and_saves_its_verdicts(write_tla, tmp_path):
    words = ["check", write_tla(COUNTER), "--n", "1..2", "-p", "Typed", "-p", "Endless", "--jobs", 2]
    first, second = stopped(tmp_path, words, lambda line: "n = 1" in line, as_timeout_does)["jobs"]
    assert (first["exit_code"], second["stopped"]) == (0, "interrupted")
    assert json.loads((tmp_path / "d/Model-1/report.json").read_text()) == first["report"]
