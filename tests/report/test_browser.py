"""The HTML report in headless browsers."""

from verifier import api
from verifier.core.results import (
    Obligation,
    ObligationKind,
    Report,
    Result,
    Status,
    StepDescription,
    Trace,
    TraceState,
    Verdict,
)
from verifier.tla.display import shown
from verifier.tla.values import FALSE, TRUE, function


def test_markup_stays_text_and_every_caveat_is_shown(show, marked_up, markup):
    page = show(marked_up)
    assert page.inner_text("h1") == markup
    for caveat in ["restriction", "type", "no certificate: why", "assumption", "note", "warning"]:
        assert f"{caveat} {markup}" in page.inner_text("main")
    page.click(".matrix button")
    assert markup in page.inner_text("dialog .source")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_it_follows_the_colour_scheme_until_told_otherwise(show, marked_up, browser_name):
    page = show(marked_up)

    def brightness():
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)")

    assert brightness() > 200
    page.click("#theme")
    assert brightness() < 50
    if browser_name == "chromium":  # Firefox cannot be told the system's scheme
        show(marked_up).emulate_media(color_scheme="dark")
        assert brightness() < 50
        page.click("#theme")
        assert brightness() > 200


def test_the_keyboard_opens_a_cell_with_its_counterexample(show, write_tla):
    body = """
        EXTENDS Naturals
        VARIABLE x
        Init == x = 0
        Next == x' = x + 2
        Typed == x \\in Nat
        NotFive == x # 5
    """
    page = show(api.induct(api.load(write_tla(body)), "Typed /\\ NotFive"))
    page.focus(".matrix button[tabindex='0']")
    for key in ["ArrowRight", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    text = page.inner_text("dialog")
    assert all(part in text for part in ["failed", "x # 5", "x' = x + 2", "Counterexample to induction", "was 3"])
    assert page.inner_text("dialog mark") == "5"
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.className") == "failed"


def test_one_change_stands_out_in_a_long_run_of_large_states(show):
    def state(n):
        token = function({node: TRUE if node == n else FALSE for node in range(1000)})
        return TraceState(StepDescription(f"Pass({n})") if n else None, {"token": shown(token)})

    trace = Trace(tuple(map(state, range(500))), broken="P")
    page = show(Report("Ring.tla", {}, [Result("P", Verdict.VIOLATED, "bmc", trace=trace)]))
    page.press(".steps", "End")
    assert page.locator(".state mark").all_inner_texts() == ["FALSE", "TRUE"]
    assert len(page.inner_text(".state")) < 1000
    while page.locator(".state button").count():
        page.locator(".state button").first.click()
    assert page.inner_text(".state .value") == trace.states[-1].values["token"].text


def test_a_large_matrix_starts_with_what_is_not_proved(show):
    def cell(row, column):
        status = Status.UNKNOWN if (row, column) == (900, 2) else Status.PROVED
        return Obligation(f"A{row} preserves C{column}", ObligationKind.STEP, status, f"A{row}", f"C{column}")

    obligations = tuple(cell(row, column) for row in range(1000) for column in range(4))
    page = show(Report("M.tla", {}, [Result("Inv", Verdict.UNKNOWN, "induction", obligations=obligations)]))
    assert page.locator(".matrix tbody tr").count() == 10
    assert page.get_attribute(".matrix .unknown", "aria-label") == "A900 preserves C2: unknown"
    page.click("text=Show 990 more rows")
    assert page.locator(".matrix button").count() == 4000
