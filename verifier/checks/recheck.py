"""A second opinion on saved certificates, from a solver that reads them itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from verifier.checks.reports import distinct
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Budget, Limits, Undecided
from verifier.core.results import Obligation, Recheck, Status, Tie, Tying
from verifier.solvers.scripts import Checker, Refused, are_satisfiable
from verifier.workers.solo import handed_out, run_solo
from verifier.workers.supervision import INTERRUPTED, usable_cores

if TYPE_CHECKING:
    from verifier.proof.saved import Saved


class Derivation(NamedTuple):
    """What the reviewer's copy of the model gives."""

    problems: Sequence[str] = ()  # how the model is not what the index shows
    sources: Sequence[str] = ()
    warnings: Sequence[str] = ()
    ties: Mapping[int, Tie] = {}  # by the verdicts' numbers


Deriving = Callable[["Saved", int, Budget], Iterator[Derivation]]  # given the number of cores


def recheck(
    folder: str | Path,
    solver: str = Checker.CVC5,
    limits: Limits = NO_LIMITS,
    deriving: Deriving | None = None,
    split: str | Path | None = None,
) -> Recheck:
    from verifier.proof.saved import Saved

    if solver not in tuple(Checker):
        raise InputError(f"certificates are rechecked by {' or '.join(Checker)}, not by {solver}")
    saved, checker, jobs, budget = Saved(Path(folder)), Checker(solver), limits.jobs or usable_cores(), limits.budget()
    if split is not None:
        saved.write_each(Path(split))
    # The workers inherit the files, which are vetted here. A long obligation must not be the last to start.
    queue = sorted(saved.obligations, key=lambda each: -saved.size(each) if budget.deadline > monotonic() else 0)
    derived, ties, interrupted = _tied(saved, deriving, budget, jobs) if deriving else (Derivation(), [], False)
    fresh = distinct(each for tie in ties for each in tie.fresh)
    found, interrupted = _decided(saved, [*queue, *fresh], checker, budget, jobs, interrupted)
    by_place = {each.place: found[each] for each in saved.obligations}
    verdicts = [
        replace(result, certificate=tuple(by_place[place] for place in places if place in by_place))
        for result, places in saved.verdicts
    ]
    for place, tie in enumerate(ties):
        assumptions = distinct([*verdicts[place].assumptions, *tie.assumptions])
        verdicts[place] = replace(verdicts[place], assumptions=tuple(assumptions))
    ties = [tie._replace(fresh=tuple(found[each] for each in tie.fresh)) for tie in ties]
    problems, warnings = [*saved.problems(), *derived.problems], distinct([*saved.warnings, *derived.warnings])
    if not (deriving and saved.derivation):  # with the reviewer's copy, where the index points plays no part
        problems += saved.changed_sources()
        warnings += saved.doubtful_sources()
    if any(tie.state is Tying.DIFFERS for tie in ties):
        warnings += saved.other_versions()
    if not queue:
        warnings.append("no verdict here has a certificate, so nothing was rechecked")
    found_out = ([found[each] for each in (*saved.obligations, *fresh)], verdicts, problems, warnings, interrupted)
    tying = (ties if deriving else None, tuple(derived.sources))
    return Recheck(saved.model, saved.parameters, checker.value, *found_out, saved.premises, *tying)


def _tied(saved: Saved, deriving: Deriving, budget: Budget, jobs: int) -> tuple[Derivation, list[Tie], bool]:
    """What the model gives, a tie for each verdict, and whether the work was interrupted."""
    if not saved.derivation:
        untied = Tie(Tying.UNTIED, "the index does not say how it was derived")
        return Derivation(), [untied] * len(saved.verdicts), False
    solo = run_solo("deriving", [partial(deriving, saved, jobs)], budget, grace=0)
    [derived] = solo.found or [Derivation()]
    reason = "the model is not the one that the index shows" if derived.problems else str(solo.stop)
    ties = [
        derived.ties.get(number) or Tie(Tying.UNTIED, reason if places else "it has no certificate")
        for number, (_, places) in enumerate(saved.verdicts)
    ]
    return derived, ties, solo.interrupted


def _decided(
    saved: Saved, queue: Sequence[Obligation], checker: Checker, budget: Budget, jobs: int, interrupted: bool
) -> tuple[dict[Obligation, Obligation], bool]:
    """The outcome of each obligation, and whether the recheck has been interrupted."""
    share = partial(_decide, saved, handed_out(list(enumerate(queue))), checker)
    solo = run_solo(checker.value, [] if interrupted else [share] * min(jobs, len(queue)), budget, jobs, grace=0)
    reason = INTERRUPTED if interrupted else str(solo.stop)
    found = {each: replace(each, status=Status.UNKNOWN, reason=reason) for each in queue}
    return found | {queue[place]: each for place, each in solo.found}, interrupted or solo.interrupted


def _decide(
    saved: Saved, obligations: Iterator[tuple[int, Obligation]], checker: Checker, _: Budget
) -> Iterator[tuple[int, Obligation]]:
    from verifier.proof.saved import Damaged

    for place, obligation in obligations:
        started = monotonic()
        try:
            is_false = are_satisfiable(obligation.script or saved.commands(obligation), checker)
            status, reason = (
                (Status.FAILED, "it is false: the script is satisfiable") if is_false else (Status.PROVED, "")
            )
        except (Damaged, Refused) as problem:
            status, reason = Status.FAILED, str(problem)
        except Undecided as problem:
            status, reason = Status.UNKNOWN, str(problem)
        seconds = monotonic() - started
        yield place, replace(obligation, status=status, reason=reason, solver=checker.value, seconds=seconds)
