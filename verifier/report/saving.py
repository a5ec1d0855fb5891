"""A report saved as a folder of files."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from verifier.core.results import Count, Report
from verifier.core.saved_files import CERTIFICATES, HTML, JSON, MARKDOWN, TRACES
from verifier.report.contents import Contents
from verifier.report.folder import Folder
from verifier.report.itf import itf_json
from verifier.report.json_form import present
from verifier.report.markdown import markdown_of

if TYPE_CHECKING:
    from verifier.engines.simulation.simulator import Simulation
    from verifier.replay.outcome import Replayed

LONGEST_STEM = 80


def require_room(path: str | os.PathLike[str]) -> None:
    """Raises InputError if a report could not be saved at this path. Call it before a long check."""
    names = [JSON, MARKDOWN, HTML, f"{CERTIFICATES}/index.json", f"{CERTIFICATES}/*.smt2"]
    Folder(path).require_usable([TRACES, CERTIFICATES], names)


def save_report(
    report: Report | Count,
    path: str | os.PathLike[str],
    *,
    reproducible: bool = False,
    run: Simulation | Replayed | None = None,
) -> list[str]:
    """Replaces what an earlier call saved there, and returns the files' names. Raises InputError if it cannot.

    `reproducible` leaves out all that has timings: the JSON, the HTML and a column of the Markdown.
    """
    from verifier.proof.certificates import certificate_files
    from verifier.report.html import html_of

    require_room(path)
    folder, contents = Folder(path), Contents.of(report, run)
    files = {MARKDOWN: markdown_of(contents, timings=not reproducible), **dict(_traces(contents, folder))}
    if isinstance(report, Report) and run is None:
        files |= certificate_files(contents.report, folder.path)
    if not reproducible:
        files |= {HTML: html_of(contents), JSON: json.dumps(contents.json) + "\n"}
    folder.replace_contents(files)
    return list(files)


def _traces(contents: Contents, folder: Folder) -> Iterator[tuple[str, str]]:
    taken = {name.lower() for name in folder.taken(TRACES)}  # some file systems ignore case
    for found in contents.witnesses():
        if found.trace.states:
            stem = "-".join(re.findall(r"[A-Za-z0-9_]+", found.name))[:LONGEST_STEM] or "trace"
            names = (f"{stem}{f'-{number}' if number > 1 else ''}.itf.json" for number in count(1))
            name = next(name for name in names if name.lower() not in taken)
            taken.add(name.lower())
            report = contents.report
            about = {"source": report.model, "parameters": report.parameters, "name": found.name}
            about |= present(premises=[each.json for each in report.premises], restricted_by=list(report.restricted_by))
            yield f"{TRACES}/{name}", json.dumps(itf_json(found.trace, about | {"description": found.title})) + "\n"
