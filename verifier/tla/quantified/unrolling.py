"""The runs of a given length, in first-order logic and for every value of the open constants.

A state is the terms that the steps before it have assigned, so the variables need no types. Every real run gives a
model of what is known. A claim is sound once the claims that the steps before it are defined have been proved.
"""

from __future__ import annotations

from functools import partial

from verifier.core.errors import Unsupported
from verifier.logic.printer import Section
from verifier.logic.system import ASSUME, Claim
from verifier.logic.terms import BOOL, TRUE, Term, and_, implies, not_
from verifier.tla import syntax as s
from verifier.tla.quantified.closures import Closure, Valuation, World
from verifier.tla.quantified.constants import Constants
from verifier.tla.quantified.encoding import Encoding
from verifier.tla.quantified.supplies import Declared
from verifier.tla.quantified.values import merge


class Unrolling:
    def __init__(self, constants: Constants, variables: tuple[s.Variable, ...]) -> None:
        self.encoding, self._variables = Encoding(constants, variables, {}), variables
        self._known: list[Section] = []
        self._states: list[Valuation] = []
        self.is_over = False  # plainly, no run is this long

    def _claim(self, goal: Term, *known: Term) -> Claim:
        assumed = [Section(ASSUME + text, [truth.holds]) for text, truth in self.encoding.assumed]
        return Claim([*self._known, Section("What is defined", list(known))], assumed, goal)

    def extend(self, action: s.Expr) -> Claim:
        """Adds a step, or first of all the initial condition. Returns the claim that it is defined."""
        constants, store, number = self.encoding.constants, self.encoding.store, len(self._states)
        start = World(self._states[-1], {}) if number else World({}, {}, primed=True)
        work = partial(constants.evaluator.outcomes, Closure(action, {}), Declared(store, ("some", number)), start)
        outcomes, failure = constants.algebra.isolated(work)
        defined = self._claim(not_(failure.possible))
        if any(variable not in assigned for _, assigned in outcomes for variable in self._variables):
            raise Unsupported(f"{action.text} may give a variable no value", action.location)
        if not outcomes:
            self.is_over = True
            return defined
        branches, none_yet = [], TRUE
        for _ in outcomes[1:]:
            flag = store.constant("branch", BOOL)
            branches.append(and_(none_yet, flag))
            none_yet = and_(none_yet, not_(flag))
        taken = list(zip([*branches, none_yet], outcomes, strict=True))
        self._states.append({x: merge([(held, each[x]) for held, (_, each) in taken]) for x in self._variables})
        guards = (implies(held, guard) for held, (guard, _) in taken)
        self._known.append(Section(f"Step {number}", [*guards, not_(failure.certain)]))
        return defined

    def _world(self, is_of_step: bool) -> World:
        """A formula about a step reads the state before it, even one that has no primes."""
        return World(self._states[-2], self._states[-1]) if is_of_step else World(self._states[-1], {})

    def claims(self, formula: s.Expr, is_of_step: bool) -> list[Claim]:
        """That a formula is defined and true in the last state or step."""
        truth = self.encoding.truth_in(formula, self._world(is_of_step), is_goal=True)
        return [self._claim(not_(truth.undefined)), self._claim(truth.holds, truth.implied)]

    def constrain(self, formula: s.Expr, is_of_step: bool) -> Claim:
        """Only the runs that satisfy this go on. Returns the claim that it is defined."""
        truth = self.encoding.truth_in(formula, self._world(is_of_step), is_goal=True)
        defined = self._claim(not_(truth.undefined))
        self._known.append(Section(f"{formula.text}, after step {len(self._states) - 1}", [truth.holds, truth.implied]))
        return defined
