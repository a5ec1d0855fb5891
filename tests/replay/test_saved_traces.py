"""A saved trace is matched with a run of the model, or with the longest one that fits its beginning."""

import json
from pathlib import Path

import pytest

from verifier import api
from verifier.core.errors import InputError
from verifier.replay import guides, reading, search
from verifier.replay.outcome import Difference
from verifier.report.json_form import report_json

QUEUE = r"""
EXTENDS Naturals, Sequences
CONSTANTS Who, Most
VARIABLES n, seen, log
Init == n = 0 /\ seen = [w \in Who |-> {}] /\ log = <<>>
Put(w) == n < Most /\ n' = n + 1 /\ seen' = [seen EXCEPT ![w] = @ \cup {n}] /\ log' = Append(log, [by |-> w])
Clear == n = Most /\ n' = 0 /\ seen' = [w \in Who |-> {}] /\ log' = <<>>
Next == (\E w \in Who : Put(w)) \/ Clear
Spec == Init /\ [][Next]_<<n, seen, log>> /\ WF_n(Next)
Short == Len(log) < 2
Rests == <>[](n = 0)
Returns == []<>(n = 0)
Grows == [][n' > n]_n
Odd == <<TRUE, TRUE>>[n + 1]
Bounded == n < 1
"""
CONFIG = "SPECIFICATION Spec CONSTANTS Who = {a, b} Most = 2"
PROGRAM = """
byte n, got[2]; chan c = [1] of {byte};
proctype P(byte i) { c!i; n++ }
init { run P(1); run P(0);
  c?got[0]; c?got[1];
  assert(got[0] == 1) }
ltl few { []<>(n == 1) }
"""


def state(*writers):
    seen = [[w, {"#set": [{"#bigint": str(n)} for n, by in enumerate(writers) if by == w]}] for w in "ba"]
    return {"n": len(writers), "seen": {"#map": seen}, "log": [{"by": w} for w in writers]}


@pytest.fixture
def queue(write_tla):
    return api.load(write_tla(QUEUE, CONFIG))


@pytest.fixture
def replay(tmp_path):
    def run(model, states, *properties, **fields):
        document = {"states": states, **fields} if isinstance(states, list) else states
        (tmp_path / "t.json").write_text(json.dumps(document))
        return api.replay(model, tmp_path / "t.json", properties)

    return run


def verdicts(run):
    return {result.name: result.verdict for result in run.report.results}


def actions(run):
    return [each.step.action for each in run.trace.states[1:]]


def test_steps_get_their_actions_and_may_stutter(queue, replay):
    run = replay(queue, [state(), state("b"), state("b"), state("b", "a"), state()])
    assert (run.outcome, run.exit_code, verdicts(run), run.checked) == ("follows", 0, {}, ["deadlock"])
    assert actions(run) == ["Put(b)", "stuttering", "Put(a)", "Clear"]


def test_properties_fail_where_they_do(queue, replay):
    run = replay(queue, [state(), state("a"), state("a", "a"), state()], "Short", "Grows", "Odd", "Rests", "n < 3")
    assert verdicts(run) == {"Short": "violated", "Grows": "violated", "Odd": "error"}
    assert [len(result.trace.states) for result in run.report.results] == [3, 4, 3]
    assert (run.exit_code, run.checked, list(run.unchecked)) == (1, ["n < 3"], ["Rests"])


def test_a_lasso_refutes_only_if_it_is_fair(queue, replay):
    run = replay(queue, [state(), state("a"), state("a", "a")], "Rests", "Returns", loop=0)
    assert (verdicts(run), run.checked, run.trace.loop_step.action) == ({"Rests": "violated"}, ["Returns"], "Clear")
    run = replay(queue, [state(), state("a")], "Returns", loop=1)
    assert (run.outcome, verdicts(run)) == ("follows", {}) and "WF_n" in run.unchecked["Returns"]


def test_a_wrong_step_is_named_with_the_nearest(queue, replay):
    run = replay(queue, [state(), state("a"), state("a", "b") | {"log": [{"by": "a"}, {"by": "z"}]}, state()])
    assert (run.outcome, verdicts(run), actions(run)) == ("leaves", {"t.json": "violated"}, ["Put(a)"])
    assert (run.departure.state, run.departure.nearest.action) == (2, "Put(b)")
    assert run.departure.differences == [Difference("log[2].by", "b", '"z"')]


@pytest.mark.parametrize("wrong", [1, False, "0", [], {"#set": []}])
def test_a_wrong_start_is_named(queue, replay, wrong):
    run = replay(queue, [state() | {"n": wrong}])
    assert (run.outcome, run.departure.state, [each.place for each in run.departure.differences]) == (
        "leaves",
        0,
        ["n"],
    )


