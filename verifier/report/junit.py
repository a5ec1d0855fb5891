"""Verdicts as JUnit XML, in the subset that Jenkins, GitLab and GitHub's actions all read.

A case passes only if it leaves the exit code 0. An `unknown` is an error and never skipped, since CI shows that green.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from io import StringIO
from typing import TYPE_CHECKING, NamedTuple, TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verifier.core.errors import LocatedError
from verifier.core.results import Count, Recheck, Report, Result, Verdict
from verifier.core.source import Location
from verifier.report.plain import error_text, one_line, visible
from verifier.report.rechecked import recheck_text
from verifier.report.sweeps import label
from verifier.report.terminal import write_count, write_report
from verifier.report.wording import extent, witness

if TYPE_CHECKING:
    from verifier.core.outcomes import Sweep

FAILURE, ERROR = "failure", "error"
_TAGS = {Verdict.HOLDS: "", Verdict.BOUNDED: "", Verdict.VIOLATED: FAILURE, Verdict.NOT_INDUCTIVE: FAILURE}


class Case(NamedTuple):
    name: str
    tag: str = ""  # FAILURE, ERROR, or nothing for a pass
    kind: str = ""
    message: str = ""
    details: str = ""
    seconds: float = 0.0
    location: Location | None = None


class Suite(NamedTuple):
    name: str
    cases: Sequence[Case]


def report_suite(report: Report, is_of_run: bool = False) -> Suite:
    """The run of `simulate` or `replay` is a case of its own if nothing failed on it."""
    cases = [_case(report, result) for result in report.results]
    if is_of_run and not report.exit_code and not report.interrupted:
        cases.append(Case("the run", details="No failure on it, which proves nothing."))
    if report.interrupted:
        cases.append(_INTERRUPTED)
    return Suite(report.model, cases)


def count_suite(count: Count) -> Suite:
    case = Case("states", details=_written(lambda file: write_count(count, file)), seconds=count.seconds)
    if count.states is None:
        case = case._replace(tag=ERROR, kind=Verdict.UNKNOWN, message=f"{Verdict.UNKNOWN}: {count.reason}")
    return Suite(count.model, [case])


def recheck_suite(recheck: Recheck) -> Suite:
    tag, kind = {0: ("", ""), 1: (FAILURE, "not confirmed"), 3: (ERROR, Verdict.UNKNOWN)}[recheck.exit_code]
    seconds = sum(each.seconds for each in recheck.obligations)
    case = Case("certificates", tag, kind, kind, recheck_text(recheck), seconds)
    return Suite(recheck.model, [case, *[_INTERRUPTED] * recheck.interrupted])


def sweep_suites(sweep: Sweep) -> Iterator[Suite]:
    for outcome in sweep.outcomes:
        name = label(outcome, sweep.parameter)
        if outcome.report:
            yield report_suite(outcome.report)._replace(name=name)
        else:
            yield unfinished_suite(name, outcome.problem or outcome.stopped)


def unfinished_suite(name: str, cause: Exception | str) -> Suite:
    case = Case("verify", ERROR, Verdict.UNKNOWN, str(cause))
    if isinstance(cause, LocatedError):
        case = case._replace(kind="bad input", details=error_text(cause), location=cause.location)
    return Suite(name, [case])


_INTERRUPTED = Case("verify", ERROR, Verdict.UNKNOWN, "interrupted")


def _case(report: Report, result: Result) -> Case:
    message = ": ".join(filter(None, [result.verdict, result.reason or extent(result)]))
    details, found = _written(lambda file: write_report(replace(report, results=[result]), file)), witness(result)
    tag, place = _TAGS.get(result.verdict, ERROR), found.trace.broken_at if found else None
    return Case(str(result.name), tag, result.verdict, message, details, result.seconds, place)


def _written(write: Callable[[TextIO], None]) -> str:
    write(file := StringIO())
    return re.sub(r"\x1b\[[\d;]*m", "", file.getvalue())  # CI often sets FORCE_COLOR


def junit_xml(suites: Sequence[Suite]) -> str:
    root = Element("testsuites", _totals("verify", [case for suite in suites for case in suite.cases]))
    for suite in suites:
        parent = SubElement(root, "testsuite", _totals(suite.name, suite.cases), skipped="0")
        for case in suite.cases:
            names = {"classname": _attribute(suite.name), "name": _attribute(case.name)}
            element = SubElement(parent, "testcase", names, time=f"{case.seconds:.3f}")
            if case.location:
                element.attrib |= {"file": _attribute(str(case.location.source.path)), "line": str(case.location.line)}
            about = {"type": str(case.kind), "message": _attribute(case.message)} if case.tag else {}
            # XML cannot hold most control characters, even as references.
            SubElement(element, case.tag or "system-out", about).text = "\n".join(
                map(visible, case.details.split("\n"))
            )
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(name: str, cases: Sequence[Case]) -> dict[str, str]:
    tags, seconds = [case.tag for case in cases], sum(case.seconds for case in cases)
    counts = {"tests": len(tags), "failures": tags.count(FAILURE), "errors": tags.count(ERROR)}
    return {"name": _attribute(name), **{key: str(count) for key, count in counts.items()}, "time": f"{seconds:.3f}"}


def _attribute(text: str) -> str:
    return visible(one_line(text))
