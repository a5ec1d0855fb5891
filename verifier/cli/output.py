"""What the commands print. rich is slow to import, so only the terminal forms do."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import replace

from verifier.api.bundled import BundledModel
from verifier.cli.exits import standard_output
from verifier.cli.options import Shared
from verifier.core.results import Report
from verifier.report.json_form import SCHEMA, Json, report_json


def print_report(report: Report, shared: Shared) -> int:
    if shared.variant:
        report = replace(report, notes=[f"this is {shared.model} with the fault {shared.variant}", *report.notes])
    if shared.json:
        print_json(report_json(report))
    else:
        from verifier.report.terminal import write_report

        with standard_output() as file:
            write_report(report, file)
    return report.exit_code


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
