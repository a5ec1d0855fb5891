"""`verify replay` on the folders that other commands save."""

import json

import pytest

FAULTY = ("ewd840", "--n", "3", "--variant", "no-blackening")


@pytest.fixture
def saved(verify, tmp_path):
    assert verify("bmc", *FAULTY, "-p", "TerminationDetection", "--out", "saved").code == 1
    return tmp_path / "saved/traces/TerminationDetection.itf.json"


def test_a_counterexample_is_confirmed_and_leaves_the_mended_model(verify, saved, tmp_path):
    run = verify("replay", *FAULTY, "saved", "--json", "--out", "again")
    assert (run.code, run.json["outcome"], run.verdicts["TerminationDetection"]) == (1, "follows", "violated")
    assert json.loads((tmp_path / "again/report.json").read_text())["trace"] == run.json["trace"]
    run = verify("replay", "ewd840", "--n", "3", saved)
    assert run.code == 1 and "leaves the model after" in run.out and "The model's nearest step is SendMsg" in run.out
    assert "holds" not in run.out


def test_a_random_run_follows_as_people_save_it(verify, tmp_path):
    text = json.dumps(verify("simulate", "carousel", "--seed", "1", "--json").json, indent="\t")
    (tmp_path / "run.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    run = verify("replay", "carousel", "run.json")
    assert run.code == 0 and "run.json is a run of the model" in run.out and "proves nothing" in run.out


def test_a_traces_text_cannot_drive_the_terminal(verify, write_tla, tmp_path):
    (tmp_path / "t.json").write_text(json.dumps({"states": [{"x": "\x1b[2J\ud800", "\x1b[1m": 0}]}))
    model = write_tla("VARIABLE x\nInit == x = 0\nNext == UNCHANGED x")
    run = verify("replay", model, "t.json", "--out", "saved")
    assert run.code == 1 and "\x1b" not in run.out and r"\x1b[2J" in run.out
