"""k-induction without a hint.

The candidate is the conjunction of the model's invariants and those that are asked about. The members that fail
are dropped until the rest is inductive, and then each property is tried as a consequence of it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.core.errors import InputError, Unsupported
from verifier.core.model import Machine
from verifier.core.properties import GoalKind
from verifier.core.results import REFUTED, Name, Result, Status, Verdict
from verifier.engines.induction.k_induction import ENGINE, InductionTuning, prove
from verifier.engines.job import Job
from verifier.proof.houdini import houdini


def run(job: Job) -> None:
    model, machine, most_k = job.model, job.model.machine(), job.budget.tuning(InductionTuning).most_k
    kinds = {name: {goal.kind for goal in machine.claim(name).goals} for name in job.names}
    reasons = {name: "" for name in job.names if GoalKind.TEMPORAL not in kinds[name]}  # for the undecided properties
    for name in kinds.keys() - reasons.keys():
        job.report(Result(name, Verdict.UNKNOWN, ENGINE, reason="induction does not prove temporal formulas"))
    invariants = [name for name in reasons if isinstance(name, str) and kinds[name] == {GoalKind.INVARIANT}]
    asked = [name for name in invariants if _can_be_conjoined(job, name)]

    def failing(members: Sequence[str]) -> Sequence[str]:
        """Tries the members as one invariant, and reports whatever that decides."""
        if not (names := list(filter(job.is_open, reasons))):
            return []
        job.progress(f"{len(members)} candidate invariants")
        results = prove(model, model.conjunction(members), names, most_k, job.budget, certify=job.certify)
        candidate = next(results)
        if candidate.verdict in (Verdict.HOLDS, *REFUTED):
            _report_decided(job, candidate, results, reasons)
        if candidate.verdict is Verdict.HOLDS:
            return []
        dropped = _to_blame(machine, members, candidate)
        for name in reasons:
            if name in dropped or (not members and not reasons[name]):
                reasons[name] = candidate.reason or "it is not inductive"
        return dropped

    houdini(dict.fromkeys([*model.invariant_names, *asked]), failing)
    for name, reason in reasons.items():
        job.report(Result(name, Verdict.UNKNOWN, ENGINE, reason=reason))


def _can_be_conjoined(job: Job, name: str) -> bool:
    """Whether the invariant can be a conjunct. `assertions` is no formula, and `[]P` is no state predicate."""
    try:
        claim = job.model.machine().claim(job.model.conjunction([name, job.model.conjunction([])]))
    except Unsupported:
        raise
    except InputError:
        return False
    return all(goal.kind is GoalKind.INVARIANT for goal in claim.goals)


def _report_decided(job: Job, candidate: Result, consequences: Iterator[Result], reasons: dict[Name, str]) -> None:
    for result in consequences:
        if result.verdict is Verdict.ERROR:  # a longer run may violate the property, which induction cannot rule out
            job.report_undefined(replace(result, engine=ENGINE, obligations=()))
            reasons[result.name] = result.reason
        elif result.verdict in (Verdict.HOLDS, Verdict.VIOLATED):
            invariant = str(candidate.name) if result.verdict is Verdict.HOLDS else ""
            job.report(replace(result, engine=ENGINE, obligations=(), invariant=invariant))
            del reasons[result.name]
        elif candidate.verdict is Verdict.HOLDS:
            reasons[result.name] = reasons[result.name] or result.reason


def _to_blame(machine: Machine, members: Sequence[str], candidate: Result) -> Sequence[str]:
    """The members with a conjunct that fails, or else the last member. Soundness does not rest on the choice."""
    failed = {obligation.conjunct for obligation in candidate.obligations if obligation.status is not Status.PROVED}
    if candidate.trace:
        failed.add(candidate.trace.broken)
    blamed = [name for name in members if failed & {name, *(goal.name for goal in machine.claim(name).goals)}]
    return blamed or members[-1:]
