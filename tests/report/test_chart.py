import pytest

from verifier import api
from verifier.report.chart import arrows_of


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("c!1; c!1; c?x", [(1, 3, "received"), (2, None, "still in the channel")]),
        ("c!1; c!2; c??2; c?_", [(1, 4, "discarded"), (2, 3, "received")]),
        ("c!!2; c!!1; c?x; c?x", [(1, 4, "received"), (2, 3, "received")]),
        ("c!1; c?<x>; c?x", [(1, 3, "received"), (1, 2, "read, and left in the channel")]),
    ],
)
def test_a_receive_is_paired_with_its_send(write_pml, body, expected):
    model = api.load(write_pml(f"chan c = [2] of {{ byte }}; active proctype P() {{ byte x; {body}; assert(false) }}"))
    arrows = arrows_of(api.simulate(model, ["assertions"], seed=1).trace)
    assert [(arrow.sent, arrow.taken, arrow.fate) for arrow in arrows] == expected


def test_a_message_that_a_loop_leaves_alone_is_never_received(write_pml):
    text = """
        chan c = [1] of { byte }; chan r = [0] of { byte }; bool done
        active proctype P() { c!7; do :: r!1 od }
        active proctype Q() { do :: r?_ od }
        ltl ends { <> done }
    """
    first, *others = arrows_of(api.check(api.load(write_pml(text)), ["ends"], "explicit").results[0].trace)
    assert first.fate == "never received"
    assert {arrow.fate for arrow in others} == {"discarded"}
    assert {(str(arrow.receiver), arrow.taken - arrow.sent) for arrow in others} == {("Q(1)", 0)}


@pytest.mark.parametrize(("receive", "fate"), [("_, _", "discarded"), ("_, x", "received"), ("0, _", "received")])
def test_a_rendezvous_is_discarded_if_no_field_is_stored_or_matched(write_pml, receive, fate):
    text = f"""
        chan c = [0] of {{ byte, byte }}
        active proctype P() {{ c!0, 2 }}
        active proctype Q() {{ byte x; c?{receive}; assert(false) }}
    """
    trace = api.simulate(api.load(write_pml(text)), ["assertions"], seed=1).trace
    assert [arrow.fate for arrow in arrows_of(trace)] == [fate]
    assert trace.steps[1].details[0].endswith("which discards it") == (fate == "discarded")


@pytest.mark.parametrize(("alias", "expected"), [("", ("x", "2", "0")), ("ALIAS Doubled", ("twice", "4", "0"))])
def test_a_lasso_knows_what_its_closing_step_changes(write_tla, alias, expected):
    body = """
        EXTENDS Naturals
        VARIABLE x
        Spec == x = 0 /\\ [][x' = (x + 1) % 3]_x /\\ WF_x(x' = (x + 1) % 3)
        Rests == <>[](x = 0)
        Doubled == [twice |-> 2 * x]
    """
    model = api.load(write_tla(body, f"SPECIFICATION Spec PROPERTY Rests {alias}"))
    trace = api.check(model, ["Rests"], "explicit").results[0].trace
    assert [(change.place, change.before, change.after) for change in trace.loop_changes] == [expected]
