"""Lassos in TLA+, under fairness."""

import pytest


@pytest.mark.parametrize(
    ("name", "spec", "verdict"),
    [
        ("FalseLiveness", "Spec", "violated"),
        ("AllNodesTerminateIfNoMessages", "Spec", "violated"),
        ("AllNodesTerminateIfNoMessages", "SpecWFNext", "bounded"),
        ("Liveness", "Spec", "bounded"),
    ],
)
def test_the_ring(verify, ring, name, spec, verdict):
    run = verify("bmc", ring, "--n", 3, "--spec", spec, "-p", name, "--depth", 8, "--json")
    assert run.verdicts == {name: verdict}
    assert ("loop" in run.results[0]) == (verdict == "violated")


@pytest.mark.parametrize("variant", ["node-stays-black", "no-fairness"])
def test_faults_that_break_only_liveness(verify, variant):
    run = verify("bmc", "ewd840", "--variant", variant, "-p", "Liveness", "--json")
    assert (run.code, run.verdicts) == (1, {"Liveness": "violated"})
    assert 0 <= run.results[0]["loop"] < len(run.results[0]["trace"])
