"""Reports to show, and browsers to show them in. Set SCREENSHOTS to a folder to see how each test left its page."""

import os
from functools import cache
from pathlib import Path

import pytest

from benchmarks import browsers
from verifier.core.results import (
    Actor,
    Change,
    Message,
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
from verifier.report.saving import save_report

HEIGHTS = {390: 844, 1280: 720, 1920: 1080}  # of a phone, a laptop and a desktop, by width


@pytest.fixture(scope="package")
def tab_of():
    """Each browser's one tab, with the problems that it has met. The tests share it, since a new one is slow."""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:

        @cache
        def tab(name):
            page, problems = browsers.launch(playwright, name).new_page(), []
            page.set_default_timeout(20_000)
            page.on("console", lambda message: problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(error))
            page.on("request", lambda request: "/report.html" in request.url or problems.append(request.url))
            return page, problems

        yield tab


@pytest.fixture(params=browsers.PROGRAMS)
def browser_name(request):
    if not browsers.program_of(request.param):
        pytest.skip(f"needs {request.param}")
    return request.param


@pytest.fixture(params=HEIGHTS)
def width(request):
    return request.param


@pytest.fixture
def show(browser_name, tab_of, tmp_path, request):
    """`show(report, width)` gives Playwright's page, which must raise no error, break no policy and load nothing.

    The report is a `Report`, or the folder that one was saved in. `link` is what follows the address, such as `#top`.
    """
    page, problems = tab_of(browser_name)
    problems.clear()

    def open_report(report, width=1280, link=""):
        folder = report if isinstance(report, Path) else tmp_path / "out"
        if folder is not report:
            save_report(report, folder)
        page.goto("about:blank")
        page.set_viewport_size({"width": width, "height": HEIGHTS[width]})
        page.goto((folder / "report.html").as_uri() + link)
        return page

    yield open_report
    met = list(problems)  # before the screenshot, for which Playwright adds a style that breaks the policy
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{request.node.name}.png")
    page.emulate_media(media="null", color_scheme="light")
    assert met == []


@pytest.fixture
def markup():
    return "</script><img src=x> a|b \\| `c` `` [red]d[/red] *e* &lt; <!--"


@pytest.fixture
def marked_up(markup, tmp_path):
    """A report with markup in every text."""
    m, actor = markup, Actor(markup, 0)
    place = Location(Source(tmp_path / "<b>.tla", m), 1)
    step = StepDescription(m, place, (m,), actor, Message(m, (m,), actor, None))
    values = {m: Shown(m, m)}
    states = (TraceState(None, values, (), values), TraceState(step, values, (Change(m, m, m, m),), values))
    trace = Trace(states, broken=m, broken_at=place, remarks=(m,))
    obligation = Obligation(m, ObligationKind.STEP, Status.FAILED, m, m, 0, m, trace, m, place, place)
    caveats = {"restricted_by": (f"restriction {m}",), "inferred_types": (f"type {m}",), "uncertified": f"why {m}"}
    caveats["assumptions"] = (f"assumption {m}",)
    result = Result(m, Verdict.NOT_INDUCTIVE, "induction", reason=m, trace=trace, obligations=(obligation,), **caveats)
    return Report(m, {m: m}, [result], [f"note {m}"], [f"warning {m}"])
