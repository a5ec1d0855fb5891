"""A second opinion on saved certificates, from a solver that reads them itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Budget, Limits, Undecided
from verifier.core.results import Obligation, Recheck, Status
from verifier.solvers.scripts import Checker, Refused, are_satisfiable
from verifier.workers.solo import handed_out, run_solo
from verifier.workers.supervision import usable_cores

if TYPE_CHECKING:
    from verifier.proof.saved import Saved


def recheck(folder: str | Path, solver: str = Checker.CVC5, limits: Limits = NO_LIMITS) -> Recheck:
    """Has `solver`, cvc5 or z3, parse and decide every obligation that was saved in `folder`."""
    from verifier.proof.saved import Saved

    if solver not in tuple(Checker):
        raise InputError(f"certificates are rechecked by {' or '.join(Checker)}, not by {solver}")
    saved, checker, jobs = Saved(Path(folder)), Checker(solver), limits.jobs or usable_cores()
    budget = limits.budget()
    # The workers inherit the files, which are vetted here. A long obligation must not be the last to start.
    queue = sorted(saved.obligations, key=lambda each: -saved.size(each) if budget.deadline > monotonic() else 0)
    share = partial(_decide, saved, handed_out(queue), checker)
    solo = run_solo(checker.value, [share] * min(jobs, len(queue)), budget, jobs, grace=0)
    found = {each.place: replace(each, reason=str(solo.stop)) for each in saved.obligations}
    found |= {each.place: each for each in solo.found}
    verdicts = [
        replace(result, certificate=tuple(found[place] for place in places if place in found))
        for result, places in saved.verdicts
    ]
    obligations = [found[each.place] for each in saved.obligations]
    problems, warnings = list(saved.problems()), list(saved.warnings())
    if not obligations:
        warnings.append("no verdict here has a certificate, so nothing was rechecked")
    found_out = (obligations, verdicts, problems, warnings, solo.interrupted)
    return Recheck(saved.model, saved.parameters, checker.value, *found_out, saved.premises)


def _decide(saved: Saved, obligations: Iterator[Obligation], checker: Checker, _: Budget) -> Iterator[Obligation]:
    from verifier.proof.saved import Damaged

    for obligation in obligations:
        started = monotonic()
        try:
            is_false = are_satisfiable(saved.commands(obligation), checker)
            status, reason = (
                (Status.FAILED, "it is false: the script is satisfiable") if is_false else (Status.PROVED, "")
            )
        except (Damaged, Refused) as problem:
            status, reason = Status.FAILED, str(problem)
        except Undecided as problem:
            status, reason = Status.UNKNOWN, str(problem)
        yield replace(obligation, status=status, reason=reason, solver=checker.value, seconds=monotonic() - started)
