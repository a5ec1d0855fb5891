"""Whole runs of each command."""

import json
import re

import pytest

from verifier.api.loading import load

INVARIANT = r"TypeOK /\ Inv"
ACTIONS = {"InitiateProbe", "PassToken", "SendMsg", "Deactivate"}


def reachable_states(model):
    machine = model.machine()
    seen = frontier = set(machine.initial_states())
    while frontier := {move.state for state in frontier for move in machine.moves(state)} - seen:
        seen = seen | frontier
    return len(seen)


def test_the_main_job(verify):
    run = verify("induct", "ewd840", "--n", 6)
    assert run.code == 0
    assert f"holds  {INVARIANT}  (k = 1" in run.out
    assert "holds  TerminationDetection" in run.out
    assert set(re.findall(r"^ +(\w+)(?: +ok)+$", run.out, re.MULTILINE)) >= ACTIONS


def test_the_ring_is_proved(verify, ring):
    run = verify("induct", ring, "--n", 6, "--inv", INVARIANT, "-p", "TerminationDetection", "--json")
    assert (run.code, run.verdicts) == (0, {INVARIANT: "holds", "TerminationDetection": "holds"})
    assert (json.loads(run.out)["schema"], json.loads(run.out)["parameters"]) == (1, {"N": "6"})
    assert run.results[0]["k"] == 1
    obligations = [obligation for result in run.results for obligation in result["obligations"]]
    assert {obligation["status"] for obligation in obligations} == {"proved"}
    assert {obligation["kind"] for obligation in obligations} == {"init", "step", "implies"}
    assert {obligation["action"] for obligation in obligations if obligation["kind"] == "step"} == ACTIONS


def test_the_goal_alone_is_not_inductive(verify, ring):
    run = verify("induct", ring, "--n", 6, "--inv", r"TypeOK /\ TerminationDetection")
    assert run.code == 3
    assert "not-inductive" in run.out
    assert re.search(r"State before.*tpos +=.*Step \w+\(\d\).*EWD840.tla:\d+.*\* .*->.*Fails: Term", run.out, re.DOTALL)


def test_a_large_counterexample_stays_short(verify):
    run = verify("induct", "ewd840", "--n", 150, "--inv", r"TypeOK /\ TerminationDetection")
    assert run.code == 3
    assert len(run.out) < 4000


@pytest.mark.parametrize(
    ("step", "invariant", "before"),
    [
        ("IF x = 2 THEN 3 ELSE 1 - x", r"x \in 0..2", 2),
        ("IF x = 1000 THEN -1 ELSE x", r"x \in Nat", 1000),
        ('IF Loosely(x = 0) THEN 0 ELSE "worse"', r'Loosely(x \in {0, "never"})', "never"),
    ],
)
def test_an_unreachable_state_breaks_induction(verify, write_tla, step, invariant, before):
    model = write_tla(f"EXTENDS Integers, Loose\nVARIABLE x\nInit == x = 0\nNext == x' = {step}\nInv == {invariant}")
    run = verify("induct", model, "--inv", "Inv", "--json")
    assert (run.code, run.verdicts) == (3, {"Inv": "not-inductive"})
    assert run.results[0]["trace"][0]["state"] == {"x": before}
    assert verify("bmc", model, "-p", "Inv", "--depth", 5, "--json").verdicts == {"Inv": "bounded"}


def test_a_broken_conjunct_is_named_by_its_label(verify, write_tla):
    model = write_tla(r"""
        EXTENDS Naturals
        VARIABLE x
        Init == x = 0
        Next == x' = x + 1
        Inv == /\ Typed:: x \in Nat
               /\ Small:: x < 5
        """)
    assert re.search(r"Fails: .*Small  Model.tla:7\n.*x < 5", verify("induct", model, "--inv", "Inv").out)


