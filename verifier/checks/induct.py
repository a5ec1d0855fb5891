"""Proof by induction, from an invariant that the caller gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from time import monotonic

from verifier.checks.certify import sealed
from verifier.checks.reports import report_of
from verifier.checks.request import Request
from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Limits, Undecided
from verifier.core.model import Model
from verifier.core.results import Name, Progress, Report, Result, Status, Verdict, described
from verifier.portfolio.confrontation import confronted
from verifier.portfolio.race import OnEvent
from verifier.solvers.choosing import solver_notes
from verifier.workers.solo import Rival, Solo, run_rivals

_LEAVE_OTHERS = (Undecided, Unsupported)  # what may end one encoding, and leave the other at work


def induct(
    model: Model,
    invariant: str,
    names: Sequence[Name],
    limits: Limits,
    request: Request,
    others: Sequence[Rival[Result | str]] = (),
) -> Report:
    """`others` prove the same from another encoding. The first to decide everything gives the results."""
    from verifier.engines.induction.k_induction import ENGINE, prove
    from verifier.proof.agreement import Agreement

    asked = [invariant, *names]
    model, budget = model.asked(asked), limits.budget()

    def work(own: Budget) -> Iterator[Result | str]:
        agreement = Agreement(model.machine(), own)
        yield from prove(
            model,
            invariant,
            names,
            request.k,
            own,
            request.solver,
            request.certify,
            agreement,
            request.focus,
            request.names_uses,
        )
        yield from agreement.warnings()

    rivals = [Rival(ENGINE, work, is_decisive), *others]
    progress = showing(asked, budget, request.on_event)
    solos, winner = run_rivals(rivals, budget, limits.jobs, _LEAVE_OTHERS, progress)
    solo = solos[winner] if winner is not None else max(solos, key=_worth)
    if isinstance(solo.stop, Unsupported):
        raise solo.stop
    notes = solver_notes(request.solver)
    if winner and limits.jobs == 1 and _with_traces(solo):
        solo, varying = _retraced(solo, rivals[0], budget, progress)
        notes += varying
    results = [*solo.results, *(solo.unknown(name, ENGINE) for name in asked[len(solo.results) :])]
    report = replace(report_of(model, results, solo.interrupted, notes), warnings=solo.warnings)
    return sealed(model, confronted(model, report, solo.seconds, budget, limits.jobs), request.certify)


def _with_traces(solo: Solo[Result | str]) -> list[Name]:
    return [each.name for each in solo.results if each.trace or any(x.counterexample for x in each.obligations)]


def _retraced(
    won: Solo[Result | str], first: Rival[Result | str], budget: Budget, progress: Callable[[], None]
) -> tuple[Solo[Result | str], list[str]]:
    """The clock picks the winner, so with one job the counterexamples come from the first encoding, or get a note."""
    from verifier.portfolio.retracing import may_vary, patience

    seconds, deadline = patience(won.seconds, budget)
    waiting = replace(budget, deadline=deadline).at_most(seconds)
    [again], winner = run_rivals([first], waiting, 1, _LEAVE_OTHERS, progress)
    if winner is not None and [x.verdict for x in again.results] == [x.verdict for x in won.results]:
        return again, []
    return won._replace(interrupted=again.interrupted), may_vary(_with_traces(won))


def is_decisive(found: Sequence[Result | str]) -> bool:
    """Whether each verdict is reached, or fails for a reason that has been replayed."""
    results = [each for each in found if isinstance(each, Result)]
    shared = results[0].obligations
    if len(results) == 1 and shared and all(each.status is Status.PROVED for each in shared):
        return True  # it is `unknown` only if the induction has a focus
    return all(
        each.verdict is not Verdict.UNKNOWN or any(x.counterexample for x in (*shared, *each.obligations))
        for each in results
    )


def _worth(solo: Solo[Result | str]) -> tuple[int, bool]:
    """Verdicts come first, and then an attempt that was not refused."""
    is_refused = isinstance(solo.stop, Unsupported) or (solo.results and not solo.results[0].obligations)
    return sum(each.verdict is not Verdict.UNKNOWN for each in solo.results), not is_refused


def showing(names: Sequence[Name], budget: Budget, on_event: OnEvent | None) -> Callable[[], None]:
    """A function that tells how many obligations each worker of the budget has decided."""
    started = monotonic()

    def show() -> None:
        if on_event:
            counts = {name: figures.counts for name, figures in budget.statistics.live_workers.items()}
            statuses = {name: _status(each) for name, each in counts.items()}
            on_event(Progress(monotonic() - started, {described(name): statuses for name in names}))

    return show


def _status(counts: Counter[str]) -> str:
    if counts["decided"]:
        return f"{counts['decided']:,.0f} of {counts['obligations']:,.0f} obligations"
    return f"obligation {counts['obligations']:,.0f}" if counts["obligations"] else "encoding"
