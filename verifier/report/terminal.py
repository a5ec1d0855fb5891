"""The report that a person reads: each verdict with its evidence, then the verdicts together."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby
from typing import TYPE_CHECKING, TextIO

from verifier.core.results import Count, Report, Result, Status, Trace, Verdict
from verifier.report.obligation_table import LONGEST_NAME, write_obligations, write_uses
from verifier.report.page import BAD, GOOD, OPEN, QUIET, STRONG, Page
from verifier.report.plain import diagnostic, shortened
from verifier.report.wording import (
    BUILT_IN,
    INHERITED,
    assignments,
    certificate_text,
    extent,
    instance_text,
    lemma_lists,
    shown_traces,
    state_count,
    witness,
)

if TYPE_CHECKING:
    from verifier.core.trace_filter import TraceFilter

LONGEST_PARAMETER = 200
LONGEST_INVARIANT = 10_000  # up to here it is shown whole, so that it can be copied

STYLES = {
    Verdict.HOLDS: f"bold {GOOD}",
    Verdict.BOUNDED: GOOD,
    Verdict.VIOLATED: BAD,
    Verdict.ERROR: BAD,
    Verdict.NOT_INDUCTIVE: OPEN,
    Verdict.UNKNOWN: OPEN,
}


def write_report(report: Report, file: TextIO, show: TraceFilter | None = None) -> None:
    """Raises InputError, before it writes, if `show` names something that none of the traces has."""
    if show:
        show.require_known(shown_traces(report))
    ReportWriter(file, show).write_rest(report)


class ReportWriter:
    """Writes one report in parts, and nothing twice."""

    def __init__(self, file: TextIO, show: TraceFilter | None = None) -> None:
        self._page, self._show = Page(file), show
        self._notes: list[str] | None = None  # those in the heading, once that is written
        # The `checked_by` of each result when it was written. A result may gain a certificate and more checks later.
        self._written: dict[tuple[str, Verdict, float], str] = {}
        self._traces: list[Trace] = []

    def write_part(self, report: Report) -> None:
        page = self._page
        if self._notes is None:
            self._notes = report.notes
            write_heading(page, report)
        for result in [result for result in report.results if _identity(result) not in self._written]:
            self._written[_identity(result)] = result.checked_by
            page.line()
            _write_verdict(page, result)
            with page.indented():
                _write_evidence(page, result, self._traces, self._show)
        page.flush()

    def write_rest(self, report: Report) -> None:
        page = self._page
        self.write_part(report)
        if late := [result for result in report.results if result.checked_by != self._written[_identity(result)]]:
            page.line()
            for result in late:
                page.line((f"{shortened(str(result.name), LONGEST_NAME)}: Checked by: {result.checked_by}", QUIET))
        if (self._traces or any(result.invariant for result in report.results)) and len(report.results) > 1:
            page.line()
            page.line(("Summary", STRONG))
            width = max(len(result.verdict) for result in report.results)
            with page.indented():
                for result in report.results:
                    _write_verdict(page, result, width)
        _write_certificates(page, report)
        notes = [note for note in report.notes if note not in (self._notes or ())]
        if notes or report.warnings:
            page.line()
        _write_notes(page, notes)
        for warning in report.warnings:  # last, where they cannot scroll away
            page.line((diagnostic("warning", warning), OPEN))
        page.flush()


def write_count(count: Count, file: TextIO) -> None:
    page = Page(file)
    write_heading(page, count)
    page.line()
    if count.states is None:
        page.line((Verdict.UNKNOWN, OPEN), ("  the number of states", STRONG), (f"  ({count.seconds:.2f} s)", QUIET))
    else:
        page.line((state_count(count), STRONG), (f"  ({count.engine}, {count.seconds:.2f} s)", QUIET))
    with page.indented():
        _write_caveats(page, count)
    page.flush()


def _identity(result: Result) -> tuple[str, Verdict, float]:
    return str(result.name), result.verdict, result.seconds


def _write_certificates(page: Page, report: Report) -> None:
    if any(result.certificate or result.uncertified for result in report.results):
        page.line()
        page.line(("Certificates", STRONG))
        for result in report.results:
            style = OPEN if result.verdict is Verdict.HOLDS and result.uncertified else QUIET
            page.line(f"  {shortened(str(result.name), LONGEST_NAME)}  ", (certificate_text(result), style))
            for assumption in result.assumptions:
                page.line((f"    It assumes: {shortened(assumption)}", QUIET))


def write_heading(page: Page, report: Report | Count, ending: str = "") -> None:
    parameters = ", ".join(assignments(report.parameters, LONGEST_PARAMETER))
    page.line((report.model, STRONG), f" with {parameters}" if parameters else "", ending)
    for kind, premises in groupby(report.premises, key=lambda premise: premise.kind):
        page.line((f"{kind.capitalize()}: ", QUIET), "; ".join(shortened(premise.text) for premise in premises))
    _write_notes(page, report.notes)


def _write_notes(page: Page, notes: list[str]) -> None:
    for note in notes:
        label, separator, message = diagnostic("note", note).partition("note: ")
        page.line((label + separator, OPEN), message)


def _write_caveats(page: Page, result: Result | Count) -> None:
    if result.reason:
        page.line(result.reason)
    for restriction in result.restricted_by:
        page.line(("Restricted by: ", OPEN), shortened(restriction))


def _write_verdict(page: Page, result: Result, width: int = 0) -> None:
    facts = filter(None, [extent(result), result.engine, f"{result.seconds:.2f} s"])
    page.line(
        (result.verdict.ljust(width), STYLES[result.verdict]),
        (f"  {shortened(str(result.name), LONGEST_NAME)}", STRONG),
        (f"  with {instance_text(result)}" if result.instance else "", STYLES[result.verdict]),
        (f"  ({', '.join(facts)})", QUIET),
        ("  restricted" if result.restricted_by else "", OPEN),
    )


def _write_evidence(page: Page, result: Result, shown: list[Trace], show: TraceFilter | None) -> None:
    _write_caveats(page, result)
    if result.inherited_from:
        assumed = "; ".join(map(shortened, result.assumptions)) or "nothing"
        page.line((f"{INHERITED}: ", QUIET), f"{result.inherited_from}, assuming: {assumed}")
    if len(result.invariant) > LONGEST_INVARIANT:
        page.line(("Invariant (--json has all of it): ", QUIET), shortened(result.invariant))
    elif result.invariant:
        page.line(("Invariant: ", QUIET), result.invariant)
    if result.rank:
        page.line(("Rank: ", QUIET), result.rank)
    for inferred in result.inferred_types:
        page.line(("Inferred type: ", QUIET), shortened(inferred))
    if result.built_in and result.obligations:
        page.line((f"{BUILT_IN}: ", QUIET), "; ".join(map(shortened, result.built_in)))
    if result.obligations:
        write_obligations(page, result.obligations)
        _write_open_reasons(page, result)
        write_uses(page, result.obligations)
    _write_counterexample(page, result, shown, show)
    if result.diagnosis:
        page.line((result.diagnosis, BAD if result.run else OPEN))
    if result.run:
        from verifier.report.traces import write_run

        with page.indented():
            write_run(page, result.run, show)
    for heading, lemmas in lemma_lists(result):
        page.line((f"{heading}:", OPEN))
        for lemma in lemmas:
            page.line(f"  {lemma}")
    if result.checked_by:
        page.line((f"Checked by: {result.checked_by}", QUIET))


def _write_open_reasons(page: Page, result: Result) -> None:
    names: dict[str, list[str]] = defaultdict(list)
    for obligation in result.obligations:
        if obligation.status is Status.UNKNOWN and obligation.reason not in result.reason:
            names[obligation.reason].append(obligation.name)
    for reason, (first, *others) in names.items():
        more = f" and {len(others)} more" if others else ""
        page.line((f"{shortened(first, LONGEST_NAME)}{more}: ", OPEN), reason)


def _write_counterexample(page: Page, result: Result, shown: list[Trace], show: TraceFilter | None) -> None:
    """Writes the result's own counterexample, or else that of its first failed obligation."""
    if not (found := witness(result)):
        return
    if (trace := found.trace) in shown:
        page.line("The counterexample is shown above.")
        return
    from verifier.report.traces import write_counterexample_to_induction, write_run

    shown.append(trace)
    if result.obligations:
        page.line()
    if not found.starts_anywhere:
        write_run(page, trace, show)
        return
    failed = next((each for each in result.obligations if each.counterexample == trace), None)
    title = "Counterexample to induction" if result.verdict is Verdict.NOT_INDUCTIVE else "Counterexample"
    page.line((title, OPEN), f" ({shortened(failed.name, LONGEST_NAME)})" if failed else "")
    with page.indented():
        write_counterexample_to_induction(page, trace, show)
