"""Backward reachability with approximations (Conchon, Goel, Krstic, Mebsout and Zaidi, FMCAD 2013), on samples.

A SAT solver looks for a bad state, or a step that breaks a lemma, where all lemmas are true. A new lemma is guessed
against the state that it finds. If a sample can take that step too, the broken lemma is false, and the step's end is a
new sample. Unlike IC3 this has no frames, and learns nothing that is true only of short runs.

Soundness rests on the solver alone: each lemma of a proof holds initially, and is kept by every command that writes
its variables, given lemmas of the same proof. Samples only choose what to try.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from dataclasses import field
from random import Random

from verifier.core.limits import Budget
from verifier.core.records import dataclass
from verifier.core.regions import Region
from verifier.core.system import Command, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Evaluation, support
from verifier.engines.local.counting import Counts, counters_of
from verifier.engines.local.guessing import Guesser
from verifier.engines.local.queries import Shared, Solver
from verifier.engines.local.samples import Samples, can_sample
from verifier.engines.local.separation import point
from verifier.engines.local.tuning import LocalTuning
from verifier.passes.slicing import conjuncts, pin_of


@dataclass(eq=False)
class _Lemma:
    """That no reachable state is in the region. Where `switch` is true, the solvers assume it."""

    region: Region
    parts: list[Term]
    switch: Term
    writers: list[int]  # the commands that could break it
    # For each of those that keeps it, the switches of the lemmas on which that rests.
    reasons: dict[int, frozenset[Term]] = field(default_factory=dict)
    uses: dict[Term, None] | None = None  # all those switches, once every command keeps it


class _Refuted(Exception):
    """With these values, a reachable state and inputs meet the conditions."""

    def __init__(self, values: Assignment) -> None:
        self.values = values


class _TooHard(Exception):
    """The lemma was about a count, and has been dropped."""


class LocalSearch:
    """Its generators yield often. Each must have ended before the next begins."""

    _samples: Samples
    _counts: Counts

    def __init__(self, system: System, with_predicates: bool, budget: Budget) -> None:
        self._system, self._with_predicates, self._budget = system, with_predicates, budget
        self._tuning, self._count = budget.tuning(LocalTuning), budget.statistics.count
        self._shared = shared = Shared(system, budget, self._tuning.few_values)
        self._initial, self._states = Solver(shared), Solver(shared)
        self._solvers = [Solver(shared) for _ in system.commands[: self._tuning.solvers]]
        self._after = list(map(system.after, system.commands))
        self._lemmas: dict[Term, _Lemma] = {}  # by switch
        self._goals: dict[Term, frozenset[Term]] = {}  # the reasons against each bad case
        self._proved: dict[Term, Region] = {}
        self._untested: list[Region] = []
        self._guesser: Guesser | None = None

    def advance(self, cases: Sequence[Term]) -> Generator[None, None, list[Region] | bool]:
        """Goes on with a proof that no inputs make a case true. A proof is of regions that no run enters.

        It includes those of all earlier proofs. Without one, the result says whether another call could find it.
        """
        if self._guesser is None and not (yield from self._start()):
            return False
        needed: dict[Term, None] = {}
        for case in cases:
            if not self._stands(self._goals.get(case)):
                self._states.admit(self._system.inputs_of(case))
                try:
                    self._goals[case] = yield from self._exclude(self._states, [case], None)
                except _Refuted:
                    return False
            needed |= _ordered(self._goals[case])
        waiting, refuting, tuning = list(needed), list[Assignment](), self._tuning
        for switch in waiting:
            if len(self._untested) > tuning.guesses_per_test or len(refuting) >= tuning.refutations_per_test:
                break
            if lemma := self._lemmas.get(switch):
                refuting += yield from self._prove(lemma)
                waiting += (new := [each for each in lemma.uses or () if each not in needed])
                needed |= dict.fromkeys(new)
        else:
            if self._stands(frozenset(needed)):
                self._proved |= {switch: self._lemmas[switch].region for switch in needed}
                return list(self._proved.values())
        yield from self._samples.challenge(self._untested, refuting)
        self._untested = []
        self._drop([lemma for lemma in self._lemmas.values() if self._samples.among(lemma.region)])
        return True

    def _start(self) -> Generator[None, None, bool]:
        system = self._system
        if not can_sample(system) or not self._initial.can_meet([system.initial]):
            return False
        samples = self._samples = Samples(system, counters_of(system), self._budget)
        yield from samples.explore(list(self._starts()))
        self._counts = Counts(system, samples, self._tuning)
        self._guesser = Guesser(system, samples, self._counts if self._with_predicates else None)
        return True

    def _starts(self) -> Iterator[Assignment]:
        """Initial states, in which as many variables as possible have random values."""
        system, terms, random = self._system, self._system.terms, Random(0)
        pinned = {pin[0] for pin in map(pin_of, conjuncts(system.initial)) if pin}
        free = [each for each in system.variables if each not in pinned]
        for _ in range(min(self._tuning.starts, self._tuning.start_queries // len(free)) if free else 0):
            chosen = [system.initial]
            for each in random.sample(free, len(free)):
                choice = terms.eq(each, terms.constant_like(each, random.randint(int(each.lo), int(each.hi))))
                chosen += [choice] * self._initial.can_meet([*chosen, choice])
            self._initial.can_meet(chosen)
            yield self._initial.solution()
        self._initial.can_meet([system.initial])
        yield self._initial.solution()

    def _stands(self, reason: frozenset[Term] | None) -> bool:
        return reason is not None and self._lemmas.keys() >= reason

    def _prove(self, lemma: _Lemma) -> Generator[None, None, list[Assignment]]:
        """Proves the lemma from others, or else drops it. Returns a reachable state in its region, if it met one."""
        system, commands = self._system, self._system.commands
        if lemma.uses is not None and self._lemmas.keys() >= lemma.uses.keys():
            return []
        lemma.uses = None
        if self._initial.can_meet([system.initial, *lemma.parts]):
            self._drop([lemma])
            return [self._initial.solution()]
        for at in lemma.writers:
            if not self._stands(lemma.reasons.get(at)):
                command, solver = commands[at], self._solvers[at * len(self._solvers) // len(commands)]
                solver.admit(command.inputs)
                breaks = [system.fires(command), *map(self._after[at], lemma.parts)]
                try:
                    lemma.reasons[at] = yield from self._exclude(solver, breaks, lemma)
                except _TooHard:
                    return []
                except _Refuted as found:
                    self._drop([lemma])
                    return [_successor(system, command, found.values)]
        lemma.uses = _ordered(frozenset().union(*lemma.reasons.values()))
        return []

    def _exclude(
        self, solver: Solver, conditions: list[Term], lemma: _Lemma | None
    ) -> Generator[None, None, frozenset[Term]]:
        """Guesses lemmas until no state meets the conditions, and returns the switches of those that it took."""
        assert self._guesser
        if self._system.terms.false in conditions:
            return frozenset()
        if lemma and solver.attempt([*conditions, lemma.switch]) is False:  # most commands keep a lemma by itself
            return frozenset()
        relevant: list[Term] = []
        while (yield from self._can_meet(solver, [*conditions, *self._lemmas], lemma)):
            relevant = relevant or [each for each in support(conditions) if each in self._system.primed]
            state = Evaluation(values := solver.solution())
            if (region := self._guesser.around(state, relevant)) is None:
                sample = self._samples.member(point(state, relevant), state)
                assert sample
                raise _Refuted(values | {each: sample(each) for each in self._system.variables})
            self._assume(region)
        return frozenset(filter(self._lemmas.__contains__, solver.core()))

    def _can_meet(self, solver: Solver, conditions: list[Term], lemma: _Lemma | None) -> Generator[None, None, bool]:
        attempts = 0
        yield
        while (answer := solver.attempt(conditions)) is None:
            attempts += 1
            if lemma and attempts >= self._tuning.patience and (hard := self._counts.give_up(list(lemma.region))):
                self._count("counts given up")
                self._drop([each for each in self._lemmas.values() if any(map(each.region.__contains__, hard))])
                raise _TooHard
            yield
        return answer

    def _assume(self, region: Region) -> None:
        terms, parts = self._system.terms, self._shared.literals(region)
        variables = set(support(parts))
        writers = [at for at, command in enumerate(self._system.commands) if not variables.isdisjoint(command.updates)]
        switch = terms.bool_var("lemma")
        self._lemmas[switch] = _Lemma(region, parts, switch, writers)
        self._shared.clauses.append(list(map(terms.not_, [switch, *parts])))
        self._untested += [region] * (len(region) > 1)
        self._count("guesses")

    def _drop(self, lemmas: Sequence[_Lemma]) -> None:
        for lemma in lemmas:
            del self._lemmas[lemma.switch]
            self._shared.clauses.append([self._system.terms.not_(lemma.switch)])
            self._count("guesses dropped")


def _ordered(switches: frozenset[Term]) -> dict[Term, None]:
    return dict.fromkeys(sorted(switches, key=lambda switch: switch.id))


def _successor(system: System, command: Command, values: Assignment) -> Assignment:
    state = {each: values[each] for each in system.variables}
    return system.successor(state, Step(command, {each: values[each] for each in command.inputs}))
