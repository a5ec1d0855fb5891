"""The BDD engine: one reachable set, then every property, the count of states and what is vacuous."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from time import monotonic

from verifier.core.model import Compiled
from verifier.core.properties import Formula, GoalKind
from verifier.core.quantify import exists
from verifier.core.system import Assumptions, Run
from verifier.core.terms import Term
from verifier.core.walk import Substitution, support
from verifier.engines.bdd.cycles import Cycles
from verifier.engines.bdd.order import candidate_orders, with_inputs
from verifier.engines.bdd.reach import Forward
from verifier.engines.bdd.recheck import CHECKED_BY, recheck
from verifier.engines.bdd.sifting import sifted
from verifier.engines.bdd.space import Space, Transitions
from verifier.engines.job import Job
from verifier.engines.proving import Proof, Proving, Reached, Target
from verifier.passes.shortening import shorten_lasso
from verifier.passes.tableau import Product
from verifier.solvers.bdd import Bdd, DDMemoryError
from verifier.solvers.solver import OUT_OF_MEMORY, Exhausted

ENGINE = "bdd"

# Tuning. A manager's cache is fixed, and costs time to set up: the search starts again with a larger one, and with
# a better order, when the reached states outgrow these numbers of nodes.
FIRST_SIFTING = 3000
LAST_SIFTING = 400_000
WORTH_RESTARTING = 1.3
CACHE_BITS = ((0, 18), (3000, 20), (20_000, 22), (200_000, 24))


def run(job: Job) -> None:
    proving = Proving(job, ENGINE, lambda compiled: BddProver(compiled, job))
    try:
        if proving.run():
            assert isinstance(proving.prover, BddProver)
            if not job.names:
                job.report_count(proving.prover.count())
    except DDMemoryError:
        raise Exhausted(OUT_OF_MEMORY) from None


class BddProver:
    def __init__(self, compiled: Compiled, job: Job) -> None:
        self._system, self._job = compiled.system, job
        self._started = monotonic()
        self._start(candidate_orders(self._system)[0], CACHE_BITS[0][1])

    def _start(self, order: list[Term], cache_bits: int) -> None:
        system, self._order, self._cache_bits = self._system, order, cache_bits
        self._space = space = self._new_space()
        self._transitions = Transitions(space, system)
        self._initial = space.where(space.in_range(system.variables), system.initial)
        self._search = Forward(self._transitions, self._initial, shortest=self._job.shortest)

    def _new_space(self) -> Space:
        return Space(self._system, with_inputs(self._system, self._order), self._cache_bits, self._job.budget)

    def _growth(self) -> Iterator[Bdd]:
        """The reached states now and then, and last of all in full. Tuning: looking takes a bounded share of the time."""
        growth, sift_at, due = self._search.growth(), FIRST_SIFTING, 0.0
        while (reached := next(growth, None)) is not None:
            if (started := monotonic()) < due and not self._job.shortest:
                continue
            nodes = reached.node_count()
            self._job.progress(f"{self._size(reached):.3g} states, {nodes:,} nodes")
            yield reached
            due = monotonic() + 4 * (monotonic() - started)
            if nodes > sift_at and monotonic() - self._started > 0.1:
                order, gain = self._order, 1.0
                if nodes < LAST_SIFTING:
                    functions = [reached, *(relation.pairs for relation in self._transitions.all)]
                    order, gain = sifted(self._space, functions, order, max(0.15, monotonic() - self._started))
                self._job.progress(f"sifted {gain:.2f}")
                cache_bits = max(bits for least, bits in CACHE_BITS if nodes >= least)
                sift_at = 3 * nodes
                if gain > WORTH_RESTARTING or cache_bits > self._cache_bits:
                    self._start(order, max(cache_bits, self._cache_bits))
                    growth, sift_at = self._search.growth(), max(int(sift_at / gain), nodes)
        yield self._search.reached

    def count(self) -> int:
        system = self._system
        return self._size(self._space.where(self._search.reached, system.terms.and_(system.constraint, system.visible)))

    def _size(self, states: Bdd) -> int:
        levels = self._space.manager.variables
        return states.sat_count(levels) >> levels - len(self._space.levels_of(self._system.variables))

    def answers(
        self, targets: Sequence[Target], is_wanted: Callable[[Target], bool]
    ) -> Iterator[tuple[Target, Reached | Proof]]:
        false = self._system.terms.false
        waiting = {target: [case for case in dict.fromkeys(target.cases) if case is not false] for target in targets}
        for reached in self._growth():
            for target, cases in list(waiting.items()):
                states = self._initial if target.kind is GoalKind.INITIAL else reached
                if not is_wanted(target):
                    del waiting[target]
                elif found := self._find(states, cases):
                    del waiting[target]
                    yield target, found
            if not waiting:
                return
        if waiting:
            self._job.progress("rechecking")
            fresh = self._new_space()
            bad = (case for target, cases in waiting.items() if target.kind is not GoalKind.INITIAL for case in cases)
            recheck(self._system, self._space, self._search.reached, fresh, bad)
            yield from ((target, Proof(CHECKED_BY)) for target in waiting)

    def meets(self, states: Bdd, case: Term) -> tuple[Bdd, list[Term]]:
        """Where among the states the term is true, for inputs in range, and those inputs."""
        found = self._space.where(states, case)
        self._space.pause()
        if not found.satisfiable():
            return found, []
        inputs = [variable for variable in support([case]) if variable not in self._system.primed]
        return found & self._space.in_range(inputs), inputs

    def _find(self, states: Bdd, cases: Sequence[Term]) -> Reached | None:
        for case in cases:
            found, inputs = self.meets(states, case)
            if found.satisfiable():
                values = self._space.pick(self._search.first_of(found), [*self._system.variables, *inputs])
                state = {variable: values.pop(variable) for variable in self._system.variables}
                return Reached(self._search.run_to(state), values)
        return None

    def fair_run(self, assumptions: Assumptions, formula: Formula[Term]) -> Run | Proof:
        self._job.progress("fair cycles")
        space, terms = self._space, self._system.terms
        product = Product(self._system, assumptions, formula)
        automaton = product.automaton
        space.put_on_top([*automaton.inputs, *automaton.variables])
        transitions = Transitions(space, product.fair.system)
        # An automaton that can wait in its first state may as well start from any reachable state.
        first = Substitution(terms, {bit: terms.boolean(bool(value)) for bit, value in automaton.initial.items()})
        stays = terms.all(terms.eq(bit, value) for bit, value in automaton.updates.items())
        waits = exists(terms, automaton.inputs, first(terms.and_(automaton.guard, stays))) is terms.true
        start = (self._search.reached if waits else self._initial) & space.point(automaton.initial)
        stem = Forward(transitions, start, shortest=self._job.shortest)
        cycles = Cycles(transitions, product.fair)
        reached = stem.complete()
        self._job.progress("hull")
        hull = cycles.hull(reached)
        if not hull.satisfiable():
            return Proof("")
        lasso = product.restore(shorten_lasso(product.fair, cycles.lasso(stem, hull)))
        assert lasso.loop is not None
        before = self._search.run_to(lasso.states[0])
        return Run([*before.states[:-1], *lasso.states], [*before.steps, *lasso.steps], len(before.steps) + lasso.loop)
