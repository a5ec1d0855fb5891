"""`--memory` holds in the main process too, and nothing aborts under a limit on address space."""

import json
import re
import subprocess
import sys

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.limits import OUT_OF_MEMORY, Exhausted

SMALL = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 5\nInv == x \\in 0..4\nLow == x < 3"
HEAVY = SMALL + "\nASSUME {<<i, {j}, <<j>>>> : i \\in 1..999, j \\in 1..999} # {}"
# It ends by itself, so that a limit that fails to hold fails the test and no more.
HUNGRY = """
def hungry(*_, **__):
    held = [(bytearray(b"x") * 2**22, time.sleep(0.005)) for _ in range(250)]
    raise AssertionError("the limit did not hold")
owner, _, name = {!r}.rpartition(".")
setattr(pkgutil.resolve_name(owner), name, hungry)
"""


def ulimit(gb, kind="AS"):
    return f"import resource; resource.setrlimit(resource.RLIMIT_{kind}, ({int(gb * 1e9)},) * 2)\n"


@pytest.mark.parametrize("command", ["check", "states", "theorems", "export --format smt2"])
def test_the_limit_covers_loading(verify, write_tla, command):
    setup = HUNGRY.format("verifier.api.theorems") if command == "theorems" else ""
    run = verify(*command.split(), write_tla(HEAVY), "--memory", 0.1, setup=setup)
    assert run.code == 3
    assert OUT_OF_MEMORY + ("" if setup else " while reading the model") in run.out + run.err


def test_loading_takes_limits_in_python(write_tla, clock, monkeypatch):
    def spin(*_, **__):
        clock.run_out()
        while True:
            pass

    assert api.load(write_tla(SMALL), limits=api.Limits(AMPLE)).name == "Model.tla"
    monkeypatch.setattr("verifier.tla.frontend.load_specification", spin)
    with pytest.raises(Exhausted, match="the time limit was reached while reading"):
        api.load(write_tla(SMALL), limits=api.Limits(AMPLE / 2))


@pytest.mark.parametrize("words", ["check", "states", "simulate", "replay trace.json"])
def test_the_limit_covers_what_follows_loading(verify, write_tla, words):
    command, *more = words.split()
    run = verify(command, write_tla(SMALL), *more, "--memory", 0.1, setup=HUNGRY.format(f"verifier.api.{command}"))
    assert (run.code, OUT_OF_MEMORY in run.out) == (3, True)


def test_a_report_too_large_to_save_is_still_printed(verify, write_tla):
    words = ["check", write_tla(SMALL), "-p", "Low", "--engine", "explicit", "--memory", 0.1, "--out", "d", "--json"]
    run = verify(*words, setup=HUNGRY.format("verifier.report.html.html_of"))
    assert (run.code, run.verdicts) == (3, {"Low": "violated"})
    assert f"{OUT_OF_MEMORY} while saving the report" in run.err


def test_a_limit_that_is_reached_in_loading_is_saved(verify, write_tla, tmp_path):
    assert verify("check", write_tla(HEAVY), "--memory", 0.1, "--out", "d").code == 3
    assert OUT_OF_MEMORY in json.loads((tmp_path / "d/report.json").read_text())["results"][0]["reason"]


@pytest.mark.parametrize(
    ("engine", "limit"),
    [
        *((engine, ulimit(2)) for engine in ("explicit", "enumeration", "bdd", "bmc", "ic3", "induction")),
        ("bdd", ulimit(4)),
        ("bdd", ulimit(1, "DATA")),
        ("enumeration", ulimit(1, "DATA")),
    ],
    ids=lambda text: text.rpartition("RLIMIT_")[2].strip(),
)
def test_each_engine_decides_a_small_model(verify, write_tla, engine, limit):
    name, verdict = ("Low", "violated") if engine == "bmc" else ("Inv", "holds")
    run = verify("check", write_tla(SMALL), "-p", name, "--engine", engine, "--jobs", 64, "--json", setup=limit)
    assert (run.verdicts, run.err) == ({name: verdict}, "")


def test_a_search_that_outgrows_the_address_space_is_unknown(verify, write_pml):
    model = write_pml("int a, b; active proctype p() { do :: a++ :: b++ :: assert(a + b >= 0) od }")
    run = verify("check", model, "--engine", "enumeration", "--jobs", 64, "--json", setup=ulimit(0.8))
    assert run.code == 3
    states = re.match(rf"{OUT_OF_MEMORY} \(enumeration at ([\d,]+) states", run.results[0]["reason"])
    assert int(states[1].replace(",", "")) > 200_000  # the dives' reservations have left it room


def test_a_diagram_that_outgrows_the_address_space_raises():
    program = """
from verifier.solvers.bdd import DDMemoryError, Manager
managers = [Manager(80, 24, 100) for _ in range(2)]  # as in a recheck
var, equal = managers[1].var, managers[1].true
try:
    for bit in range(40):
        equal &= var(bit).equiv(var(40 + bit))
except DDMemoryError:
    print("refused")
"""
    run = subprocess.run([sys.executable, "-c", ulimit(0.5) + program], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("refused\n", "")


def test_loading_that_outgrows_the_address_space_is_unknown(verify, write_tla):
    run = verify("check", write_tla(HEAVY), "--memory", 100, setup=ulimit(0.25))
    assert (run.code, f"{OUT_OF_MEMORY} while reading the model" in run.out) == (3, True)


@pytest.mark.parametrize(
    "failure", ["os.abort()", "exec('raise ImportError(\"libz3.so: failed to map segment from shared object\")')"]
)
@pytest.mark.parametrize("is_limited", [True, False])
def test_a_library_that_is_refused_space_is_no_fault(verify, write_tla, failure, is_limited):
    setup = f"import os; from verifier.engines.explicit import engine; engine.run = lambda job: {failure}"
    run = verify("check", write_tla(SMALL), "-p", "Inv", "--engine", "explicit", setup=ulimit(2) * is_limited + setup)
    assert (OUT_OF_MEMORY in run.out) == is_limited
