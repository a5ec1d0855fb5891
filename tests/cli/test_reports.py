"""Reports from made-up results."""

import io
import json
from pathlib import Path

import pytest

from verifier.core.errors import InputError
from verifier.core.results import (
    Change,
    Obligation,
    ObligationKind,
    Report,
    Result,
    Shown,
    Status,
    StepDescription,
    Trace,
    TraceState,
    Verdict,
)
from verifier.core.source import Location, Source
from verifier.report.json_form import report_json
from verifier.report.plain import abridged, error_text
from verifier.report.terminal import write_report

PLACE = Location(Source(Path("folder/M.tla"), ""), 7)


def trace(text="1", **fields):
    first = TraceState(None, {"x": Shown("0", 0), "y": Shown("FALSE", False)})
    step = StepDescription("Add(1)", PLACE, ("with j = 2",))
    return Trace(
        (first, TraceState(step, first.values | {"x": Shown(text, 1)}, (Change("x", "x", "0", text),))), **fields
    )


def step(action, conjunct, status=Status.PROVED, **fields):
    return Obligation(f"{action} preserves {conjunct}", ObligationKind.STEP, status, action, conjunct, **fields)


def printed(*results, notes=()):
    file = io.StringIO()
    write_report(Report("M.tla", {"N": "3"}, list(results), list(notes)), file)
    return file.getvalue()


def test_counterexample_to_induction():
    failure = trace(broken="Small", broken_at=PLACE)
    obligations = (
        step("Add", "TypeOK"),
        step("Add", "Small", Status.FAILED, counterexample=failure),
        step("Rest", "Small"),
    )
    assert printed(Result("Inv", Verdict.NOT_INDUCTIVE, "induction", k=1, trace=failure, obligations=obligations)) == (
        """\
M.tla with N = 3

not-inductive  Inv  (k = 1, induction, 0.00 s)
        Small    TypeOK
  Add   FAILED   ok
  Rest  ok       -
  3 obligations: 2 proved, 1 failed

  Counterexample to induction (Add preserves Small)
    State before (it may be unreachable)
      x = 0
      y = FALSE
    Step Add(1), with j = 2  M.tla:7
    * x: 0 -> 1
    Fails: Small  M.tla:7
"""
    )


def test_a_run_marks_only_what_changed():
    text = printed(Result("Live", Verdict.VIOLATED, "bmc", trace=trace(loop=0)))
    assert "Last state\n  * x = 1\n    y = FALSE\n" in text
    assert "Initial state  <- the loop starts here" in text


def test_an_error_before_any_state():
    assert "Fails: f[2]" in printed(Result("Inv", Verdict.ERROR, "bmc", trace=Trace((), broken="f[2]")))


def test_an_unknown_result_shows_its_failed_obligation_and_every_reason():
    obligations = (
        step("A", "P", Status.FAILED, counterexample=trace()),
        step("B", "P", Status.UNKNOWN, reason="too hard"),
    )
    text = printed(Result("P", Verdict.UNKNOWN, "induction", reason="it fails", obligations=obligations))
    assert "* x: 0 -> 1" in text
    assert "B preserves P: too hard" in text


def test_what_a_verdict_rests_on_is_in_both_reports():
    result = Result("P", Verdict.HOLDS, "e", restricted_by=("Bound",), inferred_types=("x > 0",), checked_by="a peer")
    document = json.dumps(report_json(Report("M", {}, [result])))
    for fact in ("Bound", "x > 0", "a peer"):
        assert fact in printed(result)
        assert fact in document


@pytest.mark.parametrize(
    ("text", "shown"),
    [("[red]a[/red]:smile:", "[red]a[/red]:smile:"), ("\x1b[2J\r\x9b", r"\x1b[2J\r\x9b"), ("é\u202e", r"é\u202e")],
)
def test_model_text_stays_text(text, shown):
    result = Result(
        text, Verdict.VIOLATED, "bmc", reason=text, trace=trace(text, broken=text), obligations=(step(text, text),)
    )
    page = printed(result, notes=[text])
    assert page.count(shown) == 8
    assert page.replace("\n", "").isprintable()
    assert error_text(InputError(text, Location(Source(Path("M"), text), 1))).count(shown) == 2


def test_a_large_table_keeps_its_failures():
    obligations = [
        step(f"A{row}", f"a conjunct with a long name, {column}") for row in range(99) for column in range(30)
    ]
    obligations.append(step("Odd", obligations[0].conjunct, Status.FAILED))
    lines = printed(Result("Inv", Verdict.NOT_INDUCTIVE, "induction", obligations=tuple(obligations))).splitlines()
    assert any(line.split()[:2] == ["Odd", "FAILED"] for line in lines)
    assert len(lines) < 50
    assert max(map(len, lines)) <= 120


def test_long_values_keep_the_entries_that_differ():
    function = "(" + " @@ ".join(f"{key} :> {10 if key == 500 else 1}" for key in range(1000)) + ")"
    assert abridged(function) == (
        "(0 :> 1 @@ ...same... @@ 499 :> 1 @@ 500 :> 10 @@ 501 :> 1 @@ ...same... @@ 999 :> 1)"
    )
    assert abridged("<<" + "1, " * 200 + "10>>") == "<<1 (200 times), 10>>"
    assert len(abridged(str(list(range(1000))))) < 700


def test_json_keeps_zeros_and_the_first_states_null_action():
    [result] = report_json(Report("M", {}, [Result("P", Verdict.VIOLATED, "bmc", depth=0, trace=trace(loop=0))]))[
        "results"
    ]
    assert (result["depth"], result["loop"], result["seconds"]) == (0, 0, 0)
    assert result["trace"][0] == {"action": None, "state": {"x": 0, "y": False}}
    assert (result["trace"][1]["action"], result["trace"][1]["location"]) == ("Add(1)", "M.tla:7")


def test_the_caret_is_under_the_place():
    source = Source(Path("M.tla"), 'first\n\t"漢" = oops + 1')
    assert error_text(InputError("unknown name", Location(source, 2, 8, 2, 12))).splitlines() == [
        "M.tla:2:8: error: unknown name",
        '    2 |  "漢" = oops + 1',
        "      |         ^^^^",
    ]