def test_the_least_k_is_reported(verify, write_tla):
    model = write_tla(r"""
        VARIABLES a, b, c
        Init == a = TRUE /\ b = TRUE /\ c = TRUE
        Next == a' = b /\ b' = c /\ c' = a
        Inv == a \in BOOLEAN /\ b \in BOOLEAN /\ c \in BOOLEAN /\ a
        """)
    assert verify("induct", model, "--inv", "Inv", "--k", 2, "--json").verdicts == {"Inv": "not-inductive"}
    run = verify("induct", model, "--inv", "Inv", "--k", 5, "--json")
    assert (run.code, run.results[0]["k"]) == (0, 3)


def test_a_failed_base_case_is_violated(verify):
    run = verify("induct", "ewd840", "--inv", r"TypeOK /\ tpos = 0", "--json")
    assert (run.code, run.results[0]["verdict"], len(run.results[0]["trace"])) == (1, "violated", 1)


@pytest.mark.parametrize(("variant", "steps"), [("no-blackening", 6), ("token-not-stained", 4)])
@pytest.mark.parametrize("bundled", [True, False])
def test_faults_have_their_shortest_counterexamples(verify, request, bundled, variant, steps):
    model = ["ewd840", "--variant", variant]
    if not bundled:
        model = [request.getfixturevalue("reference") / "faults" / variant / "MCEWD840.tla"]
    run = verify("bmc", *model, "-p", "TerminationDetection", "--shortest", "--json")
    assert (run.code, len(run.results[0]["trace"]) - 1) == (1, steps)


def test_false_properties_fail_in_one_step(verify, ring):
    run = verify("bmc", ring, "--n", 3, "-p", "TokenAlwaysBlack", "-p", "NeverChangeColor", "--shortest", "--json")
    assert [(result["verdict"], len(result["trace"])) for result in run.results] == [("violated", 2)] * 2


def test_deadlock(verify, write_tla):
    model = write_tla(
        "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1", "INIT Init NEXT Next"
    )
    assert verify("bmc", model, "--depth", 1, "--json").verdicts["deadlock"] == "bounded"
    run = verify("bmc", model, "--depth", 2)
    assert run.code == 1
    assert "violated  deadlock  (after 2 steps" in run.out
    assert "* x: 1 -> 2" in run.out


def test_the_ring_has_302_states(ring):
    assert reachable_states(load(ring, n=3)) == 302


# The counts are TLC's, for the same faults in Stephan Merz's text.
@pytest.mark.parametrize(
    ("variant", "states"),
    [("no-blackening", 1536), ("token-not-stained", 1664), ("node-stays-black", 1566), ("no-fairness", 1566)],
)
def test_states_of_the_variants(variant, states):
    assert reachable_states(load("ewd840", variant=variant)) == states


def test_refinement_is_proved_whole(verify, ring):
    options = [] if ring == "ewd840" else ["--to", "TD!Spec", "--using", INVARIANT]
    run = verify("refine", ring, "--n", 4, *options, "--json")
    assert (run.code, run.results[0]["name"], run.results[0]["verdict"]) == (0, "TD!Spec", "holds")
    statuses = {(obligation["kind"], obligation["status"]) for obligation in run.results[0]["obligations"]}
    assert statuses == {("init", "proved"), ("step", "proved"), ("fairness", "proved")}


def test_refinement_without_fairness(verify):
    target = ["--to", r"TD!Init /\ [][TD!Next]_(TD!vars)", "--json"]
    assert verify("refine", "ewd840", *target).code == 0
    run = verify("refine", "ewd840", "--variant", "token-not-stained", "--using", "TypeOK", *target)
    assert (run.code, run.results[0]["verdict"]) == (1, "violated")


def test_models_are_listed(verify):
    assert "--variant no-blackening" in verify("models").out
    assert "ewd840" in [model["name"] for model in json.loads(verify("models", "--json").out)["models"]]


def test_json_does_not_pay_for_importing_rich(verify):
    imports = verify("induct", "ewd840", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "typer" in imports
    assert not re.search(r"\| +rich\b", imports)
