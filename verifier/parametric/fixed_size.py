"""Checks at one size, where the first-order encoding joins in if the finite ones are slow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

from verifier.checks import induct as finite
from verifier.checks.request import Request
from verifier.core.limits import Budget, Limits
from verifier.core.model import Model
from verifier.core.results import Name, Report, Result, Verdict
from verifier.engines.job import Job
from verifier.parametric import ENGINE
from verifier.portfolio.lineup import AUTO, Entry
from verifier.solvers.choosing import FOR_INDUCTION
from verifier.workers.solo import Rival

if TYPE_CHECKING:
    from verifier.parametric.model import OpenModel
    from verifier.tla.model import TlaModel

INHERITANCE = "every size"
# Tuning: the finite encoding is alone for this long. Its certificates have no quantifiers, so they are worth a wait.
HEAD_START_SECONDS, CERTIFIED_HEAD_START_SECONDS = 0.08, 5.0
RACE_SECONDS = 2.0  # the same for the engines of `check`
# The attempts to inherit a proof: the seconds for each, its weight beside the engines, and whether it infers lemmas.
ATTEMPTS = ((3.0, 1.0, False), (12.0, 1.0, True), (150.0, 0.3, True))
CERTIFIED_FACTOR = 3  # on those seconds, since cvc5 tries each script of a certificate


def is_tla(model: Model) -> bool:
    return model.name.lower().endswith(".tla")


def as_open(model: Model) -> OpenModel:
    """A TLA+ model as the first-order encoding takes it, even if none of its constants is open."""
    from verifier.parametric.model import OpenModel
    from verifier.tla.model import TlaModel

    assert isinstance(model, TlaModel)
    if isinstance(model, OpenModel):
        return model
    specification = replace(model.specification, postconditions=())  # an induction is never asked about them
    return OpenModel(lambda *_: specification, ())


def inheriting(model: Model, request: Request) -> Request:
    """Lets a proof for every size join the race, unless the caller has chosen the engines."""
    if request.engine != AUTO or not (is_tla(model) and model.parameters and cast("TlaModel", model).load):
        return request

    def attempt(seconds: float, infers: bool, job: Job) -> None:
        from verifier.parametric.inheritance import inherit

        inherit(cast("TlaModel", model), job, seconds * (CERTIFIED_FACTOR if job.certify else 1), infers)

    delay = CERTIFIED_HEAD_START_SECONDS if request.certify else RACE_SECONDS
    attempts = [
        Entry(INHERITANCE, weight, delay=delay, lasts=seconds, engine=partial(attempt, seconds, infers))
        for seconds, weight, infers in ATTEMPTS
    ]
    return replace(request, attempts=attempts)


def induct(model: Model, invariant: str, names: Sequence[Name], limits: Limits, request: Request) -> Report:
    def work(budget: Budget) -> Iterator[Result | str]:
        from verifier.parametric.discharging import effort_for, settled
        from verifier.parametric.induction import prove

        for result in prove(as_open(model), invariant, names, budget, effort_for(request, limits)):
            if result.verdict is Verdict.NOT_INDUCTIVE and request.k > 1:  # more steps may be enough
                return
            yield replace(result, obligations=tuple(map(settled, result.obligations)))

    def is_enough(found: list[Result | str]) -> bool:
        return bool(found) and finite.is_decisive(found)

    delay = CERTIFIED_HEAD_START_SECONDS if request.certify else HEAD_START_SECONDS
    may_join = is_tla(model) and request.solver in FOR_INDUCTION
    return finite.induct(model, invariant, names, limits, request, [Rival(ENGINE, work, is_enough, delay)] * may_join)