def test_a_loop_must_close(queue, replay):
    run = replay(queue, [state(), state("a")], loop=0)
    assert (run.outcome, run.departure.state, run.departure.closes_loop) == ("leaves", 0, True)


def test_a_constraint_does_not_end_a_run(write_tla, replay):
    model = api.load(write_tla(QUEUE, f"{CONFIG} CONSTRAINT Bounded"))
    assert verdicts(replay(model, [state(), state("a"), state("a", "b")], "Short")) == {"Short": "violated"}


def test_what_is_left_out_is_searched_for(queue, replay):
    last = {"seen": state("b", "a")["seen"], "log": [{"#unserializable": "?"}, {"by": "ModelValue_a"}]}
    run = replay(queue, [{"n": 0}, {"n": 1}, last])
    assert (run.outcome, actions(run)) == ("follows", ["Put(b)", "Put(a)"])
    assert replay(queue, [{"n": 0}, {"n": 1}, last | {"n": 1}]).departure.state == 2


def test_a_loop_is_repeated_until_what_is_left_out_recurs(write_tla, replay, monkeypatch):
    body = "EXTENDS Naturals\nVARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' = 1 - x /\\ y' = %s"
    run = replay(api.load(write_tla(body % "(y + 1) % 3")), [{"x": 0}, {"x": 1}], loop=0)
    assert (run.outcome, len(run.trace.states), run.trace.loop) == ("follows", 6, 0)
    monkeypatch.setattr(search, "MAX_DETOURS", 50)
    run = replay(api.load(write_tla(body % "y + 1")), [{"x": 0}, {"x": 1}], loop=0)
    assert (run.outcome, run.exit_code) == ("unknown", 3)


def test_steps_need_not_be_listed(write_tla, replay):
    body = r"""
    EXTENDS Integers
    VARIABLES x, y
    Init == x \in Nat /\ y = x
    Next == (x' \in Nat /\ y' = x) \/ \E k \in Nat : x' = x - 2 * k /\ y' = k
    """
    model, big = api.load(write_tla(body)), 10**30
    assert replay(model, [{"x": big}, {"x": 5}, {"x": -9, "y": 7}]).outcome == "follows"
    assert replay(model, [{"x": -1}]).outcome == "leaves"
    assert replay(model, [{"x": 5}, {"x": -9, "y": 6}]).outcome == "unknown"


def test_too_many_candidates_are_no_refusal(write_tla, replay, monkeypatch):
    monkeypatch.setattr(guides, "MAX_OPTIONS", 10)
    body = "EXTENDS Naturals\nVARIABLES x, y\nInit == x = 0 /\\ y \\in 1..99\nNext == x' = y /\\ y' = y"
    assert replay(api.load(write_tla(body)), [{"x": 0}, {"x": 50}]).outcome == "unknown"


@pytest.mark.parametrize("start", ['x = "a"', "x = A", r"x = CHOOSE v : v \notin {A}", "x = ToString(A)"])
def test_a_string_may_be_a_model_value_or_not(write_tla, replay, start):
    body = f"EXTENDS TLC\nCONSTANT A\nVARIABLE x\nInit == {start}\nNext == FALSE /\\ UNCHANGED x"
    model = api.load(write_tla(body, "INIT Init NEXT Next CONSTANT A = a"))
    assert verdicts(replay(model, report_json(api.check(model, engine="explicit")))) == {"deadlock": "violated"}


def test_the_habits_of_quint_and_apalache(queue, replay):
    states = [{"m::n": 0, "Most": 3, "__InLoop": False, "m": 1}, {"m::n": 1, "mbt::actionTaken": "Put"}]
    run = replay(queue, states, params=["Most"], loop=None)
    assert (run.outcome, actions(run)) == ("follows", ["Put(a)"])
    assert [warning.split(",")[0] for warning in run.report.warnings] == [
        "the model has no variable m",
        "the trace has Most = 3",
    ]


def test_tlcs_dump_has_arrays_for_sets(queue, replay):
    nodes = [
        [n + 1, {"n": n, "seen": {"a": [], "b": list(range(n))[::-1]}, "log": [{"by": "b"}] * n}] for n in range(3)
    ]
    edges = [[nodes[n], {"name": "Next"}, nodes[(n + 1) % 3]] for n in range(3)]
    run = replay(queue, {"counterexample": {"state": nodes[::-1], "action": edges}}, "Rests")
    assert (actions(run), verdicts(run)) == (["Put(b)", "Put(b)"], {"Rests": "violated"})
    assert replay(queue, [nodes[0][1]]).outcome == "leaves"


