"""What the commands print. rich is slow to import, so only the terminal forms do."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from verifier.api.bundled import BundledModel
from verifier.cli.exits import INTERRUPTED, standard_output
from verifier.cli.options import Shared
from verifier.core.results import Count, Report, Result
from verifier.report.json_form import SCHEMA, Json, count_json, report_json

if TYPE_CHECKING:
    from verifier.report.terminal import ReportWriter

_Noted = TypeVar("_Noted", Report, Count)


class Printer:
    """Prints one report, of which some results may come before the rest."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared

    @cached_property
    def _writer(self) -> ReportWriter:
        from verifier.report.terminal import ReportWriter

        return ReportWriter(sys.stdout)

    def print_early(self, heading: Report, results: Sequence[Result]) -> None:
        if not self._shared.json:
            with standard_output():
                self._writer.write_part(replace(_with_variant(heading, self._shared), results=list(results)))

    def finish(self, report: Report) -> int:
        report = _with_variant(report, self._shared)
        if self._shared.json:
            print_json(report_json(report))
        else:
            with standard_output():
                self._writer.write_rest(report)
        return INTERRUPTED if report.interrupted else report.exit_code


def print_report(report: Report, shared: Shared) -> int:
    return Printer(shared).finish(report)


def print_count(count: Count, shared: Shared) -> int:
    count = _with_variant(count, shared)
    if shared.json:
        print_json(count_json(count))
    else:
        from verifier.report.terminal import write_count

        with standard_output() as file:
            write_count(count, file)
    return INTERRUPTED if count.interrupted else count.exit_code


def _with_variant(report: _Noted, shared: Shared) -> _Noted:
    if not shared.variant:
        return report
    return replace(report, notes=[f"this is {shared.model} with the fault {shared.variant}", *report.notes])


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


def print_json(document: Json) -> None:
    with standard_output() as file:
        print(json.dumps(document), file=file)
