"""Time how long large HTML reports take to open, and to step through, in Chromium and Firefox."""

from __future__ import annotations

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from benchmarks import browsers, runner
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
from verifier.report.saving import save_report

if TYPE_CHECKING:
    from playwright.sync_api import Page

STEPS, SIDE = 20_000, 50
OPEN_SECONDS, STEP_SECONDS = 2.0, 0.1
RUNS = 3
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
# The mean seconds from a click on Next to the frame that shows it.
STEPPING = f"""async () => {{
    const next = [...document.querySelectorAll(".stepper button")].find(button => button.textContent === "Next");
    const start = performance.now();
    for (let n = 0; n < 50; n++) {{ next.click(); await {PAINTED}; }}
    return (performance.now() - start) / 50 / 1000;
}}"""


def run_of(steps: int, describe: Callable[[int], StepDescription], variables: int = 20) -> Report:
    """A counterexample in which each step stores its number in the next of the variables."""
    states = [TraceState(None, {f"counter{n}": Shown("0", 0) for n in range(variables)})]
    for number in range(1, steps + 1):
        name, before = f"counter{number % variables}", states[-1].values
        change = Change(name, name, before[name].text, str(number))
        states.append(TraceState(describe(number), before | {name: Shown(str(number), number)}, (change,)))
    return Report("Long", {}, [Result("Safe", Verdict.VIOLATED, "explicit", trace=Trace(tuple(states), broken="Safe"))])


def action(number: int) -> StepDescription:
    return StepDescription(f"Tick({number})")


def exchange(number: int, processes: int = 6) -> StepDescription:
    """Each odd step sends a message, which the next process then receives."""
    actor, fields = Actor("Node", number // 2 % processes), (str((number + 1) // 2),)
    if number % 2:
        return StepDescription("link ! n", actor=actor, message=Message("link", fields, actor, None))
    return StepDescription("link ? n", actor=actor, message=Message("link", fields, None, actor))


def matrix_of(side: int) -> Report:
    def cell(row: int, column: int) -> Obligation:
        status = Status.FAILED if row == column == side - 1 else Status.PROVED
        names = f"Action{row}", f"Conjunct{column}"
        return Obligation(" preserves ".join(names), ObligationKind.STEP, status, *names)

    obligations = tuple(cell(row, column) for row in range(side) for column in range(side))
    return Report("Wide", {}, [Result("Inv", Verdict.NOT_INDUCTIVE, "induction", obligations=obligations)])


def seconds_to_open(page: Page, file: Path) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(file.as_uri())
    page.evaluate(PAINTED)
    return time.perf_counter() - start


def main() -> int:
    from playwright.sync_api import sync_playwright

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dry-run", action="store_true", help="print the table, and leave the docs alone")
    options = parser.parse_args()
    if missing := [name for name in browsers.PROGRAMS if not browsers.program_of(name)]:
        parser.error(f"this benchmark needs {' and '.join(missing)} on PATH")
    reports = {
        f"{STEPS:,} steps in a list": lambda: run_of(STEPS, action),
        f"{STEPS:,} steps in a chart": lambda: run_of(STEPS, exchange),
        f"{SIDE} actions by {SIDE} conjuncts": lambda: matrix_of(SIDE),
    }
    rows, targets = [], []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        pages = {name: browsers.launch(playwright, name).new_page() for name in browsers.PROGRAMS}
        file = Path(folder) / "report.html"
        for title, make in reports.items():
            save_report(make(), folder)
            rows.append([title, f"{file.stat().st_size / 1e6:.1f} MB"])
            for name, page in pages.items():
                opening = median(seconds_to_open(page, file) for _ in range(RUNS))
                step = page.evaluate(STEPPING) if page.locator(".stepper").count() else None
                if errors := page.page_errors():
                    sys.exit(f"the report of {title} fails in {name}: {errors[0]}")
                rows[-1] += [f"{opening:.2f} s", "" if step is None else f"{step * 1000:.0f} ms"]
                for what, seconds, most in [("opening", opening, OPEN_SECONDS), ("a step", step, STEP_SECONDS)]:
                    if seconds is not None:
                        targets.append((f"{title}, {name}, {what}", f"{seconds:.2f} s", f"< {most} s", seconds < most))
        versions = [f"{name.title()} {page.context.browser.version}" for name, page in pages.items()]
    heading = ["report", "size", *(f"{name.title()}: {what}" for name in pages for what in ("opening", "a step"))]
    text = f"{runner.table(heading, rows)}\n\nMeasured with {runner.machine()}, {' and '.join(versions)}."
    print(text, end="\n\n")
    if not options.dry_run:
        runner.publish("reports", text)
    return runner.report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
