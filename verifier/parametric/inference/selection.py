"""The lemmas that are inductive together at every size, and the fewest of them that a proof needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import ceil

import z3  # type: ignore[import-untyped]

from verifier.core.limits import Budget
from verifier.logic.printer import Printer
from verifier.logic.problem import Axioms
from verifier.logic.system import Batch
from verifier.parametric.tuning import EverySizeTuning
from verifier.proof.houdini import houdini, needed_lemmas
from verifier.tla.quantified.encoding import OpenEncoding, primed
from verifier.tla.syntax import Expr


class _Questions:
    def __init__(self, batch: Batch, budget: Budget) -> None:
        context = z3.Context()
        self._solver, self._budget = z3.Solver(ctx=context), budget
        self._seconds = budget.tuning(EverySizeTuning).lemma_seconds
        self._solver.set(ctrl_c=False)
        printer = Printer()
        self._solver.from_string(
            printer.script(Axioms().completed(batch.sections), [*batch.assumed, *batch.broken]).text
        )
        self._assumed = [z3.Bool(printer.name(each.head), context) for each in batch.assumed]
        self._broken = [z3.Bool(printer.name(each.head), context) for each in batch.broken]
        self._numbers = {each.get_id(): number for number, each in enumerate(self._assumed)}
        self._cores: dict[int, set[int]] = {}

    def core(self, goal: int, allowed: set[int]) -> set[int] | None:
        """Those of the allowed hypotheses that prove the goal, if they do."""
        if goal not in self._cores or not self._cores[goal] <= allowed:
            self._solver.set(timeout=ceil(1000 * min(self._seconds, self._budget.seconds_left())))
            self._budget.statistics.count("SMT calls")
            if self._solver.check(*(self._assumed[each] for each in sorted(allowed)), self._broken[goal]) != z3.unsat:
                return None
            used = (each.get_id() for each in self._solver.unsat_core())
            self._cores[goal] = {self._numbers[each] for each in used if each in self._numbers}
        return self._cores[goal]


class Selection:
    """Lemmas are known by their place in the list. `inductive` is the largest set of them that is."""

    def __init__(self, encoding: OpenEncoding, lemmas: Sequence[Expr], budget: Budget) -> None:
        initial = _Questions(encoding.batch([encoding.initial], [], lemmas), budget)
        after = list(map(primed, lemmas))
        self._steps = [_Questions(encoding.batch([each], lemmas, after), budget) for each in encoding.actions]
        self._minimising_seconds = budget.tuning(EverySizeTuning).minimising_seconds
        true_initially = [lemma for lemma in range(len(lemmas)) if initial.core(lemma, set()) is not None]
        self.inductive = houdini(true_initially, self._failing)

    def _failing(self, lemmas: Sequence[int]) -> set[int]:
        """A lemma that fails is not assumed for the rest of the round."""
        allowed = set(lemmas)
        for lemma in reversed(lemmas):
            if self._core(lemma, allowed) is None:
                allowed.remove(lemma)
        return set(lemmas) - allowed

    def _core(self, lemma: int, allowed: set[int]) -> set[int] | None:
        used = set()
        for step in self._steps:
            if (core := step.core(lemma, allowed)) is None:
                return None
            used |= core
        return used

    def needed_for(self, goals: Iterable[int]) -> list[int]:
        """An inductive part of `inductive` that has the goals. It does without late lemmas rather than early ones."""
        lemmas, wanted = self.inductive, set(goals)
        numbers = {lemma: number for number, lemma in enumerate(lemmas, 1)}

        def core(goal: int, allowed: set[int]) -> set[int] | None:
            among = {lemmas[number - 1] for number in allowed}
            used = self._core(lemmas[goal - 1], among) if goal else wanted
            return {numbers[lemma] for lemma in used} if used is not None and used <= among else None

        kept = needed_lemmas(len(lemmas), core, self._minimising_seconds)
        return lemmas if kept is None else [lemmas[number - 1] for number in kept]
