"""`verify check` with several models, a range or a cluster."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice, product
from pathlib import Path
from typing import Any

from verifier import api
from verifier.cli.exits import INTERRUPTED, remark, standard_output
from verifier.cli.options import Shared
from verifier.cli.output import print_filter_problems, print_json, with_variant, within_memory
from verifier.core.errors import InputError, LocatedError
from verifier.core.outcomes import Outcome, Sweep
from verifier.report.folder import Folder
from verifier.report.plain import counted, error_text
from verifier.report.saving import require_room, save_report
from verifier.report.sweeps import label, sweep_json, write_sweep
from verifier.report.wording import verdict_tally, with_uncertified_marked
from verifier.workers.interruption import INTERRUPTION


def run_sweep(shared: Shared, others: Sequence[str], ranges: Sequence[str], **options: Any) -> int:
    models, loading = list(dict.fromkeys([shared.model, *others])), shared.loading
    swept: dict[str, range] = {}
    for name, values in map(_named_range, ranges):
        if swept.setdefault(name, values) != values:
            raise InputError(f"{name} is given two ranges")
    sizes = _sizes(loading.pop("n")) if ".." in (shared.n or "") else None
    stems, parameter = _stems(models), "n" if sizes else next(iter(swept), "n")
    if shared.out is not None:
        axes = [each[: api.MAX_JOBS] for each in (sizes, *swept.values()) if each]
        for model, *point in islice(product(models, *axes), api.MAX_JOBS):
            require_room(_subfolder(shared.out, stems[str(model)], point))

    def on_outcome(outcome: Outcome) -> None:
        if outcome.report and not outcome.stopped:
            remark(f"{label(outcome, parameter)}: {verdict_tally(outcome.report)}")

    options |= {"certify": shared.certify, "limits": shared.limits, "on_outcome": on_outcome}
    logging.disable()  # Dask logs tracebacks for a lost connection, which the report states in a line
    sweep = api.sweep(models, sizes, ranges=swept, **options, **loading)
    INTERRUPTION.is_winding_up = True
    sweep = replace(sweep, outcomes=[_presented(outcome, shared) for outcome in sweep.outcomes])
    for text in dict.fromkeys(error_text(x.problem) for x in sweep.outcomes if isinstance(x.problem, LocatedError)):
        for line in text.split("\n"):
            remark(line)
    try:
        with within_memory(shared, "printing"):
            if shared.junit is not None:
                from verifier.cli.junit_file import write_junit
                from verifier.report.junit import sweep_suites

                write_junit(shared.junit, sweep_suites(sweep))
            if shared.json:
                print_json(sweep_json(sweep), shared)
            else:
                with standard_output() as file:
                    write_sweep(sweep, file, shared.show)
                print_filter_problems(shared, [outcome.report for outcome in sweep.outcomes if outcome.report])
    finally:
        if shared.out is not None:
            with within_memory(shared, "saving"):
                _save(sweep, shared.out, stems)
    return INTERRUPTED if sweep.interrupted else sweep.exit_code


def _named_range(text: str) -> tuple[str, range]:
    name, _, sizes = (part.strip() for part in text.partition("="))
    if not name or not sizes:
        raise InputError(f"--range takes NAME=FIRST..LAST, not `{text}`")
    return name, _sizes(sizes)


def _sizes(text: str) -> range:
    ends = re.fullmatch(r"\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})\s*", text)
    if not ends or int(ends[1]) > int(ends[2]):
        raise InputError(f"a range is two integers with the smaller first, such as 2..12, not `{text}`")
    return range(int(ends[1]), int(ends[2]) + 1)


def _stems(models: Sequence[str]) -> dict[str, str]:
    """A folder name for each model. The names are distinct even where a file system ignores case."""
    stems: dict[str, str] = {}
    for model in models:
        stem, taken = re.sub(r"\W", "_", Path(model).stem) or "model", {each.lower() for each in stems.values()}
        names = (stem if number == 1 else f"{stem}.{number}" for number in count(1))
        stems[model] = next(name for name in names if name.lower() not in taken)
    return stems


def _subfolder(out: str, stem: str, point: Sequence[object]) -> Path:
    return Path(out, "-".join(map(str, [stem, *point])))


def _presented(outcome: Outcome, shared: Shared) -> Outcome:
    if not outcome.report:
        return outcome
    report = with_variant(outcome.report, outcome.model, shared.variant)
    return replace(outcome, report=with_uncertified_marked(report) if shared.certify else report)


def _save(sweep: Sweep, out: str, stems: dict[str, str]) -> None:
    saved = 0
    for outcome in sweep.outcomes:
        folder = _subfolder(out, stems[outcome.model], outcome.point)
        if outcome.report:
            save_report(outcome.report, folder)
            saved += 1
        elif folder.is_dir():  # an earlier run's verdicts must not pass for this one's
            Folder(folder).replace_contents({})
    remark(f"Saved {counted(saved, 'report')} in {out}")
