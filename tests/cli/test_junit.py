"""`--junit`: the file is green only if the exit code is 0."""

from xml.etree import ElementTree

import pytest

from verifier.core.results import Report, Result, Verdict
from verifier.report.junit import junit_xml, report_suite

EXPLICIT = ("--engine", "explicit")


def cases(text):
    """Each case's suite, name and element. The totals must agree with them."""
    root = ElementTree.fromstring(text.encode())
    for parent in (root, *root):
        totals = [int(parent.get(key)) for key in ("tests", "failures", "errors")]
        assert totals == [len(parent.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")]
    return [(case.get("classname"), case.get("name"), case[0].tag) for case in root.iter("testcase")]


@pytest.fixture
def junit(verify, tmp_path, write_tla):
    body = (
        "EXTENDS Naturals\nCONSTANT N\nASSUME N > 0\nVARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % N\nLow == x < 2"
    )
    write_tla(body, "INIT Init NEXT Next INVARIANT Low CONSTANT N = 2 CHECK_DEADLOCK FALSE")

    def run(*words):
        code = verify(*words, "--junit", "out/junit.xml").code
        found = cases((tmp_path / "out/junit.xml").read_text())
        assert (code == 0) == ({tag for *_, tag in found} == {"system-out"})
        return found

    return run


def test_only_a_success_passes():
    report = Report("M", {}, [Result(verdict.value, verdict, "bdd") for verdict in Verdict])
    assert {name: tag for _, name, tag in cases(junit_xml([report_suite(report)]))} == {
        **dict.fromkeys(["holds", "bounded"], "system-out"),
        **dict.fromkeys(["violated", "not-inductive"], "failure"),
        **dict.fromkeys(["error", "unknown"], "error"),
    }


def test_text_stays_text(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    odd, shown = '<a b="c">&]]>\x00\x1b[0m\ufffe\udc80é', '<a b="c">&]]>\\x00\\x1b[0m\\ufffe\\udc80é'
    text = junit_xml([report_suite(Report(odd, {}, [Result(odd, Verdict.UNKNOWN, "bdd", reason=odd)]))])
    assert cases(text) == [(shown, shown, "error")]
    assert f"unknown  {shown}  (bdd" in ElementTree.fromstring(text.encode()).find(".//error").text


def test_each_command(junit):
    assert junit("induct", "Model", "--inv", r"x \in 0..1", "--out", "out")[0][2] == "system-out"
    assert junit("recheck", "out", "--solver", "z3") == [("Model.tla", "certificates", "system-out")]
    assert junit("check", "Model", "--n", 3, *EXPLICIT) == [("Model.tla", "Low", "failure")]
    assert junit("states", "Model", *EXPLICIT) == [("Model.tla", "states", "system-out")]
    assert junit("simulate", "Model") == [("Model.tla", "the run", "system-out")]
    assert junit("check", "Missing") == [("Missing", "verify", "error")]


def test_a_sweep(junit):
    assert junit("check", "Model", "--n", "0..3", *EXPLICIT) == [
        ("Model, n = 0", "verify", "error"),
        ("Model, n = 1", "Low", "system-out"),
        ("Model, n = 2", "Low", "system-out"),
        ("Model, n = 3", "Low", "failure"),
    ]


def test_a_killed_run_leaves_no_earlier_pass(junit, verify, tmp_path):
    junit("simulate", "Model")
    dying = "import os, verifier.api.loading as loading; loading.load = lambda *_, **__: os._exit(9)"
    verify("simulate", "Model", "--junit", "out/junit.xml", setup=dying)
    assert cases((tmp_path / "out/junit.xml").read_text()) == [("Model", "verify", "error")]


def test_another_file_is_not_replaced(verify, write_pml):
    model = write_pml("init { skip }")
    assert (verify("check", model, "--junit", model).code, model.read_text()) == (2, "init { skip }\n")


def test_what_is_undefined_has_a_place_on_standard_error(verify, write_tla):
    write_tla("VARIABLE x\nInit == x = 0\nNext == x' = <<1>>[x]", "INIT Init NEXT Next")
    assert verify("check", "Model", *EXPLICIT).err.startswith("Model.tla:4:14: error: ")
