"""The HTML report shows every change unfolded, and filters its traces."""

import pytest

from verifier.core.results import Actor, Message, Report, Result, StepDescription, Trace, TraceState, Verdict
from verifier.report.saving import save_report
from verifier.tla.display import shown
from verifier.tla.values import function

AWKWARD = "<img src=x>😀\x1b"


def saved(folder, *steps, loop=None):
    states = tuple(TraceState(step, {name: shown(value) for name, value in values.items()}) for step, values in steps)
    trace = Trace(states, loop, None if loop is None else StepDescription("Reset"))
    save_report(Report("M", {}, [Result("P", Verdict.VIOLATED, "bmc", trace=trace)]), folder)
    return folder


@pytest.fixture(scope="module")
def actions(tmp_path_factory):
    free = frozenset(range(300))
    first = {"free": free, "mail": function({AWKWARD: (1, 2, 3)}), "n": 0}
    second = first | {"free": free - {150}, "mail": function({AWKWARD: (2, 3, 4), "new": ()})}
    steps = [
        ("Take(1)", second),
        ("Tick", second | {"n": 1}),
        ("Take(2)", second | {"n": 1, "free": free - {150, 151}}),
    ]
    steps = [(StepDescription(action), values) for action, values in steps]
    return saved(tmp_path_factory.mktemp("actions"), (None, first), *steps, loop=0)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_changes_are_unfolded_and_filters_choose_steps_and_variables(show, width, actions):
    page = show(actions, width)
    press(page, "Next")
    key = '"<img src=x>😀\\x1b"'
    assert page.locator(".edits li").all_inner_texts() == [
        "removed 150",
        'added "new" :> <<>>',
        f"mail[{key}]: removed 1 at the front",
        f"mail[{key}]: added 4 at the end",
    ]
    assert page.locator(".state mark").all_inner_texts() == ["4", '"new" :> <<>>']
    assert page.locator(".state td button").count() == 1 and page.locator("img").count() == 0

    def listed():
        return [text.split()[0] for text in page.locator(".steps .step code").all_inner_texts()]

    page.click(".filters summary")
    page.get_by_label("Take", exact=True).check()
    assert listed() == ["0", "1", "3"]
    page.get_by_label("2", exact=True).check()
    assert listed() == ["0", "3"] and "1 of 4 steps: Take, 2" in page.inner_text(".filters summary")
    press(page, "Show all")
    page.get_by_label("free", exact=True).check()
    assert listed() == ["0", "1", "3", "back"]
    press(page, "Last")
    assert page.locator(".state th").all_inner_texts() == ["free"]
    assert page.locator(".state mark").all_inner_texts() == ["150", "151"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_chart_is_filtered_by_process_and_to_messages(show, tmp_path):
    left, right = Actor("Left", 0), Actor(AWKWARD, 1)
    steps = [
        StepDescription("x++", actor=left),
        StepDescription("c ! 1", actor=left, message=Message("c", ("1",), left, right)),
        StepDescription("x++", actor=right),
        StepDescription("x++", actor=left),
    ]
    page = show(saved(tmp_path, *((step, {"x": n}) for n, step in enumerate([None, *steps]))))

    def rows():
        return page.locator(".chart text.number").all_text_contents()

    page.click(".filters summary")
    page.get_by_label("<img src=x>").check()
    assert rows() == ["0", "2", "3"]
    page.get_by_label("sends and receives").check()
    assert rows() == ["0", "2"] and page.locator("img").count() == 0
