"""A summary in GitHub's Markdown. A model's text is always in a code span or escaped, so it is never markup."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from verifier.core.differences import abstract_edits, step_edits
from verifier.core.results import Count, Obligation, Report, Result, Status, Trace
from verifier.core.trace_filter import UNFILTERED, TraceFilter
from verifier.report.contents import Contents
from verifier.report.excerpts import source_lines
from verifier.report.matrix import Matrix, obligations_of, quotes_of
from verifier.report.plain import abridged, counted, one_line, shortened, visible
from verifier.report.steps import (
    Gap,
    called_from,
    edit_text,
    filter_text,
    listed_edits,
    outline,
    output_lines,
    value_text,
)
from verifier.report.wording import (
    Witness,
    certificate_mark,
    extent,
    facts,
    instance_text,
    obligation_tally,
    shown_traces,
    witness,
)

MOST_ROWS = 60  # past this, only the rows with something unproved
MOST_COLUMNS = 12  # side by side
LONGEST_NAME = 150


def report_markdown(report: Report | Count, timings: bool = True, show: TraceFilter = UNFILTERED) -> str:
    """The report as Markdown, with no date. Without timings, the same results give the same text."""
    contents = Contents.of(report)
    show.require_known(shown_traces(contents.report))
    return markdown_of(contents, timings, show)


def markdown_of(contents: Contents, timings: bool = True, show: TraceFilter = UNFILTERED) -> str:
    return "\n\n".join(_blocks(contents, timings, show)) + "\n"


def _blocks(contents: Contents, timings: bool, show: TraceFilter) -> Iterator[str]:
    report = contents.report
    yield f"# {_prose(report.model)}"
    if report.parameters:
        yield "With " + ", ".join(_code(shortened(f"{name} = {value}")) for name, value in report.parameters.items())
    if report.premises:
        yield "\n".join(f"- {each.kind.capitalize()}: {_code(each.text)}" for each in report.premises)
    yield _prose(contents.headline)
    if report.results:
        headings = ["verdict", "property", "extent", "engine", "certificate", *(["time"] if timings else [])]
        yield _table(headings, (_verdict_row(result)[: len(headings)] for result in report.results))
    yield from (f"**Warning:** {_prose(warning)}" for warning in report.warnings)
    yield from (f"Note: {_prose(note)}" for note in contents.notes)
    if contents.run:
        yield from _trace(contents.run, show)
    for result in report.results:
        yield f"## {result.verdict}: {_code(shortened(str(result.name)))}{_instance(result)}"
        yield "\n".join(
            f"- {fact.label}: {(_code if fact.is_formula else _prose)(fact.text)}" for fact in facts(result)
        )
        if obligations := obligations_of(result, report.results):
            yield from _obligations(obligations)
        if found := witness(result):
            yield from _trace(found, show)
    if contents.fingerprint:
        yield f"Fingerprint, by which `verify recheck` ties this report to its certificates: `{contents.fingerprint}`"


def _instance(result: Result) -> str:
    return f" with {_code(instance_text(result))}" if result.instance else ""


def _verdict_row(result: Result) -> list[str]:
    verdict = f"**{result.verdict}**{' (restricted)' if result.restricted_by else ''}"
    name = _code(shortened(str(result.name), LONGEST_NAME)) + _instance(result)
    return [verdict, name, extent(result), result.engine, certificate_mark(result), f"{result.seconds:.2f} s"]


def _obligations(obligations: Sequence[Obligation]) -> Iterator[str]:
    yield f"### {obligation_tally(obligations)}"
    matrix = Matrix(obligations)
    others = list(_statuses(["obligation", "status"], [(each.name, [each]) for each in matrix.others]))
    yield from others if matrix.others_lead else ()
    for start in range(0, len(matrix.columns), MOST_COLUMNS):
        block = slice(start, start + MOST_COLUMNS)
        headings = ["action", *(_code(shortened(column, LONGEST_NAME)) for column in matrix.columns[block])]
        yield from _statuses(headings, [(row, matrix.row(row)[block]) for row in matrix.rows])
    yield from () if matrix.others_lead else others
    if using := [each for each in obligations if each.uses]:
        rows = ([_code(shortened(x.name, LONGEST_NAME)), ", ".join(map(_code, x.uses or ()))] for x in using)
        yield _table(["obligation", "lemmas used"], rows)
    yield from _definitions(obligations)


def _definitions(obligations: Sequence[Obligation]) -> Iterator[str]:
    """Quotes each part of the model once, beginning with those of the obligations that are not proved."""
    ordered = sorted(obligations, key=lambda each: each.status is Status.PROVED)
    lines: list[str] = []
    for quote in dict.fromkeys(quote for each in ordered for quote in quotes_of(each)):
        lines.append(visible(one_line(shortened(quote.name, LONGEST_NAME))))
        for place in quote.places:
            at = visible(one_line(str(place)))
            for number, line in enumerate(source_lines(place, quote.is_alone)):
                lines.append(f"  {' ' * len(at) if number else at}  {line}".rstrip())
    if lines:
        yield "Definitions:"
        yield "\n".join(f"    {line}" for line in lines)  # an indented block is code, whatever it holds


def _statuses(headings: list[str], rows: list[tuple[str, list[Obligation | None]]]) -> Iterator[str]:
    shown = [
        [_code(shortened(name, LONGEST_NAME)), *map(_status, cells)]
        for name, cells in rows
        if len(rows) <= MOST_ROWS or any(cell and cell.status is not Status.PROVED for cell in cells)
    ]
    if shown:
        yield _table(headings, shown)
    if len(shown) < len(rows):
        yield f"Not shown: {counted(len(rows) - len(shown), 'row')}, all proved."


def _status(obligation: Obligation | None) -> str:
    if obligation is None:
        return ""
    text = obligation.status.value if obligation.status is Status.PROVED else f"**{obligation.status}**"
    return f"[{text}]({obligation.file})" if obligation.file else text


def _trace(found: Witness, asked: TraceFilter) -> Iterator[str]:
    trace = found.trace.displayed
    show, problems = asked.within([trace])
    numbers = show.steps(trace)
    yield f"### {found.title}"
    yield from (f"Filter set aside: {_prose(problem)}" for problem in problems)
    if show.selects:
        yield _prose(filter_text(trace, numbers, show))
    if trace.skipped:
        yield f"The first {trace.skipped:,} steps were not kept."
    for first in trace.states[:1]:
        values = [
            [_code(prefix + name), _code(value_text(shown.text, show))]
            for prefix, side in (("", first.values), ("abstract ", first.abstract))
            for name, shown in side.items()
            if show.shows(name)
        ]
        yield _table(["variable", f"in state {trace.skipped}"], values)
    if trace.output:
        yield f"At the start it{_printed(trace.output, show).removeprefix(',')}"
    rows = []
    for part in outline(trace, numbers, show):
        if isinstance(part, Gap):
            rows.append(["...", f"{_prose(part.text(trace))}. The HTML and JSON reports have them.", "", ""])
        elif step := trace.steps[part]:
            action = _code(abridged(f"{step.actor}: {step.action}" if step.actor else step.action))
            action += "".join(f", {_prose(abridged(detail))}" for detail in step.details) + _printed(step.output, show)
            place = _prose(f"{step.location or ''}{called_from(step)}")
            rows.append([str(trace.skipped + part), action, place, _effects(trace, part, show)])
    if rows:
        yield _table(["step", "action", "source", "changes"], rows)
    if trace.broken:
        place = f" ({_prose(str(trace.broken_at))})" if trace.broken_at else ""
        yield f"Fails: {_code(shortened(trace.broken))}{place}"
    yield from (f"Remark: {_prose(remark)}" for remark in trace.remarks)


def _printed(output: str, show: TraceFilter) -> str:
    return "".join(f", prints {_code(line)}" for line in output_lines(output, show.full) if line.strip())


def _effects(trace: Trace, number: int, show: TraceFilter) -> str:
    abstract = [edit._replace(place=f"abstract {edit.place}") for edit in abstract_edits(trace, number)]
    edits, more = listed_edits([*step_edits(trace, number), *abstract], show)
    effects = [_code(edit_text(edit, show)) for edit in edits] + ([f"and {more} more"] if more else [])
    return ", ".join([*effects, f"back to state {trace.loop}, for ever"] if number == len(trace.states) else effects)


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    # A table is split into cells before anything else is read, so a bar needs its escape even in a code span.
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _code(text: str) -> str:
    text = visible(one_line(text))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text or ' '}`"


def _prose(text: str) -> str:
    """Escapes text so that it is not read as markup. The result is not safe at the start of a line."""
    return re.sub(r"[\\`*_\[\]<>&~#$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", visible(one_line(text)))
