"""`verify check` and `verify states`, and the limits of every command."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.cli.workers import are_gone
from tests.clock import AMPLE

COUNTER = """
EXTENDS Integers
VARIABLE x
Init == x = 0
Next == x' = x + 1
Spec == Init /\\ [][Next]_x /\\ WF_x(Next)
TypeOK == x \\in 0..300
Natural == x \\in Nat
Small == x < 2
Few == x < 10
Negative == <>(x < 0)
Endless == []<>(x % 2 = 0)
"""


@pytest.fixture
def counter(write_tla):
    return write_tla(COUNTER, "SPECIFICATION Spec INVARIANT TypeOK Natural")


def test_a_type_that_breaks_after_hundreds_of_steps(verify, counter):
    run = verify("check", counter, "--json")
    assert run.verdicts == {"TypeOK": "violated", "Natural": "holds", "deadlock": "holds"}
    assert (run.code, len(run.results[0]["trace"])) == (1, 302)


def test_a_counter_that_grows_for_ever_is_not_said_to_turn_negative(verify, counter):
    # By then the counter has outgrown the first ranges that were guessed for it.
    far = "run_out_at(bdd=10_000, enumeration=10_000, bmc=40)"
    run = verify("check", counter, "-p", "Negative", "--timeout", AMPLE, "--json", setup=far)
    assert (run.code, run.verdicts) == (3, {"Negative": "unknown"})


def test_induction_drops_the_invariants_that_fail(verify, counter):
    run = verify("check", counter, "--engine", "induction", "--json")
    assert run.verdicts == {"TypeOK": "unknown", "Natural": "holds", "deadlock": "holds"}
    assert run.results[1]["invariant"] == "Natural"


def test_a_bounded_search_proves_nothing(verify, write_tla):
    model = write_tla(COUNTER.replace("x' =", "x < 5 /\\ x' ="), "INIT Init NEXT Next INVARIANT Few Small")
    run = verify("check", model, "--engine", "bmc", "--json")
    assert run.verdicts == {"Few": "unknown", "Small": "violated", "deadlock": "violated"}
    assert run.results[0]["depth"] >= 0


def test_a_module_of_assumptions(verify, write_tla):
    run = verify("check", write_tla("ASSUME TRUE", ""), "--json")
    assert (run.code, run.verdicts) == (0, {"assumptions": "holds"})


@pytest.mark.parametrize("engine", ["auto", "bdd", "explicit"])
def test_states(verify, engine):
    run = verify("states", "ewd840", "--engine", engine, "--json")
    assert (run.code, json.loads(run.out)["states"]) == (0, 302)


def test_states_under_a_constraint_and_without(verify, write_tla):
    run = verify("states", write_tla(COUNTER, "SPECIFICATION Spec CONSTRAINT Few"))
    assert "10 reachable states" in run.out
    assert "Restricted by" in run.out
    far = "run_out_at(bdd=1000, enumeration=1000)"
    run = verify("states", write_tla(COUNTER, "SPECIFICATION Spec"), "--timeout", AMPLE, "--json", setup=far)
    assert (run.code, json.loads(run.out)["states"]) == (3, None)
    assert verify("states", "ewd840", "--engine", "bmc").code == 2


@pytest.mark.parametrize("stuck", ["verifier.tla.frontend.load_specification", "verifier.tla.model.TlaModel.compile"])
@pytest.mark.parametrize(
    "words", ["check --engine symbolic", "states --engine bdd", "bmc --solver z3", "induct", "refine"]
)
def test_the_timeout_holds_while_loading_and_compiling(verify, stuck, words):
    run = verify(*words.split(), "ewd840", "--timeout", AMPLE, setup=f"hang_in({stuck!r})")
    assert (run.code, run.err) == (3, "")
    assert "the time limit was reached" in run.out


@contextmanager
def endless_check(counter, **streams):
    """A check that has printed its one counterexample, and will never decide the other property."""
    command = [sys.executable, "-m", "verifier", "check", counter, "-p", "Small", "-p", "Endless", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **streams) as process:
        try:
            assert any(line.startswith("violated  Small") for line in process.stdout)
            yield process, psutil.Process(process.pid).children()
        finally:
            process.kill()


def test_ctrl_c_still_reports(counter):
    with endless_check(counter, start_new_session=True) as (process, workers):
        os.killpg(process.pid, signal.SIGINT)
        rest = process.stdout.read()
        assert process.wait() == 130
    assert "unknown  Endless" in rest
    assert "interrupted" in rest
    assert are_gone(workers)


def test_no_worker_outlives_a_killed_parent(counter):
    with endless_check(counter) as (process, workers):
        process.kill()
    assert are_gone(workers)


def test_a_terminal_shows_progress(counter):
    screen, terminal = pty.openpty()
    with endless_check(counter, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        while b"Endless" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"1 open" in shown


def test_the_bounded_search_is_not_held_to_the_shared_ranges(verify, write_tla):
    model = write_tla(COUNTER.replace("x + 1", "1000 * x + 1"), "INIT Init NEXT Next CHECK_DEADLOCK FALSE")
    alone = "from verifier.engines.bdd import engine as a; from verifier.engines.ic3 import engine as b"
    alone += "; from verifier.engines.induction import engine as c; a.run = b.run = c.run = lambda job: None"
    run = verify("check", model, "-p", "x < 10^12", "--engine", "symbolic", "--json", "--stats", setup=alone)
    assert [(result["verdict"], result["engine"]) for result in run.results] == [("violated", "bmc")]
    assert "compiler" in run.json["statistics"]["engines"]
