"""A closed pipe is exit 141 wherever it is met, and costs no verdict."""

import json
import os

import pytest

from tests.clock import AMPLE

ENDLESS = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1\nSmall == x < 2\nAny == x >= 0"
AT_ONCE = """
from verifier.cli import live_output
from verifier.report import progress
live_output.QUIET_SECONDS = progress.FIRST_LINES_SECONDS = 0
"""


@pytest.fixture
def closed():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        yield pipe


@pytest.mark.parametrize(
    "words", ["--help", "check --help", "check --no-such-option", "check missing.tla", "export ewd840 --format smt2"]
)
def test_whatever_is_printed(verify, closed, words):
    assert verify(*words.split(), stdout=closed, stderr=closed).code == 141


def test_translate_still_writes_the_module(verify, closed, write_tla):
    model = write_tla("(* --algorithm A\nbegin skip; end algorithm *)")
    assert verify("translate", model, stdout=closed).code == 141
    assert "BEGIN TRANSLATION" in model.read_text()


@pytest.mark.parametrize(("more", "folder"), [((), "d"), (("Other.tla",), "d/Model")])
def test_an_endless_run_stops_and_saves_what_it_decided(verify, closed, write_tla, tmp_path, more, folder):
    write_tla(ENDLESS, "INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT " + ("Small" if more else "Small Any"))
    write_tla(ENDLESS, "INIT Init NEXT Next INVARIANT Any", name="Other")
    words = ["check", "Model.tla", *more, "--engine", "explicit", "--jobs", 1, "--out", "d", "--timeout", AMPLE]
    no_progress = AT_ONCE + "progress.ProgressDisplay.show = lambda *_: None"  # so the first line is a verdict
    assert verify(*words, stdout=closed, stderr=closed, setup=no_progress).code == 141
    results = json.loads((tmp_path / folder / "report.json").read_text())["results"]
    assert {each["name"]: each["verdict"] for each in results}["Small"] == "violated"
    assert (tmp_path / folder / "report.html").exists()


def test_progress_meets_it(verify, closed, write_tla):
    model = write_tla(ENDLESS, "INIT Init NEXT Next INVARIANT Any")
    run = verify("check", model, "--engine", "explicit", "--json", stdout=closed, stderr=closed, setup=AT_ONCE)
    assert run.code == 141


def test_a_run_goes_on_while_its_report_has_a_reader(verify, closed):
    chatty = """
from verifier.engines.explicit import engine
run = engine.run
engine.run = lambda job: (print("from a worker", flush=True), time.sleep(0.2), run(job))
"""
    run = verify("check", "ewd840", "--engine", "explicit", "--json", stderr=closed, setup=chatty)
    assert (run.code, run.verdicts["TerminationDetection"]) == (141, "holds")
