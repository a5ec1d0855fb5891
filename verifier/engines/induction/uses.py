"""Which conjuncts of the invariant each obligation of an induction over one step needs. No verdict rests on this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from verifier.core.choice import Choice
from verifier.core.limits import Budget, Undecided
from verifier.core.properties import Goal
from verifier.core.results import Obligation, ObligationKind, Status
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.induction.unrolling import Unrolling
from verifier.proof.obligations import preserved_by
from verifier.proof.uses import LEAST_SECONDS, fewest


class Uses:
    def __init__(self, system: System, steps: Choice, goals: Sequence[Goal[Term]], budget: Budget, solver: str) -> None:
        terms = self._terms = system.terms
        self._budget, self._states = budget, Unrolling(system, steps, system.wellformed, budget, solver)
        self._until, tests = min(monotonic() + LEAST_SECONDS, budget.deadline), dict[str, Term]()
        for goal in (each for each in goals if not each.is_definedness):
            tests[goal.name] = terms.and_(tests.get(goal.name, terms.true), goal.test)
        # A conjunct that the layout of the state makes true is a type.
        self.lemmas: dict[str, Term] = {}
        with suppress(Undecided):
            self.lemmas = {name: test for name, test in tests.items() if not self._excludes(terms.not_(test))}
        self._defined = terms.all(each.test for each in goals if each.is_definedness)

    def _excludes(self, *terms: Term) -> bool:
        if self._terms.false in terms:
            return True
        if monotonic() > self._until or (answer := self._states.is_impossible(self._until, *terms)) is None:
            raise Undecided
        return answer

    def of(
        self, obligations: Sequence[Obligation], asked: Mapping[str, Term], seconds: float
    ) -> tuple[Obligation, ...]:
        """`asked` has what would break each obligation."""
        self._until = min(monotonic() + seconds, (monotonic() + self._budget.deadline) / 2)
        return tuple(self._with_uses(each, asked.get(each.name)) for each in obligations)

    def _with_uses(self, obligation: Obligation, bad: Term | None) -> Obligation:
        if bad is None or obligation.status is not Status.PROVED or obligation.kind is ObligationKind.INIT:
            return obligation
        own = [test for name, test in self.lemmas.items() if name == preserved_by(obligation)]
        others = [name for name in self.lemmas if name != preserved_by(obligation)]
        with suppress(Undecided):
            uses = fewest(
                others, lambda names: self._excludes(bad, self._defined, *own, *map(self.lemmas.__getitem__, names))
            )
            return replace(obligation, uses=uses)
        return obligation
