"""The invariant or the rank for a certificate, within a share of the time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from time import monotonic

from verifier.core.limits import OUT_OF_MEMORY, Exhausted, Undecided
from verifier.core.properties import GoalKind
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.bdd.formula import as_term
from verifier.engines.bdd.relations import Transitions
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.witness.lemmas import Lemmas, Level
from verifier.engines.bdd.witness.stages import Following, stages_of
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.engines.prover import Proof, Target
from verifier.passes.product import Product
from verifier.passes.slicing import conjuncts
from verifier.proof.ranking import Ranking, Stage, conditions_of
from verifier.solvers.bdd import Bdd, DDMemoryError

NO_INVARIANT = "no invariant that is small enough for a certificate was found"
NO_RANK = "no rank for a certificate was found"
RANKED = "a SAT solver, which proved a rank that excludes fair cycles"


class Witnesses:
    """Makes the proofs about one system certifiable. A proof stands as it is if that takes too long."""

    def __init__(self, system: System, space: Space) -> None:
        self._system, self._space, self._budget = system, space, space.budget
        self._tuning = tuning = space.budget.tuning(WitnessTuning)
        self._seconds = min(tuning.search_seconds, tuning.share * (space.budget.deadline - monotonic()))
        self._invariant: Term | None = None
        self._learned: list[Term] = []  # the last rank's lemmas about the system alone, which the next tends to need

    def with_invariant(self, proof: Proof, reached: Bdd, targets: Sequence[Target]) -> Proof:
        """Adds an inductive invariant that excludes the targets, none of which is in `reached`."""
        nodes, failure = reached.node_count(), NO_INVARIANT
        if nodes <= self._tuning.small_nodes:
            self._invariant = as_term(self._system, self._space, reached)
        try:
            self._invariant = self._invariant or self._lemmas(reached, targets)
        except Undecided as problem:
            failure = str(problem)
            if nodes <= self._tuning.most_nodes:
                self._invariant = as_term(self._system, self._space, reached)
        return replace(proof, inductive=self._invariant, uncertified="" if self._invariant else failure)

    def with_ranking(self, proof: Proof, product: Product, transitions: Transitions, reached: Bdd) -> Proof:
        """Adds a rank, for a product that never leaves `reached` and has no fair cycle there."""
        if self._invariant is None:
            return proof
        try:
            with self._allowance(NO_RANK):
                return Proof(RANKED, ranking=self._ranking(product, transitions, reached, self._invariant))
        except Undecided as problem:
            return replace(proof, uncertified=str(problem))

    def _lemmas(self, reached: Bdd, targets: Sequence[Target]) -> Term:
        system, terms = self._system, self._system.terms
        cases = {case: target.kind for target in targets for case in target.cases if case is not terms.false}
        stated = [case for case, kind in cases.items() if kind is GoalKind.INVARIANT and not system.inputs_of(case)]
        bad = [case for case, kind in cases.items() if kind is not GoalKind.INITIAL and case not in stated]
        level = Level(reached, terms.true, terms.false)
        with self._allowance(NO_INVARIANT):
            Lemmas(system, self._space, [level]).exclude(conjuncts(terms.all(map(terms.not_, stated))), bad)
        return terms.all(level.lemmas)

    def _ranking(self, product: Product, transitions: Transitions, reached: Bdd, given: Term) -> Ranking:
        fair, terms, most = product.fair, self._system.terms, self._tuning.most_stages
        exact = list(islice(stages_of(transitions, fair, reached), most + 1))
        if len(exact) > most:
            raise Undecided(f"{NO_RANK} with at most {most} components")
        first, conditions = Level(reached, terms.true, terms.false), conditions_of(fair)
        levels = [
            Level(stage.states, *conditions[stage.condition])
            if isinstance(stage, Following)
            else Level(None, terms.true, terms.false, stage)
            for stage in exact
        ]
        likely = [each for each in self._learned if not self._space.where(reached, terms.not_(each)).satisfiable()]
        Lemmas(fair.system, self._space, [first, *levels]).leave_no_step(conjuncts(given), likely)
        self._learned = [each for each in first.lemmas if not self._system.inputs_of(each)]
        stages = (
            Stage((terms.all(level.lemmas),), stage.condition)
            if isinstance(stage, Following)
            else Stage(tuple(level.lemmas))
            for stage, level in zip(exact, levels, strict=True)
            if level.lemmas
        )
        return Ranking(product.automaton.variables, terms.all(first.lemmas), tuple(stages))

    @contextmanager
    def _allowance(self, failure: str) -> Iterator[None]:
        """Every search looks at the space's budget, so that is cut for a while."""
        started, self._space.budget = monotonic(), self._budget.at_most(self._seconds)
        try:
            with self._budget.statistics.phase("witnesses"):
                yield
        except Exhausted:
            raise Undecided(f"{failure} in time") from None
        except DDMemoryError:
            raise Undecided(f"{failure}: {OUT_OF_MEMORY}") from None
        finally:
            self._space.budget = self._budget
            self._seconds -= monotonic() - started
