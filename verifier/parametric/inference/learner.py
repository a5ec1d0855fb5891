"""What inference keeps from round to round: the samples and the lemmas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from verifier.core.limits import Budget
from verifier.core.model import State
from verifier.core.results import Name
from verifier.parametric.inference.constants import Constants
from verifier.parametric.inference.instances import small_instances
from verifier.parametric.inference.refinement import Conjunct
from verifier.parametric.inference.round import Round
from verifier.parametric.inference.samples import Sampled
from verifier.parametric.inference.sorts import Sorts
from verifier.parametric.inference.tuning import InferenceTuning
from verifier.parametric.inference.vocabulary import Vocabulary
from verifier.parametric.model import OpenModel
from verifier.tla.model import TlaModel
from verifier.tla.syntax import Expr
from verifier.tla.writing import Names


class BadRun(NamedTuple):
    """It breaks one of the properties within the sample's horizon, or meets something undefined."""

    sample: Sampled
    states: Sequence[State]


class Learner:
    def __init__(self, model: OpenModel, given: str | None, budget: Budget, whole: Budget) -> None:
        """`given` is an invariant of the caller's, which may state types."""
        self._model, self._given, self._budget, self._tuning = model, given, budget, budget.tuning(InferenceTuning)
        self._names, self._supply = Names(model.specification), small_instances(model, budget)
        self._instances: list[tuple[TlaModel, int]] = []
        self._samples: list[Sampled] = []
        self._lemmas: list[Conjunct] = []
        self._whole, self._rounds, self._steps = whole, 0, self._tuning.first_steps

    def sample(self, names: list[Name]) -> Iterator[BadRun]:
        """Samples more states, and tests the properties on them. The caller may remove names meanwhile."""
        if more := list(islice(self._supply, None if self._instances else self._tuning.first_instances)):
            self._instances += more
            self._sorts = Sorts(Constants(self._model, [each for each, _ in self._instances], self._names))
            samples = [Sampled(*each, self._sorts, place, self._names) for place, each in enumerate(self._instances)]
            for old, new in zip(self._samples, samples, strict=False):
                new.take_over(old)
            self._samples = samples
        with self._budget.statistics.phase("sampling"):
            for sample in sorted(self._samples, key=lambda each: each.size):
                asked, steps = list(names), self._steps // len(self._samples)
                while states := sample.explore(steps, steps / self._tuning.least_steps_a_second, asked, self._budget):
                    yield BadRun(sample, states)
                    if not asked:  # a step is undefined
                        break
                    asked = [] if asked == names else list(names)
        self._steps = min(self._steps * self._tuning.steps_growth, self._tuning.most_steps)

    @property
    def has_states(self) -> bool:
        return any(each.states for each in self._samples)

    def round(self, formulas: Sequence[Expr], language: int) -> Round:
        """`formulas` are the goals."""
        number, self._rounds = self._rounds, self._rounds + 1
        seconds = self._tuning.symbol_seconds * self._rounds**2
        vocabulary = Vocabulary(self._model, self._samples, self._sorts, self._names, formulas, self._given, seconds)
        return Round(number, vocabulary, self._tuning.languages[language], self._lemmas, self._budget, self._whole)
