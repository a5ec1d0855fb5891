"""What every form of a report says in the same words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.core.results import REFUTED, Count, Obligation, ObligationKind, Report, Result, Status, Trace, Verdict
from verifier.report.plain import LONGEST_VALUE, counted, shortened

BUILT_IN = "Built into the sorts, and checked against Init and Next"
INHERITED = "Inherited from"


class Fact(NamedTuple):
    label: str
    text: str
    is_formula: bool = False


def extent(result: Result) -> str:
    if result.trace and result.verdict in REFUTED:
        steps = result.trace.skipped + len(result.trace.states) - 1
        if result.trace.loop is not None:
            return f"a lasso of {counted(steps + 1, 'step')}"
        return f"after {counted(steps, 'step')}" if steps > 0 else "in an initial state"
    if result.k is not None:
        return f"k = {result.k}"
    return "" if result.depth is None else f"no counterexample within {counted(result.depth, 'step')}"


def instance_text(result: Result) -> str:
    """The values of the open constants at which the property fails."""
    return ", ".join(assignments(result.instance))


def assignments(values: Mapping[str, str], longest: int = LONGEST_VALUE) -> list[str]:
    return [f"{name} = {shortened(value, longest)}" for name, value in values.items()]


def verdict_tally(report: Report) -> str:
    tally = Counter(result.verdict for result in report.results)
    parts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict if tally[verdict])
    return f"Verdicts: {parts or 'none'}"


def obligation_tally(obligations: Sequence[Obligation]) -> str:
    tally = Counter(obligation.status for obligation in obligations)
    parts = ", ".join(f"{tally[status]} {status}" for status in Status if tally[status])
    return f"{counted(len(obligations), 'obligation')}: {parts}"


def state_count(count: Count) -> str:
    if count.states is None:
        return "The number of states is unknown"
    return f"{count.states:,} reachable state{'' if count.states == 1 else 's'}"


def with_uncertified_marked(report: Report) -> Report:
    """The report in which every verdict has a certificate, or the reason why it has none."""
    results = [
        result if result.certificate or result.uncertified else replace(result, uncertified=_why_uncertified(result))
        for result in report.results
    ]
    return replace(report, results=results)


def _why_uncertified(result: Result) -> str:
    if result.trace and result.verdict is not Verdict.UNKNOWN:
        return "the trace is the evidence"
    return {
        Verdict.HOLDS: "none was asked for",
        Verdict.BOUNDED: "a bounded search is no proof",
        Verdict.VIOLATED: "only `holds` is certified",
    }.get(result.verdict, "nothing was proved")


def certificate_mark(result: Result) -> str:
    if not result.certificate:
        return "no certificate"
    return "certified in part" if result.uncertified else "certified"


def certificate_text(result: Result) -> str:
    size = f" ({counted(len(result.certificate), 'obligation')})" if result.certificate else ""
    return certificate_mark(result) + size + (f": {result.uncertified}" if result.uncertified else "")


def facts(result: Result) -> Iterator[Fact]:
    """All that qualifies a verdict."""
    if result.reason:
        yield Fact("Reason", result.reason)
    yield from (Fact("Restricted by", each, True) for each in result.restricted_by)
    yield from (Fact("Inferred type", each, True) for each in result.inferred_types)
    if result.inherited_from:
        yield Fact(INHERITED, result.inherited_from)
    if result.built_in:
        yield Fact(BUILT_IN, "; ".join(result.built_in), True)
    if result.invariant:
        yield Fact("Invariant", result.invariant, True)
    if result.rank:
        yield Fact("Rank", result.rank, True)
    if result.diagnosis:
        yield Fact("Diagnosis", result.diagnosis + (f": {_steps_of(result.run)}" if result.run else ""))
    if result.trace and result.trace.left_out:
        yield Fact("What matters", ", ".join(f"{place} = {value}" for place, value in result.trace.essentials), True)
    yield from (Fact(heading, each, True) for heading, lemmas in lemma_lists(result) for each in lemmas)
    if result.checked_by:
        yield Fact("Checked by", result.checked_by)
    yield Fact("Certificate", certificate_text(result))
    yield from (Fact("It assumes", each) for each in result.assumptions)


class Witness(NamedTuple):
    name: str
    title: str
    trace: Trace
    starts_anywhere: bool = False


def witness(result: Result, obligation: Obligation | None = None) -> Witness | None:
    """The trace of `obligation` if one is given; otherwise the result's own, or that of its first failed obligation."""
    failures = [each for each in result.obligations if each.counterexample]
    trace = obligation.counterexample if obligation else result.trace or (failures and failures[0].counterexample)
    if not trace:
        return None
    failed = obligation or next((each for each in failures if each.counterexample == trace), None)
    name = f"{result.name} {obligation.name}" if obligation else result.name
    if result.verdict is Verdict.HOLDS:
        return Witness(str(name), "A run that gets there", trace)
    if result.verdict in REFUTED or (failed and failed.kind is ObligationKind.INIT):
        return Witness(str(name), "Counterexample", trace)
    title = "Counterexample to induction" if result.verdict is Verdict.NOT_INDUCTIVE else "Counterexample"
    return Witness(str(name), f"{title} (its first state may be unreachable)", trace, True)


def lemma_lists(result: Result) -> list[tuple[str, Sequence[str]]]:
    """What inference or the workbench has to say of lemmas, under headings."""
    lists = {
        "Proved so far": result.lemmas,
        "Suggested lemmas, with which it is proved": result.suggestions,
        "Unused": result.unused,
    }
    return [(heading, lemmas) for heading, lemmas in lists.items() if lemmas]


def _steps_of(run: Trace) -> str:
    return ", ".join(["Init", *(each.step.action for each in run.states if each.step)])


def shown_traces(report: Report) -> list[Trace]:
    """The traces that the report for a terminal has."""
    witnesses = [found.trace for found in map(witness, report.results) if found]
    return [trace for trace in (*witnesses, *(result.run for result in report.results)) if trace and trace.states]
