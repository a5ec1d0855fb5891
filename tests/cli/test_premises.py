"""Every form of a report names what its verdicts rest on, and every obligation states what was proved."""

import html
import json

import pytest

from verifier import api
from verifier.report.saving import save_report

DIAL = """
    EXTENDS Naturals
    CONSTANTS N, Gear
    ASSUME N \\in Nat
    VARIABLE x
    Stops == 0..9
    Near == 0..2
    Init == x = 0
    Wild == Init /\\ [][x' = 99]_x
    Gentle == Init /\\ [][x' \\in Stops]_x
    Fence == x < 50
    Low == x \\in 0..2
"""
CONFIG = "CONSTANTS N = 1 Gear = 1 Stops <- Near SPECIFICATION Wild INVARIANT Low CONSTRAINT Fence"
OPTIONS = ("--spec", "Gentle", "-D", "Gear=7070707")
NAMED = ("Model.cfg", "--spec Gentle", "- Near", "Gear", "7070707", "CONSTRAINT Fence")


@pytest.fixture
def dial(write_tla):
    return write_tla(DIAL, CONFIG)


@pytest.mark.parametrize(
    "command",
    [
        ["check", "-p", "Low"],
        ["check", "-p", "Low", "--any", "N"],
        ["induct"],
        ["bmc", "--depth", 2],
        ["refine", "--to", "Gentle"],
        ["states"],
        ["simulate", "--steps", 2],
    ],
    ids=lambda words: "-".join(map(str, words)),
)
def test_each_command_names_them_in_each_form(verify, dial, tmp_path, command):
    run = verify(command[0], dial, *command[1:], *OPTIONS, "--out", "d")
    assert run.code == 0
    files = [*tmp_path.glob("d/report.*"), *tmp_path.glob("d/certificates/*")]
    assert tmp_path / "d/report.json" in files
    for name, text in {"terminal": run.out, **{path.name: path.read_text() for path in files}}.items():
        assert [each for each in NAMED if each not in text] == [], name


def test_a_sweep_an_export_and_a_recheck_name_them(verify, dial):
    sweep = verify("check", dial, "--range", "N=1..2", "-p", "Low", *OPTIONS, "--out", "d")
    for run in (sweep, verify("export", dial, "--format", "smt2", *OPTIONS), verify("recheck", "d/Model-1")):
        assert (run.code, [each for each in NAMED if each not in run.out]) == (0, [])
    assert "Checked by" in sweep.out


def test_what_is_absent_is_named_too(dial):
    premises = api.check(api.load(dial, spec="Gentle", constraints=False), ["Low"], "explicit").premises
    assert premises[-1].text == "--no-constraint: without CONSTRAINT Fence"
    dial.with_suffix(".cfg").unlink()
    count = api.states(api.load(dial, defines={"N": 1, "Gear": 1, "Stops": "{1}"}, spec="Gentle"), "explicit")
    assert [each.text for each in count.premises] == ["no configuration file", "--spec Gentle", "-D Stops={1}"]


def test_fairness_and_a_claim_from_another_file(verify, write_pml):
    model = write_pml("bool on; active proctype Idle() { do :: skip od } active proctype Switch() { on = true }")
    claim = write_pml("never { accept: do :: !on od }", "stays_off.pml")
    run = verify("check", model, "-N", claim, "--fair", "-p", "never", "--json")
    assert run.verdicts == {"never": "holds"}
    assert [each["text"].split(":")[0] for each in json.loads(run.out)["premises"]] == ["-N stays_off.pml", "--fair"]


def test_a_failure_for_every_size_is_headed_by_its_size(verify, write_tla, tmp_path):
    body = "EXTENDS Naturals\nCONSTANT N\nASSUME N \\in Nat\nVARIABLE x\nInit == x = N\nNext == x' = x\nLow == x < 2"
    run = verify("check", write_tla(body), "--n", "all", "-p", "Low", "--out", "d")
    assert "violated  Low  with N = 2" in run.out
    assert "## violated: `Low` with `N = 2`" in (tmp_path / "d/report.md").read_text()
    assert "with <code>N = 2</code></h2>" in (tmp_path / "d/report.html").read_text()


@pytest.mark.parametrize("using", [None, "x \\in 0..1"])
def test_obligations_do_not_claim_the_whole_specification(write_tla, tmp_path, using):
    body = """
        EXTENDS Naturals
        VARIABLE x
        vars == <<x>>
        Init == x = 0
        Next == x' = 1 - x
        Named == Init /\\ [][Next]_vars /\\ WF_vars(Next)
        Inline == x < 1 /\\ [][x' # x]_x /\\ <>(x = 1)
    """
    stated = {
        "Named": ("Init", "[Next]_vars"),
        "Inline": ("the initial condition of Inline", "the step relation of Inline"),
    }
    for target, (start, step) in stated.items():
        report = api.refine(api.load(write_tla(body)), target, using, engine="bdd", certify=True)
        proved = [each for each in report.results[0].obligations if each.status == "proved"]
        assert report.results[0].verdict == "violated"
        assert [each.formula.rpartition("=> ")[2] for each in proved] == [start, step]
        for name in save_report(report, tmp_path / target):
            text = html.unescape((tmp_path / target / name).read_text())
            assert f"> {target}" not in text and f"satisfies {target}" not in text
