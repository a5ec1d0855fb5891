"""Obligations, decided together: each proved, refuted by a replayed counterexample, or left open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import monotonic
from typing import NamedTuple

from verifier.checks.request import Request
from verifier.core.errors import LocatedError
from verifier.core.limits import OUT_OF_TIME, Budget, Limits, Undecided
from verifier.core.results import Obligation, ObligationKind, Result, Status, Trace
from verifier.core.source import Location
from verifier.logic.structure import Structure
from verifier.logic.system import Claim
from verifier.logic.terms import TRUE
from verifier.parametric.confirming import Confirming, Found
from verifier.parametric.decider import Decider
from verifier.parametric.model import OpenModel
from verifier.parametric.reading import Reader
from verifier.parametric.sizes import Sizes
from verifier.parametric.tuning import EverySizeTuning
from verifier.parametric.uses import uses_of
from verifier.proof.focus import EVERYTHING, Focus
from verifier.proof.obligations import Title
from verifier.proof.uses import seconds_for_uses
from verifier.solvers.choosing import SolverName
from verifier.solvers.quantified.certificates import axioms_of, scripts_of
from verifier.solvers.quantified.prover import C, Outcome, Prover, Question
from verifier.tla.quantified.constants import Constants
from verifier.workers.supervision import usable_cores

UNDECIDED = "no solver decided it in time"
Confirm = Callable[[Structure, Reader, Confirming], Found | None]


class Effort(NamedTuple):
    """How a proof is to be made."""

    certify: bool = False
    jobs: int = 1
    solver: str = SolverName.AUTO
    focus: Focus = EVERYTHING
    names_uses: bool = False


PLAIN = Effort()


def effort_for(request: Request, limits: Limits) -> Effort:
    return Effort(request.certify, limits.jobs or usable_cores(), request.solver, request.focus, request.names_uses)


class Task(NamedTuple):
    title: Title
    claim: Claim
    action_at: Location | None = None
    conjunct_at: Location | None = None
    confirm: Confirm | None = None


class Counterexample(NamedTuple):
    found: Found
    instance: dict[str, str]  # the values of the open constants

    @property
    def where(self) -> str:
        return where(self.instance)


class Discharged(NamedTuple):
    obligation: Obligation
    certificate: Sequence[Obligation] = ()  # one for each of its scripts
    axioms: Sequence[str] = ()
    counterexample: Counterexample | None = None
    suspect: Sizes | None = None  # at which a solver finds it false


def where(instance: dict[str, str]) -> str:
    return "with " + ", ".join(f"{name} = {value}" for name, value in instance.items()) if instance else ""


def placed(trace: Trace, instance: dict[str, str]) -> Trace:
    remarks = [f"This is the instance {where(instance)}."] * bool(instance)
    return replace(trace, remarks=(*trace.remarks, *remarks), instance=instance)


def in_instance(found: Result, instance: dict[str, str]) -> Result:
    """What was found in an instance, as a result for open constants."""
    reason = ", ".join(filter(None, [found.reason, where(instance)]))
    return replace(found, reason=reason, trace=found.trace and placed(found.trace, instance), instance=instance)


class Discharger:
    def __init__(self, model: OpenModel, constants: Constants, budget: Budget, effort: Effort) -> None:
        self._model, self._constants, self._budget, self._effort = model, constants, budget, effort
        self.prover = Prover(budget, effort.jobs, may_use_cvc5=effort.solver == SolverName.AUTO)
        self.lemmas: Sequence[str] = ()  # the hypotheses whose use is to be told
        self.decider, self._tuning = Decider(constants.readings, budget), budget.tuning(EverySizeTuning)

    def discharge(self, tasks: Sequence[Task], seconds: float | None = None) -> list[Discharged]:
        """`seconds` are for each obligation."""
        started = monotonic()
        questions = [Question(each.claim, each.confirm and self._confirming(each.confirm)) for each in tasks]
        outcomes = self.counted(questions, seconds or self._tuning.obligation_seconds, self._tuning.hopeless_seconds)
        # A proof must not be lost to the work on its certificate, so that gets half of the time that is left.
        easing = replace(self._budget, deadline=(monotonic() + self._budget.deadline) / 2)
        until = min(monotonic() + seconds_for_uses(monotonic() - started), easing.deadline)
        uses = self._uses(tasks, outcomes, until) if self._effort.names_uses and self.lemmas else {}
        return [
            self._discharged(task, outcome, easing, uses.get(outcome))
            for task, outcome in zip(tasks, outcomes, strict=True)
        ]

    def _uses(
        self, tasks: Sequence[Task], outcomes: Sequence[Outcome[C]], until: float
    ) -> dict[Outcome[C], tuple[str, ...] | None]:
        proved = {
            y: x
            for x, y in zip(tasks, outcomes, strict=True)
            if y.is_proved and x.title.kind is not ObligationKind.INIT
        }
        with self._budget.statistics.phase("uses"):
            found = uses_of([(x.claim, y.parts, y.seconds) for y, x in proved.items()], self.lemmas, self.prover, until)
        own = (x.title.conjunct if x.title.kind is ObligationKind.STEP else "" for x in proved.values())
        return {
            y: uses and tuple(x for x in uses if x != name) for y, uses, name in zip(proved, found, own, strict=True)
        }

    def counted(self, questions: Sequence[Question[C]], seconds: float, hopeless: float = inf) -> list[Outcome[C]]:
        """The prover's outcomes, which the progress shows as they come."""
        statistics = self._budget.statistics
        statistics.count("obligations", len(questions))
        return self.prover.prove(questions, seconds, hopeless, lambda: statistics.count("decided"))

    def _confirming(self, confirm: Confirm) -> Callable[[Structure], Counterexample | None]:
        def confirmed(structure: Structure) -> Counterexample | None:
            with suppress(LocatedError, Undecided):  # an ASSUME may be false beyond the structure
                reader = Reader(self._model, self._constants, structure)
                instance = self._model.instance(reader.constants())
                if found := confirm(structure, reader, Confirming(instance, self._budget)):
                    return Counterexample(
                        found, {name: instance.parameters[name] for name in self._model.open_constants}
                    )
            return None

        return confirmed

    def _discharged(
        self, task: Task, outcome: Outcome[Counterexample], easing: Budget, uses: tuple[str, ...] | None
    ) -> Discharged:
        solvers = " and ".join(sorted({each.solver for each in outcome.parts if each.solver}, reverse=True))
        plain = task.title.outcome(Status.PROVED, task.action_at, task.conjunct_at)
        obligation = replace(plain, seconds=outcome.seconds, solver=solvers or SolverName.Z3.value, uses=uses)
        if outcome.is_proved:
            certificate = self._certificate(obligation, outcome, easing) if self._effort.certify else []
            return Discharged(certificate[0] if certificate else obligation, certificate, axioms_of(outcome.parts))
        sizes = self.decider.shrunk(task.claim.denial, self.decider.sizes(outcome.model)) if outcome.model else None
        if found := outcome.counterexample:
            trace = found.found.confirmed.trace
            trace = placed(trace, found.instance)
            failed = replace(obligation, status=Status.FAILED, reason=found.where, counterexample=trace)
            return Discharged(failed, counterexample=found, suspect=sizes)
        if outcome.model:
            return Discharged(replace(obligation, status=Status.FAILED), suspect=sizes)
        is_late = not self._budget.deadline > monotonic()
        return Discharged(replace(obligation, status=Status.UNKNOWN, reason=OUT_OF_TIME if is_late else UNDECIDED))

    def _certificate(
        self, obligation: Obligation, outcome: Outcome[Counterexample], easing: Budget
    ) -> list[Obligation]:
        with self._budget.statistics.phase("certificates"):
            first, *others = scripts = scripts_of(outcome.parts, easing)
        whole = f"{obligation.formula} (in {len(scripts)} parts)" if others else obligation.formula
        parts = (replace(obligation, name=f"{obligation.name}, part {n}", query=x) for n, x in enumerate(others, 2))
        return [replace(obligation, query=first, formula=whole), *(replace(each, formula=whole) for each in parts)]


def settled(obligation: Obligation) -> Obligation:
    """A failed obligation with no replayed counterexample is only undecided."""
    if obligation.status is Status.FAILED and not obligation.counterexample:
        reason = "the solver finds it false, but no counterexample was replayed"
        return replace(obligation, status=Status.UNKNOWN, reason=reason)
    return obligation


def asks_something(task: Task) -> bool:
    return task.claim.goal is not TRUE
