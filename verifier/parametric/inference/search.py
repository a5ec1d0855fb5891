"""Rounds of inference, each with more samples, until every property is proved or refuted.

A round that finds its language too poor moves on to a richer one. After one that only runs out of time, that happens
every other time, since false lemmas are the likelier cause, and more samples are the cure for those.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from time import monotonic

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget, Exhausted, Undecided
from verifier.core.results import Name, Result, Verdict
from verifier.parametric import INFERENCE
from verifier.parametric.discharging import PLAIN, Effort
from verifier.parametric.horizons import violation_along
from verifier.parametric.inference.learner import Learner
from verifier.parametric.inference.quests import CandidateQuest, Plan, PropertyQuest, Quest
from verifier.parametric.inference.refinement import Until
from verifier.parametric.inference.round import Round
from verifier.parametric.inference.tuning import InferenceTuning
from verifier.parametric.model import OpenModel

NO_LEMMA = "inference found no invariant or rank that is enough"
NO_TIME = "inference found no invariant or rank in time"


def infer(
    model: OpenModel,
    names: Sequence[Name],
    budget: Budget,
    effort: Effort = PLAIN,
    rank: str | None = None,
    given: str | None = None,
    is_brief: bool = False,
) -> Iterator[Result]:
    """Ever better results for the properties. Each invariant has `given` in it. A brief search has one round."""
    return _pursued(model, [PropertyQuest(model, each, given, rank, effort) for each in names], budget, is_brief)


def suggest(
    model: OpenModel, candidate: str, names: Sequence[Name], budget: Budget, effort: Effort = PLAIN
) -> Iterator[Result]:
    """The last result has the lemmas that the candidate lacks, or a run that breaks it or one of the properties."""
    return _pursued(model, [CandidateQuest(model, candidate, names, effort)], budget, is_brief=False)


def _pursued(model: OpenModel, quests: Sequence[Quest], budget: Budget, is_brief: bool) -> Iterator[Result]:
    tuning = budget.tuning(InferenceTuning)
    reserve = 0.0 if is_brief else min(tuning.report_share * budget.seconds_left(), tuning.most_report_seconds)
    search = _Search(model, quests, replace(budget, deadline=budget.deadline - reserve), budget)
    yield from (each.unknown(each.refusal or NO_TIME) for each in quests)
    try:
        yield from search.results(is_brief)
        reason = NO_LEMMA
    except Exhausted:
        reason = NO_TIME
    except (Undecided, LocatedError) as problem:
        reason = f"inference gave up: {problem}"
    yield from (each.unknown(reason) for each in search.waiting)
    with suppress(Undecided, LocatedError):
        if search.latest and not is_brief:
            yield from (x for each in search.waiting for x in each.progress(search.latest, reason, budget))


class _Search:
    def __init__(self, model: OpenModel, quests: Sequence[Quest], budget: Budget, whole: Budget) -> None:
        """A proof may use the `whole` budget."""
        self._model, self._budget, self._whole, self._tuning = model, budget, whole, budget.tuning(InferenceTuning)
        self._learner = Learner(model, quests[0].given, budget, whole)
        self.waiting = [each for each in quests if not each.refusal]
        self.latest: Round | None = None

    def results(self, is_brief: bool) -> Iterator[Result]:
        tuning, language = self._tuning, 0
        for number in range(1) if is_brief else count():
            started = monotonic()
            yield from self._refutations()
            if not self.waiting:
                return
            if not self._learner.has_states:
                yield from self._vacuous()
                raise Undecided("no small instance has a state to learn from")
            self.latest = round_ = self._learner.round([x for each in self.waiting for x in each.formulas], language)
            usual = tuning.first_round_seconds * tuning.seconds_growth**number
            seconds, is_stuck = max(usual, tuning.seconds_growth * (monotonic() - started)), True
            for quest in list(self.waiting):
                try:
                    until = Until(monotonic() + seconds, monotonic() + tuning.seconds_growth * seconds)
                    proofs = (self._proof(quest, plan, round_, until) for plan in quest.plans(round_, self._budget))
                    if result := next(filter(None, proofs), None):
                        self.waiting.remove(quest)
                        yield result
                except Undecided:
                    self._budget.seconds_left()
                    is_stuck = False
            if not self.waiting or (is_stuck and language == len(tuning.languages) - 1):
                return
            language = min(language + (is_stuck or number % 2), len(tuning.languages) - 1)

    def _vacuous(self) -> Iterator[Result]:
        for quest in list(self.waiting):
            if (result := quest.from_false(self._whole.at_most(self._tuning.proof_seconds))).verdict is Verdict.HOLDS:
                self.waiting.remove(quest)
                yield result

    def _refutations(self) -> Iterator[Result]:
        names = list(dict.fromkeys(name for each in self.waiting for name in each.tested))
        for sample, states in self._learner.sample(names) if self.waiting else ():
            for name in list(names):
                if found := violation_along(sample.instance, sample.breaking(states, name), name, self._budget):
                    names.remove(name)
                    values = {each: sample.instance.parameters[each] for each in self._model.open_constants}
                    self.waiting = [each for each in self.waiting if name not in each.tested]
                    yield replace(found, engine=INFERENCE, instance=values)
                    if not self.waiting:
                        return

    def _proof(self, quest: Quest, plan: Plan, round_: Round, until: Until) -> Result | None:
        """None if the language has no invariant that solvers can prove. Raises Undecided if the round is over."""
        seconds = self._tuning.proof_seconds * self._tuning.seconds_growth**round_.number
        while True:
            attempt = None
            for found in round_.invariants(plan.goals, quest.wanted, quest.given is not None, until):
                attempt = quest.attempt(round_, plan, found, self._whole, seconds)
                if attempt.result.verdict is Verdict.HOLDS:
                    return attempt.result
            if not attempt:
                return None
            if not attempt.suspects and not round_.weigh():
                return quest.with_more(round_, plan, self._whole, seconds)
            if attempt.suspects and not round_.bar(attempt.suspects):
                return None
