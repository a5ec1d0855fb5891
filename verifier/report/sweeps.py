"""A sweep for a person and for a script."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TextIO

from verifier.core.errors import LocatedError
from verifier.core.outcomes import Outcome, Sweep
from verifier.core.results import REFUTED, Verdict
from verifier.core.source import Remark
from verifier.core.trace_filter import TraceFilter
from verifier.report.json_form import SCHEMA, Json, present, report_json
from verifier.report.page import BAD, OPEN, STRONG, Page
from verifier.report.plain import diagnostic, one_line, shortened, visible
from verifier.report.terminal import STYLES, ReportWriter
from verifier.report.wording import assignments

LONGEST_HEADING = 32


def sweep_json(sweep: Sweep) -> Json:
    jobs = [
        {"model": outcome.model, "size": outcome.size, "exit_code": outcome.exit_code}
        | present(report=outcome.report and report_json(outcome.report), stopped=outcome.stopped)
        | present(error=outcome.problem and str(outcome.problem), others=outcome.others or None)
        for outcome in sweep.outcomes
    ]
    failures = [
        {"model": each.model, "property": each.property, "size": each.size, "undecided": each.undecided}
        | present(others=each.others or None)
        for each in sweep.smallest_failures
    ]
    document = {"schema": SCHEMA, "parameter": sweep.parameter, "jobs": jobs, "smallest_failures": failures}
    return document | present(interrupted=sweep.interrupted or None)


def label(outcome: Outcome, parameter: str) -> str:
    return (
        outcome.model if outcome.size is None else f"{outcome.model}, {parameter} = {outcome.size}{_at(outcome.others)}"
    )


def _at(others: Mapping[str, int]) -> str:
    return "".join(f", {name} = {value}" for name, value in others.items())


def write_sweep(sweep: Sweep, file: TextIO, show: TraceFilter | None = None) -> None:
    """The first counterexample to each property, what qualifies the verdicts, the table, and the smallest failures."""
    page = Page(file)
    _write_counterexamples(sweep, page, file, show)
    _write_remarks(sweep, page)
    _write_table(sweep, page)
    failures = sweep.smallest_failures
    if failures:
        page.line()
    for failure in failures:
        sizes = ", ".join(map(str, failure.undecided))
        page.line(
            (
                f"Smallest failing size of {shortened(failure.property)} in {failure.model}{_at(failure.others)}: ",
                STRONG,
            ),
            (f"{sweep.parameter} = {failure.size}", BAD),
            (f" (but undecided at {sweep.parameter} = {sizes})" if sizes else "", OPEN),
        )
    page.flush()


def _write_counterexamples(sweep: Sweep, page: Page, file: TextIO, show: TraceFilter | None) -> None:
    shown: set[tuple[str, str]] = set()
    for outcome in sweep.outcomes:
        if report := outcome.report:
            failed = [result for result in report.results if result.verdict in REFUTED]
            if new := [result for result in failed if (outcome.model, result.name) not in shown]:
                shown |= {(outcome.model, str(result.name)) for result in new}
                ReportWriter(file, show).write_rest(replace(report, results=new, notes=[], warnings=[]))
                page.line()
                page.flush()


def _remarks(outcome: Outcome, swept: Collection[str]) -> Iterator[str]:
    if outcome.problem:
        yield f"{_without_verdict(outcome)}: {outcome.problem}"
    elif not outcome.report:
        yield f"unknown: {outcome.stopped}"
    else:
        if fixed := {name: value for name, value in outcome.report.parameters.items() if name not in swept}:
            yield f"with {', '.join(assignments(fixed))}"
        yield from map(str, outcome.report.premises)
        yield from (diagnostic("note", note) for note in outcome.report.notes)
        yield from (diagnostic("warning", warning) for warning in outcome.report.warnings)
        for result in outcome.report.results:
            yield from (f"restricted by: {each}" for each in result.restricted_by)
            if result.verdict is Verdict.UNKNOWN:
                yield f"unknown: {result.reason}"
            elif result.verdict is Verdict.HOLDS and result.checked_by:
                yield f"Checked by: {result.checked_by}"


def _swept(sweep: Sweep, model: str) -> set[str]:
    """The parameters that the table's sizes stand for."""
    reports = [each.report for each in sweep.outcomes if each.model == model and each.report]
    return {
        name for each in reports for name, value in each.parameters.items() if reports[0].parameters.get(name) != value
    }


def _write_remarks(sweep: Sweep, page: Page) -> None:
    """Writes each remark once, with the sizes that it is about."""
    sizes: dict[tuple[str, str], list[str]] = defaultdict(list)
    swept = {model: _swept(sweep, model) for model in {outcome.model for outcome in sweep.outcomes}}
    for outcome in sweep.outcomes:
        for remark in dict.fromkeys(_remarks(outcome, swept[outcome.model])):
            sizes[outcome.model, remark] += [_grouped(outcome.point)] if outcome.point else []
    reports = [outcome.report for outcome in sweep.outcomes if outcome.report]
    placed = {diagnostic("note", x) for each in reports for x in each.notes if isinstance(x, Remark)}
    placed |= {diagnostic("warning", x) for each in reports for x in each.warnings if isinstance(x, Remark)}
    names, jobs = [sweep.parameter, *sweep.outcomes[0].others], len(sweep.outcomes) // len(swept)
    for (model, remark), values in sizes.items():
        is_everywhere = not values or (len(names) > 1 and len(values) == jobs)
        where = model if is_everywhere else f"{model}, {_grouped(names)} = {', '.join(values)}"
        if remark in placed:  # an editor looks for the place at the start of the line
            page.line(remark, (f" ({where})", OPEN))
        else:
            page.line((f"{where}: ", OPEN), remark)
    if sizes:
        page.line()


def _grouped(items: Sequence[object]) -> str:
    return str(items[0]) if len(items) == 1 else f"({', '.join(map(str, items))})"


def _without_verdict(outcome: Outcome) -> str:
    if outcome.problem:
        return "bad input" if isinstance(outcome.problem, LocatedError) else "a fault in verify"
    return Verdict.UNKNOWN


def _write_table(sweep: Sweep, page: Page) -> None:
    """Writes a row for each job, and new headings wherever the next model has other properties."""
    names: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for outcome in sweep.outcomes:
        names[outcome.model] |= outcome.verdicts
    rows: list[list[tuple[str, str]]] = []
    columns = None
    for outcome in sweep.outcomes:
        sized = outcome.size is not None
        if columns != (columns := list(names[outcome.model])):
            headings = ["model", *[sweep.parameter] * sized, *outcome.others, *columns]
            rows.append([(shortened(visible(one_line(each)), LONGEST_HEADING), STRONG) for each in headings])
        verdicts = outcome.verdicts
        cells = [(str(verdicts[name]), STYLES[verdicts[name]]) if name in verdicts else ("-", OPEN) for name in columns]
        lead = [(visible(text), "none") for text in [outcome.model, *map(str, outcome.point)]]
        rows.append(lead + (cells if outcome.report else [(_without_verdict(outcome), OPEN)]))
    widths = [max(len(row[at][0]) for row in rows if at < len(row)) for at in range(max(map(len, rows)))]
    for *cells, last in rows:
        page.line(*((text.ljust(width + 2), style) for (text, style), width in zip(cells, widths, strict=False)), last)
