"""One round of inference: a vocabulary from the samples so far, and lemmas in one language."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from time import monotonic

from verifier.core.limits import Budget
from verifier.parametric.inference.formulas import symbols_in
from verifier.parametric.inference.refinement import Conjunct, Refinement, Until
from verifier.parametric.inference.separation import Separator
from verifier.parametric.inference.small_steps import Goal, SmallSteps
from verifier.parametric.inference.tuning import InferenceTuning, Language
from verifier.parametric.inference.vocabulary import Vocabulary
from verifier.parametric.inference.windows import Size

PROPERTY_COST = 6  # an invariant does without the property itself rather than without a simple lemma


class Round:
    def __init__(
        self,
        number: int,
        vocabulary: Vocabulary,
        language: Language,
        lemmas: list[Conjunct],
        budget: Budget,
        whole: Budget,
    ) -> None:
        """`lemmas` are those of earlier rounds, and are kept up to date. The solvers last for the `whole` budget."""
        self.number, self.vocabulary, self._lemmas, self._whole = number, vocabulary, lemmas, whole
        self._budget, self._tuning, self._refinement = budget, budget.tuning(InferenceTuning), cache(self._at_size)
        self._is_weighted = False
        self.latest = self._refinement(vocabulary.sizes[0])
        self.symbols = [each for each in vocabulary.symbols if not self.latest.steps.can_be_undefined(each)]
        atoms = vocabulary.atoms(self.symbols, language.has_roles)
        self._separator = Separator(atoms, list(vocabulary.families), vocabulary.pool, language, budget)
        lemmas[:] = [each for each in lemmas if self._is_still_good(each)]

    def bar(self, lemmas: Sequence[Conjunct]) -> bool:
        """Does without these and their like. Returns whether that is news.

        A lemma that is inductive in every small structure, and that no solver proves, may rest on counting or on
        induction over numbers. Another invariant often needs neither.
        """
        known = len(self._separator.barred)
        self._separator.barred.update(each.outline for each in lemmas)
        self._lemmas[:] = [each for each in self._lemmas if each not in lemmas]
        return len(self._separator.barred) > known

    def weigh(self) -> bool:
        """From now on, lemmas may use of majorities only that they meet. Returns whether that is news.

        Small structures also show that a majority of two or more has a second member, which solvers seldom see.
        """
        if self._is_weighted or not any(each.is_majority for each in self.vocabulary.families):
            return False
        self._is_weighted = True
        self._refinement.cache_clear()
        return True

    def _is_still_good(self, conjunct: Conjunct) -> bool:
        assert conjunct.lemma
        symbols = {each.plain for each in symbols_in(conjunct.lemma.violation)}
        sorts = {each.sort.plain for each in conjunct.lemma.variables}
        is_known = symbols.issubset(self.symbols) and sorts.issubset(self.vocabulary.sorts)
        return is_known and self._separator.seems_true(conjunct.lemma)

    def _at_size(self, size: Size) -> Refinement:
        vocabulary = self.vocabulary
        steps = SmallSteps(vocabulary, size, self._whole, self._is_weighted)
        fixed = [each.expr for each in vocabulary.meanings.encoding.built_in]
        return Refinement(steps, fixed, self._lemmas, vocabulary.names, self._budget)

    def invariants(
        self, goals: Sequence[Goal], wanted: Sequence[Conjunct], is_kept: bool, until: Until
    ) -> Iterator[list[Conjunct]]:
        """Invariants that give the goals in ever larger structures. It ends early if the language has none.

        Each has the `wanted` conjuncts, unless it is inductive without them and they need not be kept. Raises Undecided
        at the time `until`.
        """
        sizes = self.vocabulary.sizes
        for size in sizes:
            started = monotonic()
            self.latest = refinement = self._refinement(size)
            refinement.drop_what_init_breaks(self._separator)
            if not refinement.achieves(goals, wanted, self._separator, until):
                return
            # A proof that fails takes seconds, so the next size goes first while sizes are quick.
            if size == sizes[-1] or (size == sizes[-2] and monotonic() - started > self._tuning.quick_size_seconds):
                yield self._fewest(goals, wanted, is_kept)

    def _fewest(self, goals: Sequence[Goal], wanted: Sequence[Conjunct], is_kept: bool) -> list[Conjunct]:
        lemmas = [each for each in self.latest.needed if each not in wanted]
        optional = [] if is_kept else [each._replace(cost=PROPERTY_COST) for each in wanted]
        candidates = sorted([*lemmas, *optional], key=lambda each: each.cost)
        return self.latest.fewest(goals, wanted if is_kept else (), candidates, self._tuning.minimising_seconds)
