"""Sweeps on this machine."""

import json
import os
import signal
import time
from pathlib import Path

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.errors import InputError
from verifier.core.limits import OUT_OF_MEMORY, OUT_OF_TIME, Budget, Limits
from verifier.core.outcomes import Outcome, Sweep
from verifier.core.results import Report, Result, Verdict
from verifier.sweep.local import run_locally


def test_the_table_and_the_smallest_failing_size(check, rising):
    run = check("Model.tla", "--n", "1..4").finish()
    assert run.returncode == 1
    assert run.out.count("Fails: Below") == 1
    assert "n = 1: bad input: Model.tla:4: ASSUME" in run.out
    assert "\nModel.tla:4:" in f"\n{run.err}"
    assert [" ".join(line.split()) for line in run.out.splitlines()[-7:]] == [
        "model n Below Natural deadlock",
        "Model.tla 1 bad input",
        "Model.tla 2 holds holds holds",
        "Model.tla 3 violated holds holds",
        "Model.tla 4 violated holds holds",
        "",
        "Smallest failing size of Below in Model.tla: n = 3 (but undecided at n = 1)",
    ]


def test_several_ranges_give_their_product(check, write_pml, tmp_path):
    model = write_pml("init { assert(N + M < 4) }")
    run = check("model.pml", "--n", "1..2", "--range", "M=2..3", "-p", "assertions", "--out", "saved").finish()
    assert [" ".join(line.split()) for line in run.out.splitlines()[-8:]] == [
        "model n M assertions",
        "model.pml 1 2 holds",
        "model.pml 1 3 violated",
        "model.pml 2 2 violated",
        "model.pml 2 3 violated",
        "",
        "Smallest failing size of assertions in model.pml, M = 2: n = 2",
        "Smallest failing size of assertions in model.pml, M = 3: n = 1",
    ]
    assert "model.pml, (n, M) = (1, 2): Checked by" in run.out
    assert sorted(os.listdir(tmp_path / "saved")) == ["model-1-2", "model-1-3", "model-2-2", "model-2-3"]
    found = api.sweep(model, ranges={"M": [3, 2], "N": [1]}, engine="explicit")
    assert [(x.size, x.others, x.exit_code) for x in found.outcomes] == [(2, {"N": 1}, 0), (3, {"N": 1}, 1)]


def test_both_languages_saved_in_a_subfolder_each(check, rising, write_pml, tmp_path):
    write_pml("init { assert(N < 4) }")
    run = check("Model.tla", "model.pml", "--range", "N=3..4", "--json", "--out", "saved").finish()
    assert json.loads(run.out)["smallest_failures"] == [
        {"model": "Model.tla", "property": "Below", "size": 3, "undecided": []},
        {"model": "model.pml", "property": "assertions", "size": 4, "undecided": []},
    ]
    for job, folder in zip(run.jobs, ["Model-3", "Model-4", "model.2-3", "model.2-4"], strict=True):
        assert (
            json.loads((tmp_path / "saved" / folder / "report.json").read_text())["results"] == job["report"]["results"]
        )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--n 5..2", "the smaller first"),
        ("--n 1..999999999999", "from 1 to 1000 jobs"),
        ("--range M=1..3 --range M=1..2", "two ranges"),
        ("--n 1..40 --range M=1..40", "from 1 to 1000 jobs"),
        ("--n 1..2 --range M=1..2 -D M=1", "given twice"),
        ("--range N=1..2 -D N=3", "given twice"),
    ],
)
def test_bad_ranges(check, words, message):
    run = check("ewd840", *words.split()).finish()
    assert (run.returncode, run.out) == (2, "")
    assert message in run.err


def test_an_empty_sweep_is_no_success():
    with pytest.raises(InputError):
        api.sweep("ewd840", [])


@pytest.mark.parametrize(
    ("endings", "code"),
    [
        ("holds", 0),
        ("holds unknown", 3),
        ("stopped", 3),
        ("unknown input", 2),
        ("input error", 1),
        ("violated fault", 4),
    ],
)
def test_exit_codes(endings, code):
    others = {"stopped": {}, "input": {"problem": InputError("")}, "fault": {"problem": Exception()}}
    outcomes = [
        Outcome("m", 1, **others[ending])
        if ending in others
        else Outcome("m", 1, Report("m", {}, [Result("p", Verdict(ending), "")]))
        for ending in endings.split()
    ]
    assert Sweep("n", outcomes).exit_code == code


def test_ctrl_c_keeps_what_was_decided(check, rising, watch):
    run = check("Model.tla", "--n", "100..102", "--jobs", 1, "--json")
    assert "n = 100" in run.stderr.readline()
    family = watch.family(run, 2)
    run.send_signal(signal.SIGINT)
    assert run.finish().returncode == 130
    assert run.verdicts[0] == ["violated", "holds", "holds"]
    assert [job.get("stopped") for job in run.jobs] == [None, "interrupted", "interrupted"]
    watch.gone(family)


def test_nothing_outlives_a_killed_sweep(check, rising, watch):
    run = check("Model.tla", "--n", "101..102", "--jobs", 2)
    family = watch.family(run, 4)
    run.kill()
    watch.gone(family)


def test_a_closed_pipe(check, rising):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        run = check("Model.tla", "--n", "2..2", stdout=pipe).finish()
    assert run.returncode == 141
    assert "cannot write the report" in run.err


def test_a_killed_job_keeps_its_verdicts_and_costs_no_other(rising, monkeypatch):
    def dying(model, on_event, **options):
        if model.parameters["N"] == "2":
            on_event(Result("Below", Verdict.HOLDS, "explicit"))
            os.kill(os.getpid(), signal.SIGKILL)
        return api.check(model, **options)

    monkeypatch.setattr("verifier.api.sweep_jobs.check", dying)
    killed, other = api.sweep(Path(rising), [3, 2], engine="explicit").outcomes
    assert list(killed.verdicts.values()) == ["holds", "unknown", "unknown"]
    assert "was killed" in killed.report.results[1].reason
    assert list(other.verdicts.values()) == ["violated", "holds", "holds"]


def stuck(*_):
    time.sleep(1000)


def test_the_timeout_ends_running_and_waiting_jobs(clock):
    ended = {}
    run_locally([clock.hang] * 3, Limits(AMPLE).budget(), 1, ended.__setitem__)
    assert [str(ended[place].problem) for place in range(3)] == [OUT_OF_TIME] * 3


def test_a_job_out_of_memory_costs_no_other():
    import psutil

    def hungry(*_):
        stuck(b"x" * 2**28)

    ended, limit = {}, psutil.Process().memory_info().rss / 2**30 + 0.15
    run_locally([hungry, lambda budget, cores, send: send(cores)], Budget(memory_gb=limit), 1, ended.__setitem__)
    assert str(ended[0].problem) == OUT_OF_MEMORY
    assert (ended[1].messages, ended[1].problem) == ([1], None)
