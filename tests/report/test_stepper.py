"""The chart and the stepper, in headless browsers."""

from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import combinations

import pytest

from benchmarks.reports import action, exchange, matrix_of, run_of
from verifier import api
from verifier.core.results import Obligation, ObligationKind, Report, Result, Shown, Status, Trace, Verdict
from verifier.report.saving import save_report

HANDSHAKES = """
    chan wire = [0] of { byte }; byte total
    active proctype Left() { wire ! 5; wire ! 6; wire ! 7; wire ! 8 }
    active proctype Right() { byte first; wire ? first; wire ? total; wire ? _; wire ? first; assert(false) }
"""
ROUND = """
    EXTENDS Naturals
    VARIABLE hand
    Spec == hand = 0 /\\ [][hand' = (hand + 1) % 3]_hand /\\ WF_hand(hand' = (hand + 1) % 3)
    Rests == <>[](hand = 0)
"""
BOXES = """parts => parts.map(part => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return { left, right, top, bottom, middle: (left + right) / 2, text: part.textContent };
})"""
# Whether the part is in the window, and nothing hides its top left corner or its middle.
IS_SEEN = """part => {
    const { left, top, width, height } = part.getBoundingClientRect();
    const pane = part.closest(".tiles, .state");
    const points = [[left + 2, top + 2], [left + width / 2, top + height / 2]];
    return points.every(point => pane.contains(document.elementFromPoint(...point)));
}"""
BROKEN_WORDS = """() => {
    const [walker, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/\\w{2,}/g)) {
            if (walker.currentNode.parentNode.tagName === "SCRIPT") break;
            const range = new Range();
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


def boxes(page, selector):
    return page.eval_on_selector_all(selector, BOXES)


def overlap(a, b):
    return all(
        min(a[end], b[end]) - max(a[start], b[start]) > 1 for start, end in [("left", "right"), ("top", "bottom")]
    )


def overlaps(page, selector):
    return [(a["text"], b["text"]) for a, b in combinations(boxes(page, selector), 2) if overlap(a, b)]


def fits(page, selector):
    return page.eval_on_selector(selector, "pane => pane.scrollWidth <= pane.clientWidth")


def is_seen(page, selector):
    return page.eval_on_selector(selector, IS_SEEN)


def printed_words(page):
    # A4. Playwright hands Firefox inches where it expects centimetres.
    unit = "in" if page.context.browser.browser_type.name == "firefox" else "cm"
    paper = pytest.importorskip("pypdf").PdfReader(BytesIO(page.pdf(width=f"21{unit}", height=f"29.7{unit}")))
    return {word for sheet in paper.pages for word in sheet.extract_text().split()}


def wait_for_step(page, step):
    page.wait_for_selector(f"output:text-matches('^Step {step} of')")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """`saved(name)` is the folder of a report, which is made once."""
    root = tmp_path_factory.mktemp("reports")

    (root / "wire.pml").write_text(HANDSHAKES)
    makers = {
        "handshakes": lambda: api.check(api.load(root / "wire.pml"), ["assertions"], "explicit"),
        "crashes": lambda: api.bmc(
            api.load("carousel", n=2, variant="two-crashes"), ["client_Committed_P0_involved"], depth=12
        ),
        "refinement": lambda: api.refine(api.load("ewd840", n=3, variant="no-fairness"), "TD!Spec"),
        "list": lambda: run_of(1500, action, variables=2),
        "chart": lambda: run_of(1500, exchange, variables=2),
    }

    def folder(name):
        if not (root / name).exists():
            save_report(makers[name](), root / name)
        return root / name

    return folder


def test_a_rendezvous_stores_on_the_receiver_and_covers_no_label(show, saved, width):
    page = show(saved("handshakes"), width)
    receiver = boxes(page, ".heads g")[1]["middle"]
    stores = boxes(page, ".store")
    assert [store["text"] for store in stores] == ["first = 5", "total = 6", "first = 8"]
    assert all(abs(store["middle"] - receiver) < 2 for store in stores)
    assert overlaps(page, ".arrow text, .arrow polygon, .store, .failure") == []
    assert page.locator(".dropped text").all_text_contents() == ["wire ! 7", "discarded"]
    page.click("text=wire ! 7 discarded by Right(1)")
    assert "wire ! 7" in page.inner_text(".state")


def test_the_chart_fits_and_a_lost_message_leads_to_its_step(show, saved, width):
    page = show(saved("crashes"), width)
    assert fits(page, ".chart") and fits(page, "html")
    assert overlaps(page, ".heads g") == overlaps(page, ".arrow text, .store, .failure, .statement") == []
    assert page.evaluate(BROKEN_WORDS) == []
    assert page.locator(".dropped text", has_text="decision[0] ! true discarded").count() == 2
    page.locator(".lost", has_text="discarded by Crash").last.click()
    assert "decision[0] ? _" in page.inner_text(".state")
    assert is_seen(page, ".row.current") and is_seen(page, ".changed")


def test_the_chart_is_redrawn_on_resize(show, saved):
    page = show(saved("crashes"), 1920, "#trace-1-step-60")
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_selector(".heads[width^='3']")
    assert fits(page, ".chart") and page.inner_text("output").startswith("Step 60 ")


def test_a_chart_that_cannot_fit_scrolls_to_the_moving_process(show):
    page = show(run_of(60, partial(exchange, processes=30)), 390, "#trace-1-step-57")
    assert not fits(page, ".chart") and is_seen(page, ".arrow.current circle")


@pytest.mark.parametrize(("kind", "row"), [("list", ".step"), ("chart", ".row")])
def test_a_long_run_draws_what_is_in_view_and_a_link_scrolls_to_its_step(show, saved, width, kind, row):
    page = show(saved(kind), width, "#trace-1-step-1234")
    assert page.get_attribute(f"{row}.current", "data-steps") == "1234" and is_seen(page, f"{row}.current")
    page.eval_on_selector(".tiles", "tiles => tiles.parentNode.scrollTop = 0")
    page.click(f"{row}[data-steps='3']")
    wait_for_step(page, 3)
    assert page.locator(row).count() <= 100


def test_a_link_past_the_end_goes_to_the_last_step(show, saved):
    assert show(saved("list"), link="#trace-1-step-9999").inner_text("output") == "Step 1500 of 1500"
    assert show(saved("list"), link="#trace-7-step-5").inner_text("output") == "Step 0 of 1500"


def test_the_changed_values_are_in_view(show, width):
    result = run_of(1, action, variables=60).results[0]
    first, second = result.trace.states
    second = replace(second, values=second.values | {"counter59": Shown("7", 7)})
    page = show(Report("M", {}, [replace(result, trace=Trace((first, second)))]), width)
    page.eval_on_selector(".state", "pane => pane.scrollTop = 300")
    page.press(".steps", "End")
    assert all(is_seen(page, part) for part in [".state p", ".changed >> text=counter1", ".changed >> text=counter59"])


def test_the_buttons_of_a_dialog_stay_under_the_mouse(show, width):
    trace = run_of(1, action, variables=1).results[0].trace
    large = replace(trace.states[0], values={f"entry{n}": Shown("1", 1) for n in range(60)})
    trace = replace(trace, states=(large, trace.states[1]))
    failed = Obligation("A preserves C", ObligationKind.STEP, Status.FAILED, "A", "C", counterexample=trace)
    page = show(Report("M", {}, [Result("C", Verdict.NOT_INDUCTIVE, "induction", obligations=(failed,))]), width)
    page.click(".matrix .failed")
    for button in ["Previous", "Next"]:  # the state grows, and shrinks again
        page.eval_on_selector("dialog", "dialog => dialog.scrollTop = dialog.scrollHeight")
        page.hover(f"dialog >> text={button}")
        before = boxes(page, "dialog .stepper button")[:4]
        page.click(f"dialog >> text={button}")
        assert boxes(page, "dialog .stepper button")[:4] == before


def test_back_and_forward_keep_the_controls_and_the_page_in_agreement(show, saved):
    page = show(saved("crashes"))

    def seen():
        controls = page.input_value(".stepper [type=range]"), page.is_checked("text=Show local steps")
        return *controls, page.inner_text("output"), page.inner_text(".state"), page.locator(".row").count()

    page.check("text=Show local steps")
    page.click("text=Next")
    first = seen()
    page.locator(".lost").first.click()
    second = seen()
    for move, expected in [("back", first), ("forward", second)]:
        page.evaluate(f"history.{move}()")
        wait_for_step(page, expected[0])
        assert seen() == expected
    page.wait_for_url(f"**/report.html#trace-1-step-{second[0]}")
    page.goto((saved("handshakes") / "report.html").as_uri())
    page.go_back()
    assert seen() == second != first


def test_a_closing_step_lists_its_changes(show, write_tla):
    page = show(api.check(api.load(write_tla(ROUND, "SPECIFICATION Spec PROPERTY Rests")), ["Rests"], "explicit"))
    assert "hand" in page.inner_text(".loop-end .quiet")


def test_a_refinement_stacks_where_it_is_narrow_and_breaks_no_name(show, saved, width):
    page = show(saved("refinement"), width)
    concrete, abstract = boxes(page, ".sides > div")
    assert "tpos" in concrete["text"] and "terminationDetected" in abstract["text"]
    assert (abstract["top"] >= concrete["bottom"]) == (width == 390)
    assert page.evaluate(BROKEN_WORDS) == [] and fits(page, "html")
    page.press(".steps", "End")
    assert page.get_attribute(".loop-end", "aria-selected") == "true"
    assert "Back to state" in page.inner_text(".state")


@pytest.mark.parametrize(("describe", "last"), [(action, "Tick(220)"), (partial(exchange, processes=30), "Node(29)")])
def test_every_step_and_the_whole_state_are_printed(show, describe, last):
    words = printed_words(show(run_of(220, describe, variables=60), 390))
    assert {last, *map(str, range(221)), *(f"counter{n}" for n in range(60))} <= words


def test_a_wide_matrix_is_shrunk_to_the_paper(show):
    assert {f"Conjunct{n}" for n in range(25)} <= printed_words(show(matrix_of(25)))
