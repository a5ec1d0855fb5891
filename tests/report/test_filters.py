"""Long traces are summarised, and any trace can be filtered."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from io import StringIO

import pytest

from verifier import api
from verifier.api import TraceFilter
from verifier.core.errors import InputError
from verifier.core.results import Actor, Report, Result, Shown, StepDescription, Trace, TraceState, Verdict
from verifier.report.markdown import report_markdown
from verifier.report.terminal import write_report

POST = """
    chan box[2] = [1] of { byte }; chan hand = [0] of { byte }; byte got;
    active proctype Clerk() { byte n; n = 3; box[1] ! n; hand ! 8 }
    active proctype Reader() { byte n; box[1] ? n; hand ? got; assert(got == 0) }
"""


def counting(length, loop=None, has_actors=False):
    def step(n):
        actor = Actor("Up", int(n % 3 == 0)) if has_actors else None
        return StepDescription("Tick" if n % 3 else f"Tock({n % 2})", details=("on time",), actor=actor)

    states = [
        TraceState(step(n) if n else None, {"n": Shown(str(n), n), "slow": Shown(str(n // 100), n // 100)})
        for n in range(length + 1)
    ]
    trace = Trace(tuple(states), loop, None if loop is None else step(length + 1))
    return Report("M", {}, [Result("P", Verdict.VIOLATED, "bmc", trace=trace)])


def printed(report, show=None):
    write_report(report, file := StringIO(), show)
    return file.getvalue()


def numbers(text):
    return [int(number) for number in re.findall(r"(?m)^[ |]+([1-9]\d*) [ |]", text)]


@pytest.mark.parametrize(
    ("has_actors", "by"), [(False, "1,980 by Tick, 990 by Tock"), (True, "1,980 by Up(0), 990 by Up(1)")]
)
def test_a_long_run_is_summarised(has_actors, by):
    report = counting(3000, has_actors=has_actors)
    for text in (printed(report), report_markdown(report)):
        assert numbers(text) == [*range(1, 11), *range(2981, 3001)]
        assert f"2,970 steps are left out, from 11 to 2980: {by}" in text
    assert "--full-trace" in printed(report)
    assert numbers(printed(report, TraceFilter(full=True))) == list(range(1, 3001))


@pytest.mark.parametrize("has_actors", [False, True])
@pytest.mark.parametrize(("loop", "kept"), [(920, range(911, 1001)), (500, range(491, 511))])
def test_a_summary_keeps_the_loop(has_actors, loop, kept):
    text = printed(counting(1000, loop, has_actors))
    assert set(kept) <= set(numbers(text)) and len(numbers(text)) <= 101
    assert "loop starts here" in text and f"n{' = ' if has_actors else ': 1000 -> '}{loop}" in text.split("1000  ")[1]


def test_a_filter_comes_before_the_summary_and_keeps_the_loops_start():
    text = printed(counting(1000, 250), TraceFilter(variables="slow"))
    assert numbers(text) == list(range(100, 1001, 100))
    assert "The loop starts at state 250\n   300" in text and not re.search(r"\bn\b", text)


@pytest.mark.parametrize(
    ("name", "steps"), [("Tock", [3, 6, 9]), ("Tock(1)", [3, 9]), ("0", [6]), (["Tock(0)", "Tock( 1 )"], [3, 6, 9])]
)
def test_actions_by_name_or_argument(name, steps):
    report, show = counting(10), TraceFilter(name)
    assert numbers(printed(report, show)) == numbers(report_markdown(report, show=show)) == steps


def test_processes_variables_and_messages(write_pml):
    trace = api.check(api.load(write_pml(POST)), ["assertions"], engine="explicit").results[0].trace

    def actions(**fields):
        return [trace.steps[number].action for number in TraceFilter(**fields).steps(trace)]

    assert actions(processes="Reader") == ["box[1] ? n", "hand ! 8", "assert(got == 0)"] == actions(processes=[1])
    assert actions(messages=True) == ["box[1] ! n", "box[1] ? n", "hand ! 8"]
    assert actions(messages=True, processes="Clerk(0)") == ["box[1] ! n", "hand ! 8"]
    assert actions(variables="box") == ["box[1] ! n", "box[1] ? n"] == actions(variables="box[1]")
    assert actions(variables="n") == ["n = 3", "box[1] ? n"]
    assert actions(variables=["Clerk:n", "hand"]) == ["n = 3", "hand ! 8"]
    assert actions(variables="box[0]") == []


@pytest.mark.parametrize(
    ("show", "message"),
    [
        (TraceFilter("tik"), "no action `tik`; did you mean `Tick`"),
        (TraceFilter(variables="slwo"), "no variable `slwo`; did you mean `slow`"),
        (TraceFilter(variables="elsewhere"), "It has n, slow"),
        (TraceFilter(messages=True), "name the variable"),
    ],
)
def test_a_filter_that_names_nothing(show, message):
    report = counting(3)
    with pytest.raises(InputError, match=message):
        printed(report, show)
    with pytest.raises(InputError, match=message):
        report_markdown(report, show=show)
    assert "holds" in printed(replace(report, results=[Result("P", Verdict.HOLDS, "bdd")]), show)


def test_a_deadlock_is_no_process():
    trace = replace(
        counting(2, loop=2, has_actors=True).results[0].trace, loop_step=StepDescription("no process moves")
    )
    assert TraceFilter("x").within([trace])[1] == ["the trace has no process `x`. It has Up"]


def test_the_options_change_only_what_is_printed(write_pml, tmp_path):
    model = str(write_pml(POST))

    def verify(command, *words):
        words = [sys.executable, "-m", "verifier", command, model, *words, "-p", "assertions"]
        return subprocess.run(words, capture_output=True, text=True)

    def saved(folder):
        trace = json.loads((tmp_path / folder / "report.json").read_text())["results"][0]["trace"]
        return trace, (tmp_path / folder / "traces/assertions.itf.json").read_text()

    verify("check", "--engine", "explicit", "--out", tmp_path / "plain")
    done = verify(
        "check", "--engine", "explicit", "--out", tmp_path / "d", "--show-messages", "--show-process", "Raeder"
    )
    assert (done.returncode, numbers(done.stdout), saved("d")) == (1, [2, 3, 4], saved("plain"))
    assert "error: the trace has no process `Raeder`; did you mean `Reader`?" in done.stderr
    again = verify("replay", tmp_path / "d", "--show-variable", "got")
    assert (again.returncode, numbers(again.stdout), again.stderr) == (1, [4], "")
    assert numbers(verify("simulate", "--show-action", "Clerk", "--show-variable", "n").stdout) == [1]
