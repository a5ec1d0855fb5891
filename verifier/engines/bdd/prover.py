"""Reachability and fair cycles, both read off one set of reachable states."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, partial
from typing import TYPE_CHECKING

from verifier.core.model import Compiled
from verifier.core.properties import Formula, Goal, GoalKind
from verifier.core.quantify import exists
from verifier.core.system import Assumptions, Command, Run
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Substitution
from verifier.engines.bdd.cycles import Cycles
from verifier.engines.bdd.reach import Forward
from verifier.engines.bdd.recheck import CHECKED_BY, recheck
from verifier.engines.bdd.relations import LearnedRelation, Transitions
from verifier.engines.bdd.search import Search
from verifier.engines.bdd.space import Space
from verifier.engines.job import Job
from verifier.engines.prover import LivenessProver, Proof, Reached, Target
from verifier.passes.product import Product
from verifier.proof.shortening import shorten_lasso
from verifier.solvers.bdd import Bdd

if TYPE_CHECKING:
    from verifier.engines.bdd.witness.search import Witnesses


class BddProver(LivenessProver):
    def __init__(self, compiled: Compiled, job: Job) -> None:
        self._system, self._job = compiled.system, job
        self._search = Search(self._system, job.budget, job.shortest)
        self._save: Callable[[], None] = lambda: None
        if job.checkpoints and compiled.history:  # a system that goes past errors has no history
            from verifier.engines.bdd.checkpointing import Checkpointing

            self._save = Checkpointing(compiled, job, self._search).keep_up

    @property
    def _space(self) -> Space:
        return self._search.attempt.space

    @property
    def _forward(self) -> Forward:
        return self._search.attempt.forward

    def count(self) -> int:
        system = self._system
        counted = self._space.where(self._search.reached, system.terms.and_(system.constraint, system.visible))
        return self._search.attempt.count(counted)

    def can_reach(self, cases: Sequence[Term]) -> bool:
        """Whether one of the terms is true of a reachable state, for some inputs. Ask only after `answers` ends."""
        return any(self._meets(self._search.reached, case)[0].satisfiable() for case in cases)

    def answers(
        self, targets: Sequence[Target], is_wanted: Callable[[Target], bool]
    ) -> Iterator[tuple[Target, Reached | Proof]]:
        false = self._system.terms.false
        waiting = {target: [case for case in dict.fromkeys(target.cases) if case is not false] for target in targets}
        for reached in self._search.growth():
            self._job.budget.statistics.record("states", count := self._search.attempt.count(reached))
            self._job.progress(f"{Decimal(count):.3g} states")
            for target, cases in list(waiting.items()):
                states = self._search.attempt.initial if target.kind is GoalKind.INITIAL else reached
                if not is_wanted(target):
                    del waiting[target]
                elif met := self._find(states, cases):
                    del waiting[target]
                    if self._forward.reaches(met[0], partial(is_wanted, target)):
                        yield target, self._run_to(*met)
            if not waiting:
                return
            self._save()
        if waiting:
            self._job.progress("rechecking")
            fresh = self._search.attempt.new_space()
            is_learned = any(isinstance(each, LearnedRelation) for each in self._search.attempt.transitions.all)
            bad = (case for target, cases in waiting.items() if target.kind is not GoalKind.INITIAL for case in cases)
            with self._job.budget.statistics.phase("rechecking"):
                recheck(self._system, self._space, self._search.reached, fresh, bad, is_learned)
            proof = Proof(CHECKED_BY, contains=self._is_reached)
            if self._job.certify:
                proof = self._witnesses.with_invariant(proof, self._search.reached, list(waiting))
            yield from ((target, proof) for target in waiting)

    @cached_property
    def _witnesses(self) -> Witnesses:
        from verifier.engines.bdd.witness.search import Witnesses  # slow to import

        self._job.progress("lemmas for a certificate")
        return Witnesses(self._system, self._space)

    def _is_reached(self, state: Assignment) -> bool:
        return self._space.has(self._search.reached, state)

    def _meets(self, states: Bdd, case: Term) -> tuple[Bdd, list[Term]]:
        """The part of `states` where the term is true for inputs in range, and the term's input variables."""
        found = self._space.where(states, case)
        self._space.pause()
        if not found.satisfiable():
            return found, []
        inputs = self._system.inputs_of(case)
        return found & self._space.in_range(inputs), inputs

    def _find(self, states: Bdd, cases: Sequence[Term]) -> tuple[Bdd, list[Term]] | None:
        met = (self._meets(states, case) for case in self._space.may_meet(states, cases))
        return next((each for each in met if each[0].satisfiable()), None)

    def _run_to(self, found: Bdd, inputs: Sequence[Term]) -> Reached:
        values = self._space.pick(self._forward.first_of(found), [*self._system.variables, *inputs])
        state = {variable: values.pop(variable) for variable in self._system.variables}
        return Reached(self._forward.run_to(state), values)

    def fair_run(
        self, assumptions: Assumptions, formula: Formula[Term], definedness: Sequence[Goal[Term]] = ()
    ) -> Run | Proof:
        self._job.progress("fair cycles")
        space, terms = self._space, self._system.terms
        product = Product(self._system, assumptions, formula, definedness)
        automaton = product.automaton
        space.put_on_top([*automaton.inputs, *automaton.variables])
        transitions = Transitions(space, product.fair.system)
        # An automaton that can wait in its first state may as well start from any reachable state.
        first = Substitution(terms, {bit: terms.boolean(bool(value)) for bit, value in automaton.initial.items()})
        stays = terms.all(terms.eq(bit, value) for bit, value in automaton.updates.items())
        waits = exists(terms, automaton.inputs, first(terms.and_(automaton.guard, stays))) is terms.true
        start = (self._search.reached if waits else self._search.attempt.initial) & space.point(automaton.initial)

        def leaves_first_state(command: Command) -> Term:
            bits = ((command.updates.get(bit, bit), terms.boolean(bool(on))) for bit, on in automaton.initial.items())
            return terms.any(terms.ne(*pair) for pair in bits)

        onward = transitions.those(leaves_first_state) if waits else None
        stem = Forward(transitions, start, shortest=self._job.shortest, relations=onward)
        cycles = Cycles(transitions, product.fair)
        hull = cycles.hull(stem.complete())
        if not hull.satisfiable():
            proof = Proof("the search for fair cycles is not checked again")
            is_wanted = self._job.certify and not definedness
            return self._witnesses.with_ranking(proof, product, transitions, stem.reached) if is_wanted else proof
        lasso = product.restore(shorten_lasso(product.fair, cycles.lasso(stem, hull)))
        self._forward.reaches(space.point(lasso.states[0]))
        before = self._forward.run_to(lasso.states[0])
        loop = None if lasso.loop is None else len(before.steps) + lasso.loop
        return Run([*before.states[:-1], *lasso.states], [*before.steps, *lasso.steps], loop)
