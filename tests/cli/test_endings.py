"""Bad options, bad files and mishaps: each has its exit code and a message."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COUNTER = """
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = x + 1
Inv == x \\in Nat
"""


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("induct ewd84", "did you mean `ewd840`?"),
        ("induct missing.tla", "no file or bundled model named missing.tla"),
        ("induct .", "is a folder"),
        ("induct ewd840 --variant no-blackning", "did you mean `no-blackening`?"),
        ("induct ewd840 --variant no-fairness --config other.cfg", "cannot be combined"),
        ("induct ewd840 -D N", "NAME=VALUE"),
        ("induct ewd840 -D N=3 --n 4", "N is given twice"),
        ("induct ewd840 -I nowhere", "no such folder"),
        ("induct ewd840 --timeout nan", "--timeout takes a positive number"),
        ("induct ewd840 --unheard-of", "--unheard-of"),
        ("induct ewd840 --config missing.cfg", "missing.cfg"),
        ("induct ewd840 -D M=1", "M"),
        ("induct ewd840 --k 0", "at least 1"),
        ("induct ewd840 --inv TypeOk", "TypeOK"),
        ("bmc ewd840 -p TerminationDetecton", "TerminationDetection"),
        ("induct ewd840 --n 0", "ASSUME NAssumption"),
    ],
)
def test_bad_options(verify, words, message):
    run = verify(*words.split(), "--json")
    assert (run.code, run.out) == (2, "")
    assert message in run.err


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ("x + 1", "x + Inw", "Model.tla:5:18", "Inv"),
        ("Naturals", "Naturals, Absent", "Model.tla:2:", "Absent"),
        ("VARIABLE x", "CONSTANT Limit VARIABLE x", "Model.tla:3:", "Limit"),
        ("VARIABLE x", "ASSUME 1 > 2 VARIABLE x", "Model.tla:3:", "false"),
        ("x + 1", "x + 1.5", "Model.tla:5:18", "support"),
        ("x + 1", "x + )", "Model.tla:5:", "syntax"),
    ],
)
def test_a_bad_model_gets_its_place_and_cause(verify, write_tla, old, new, place, cause):
    run = verify("induct", write_tla(COUNTER.replace(old, new)), "--inv", "Inv")
    assert run.code == 2
    heading, *_, source_line, carets = run.err.splitlines()
    assert place in heading
    assert cause.lower() in heading.partition("error:")[2].lower()
    assert new in source_line
    assert "^" in carets


def test_lost_indentation_is_explained(verify, reference):
    run = verify("bmc", reference / "unindented" / "EWD840.tla")
    assert run.code == 2
    assert "EWD840.tla:69:" in run.err
    assert "align" in run.err


@pytest.mark.parametrize(
    ("file", "named"), [("Model.TLA", "Model.TLA"), ("Model.tla", "Model"), ("Model.TLA", "Model")]
)
def test_ways_to_name_a_module(verify, write_tla, file, named):
    path = write_tla(COUNTER, "INIT Init NEXT Next INVARIANT Inv")
    path.rename(path.with_name(file))
    assert verify("induct", named).code == 0


def test_a_configuration_is_not_a_model(verify, write_tla):
    run = verify("bmc", write_tla(COUNTER, "INIT Init NEXT Next").with_suffix(".cfg"))
    assert run.code == 2
    assert "name the module" in run.err


@pytest.mark.parametrize(("depth", "code"), [(900, 0), (5000, 2)])
def test_deep_nesting(verify, write_tla, depth, code):
    run = verify("induct", write_tla(COUNTER.replace("x + 1", "x" + " + 1" * depth)), "--inv", "Inv")
    assert run.code == code
    assert len(run.err) < 1000


def test_endless_recursion_does_not_overflow_the_stack(verify, write_tla):
    endless = "RECURSIVE F(_)\nF(n) == F(n + 1) + 1\nInit == x = F(0)"
    run = verify("bmc", write_tla(COUNTER.replace("Init == x = 0", endless)), "-p", "Inv", "--depth", 1)
    assert run.code == 2
    assert "recurs" in run.err


def test_a_terminal_without_unicode(verify, write_tla):
    model = write_tla(COUNTER.replace("x = 0", 'x = "é[red]"').replace("x + 1", "x"))
    run = verify("bmc", model, "-p", 'x = "e"', env={"PYTHONIOENCODING": "ascii"})
    assert run.code == 1
    assert r"\xe9[red]" in run.out


@pytest.mark.parametrize("words", ["models", "induct ewd840", "induct ewd840 --json"])
def test_a_closed_pipe_is_not_a_verdict(verify, words):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        run = verify(*words.split(), stdout=pipe)
    assert run.code == 141
    assert "cannot write the report" in run.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk(verify):
    with open("/dev/full", "w") as full:
        run = verify("models", stdout=full)
    assert run.code == 2
    assert "No space left" in run.err


def with_bmc_replaced(body):
    program = (
        f"import os, time, verifier.api, verifier.cli\ndef bmc(*_): {body}\nverifier.api.bmc = bmc\nverifier.cli.main()"
    )
    return subprocess.Popen(
        [sys.executable, "-c", program, "bmc", "ewd840"],
        env=os.environ | {"VERIFY_DEBUG": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize("problem", ["KeyError(1)", "EOFError()", "BrokenPipeError(32, 'of a worker')"])
def test_our_own_fault_is_not_a_verdict(problem):
    process = with_bmc_replaced(f"raise {problem}")
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (4, "")
    assert "fault in verify" in err
    assert "Traceback" not in err


def test_ctrl_c():
    process = with_bmc_replaced("print('busy', flush=True); time.sleep(100)")
    assert process.stdout.readline() == "busy\n"
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60) == ("", "interrupted\n")
    assert process.returncode == 130


@pytest.mark.parametrize("closing", [">&-", "2>&-"])
def test_a_stream_that_is_closed_from_the_start_leaves_the_verdicts_exit_code(closing):
    command = f'"$0" -m verifier check ewd840 --n 2 -p Inv {closing}'
    assert subprocess.run(["sh", "-c", command, sys.executable], capture_output=True).returncode == 0
