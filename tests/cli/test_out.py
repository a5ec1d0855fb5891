import json
import resource
import subprocess
import sys

import pytest
from itf_py import trace_from_json


def read_trace(path):
    return trace_from_json(json.loads(path.read_text(), parse_float=pytest.fail))


@pytest.mark.parametrize(
    "words", [["check"], ["bmc", "--depth", 2], ["induct"], ["refine"], ["states"], ["simulate", "--steps", 3]]
)
def test_every_command_saves_what_it_prints(verify, tmp_path, words):
    run = verify(*words, "ewd840", "--n", 2, "--json", "--out", "a/b")
    assert run.code == 0, run.err
    folder, report = tmp_path / "a/b", json.loads(run.out)
    assert json.loads((folder / "report.json").read_text()) == report
    assert "EWD840" in (folder / "report.md").read_text() and "EWD840" in (folder / "report.html").read_text()
    for result in report.get("results", []):
        assert result.get("certificate") or result["uncertified"]
        assert result.get("uncertified") != "none was asked for"
        assert all((folder / name).is_file() for name in result.get("certificate", []))


def test_a_lasso_is_an_itf_trace(verify, write_tla, tmp_path):
    body = """
        EXTENDS Naturals
        VARIABLES x, data
        Init == x = 0 /\\ data = [set |-> {1}, map |-> [n \\in {0} |-> <<TRUE, "a">>]]
        Next == x' = (IF x = 2 THEN 1 ELSE x + 1) /\\ UNCHANGED data
        Spec == Init /\\ [][Next]_<<x, data>> /\\ WF_x(Next)
    """
    run = verify("check", write_tla(body), "-p", "<>(x = 3)", "--shortest", "--out", "d")
    assert "no certificate: the trace is the evidence" in run.out
    path = tmp_path / "d/traces/x-3.itf.json"
    trace = read_trace(path)
    assert (trace.vars, trace.loop) == (["x", "data"], 1)
    assert [state.values["x"] for state in trace.states] == [0, 1, 2]
    assert trace.states[2].values["data"]._asdict() == {"set": {1}, "map": {0: [True, "a"]}}
    assert json.loads(path.read_text())["states"][0]["x"] == {"#bigint": "0"}


def test_every_itf_state_has_the_variables_of_a_later_process(verify, write_pml, tmp_path):
    verify("check", write_pml("proctype P() { byte x = 1; assert(x == 0) } init { run P() }"), "--out", "d")
    trace = read_trace(tmp_path / "d/traces/assertions.itf.json")
    assert all(list(state.values) == trace.vars for state in trace.states)
    assert (trace.states[0].values["P(1):x"].value, trace.states[-1].values["P(1):x"]) == ("absent", 1)


@pytest.mark.parametrize(("out", "cause"), [(".", "not written by verify"), ("report.md/d", "not a folder")])
def test_an_unusable_folder_is_refused_before_the_check(verify, tmp_path, out, cause):
    (tmp_path / "report.md").write_text("mine")
    run = verify("check", "ewd840", "--out", out)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


def test_the_verdicts_are_printed_though_they_cannot_be_saved(tmp_path):
    done = subprocess.run(
        [sys.executable, "-B", "-m", "verifier", "induct", "ewd840", "--out", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2 and "holds" in done.stdout
    assert f"cannot save in {tmp_path}: File too large" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_export_does_not_ignore_out(verify):
    run = verify("export", "ewd840", "--format", "vmt", "--out", "d")
    assert (run.code, run.out) == (2, "") and "--output" in run.err
