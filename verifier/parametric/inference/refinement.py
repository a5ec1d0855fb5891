"""Adds lemmas until no small counterexample to induction is left.

Each counterexample gets the cheapest lemma that excludes its first state. If there is none, that state satisfies every
lemma of the language that the samples allow. Its successor then satisfies every inductive invariant made of those, so
it counts as a sample from then on. This is Houdini (Flanagan and Leino, FME 2001), with lemmas made only on demand.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from time import monotonic
from typing import NamedTuple

from verifier.core.limits import OUT_OF_TIME, Budget, Undecided
from verifier.core.properties import GoalKind
from verifier.parametric.inference.formulas import Lemma
from verifier.parametric.inference.separation import Found, Outline, Separator
from verifier.parametric.inference.small_steps import Counterexample, Goal, SmallSteps
from verifier.parametric.inference.structures import Structures
from verifier.parametric.inference.wording import text_of
from verifier.proof.houdini import houdini, needed_lemmas
from verifier.tla.syntax import Expr
from verifier.tla.writing import Names

FEW_FALSE = 3  # Tuning: lemmas of a round
SIMPLE, ANY = 7, 99  # costs of lemmas


class Until(NamedTuple):
    """When to stop for more samples. While few lemmas turn out false, those are not what is lacking."""

    usually: float
    at_most: float


class Conjunct(NamedTuple):
    text: str
    expr: Expr
    cost: int = 0
    lemma: Lemma | None = None  # one without it was given, and is never dropped for being false
    outline: Outline = frozenset()


class Refinement:
    def __init__(
        self, steps: SmallSteps, fixed: Sequence[Expr], lemmas: list[Conjunct], names: Names, budget: Budget
    ) -> None:
        """`fixed` are in every invariant. `lemmas` is kept up to date."""
        self.steps, self._fixed, self.lemmas, self._names, self._budget = steps, fixed, lemmas, names, budget
        self.needed: list[Conjunct] = []
        self._reasons: dict[Goal, set[int]] = {}

    def _attempt(self, goal: Goal, given: Sequence[Conjunct]) -> Counterexample | set[int]:
        literals = list(map(self.steps.assumed, [*self._fixed, *(each.expr for each in given)]))
        if goal not in self._reasons or not self._reasons[goal].issubset(literals):
            if isinstance(found := self.steps.breaking(goal, literals), Counterexample):
                return found
            self._reasons[goal] = found
        return self._reasons[goal]

    def _unproved(
        self, goals: Sequence[Goal], wanted: Sequence[Conjunct]
    ) -> tuple[Conjunct | None, Counterexample] | None:
        """The first counterexample to the goals or to a lemma that they need. Other lemmas are not asked about."""
        needed = list(wanted)
        waiting: list[tuple[Goal, Conjunct | None]] = [(each, None) for each in reversed(goals)]
        waiting += [*((Goal(each), None) for each in self._fixed), *((Goal(each.expr), each) for each in wanted)]
        while waiting:
            goal, conjunct = waiting.pop()
            if isinstance(found := self._support(goal, needed), Counterexample):
                return conjunct, found
            needed += found
            waiting += [(Goal(each.expr), each) for each in found]
        self.needed = needed
        return None

    def _support(self, goal: Goal, needed: Sequence[Conjunct]) -> Counterexample | list[Conjunct]:
        """The further lemmas that the goal needs. It does without costly ones rather than cheap ones."""
        known, others = (
            self._reasons.get(goal),
            sorted((x for x in self.lemmas if x not in needed), key=lambda x: x.cost),
        )
        if isinstance(used := self._attempt(goal, [*needed, *others]), Counterexample):
            return used
        for lemma in others[::-1] if used is not known else ():
            rest = [each for each in others if each is not lemma]
            if not isinstance(fewer := self._attempt(goal, [*needed, *rest]), Counterexample):
                others, used = rest, fewer
        return [each for each in others if self.steps.assumed(each.expr) in used]

    def achieves(self, goals: Sequence[Goal], wanted: Sequence[Conjunct], separator: Separator, until: Until) -> bool:
        """Whether there are lemmas that are inductive with `wanted` and give the goals. Raises Undecided in time."""
        while unproved := self._unproved(goals, wanted):
            if monotonic() > (until.usually if len(separator.learnt) > FEW_FALSE else until.at_most):
                raise Undecided(OUT_OF_TIME)
            conjunct, found = unproved
            self._budget.seconds_left()
            self._budget.statistics.count("counterexamples to induction")
            if not self._excludes(found, separator):
                if not conjunct or not conjunct.lemma:
                    return False
                self.lemmas.remove(conjunct)
                self._learn(found.after(), separator)
        return True

    def _excludes(self, counterexample: Counterexample, separator: Separator) -> bool:
        tried, variants = {each.lemma for each in self.lemmas}, cache(counterexample.variants)

        def excluding() -> tuple[Lemma, Found] | None:
            """Most lemmas that are not simple exclude a state for a reason that has nothing to do with the failure."""
            state = counterexample.before
            return (
                separator.excluding(state, SIMPLE)
                or separator.excluding(variants(), ANY)
                or separator.excluding(state, ANY)
            )

        while (found := excluding()) and found[0] not in tried:
            lemma, cost, outline = found[0], found[1].cost, found[1].outline
            tried.add(lemma)
            text = text_of(lemma, self._names)
            if not (expr := self._names.parsed(text)):
                return False
            if not isinstance(initial := self.steps.breaking(Goal(expr, GoalKind.INITIAL), []), Counterexample):
                self.lemmas.append(Conjunct(text, expr, cost, lemma, outline))
                return True
            self._learn(initial.after(), separator)
        return False

    def _learn(self, positive: Structures, separator: Separator) -> None:
        separator.learn(positive)
        self.lemmas[:] = [x for x in self.lemmas if not (x.lemma and len(positive.states_where(x.lemma.violation)))]

    def drop_what_init_breaks(self, separator: Separator) -> None:
        for each in list(self.lemmas):
            if each in self.lemmas and isinstance(
                found := self._attempt(Goal(each.expr, GoalKind.INITIAL), []), Counterexample
            ):
                self.lemmas.remove(each)
                self._learn(found.after(), separator)

    def inductive_with(self, given: Sequence[Conjunct], among: Sequence[Conjunct] | None = None) -> list[Conjunct]:
        """The lemmas that are inductive together where `given` is true, the simplest first."""

        def failing(kept: Sequence[Conjunct]) -> list[Conjunct]:
            return [x for x in kept if isinstance(self._attempt(Goal(x.expr), [*given, *kept]), Counterexample)]

        return houdini(sorted(self.lemmas if among is None else among, key=lambda each: each.cost), failing)

    def inductive(self, most: int, among: Sequence[Conjunct] | None = None) -> list[Conjunct]:
        """Some of the simplest lemmas, which are inductive together and none of which follows from the others."""
        kept = self.inductive_with((), among)
        for lemma in kept[::-1]:
            rest = [each for each in kept if each is not lemma]
            if not isinstance(self._attempt(Goal(lemma.expr, GoalKind.INVARIANT), rest), Counterexample):
                kept = rest
        return self.inductive_with((), kept[:most])

    def fewest(
        self, goals: Sequence[Goal], kept: Sequence[Conjunct], others: Sequence[Conjunct], seconds: float
    ) -> list[Conjunct]:
        """Some of the others that are inductive with those that are kept, and give the goals. Late ones go first."""
        first = [*map(Goal, self._fixed), *(Goal(each.expr) for each in kept), *goals]

        def core(number: int, allowed: set[int]) -> set[int] | None:
            given, used = [*kept, *(others[each - 1] for each in sorted(allowed))], set[int]()
            for goal in [Goal(others[number - 1].expr)] if number else first:
                if isinstance(found := self._attempt(goal, given), Counterexample):
                    return None
                used |= {each for each in allowed if self.steps.assumed(others[each - 1].expr) in found}
            return used

        needed = needed_lemmas(len(others), core, seconds)
        return list(others) if needed is None else [others[each - 1] for each in needed]