@pytest.mark.parametrize("name", ["assertions", "few"])
def test_a_programs_counterexample_outlives_moved_lines_but_not_a_repair(write_pml, replay, name):
    report = report_json(api.check(api.load(write_pml(PROGRAM)), engine="explicit"))
    moved = api.load(write_pml(PROGRAM.replace("proctype", "\n\nproctype"), "moved.pml"))
    run = replay(moved, report, name)
    assert (run.outcome, verdicts(run)) == ("follows", {name: "violated"})
    run = replay(api.load(write_pml(PROGRAM.replace("c!i", "c!i + 1"))), report, name)
    assert (run.outcome, run.departure.action) == ("leaves", "c!i")


def test_a_programs_arrays_are_compared_by_element(write_pml, replay):
    model = api.load(write_pml(PROGRAM))
    report = report_json(api.check(model, ["assertions"], engine="explicit"))
    report["results"][0]["trace"][1]["state"]["got"] = [0, 9]
    assert replay(model, report).departure.differences == [Difference("got[1]", "0", "9")]


def test_a_trace_of_the_first_release_replays():
    folder = Path(__file__).parents[1] / "proof/release-0.1"
    for trace in (folder / "saved", folder / "saved/traces/Quiet.itf.json"):
        assert verdicts(api.replay(api.load(folder / "Latch.tla"), trace)) == {"Quiet": "violated"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"states":\n [}', "t.json:2: this is not JSON"),
        ("[]", "neither an ITF trace"),
        ('{"states": []}', "no state"),
        ('{"states": [{"q": 1}]}', "none of the variables"),
        ('{"states": [{"n": 0}], "loop": 1}', "its loop starts at state 1"),
        ('{"states": [{"n": 0}, {"n": 0.5}]}', "state 1, n: 0.5 is not a value"),
        ('{"states": [{"n": {"#map": [[1, 2], [1, 3]]}}]}', "distinct keys"),
        ('{"states": [{"n": %s}]}' % ("[" * 300 + "]" * 300), "deeper than the limit of 200"),
        ("[" * 10**6, "deeper than the limit of 200"),
        ('{"states": [{"n": %s}]}' % ("9" * 5000), "too many digits"),
        (" " * (2**20 + 1), "larger than the limit of 1 MB"),
    ],
    ids=lambda each: each[:30],
)
def test_a_bad_file_is_refused(queue, tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(reading, "MAX_TRACE_BYTES", 2**20)
    (tmp_path / "t.json").write_text(text)
    with pytest.raises(InputError, match=message):
        api.replay(queue, tmp_path / "t.json")


@pytest.mark.parametrize(
    ("start", "step"), [(r"x \in RandomSubset(1, 1..1000)", "x' = x"), ("x = 0", "x' = RandomElement(1..1000)")]
)
def test_another_draw_is_no_departure(write_tla, replay, start, step):
    model = api.load(write_tla(f"EXTENDS Naturals, TLC, Randomization\nVARIABLE x\nInit == {start}\nNext == {step}"))
    assert replay(model, [{"x": 0}, {"x": 7}]).outcome == "unknown"


def test_the_level_counts_along_a_trace_and_a_postcondition_is_left_open(write_tla, replay):
    body = """
    EXTENDS Naturals, TLC
    VARIABLE x
    Init == x = 0
    Next == x' = x + TLCGet("level")
    Low == x < 3
    Done == TLCGet("stats").diameter = 9
    Shown == [half |-> x \\div 2]
    """
    model = api.load(write_tla(body, "INIT Init NEXT Next INVARIANT Low POSTCONDITION Done ALIAS Shown"))
    run = replay(model, [{"x": 0}, {"x": 1}, {"x": 3}])
    assert (verdicts(run), list(run.unchecked), run.report.notes) == ({"Low": "violated"}, ["Done"], [])
    assert replay(model, report_json(run.report)).outcome == "follows"


@pytest.mark.parametrize("record", ["", 'Plain == [tag |-> "Some", value |-> 0]'])
@pytest.mark.parametrize(("tag", "outcome"), [("Some", "follows"), ("Other", "leaves")])
def test_a_variant_is_saved_as_its_tag_and_its_value(write_tla, replay, record, tag, outcome):
    body = f"EXTENDS Option\nVARIABLE x\n{record}\nInit == x = {{None}}\nNext == x' = {{Some(Some(1))}}"
    inner = {"tag": tag, "value": {"#bigint": "1"}}
    saved = [{"tag": "None", "value": "U_OF_UNIT"}, {"tag": "Some", "value": inner}]
    assert replay(api.load(write_tla(body)), [{"x": {"#set": [each]}} for each in saved]).outcome.value == outcome


def test_a_record_that_looks_like_a_variant_is_still_a_record(write_tla, replay):
    body = 'EXTENDS Variants\nVARIABLE x\nInit == x = Variant("A", 1)\nNext == x\' = [tag |-> "B", value |-> 2]'
    saved = [{"x": {"tag": "A", "value": 1}}, {"x": {"tag": "B", "value": 2}}]
    assert replay(api.load(write_tla(body)), saved).outcome.value == "follows"
