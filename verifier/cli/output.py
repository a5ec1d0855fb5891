"""What the commands print. rich is slow to import, so only the output for a terminal imports it."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from verifier.api.bundled import BundledModel
from verifier.cli.exits import INTERRUPTED, ReportTooLarge, remark, standard_output
from verifier.cli.options import Shared
from verifier.core.limits import Budget, Exhausted
from verifier.core.results import Count, Report, Result, Trace, Verdict
from verifier.core.saved_files import HTML
from verifier.core.watchdog import held_to
from verifier.report.json_form import SCHEMA, Json, count_json, report_json
from verifier.report.plain import counted, shortened
from verifier.report.statistics import coverage_lines, statistics_json
from verifier.workers.interruption import INTERRUPTION

if TYPE_CHECKING:
    from verifier.engines.simulation.simulator import Simulation
    from verifier.replay.outcome import Replayed
    from verifier.report.terminal import ReportWriter

_Noted = TypeVar("_Noted", Report, Count)


class Printer:
    """Prints one report, of which some results may come before the rest."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared

    @cached_property
    def _writer(self) -> ReportWriter:
        from verifier.report.terminal import ReportWriter

        return ReportWriter(sys.stdout, self._shared.show)

    def print_early(self, heading: Report, results: Sequence[Result]) -> None:
        if not self._shared.json:
            heading = with_variant(heading, self._shared.model, self._shared.variant)
            with standard_output():
                self._writer.write_part(replace(heading, results=list(results)))

    def finish(self, report: Report) -> int:
        with saving(report, self._shared) as report:
            if self._shared.json:
                print_json(report_json(report), self._shared)
            else:
                with standard_output():
                    self._writer.write_rest(report)
                _print_coverage(report, self._shared)
                print_filter_problems(self._shared, [report])
        return INTERRUPTED if report.interrupted else report.exit_code


def print_report(report: Report, shared: Shared) -> int:
    return Printer(shared).finish(report)


def print_count(count: Count, shared: Shared) -> int:
    with saving(count, shared) as count:
        if shared.json:
            print_json(count_json(count), shared)
        else:
            from verifier.report.terminal import write_count

            with standard_output() as file:
                write_count(count, file)
            _print_coverage(count, shared)
    return INTERRUPTED if count.interrupted else count.exit_code


def print_filter_problems(shared: Shared, printed: Sequence[Report | Trace]) -> None:
    """A filter that names nothing is known only after the search, so it costs neither the report nor the exit code."""
    if not (show := shared.show):
        return
    from verifier.report.wording import shown_traces

    traces = [trace for each in printed for trace in ([each] if isinstance(each, Trace) else shown_traces(each))]
    for problem in show.within(traces)[1] if traces else ():
        remark(f"error: {problem}")


def _print_coverage(report: Report | Count, shared: Shared) -> None:
    for line in coverage_lines(report.coverage) if shared.stats else ():
        remark(line)


@contextmanager
def within_memory(shared: Shared, activity: str) -> Iterator[None]:
    """The timeout is left out, since what it cut short has yet to be reported."""
    try:
        with held_to(Budget(memory_gb=shared.memory), f"while {activity} the report"):
            yield
    except Exhausted as problem:
        raise ReportTooLarge(problem) from None


@contextmanager
def saving(report: _Noted, shared: Shared, run: Simulation | Replayed | None = None) -> Iterator[_Noted]:
    """Yields the report to print, then saves it if asked. If printing or saving fails, the other still happens."""
    INTERRUPTION.is_winding_up = True
    report = with_variant(report, shared.model, shared.variant)
    if isinstance(report, Report) and not shared.json:
        _point_to_undefined(report)
    if shared.junit is not None:
        _write_junit(report, shared.junit, run)
    if shared.out is None:
        with within_memory(shared, "printing"):
            yield report
        return
    from verifier.report.saving import save_report
    from verifier.report.wording import with_uncertified_marked

    if not isinstance(report, Count):
        report = with_uncertified_marked(report)
    try:
        with within_memory(shared, "printing"):
            yield report
    finally:
        with shared.statistics.phase("saving"), within_memory(shared, "saving"):
            names = save_report(report, shared.out, run=run)
        remark(f"Saved {counted(len(names), 'file')}: open {Path(shared.out, HTML)}")


def _point_to_undefined(report: Report) -> None:
    """Each place at which the model is undefined, in the form that editors read."""
    traces = (each.trace for each in report.results if each.verdict is Verdict.ERROR and each.trace)
    for text in dict.fromkeys(f"{x.broken_at.in_full}: error: {shortened(x.broken)}" for x in traces if x.broken_at):
        remark(text)


def _write_junit(report: Report | Count, name: str, run: Simulation | Replayed | None) -> None:
    from verifier.cli.junit_file import write_junit
    from verifier.report.junit import count_suite, report_suite

    write_junit(name, [count_suite(report) if isinstance(report, Count) else report_suite(report, run is not None)])


def with_variant(report: _Noted, model: str, variant: str | None) -> _Noted:
    if not variant:
        return report
    return replace(report, notes=[f"this is {model} with the fault {variant}", *report.notes])


def print_models(models: Iterable[BundledModel], as_json: bool) -> None:
    entries: list[Json] = [
        {
            "name": model.name,
            "description": model.original.description,
            "file": str(model.original.file),
            "size": model.size,
            "variants": {name: variant.description for name, variant in model.variants.items()},
        }
        for model in models
    ]
    if as_json:
        print_json({"schema": SCHEMA, "models": entries})
        return
    with standard_output() as file:
        for entry in entries:
            print("{name}: {description}\n  source: {file}\n  --n sets {size}".format_map(entry), file=file)
            width = max(map(len, entry["variants"]), default=0)
            for name, description in entry["variants"].items():
                print(f"  --variant {name:<{width}}  {description}", file=file)


def print_json(document: Json, shared: Shared | None = None) -> None:
    if shared and shared.stats:
        document = document | {"statistics": statistics_json(shared.statistics)}
    with standard_output() as file:
        print(json.dumps(document), file=file)
