"""Writes the reports and certificates in this folder: `python proofs/regenerate.py`.

With `--check` it writes nothing here, and fails if they are stale or if cvc5 does not prove them. The carousel's
certificates are too long to read, so only that check writes them.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from verifier import api
from verifier.core.results import Report
from verifier.core.saved_files import MANIFEST
from verifier.portfolio.verdict_race import VACUITY_UNCHECKED
from verifier.proof.certificates import INDEX
from verifier.report.rechecked import recheck_text
from verifier.report.saving import save_report

HERE = Path(__file__).resolve().parent
CHECKED_BY = re.compile(r"^- Checked by: .*\n", re.MULTILINE)


def reports() -> Iterator[tuple[str, Report]]:
    """Each has one engine, so no race decides it. Z3 and the compilers' sampling always start from the same seed."""
    ring, defaults = api.load("ewd840", n=6), api.defaults_for("ewd840")
    assert defaults.target
    yield "ewd840-induction", api.induct(ring, defaults.invariant, defaults.goals, certify=True)
    yield "ewd840-every-n", api.induct(api.load("ewd840", n="all"), defaults.invariant, defaults.goals, certify=True)
    yield "ewd840-refinement", api.refine(ring, defaults.target, defaults.invariant, engine="bdd", certify=True)
    yield "carousel", carousel(certify=False)


def carousel(certify: bool) -> Report:
    return api.check(api.load("carousel", n=2), engine="bdd", certify=certify)


def write(root: Path) -> list[str]:
    names = []
    for name, report in reports():
        # The search for vacuity has a time limit, so what it says depends on the machine.
        notes = [note for note in report.notes if note != VACUITY_UNCHECKED]
        save_report(replace(report, notes=notes, warnings=[]), root / name, reproducible=True)
        names.append(name)
    return names


def contents(folder: Path) -> dict[str, object]:
    """Without the libraries' versions, what had time to check each verdict, or the manifest, which depends on both."""
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST]
    texts = {path.relative_to(folder).as_posix(): CHECKED_BY.sub("", path.read_text("utf-8")) for path in paths}
    return {name: json.loads(text) | {"versions": None} if name == INDEX else text for name, text in texts.items()}


def faults() -> Iterator[str]:
    with TemporaryDirectory() as fresh:
        for name in (names := write(Path(fresh))):
            saved, expected = contents(HERE / name), contents(Path(fresh, name))
            if stale := sorted(file for file in saved | expected if saved.get(file) != expected.get(file)):
                yield f"proofs/{name} is stale ({', '.join(stale)}): run python proofs/regenerate.py"
        save_report(carousel(certify=True), unkept := Path(fresh, "certified"))
        for folder in (*(HERE / name for name in names if name != "carousel"), unkept):
            if (recheck := api.recheck(folder)).exit_code or recheck.warnings:
                yield recheck_text(recheck)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare and recheck them instead")
    if parser.parse_args().check:
        sys.exit("\n".join(faults()) or 0)
    write(HERE)
