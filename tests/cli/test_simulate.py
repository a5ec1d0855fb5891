"""`verify simulate`."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest

from verifier import api
from verifier.engines.enumeration.program import compiled
from verifier.engines.simulation import batches
from verifier.kernel import threads
from verifier.kernel.machine_code import code_of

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


# Many runs

RARE = """
    EXTENDS Naturals
    VARIABLES x, noise
    Init == x = 0 /\\ noise = {}
    Next == \\/ \\E step \\in 1..12 : x' = (IF step = x + 1 THEN step ELSE 0) /\\ UNCHANGED noise
            \\/ \\E n \\in 1..6 : noise' = noise \\cup {<<n, x>>} /\\ UNCHANGED x
    Low == x < 5
    Bounded == x < 13
"""


def test_many_runs_find_what_one_misses_and_shorten_it(write_tla):
    model = api.load(write_tla(RARE))
    assert not api.simulate(model, ["Low"], seed=0).failed
    run = api.simulate(model, ["Low"], seed=0, runs=10**30)
    assert [(result.name, result.verdict) for result in run.results] == [("Low", "violated")]
    assert run.effort.runs > 1
    assert len(run.trace.states) < 10


@pytest.mark.parametrize("name", ["Low", "Bounded"])
def test_many_runs_do_not_depend_on_the_cores(write_tla, name):
    model = api.load(write_tla(RARE))
    one, three = (api.simulate(model, [name], 3, 40, api.Limits(jobs=jobs), runs=20_000) for jobs in (1, 3))
    assert (one.trace, one.effort, one.failed) == (three.trace, three.effort, name == "Low")


def test_many_runs_are_counted_and_one_is_shown(verify, write_tla):
    command = ["simulate", write_tla(RARE), "-p", "Bounded", "--runs", 500, "--steps", 7]
    report = json.loads(verify(*command, "--json").out)
    assert (report["runs"], report["steps"], report["stopped"], len(report["trace"])) == (500, 3500, None, 8)
    run = verify(*command)
    assert run.code == 0
    assert "Took 500 runs and 3500 steps" in run.out
    assert "No failure on these runs, which proves nothing: Bounded" in run.out
    assert "runs" not in json.loads(verify(*command[:4], "--json").out)


@pytest.mark.parametrize(
    ("file", "name", "verdict"),
    [
        ("Deadlock.tla", "deadlock", "violated"),
        ("Constraint.tla", "Inside", "violated"),
        ("Stuttering.tla", "Rises", "violated"),
        ("Stuttering.tla", "StartsHigh", "violated"),
        ("UndefinedStep.tla", "Natural", "error"),
        ("UndefinedProperty.tla", "Lookup", "error"),
        ("atomic.pml", "assertions", "violated"),
        ("bad_index.pml", "assertions", "violated"),
        ("invalid_end.pml", "deadlock", "violated"),
    ],
)
def test_each_kind_of_failure_ends_many_runs(file, name, verdict):
    run = api.simulate(api.load(MODELS / file), [name], seed=0, runs=200)
    assert [(result.name, result.verdict) for result in run.results] == [(name, verdict)]
    assert (run.exit_code, run.trace) == (1, run.results[0].trace)


@pytest.mark.parametrize(
    ("definitions", "runs", "has_failed"),
    [
        ("Init == x \\in {}\nNext == x' = x", 0, False),
        ("Init == x \\in {1 \\div n : n \\in 0..1}\nNext == x' = x", 1, True),
        ("Init == x = 0\nNext == x' = 1 \\div x", 1, True),
        ("Init == x \\in [1..200 -> BOOLEAN]\nNext == x' = [x EXCEPT ![1] = ~@]", 30, False),
    ],
    ids=["no start", "undefined start", "undefined step", "huge Init"],
)
def test_many_runs_of_a_model_without_properties(write_tla, definitions, runs, has_failed):
    path = write_tla(f"EXTENDS Naturals\nVARIABLE x\n{definitions}", "INIT Init\nNEXT Next\nCHECK_DEADLOCK FALSE")
    run = api.simulate(api.load(path), seed=0, steps=5, runs=30)
    assert (run.effort.runs, run.failed) == (runs, has_failed)


def test_the_interpreter_takes_the_steps_that_machine_code_cannot(write_tla, monkeypatch):
    def failing(job, engine, merging):
        with compiled(job, engine, merging) as program:
            program.rules.successors = code_of(threads.give_up)
            yield program

    monkeypatch.setattr(batches, "compiled", contextmanager(failing))
    model = api.load(write_tla("EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1\nSmall == x < 9"))
    assert api.simulate(model, ["Small"], steps=8, runs=20).effort == (20, 160, None)
    assert len(api.simulate(model, ["Small"], steps=9, runs=20).results[0].trace.states) == 10


def test_states_may_widen_during_a_run(write_pml):
    model = write_pml(
        "byte born;\nproctype P() { int a, b, c; end: false }\n"
        "init { end: do :: born < 40 -> run P(); born++; assert(born < 40) od }"
    )
    run = api.simulate(api.load(model), ["assertions"], seed=0, steps=500, runs=3)
    assert [result.verdict for result in run.results] == ["violated"]


@pytest.mark.parametrize("runs", [0, -3, "many"])
def test_a_bad_number_of_runs_is_bad_input(verify, runs):
    assert verify("simulate", "ewd840", "--runs", runs).code == 2


@pytest.mark.parametrize("seed", range(4))
def test_an_undefined_way_to_start_is_an_error_whichever_way_is_chosen(write_tla, seed):
    model = api.load(write_tla('EXTENDS Naturals\nVARIABLE x\nInit == x > 0 \\/ x = "a"\nNext == FALSE /\\ x\' = x'))
    results = api.simulate(model, ["deadlock"], seed=seed).results
    assert [(result.verdict, result.reason) for result in results] == [
        ("error", "x is read before it is given a value")
    ]
