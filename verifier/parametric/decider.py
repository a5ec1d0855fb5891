"""Single questions about satisfiability, and the sizes of the open constants in their models."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from verifier.core.limits import Budget, Undecided
from verifier.logic.arithmetic import ZERO, between, equals
from verifier.logic.printer import Section
from verifier.logic.quantifiers import exists, forall
from verifier.logic.terms import TRUE, Term, implies, numeral, or_
from verifier.parametric.sizes import Sizes
from verifier.parametric.tuning import EverySizeTuning
from verifier.solvers.quantified.calls import Call, Z3Model
from verifier.solvers.quantified.strands import Strands
from verifier.tla.quantified.constants import Reading


class Decider:
    def __init__(self, readings: Mapping[str, Reading], budget: Budget) -> None:
        self._readings, self._budget, self.tuning = readings, budget, budget.tuning(EverySizeTuning)
        self._strands = Strands(budget, may_use_cvc5=False)

    def solve(self, sections: Sequence[Section], seconds: float) -> Sizes | None:
        """The sizes in a model of the formulas, or None if they are unsatisfiable. Raises Undecided."""
        *first, last = self.tuning.restart_shares
        for seed, share in enumerate(first):
            with suppress(Undecided):
                return self._solve(sections, seconds * share, seed)
        return self._solve(sections, seconds * last, len(first))

    def shrunk(self, sections: Sequence[Section], sizes: Sizes) -> Sizes:
        """The sizes in a smaller model of the formulas, as far as bisection quickly finds one."""
        for name in list(sizes):
            least, reading, budget = 0, self._readings[name], self._budget.at_most(self.tuning.shrinking_seconds)
            with suppress(Undecided):
                while least < sizes[name]:
                    middle = (least + sizes[name]) // 2
                    smaller = self._solve([*sections, _at_most(reading, middle)], budget.seconds_left())
                    least, sizes = (middle + 1, sizes) if smaller is None else (least, sizes | smaller)
            sections = [*sections, _at_most(reading, sizes[name])] if sizes[name] >= 0 else sections
        return sizes

    def _solve(self, sections: Sequence[Section], seconds: float, seed: int = 0) -> Sizes | None:
        self._budget.statistics.count("SMT calls")
        answer = Call(self._strands.script(sections), min(seconds, self._budget.seconds_left()), seed=seed).run()
        if answer.is_satisfiable is None:
            self._budget.seconds_left()
            raise Undecided(answer.reason)
        return self.sizes(answer.model) if answer.model else None

    def sizes(self, model: Z3Model) -> Sizes:
        return {
            name: sum(model.apply(symbol, [each]) is TRUE for each in model.domain(symbol, sort))
            if sort
            else model.apply(symbol, ()).head
            for name, (symbol, sort) in self._readings.items()
        }


def _at_most(reading: Reading, size: int) -> Section:
    symbol, sort = reading
    if sort is None:
        return Section("It is small", [between(ZERO, symbol(), numeral(size))])
    each, *members = (symbol.store.variable(sort) for _ in range(size + 1))
    among: Term = or_(*(equals(each, member) for member in members))
    return Section("It is small", [exists(members, forall([each], implies(symbol(each), among)))])
