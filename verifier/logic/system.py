"""A transition system in first-order logic, and the questions that a proof asks of it.

A front end says what its predicates mean before and after each action. A next state has no symbols of its own: it is
the terms that the action assigns, so what an action leaves alone stays the same term.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from verifier.core.source import Location
from verifier.logic.printer import Section
from verifier.logic.terms import FALSE, TRUE, Store, Term, and_, implies, not_, or_

F = TypeVar("F")  # the front end's formulas
DENIED, ASSUME = "The goal, denied", "ASSUME "
AFTER, REACHED = ", after the step", ", where a later conjunct is reached"


class Action(NamedTuple, Generic[F]):
    """A step, or the initial condition."""

    name: str
    location: Location
    expr: F
    is_initial: bool = False


class Truth(NamedTuple):
    """What a predicate comes to. `holds` is exact wherever the predicate is defined."""

    holds: Term
    undefined: Term = FALSE  # true wherever it is undefined, and perhaps elsewhere
    implied: Term = TRUE  # what follows once `undefined` is proved false, such as that a counted set is finite


class Step(NamedTuple):
    branches: Sequence[tuple[Term, Term]]  # a Boolean constant that selects each, and its guard
    undefined: Term
    implied: Term


class Claim(NamedTuple):
    """That a goal follows from all that is known and from whichever hypotheses a solver wants."""

    known: Sequence[Section]
    hypotheses: Sequence[Section]
    goal: Term
    nearest: Sequence[str] = ()  # the headings of the hypotheses that it most likely needs
    halves: Sequence[Sequence[str]] = ()  # the same, for those before a step and those after it, if it has both

    @property
    def denial(self) -> list[Section]:
        return [*self.hypotheses, *self.known, Section(DENIED, [not_(self.goal)])]


class Query(NamedTuple):
    """The goal is proved only if both claims are."""

    truth: Claim
    defined: Claim  # the action and the goal are; its goal is TRUE if that is plain


class Batch(NamedTuple):
    """Many questions for one incremental solver, which checks under some of the Boolean constants."""

    sections: Sequence[Section]
    assumed: Sequence[Term]  # for each hypothesis, a constant that implies it
    broken: Sequence[Term]  # for each goal, a constant that implies that it is false or undefined


class System(ABC, Generic[F]):
    """Among what is `given` to a question, at most one is an action. Without one, any next state will do.

    A given predicate is taken to be defined, so each has to be the goal of another query.
    """

    store: Store
    initial: Action[F]
    actions: Sequence[Action[F]]

    @property
    @abstractmethod
    def assumed(self) -> Sequence[tuple[str, Truth]]:
        """What is assumed of the constants, each with its text."""

    @abstractmethod
    def typed(self, has_next: bool) -> Term:
        """What the terms of an arbitrary state, and perhaps of an arbitrary next state, have to satisfy."""

    @abstractmethod
    def step(self, action: Action[F]) -> Step: ...

    @abstractmethod
    def conjuncts(self, predicate: F) -> Sequence[tuple[str, F]]:
        """Each with its name, in the order in which they are evaluated."""

    @abstractmethod
    def is_of_step(self, predicate: F) -> bool:
        """Whether it speaks of a next state."""

    @abstractmethod
    def truth(self, predicate: F, action: Action[F] | None, is_goal: bool) -> Truth:
        """In the selected branches of the action, if it depends on one. Only a goal's `undefined` is worked out."""

    @property
    def assumptions_defined(self) -> Claim:
        """Every other claim rests on this one."""
        goals, earlier = [], TRUE
        for _, truth in self.assumed:
            goals.append(implies(earlier, not_(truth.undefined)))
            earlier = and_(earlier, truth.holds)
        return Claim([], [], and_(*goals))

    def query(self, given: Sequence[F | Action[F]], goal: F) -> Query:
        action = _action_among(given)
        known, hypotheses = self._premises(given, [goal])
        step = self.step(action) if action else Step([], FALSE, TRUE)
        parts = [(name, self.truth(each, action, is_goal=True)) for name, each in self.conjuncts(goal)]
        names = [name for name, _ in parts]
        implied, holds = step.implied, TRUE
        for _, each in parts:
            implied, holds = and_(implied, implies(holds, each.implied)), and_(holds, each.holds)
        sure = Section("What is defined", [implied])
        headings = [each.heading for each in hypotheses]
        before = [each for each in headings if not each.endswith(AFTER)]
        after = [each for each in headings if each.endswith(AFTER) or each.startswith(ASSUME)]
        truth = Claim([*known, sure], hypotheses, holds, names, [after, before] if before != headings else [])
        return Query(truth, self._definedness(known, hypotheses, step, parts))

    def _definedness(
        self, known: Sequence[Section], hypotheses: Sequence[Section], step: Step, parts: Sequence[tuple[str, Truth]]
    ) -> Claim:
        """A conjunct need be defined only where the earlier ones are true. Those are hypotheses, under a flag each."""
        last = max((place for place, (_, truth) in enumerate(parts) if truth.undefined is not FALSE), default=0)
        flags = [
            TRUE,
            *(self.store.symbol(("reached", n), f"reached.{n + 1}", TRUE.sort)() for n in range(1, last + 1)),
        ]
        earlier = [
            Section(name + REACHED, [implies(flag, truth.holds)])
            for flag, (name, truth) in zip(flags[1:], parts, strict=False)
        ]
        order = Section("The order of the conjuncts", list(map(implies, flags[1:], flags)))
        goals = (implies(flag, not_(truth.undefined)) for flag, (_, truth) in zip(flags, parts, strict=False))
        return Claim([*known, order], [*hypotheses, *earlier], and_(not_(step.undefined), *goals))

    def possibility(self, given: Sequence[F | Action[F]], outcome: F) -> list[Section]:
        """What is satisfiable if `given` can have this outcome, which after Init is about the first state."""
        known, hypotheses = self._premises(given, [outcome])
        action = _action_among(given)
        is_taken = or_(*(flag for flag, _ in self.step(action).branches)) if action else TRUE
        return [*hypotheses, *known, Section("The outcome", [is_taken, self.truth(outcome, action, False).holds])]

    def satisfiability(self, given: Sequence[F] = ()) -> list[Section]:
        """What is unsatisfiable only if no constants satisfy the assumptions and these constant predicates."""
        truths = [*(truth for _, truth in self.assumed), *(self.truth(each, None, False) for each in given)]
        formula = or_(and_(*(truth.holds for truth in truths)), not_(self.assumptions_defined.goal))
        return [Section("ASSUME", [formula])]

    def batch(self, given: Sequence[F | Action[F]], hypotheses: Sequence[F], goals: Sequence[F]) -> Batch:
        """For a search. The action may be undefined, so prove what is found by `query`."""
        known, always = self._premises(given, [*hypotheses, *goals])
        action = _action_among(given)
        assumed = {self.store.constant("assumed", TRUE.sort): self.truth(each, action, False) for each in hypotheses}
        tested = {self.store.constant("broken", TRUE.sort): self.truth(each, action, True) for each in goals}
        flagged = [
            Section("Hypotheses", [implies(flag, and_(x.holds, x.implied)) for flag, x in assumed.items()]),
            Section("Goals, denied", [implies(flag, or_(not_(x.holds), x.undefined)) for flag, x in tested.items()]),
        ]
        is_taken = or_(*(flag for flag, _ in self.step(action).branches)) if action else TRUE
        return Batch([*always, *known, Section("It is taken", [is_taken]), *flagged], list(assumed), list(tested))

    def _premises(self, given: Sequence[F | Action[F]], asked: Sequence[F]) -> tuple[list[Section], list[Section]]:
        """What is known, and the hypotheses."""
        action, predicates = _action_among(given), [each for each in given if not isinstance(each, Action)]
        known = []
        if not (action and action.is_initial):
            has_next = not action and any(map(self.is_of_step, (*predicates, *asked)))
            known.append(Section("The types that are built in", [self.typed(has_next)]))
        if action:
            known.append(Section("The action", [implies(*branch) for branch in self.step(action).branches]))
        hypotheses = [Section(ASSUME + text, [truth.holds]) for text, truth in self.assumed]
        for name, conjunct in (each for predicate in predicates for each in self.conjuncts(predicate)):
            truth = self.truth(conjunct, action, is_goal=False)
            hypotheses.append(Section(name + AFTER * self.is_of_step(conjunct), [truth.holds, truth.implied]))
        return known, hypotheses


def _action_among(given: Sequence[F | Action[F]]) -> Action[F] | None:
    actions = [each for each in given if isinstance(each, Action)]
    if len(actions) > 1:
        raise ValueError("one action defines the next state; give the others as predicates")
    return next(iter(actions), None)
