"""What a step added and removed, as the terminal and Markdown show it."""

import json
import re
from io import StringIO
from random import Random

import pytest

from verifier import api
from verifier.core.differences import Verb, edits
from verifier.core.trace_filter import UNFILTERED
from verifier.report.json_form import report_json
from verifier.report.markdown import report_markdown
from verifier.report.page import Page
from verifier.report.plain import abridged, width_of
from verifier.report.steps import edit_text
from verifier.report.terminal import write_report
from verifier.report.wrapping import write_wrapped
from verifier.tla.display import shown
from verifier.tla.values import ModelValue, function

S = frozenset
PING, PONG = function({"to": 1, "kind": "ping"}), function({"to": 2, "kind": "pong"})


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (S({1, 2, 3}), S({2, 3, 4, 5}), ["v: removed 1", "v: added 4, 5"]),
        (S({"a"}), S({ModelValue("a")}), ['v: removed "a"', "v: added a"]),
        ((), function({PING: 1}), ['v: added [kind |-> "ping", to |-> 1] :> 1']),
        (
            function({PING: 1, PONG: 1}),
            function({PING: 2}),
            ['v: removed [kind |-> "pong", to |-> 2] :> 1', 'v[[kind |-> "ping", to |-> 1]] = 2'],
        ),
        (function({"a": S({1})}), function({"a": S(), "b": 0}), ["v: added b |-> 0", "v.a: removed 1"]),
        ((7, 8), function({2: 8}), ["v: removed 1 :> 7"]),
        ((1, 1), (1, 1, 1), ["v: added 1 at the end"]),
        ((1, 1, 1), (1, 1), ["v: removed 1 at the front"]),
        ((1, 2, 3), (1, 3), ["v: removed 2 at 2"]),
        ((1, 2, 3), (2, 3, 4), ["v: removed 1 at the front", "v: added 4 at the end"]),
        (tuple(range(900)), tuple(range(1, 901)), ["v: removed 0 at the front", "v: added 900 at the end"]),
        ((1, 2, 3, 4), (2, 3, 9, 4), ["v: removed 1 at the front", "v: added 9 at 3"]),
        (("a", "b"), ("b", "a"), ['v[1] = "b"', 'v[2] = "a"']),
        (((1,), ()), ((), (1,)), ["v[1]: removed 1", "v[2]: added 1"]),
        ((function({"q": (S(),)}),), (function({"q": (S({0}),)}),), ["v[1].q[1]: added 0"]),
        (S(), 0, ["v = 0"]),
    ],
)
def test_the_edits_between_two_values(before, after, expected):
    assert [edit_text(edit, UNFILTERED) for edit in edits("v", shown(before), shown(after))] == expected


def test_a_sequences_edits_lead_from_the_one_to_the_other():
    random = Random(1)
    for _ in range(2000):
        before, after = (tuple(random.choices(range(3), k=random.randrange(7))) for _ in "ab")
        found = list(edits("v", shown(before), shown(after)))
        removed = set()
        for edit in found:
            if edit.verb is Verb.REMOVED:
                ends = {"": 0, "at the front": 0, "at the end": len(before) - len(edit.items)}
                start = ends[edit.where] if edit.where in ends else int(edit.where.removeprefix("at ")) - 1
                removed.update(range(start, start + len(edit.items)))
        items = [item for index, item in enumerate(before) if index not in removed]
        stores = [(path[0], int(x), e.verb) for e in found for path, x in zip(e.paths, e.items, strict=False)]
        for index, item, verb in sorted(stores):
            items[index : index + (verb is Verb.REPLACED)] = [item]
        assert tuple(items) == after


def test_a_very_deep_value_is_compared():
    value = ()
    for _ in range(600):
        shown(value := (value,))
    (edit,) = edits("v", shown(value[0]), shown(value))
    assert edit.place == "v" + "[1]" * 41


def printed(report):
    write_report(report, file := StringIO())
    return file.getvalue()


def test_a_bag_shows_only_the_message_that_came_and_json_keeps_both_values(write_tla):
    body = """
        EXTENDS Naturals, Bags
        VARIABLES net, n
        Letter(i) == [from |-> "a distant node", number |-> i]
        Init == n = 0 /\\ net = SetToBag({Letter(i) : i \\in 1..30})
        Next == n = 0 /\\ n' = 1 /\\ net' = (net (-) SetToBag({Letter(15)})) (+) SetToBag({Letter(99)})
    """
    report = api.check(api.load(write_tla(body)), ["n = 0"], engine="explicit")
    text, markdown = printed(report), report_markdown(report)
    for verb, number in (("removed", 15), ("added", 99)):
        edit = f'net: {verb} [from |-> "a distant node", number |-> {number}] :> 1'
        assert f"* {edit}\n" in text and "`" + edit.replace("|", "\\|") + "`" in markdown
    assert max(map(len, text.splitlines())) <= 120
    change = report_json(report)["results"][0]["trace"][1]["changes"][0]
    assert (change["place"], change["before"].count(":>"), change["after"].count(":>")) == ("net", 30, 30)


def test_channels_and_structures_of_promela(write_pml):
    text = """
        typedef Row { byte cell[2] }; Row row[3]; chan c = [3] of { byte };
        init { c ! 5; c ! 9; c !! 7; c ? _; row[2].cell[1] = 4; assert(false) }
    """
    markdown = report_markdown(api.check(api.load(write_pml(text)), ["assertions"], engine="explicit"))
    changes = ["c: added 5", "c: added 9 at the end", "c: added 7 at 2", "c: removed 5 at the front"]
    assert re.findall(r"`([^`]*)` \|\n", markdown.partition("| changes |")[2]) == [*changes, "row[2].cell[1] = 4"]


def test_a_trace_that_leaves_the_model_shows_what_differs_in_a_set(write_tla, tmp_path):
    model = api.load(write_tla("VARIABLE s\nInit == s = {1, 2, 3}\nNext == s' = s \\ {1}"))
    states = [{"s": {"#set": members}} for members in ([1, 2, 3], [1, 3])]
    (file := tmp_path / "run.itf.json").write_text(json.dumps({"vars": ["s"], "states": states}))
    remarks = api.replay(model, file).trace.remarks
    assert {"* s: removed 2", "  s has 2 only in the model", "  s has 1 only in the trace"} < set(remarks)


def wrapped(text, width):
    page = Page(file := StringIO())
    page.width = width
    write_wrapped(page, text)
    page.flush()
    return file.getvalue().splitlines()


def test_a_value_wraps_between_its_outermost_parts():
    record = '[name |-> "x, y", seen |-> {1, 2}]'
    assert wrapped(f"{{{record}, {record}, {record}}}", 60) == [f"{{{record},", f"    {record},", f"    {record}}}"]


@pytest.mark.parametrize("text", ["x" * 500, "漢字, " * 90 + "e", "{" * 200 + "\x1b[2J 1, 2" * 40, '"a b, ' * 70 + "c"])
def test_wrapping_loses_nothing_and_fits(text):
    lines = wrapped(text, 40)
    assert max(map(width_of, lines)) <= 40
    assert "".join(lines).replace(" ", "") == text.replace(" ", "").replace("\x1b", "\\x1b")


def test_an_abridged_value_has_no_part_of_a_number():
    numbers = [str(n) for n in range(10_000, 10_200)]
    assert set(abridged(", ".join(numbers)).replace(",", "").split()) < {*numbers, "..."}
