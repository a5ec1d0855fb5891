"""The search for a fair lasso of a given depth. What it finds is a lasso of the whole system."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from time import monotonic

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget
from verifier.core.properties import Connective, Formula, Goal
from verifier.core.system import Assumptions, Command, Run, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Evaluation
from verifier.engines.bmc.runs import Method, Paths
from verifier.engines.bmc.tuning import BmcTuning
from verifier.passes.looping import Looping, played
from verifier.passes.ltl.never_claims import fits_tightly, places_of
from verifier.passes.product import Product
from verifier.passes.slicing import Slice
from verifier.proof.shortening import shorten, shorten_lasso


class Lassos:
    """Fair lassos that break a formula. A depth counts the system's steps, less the one that closes the loop.

    Tuning: most loops only repeat the last state, and a search for those needs no copy of the state. If any depth
    will do, that search comes first, and takes most of the time.
    """

    def __init__(
        self,
        system: System,
        assumptions: Assumptions,
        formula: Formula[Term],
        definedness: Sequence[Goal[Term]],
        method: Method,
        budget: Budget,
    ) -> None:
        self._product = partial(Product, system, assumptions, formula, definedness)
        self._method, self._budget, self._tuning = method, budget, budget.tuning(BmcTuning)
        self._is_claim = formula.connective is Connective.NEVER
        # A claim too large for a tight automaton is followed lap by lap, and may need a lap for each of its states.
        self._laps = places_of(formula) if self._is_claim and not fits_tightly(formula) else 1
        if method.shortest and self._laps > 1:
            raise Unsupported("the never claim is too large for a bounded search to tell which lasso is the shortest")
        self._frame = 1 + method.shortest  # with chaining, opening the loop shares a round with its first step
        # How many seconds the search for a stuttering loop may still take. None if there is no such search.
        self._rest_credit = self._tuning.rest_head_start if method.any_depth and not method.shortest else None

    def search(self, depth: int, until: float) -> Run | bool | None:
        """A lasso, or False if this depth has none, or None if that is not known yet. Ask for depths in order."""
        started, credit = monotonic(), self._rest_credit
        if credit is not None and credit > 0 and self._rests.frame <= self._tuning.most_rest_frames:
            run = self._rests.search(until)
            self._rest_credit = credit - (monotonic() - started)
            return run
        answer = self._loops.search(self._frame, until)
        if credit is not None:
            self._rest_credit = credit + (monotonic() - started) * self._tuning.rest_share
        if answer is not False:
            return answer
        self._frame += 1
        return False if self._frame > (depth + 1) * self._laps + self._method.shortest else None

    @cached_property
    def _rests(self) -> _Rests:
        return _Rests(self._product(tight=False), self._method, self._budget)

    @cached_property
    def _loops(self) -> _Loops:
        is_tight = self._laps == 1
        return _Loops(self._product(tight=is_tight), self._is_claim and is_tight, self._method, self._budget)


def _sliced(product: Product, *roots: Term) -> Slice:
    fair = product.fair
    return Slice(fair.system, [*roots, *fair.justice, *(event for pair in fair.compassion for event in pair)])


class _Loops:
    """The search for any fair loop. If `is_summarised`, the seam decides acceptance, not the product's justice."""

    def __init__(self, product: Product, is_summarised: bool, method: Method, budget: Budget) -> None:
        self._product, self._is_summarised, self._method = product, is_summarised, method
        seam = product.automaton.seam
        # The shortest loop of a slice may have to be repeated before the whole state recurs.
        self._slice = _sliced(
            product, seam.closed, *(product.fair.system.variables if method.shortest else seam.variables)
        )
        self._fair = replace(product.fair, system=self._slice.system)
        self._looping = Looping(self._fair, seam)
        guesses = dict.fromkeys(product.automaton.inputs, True) | dict.fromkeys(seam.inputs, False)
        self._paths = Paths(self._looping.system, [], method, budget, guesses)

    def search(self, frame: int, until: float) -> Run | bool | None:
        answer = self._paths.search(frame, self._looping.closed, until)
        return self._found() if answer else answer

    def _found(self) -> Run:
        looping, (run, _) = self._looping, self._paths.found()
        if self._method.shortest:
            lasso = looping.restore(run)
            return self._product.restore(replace(lasso, steps=self._slice.original_steps(lasso.steps)))
        if self._is_summarised:
            lasso = looping.restore(shorten(looping.system, run, looping.closed))
        else:
            lasso = looping.restore(run)
            lasso = shorten_lasso(self._fair, played(self._fair.system, lasso.states[0], lasso.steps, lasso.loop))
        return self._product.restore(self._slice.restore(lasso))


class _Rests:
    """Lassos whose loop is one stuttering step."""

    def __init__(self, product: Product, method: Method, budget: Budget) -> None:
        self._product, self._slice = product, _sliced(product)
        fair = self._fair = replace(product.fair, system=self._slice.system)
        self._rests = {command: self._rests_fairly(command) for command in fair.system.commands[-product.stutterings :]}
        self._is_fair = fair.system.terms.any(self._rests.values())
        self._paths = Paths(fair.system, [], method, budget, dict.fromkeys(product.automaton.inputs, True))
        self.frame = 0

    def _rests_fairly(self, command: Command) -> Term:
        fair, system = self._fair, self._fair.system
        terms, during = system.terms, system.during(command)
        return terms.and_(
            system.fires(command),
            *(terms.eq(variable, value) for variable, value in command.updates.items()),
            *map(during, fair.justice),
            *(during(terms.implies(*pair)) for pair in fair.compassion),
        )

    def search(self, until: float) -> Run | None:
        answer = self._paths.search(self.frame, self._is_fair, until)
        self.frame += answer is False
        if not answer:
            return None
        run, inputs = self._paths.found([name for command in self._rests for name in command.inputs])
        value = Evaluation(run.states[-1] | inputs)
        command = next(command for command, is_fair in self._rests.items() if value(is_fair))
        step = Step(command, {name: inputs[name] for name in command.inputs})
        lasso = Run(run.states, [*run.steps, step], len(run.steps))
        return self._product.restore(self._slice.restore(shorten_lasso(self._fair, lasso)))
