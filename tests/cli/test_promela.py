"""Promela files on the command line."""

import subprocess
import sys

import pytest

COUNTER = """
#define N 2
byte x;
active proctype Count() {
    do
    :: x < N -> x++; assert(x < 3)
    :: else -> break
    od
}
"""


@pytest.mark.parametrize(
    ("file", "named"), [("m.PML", "m.PML"), ("m.prom", "m.prom"), ("m.spin", "m"), ("modèle 1.Pr", "modèle 1.Pr")]
)
def test_ways_to_name_a_file(verify, write_pml, file, named):
    write_pml(COUNTER, file)
    run = verify("bmc", named, "--depth", 10, "--json")
    assert (run.code, run.verdicts) == (0, {"assertions": "bounded", "deadlock": "bounded"})


def test_a_name_that_fits_both_languages_is_refused(verify, write_pml, write_tla):
    write_pml(COUNTER, "Model.pml")
    write_tla("")
    run = verify("bmc", "Model")
    assert run.code == 2
    assert "Model.pml or Model.tla" in run.err


@pytest.mark.parametrize("option", [("--n", "3"), ("-DN=3",)])
def test_a_macro_wins_over_the_file(verify, write_pml, option):
    run = verify("bmc", write_pml(COUNTER), *option, "--depth", 10, "--json")
    assert (run.code, run.verdicts) == (1, {"assertions": "violated", "deadlock": "bounded"})


def test_includes_are_found_in_other_folders(verify, write_pml):
    write_pml(COUNTER, "library/counter.h")
    assert verify("bmc", write_pml('#include "counter.h"'), "-I", "library", "--depth", 2).code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--config model.cfg", "--config is for TLA+"),
        ("--spec Spec", "--spec is for TLA+"),
        ("-D ABSENT=1", "ABSENT"),
        ("-p asertions", "asertions"),
    ],
)
def test_bad_options(verify, write_pml, words, message):
    run = verify("bmc", write_pml(COUNTER), *words.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err


@pytest.mark.parametrize(("new", "cause"), [("y++", "y"), ("x = )", ")"), ("c_code { now.x++; }", "c_code")])
def test_a_bad_model_gets_its_own_line(verify, write_pml, new, cause):
    run = verify("bmc", write_pml(COUNTER.replace("x++", new)))
    heading, *_, source_line, _ = run.err.splitlines()
    assert run.code == 2
    assert "model.pml:5:" in heading
    assert cause in heading.partition("error:")[2]
    assert new in source_line


def test_a_deadlock_says_where_each_process_is_stuck(verify, write_pml):
    model = """
        mtype = { ping, pong };
        chan link = [1] of { mtype };
        active proctype Asker() { link ! ping;
            link ? pong }
        active proctype Deaf() { link ? pong }
    """
    run = verify("bmc", write_pml(model), "-p", "deadlock")
    assert run.code == 1
    for word in ["Asker", "Deaf", "ping", "model.pml:4", "model.pml:5"]:
        assert word in run.out


def test_a_run_that_ends_repeats_its_last_state(verify, write_pml):
    model = write_pml(COUNTER + "ltl settles { <> [] (x == 2) }\nltl overshoots { <> (x == 3) }")
    run = verify("bmc", model, "-p", "settles", "-p", "overshoots", "--depth", 10, "--json")
    assert run.verdicts == {"settles": "bounded", "overshoots": "violated"}
    lasso = run.results[1]
    assert lasso["trace"][lasso["loop"]]["state"]["x"] == 2


@pytest.mark.parametrize(("model", "other"), [("carousel", "verifier.tla"), ("ewd840", "verifier.promela")])
def test_one_language_does_not_import_the_other(model, other):
    program = f"import sys; from verifier.api import load; load({model!r}); print(*sys.modules)"
    assert other not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
