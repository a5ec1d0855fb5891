"""A summary in GitHub's Markdown. A model's text is always in a code span or escaped, so it is never markup."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from verifier.core.results import Count, Obligation, Report, Result, Status, Trace
from verifier.report.chart import steps_of
from verifier.report.contents import Contents
from verifier.report.matrix import Matrix, obligations_of
from verifier.report.plain import abridged, counted, one_line, shortened, visible
from verifier.report.steps import called_from, output_lines, steps_left_out
from verifier.report.wording import Witness, certificate_mark, extent, facts, instance_text, obligation_tally, witness

MOST_ROWS = 60  # past this, only the rows with something unproved
MOST_COLUMNS = 12  # side by side
MOST_CHANGES = 20
LONGEST_NAME = 150


def report_markdown(report: Report | Count, timings: bool = True) -> str:
    """The report as Markdown, with no date. Without timings, the same results give the same text."""
    return markdown_of(Contents.of(report), timings)


def markdown_of(contents: Contents, timings: bool = True) -> str:
    return "\n\n".join(_blocks(contents, timings)) + "\n"


def _blocks(contents: Contents, timings: bool) -> Iterator[str]:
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
        yield from _trace(contents.run)
    for result in report.results:
        yield f"## {result.verdict}: {_code(shortened(str(result.name)))}{_instance(result)}"
        yield "\n".join(
            f"- {fact.label}: {(_code if fact.is_formula else _prose)(fact.text)}" for fact in facts(result)
        )
        if obligations := obligations_of(result):
            yield from _obligations(obligations)
        if found := witness(result):
            yield from _trace(found)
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
    for start in range(0, len(matrix.columns), MOST_COLUMNS):
        block = slice(start, start + MOST_COLUMNS)
        headings = ["action", *(_code(shortened(column, LONGEST_NAME)) for column in matrix.columns[block])]
        yield from _statuses(headings, [(row, matrix.row(row)[block]) for row in matrix.rows])
    if matrix.others:
        yield from _statuses(["obligation", "status"], [(each.name, [each]) for each in matrix.others])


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


def _trace(found: Witness) -> Iterator[str]:
    trace = found.trace.displayed
    yield f"### {found.title}"
    if trace.states:
        first = trace.states[0]
        values = chain(first.values.items(), ((f"abstract {name}", shown) for name, shown in first.abstract.items()))
        yield _table(["variable", "in state 0"], ([_code(name), _code(abridged(shown.text))] for name, shown in values))
    if trace.output:
        yield f"At the start it{_printed(trace.output).removeprefix(',')}"
    rows, left_out = [], steps_left_out(trace)
    for number, step in enumerate(steps_of(trace)):
        if number in left_out:
            rows += [["...", f"{len(left_out):,} steps are left out", "", ""]] * (number == left_out.start)
        elif step:
            action = _code(abridged(f"{step.actor}: {step.action}" if step.actor else step.action))
            details = "".join(f", {_prose(abridged(detail))}" for detail in step.details)
            place = _prose(f"{step.location or ''}{called_from(step)}")
            rows.append([str(number), action + details + _printed(step.output), place, _effects(trace, number)])
    if rows:
        yield _table(["step", "action", "source", "changes"], rows)
    if trace.broken:
        place = f" ({_prose(str(trace.broken_at))})" if trace.broken_at else ""
        yield f"Fails: {_code(shortened(trace.broken))}{place}"
    yield from (f"Remark: {_prose(remark)}" for remark in trace.remarks)


def _printed(output: str) -> str:
    return "".join(f", prints {_code(line)}" for line in output_lines(output) if line.strip())


def _effects(trace: Trace, number: int) -> str:
    states = trace.states
    if number == len(states):
        return f"back to state {trace.loop}, for ever"
    before, state = states[number - 1 : number + 1]
    changes = [(change.place, change.after) for change in state.changes]
    changes += [(f"abstract {name}", now.text) for name, now in state.abstract.items() if before.abstract[name] != now]
    more = f", and {len(changes) - MOST_CHANGES} more" if len(changes) > MOST_CHANGES else ""
    return ", ".join(_code(f"{place} = {abridged(value)}") for place, value in changes[:MOST_CHANGES]) + more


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
