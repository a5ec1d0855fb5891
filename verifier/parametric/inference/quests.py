"""What inference is to achieve, for a property or for a user's candidate, and the proof of what it has found."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from verifier.core.errors import InputError, Unsupported
from verifier.core.limits import Budget
from verifier.core.properties import GoalKind
from verifier.core.results import Name, ObligationKind, Result, Status, Verdict
from verifier.parametric import INFERENCE
from verifier.parametric.discharging import Effort
from verifier.parametric.goals import OF_RUNS, goals_of
from verifier.parametric.induction import prove
from verifier.parametric.inference.formulas import symbols_in
from verifier.parametric.inference.rank_guesses import RankGuess
from verifier.parametric.inference.refinement import Conjunct
from verifier.parametric.inference.round import Round
from verifier.parametric.inference.small_steps import Goal
from verifier.parametric.inference.tuning import InferenceTuning
from verifier.parametric.model import OpenModel
from verifier.parametric.promises import Promise, promises_of
from verifier.parametric.ranks import NO_FAIR_ACTION, Ranking, Rule
from verifier.parametric.stated_invariants import with_lemma
from verifier.proof.uses import with_unused
from verifier.tla.excerpts import conjuncts
from verifier.tla.structure import is_initial_only
from verifier.tla.syntax import Level

MOST_SHOWN = 20  # lemmas of a search that has failed


class Plan(NamedTuple):
    goals: Sequence[Goal]  # all that the invariant has to give
    rankings: tuple[Ranking, ...] = ()  # one for each promise


class Attempt(NamedTuple):
    result: Result
    suspects: Sequence[Conjunct]  # the lemmas that are likely to blame if it has failed


class Quest(ABC):
    def __init__(self, model: OpenModel, name: Name, names: Sequence[Name], given: str | None, effort: Effort) -> None:
        """`names` are the properties that are to follow, and `given` is to be part of the invariant."""
        self.name, self._model, self._names, self.given, self._effort = name, model, names, given, effort
        goals = {each: goals_of(model.specification, each) for each in names}
        own = [(kind, formula) for each in goals.values() for kind, formula in each.items()]
        self.formulas = [formula for _, formula in own]
        self.tested = [each for each in names if goals[each].keys() <= OF_RUNS]  # on the samples
        self._safety = [Goal(None), *(Goal(x, kind) for kind, x in own if kind is not GoalKind.TEMPORAL)]
        self.wanted: list[Conjunct] = []  # what has to be true in every reachable state
        if given is not None:
            self.formulas.append(whole := model.specification.expression(given))
            self.wanted = [Conjunct(each.name, each.expr) for each in conjuncts(whole, given)]
        self.refusal = ""
        self._attempts: dict[object, tuple[float, Attempt]] = {}

    def unknown(self, reason: str) -> Result:
        return Result(self.name, Verdict.UNKNOWN, INFERENCE, reason=reason)

    def plans(self, round_: Round, budget: Budget) -> Iterator[Plan]:
        yield Plan(self._safety)

    def attempt(self, round_: Round, plan: Plan, found: Sequence[Conjunct], budget: Budget, seconds: float) -> Attempt:
        """Proves what was found, as if a user had given it. Nothing is tried again with no more time."""
        texts = [*round_.vocabulary.typing, *(each.text for each in found)]
        if (key := (frozenset(texts), plan.rankings)) not in self._attempts or self._attempts[key][0] < seconds:
            results = self._proved(texts, plan, budget.at_most(seconds), self._effort)
            self._attempts[key] = seconds, Attempt(self._result(results, texts), _suspects(round_, found, results))
        return self._attempts[key][1]

    def with_more(self, round_: Round, plan: Plan, budget: Budget, seconds: float) -> Result | None:
        """Tries all the lemmas that are inductive, and then does without those that the proof has not used.

        The fewest that suffice in small structures may do so only by a long argument, which a spare lemma cuts short.
        """
        found = [*round_.latest.inductive_with(self.wanted), *(() if self.given else self.wanted)]
        texts, effort = [*round_.vocabulary.typing, *(each.text for each in found)], self._effort
        results = self._proved(texts, plan, budget.at_most(seconds), effort._replace(names_uses=True))
        if (result := self._result(results, texts)).verdict is not Verdict.HOLDS:
            return None
        unused = with_unused(results, ())[0].unused
        fewer = [x for x in found if any(each.name not in unused for each in conjuncts(x.expr, x.text))]
        smaller = self.attempt(round_, plan, fewer, budget, seconds).result
        return smaller if smaller.verdict is Verdict.HOLDS else result

    def from_false(self, budget: Budget) -> Result:
        """The invariant of a model with no initial state."""
        return self._result(self._proved(["FALSE"], Plan(()), budget, self._effort), ["FALSE"])

    def _proved(self, texts: Sequence[str], plan: Plan, budget: Budget, effort: Effort) -> list[Result]:
        whole = self._model.conjunction([*filter(None, [self.given]), *texts])
        return list(prove(self._model, whole, self._names, budget, effort, plan.rankings or None, stops_early=True))

    @abstractmethod
    def _result(self, results: Sequence[Result], texts: Sequence[str]) -> Result:
        """From that of the invariant, and if that holds, those of the properties."""

    def progress(self, round_: Round, reason: str, budget: Budget) -> Iterator[Result]:
        """For a search that has failed: the lemmas that are proved by themselves, and then the obligations left."""
        model, typing, effort = self._model, round_.vocabulary.typing, self._effort._replace(certify=False)
        lemmas = round_.latest.inductive(MOST_SHOWN)
        while lemmas:
            text = model.conjunction([*typing, *(each.text for each in lemmas)])
            [proof] = prove(model, text, [], budget.at_most(budget.seconds_left() / 3), effort)
            if proof.verdict is Verdict.HOLDS:
                break
            suspects = _suspects(round_, lemmas, [proof]) or lemmas
            lemmas = round_.latest.inductive(MOST_SHOWN, [each for each in lemmas if each not in suspects])
        if lemmas:
            yield (found := replace(self.unknown(reason), lemmas=tuple(each.text for each in lemmas)))
            wanted = [self.given] if self.given else [each.text for each in self.wanted]
            whole = model.conjunction([*typing, *found.lemmas, *wanted])
            obligations = (x for each in prove(model, whole, self._names, budget, effort) for x in each.obligations)
            yield replace(found, obligations=tuple(each for each in obligations if each.status is not Status.PROVED))


class PropertyQuest(Quest):
    def __init__(self, model: OpenModel, name: Name, given: str | None, rank: str | None, effort: Effort) -> None:
        super().__init__(model, name, [name], given, effort)
        specification, self._rank = model.specification, rank
        is_named = isinstance(name, str) and self.tested and not is_initial_only(specification, name)
        if given is None and is_named and (expr := specification.expression(name)).level <= Level.STATE:
            self.wanted = [Conjunct(str(name), expr)]
        self._promises: Sequence[Promise] = ()
        try:
            if temporal := goals_of(specification, name).get(GoalKind.TEMPORAL):
                self._promises = promises_of(specification, temporal)
                self.refusal = "" if self._promises[0].fair_actions() else NO_FAIR_ACTION
        except Unsupported as problem:
            self.refusal = problem.message

    def plans(self, round_: Round, budget: Budget) -> Iterator[Plan]:
        options = [self._rankings(round_, place, budget) for place in range(len(self._promises))]
        for rankings in product(*options):
            goals = list(self._safety)
            with suppress(InputError):  # a name in the guess may clash with one that the property binds
                for promise, ranking in zip(self._promises, rankings, strict=True):
                    helpful = [promise.fair_actions()[each] for each in ranking.helpful or ()]
                    for premise in Rule(promise, ranking).all_with(helpful):
                        goals.append(Goal(premise.formula, GoalKind.STEP if premise.is_of_step else GoalKind.INVARIANT))
                yield Plan(goals, rankings)

    def _rankings(self, round_: Round, place: int, budget: Budget) -> list[Ranking]:
        fair = tuple(range(len(self._promises[place].fair_actions())))
        if self._rank is not None:
            return [Ranking(self._rank, "", each) for each in dict.fromkeys([*zip(fair), fair])]
        states = budget.tuning(InferenceTuning).first_waiting_states * 2**round_.number
        return list(RankGuess(round_.vocabulary, round_.symbols, self.name, place, states, budget).rankings(fair))

    def _result(self, results: Sequence[Result], texts: Sequence[str]) -> Result:
        lemma, *own = results
        return replace(with_lemma(own[0], lemma, bool(texts)), engine=INFERENCE) if own else self.unknown(lemma.reason)


class CandidateQuest(Quest):
    """Its result `holds` if, with its `suggestions`, the candidate is inductive and gives all but fairness."""

    def __init__(self, model: OpenModel, candidate: str, names: Sequence[Name], effort: Effort) -> None:
        super().__init__(model, candidate, names, candidate, effort)
        self.tested.insert(0, candidate)

    def _result(self, results: Sequence[Result], texts: Sequence[str]) -> Result:
        if results[0].verdict is Verdict.HOLDS and all(map(_lacks_at_most_fairness, results[1:])):
            return Result(self.name, Verdict.HOLDS, INFERENCE, suggestions=tuple(texts))
        return self.unknown(results[-1].reason)


def _lacks_at_most_fairness(result: Result) -> bool:
    unproved = {each.kind for each in result.obligations if each.status is not Status.PROVED}
    return result.verdict is Verdict.HOLDS or unproved == {ObligationKind.FAIRNESS}


def _suspects(round_: Round, found: Sequence[Conjunct], results: Sequence[Result]) -> list[Conjunct]:
    """The lemmas that were not proved, or else those that count, which small structures make seem stronger."""
    failing = {x.conjunct for each in results for x in each.obligations if x.status is not Status.PROVED}
    lemmas = [(each, each.lemma) for each in found if each.lemma]
    unproved = [each for each, _ in lemmas if any(x.name in failing for x in conjuncts(each.expr, each.text))]
    equations = set(round_.vocabulary.equations)
    return unproved or [each for each, lemma in lemmas if not equations.isdisjoint(symbols_in(lemma.violation))]
