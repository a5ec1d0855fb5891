"""`verify simulate`."""

import json
from pathlib import Path

import pytest

from verifier import api

MODELS = Path(__file__).parents[1] / "models"


def test_a_run_shows_its_seed_and_claims_no_proof(verify):
    run = verify("simulate", MODELS / "Deadlock.tla", "-p", "Exclusive", "--seed", 7)
    assert run.code == 0
    assert "--seed 7" in run.out
    assert "proves nothing: Exclusive" in run.out
    assert "holds" not in run.out


def test_the_seed_that_is_shown_repeats_the_run(verify):
    first = json.loads(verify("simulate", "carousel", "--steps", 30, "--json").out)
    again = json.loads(verify("simulate", "carousel", "--steps", 30, "--json", "--seed", first["seed"]).out)
    assert first == again
    assert (len(first["trace"]), first["results"]) == (31, [])


def test_seeds_differ():
    model = api.load("ewd840", n=8)
    first, same, other = (api.simulate(model, seed=seed, steps=10).trace for seed in (1, 1, 2))
    assert first == same != other


def test_a_violation_is_exit_1_with_its_trace(verify):
    run = verify("simulate", MODELS / "Constraint.tla", "-p", "Inside", "--json")
    assert (run.code, run.verdicts) == (1, {"Inside": "violated"})
    assert [state["state"]["x"] for state in run.results[0]["trace"]] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("file", "name", "verdict"),
    [
        ("Deadlock.tla", "deadlock", "violated"),
        ("Stuttering.tla", "Rises", "violated"),
        ("Stuttering.tla", "StartsHigh", "violated"),
        ("UndefinedStep.tla", "Natural", "error"),
        ("UndefinedProperty.tla", "Lookup", "error"),
        ("atomic.pml", "assertions", "violated"),
        ("bad_index.pml", "assertions", "violated"),
        ("invalid_end.pml", "deadlock", "violated"),
    ],
)
def test_each_kind_of_failure_ends_the_run(file, name, verdict):
    run = api.simulate(api.load(MODELS / file), [name], seed=0)
    assert [(result.name, result.verdict) for result in run.results] == [(name, verdict)]
    assert (run.exit_code, run.trace) == (1, run.results[0].trace)


def test_the_edge_of_a_constraint_is_no_deadlock():
    run = api.simulate(api.load(MODELS / "Constraint.tla"), ["deadlock", "Absurd"], seed=0)
    assert (run.exit_code, len(run.trace.states), run.checked, run.unchecked) == (0, 3, ["deadlock"], ["Absurd"])


def test_huge_choices_are_drawn_not_listed(write_tla):
    path = write_tla(
        "EXTENDS Naturals\nVARIABLE f\nInit == f \\in [1..2000 -> BOOLEAN]\nNext == f' \\in [1..2000 -> BOOLEAN]"
    )
    assert len(api.simulate(api.load(path), seed=0, steps=3).trace.states) == 4


def test_a_negative_length_is_bad_input(verify):
    assert verify("simulate", "ewd840", "--steps", -1).code == 2
