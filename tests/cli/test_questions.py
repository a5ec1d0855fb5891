"""Refinement, `--reach` and vacuity, as a user sees them."""

import json


def test_a_failed_refinement_shows_both_runs(verify):
    run = verify("refine", "ewd840", "--variant", "no-fairness", "--engine", "bdd", "--shortest")
    assert run.code == 1
    for text in ("FAILED   Fairness implies", "5 proved, 1 failed", "abstract TD!terminationDetected = FALSE"):
        assert text in run.out
    assert "§" not in run.out


def test_reach(verify):
    run = verify("check", "ewd840", "--reach", "terminationDetected", "--reach", "tpos = N", "--json")
    assert (run.code, run.verdicts) == (1, {"terminationDetected": "holds", "tpos = N": "violated"})
    assert ["trace" in result for result in run.results] == [True, False]


def test_a_warning_changes_no_verdict(verify, write_tla):
    path = write_tla("VARIABLE x\nInit == x = 0\nStay == x' = x\nJump == x = 1 /\\ x' = 2\nNext == Stay \\/ Jump")
    awaited = "from verifier.portfolio import verdict_race; verdict_race.VACUITY_SECONDS = AMPLE"
    run = verify("check", path, "--engine", "bdd", "--json", setup=awaited)
    assert (run.code, json.loads(run.out)["warnings"]) == (0, ["Model.tla:5: the action Jump never fires"])
