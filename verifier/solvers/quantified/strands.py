"""The ways to attack one claim. Each is a generator that asks for calls of a solver, and is sent their answers.

Soundness: only `unsat` proves, and every script has some of the claim's hypotheses, and axioms, and nothing else.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count, cycle
from typing import NamedTuple

from verifier.core.limits import Budget, Undecided
from verifier.logic.axioms.finiteness import Finiteness
from verifier.logic.axioms.sums import Sum
from verifier.logic.instances import Instantiation
from verifier.logic.printer import Printer, Script, Section
from verifier.logic.problem import Axioms
from verifier.logic.regions import Regions
from verifier.logic.structure import Grounding, Structure
from verifier.logic.system import Claim
from verifier.logic.terms import Op, Symbol, Term, and_, store_of, subterms, symbols_in
from verifier.solvers.quantified.calls import Answer, Call, Conversation, Method, Z3Model
from verifier.solvers.scripts import Checker

Strand = Generator[Call, Answer, object]


class ProverTuning(NamedTuple):
    opening_slice: float = 0.12  # the seconds of the attempt before a task is divided
    first_slice: float = 0.3  # the seconds of the next attempts, which double after each round of methods
    slice_per_character: float = 1e-6  # a long script gets more
    grounding_per_term: float = 2e-5  # seconds
    large_goal: int = 4000  # terms in one clause
    rounds_for_large_goal: int = 60
    after_step_weight: float = 0.35  # how much the time counts of instances about the state after a step
    region_slice: float = 0.5
    ground_slice: float = 3.0
    sizes: Sequence[int] = (1, 2, 3, 4)  # of the structures that are searched for a counterexample


class Proved(NamedTuple):
    goals: Sequence[Term]
    used: Sequence[Term]  # the hypotheses of the script
    sections: Sequence[Section]  # which are unsatisfiable; empty if each goal plainly follows from a hypothesis
    solver: str


class Doubt(NamedTuple):
    """A solver's model of the claim's denial."""

    model: Z3Model


class Strands:
    def __init__(self, budget: Budget, may_use_cvc5: bool) -> None:
        self.axioms, self.printer, self._tuning = Axioms(), Printer(), budget.tuning(ProverTuning)
        self._methods = [
            Method.MODELS,
            Method.ONLY_MODELS,
            Method.MATCHING,
            Method.SHALLOW,
            *[Method.CVC5] * may_use_cvc5,
        ]
        self._symbols = cache(lambda formula: symbols_in([formula]))

    def script(self, sections: Sequence[Section], shown: Sequence[Term] = ()) -> Script:
        return self.printer.script(self.axioms.completed(sections), shown)

    def first(self, claim: Claim, goals: Sequence[Term]) -> Strand:
        """All the hypotheses, briefly. Most obligations end here.

        A large goal is mostly a copy of its own hypothesis, which Z3 takes apart and instances leave whole.
        """
        claim, tuning = claim._replace(goal=and_(*goals)), self._tuning
        nearest = [each for each in claim.hypotheses if each.heading in claim.nearest]
        if nearest and max(each.size for each in goals) > tuning.large_goal:
            alone = claim._replace(hypotheses=nearest)
            if found := (yield from self.by_instances(alone, goals, range(tuning.rounds_for_large_goal))):
                return found
        return (yield from self._attempt(claim, goals, Method.MODELS, tuning.opening_slice, is_whole=True))

    def further(self, claim: Claim, goals: Sequence[Term]) -> Iterator[tuple[Strand, float]]:
        """Each with how much its time counts against it."""
        claim = claim._replace(goal=and_(*goals))
        if any(isinstance(each, Sum) for each in self.axioms.meanings(claim.denial)):
            yield self._with_regions(claim, goals), 1
            yield self._with_meetings(claim, goals), 1
        yield self._restarts(claim, goals), 1
        for headings, weight in zip(claim.halves, (self._tuning.after_step_weight, 1), strict=False):
            half = claim._replace(hypotheses=[each for each in claim.hypotheses if each.heading in headings])
            yield self.by_instances(half, goals, count()), weight
        yield self.by_instances(claim, goals, count()), 1
        if len(claim.hypotheses) > 1:
            yield self._with_few(claim, goals), 1

    def _attempt(
        self,
        claim: Claim,
        goals: Sequence[Term],
        method: Method,
        least_seconds: float,
        round_: int = 0,
        seed: int = 0,
        is_whole: bool = False,
        sections: Sequence[Section] = (),
    ) -> Generator[Call, Answer, Proved | Doubt | bool | None]:
        """True if the hypotheses are not enough, and None if there is no answer."""
        sections = sections or self.axioms.completed(claim.denial)
        script, tuning = self.printer.script(sections), self._tuning
        seconds = (least_seconds + tuning.slice_per_character * len(script.text)) * 2**round_
        answer = yield Call(script, seconds, method, seed)
        if answer.is_satisfiable is False:
            return Proved(goals, _hypotheses(claim), sections, method.solver.value)
        is_exact = not any(isinstance(each, Sum) for each in self.axioms.meanings(sections))
        return (
            Doubt(answer.model)
            if answer.is_satisfiable and answer.model and is_whole and is_exact
            else answer.is_satisfiable
        )

    def _restarts(self, claim: Claim, goals: Sequence[Term], sections: Sequence[Section] = ()) -> Strand:
        """Z3's own method with another seed succeeds most often, so it has every other turn."""
        turns = [method for other in self._methods[1:] for method in (Method.MODELS, other)]
        for seed, method in enumerate(cycle(turns), 1):
            seconds, round_ = self._tuning.first_slice, seed // len(turns)
            if found := (yield from self._attempt(claim, goals, method, seconds, round_, seed, True, sections)):
                return None if found is True else found
        return None

    def _with_few(self, claim: Claim, goals: Sequence[Term]) -> Strand:
        """The conjunct that is to be preserved, alone and with each other one, and then all but each."""
        about, seconds = self._symbols(claim.goal), self._tuning.first_slice
        is_plain = [not any(formula.height for formula in each.formulas) for each in claim.hypotheses]
        always = {at for at, each in enumerate(claim.hypotheses) if is_plain[at] or each.heading in claim.nearest}

        def shared(place: int) -> float:
            symbols = set[Symbol]().union(*map(self._symbols, claim.hypotheses[place].formulas))
            return len(symbols & about) / len(symbols | about)

        others = sorted(set(range(len(claim.hypotheses))) - always, key=shared, reverse=True)
        typing = {at for at in others if all(_is_simple(each) for each in claim.hypotheses[at].formulas)}
        choices = [always, always | typing, *(always | typing | {at} for at in others if at not in typing)]
        choices += [always | set(others) - {at} for at in others[::-1]]
        waiting = list(dict.fromkeys(frozenset(each) for each in choices if len(each) < len(claim.hypotheses)))
        for round_ in count():
            for kept in list(waiting):
                fewer = claim._replace(hypotheses=[claim.hypotheses[at] for at in sorted(kept)])
                attempt = self._attempt(fewer, goals, self._methods[round_ % 3], seconds, round_ // 2, round_)
                if kept in waiting and (found := (yield from attempt)):
                    if found is not True:
                        return found
                    waiting = [each for each in waiting if not each <= kept]
            if not waiting:
                break
        return None

    def by_instances(
        self, claim: Claim, goals: Sequence[Term], rounds: Iterable[int], sections: Sequence[Section] = ()
    ) -> Strand:
        found = Instantiation(sections or self.axioms.completed(claim.denial))
        conversation = Conversation(self.printer.script([], found.formulas))
        new = list(found.ground)
        for _ in rounds:
            answer = yield conversation.ask(new, found.terms, self._tuning.ground_slice)
            if answer.is_satisfiable is False:
                return Proved(goals, _hypotheses(claim), found.sections, Checker.Z3.value)
            values = answer.values
            if values is None or len(values) < len(found.terms) or not (new := found.refine(values)):
                break
        return None

    def _with_meetings(self, claim: Claim, goals: Sequence[Term]) -> Strand:
        if not (regions := Regions(self.axioms.with_instances(claim.denial))).add_meetings():
            return None
        return (yield from self._restarts(claim, goals, self.axioms.completed(regions.sections, is_instantiated=True)))

    def _with_regions(self, claim: Claim, goals: Sequence[Term]) -> Strand:
        regions = Regions(self.axioms.with_instances(claim.denial))
        regions.refine(None)
        method = Method.MODELS
        for seed in count():
            sections = self.axioms.completed([*regions.sections, regions.naming], is_instantiated=True)
            answer = yield Call(self.printer.script(sections), self._tuning.region_slice, method, seed)
            if answer.is_satisfiable is False:
                return Proved(goals, _hypotheses(claim), sections, method.solver.value)
            if not answer.model:  # a model that is only a candidate comes sooner, but misleads more
                method = Method.SHALLOW if method is Method.MATCHING else Method.MATCHING
            elif not regions.refine(partial(_value, answer.model)):
                return (
                    Doubt(answer.model)
                    if answer.is_satisfiable
                    else (yield from self._restarts(claim, goals, sections))
                )
        return None

    def before_refuting(self, claim: Claim) -> float:
        """The time that the search for a counterexample counts as having had. Grounding a large claim takes long."""
        size = sum(formula.size for section in claim.denial for formula in section.formulas)
        return self._tuning.first_slice + self._tuning.grounding_per_term * size

    def refuting(self, claim: Claim, confirm: Callable[[Structure], object]) -> Strand:
        sections = self.axioms.completed(claim.denial)
        kept = [each for each in sections if each.heading not in (Sum.about, Finiteness.about)]  # those are computed
        formulas = [each for section in kept for each in section.formulas if each.store]
        with suppress(Undecided):
            for size in self._tuning.sizes if formulas else ():
                grounding = Grounding(store_of(formulas), kept, size)
                answer = yield Call(self.printer.script(grounding.sections), self._tuning.ground_slice)
                if answer.is_satisfiable and answer.model and (found := confirm(Structure(grounding, answer.model))):
                    return found
        return None


def _hypotheses(claim: Claim) -> list[Term]:
    return [each for section in claim.hypotheses for each in section.formulas]


def _is_simple(formula: Term) -> bool:
    """Whether it can never make a solver invent an element."""
    return not any(each.op is Op.EXISTS for each in subterms([formula]))


def _value(model: Z3Model, term: Term) -> Term:
    return term if term.is_literal else model.apply(term.head, ())
